//! How many files the lab may open, and how much memory there is.

use std::io;

use windows_sys::Win32::Foundation::{
    ERROR_COMMITMENT_LIMIT, ERROR_NO_SYSTEM_RESOURCES, ERROR_NOT_ENOUGH_MEMORY, ERROR_OUTOFMEMORY,
};
use windows_sys::Win32::System::SystemInformation::{GlobalMemoryStatusEx, MEMORYSTATUSEX};

/// How many files the lab may have open.
pub fn open_files() -> usize {
    1 << 24
}

/// In bytes: what the machine has free.
pub fn available_memory() -> Option<u64> {
    let mut status = MEMORYSTATUSEX { dwLength: size_of::<MEMORYSTATUSEX>() as u32, ..Default::default() };
    // SAFETY: the call fills the one value that it is pointed to.
    (unsafe { GlobalMemoryStatusEx(&raw mut status) } != 0).then_some(status.ullAvailPhys)
}

/// How many processes the system has killed for lack of memory. This one refuses the memory instead.
pub fn memory_kills() -> u64 {
    0
}

/// If `error` means that the machine has run out of something, what a user can do about it.
pub fn shortage(error: &io::Error) -> Option<&'static str> {
    [ERROR_NOT_ENOUGH_MEMORY, ERROR_OUTOFMEMORY, ERROR_NO_SYSTEM_RESOURCES, ERROR_COMMITMENT_LIMIT]
        .contains(&(error.raw_os_error()? as u32))
        .then_some("free some memory, or lower --threads")
}
