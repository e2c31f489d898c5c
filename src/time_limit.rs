//! Ends a test program in which something hangs, since `cargo test` itself would wait for ever.

use std::io::Write;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

const LIMIT: Duration = Duration::from_secs(600);

/// It must be dropped within [`LIMIT`].
pub struct TimeLimit {
    _until_dropped: Sender<()>,
}

impl TimeLimit {
    pub fn on(what: &str) -> Self {
        let (message, (sender, dropped)) = (format!("{what} took more than {LIMIT:?}"), mpsc::channel());
        std::thread::spawn(move || {
            if dropped.recv_timeout(LIMIT) == Err(RecvTimeoutError::Timeout) {
                // `eprintln!` would be captured, and never shown.
                let _ = writeln!(std::io::stderr(), "{message}");
                std::process::exit(101);
            }
        });
        Self { _until_dropped: sender }
    }
}
