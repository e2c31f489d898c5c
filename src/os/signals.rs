//! Ctrl-C and SIGTERM.

use std::sync::{Mutex, Once};

/// A process has one handler, so the latest caller gets the signals.
static HANDLER: Mutex<Option<Box<dyn Fn() + Send>>> = Mutex::new(None);

/// From now on Ctrl-C and SIGTERM call `handler` instead of ending the process. So does a hang-up, except under `nohup`.
pub fn on_interrupt(handler: impl Fn() + Send + 'static) {
    static INSTALL: Once = Once::new();
    *HANDLER.lock().expect("no holder panics") = Some(Box::new(handler));
    INSTALL.call_once(|| {
        #[cfg(unix)]
        let under_nohup = is_ignored(libc::SIGHUP);
        // It fails only in a program that has a handler of its own, which then stays in charge.
        let _ = ctrlc::set_handler(|| HANDLER.lock().expect("no holder panics").iter().for_each(|handler| handler()));
        // A file-size limit then gives a write error, not a core dump.
        #[cfg(unix)]
        for signal in std::iter::once(libc::SIGXFSZ).chain(under_nohup.then_some(libc::SIGHUP)) {
            // SAFETY: ignoring a signal runs no code.
            unsafe { libc::signal(signal, libc::SIG_IGN) };
        }
    });
}

#[cfg(unix)]
fn is_ignored(signal: i32) -> bool {
    // SAFETY: all zeroes is a valid action, and the call only fills it.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &raw mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}
