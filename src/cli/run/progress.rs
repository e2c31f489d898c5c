//! Shows how far a run has come: a bar on a terminal, and a line a minute in a log.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar};

use crate::cli::console;
use crate::run::Progress;

const LOG_INTERVAL: Duration = Duration::from_secs(60);

pub struct Display {
    bar: ProgressBar,
    unit: &'static str,
    last_line: Mutex<Instant>,
}

impl Display {
    pub fn new(unit: &'static str) -> Self {
        Self { bar: console::progress(0, unit), unit, last_line: Instant::now().into() }
    }

    pub fn show(&self, Progress { done, total, confirming }: Progress) {
        let mut last_line = self.last_line.lock().expect("no holder panics");
        if self.bar.length() != Some(total) {
            self.bar.set_length(total);
            self.bar.set_message(if confirming { "(confirming the best point)" } else { "" });
        }
        // Threads may report out of order.
        self.bar.set_position(done.max(self.bar.position()));
        if self.bar.is_hidden() && last_line.elapsed() >= LOG_INTERVAL {
            *last_line = Instant::now();
            let left = HumanDuration(self.bar.elapsed().mul_f64(total.saturating_sub(done) as f64 / done as f64));
            console::note(format_args!("{done} of {total} {}, about {left} left", self.unit));
        }
    }

    /// Clears the bar, and returns how many games were played.
    pub fn finish(self) -> u64 {
        let games = self.bar.position();
        self.bar.finish_and_clear();
        games
    }
}
