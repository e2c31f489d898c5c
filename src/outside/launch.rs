//! The command that starts an outside program: its words, folder, environment and limits.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use super::Bridge;
use super::sandbox::{self, Sandbox, Scratch};
use super::socket::Socket;
use crate::os::process::{PYTHON_NAMES, executable, may_be_a_stub};
use crate::os::{self, SpawnError, limits, trace};
use crate::paths::{self, is_path};
use crate::{Error, Params, Result, Value};

/// The numerical libraries' switches for their thread pools.
const THREAD_LIMITS: [&str; 3] = ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"];
/// Programs that show a bot other files than the lab sees, or that need rights which tracing withholds.
const UNTRACEABLE: [&str; 13] = [
    "apptainer",
    "bwrap",
    "chroot",
    "doas",
    "docker",
    "firejail",
    "flatpak",
    "nsjail",
    "podman",
    "singularity",
    "snap",
    "ssh",
    "sudo",
];
/// Wrappers that are known to do neither.
const PLAIN_WRAPPERS: [&str; 6] = ["env", "nice", "prlimit", "stdbuf", "taskset", "timeout"];
const SCRIPT_LIMIT: u64 = 16 << 10;

pub struct Launch {
    /// The wrapper's, then the bot's. Never empty.
    words: Vec<OsString>,
    pub folder: PathBuf,
    pub memory_mb: Option<u64>,
    pub sandbox: Option<Arc<Sandbox>>,
    /// What may run: the command's words, and the text of the scripts among them.
    mentioned: String,
    has_wrapper: bool,
}

impl Launch {
    /// Runs the non-empty `command`, which names `files`, in `folder`. The wrapper, the sandbox and the memory cap are in `params`.
    pub fn new(
        bridge: &Bridge,
        mut command: Vec<OsString>,
        folder: PathBuf,
        files: &[PathBuf],
        params: &Params,
    ) -> Result<Self> {
        let mut memory_mb = params.get("memory_mb").and_then(Value::as_int).map(i64::unsigned_abs);
        let sandbox = sandbox::is_wanted(params).then(|| {
            let own = [std::slice::from_ref(&folder), files].concat();
            // A Python bot is run by our own host, which starts no other program.
            let text = if params.get("command").is_some() { mentioned(&command, &folder) } else { String::new() };
            let memory_mb = *memory_mb.get_or_insert(sandbox::MEMORY_MB);
            Sandbox::new(bridge, &mut command[0], &own, &program_names(&text).collect(), params, memory_mb)
        });
        let sandbox = sandbox.transpose()?.map(Arc::new);
        let wrapper = words(params, "wrapper")?;
        let is_plain = |program: &String| PLAIN_WRAPPERS.iter().any(|plain| Path::new(program).ends_with(plain));
        let has_wrapper = wrapper.first().is_some_and(|program| !is_plain(program));
        // A plain wrapper would search the PATH. Any other may have a Python of its own, as a container does.
        if !has_wrapper && let Some(python) = callers_python(&command[0]) {
            command[0] = python.into();
        }
        let located =
            |(index, word): (_, String)| if index == 0 { program_path(&params.base, &word) } else { word.into() };
        let words: Vec<OsString> = wrapper.into_iter().enumerate().map(located).chain(command).collect();
        Ok(Self { mentioned: mentioned(&words, &folder), words, folder, memory_mb, sandbox, has_wrapper })
    }

    pub fn may_run_python(&self) -> bool {
        ["python", "pypy", ".py"].iter().any(|sign| self.mentioned.contains(sign))
    }

    pub fn can_be_traced(&self) -> bool {
        let program = find_program(&self.folder, &self.words[0]).and_then(|path| path.metadata().ok());
        // In a container, even root may not look into another user's processes.
        let is_another_user = self.sandbox.is_some() && os::sandbox::uses_separate_users();
        !self.has_wrapper
            && !is_another_user
            && !program_names(&self.mentioned).any(|word| UNTRACEABLE.contains(&word))
            && !program.is_some_and(|file| os::files::grants_rights(&file))
            && trace::is_available()
    }

    /// In a sandbox, it comes with its scratch folder.
    pub fn command(&self, hash_seed: u32, socket: Option<&Socket>) -> Result<(Command, Option<Scratch>)> {
        let failed = |cause| self.error(SpawnError::Machine(cause));
        let scratch = self.sandbox.as_ref().map(|sandbox| sandbox.scratch()).transpose().map_err(failed)?;
        let folder = scratch.as_ref().map_or(&self.folder, |scratch| &scratch.working_folder);
        let program = find_program(folder, &self.words[0]);
        let mut command = Command::new(program.as_ref().map_or(&*self.words[0], |path| path.as_os_str()));
        for word in &self.words[1..] {
            let filled =
                socket.zip(word.to_str()).map(|(socket, word)| socket.fill_in(word)).transpose().map_err(failed)?;
            command.arg(filled.map_or_else(|| word.clone(), OsString::from));
        }
        command.current_dir(folder);
        if let Some((sandbox, scratch)) = self.sandbox.as_ref().zip(scratch.as_ref()) {
            sandbox.enclose(&mut command, scratch).map_err(failed)?;
        }
        set_environment(&mut command, hash_seed);
        Ok((command, scratch))
    }

