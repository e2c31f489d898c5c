//! The solver's time in a review. Most games take a small part of their share, and leave the rest to the hard ones.

use std::sync::Mutex;
use std::time::Duration;

use crate::engine::{Budget, Meter};

pub struct SharedTime {
    /// What each game brings.
    pub share: Duration,
    spare: Mutex<Duration>,
}

impl SharedTime {
    pub fn new(share: Duration) -> Self {
        Self { share, spare: Mutex::default() }
    }

    /// Takes up to one share of what is spare.
    pub fn borrow(&self) -> Duration {
        let mut spare = self.spare.lock().expect("no holder panics");
        let loan = self.share.min(*spare);
        *spare -= loan;
        loan
    }

    /// What `work` leaves of `time` is then spare.
    pub fn spend<T>(&self, time: Duration, work: impl FnOnce(&mut Meter) -> T) -> T {
        let mut meter = Meter::new(Budget::Time(time));
        let done = work(&mut meter);
        let mut spare = self.spare.lock().expect("no holder panics");
        *spare = spare.saturating_add(time.saturating_sub(meter.time().map_or(time, |used| used.cpu)));
        done
    }
}
