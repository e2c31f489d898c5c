//! Shutting a program in. Only Linux can.

#[cfg(target_os = "linux")]
#[path = "linux/confinement.rs"]
mod confinement;

#[cfg(target_os = "linux")]
pub use self::confinement::{confine, obstacle};

/// Why there can be no sandbox here, if there cannot.
#[cfg(not(target_os = "linux"))]
pub fn obstacle() -> Option<String> {
    Some("it needs Linux".into())
}

#[cfg(not(target_os = "linux"))]
pub fn confine(
    _command: &mut std::process::Command,
    _readable: &[std::path::PathBuf],
    _scratch: &std::path::Path,
    _largest_file: u64,
) -> std::io::Result<()> {
    Err(std::io::ErrorKind::Unsupported.into())
}
