//! Early stopping. A rule sees a cell's trials in pair order, so where it stops depends neither on
//! the threads nor on how many more happen to have been played.

use std::ops::Range;

use super::results::CHUNK;
use super::{Cell, Journal, Plan, Series};
use crate::base::error::Result;
use crate::spec::Stop;
use crate::stats::{Hypothesis, Pairs, Sample, Sprt};

/// A rule is asked after every step up to twice this, then at least half this often as the steps double.
const CLOSELY_WATCHED: u64 = 1 << 14;
/// A few equal scores would give a t interval of no width at all.
const MIN_INSTANCES: u64 = 20;
/// Most cells stop early, so reading starts with this many steps and doubles.
const FIRST_READ: u64 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stopped {
    /// The steps of the pair order that count.
    pub steps: u64,
    pub reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Accepted(Hypothesis),
    NarrowEnough,
}

/// Follows one cell as its trials arrive.
pub(super) struct Monitor {
    pub cell: Cell,
    /// How many have been seen.
    pub steps: u64,
    pub stopped: Option<Stopped>,
    rule: Stop,
    pairs: Pairs,
    scores: Sample,
}

impl Monitor {
    /// One for each cell, or none without a rule.
    pub fn all(plan: &Plan) -> impl Iterator<Item = Self> {
        plan.stop.into_iter().flat_map(|rule| {
            let (pairs, scores) = (Pairs::default(), Sample::default());
            plan.cells().map(move |cell| Self { cell, steps: 0, stopped: None, rule, pairs, scores })
        })
    }

    /// Takes in the steps that the journal has completed since the last call.
    pub fn advance(&mut self, plan: &Plan, journal: &Journal) -> Result<()> {
        walk(plan, journal, self.cell, self.steps..plan.steps(), |scores| {
            self.step(plan, scores);
            self.stopped.is_none()
        })
    }

    fn step(&mut self, plan: &Plan, scores: &[f64]) {
        for &score in scores {
            if plan.puzzle.is_some() { self.scores.add(score) } else { self.pairs.add(score, score) }
        }
        self.steps += 1;
        if self.steps.is_multiple_of((self.steps / CLOSELY_WATCHED).next_power_of_two()) {
            self.stopped = self.reason(plan).map(|reason| Stopped { steps: self.steps, reason });
        }
    }

    fn reason(&self, plan: &Plan) -> Option<Reason> {
        match self.rule {
            Stop::Sprt { elo0, elo1, alpha, beta } => {
                Sprt { elo0, elo1, alpha, beta }.decide(&self.pairs).map(Reason::Accepted)
            }
            Stop::Width(width) => {
                let interval = match plan.puzzle {
                    Some(_) if self.scores.count() < MIN_INSTANCES => None,
                    Some(_) => self.scores.t_interval(plan.confidence),
                    None => self.pairs.win_rate(plan.confidence),
                };
                (interval?.width() <= width).then_some(Reason::NarrowEnough)
            }
        }
    }
}

/// Visits the scores of each of `steps` in turn, until one lacks a trial or `visit` returns false.
pub(super) fn walk(
    plan: &Plan,
    journal: &Journal,
    cell: Cell,
    mut steps: Range<u64>,
    mut visit: impl FnMut(&[f64]) -> bool,
) -> Result<()> {
    let mut length = FIRST_READ;
    let mut scores = Vec::new();
    while !steps.is_empty() {
        let part = steps.start..steps.end.min(steps.start + length);
        let by_entry = (0..plan.entries.len()).map(|entry| entry_scores(plan, journal, cell, entry, part.clone()));
        let by_entry = by_entry.collect::<Result<Vec<_>>>()?;
        for step in 0..(part.end - part.start) as usize {
            let mut of_step = by_entry.iter().filter_map(|entry| entry.get(step));
            scores.clear();
            if !(of_step.all(|score| score.map(|score| scores.push(score)).is_some()) && visit(&scores)) {
                return Ok(());
            }
        }
        steps.start = part.end;
        length = (2 * length).min(CHUNK.into());
    }
    Ok(())
}

/// The score that `entry` gives to each of `steps`, for as long as it has trials.
fn entry_scores(
    plan: &Plan,
    journal: &Journal,
    cell: Cell,
    entry: usize,
    steps: Range<u64>,
) -> Result<Vec<Option<f64>>> {
    let (maps, trials) = (plan.entries[entry].maps.len(), plan.entries[entry].trials());
    let mut scores = vec![None; steps.end.min(trials).saturating_sub(steps.start) as usize];
    for map in (steps.start as usize..).take(scores.len().min(maps)).map(|step| step % maps) {
        let series = Series { cell, entry, map };
        journal.scores(plan.series_key(series), plan.wanted(series, steps.clone()), |number, score| {
            scores[number as usize * maps + map - steps.start as usize] = Some(score);
        })?;
    }
    Ok(scores)
}
