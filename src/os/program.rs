//! What this process was started from: the file to execute for another `lab`, and any Python that is calling it.

use std::io;
use std::path::PathBuf;
use std::sync::OnceLock;

/// Set where this process is not `lab` itself, but a Python that runs it as a script.
pub static SCRIPT: OnceLock<PathBuf> = OnceLock::new();
/// The extension module that such a Python has loaded.
pub static PYTHON_MODULE: OnceLock<PathBuf> = OnceLock::new();
/// Set where a user's Python program calls the lab: its interpreter, which then stands for `python3`.
pub static CALLERS_PYTHON: OnceLock<PathBuf> = OnceLock::new();

pub fn path() -> io::Result<PathBuf> {
    SCRIPT.get().map_or_else(std::env::current_exe, std::path::absolute)
}
