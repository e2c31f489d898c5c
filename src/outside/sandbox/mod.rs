//! `sandbox = true`: what a bot may then read, write and know. `os/sandbox.rs` enforces it.

mod copy;
mod installation;
mod private;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fmt, fs};

use tempfile::TempDir;

use self::copy::Original;
pub use self::installation::{Installations, is_environment};
pub use self::private::PrivatePaths;
use self::private::real;
use super::files::SCRATCH_PREFIX;
use super::launch::{self, absolute};
use super::{Bridge, command};
use crate::os;
use crate::{Error, Params, Result, Value, paths};

/// Without `memory_mb`.
pub const MEMORY_MB: u64 = 512;
const SCRATCH_MB: u64 = 64;
/// Each file in the scratch folder counts as at least this, which bounds their number.
const LEAST_FILE: u64 = 16 << 10;
/// How often they are added up.
const COUNT_INTERVAL: Duration = Duration::from_millis(200);
/// The share of a bot's memory that Java takes for its heap, in percent. Java would go by the machine's.
const JAVA_HEAP: u64 = 60;

/// Programs, libraries and facts about the machine. The rest of `/etc` has accounts and keys.
const SYSTEM: [&str; 28] = [
    "/bin",
    "/dev/random",
    "/dev/urandom",
    "/dev/zero",
    "/etc/alternatives",
    "/etc/fonts",
    "/etc/java*",
    "/etc/ld.so*",
    "/etc/localtime",
    "/etc/matplotlibrc",
    "/etc/mime.types",
    "/etc/mono",
    "/etc/os-release",
    "/etc/perl",
    "/etc/php",
    "/etc/python*",
    "/etc/R",
    "/etc/ssl/openssl.cnf",
    "/etc/timezone",
    "/lib*",
    "/nix/store",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/proc/stat",
    "/sbin",
    "/sys/devices/system/cpu",
    "/sys/kernel/mm",
    "/usr",
];
/// A bot's script may start these, wherever they are installed. Other programs on the PATH may be the user's own.
const INTERPRETERS: [&str; 9] = ["java", "julia", "lua", "node", "perl", "pypy", "python", "Rscript", "ruby"];
/// The variables that a bot inherits. Others may hold passwords.
const INHERITED: [&str; 7] = ["PATH", "LANG", "LC_ALL", "LD_LIBRARY_PATH", "PYTHONPATH", "PYTHONHOME", "JAVA_HOME"];

pub struct Sandbox {
    readable: Vec<PathBuf>,
    original: Original,
    variables: Vec<(&'static str, OsString)>,
    memory_mb: u64,
}

pub fn is_wanted(params: &Params) -> bool {
    params.get("sandbox") == Some(&Value::Flag(true))
}

/// Refuses a bot that wants a sandbox where there can be none.
pub fn check(params: &Params) -> Result<()> {
    is_wanted(params).then(os::sandbox::obstacle).flatten().map_or(Ok(()), |obstacle| {
        Err(params.error("sandbox", format!("this system cannot give a bot a sandbox: {obstacle}")).remedy(
            "use a recent Linux, or set sandbox = false, which lets each bot read, change and send whatever you can",
        ))
    })
}

/// Whether the disk of the scratch folders takes a file.
pub fn has_room() -> bool {
    tempfile::tempfile().and_then(|mut file| file.write_all(&vec![1; 1 << 20])).is_ok()
}

impl Sandbox {
    /// For the bot whose command starts with `program`, which becomes the file that really runs. `own` are its folder,
    /// and then the files that its table names. `mentioned` are the words of its command and its scripts.
    pub fn new(
        bridge: &Bridge,
        program: &mut OsString,
        own: &[PathBuf],
        mentioned: &BTreeSet<&str>,
        params: &Params,
        memory_mb: u64,
    ) -> Result<Self> {
        check(params)?;
        let (private, installations, folder) = (&bridge.0.private, &bridge.0.installations, real(&own[0], false));
        if os::sandbox::uses_separate_users() {
            check_permissions(bridge)?;
        }
        let main = installations.of(program, &own[0], params)?;
        program.clone_from(&main.program);
        let is_interpreter =
            |word: &str| INTERPRETERS.contains(&word.trim_end_matches(|end: char| end == '.' || end.is_ascii_digit()));
        let others =
            mentioned.iter().filter(|word| is_interpreter(word) && launch::find_on_path(word.as_ref()).is_some());
        let mut installed = vec![main];
        installed.extend(others.filter_map(|word| installations.of(word.as_ref(), &own[0], params).ok()));

        let (home, mut claimed) = (private.home(&folder), private.claimed(&command::named_paths(params)));
        claimed.extend(own[1..].iter().flat_map(|file| private.namesakes(file)));
        let mut roots: Vec<PathBuf> = installed.iter().flat_map(|found| found.paths.clone()).collect();
        roots.push(home.clone());
        for path in launch::words(params, "readable")? {
            let missing = || Error::failed(format!("cannot find {path:?}")).at(params.place_of("readable"));
            let found = paths::locate(&params.base, &path).ok_or_else(|| missing().remedy(paths::remedy(&path)))?;
            roots.push(absolute(&found));
        }
        // A link among a submission's files opens nothing outside it.
        roots.extend(own[1..].iter().filter(|file| !file.starts_with(&own[0])).cloned());
        let on_the_way = folder.ancestors().filter(|above| above.starts_with(&home)).map(Path::to_owned);
        let own: Vec<PathBuf> = own.iter().map(|path| real(path, true)).chain(on_the_way).chain(claimed).collect();
        let open = |roots: &[PathBuf]| roots.iter().flat_map(|root| private.open_parts(root, &own)).collect::<Vec<_>>();
        let system: Vec<PathBuf> = SYSTEM.into_iter().flat_map(glob::glob).flatten().flatten().collect();
        let (system, mut parts) = (open(&system), open(&roots));
        let readable = [&system[..], &parts].concat();
        parts.extend(roots.iter().filter(|root| root.is_symlink()).map(|link| real(link, true)));

        let inherited = INHERITED.into_iter().filter_map(|name| Some((name, env::var_os(name)?)));
        let mut variables: Vec<_> =
            inherited.chain(installed.iter().rev().flat_map(|it| it.variables.clone())).collect();
        // A version manager's script could not run here, so the folder of each real Python comes before it.
        let pythons = installed.iter().filter(|found| !found.variables.is_empty());
        let first = pythons.filter_map(|python| Some(Path::new(&python.program).parent()?.to_owned()));
        let search_path = env::var_os("PATH").unwrap_or_default();
        variables.extend(env::join_paths(first.chain(env::split_paths(&search_path))).map(|path| ("PATH", path)));
        Ok(Self { readable, original: Original::new(folder, home, own, parts), variables, memory_mb })
    }

