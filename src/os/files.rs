//! Locks, and reads and writes at a given offset.

use std::fs::{File, TryLockError};
use std::io;
use std::os::unix::fs::FileExt;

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
