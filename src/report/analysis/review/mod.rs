//! Why the games of a Tron run were lost.
//!
//! What `lab review` finds is kept by the game's content in a [`store`], and a [`Review`] is that store beside a run's journal.

mod counts;
mod diagnosis;
pub mod finding;
pub mod losses;
pub mod store;

use std::path::Path;

pub use self::counts::{Advice, Example, LossCounts};
pub use self::diagnosis::{Cause, Diagnosis};
pub use self::losses::Loss;
use self::store::Store;
use crate::Result;
use crate::run::Results;

/// What is known of the losses of a run.
pub struct Review {
    pub store: Store,
    /// For each bot under review that has lost a game, in the order of the plan.
    pub tallies: Vec<LossCounts>,
}

impl Review {
    /// `None` if `folder` has never been reviewed.
    pub fn read(results: &Results, folder: &Path) -> Result<Option<Self>> {
        let Some(store) = Store::read(folder)? else { return Ok(None) };
        let chosen = losses::chosen_bots(&results.plan, &store.bots);
        let mut tallies: Vec<LossCounts> = (0..results.plan.bots.len()).map(LossCounts::new).collect();
        losses::visit(results, &chosen, |loss| {
            tallies[loss.bot].add(loss, store.findings.get(&loss.key));
            Ok(())
        })?;
        tallies.retain(|tally| tally.losses > 0);
        Ok(Some(Self { store, tallies }))
    }

    /// Visits the reviewed losses of the bots under review, in the order of `games.csv`.
    pub fn diagnoses(&self, results: &Results, mut visit: impl FnMut(&Loss, Diagnosis) -> Result<()>) -> Result<()> {
        let chosen = losses::chosen_bots(&results.plan, &self.store.bots);
        losses::visit(results, &chosen, |loss| {
            self.store.diagnosis(loss).map_or(Ok(()), |diagnosis| visit(loss, diagnosis))
        })
    }

    /// The clearest blunders. Bots take turns, so that each is among the first.
    pub fn examples(&self) -> Vec<&Example> {
        let clearest: Vec<_> = self.tallies.iter().map(LossCounts::clearest).collect();
        let rank = |rank| clearest.iter().filter_map(move |examples| examples.get(rank).copied());
        (0..LossCounts::MOST_EXAMPLES).flat_map(rank).take(LossCounts::MOST_EXAMPLES).collect()
    }
}

/// As [`Store::diagnosis_on`], without reading the run's other games.
pub fn diagnosis(results: &Results, folder: &Path, game: u64) -> Result<Option<Diagnosis>> {
    Store::read(folder)?.map_or(Ok(None), |store| store.diagnosis_on(results, game))
}
