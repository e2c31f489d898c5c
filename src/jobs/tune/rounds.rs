//! Plays a search's rounds as experiments of their own, and keeps their trace.

use std::sync::Arc;

use super::Scorer;
use crate::outside::{self, Bridge};
use crate::run::{Condition, Journal, Prepared};
use crate::spec::{Experiment, MapsEntry, Measurement, StopRule, Tune, TuneMethod};
use crate::{Digest, Event, EventSink, Progress, Result, Rng, Value};
use std::time::Duration;

/// A search under one order of Python's sets would fit that order, and each new one takes new processes.
const GAMES_PER_HASH_SEED: u64 = 500;

pub struct Rounds<'a> {
    pub experiment: &'a Experiment,
    pub tune: &'a Tune,
    pub bridge: &'a Bridge,
    pub journal: &'a Arc<Journal>,
    pub events: &'a EventSink<'a>,
    /// The games of the whole search.
    pub total: u64,
    pub trace: Vec<Measurement>,
}

/// The entries with the trials of one batch: about as many for each, and as many for each of its maps.
fn batch(experiment: &Experiment) -> Vec<MapsEntry> {
    let most = experiment.maps.iter().map(|entry| entry.maps.count()).max().unwrap_or(1);
    let dealt =
        |entry: &MapsEntry| MapsEntry { trials: most.next_multiple_of(entry.maps.count()) as u64, ..entry.clone() };
    experiment.maps.iter().map(dealt).collect()
}

pub fn batch_games(experiment: &Experiment) -> u64 {
    let games_per_trial = experiment.problem.trial.games * experiment.opponents.len().max(1) as u64;
    games_per_trial * batch(experiment).iter().map(|entry| entry.trials).sum::<u64>()
}

impl Scorer for Rounds<'_> {
    fn play(&mut self, candidates: &[Vec<Value>], batches: u64) -> Result<Vec<f64>> {
        let round = self.trace.last().map_or(0, |last| last.round + 1);
        let entries = batch(self.experiment).into_iter();
        let experiment = Experiment {
            seed: Rng::new(Digest::of("tuning round").and_number(self.experiment.seed), round).next_u64(),
            maps: entries.map(|entry| MapsEntry { trials: entry.trials * batches, ..entry }).collect(),
            swept: self.tune.key_names(),
            points: self.tune.points(candidates)?,
            confirm: false,
            stop: self
                .experiment
                .stop
                .filter(|rule| *rule == StopRule::Race && self.tune.method == TuneMethod::Halving),
            ..self.experiment.clone()
        };
        let before: u64 = self.trace.iter().map(|measured| measured.games).sum();
        let of_search = |mut event: Event| {
            if let Event::Progress(Progress { done, total, detail, time_left, .. }) = &mut event {
                let rounds_left =
                    self.total.saturating_sub(before + *done) as f64 / total.saturating_sub(*done).max(1) as f64;
                *time_left =
                    time_left.and_then(|left| Duration::try_from_secs_f64(left.as_secs_f64() * rounds_left).ok());
                (*done, *total, *detail) = (before + *done, self.total, "tuning".into());
            }
            (self.events)(event);
        };
        // No interval is drawn from a round, so it needs no groups.
        let stretch = (before / GAMES_PER_HASH_SEED) as u32;
        self.bridge.set_round(Some(outside::hash_seed(self.experiment.seed, u32::MAX - 1 - stretch, false)));
        let mut prepared = Prepared::new(&experiment, self.bridge, None, false)?;
        prepared.resume(self.journal, false)?;
        let results = prepared.play(self.journal, &of_search)?;

        let matchups = results.plan.matchups.len();
        let mut merits = Vec::new();
        for (point, values) in candidates.iter().enumerate() {
            let means = (0..matchups).map(|matchup| results.mean(Condition::new(point, matchup)));
            let score = means.sum::<Result<f64>>()? / matchups as f64;
            let (games, _) = results.count((0..matchups).map(|matchup| Condition::new(point, matchup)));
            self.trace.push(Measurement { round, values: values.clone(), games, score, centre: None });
            merits.push(results.plan.trial.direction * score);
        }
        Ok(merits)
    }

    fn note_centre(&mut self, centre: Vec<Value>) {
        if let Some(latest) = self.trace.last_mut() {
            latest.centre = Some(centre);
        }
    }
}