    /// A new folder for one process, with a copy of the bot in it.
    pub fn scratch(&self) -> io::Result<Scratch> {
        let folder = os::sandbox::scratch_folder(SCRATCH_PREFIX)?;
        let top = folder.path().join(".copy");
        let copied = self.original.copy_to(&top)?;
        Ok(Scratch {
            working_folder: copy::below(&top, &self.original.folder),
            most_bytes: size(folder.path(), u64::MAX) + (SCRATCH_MB << 20),
            next_count: Instant::now() + COUNT_INTERVAL,
            memory_mb: self.memory_mb,
            folder,
            top,
            copied,
        })
    }

    /// Shuts `command` in.
    pub fn enclose(&self, command: &mut Command, scratch: &Scratch) -> io::Result<()> {
        let folder = scratch.folder.path();
        command.env_clear().envs(self.variables.clone()).env("USER", "bot");
        command.envs(["HOME", "TMPDIR"].map(|name| (name, folder)));
        // Java heeds neither of those.
        let (heap, shown) = (self.memory_mb * JAVA_HEAP / 100, folder.display());
        command.env(
            "JAVA_TOOL_OPTIONS",
            format!("-Xmx{heap}m -XX:ActiveProcessorCount=1 -XX:-UsePerfData '-Djava.io.tmpdir={shown}' '-Duser.home={shown}'"),
        );
        os::sandbox::confine(command, &self.readable, folder, SCRATCH_MB << 20)
    }

    /// Whether the bot could read the file at `path`, or its copy, if there were one.
    pub fn admits(&self, path: &Path) -> bool {
        let real = path.canonicalize().unwrap_or_else(|_| path.into());
        self.readable.iter().any(|root| real.starts_with(root))
    }
}

/// Without Landlock, what is private must be closed to other accounts.
fn check_permissions(bridge: &Bridge) -> Result<()> {
    if let Some(path) = bridge.0.private.exposed() {
        return Err(Error::failed(format!(
            "this kernel has no Landlock, so only permissions can keep a bot from {}, and it is open to all",
            path.display()
        ))
        .remedy("close the folder that holds the spec, the bots and the results with: chmod o-rwx FOLDER"));
    }
    bridge.warn(
        "this kernel has no Landlock, so each bot runs as a user of its own, with the files that are open to all"
            .into(),
    );
    Ok(())
}

/// The folder of one process in a sandbox, which is gone when this is dropped.
pub struct Scratch {
    folder: TempDir,
    /// Stands for `/` in the copy.
    pub top: PathBuf,
    pub working_folder: PathBuf,
    /// The originals of the copy's files.
    pub copied: Vec<PathBuf>,
    most_bytes: u64,
    next_count: Instant,
    memory_mb: u64,
}

/// A limit that a bot and its helpers have passed together, in megabytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Excess {
    Memory(u64),
    Files(u64),
}

impl Scratch {
    /// `resident` is the memory that its processes hold, in bytes.
    pub fn excess(&mut self, resident: u64) -> Option<Excess> {
        if Instant::now() >= self.next_count {
            if size(self.folder.path(), self.most_bytes) > self.most_bytes {
                return Some(Excess::Files(SCRATCH_MB));
            }
            self.next_count = Instant::now() + COUNT_INTERVAL;
        }
        (resident >> 20 > self.memory_mb).then_some(Excess::Memory(self.memory_mb))
    }

    /// `text`, such as a traceback, with the paths of the originals in the place of the copy's, and without Java's
    /// echo of the options that it was given.
    pub fn as_if_outside(&self, text: &str) -> String {
        let text = text
            .strip_prefix("Picked up JAVA_TOOL_OPTIONS")
            .map_or(text, |echo| echo.split_once('\n').unwrap_or_default().1);
        text.replace(&*self.top.to_string_lossy(), "")
    }
}

/// Of the files in and below `folder`. The count stops once it is past `enough`.
fn size(folder: &Path, enough: u64) -> u64 {
    let (mut folders, mut bytes) = (vec![folder.to_owned()], 0);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let Ok(file) = entry.metadata() else { continue };
            folders.extend(file.is_dir().then(|| entry.path()));
            bytes += file.len().max(LEAST_FILE);
            if bytes > enough {
                return bytes;
            }
        }
    }
    bytes
}

impl fmt::Display for Excess {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Memory(most) => write!(f, "it used more than {most} MB of memory"),
            Self::Files(most) => write!(f, "it wrote more than {most} MB of files"),
        }
    }
}
