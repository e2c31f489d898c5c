//! Each player's points, in a run of `lab grade`.

use super::{Analysis, Basis, FaultCounts, Judgement, SideTotals, Verdict};
use crate::run::Condition;
use crate::run::grading::Remarks;
use crate::spec::{Expectation, round_to};
use crate::stats::Estimate;

/// A win rate on withheld maps is far below that on public ones if the intervals are apart, and the gap is at least this.
const FAR_BELOW: f64 = 0.15;

pub struct Grade {
    /// An index into the plan's bots.
    pub bot: usize,
    pub items: Vec<GradedClaim>,
    /// One for each opponent; none if it could not start.
    pub conditions: Vec<Condition>,
    /// Over all opponents, on public maps and on withheld ones.
    pub means: [Option<Estimate>; 2],
    pub faults: FaultCounts,
    /// Whether it has had fewer games than planned.
    pub is_partial: bool,
    pub remarks: Remarks,
}

/// One `[[expect]]` table against one opponent.
pub struct GradedClaim {
    /// One, or two for a table with both bounds.
    pub claims: Vec<Expectation>,
    pub opponent: Option<String>,
    pub worth: f64,
    pub judgement: Judgement,
}

impl GradedClaim {
    /// There are none, not even 0, until its games are played.
    pub fn points(&self) -> Option<f64> {
        match self.judgement.verdict {
            Verdict::Pass => Some(self.worth),
            Verdict::Fail => Some(0.0),
            Verdict::Undecided => None,
        }
    }

    pub fn verdict(&self) -> &'static str {
        if self.points().is_some() { self.judgement.verdict.name() } else { "incomplete" }
    }
}

impl Grade {
    /// With the staff's adjustments. If it is incomplete, those so far.
    pub fn points(&self) -> f64 {
        round_to(self.items.iter().filter_map(GradedClaim::points).sum::<f64>() + self.adjustment(), 10) + 0.0
    }

    pub fn adjustment(&self) -> f64 {
        self.remarks.adjustments.iter().map(|(points, _)| points).sum()
    }

    pub fn status(&self) -> &'static str {
        match self.is_partial {
            _ if self.conditions.is_empty() => "set_aside",
            _ if self.is_incomplete() => "incomplete",
            true => "partial",
            false => "graded",
        }
    }

    pub fn is_incomplete(&self) -> bool {
        self.items.iter().any(|item| item.points().is_none())
    }

    pub fn max_points(&self) -> f64 {
        round_to(self.items.iter().map(|item| item.worth).sum(), 10) + 0.0
    }

    pub fn borderline(&self) -> usize {
        self.items.iter().filter(|item| item.judgement.basis == Basis::Estimate).count()
    }

    /// Whether it does far worse on withheld maps, as a bot does that is fitted to the public ones.
    pub fn has_withheld_gap(&self) -> bool {
        let [Some(public), Some(withheld)] = self.means else { return false };
        withheld.high < public.low && public.value - withheld.value >= FAR_BELOW
    }
}

/// In the order of the spec. There are none in other runs.
pub fn all(analysis: &Analysis) -> Vec<Grade> {
    let plan = &*analysis.plan;
    let players = if plan.is_grading() { plan.listed_bots("players").len() } else { 0 };
    (0..players).map(|bot| grade(analysis, bot)).collect()
}

fn grade(analysis: &Analysis, bot: usize) -> Grade {
    let plan = &*analysis.plan;
    let conditions: Vec<_> =
        plan.conditions().filter(|condition| plan.matchups[condition.matchup].bot == bot).collect();
    let mut opponents: Vec<_> = plan.listed_bots("opponents").into_iter().map(Some).collect();
    opponents.extend(opponents.is_empty().then_some(None));
    let mut items = Vec::new();
    for claims in plan.expectations.chunk_by(|_, next| next.is_second) {
        let met: Vec<_> = opponents.iter().filter(|&&opponent| claims[0].is_about(&plan.bots[bot], opponent)).collect();
        let worth = claims[0].points.unwrap_or(0.0) / met.len() as f64;
        items.extend(met.into_iter().map(|&opponent| {
            let played = conditions.iter().find(|&&condition| analysis.subject(condition).opponent() == opponent);
            let bounds = played
                .into_iter()
                .flat_map(|&condition| claims.iter().map(move |claim| analysis.judgement(claim, condition, false)));
            // Of two bounds, a clear failure decides before a close one, and a close pass before a clear one.
            let worst =
                bounds.max_by_key(|it| (it.verdict, (it.basis == Basis::Estimate) == (it.verdict == Verdict::Pass)));
            let unstarted = Judgement { verdict: Verdict::Fail, basis: Basis::NoAnswer, estimate: None, map: None };
            let judgement = worst.unwrap_or(unstarted);
            GradedClaim { claims: claims.to_vec(), opponent: opponent.map(String::from), worth, judgement }
        }));
    }
    let maps = || conditions.iter().flat_map(|&condition| plan.series(condition).zip(analysis.maps(condition)));
    let means = [false, true].map(|withheld| {
        let kind = maps().filter(|(series, _)| plan.entries[series.entry].withheld == withheld);
        analysis.mean(&kind.map(|(_, tally)| tally).sum()).filter(|_| plan.trial.is_pair())
    });
    let mut totals = SideTotals::default();
    maps().for_each(|(_, tally)| totals.merge(tally.details.bot));
    let is_partial = conditions.iter().any(|&condition| analysis.status(condition) == "partial");
    let remarks = plan.grading.as_ref().and_then(|grading| grading.remarks.get(&plan.bots[bot]).cloned());
    Grade { bot, items, conditions, means, faults: totals.faults, is_partial, remarks: remarks.unwrap_or_default() }
}
