//! Starts a Python bot under our host. The host's code is sent down the pipe, so that it needs no
//! file, even inside a sandbox.

use std::ffi::OsString;
use std::path::Path;

use serde_json::json;

use super::fingerprint::Sources;
use super::launch::{self, Launch};
use super::protocol::Protocol;
use crate::base::{Params, Result, Value};
use crate::problem::Adapters;

/// Any Python can run this. The working directory leaves `sys.path` until the host has its own
/// imports, which a bot's `random.py` would otherwise shadow.
const STARTER: &str = "import sys; sys.path[:] = [p for p in sys.path if p]; import json; \
    assert sys.version_info >= (3, 7), 'Python 3.7 or later is needed: set interpreter'; \
    boot = json.loads(sys.stdin.readline()); exec(boot['modules']['lab_boot'], {'boot': boot})";

const HOST: [(&str, &str); 3] = [
    ("lab_boot", include_str!("lab_boot.py")),
    ("lab_host", include_str!("lab_host.py")),
    ("lab_loader", include_str!("lab_loader.py")),
];

pub fn prepare(adapters: Adapters, params: &Params, seed: u64) -> Result<(Launch, Sources, Option<Protocol>)> {
    if params.get("path").is_none() {
        return Err(params.error("path", "a python bot needs a path").remedy("give one, such as path = \"bots.py\""));
    }
    let path = launch::absolute(&params.path("path")?);
    let file = Some(path.as_path()).filter(|path| !path.is_dir());
    let folder = file.and_then(Path::parent).unwrap_or(&path);
    let mut sources = Sources::at(folder);
    sources.files.extend(file.map(Path::to_owned));
    sources.folders.push(folder.to_owned());

    let table = |key| params.get(key).map_or_else(|| json!({}), |table| json!(table));
    let named_module = params.get("module").and_then(Value::as_text);
    let modules: serde_json::Map<_, _> =
        HOST.iter().chain(adapters.python_modules).map(|&(name, source)| (name.to_owned(), source.into())).collect();
    let boot = json!({
        "modules": modules,
        "file": file.filter(|_| named_module.is_none()).and_then(Path::file_name).map(|name| name.to_string_lossy()),
        "module": named_module.unwrap_or("bots"),
        "class": params.text("class"),
        "args": table("args"),
        "attributes": table("attributes"),
        "constants": table("constants"),
        "keep_instance": params.text("restart") == "never",
        "seed": seed as u32,
    });
    let interpreter = launch::program_path(&params.base, params.text("interpreter"));
    let command = vec![interpreter, OsString::from("-c"), STARTER.into()];
    let launch = Launch::new(command, folder.to_owned(), params, seed)?;
    Ok((launch, sources, Some(Protocol::Python { boot: format!("{boot}\n") })))
}
