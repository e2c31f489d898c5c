//! Locks, and reads and writes at a given offset.

use std::fs::{File, Metadata};
use std::io;
use std::os::windows::fs::{FileExt, MetadataExt};
use std::os::windows::io::AsRawHandle;

use windows_sys::Win32::Foundation::{ERROR_ACCESS_DENIED, ERROR_LOCK_VIOLATION, ERROR_SHARING_VIOLATION};
use windows_sys::Win32::Storage::FileSystem::LockFile;

/// Whether this process now holds the file's lock. It is released however the process ends.
///
/// A lock here keeps readers out too, so it covers only one byte, far beyond the end.
pub fn try_lock(file: &File) -> bool {
    // SAFETY: the handle is open for as long as `file` is borrowed.
    let is_locked = unsafe { LockFile(file.as_raw_handle(), 0, 1 << 30, 1, 0) != 0 };
    is_locked || io::Error::last_os_error().raw_os_error() != Some(ERROR_LOCK_VIOLATION as i32)
}

/// Fills `bytes` from `offset`. Several threads may do so at once.
pub fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    io::Read::read_exact(&mut At(file, offset), bytes)
}

pub fn write_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
    io::Write::write_all(&mut At(file, offset), bytes)
}

/// A file with a position of its own.
struct At<'a>(&'a File, u64);

impl io::Read for At<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.0.seek_read(bytes, self.1).inspect(|&count| self.1 += count as u64)
    }
}

impl io::Write for At<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.seek_write(bytes, self.1).inspect(|&count| self.1 += count as u64)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Whether `error` is what replacing a file gives while another program has it open.
pub fn is_held_open(error: &io::Error) -> bool {
    error.raw_os_error().is_some_and(|code| [ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION].contains(&(code as u32)))
}

/// Differs after a write to a file, unless that restores its size and its time of modification.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stamp([u64; 3]);

impl Stamp {
    pub fn of(file: &Metadata) -> Self {
        Self([file.creation_time(), file.file_size(), file.last_write_time()])
    }
}

/// Whether running `file` gives a process the rights of another user.
pub fn grants_rights(_file: &Metadata) -> bool {
    false
}

/// Here a file's suffix decides that.
pub fn make_executable(_path: &std::path::Path) -> io::Result<()> {
    Ok(())
}

/// Links need special rights here, so it is a file that names its target, as git makes it.
pub fn link(target: &str, link: &std::path::Path) -> io::Result<()> {
    std::fs::write(link, target)
}
