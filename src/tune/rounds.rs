//! Plays a search's rounds as experiments of their own, and keeps their trace.

use std::sync::Arc;

use super::Arena;
use super::trace::Measurement;
use crate::base::digest::Digest;
use crate::base::error::Result;
use crate::base::params::Value;
use crate::base::random::Rng;
use crate::bridge::Bridge;
use crate::run::{Cell, Journal, Prepared, Progress};
use crate::spec::{Experiment, MapsEntry, Tune};

pub struct Rounds<'a> {
    pub experiment: &'a Experiment,
    pub tune: &'a Tune,
    pub bridge: &'a Bridge,
    pub journal: &'a Arc<Journal>,
    /// Told how many games of the whole search are done.
    pub progress: &'a (dyn Fn(u64) + Sync),
    pub trace: Vec<Measurement>,
}

/// The entries with the trials of one heat: about as many for each, and as many for each of its maps.
fn heat(experiment: &Experiment) -> Vec<MapsEntry> {
    let most = experiment.maps.iter().map(|entry| entry.maps.count()).max().unwrap_or(1);
    let dealt =
        |entry: &MapsEntry| MapsEntry { trials: most.next_multiple_of(entry.maps.count()) as u64, ..entry.clone() };
    experiment.maps.iter().map(dealt).collect()
}

pub fn heat_games(experiment: &Experiment) -> u64 {
    let games_per_trial = if experiment.is_puzzle { 1 } else { 2 * experiment.opponents.len() as u64 };
    games_per_trial * heat(experiment).iter().map(|entry| entry.trials).sum::<u64>()
}

impl Arena for Rounds<'_> {
    fn play(&mut self, candidates: &[Vec<Value>], heats: u64) -> Result<Vec<f64>> {
        let round = self.trace.last().map_or(0, |last| last.round + 1);
        let entries = heat(self.experiment).into_iter();
        let experiment = Experiment {
            seed: Rng::new(Digest::of("tuning round").and_number(self.experiment.seed), round).next_u64(),
            maps: entries.map(|entry| MapsEntry { trials: entry.trials * heats, ..entry }).collect(),
            swept: self.tune.key_names(),
            points: self.tune.points(candidates)?,
            confirm: false,
            stop: None,
            ..self.experiment.clone()
        };
        let (before, progress) = (self.trace.iter().map(|measured| measured.games).sum::<u64>(), self.progress);
        let prepared = Prepared::untried(&experiment, self.bridge)?;
        let results = prepared.play(self.journal, &|Progress { done, .. }| progress(before + done))?;

        let matchups = results.plan.matchups.len();
        let is_cost = results.plan.puzzle.as_ref().is_some_and(|scoring| !scoring.higher_is_better);
        let games = heats * heat_games(self.experiment);
        let mut merits = Vec::new();
        for (point, values) in candidates.iter().enumerate() {
            let means = (0..matchups).map(|matchup| results.mean(Cell::new(point, matchup)));
            let score = means.sum::<Result<f64>>()? / matchups as f64;
            self.trace.push(Measurement { round, values: values.clone(), games, score });
            merits.push(if is_cost { -score } else { score });
        }
        Ok(merits)
    }
}
