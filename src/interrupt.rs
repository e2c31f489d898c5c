//! The flag that Ctrl-C and SIGTERM raise. Whatever can take long polls it.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::error::{Error, Result};

static RAISED: AtomicBool = AtomicBool::new(false);

/// From now on Ctrl-C and SIGTERM raise the flag instead of ending the process, so only a
/// command that polls it calls this.
pub fn catch() {
    // SAFETY: ignoring a signal runs no code. A file-size limit then gives a write error, not a core dump.
    unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
    // The only failure is a handler that is already installed.
    let _ = ctrlc::set_handler(|| RAISED.store(true, Ordering::Relaxed));
}

#[inline]
pub fn raised() -> bool {
    RAISED.load(Ordering::Relaxed)
}

pub fn check() -> Result<()> {
    if raised() { Err(Error::interrupted()) } else { Ok(()) }
}
