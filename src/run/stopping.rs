//! Early stopping. A rule sees a condition's trials in pair order, so where it stops depends neither on
//! the threads nor on how many more happen to have been played.

use std::ops::Range;

use super::results::CHUNK;
use super::{Condition, Journal, Plan, Series};
use crate::base::Result;
use crate::spec::StopRule;
use crate::stats::{Groups, Hypothesis, Pairs, Sample};

/// A rule is asked after every step up to twice this many. From then on the gap between looks doubles as the steps do.
const CLOSELY_WATCHED: u64 = 1 << 14;
/// Most conditions stop early, so reading starts with this many steps and doubles.
const FIRST_READ: u64 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stopped {
    /// The steps of the pair order that count.
    pub steps: u64,
    pub reason: StopReason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StopReason {
    Accepted(Hypothesis),
    NarrowEnough,
    ClaimsDecided,
}

/// Follows one condition as its trials arrive.
pub(super) struct StopMonitor {
    pub condition: Condition,
    /// How many have been seen.
    pub steps: u64,
    pub stopped: Option<Stopped>,
    rule: StopRule,
    pairs: Pairs,
    scores: Sample,
    groups: Groups,
}

impl StopMonitor {
    /// One for each condition, or none without a rule.
    pub fn all(plan: &Plan) -> impl Iterator<Item = Self> {
        plan.stop.into_iter().flat_map(|rule| {
            let (pairs, scores) = (Pairs::default(), Sample::default());
            plan.conditions().map(move |condition| Self {
                condition,
                steps: 0,
                stopped: None,
                rule,
                pairs,
                scores,
                groups: Groups::default(),
            })
        })
    }

    /// Takes in the steps that the journal has completed since the last call.
    pub fn advance(&mut self, plan: &Plan, journal: &Journal) -> Result<()> {
        if self.rule == StopRule::Claims {
            return self.look_at_claims(plan, journal);
        }
        walk(plan, journal, self.condition, self.steps..plan.steps(), |scores| {
            self.step(plan, scores);
            self.stopped.is_none()
        })
    }

    fn look_at_claims(&mut self, plan: &Plan, journal: &Journal) -> Result<()> {
        while self.steps < plan.steps() && self.stopped.is_none() {
            let steps = plan.next_look(self.steps);
            let missing = |series| journal.missing(plan.series_key(series), plan.wanted(series, 0..steps));
            if plan.series(self.condition).any(|series| !missing(series).is_empty()) {
                break;
            }
            self.steps = steps;
            if steps < plan.steps() && plan.are_claims_decided(journal, self.condition, steps)? {
                self.stopped = Some(Stopped { steps, reason: StopReason::ClaimsDecided });
            }
        }
        Ok(())
    }

    fn step(&mut self, plan: &Plan, scores: &[f64]) {
        for &score in scores {
            match self.rule {
                StopRule::Sprt(_) => self.pairs.add(score, score),
                _ => self.scores.add(score),
            }
        }
        plan.add_to_groups(&mut self.groups, self.condition, self.steps, scores);
        self.steps += 1;
        if self.steps.is_multiple_of((self.steps / CLOSELY_WATCHED).next_power_of_two()) {
            self.stopped = self.reason(plan).map(|reason| Stopped { steps: self.steps, reason });
        }
    }

    fn reason(&self, plan: &Plan) -> Option<StopReason> {
        let scale = plan.trial.scale;
        match self.rule {
            StopRule::Sprt(sprt) => sprt.decide(&self.pairs, &self.groups).map(StopReason::Accepted),
            StopRule::Width(_) if self.scores.count() < scale.fewest_to_stop => None,
            StopRule::Width(width) => (plan.mean(&self.scores, &self.groups, plan.confidence)?.width() <= width)
                .then_some(StopReason::NarrowEnough),
            StopRule::Claims => None,
        }
    }
}

/// Visits the scores of each of `steps` in turn, until one lacks a trial or `visit` returns false.
pub(super) fn walk(
    plan: &Plan,
    journal: &Journal,
    condition: Condition,
    mut steps: Range<u64>,
    mut visit: impl FnMut(&[f64]) -> bool,
) -> Result<()> {
    let mut length = FIRST_READ;
    let mut scores = Vec::new();
    while !steps.is_empty() {
        let part = steps.start..steps.end.min(steps.start + length);
        let by_entry = (0..plan.entries.len()).map(|entry| entry_scores(plan, journal, condition, entry, part.clone()));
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
    condition: Condition,
    entry: usize,
    steps: Range<u64>,
) -> Result<Vec<Option<f64>>> {
    let (maps, trials) = (plan.entries[entry].maps.len(), plan.entries[entry].trials());
    let mut scores = vec![None; steps.end.min(trials).saturating_sub(steps.start) as usize];
    for map in (steps.start as usize..).take(scores.len().min(maps)).map(|step| step % maps) {
        let series = Series { condition, entry, map };
        journal.scores(plan.series_key(series), plan.wanted(series, steps.clone()), |number, score| {
            scores[number as usize * maps + map - steps.start as usize] = Some(score);
        })?;
    }
    Ok(scores)
}
