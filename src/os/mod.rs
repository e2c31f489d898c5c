//! Every call that differs between operating systems. `unix/` and `windows/` hold the same modules with the same
//! signatures, in which no type of the system's own shows. `linux/` and `macos/` hold what those two do not share.

pub mod activity;
#[cfg_attr(unix, path = "unix/cpu.rs")]
#[cfg_attr(windows, path = "windows/cpu.rs")]
pub mod cpu;
#[cfg_attr(unix, path = "unix/files.rs")]
#[cfg_attr(windows, path = "windows/files.rs")]
pub mod files;
#[cfg_attr(unix, path = "unix/limits.rs")]
#[cfg_attr(windows, path = "windows/limits.rs")]
pub mod limits;
pub mod memory;
#[cfg_attr(unix, path = "unix/process.rs")]
#[cfg_attr(windows, path = "windows/process.rs")]
pub mod process;
pub mod program;
pub mod sandbox;
pub mod signals;
#[cfg(unix)]
mod spawn;
pub mod trace;

pub enum SpawnError {
    /// The system would not run this command.
    Program(std::io::Error),
    /// The system would not run any.
    Machine(std::io::Error),
    /// The cap on memory is above this many megabytes, the most that the account may have.
    #[cfg_attr(windows, expect(dead_code, reason = "accounts have no such limit there"))]
    MemoryCap(u64),
}
