//! Early stopping. A rule sees a condition's trials in pair order, so where it stops depends neither on
//! the threads nor on how many more happen to have been played.

use std::ops::Range;

use super::journal::CHUNK;
use super::{Condition, Journal, Plan, Series, claims, hash_groups, race};
use crate::Result;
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
    /// From a race.
    Dropped,
    WonRace,
}

/// Follows one condition as its trials arrive, or in a race all the points of one player.
pub(super) struct StopMonitor {
    /// Those that have not stopped.
    pub running: Vec<Condition>,
    /// How many have been seen.
    pub steps: u64,
    pub stops: Vec<(Condition, Stopped)>,
    rule: StopRule,
    pairs: Pairs,
    scores: Sample,
    groups: Groups,
}

/// For a rule that is not asked after every step: the steps after `steps` at which it next is, or else the last.
pub(super) fn next_look(plan: &Plan, steps: u64) -> Option<u64> {
    let looks = match plan.stop? {
        StopRule::Sprt(_) | StopRule::Width(_) => return None,
        StopRule::Claims | StopRule::Decided => claims::looks(plan),
        StopRule::Race => race::of(plan).looks,
    };
    Some(looks.into_iter().find(|look| *look > steps).unwrap_or(plan.steps()))
}

impl StopMonitor {
    /// There are none without a rule.
    pub fn all(plan: &Plan) -> Vec<Self> {
        let Some(rule) = plan.stop else { return Vec::new() };
        let at = |point, group: &[usize]| Vec::from_iter(group.iter().map(|&matchup| Condition::new(point, matchup)));
        let followed: Vec<Vec<Condition>> = if rule == StopRule::Race {
            // What the sweep leaves alone has no race to run, and is played in full.
            let alone = (0..plan.matchups.len()).filter(|&matchup| !plan.is_swept(matchup));
            let groups = plan.matchup_groups().into_iter().chain(alone.map(|matchup| vec![matchup]));
            groups.map(|group| (0..plan.points.len()).flat_map(|point| at(point, &group)).collect()).collect()
        } else {
            plan.conditions().map(|condition| vec![condition]).collect()
        };
        let new = |running| {
            let (stops, pairs, scores, groups) = Default::default();
            Self { running, steps: 0, stops, rule, pairs, scores, groups }
        };
        followed.into_iter().map(new).collect()
    }

    pub fn is_done(&self, plan: &Plan) -> bool {
        self.running.is_empty() || self.steps == plan.steps()
    }

    /// Takes in the steps that the journal has completed since the last call.
    pub fn advance(&mut self, plan: &Plan, journal: &Journal) -> Result<()> {
        while !self.is_done(plan) {
            let Some(look) = next_look(plan, self.steps) else {
                return walk(plan, journal, self.running[0], self.steps..plan.steps(), |scores| {
                    self.step(plan, journal, scores);
                    !self.running.is_empty()
                });
            };
            let missing = |series| journal.missing(plan.series_key(series), plan.wanted(series, self.steps..look));
            if self.running.iter().any(|&condition| plan.series(condition).any(|series| !missing(series).is_empty())) {
                break;
            }
            self.steps = look;
            if look < plan.steps() {
                self.look(plan, journal)?;
            }
        }
        Ok(())
    }

    fn look(&mut self, plan: &Plan, journal: &Journal) -> Result<()> {
        if self.rule == StopRule::Race {
            self.stop(race::leaving(plan, journal, &self.running, self.steps)?);
        } else if claims::are_decided(plan, journal, self.running[0], self.steps)? {
            self.stop([(self.running[0], StopReason::ClaimsDecided)]);
        }
        Ok(())
    }

    fn stop(&mut self, leaving: impl IntoIterator<Item = (Condition, StopReason)>) {
        for (condition, reason) in leaving {
            self.running.retain(|running| *running != condition);
            self.stops.push((condition, Stopped { steps: self.steps, reason }));
        }
    }

    fn step(&mut self, plan: &Plan, journal: &Journal, scores: &[f64]) {
        for &score in scores {
            match self.rule {
                StopRule::Sprt(_) => self.pairs.add(score, score),
                _ => self.scores.add(score),
            }
        }
        hash_groups::add_to_groups(plan, &mut self.groups, self.running[0], self.steps, scores);
        self.steps += 1;
        if self.steps.is_multiple_of((self.steps / CLOSELY_WATCHED).next_power_of_two()) {
            self.stop(self.reason(plan, journal).map(|reason| (self.running[0], reason)));
        }
    }

    fn reason(&self, plan: &Plan, journal: &Journal) -> Option<StopReason> {
        let (scale, none) = (plan.trial.scale, Groups::default());
        let groups = if hash_groups::matter(plan, journal, self.running[0], self.steps) { &self.groups } else { &none };
        match self.rule {
            StopRule::Sprt(sprt) => sprt.decide(&self.pairs, groups).map(StopReason::Accepted),
            StopRule::Width(_) if self.scores.count() < scale.fewest_to_stop => None,
            StopRule::Width(width) => {
                (plan.mean(&self.scores, groups, plan.confidence)?.width() <= width).then_some(StopReason::NarrowEnough)
            }
            StopRule::Claims | StopRule::Decided | StopRule::Race => None,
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
