//! The command that starts an outside program: its words, folder, environment and limits.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::base::{Error, Params, Result, Rng, Value, files};
use crate::os::process::is_executable;

/// The numerical libraries' switches for their thread pools.
const THREAD_LIMITS: [&str; 3] = ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"];

pub struct Launch {
    /// The wrapper's, then the bot's. Never empty.
    words: Vec<OsString>,
    folder: PathBuf,
    pub memory_mb: Option<u64>,
    hash_seed: u32,
}

impl Launch {
    /// Runs the non-empty `command` in `folder`, under the wrapper and the memory cap in `params`.
    pub fn new(command: Vec<OsString>, folder: PathBuf, params: &Params, seed: u64) -> Result<Self> {
        let wrapper = words(params, "wrapper")?
            .into_iter()
            .enumerate()
            .map(|(index, word)| if index == 0 { program_path(&params.base, &word) } else { word.into() });
        Ok(Self {
            words: wrapper.chain(command).collect(),
            folder,
            memory_mb: params.get("memory_mb").and_then(Value::as_int).map(i64::unsigned_abs),
            hash_seed: Rng::seeded(seed).next_u32(),
        })
    }

    pub fn command(&self) -> Command {
        let program = find_program(&self.folder, &self.words[0]);
        let mut command = Command::new(program.as_ref().map_or(&*self.words[0], |path| path.as_os_str()));
        command.args(&self.words[1..]).current_dir(&self.folder);
        command.envs(THREAD_LIMITS.map(|name| (name, "1"))).env("PYTHONHASHSEED", self.hash_seed.to_string());
        command.env("PYTHONDONTWRITEBYTECODE", "1").env("PYTHONUNBUFFERED", "1");
        command
    }

    /// The error for a command that the system would not run.
    pub fn refusal(&self, cause: &io::Error) -> Error {
        let program = self.words[0].display();
        let remedy = match cause.kind() {
            io::ErrorKind::PermissionDenied => format!("make it executable with: chmod +x {program}"),
            io::ErrorKind::NotFound if find_program(&self.folder, &self.words[0]).is_some() => {
                "check its first line: the interpreter must exist, and the line must not end in CRLF".into()
            }
            _ if self.words[0].as_encoded_bytes().contains(&b' ') => {
                "give each argument as an item of its own, as in [\"python3\", \"bot.py\"]".into()
            }
            _ => "name a program on the PATH, or give its path".into(),
        };
        Error::bad_input(format!("cannot run {program}: {cause}")).remedy(remedy)
    }
}

/// The file that runs for `program` in `folder`: a bare name is looked for on the PATH first.
pub fn find_program(folder: &Path, program: &OsStr) -> Option<PathBuf> {
    let search_path = std::env::var_os("PATH").filter(|_| !program.as_encoded_bytes().contains(&b'/'));
    let installed = search_path
        .iter()
        .flat_map(std::env::split_paths)
        .map(|on_path| on_path.join(program))
        .find(|path| is_executable(path));
    installed.or_else(|| Some(folder.join(program)).filter(|path| path.is_file())).map(|path| absolute(&path))
}

/// A program named in a spec, spelt so that it is found from any folder.
pub fn program_path(base: &Path, program: &str) -> OsString {
    let located = program.contains('/').then(|| files::locate(base, program)).flatten();
    located.map_or_else(|| program.into(), |path| absolute(&path).into())
}

/// Links are left as they are: a virtual environment's interpreter is one.
pub fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.to_owned())
}

/// The list at `key` as text; none if the key is absent.
pub fn words(params: &Params, key: &str) -> Result<Vec<String>> {
    let Some(Value::List(items)) = params.get(key) else { return Ok(Vec::new()) };
    let word = |item: &Value| match item {
        Value::List(_) | Value::Table(_) => {
            Err(params.error(key, format!("{key} cannot hold {item}")).remedy("give a flat list of text in quotes"))
        }
        _ => Ok(item.to_string()),
    };
    items.iter().map(word).collect()
}
