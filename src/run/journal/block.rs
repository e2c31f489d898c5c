//! A block: consecutive trials of one series. Its payload is the series' key, the first trial's
//! number, the count, every score, and then the trials, so that scores can be read on their own.

use std::ops::Range;

use crate::run::{SeriesKey, Trial};

pub const HEAD_LENGTH: usize = size_of::<SeriesKey>() + 4 + 4;
pub const SCORE_LENGTH: usize = size_of::<f64>();

/// A block that is being played.
#[derive(Default)]
pub struct Block {
    key: SeriesKey,
    trials: Range<u32>,
    scores: Vec<u8>,
    encoded: Vec<u8>,

    /// Of outside bots, by trial. They are stored as notes.
    pub faults: Vec<(u32, crate::outside::FaultEntry)>,
    /// The same for [checks](crate::run::hash_groups). There is no list where an earlier check has settled the matter.
    pub order_checks: Option<Vec<(u32, bool)>>,
}

impl Block {
    pub fn new(key: SeriesKey, first: u32) -> Self {
        Self { key, trials: first..first, ..Self::default() }
    }

    /// Adds the next trial.
    pub fn push(&mut self, trial: &Trial<'_>) {
        debug_assert_eq!(trial.number, self.trials.end);
        self.trials.end += 1;
        self.scores.extend(trial.score().to_le_bytes());
        trial.encode(&mut self.encoded);
    }

    pub fn count(&self) -> u32 {
        self.trials.end - self.trials.start
    }

    /// Hands its payload to `take`, in parts.
    pub(super) fn with_payload<T>(&self, take: impl FnOnce(&[&[u8]]) -> T) -> T {
        let [first, count] = [self.trials.start, self.count()].map(u32::to_le_bytes);
        take(&[&self.key.0, &first, &count, &self.scores, &self.encoded])
    }
}

/// The series and trials of the block whose payload opens with `head`.
pub fn read_head(head: &[u8]) -> Option<(SeriesKey, Range<u32>)> {
    let (key, rest) = head.split_first_chunk()?;
    let (first, rest) = rest.split_first_chunk()?;
    let first = u32::from_le_bytes(*first);
    Some((SeriesKey(*key), first..first.checked_add(u32::from_le_bytes(*rest.first_chunk()?))?))
}
