//! Every call that differs between operating systems. No type of the system's own shows in a
//! signature here, so a port writes these files again and changes nothing else.

pub mod activity;
pub mod cpu;
pub mod files;
mod guard;
pub mod limits;
pub mod memory;
pub mod process;
pub mod signals;
pub mod trace;

/// The number by which the system knows the user.
pub fn user_id() -> u32 {
    rustix::process::getuid().as_raw()
}
