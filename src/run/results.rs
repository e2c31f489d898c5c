//! What a journal holds of a plan: which trials count, and how far the run has come. It is derived
//! from the two alone, so a rebuilt or merged run gives the outputs of the original.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::stopping::{Monitor, Stopped};
use super::{Cell, Confirmation, Journal, Plan, Series, Sitting, Trial, confirmation};
use crate::base::error::Result;

/// How many scores are in memory at once.
pub(super) const CHUNK: u32 = 1 << 16;

pub struct Results {
    pub plan: Arc<Plan>,
    /// The games or instances that count, without those of confirmations.
    pub played: u64,
    /// What `played` is once the run, or the shard, is complete.
    pub planned: u64,
    /// Chosen once all other games are played.
    pub confirmations: Vec<Confirmation>,
    pub sittings: Vec<Sitting>,
    pub(super) journal: Arc<Journal>,
    stops: BTreeMap<Cell, Stopped>,
}

impl Results {
    /// Those of the latest run in `folder`, which stays locked until they are dropped.
    pub fn open(folder: &Path) -> Result<Self> {
        let journal = Journal::read_locked(folder)?;
        Self::new(Arc::new(journal.plan()?), Arc::new(journal))
    }

    /// Those of the latest run in `folder` so far, for reading while it may go on.
    pub fn peek(folder: &Path) -> Result<Self> {
        let journal = Journal::read(folder)?;
        Self::new(Arc::new(journal.plan()?), Arc::new(journal))
    }

    pub fn new(plan: Arc<Plan>, journal: Arc<Journal>) -> Result<Self> {
        let mut stops = BTreeMap::new();
        for mut monitor in Monitor::all(&plan) {
            monitor.advance(&plan, &journal)?;
            stops.extend(monitor.stopped.map(|stopped| (monitor.cell, stopped)));
        }
        let sittings = journal.sittings();
        let mut results = Self { plan, played: 0, planned: 0, confirmations: Vec::new(), sittings, journal, stops };
        let (played, planned) = results.count(results.plan.cells());
        (results.played, results.planned) = (played, planned);
        if played == planned {
            results.confirmations = confirmation::choose(&results)?;
        }
        Ok(results)
    }

    /// Whether games that count, or games of a confirmation, are still to be played.
    pub fn is_partial(&self) -> bool {
        self.played < self.planned || self.confirmations.iter().any(|confirmation| !confirmation.complete)
    }

    /// How the stopping rule ended `cell`, if it did.
    pub fn stopped(&self, cell: Cell) -> Option<Stopped> {
        self.stops.get(&cell).copied()
    }

    /// The trials of `series` that count. In a partial run, any of them may be missing.
    pub fn counted(&self, series: Series) -> Range<u32> {
        let steps = self.stopped(series.cell).map_or(u64::MAX, |stopped| stopped.steps);
        self.plan.wanted(series, 0..steps)
    }

    /// The games of `cells` that are played, and that are planned.
    pub(super) fn count(&self, cells: impl IntoIterator<Item = Cell>) -> (u64, u64) {
        let (mut planned, mut missing) = (0, 0);
        for series in cells.into_iter().flat_map(|cell| self.plan.series(cell)) {
            let counted = self.counted(series);
            planned += counted.len() as u64;
            missing += self
                .journal
                .missing(self.plan.series_key(series), counted)
                .iter()
                .map(|gap| gap.len() as u64)
                .sum::<u64>();
        }
        ((planned - missing) * self.plan.games_per_trial(), planned * self.plan.games_per_trial())
    }

    /// Visits the trials of `series` that count, in order.
    pub fn trials(&self, series: Series, visit: impl FnMut(&Trial<'_>) -> Result<()>) -> Result<()> {
        self.trials_in(series, self.counted(series), visit)
    }

    /// Visits a part of [`Self::counted`]. Threads may read different parts at once.
    pub fn trials_in(
        &self,
        series: Series,
        part: Range<u32>,
        visit: impl FnMut(&Trial<'_>) -> Result<()>,
    ) -> Result<()> {
        self.journal.trials(self.plan.series_key(series), part, visit)
    }

    /// Visits the [`Trial::score`] of each trial that counts, in order, at far less cost than [`Self::trials`].
    pub fn scores(&self, series: Series, mut visit: impl FnMut(f64)) -> Result<()> {
        self.journal.scores(self.plan.series_key(series), self.counted(series), |_, score| visit(score))
    }

    /// Visits the scores of `series`, and of the same map in `other`, on each start that counts in both.
    pub fn shared_scores(&self, series: Series, other: Cell, mut visit: impl FnMut(f64, f64)) -> Result<()> {
        let twin = Series { cell: other, ..series };
        let (own, theirs) = (self.counted(series), self.counted(twin));
        let (own_key, their_key) = (self.plan.series_key(series), self.plan.series_key(twin));
        let end = own.end.min(theirs.end);
        for start in (own.start.max(theirs.start)..end).step_by(CHUNK as usize) {
            let part = start..end.min(start + CHUNK);
            let mut scores = vec![None; part.len()];
            self.journal
                .scores(own_key, part.clone(), |number, score| scores[(number - start) as usize] = Some(score))?;
            self.journal.scores(their_key, part, |number, theirs| {
                scores[(number - start) as usize].into_iter().for_each(|own| visit(own, theirs));
            })?;
        }
        Ok(())
    }

    /// The mean score over every trial of `cell` that counts; NaN when there is none.
    pub fn mean(&self, cell: Cell) -> Result<f64> {
        let (mut sum, mut count) = (0.0, 0.0);
        for series in self.plan.series(cell) {
            self.scores(series, |score| (sum, count) = (sum + score, count + 1.0))?;
        }
        Ok(sum / count)
    }

    /// Visits the scores of `cell` step by step as its stopping rule saw them, up to the stop or to
    /// the first trial that is missing. A step has a score from each entry.
    pub fn in_pair_order(&self, cell: Cell, mut visit: impl FnMut(&[f64])) -> Result<()> {
        let steps = self.stopped(cell).map_or(self.plan.steps(), |stopped| stopped.steps);
        super::stopping::walk(&self.plan, &self.journal, cell, 0..steps, |scores| {
            visit(scores);
            true
        })
    }
}
