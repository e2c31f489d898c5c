//! Reviewing the lost games of a run, and bringing its outputs up to date.

use std::path::Path;

use super::Lab;
use super::options::check_time;
pub use crate::jobs::review::ReviewOptions;
use crate::jobs::{review, suite};
use crate::report::analysis::review::{Cause, LossCounts, Review};
use crate::report::{ReviewSummary, Table, csv};
use crate::run::Results;
use crate::{ErrorKind, Event, Result, cancel};

/// What [`Lab::review`] came to. `review.csv` in the run's folder has each game.
#[derive(Debug)]
pub struct ReviewOutcome {
    /// Why each bot lost, and what to work on, in sentences.
    pub findings: Vec<String>,
    /// One for each bot under review that has lost a game.
    pub bots: Vec<ReviewRow>,
    /// Each bot's changes, the most useful first.
    pub advice: Vec<AdviceRow>,
    /// The game and the ply of the clearest blunder, as `lab replay` takes them.
    pub clearest: Option<(u64, u32)>,
    pub(crate) tables: Vec<Table>,
}

/// A bot's lost games by cause. Of the rest, the cause is unknown.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct ReviewRow {
    /// Its name.
    pub bot: String,
    /// All that it lost.
    pub losses: u64,
    /// Fewer than `losses` after cancelling.
    pub reviewed: u64,
    /// Those in which a move turned a won position into a lost one.
    pub blunders: u64,
    /// Those in which it never had a winning move.
    pub lost_starts: u64,
    /// Those that it lost by being late, crashing or making an illegal move.
    pub faults: u64,
    /// Those whose cause is proven, and no estimate.
    pub proven: u64,
}

/// A change that would have avoided some of a bot's losses.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct AdviceRow {
    /// The bot's name.
    pub bot: String,
    /// As `changes.csv` spells it, such as `mirror`, `fill` or `depth`.
    pub change: &'static str,
    /// For `depth`, how many plies.
    pub depth: Option<u8>,
    /// How many it would have avoided.
    pub losses: u64,
}

impl Lab {
    /// Finds why the games of the Tron run in `folder` were lost, as `lab review` does, and adds that to its report.
    /// After cancelling, it sums up the games so far, and writes `review.csv` but not the report.
    pub fn review(&self, folder: impl AsRef<Path>, options: &ReviewOptions) -> Result<ReviewOutcome> {
        let folder = folder.as_ref();
        check_time(options.time)?;
        self.install(|| {
            let results = Results::open(folder, &self.registry)?;
            options.suite.as_deref().map(suite::file::so_far).transpose()?;
            match review::examine(&results, folder, options, &*self.events) {
                Err(error) if error.kind == ErrorKind::Interrupted => {}
                examined => examined?,
            }
            (self.events)(Event::ProgressEnded);
            let review = Review::read(&results, folder)?.expect("the store has just been written");
            let ReviewSummary { findings, tables, clearest } = ReviewSummary::new(&review, &results.plan);
            let row = |counts: &LossCounts| {
                let [blunders, lost_starts, faults] =
                    [Cause::Blunder, Cause::LostStart, Cause::Fault].map(|cause| counts.count(cause));
                let (bot, losses, proven) = (results.plan.bots[counts.bot].clone(), counts.losses, counts.proven);
                ReviewRow { bot, losses, reviewed: counts.reviewed(), blunders, lost_starts, faults, proven }
            };
            let (bots, mut advice) = (review.tallies.iter().map(row).collect(), Vec::new());
            for counts in &review.tallies {
                advice.extend(counts.advice().iter().map(|found| AdviceRow {
                    bot: results.plan.bots[counts.bot].clone(),
                    change: found.change.name(),
                    depth: found.change.depth(),
                    losses: found.total(),
                }));
            }
            if let Some(path) = &options.suite {
                self.note(suite::file::add_blunders(path, &review, &results)?);
            }
            if cancel::requested() {
                csv::write_review(&review, &results, &self.outputs(folder))?;
            } else {
                self.conclude(results, Some(folder))?;
            }
            Ok(ReviewOutcome { findings, bots, advice, clearest, tables })
        })
    }
}
