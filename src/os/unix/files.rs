//! Locks, and reads and writes at a given offset.

use std::fs::{File, Metadata, TryLockError};
use std::io;
use std::os::unix::fs::{FileExt, MetadataExt};

/// Whether this process now holds the file's lock. It is released however the process ends.
///
/// Some cluster file systems have no locks. Refusing to run there would help nobody, so they count as locked.
pub fn try_lock(file: &File) -> bool {
    !matches!(file.try_lock(), Err(TryLockError::WouldBlock))
}

/// Fills `bytes` from `offset`. Several threads may do so at once.
pub fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    file.read_exact_at(bytes, offset)
}

pub fn write_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    file.write_all_at(bytes, offset)
}

/// Differs after any write to a file, even one that restores its time of modification.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stamp([i64; 4]);

impl Stamp {
    pub fn of(file: &Metadata) -> Self {
        Self([file.ino() as i64, file.size() as i64, file.ctime(), file.ctime_nsec()])
    }
}

/// Whether running `file` gives a process the rights of another user.
pub fn grants_rights(file: &Metadata) -> bool {
    file.mode() & 0o6000 != 0
}

/// Whether `error` is what replacing a file gives while another program has it open. Here that does no harm.
pub fn is_held_open(_error: &io::Error) -> bool {
    false
}

pub fn make_executable(path: &std::path::Path) -> io::Result<()> {
    Ok(rustix::fs::chmod(path, rustix::fs::Mode::from_raw_mode(0o755))?)
}

pub fn link(target: &str, link: &std::path::Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}
