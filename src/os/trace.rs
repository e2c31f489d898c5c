//! Learns which files a program and its descendants use, whatever language they are written in. Only Linux can.

#[cfg(target_os = "linux")]
#[path = "linux/seccomp.rs"]
pub(super) mod seccomp;

use std::path::Path;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    /// Asks whether it exists.
    #[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "nothing is traced there"))]
    Probe,
    /// Reads or runs a file, or lists a folder.
    Read,
    /// Creates, changes or removes it.
    Write,
}

/// Is told the absolute path before the call goes ahead.
pub type Observer = Arc<dyn Fn(&Path, Access) + Send + Sync>;

pub fn is_available() -> bool {
    cfg_select! {
        target_os = "linux" => seccomp::works(),
        _ => false,
    }
}
