//! What a process and its descendants are doing.

#[cfg(unix)]
#[cfg_attr(target_os = "linux", path = "linux/activity.rs")]
#[cfg_attr(target_os = "macos", path = "macos/activity.rs")]
mod of_processes;

use std::time::Duration;

#[cfg(target_os = "linux")]
pub(super) use self::of_processes::cpu_clock;

/// Totals over all their threads. Where the system does not tell, they seem to be asleep.
#[derive(Clone, Debug, Default)]
pub struct Activity {
    /// With that of the descendants that have ended.
    pub cpu: Duration,
    /// The time spent ready to run while others had the processors.
    pub queued: Duration,
    /// Whether a thread is running or ready to run.
    pub runnable: bool,
    /// Whether a thread is stopped by a signal, or waits for a disk.
    pub stalled: bool,
    /// In bytes.
    pub resident: u64,
    #[cfg(unix)]
    pub(super) processes: Vec<u32>,
}

impl Activity {
    /// Whether the program is known to have started others that still run. Windows does not tell.
    pub fn has_helpers(&self) -> bool {
        cfg_select! {
            unix => self.processes.len() > 1,
            _ => false,
        }
    }
}