    /// The error for a command that did not start. It is bad input only if the command is at fault.
    pub fn error(&self, failure: SpawnError) -> Error {
        let program = self.words[0].display();
        let cause = match failure {
            SpawnError::Program(cause) => cause,
            SpawnError::Machine(cause) => {
                let remedy = limits::shortage(&cause).unwrap_or("run it again");
                return Error::failed(format!("the lab cannot start a process for {program}: {cause}")).remedy(remedy);
            }
            SpawnError::MemoryCap(most) => {
                return Error::failed(format!("memory_mb is above this account's limit of {most} MB"))
                    .remedy("lower memory_mb, or have the limit raised (ulimit -d)");
            }
        };
        let remedy = match cause.kind() {
            _ if self.words[0].to_string_lossy().contains(char::is_control) => paths::ESCAPES.into(),
            _ if !cfg!(target_os = "linux") && self.words[0] == "bwrap" => {
                "that sandbox needs Linux: run there, or remove the wrapper".into()
            }
            _ if cfg!(windows) && find_program(&self.folder, &self.words[0]).is_some() => {
                "Windows runs a script only through its interpreter, as in [\"python3\", \"bot.py\"]".into()
            }
            io::ErrorKind::PermissionDenied if self.sandbox.is_some() => {
                format!(
                    "make it executable with chmod +x {program}, and list any interpreter that it needs in readable"
                )
            }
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

pub fn set_environment(command: &mut Command, hash_seed: u32) {
    command.envs(THREAD_LIMITS.map(|name| (name, "1"))).env("PYTHONHASHSEED", hash_seed.to_string());
    command.env("PYTHONDONTWRITEBYTECODE", "1").env("PYTHONUNBUFFERED", "1");
}

/// The `words` of a command, the file that it runs, and the text of the scripts among them.
fn mentioned(words: &[OsString], folder: &Path) -> String {
    let program = find_program(folder, &words[0]).unwrap_or_default();
    let mut text = format!("{} {}", words.join(" ".as_ref()).display(), program.display());
    text.extend(words.iter().map(|word| folder.join(word)).chain([program]).filter_map(|path| script(&path)));
    text
}

/// Roughly as a shell would split it.
pub fn shell_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| letter.is_whitespace() || "\"';|&()".contains(letter)).filter(|word| !word.is_empty())
}

fn program_names(text: &str) -> impl Iterator<Item = &str> {
    shell_words(text)
        .map(|word| if word.starts_with("/snap/") { "snap" } else { word.rsplit('/').next().unwrap_or(word) })
}

/// The start of a shell script, or the first line of another script.
fn script(path: &Path) -> Option<String> {
    let mut bytes = Vec::new();
    File::open(Some(path).filter(|path| path.is_file())?).ok()?.take(SCRIPT_LIMIT).read_to_end(&mut bytes).ok()?;
    let text = String::from_utf8_lossy(&bytes);
    let first_line = text.lines().next().filter(|line| line.starts_with("#!"));
    let is_shell = first_line.is_some_and(|line| line.contains("sh")) || path.extension().is_some_and(|it| it == "sh");
    if is_shell { Some(&*text) } else { first_line }.map(|text| format!(" {text}"))
}

pub fn find_on_path(program: &OsStr) -> Option<PathBuf> {
    all_on_path(program).min_by_key(|path| may_be_a_stub(path))
}

pub fn all_on_path(program: &OsStr) -> impl Iterator<Item = PathBuf> {
    let search_path = std::env::var_os("PATH").filter(|_| !is_path(&program.to_string_lossy()));
    let folders: Vec<PathBuf> = search_path.iter().flat_map(std::env::split_paths).collect();
    let names: Vec<&OsStr> =
        if program == "python3" { PYTHON_NAMES.iter().map(OsStr::new).collect() } else { vec![program] };
    let places =
        names.into_iter().flat_map(move |name| folders.clone().into_iter().map(move |folder| folder.join(name)));
    places.filter_map(|path| executable(&absolute(&path)))
}

/// The file that runs for `program` in `folder`. A bare name is looked for on the PATH first, so that
/// a submission cannot put a file of its own in the place of a wrapper.
pub fn find_program(folder: &Path, program: &OsStr) -> Option<PathBuf> {
    let local = absolute(&folder.join(program));
    callers_python(program)
        .or_else(|| find_on_path(program))
        .or_else(|| executable(&local))
        .or_else(|| local.is_file().then_some(local))
}

fn callers_python(program: &OsStr) -> Option<PathBuf> {
    os::program::CALLERS_PYTHON.get().filter(|_| program == "python3").cloned()
}

/// A program named in a spec, spelt so that it is found from any folder.
pub fn program_path(base: &Path, program: &str) -> OsString {
    let located = is_path(program).then(|| paths::locate(base, program)).flatten();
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
