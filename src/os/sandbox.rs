//! Shutting a program in. Only Linux can.

#[cfg(target_os = "linux")]
#[path = "linux/confinement.rs"]
mod confinement;
#[cfg(target_os = "linux")]
#[path = "linux/scratch.rs"]
mod scratch;

#[cfg(not(target_os = "linux"))]
pub use self::elsewhere::*;
#[cfg(target_os = "linux")]
pub use self::{
    confinement::{confine, obstacle, uses_separate_users},
    scratch::{copy_file, is_open_to_others, link, scratch_folder},
};

/// There is always an obstacle, so no caller gets to the rest.
#[cfg(not(target_os = "linux"))]
mod elsewhere {
    use std::io::{self, ErrorKind::Unsupported};
    use std::path::{Path, PathBuf};
    use std::process::Command;

    pub fn obstacle() -> Option<String> {
        Some("it needs Linux".into())
    }

    pub fn uses_separate_users() -> bool {
        false
    }

    pub fn is_open_to_others(_path: &Path) -> bool {
        true
    }

    pub fn confine(_command: &mut Command, _readable: &[PathBuf], _scratch: &Path, _largest: u64) -> io::Result<()> {
        Err(Unsupported.into())
    }

    pub fn scratch_folder(_prefix: &str) -> io::Result<tempfile::TempDir> {
        Err(Unsupported.into())
    }

    pub fn copy_file(_original: &Path, _copy: &Path) -> io::Result<bool> {
        Err(Unsupported.into())
    }

    pub fn link(_target: &Path, _link: &Path) -> io::Result<()> {
        Err(Unsupported.into())
    }
}
