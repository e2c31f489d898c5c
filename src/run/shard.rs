//! Dividing a run among machines: each shard takes an equal slice of every series, which makes the
//! shares equal in cost whatever the bots are.

use std::ops::Range;
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Journal, Plan, Results, Series};
use crate::engine::Registry;
use crate::spec::Experiment;
use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Shard {
    /// From 0.
    pub index: u32,
    pub count: u32,
}

impl Shard {
    pub const MAX_COUNT: u32 = 100_000;

    /// The name of its folder, below the run's.
    pub fn folder(self) -> String {
        format!("shard-{}-of-{}", self.index, self.count)
    }

    /// Refuses an experiment whose games depend on the results of others.
    pub fn check(experiment: &Experiment) -> Result<()> {
        let (table, reason) = if experiment.stop.is_some() {
            ("[stop]", "the rule needs every pair in order, and a shard sees only its own")
        } else if experiment.tune.is_some() {
            ("[tune]", "each round of tuning needs the results of the one before")
        } else {
            return Ok(());
        };
        Err(Error::bad_input(format!("a spec with {table} cannot be split into shards: {reason}"))
            .remedy(format!("run it in one piece, or remove {table}")))
    }

    /// The games of its share of `plan` that are played below `run_folder`, and their total. It may be running.
    pub fn progress(self, plan: &Plan, registry: &Registry, run_folder: &Path) -> Result<(u64, u64)> {
        let journal = Journal::read_or_empty(&run_folder.join(self.folder()))?;
        // Only its own plan knows the versions of outside bots.
        let plan = journal.plan().ok().filter(|own| own.identity() == plan.identity()).unwrap_or_else(|| plan.clone());
        let problem = plan.problem(registry)?;
        let results = Results::new(problem, Arc::new(Plan { shard: Some(self), ..plan }), Arc::new(journal))?;
        Ok((results.played, results.planned))
    }

    /// Its trials of `series`. The slices rotate from series to series, so that the remainders,
    /// and series with fewer trials than there are shards, are spread too.
    pub(super) fn share(self, plan: &Plan, series: Series) -> Range<u32> {
        let turn =
            u32::from_le_bytes(*plan.condition_key(series.condition).0.first_chunk().expect("a digest is longer"));
        let maps_before: usize = plan.entries[..series.entry].iter().map(|entry| entry.maps.len()).sum();
        let count = u64::from(self.count);
        let slice = (u64::from(self.index) + u64::from(turn) + (maps_before + series.map) as u64) % count;
        let trials = u64::from(plan.entries[series.entry].trials_per_map);
        (trials * slice / count) as u32..(trials * (slice + 1) / count) as u32
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
        match numbers {
            Some((index, count)) if index < count && count <= Self::MAX_COUNT => Ok(Self { index, count }),
            Some((_, count @ 1..=Self::MAX_COUNT)) => {
                Err(format!("shards count from 0: give 0/{count} to {}/{count}", count - 1))
            }
            _ => Err(format!("give I/N, such as 0/4, with N from 1 to {}", Self::MAX_COUNT)),
        }
    }
}
