//! How long the rest of a run will take: by the trials so far, and before there are any, by the bots' single moves.

use std::collections::HashMap;
use std::time::Duration;

use crate::run::{Condition, Prepared};

#[derive(Default)]
pub struct Forecast {
    /// The trials that each condition lacks.
    pub missing: HashMap<Condition, u64>,
    /// The trials that each has played, and the seconds that they took.
    played: HashMap<Condition, (u64, f64)>,
    /// The answers of each side in a trial, by the kinds of the two.
    answers: HashMap<[String; 2], f64>,
}

impl Forecast {
    pub fn add(&mut self, condition: Condition, trials: u64, took: Duration) {
        self.missing.entry(condition).and_modify(|missing| *missing = missing.saturating_sub(trials));
        let played = self.played.entry(condition).or_default();
        *played = (played.0 + trials, played.1 + took.as_secs_f64());
    }

    /// On one thread. While no trial has ended, one takes at least the time that has `elapsed`.
    pub fn time_left(&mut self, prepared: &Prepared, elapsed: Duration) -> Duration {
        let plan = &*prepared.plan;
        let per_trial = |(trials, seconds): &(u64, f64)| seconds / *trials as f64;
        let usual = match self.played.len() {
            0 => elapsed.as_secs_f64(),
            known => self.played.values().map(per_trial).sum::<f64>() / known as f64,
        };
        // An outside bot that has not been asked yet is taken to be as quick as those that have.
        let own = |side: usize| prepared.programs.get(side)?.as_ref()?.time_per_answer();
        let asked: Vec<Duration> = (0..plan.configured.len()).filter_map(own).collect();
        let others = asked.iter().sum::<Duration>().checked_div(asked.len() as u32);
        let per_answer = |side: usize| {
            let spec = &plan.configured[side].spec;
            own(side).or(others.filter(|_| spec.outside)).or(spec.time_limit(plan.move_timeout))
        };
        let mut guess = |condition| {
            let sides = plan.sides(condition).into_iter().take(plan.trial.games as usize);
            let Some(both) = sides.filter_map(per_answer).reduce(Duration::saturating_add) else { return usual };
            let answers = self.answers.entry(plan.sides(condition).map(|side| plan.configured[side].spec.kind.clone()));
            both.as_secs_f64()
                * *answers.or_insert_with(|| prepared.runner.answers_per_trial(plan, condition).unwrap_or(1.0))
        };
        let seconds = self.missing.iter().map(|(condition, missing)| {
            *missing as f64 * self.played.get(condition).map_or_else(|| guess(*condition), per_trial)
        });
        Duration::try_from_secs_f64(seconds.sum()).unwrap_or(Duration::MAX)
    }
}
