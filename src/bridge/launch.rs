//! The command that starts an outside program: its words, folder, environment and limits.

use std::ffi::{OsStr, OsString};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::params::{Params, Value};
use crate::base::random::Rng;

/// The numerical libraries' switches for their thread pools.
const THREAD_LIMITS: [&str; 3] = ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"];

pub struct Launch {
    /// The wrapper's, then the bot's. Never empty.
    words: Vec<OsString>,
    folder: PathBuf,
    memory_mb: Option<u64>,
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
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command.envs(THREAD_LIMITS.map(|name| (name, "1"))).env("PYTHONHASHSEED", self.hash_seed.to_string());
        command.env("PYTHONDONTWRITEBYTECODE", "1").env("PYTHONUNBUFFERED", "1");
        let memory_mb = self.memory_mb;
        // SAFETY: `confine` makes only async-signal-safe system calls, and allocates nothing.
        unsafe { command.pre_exec(move || confine(memory_mb)) };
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

/// Runs in the child. A session of its own keeps it from the terminal and from Ctrl-C.
fn confine(memory_mb: Option<u64>) -> io::Result<()> {
    let limit = |resource, bytes| {
        // SAFETY: the argument is a valid rlimit.
        let status = unsafe { libc::setrlimit(resource, &libc::rlimit { rlim_cur: bytes, rlim_max: bytes }) };
        if status == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
    };
    // SAFETY: neither call takes a pointer.
    unsafe {
        libc::setsid();
        // Orphans among its descendants then become its children, where the guard finds them.
        #[cfg(target_os = "linux")]
        libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1 as libc::c_ulong);
    }
    // A core file would change the bot's folder, and so its identity.
    limit(libc::RLIMIT_CORE, 0)?;
    // Unlike a cap on address space, this spares runtimes that reserve far more than they use.
    memory_mb.map_or(Ok(()), |megabytes| limit(libc::RLIMIT_DATA, megabytes << 20))
}

/// The file that runs for `program` in `folder`: a bare name is looked for on the PATH first.
pub fn find_program(folder: &Path, program: &OsStr) -> Option<PathBuf> {
    let executable =
        |path: &PathBuf| path.metadata().is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o111 != 0);
    let search_path = std::env::var_os("PATH").filter(|_| !program.as_encoded_bytes().contains(&b'/'));
    let installed =
        search_path.iter().flat_map(std::env::split_paths).map(|on_path| on_path.join(program)).find(executable);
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
