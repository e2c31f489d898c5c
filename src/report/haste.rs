//! After Ctrl-C, the outputs get a moment and no more.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::base::cancel;

const GRACE: Duration = Duration::from_millis(900);

#[derive(Default)]
pub struct Haste {
    interrupted: OnceLock<Instant>,
    overdue: AtomicBool,
}

impl Haste {
    /// Whether to leave out what `lab report` can make later. The moment starts at the first call after Ctrl-C.
    pub fn is_overdue(&self) -> bool {
        let overdue = cancel::requested() && self.interrupted.get_or_init(Instant::now).elapsed() > GRACE;
        self.overdue.fetch_or(overdue, Ordering::Relaxed);
        overdue
    }

    pub fn was_overdue(&self) -> bool {
        self.overdue.load(Ordering::Relaxed)
    }
}
