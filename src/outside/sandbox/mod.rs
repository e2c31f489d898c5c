//! `sandbox = true`: what a bot may then read, write and know. `os/sandbox.rs` enforces it.

mod installation;
mod private;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fmt, fs};

use tempfile::TempDir;

pub use self::installation::Installations;
pub use self::private::PrivatePaths;
use super::Bridge;
use super::files::SCRATCH_PREFIX;
use super::launch::{self, absolute};
use crate::os;
use crate::{Error, Params, Result, Value, paths};

/// Without `memory_mb`.
pub const MEMORY_MB: u64 = 512;
const SCRATCH_MB: u64 = 64;
/// Each file in the scratch folder counts as at least this, which bounds their number.
const LEAST_FILE: u64 = 16 << 10;

/// Programs, libraries and facts about the machine. The rest of `/etc` has accounts and keys.
const SYSTEM: [&str; 18] = [
    "/bin",
    "/dev/random",
    "/dev/urandom",
    "/dev/zero",
    "/etc/alternatives",
    "/etc/java*",
    "/etc/ld.so*",
    "/etc/localtime",
    "/etc/python*",
    "/etc/ssl/openssl.cnf",
    "/lib*",
    "/nix/store",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/proc/stat",
    "/sbin",
    "/sys/devices/system/cpu",
    "/usr",
];
/// The variables that a bot inherits. Others may hold passwords.
const INHERITED: [&str; 7] = ["PATH", "LANG", "LC_ALL", "LD_LIBRARY_PATH", "PYTHONPATH", "PYTHONHOME", "JAVA_HOME"];

pub struct Sandbox {
    readable: Vec<PathBuf>,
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
    /// and then the files that its table names.
    pub fn new(
        bridge: &Bridge,
        program: &mut OsString,
        own: &[PathBuf],
        params: &Params,
        memory_mb: u64,
    ) -> Result<Self> {
        check(params)?;
        let installation = bridge.0.installations.of(program, &own[0], params)?;
        program.clone_from(&installation.program);
        let mut roots: Vec<PathBuf> = SYSTEM.into_iter().flat_map(glob::glob).flatten().flatten().collect();
        roots.extend(installation.paths.iter().chain(own.first()).cloned());
        for path in launch::words(params, "readable")? {
            let missing = || Error::failed(format!("cannot find {path:?}")).at(params.place_of("readable"));
            let found = paths::locate(&params.base, &path).ok_or_else(|| missing().remedy(paths::remedy(&path)))?;
            roots.push(absolute(&found));
        }
        // A link among a submission's files opens nothing outside it.
        roots.extend(own[1..].iter().filter(|file| !file.starts_with(&own[0])).cloned());
        let readable = roots.iter().flat_map(|root| bridge.0.private.open_parts(root, own)).collect();
        let inherited = INHERITED.into_iter().filter_map(|name| Some((name, std::env::var_os(name)?)));
        Ok(Self { readable, variables: inherited.chain(installation.variables.clone()).collect(), memory_mb })
    }

    /// Shuts `command` in, with a new folder of its own.
    pub fn enclose(&self, command: &mut Command) -> io::Result<Scratch> {
        let folder = TempDir::with_prefix(SCRATCH_PREFIX)?;
        command.env_clear().envs(self.variables.clone()).env("USER", "bot");
        command.envs(["HOME", "TMPDIR"].map(|name| (name, folder.path())));
        os::sandbox::confine(command, &self.readable, folder.path(), SCRATCH_MB << 20)?;
        Ok(Scratch { folder, memory_mb: self.memory_mb })
    }

    /// Whether the bot could read the file at `path`, if there were one.
    pub fn admits(&self, path: &Path) -> bool {
        let real = path.canonicalize().unwrap_or_else(|_| path.into());
        self.readable.iter().any(|root| real.starts_with(root))
    }
}

/// The folder of one process in a sandbox, which is gone when this is dropped.
pub struct Scratch {
    folder: TempDir,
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
    pub fn excess(&self, resident: u64) -> Option<Excess> {
        let (mut folders, mut bytes) = (vec![self.folder.path().to_owned()], 0);
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
                let Ok(file) = entry.metadata() else { continue };
                folders.extend(file.is_dir().then(|| entry.path()));
                bytes += file.len().max(LEAST_FILE);
                if bytes > SCRATCH_MB << 20 {
                    return Some(Excess::Files(SCRATCH_MB));
                }
            }
        }
        (resident >> 20 > self.memory_mb).then_some(Excess::Memory(self.memory_mb))
    }
}

impl fmt::Display for Excess {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Memory(most) => write!(f, "it used more than {most} MB of memory"),
            Self::Files(most) => write!(f, "it wrote more than {most} MB of files"),
        }
    }
}
