//! How many files the lab may open, and how much memory there is.

use std::fs;
use std::io;
use std::sync::LazyLock;

use rustix::io::Errno;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

/// More than the lab can use, and no more than any system allows.
const ENOUGH_FILES: u64 = 10_240;

/// The limit on open files that the lab was started with. Using it raises the lab's own.
pub(super) static INHERITED_FILE_LIMIT: LazyLock<Rlimit> = LazyLock::new(|| {
    let inherited = getrlimit(Resource::Nofile);
    let most = inherited.maximum.unwrap_or(u64::MAX).min(ENOUGH_FILES);
    let _ = setrlimit(Resource::Nofile, Rlimit { current: inherited.current.map(|now| now.max(most)), ..inherited });
    inherited
});

/// How many files the lab may have open, once it has raised its limit as far as it can.
pub fn open_files() -> usize {
    LazyLock::force(&INHERITED_FILE_LIMIT);
    getrlimit(Resource::Nofile).current.unwrap_or(ENOUGH_FILES) as usize
}

/// The highest cap on memory that a child can be given, in megabytes.
pub fn memory_cap_mb() -> Option<u64> {
    getrlimit(Resource::Data).maximum.map(|bytes| bytes >> 20)
}

/// In bytes: what the machine has free, or what the lab's container may use if that is less.
pub fn available_memory() -> Option<u64> {
    let container = fs::read_to_string("/sys/fs/cgroup/memory.max").ok().and_then(|text| text.trim().parse().ok());
    counter("/proc/meminfo", "MemAvailable:").map(|kilobytes| kilobytes << 10).into_iter().chain(container).min()
}

/// How many processes the system has killed for lack of memory.
pub fn memory_kills() -> u64 {
    counter("/proc/vmstat", "oom_kill ").unwrap_or(0)
}

fn counter(file: &str, label: &str) -> Option<u64> {
    let text = fs::read_to_string(file).ok()?;
    text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse().ok()
}

/// If `error` means that the machine has run out of something, what a user can do about it.
pub fn shortage(error: &io::Error) -> Option<&'static str> {
    match Errno::from_io_error(error)? {
        Errno::MFILE | Errno::NFILE => Some("raise the limit on open files (ulimit -n), or lower --threads"),
        Errno::AGAIN => Some("raise the limit on processes (ulimit -u), or lower --threads"),
        Errno::NOMEM => Some("free some memory, or lower --threads"),
        _ => None,
    }
}
