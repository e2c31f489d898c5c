//! Why the games of a Tron run were lost.
//!
//! [`proof`] walks back through a game with the solver, and [`estimate`] goes on where that ends. What they
//! find is kept by the game's content in a [`store`], and a [`Review`] is that store beside a run's journal.

mod decisions;
mod estimate;
mod finding;
mod losses;
mod proof;
mod store;
mod tally;
mod verdict;
mod work;

use std::path::Path;

pub use self::losses::Loss;
use self::store::Store;
pub use self::tally::{Example, Tally};
pub use self::verdict::{Cause, Verdict};
pub use self::work::{Options, examine};
use crate::base::Result;
use crate::run::Results;

/// What is known of the losses of a run.
pub struct Review {
    store: Store,
    /// For each bot under review that has lost a game, in the order of the plan.
    pub tallies: Vec<Tally>,
}

impl Review {
    /// `None` if `folder` has never been reviewed.
    pub fn read(results: &Results, folder: &Path) -> Result<Option<Self>> {
        let Some(store) = Store::read(folder)? else { return Ok(None) };
        let chosen = losses::chosen_bots(&results.plan, &store.bots);
        let mut tallies: Vec<Tally> = (0..results.plan.bots.len()).map(Tally::new).collect();
        losses::visit(results, &chosen, |loss| {
            tallies[loss.bot].add(loss, store.findings.get(&loss.key));
            Ok(())
        })?;
        tallies.retain(|tally| tally.losses > 0);
        Ok(Some(Self { store, tallies }))
    }

    /// Whether it explains any game of the run as that is now.
    pub fn has_verdicts(&self) -> bool {
        self.tallies.iter().any(|tally| tally.reviewed() > 0)
    }

    /// Visits the reviewed losses of the bots under review, in the order of `games.csv`.
    pub fn verdicts(&self, results: &Results, mut visit: impl FnMut(&Loss, Verdict) -> Result<()>) -> Result<()> {
        let chosen = losses::chosen_bots(&results.plan, &self.store.bots);
        losses::visit(results, &chosen, |loss| self.store.verdict(loss).map_or(Ok(()), |verdict| visit(loss, verdict)))
    }

    /// On the game with this number in `games.csv`, if it is reviewed.
    pub fn verdict(&self, results: &Results, game: u64) -> Result<Option<Verdict>> {
        self.store.verdict_on(results, game)
    }

    /// The clearest blunders. Bots take turns, so that each is among the first.
    pub fn examples(&self) -> Vec<&Example> {
        let rank = |rank| self.tallies.iter().filter_map(move |tally| tally.clearest.get(rank));
        (0..Tally::MOST_EXAMPLES).flat_map(rank).take(Tally::MOST_EXAMPLES).collect()
    }
}

/// As [`Review::verdict`], without reading the run's other games.
pub fn verdict(results: &Results, folder: &Path, game: u64) -> Result<Option<Verdict>> {
    Store::read(folder)?.map_or(Ok(None), |store| store.verdict_on(results, game))
}
