//! Starts a Python bot under our host. The host's code is sent down the pipe, so that it needs no
//! file, even inside a sandbox.

mod interpreter;

use std::ffi::OsString;
use std::path::Path;
use std::sync::OnceLock;

use serde_json::json;
use tempfile::TempDir;

pub use self::interpreter::Interpreter;
use super::files::{SCRATCH_PREFIX, Sources};
use super::launch::{self, Launch};
use super::program::Parts;
use super::protocol::Protocol;
use super::{Bridge, kinds, sandbox};
use crate::engine::Adapters;
use crate::{Digest, Params, Result, Value};

/// Any Python can run this. The working directory leaves `sys.path` until the host has its own
/// imports, which a bot's `random.py` would otherwise shadow.
const STARTER: &str = "import sys; sys.path[:] = [p for p in sys.path if p]; import json; \
    assert sys.version_info >= (3, 7), 'Python 3.7 or later is needed: set interpreter'; \
    boot = json.loads(sys.stdin.buffer.readline()); exec(boot['modules']['lab_boot'], {'boot': boot})";

const HOST: [(&str, &str); 12] = [
    ("lab_boot", include_str!("lab_boot.py")),
    ("lab_clock", include_str!("lab_clock.py")),
    ("lab_errors", include_str!("lab_errors.py")),
    ("lab_host", include_str!("lab_host.py")),
    ("lab_interrupt", include_str!("lab_interrupt.py")),
    ("lab_loader", include_str!("lab_loader.py")),
    ("lab_pools", include_str!("lab_pools.py")),
    ("lab_settings", include_str!("lab_settings.py")),
    ("lab_time", include_str!("lab_time.py")),
    ("lab_tmp", include_str!("lab_tmp.py")),
    ("lab_unload", include_str!("lab_unload.py")),
    ("lab_workers", include_str!("lab_workers.py")),
];

/// No spec can have this key. It lists the settings whose own values the host is to report.
pub const ASKED: &str = " asked";

/// A folder, made on first use, where hosts leave what their workers need to start.
#[derive(Default)]
pub struct Scratch(OnceLock<Option<TempDir>>);

impl Scratch {
    fn path(&self) -> Option<&Path> {
        self.0.get_or_init(|| TempDir::with_prefix(SCRATCH_PREFIX).ok()).as_ref().map(TempDir::path)
    }
}

pub fn prepare(bridge: &Bridge, id: Digest, adapters: Adapters, params: &Params) -> Result<Parts> {
    if params.get("path").is_none() {
        return Err(params.error("path", "a python bot needs a path").remedy("give one, such as path = \"bots.py\""));
    }
    let path = launch::absolute(&params.path("path")?);
    let file = Some(path.as_path()).filter(|path| !path.is_dir());
    let folder = file.and_then(Path::parent).unwrap_or(&path);
    let mut sources = Sources::at(folder);
    sources.files.extend(file.map(Path::to_owned));
    sources.folders.push(folder.to_owned());

    let table = |key| params.get(key).map_or_else(|| "{}".into(), python_json);
    let function = params.get("function");
    let named_module = params.get("module").and_then(Value::as_text);
    let modules: serde_json::Map<_, _> =
        HOST.iter().chain(adapters.python_modules).map(|&(name, source)| (name.to_owned(), source.into())).collect();
    let is_sandboxed = sandbox::is_wanted(params);
    let token = id.and(format!("{:?}", std::time::SystemTime::now())).to_string();
    let boot = json!({
        "modules": modules,
        "module": named_module.or(adapters.function_module.filter(|_| function.is_some())).unwrap_or("bots"),
        "function": function,
        "class": params.text("class"),
        "args": table("args"),
        "attributes": table("attributes"),
        "constants": table("constants"),
        "keep_instance": params.text("restart") == "never",
        // The spec's own seed would give away its generated maps.
        "seed": if is_sandboxed { bridge.0.hash_seed } else { bridge.0.seed as u32 },
        "sandboxed": is_sandboxed,
        "token": token,
        "time_scale": kinds::time_scale(params),
        // When a scaled clock shows the true time, so that all of the bot's processes agree.
        "epoch": std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64(),
        "asked": params.get(ASKED),
        "scratch": bridge.0.scratch.path().map(|path| path.join(format!("{id:.16}")).to_string_lossy().into_owned()),
    });
    let interpreter = launch::program_path(&params.base, params.text("interpreter"));
    let mut command = vec![interpreter, OsString::from("-c"), STARTER.into()];
    // As an argument, since JSON could not hold a name that is not UTF-8.
    command.extend(file.filter(|_| named_module.is_none()).and_then(Path::file_name).map(OsString::from));
    let launch = Launch::new(bridge, command, folder.to_owned(), &sources.files, params)?;
    let has_adapter = boot["modules"].get("lab_adapter").is_some();
    Ok(Parts {
        launch,
        sources,
        protocol: Some(Protocol::Python { boot: format!("{boot}\n"), has_adapter }),
        warnings: Vec::new(),
    })
}

/// `params` without the values that a host can change by loading the bot again.
pub fn without_settings(params: &Params) -> Params {
    let mut rest = params.clone();
    for table in ["args", "attributes", "constants"] {
        rest.remove(table);
    }
    rest
}

/// JSON as Python reads it, which has words for the numbers that are not finite.
fn python_json(value: &Value) -> String {
    match value {
        Value::Float(number) if !number.is_finite() => number.to_string().replace("inf", "Infinity"),
        Value::List(items) => format!("[{}]", items.iter().map(python_json).collect::<Vec<_>>().join(",")),
        Value::Table(table) => {
            let fields = table.iter().map(|(key, value)| format!("{}:{}", json!(key), python_json(value)));
            format!("{{{}}}", fields.collect::<Vec<_>>().join(","))
        }
        _ => json!(value).to_string(),
    }
}
