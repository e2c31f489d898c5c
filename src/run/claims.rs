//! Holding scores against an `[[expect]]`: for its verdict, and to stop playing once that is clear.

use super::{Condition, Journal, Plan, Series, hash_groups};
use crate::spec::{Bound, Expectation, Scope};
use crate::stats::{Estimate, Groups, Sample, corrected};
use crate::{Result, Sort};

/// Where claims stop play, the first look comes after so many steps, and each
/// other after twice as many as the one before.
const FIRST_LOOK: u64 = 8;

/// What the intervals say of an `[[expect]]`. The order is from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// The whole interval is on the right side of the bound.
    Pass,
    /// The interval includes the bound.
    Undecided,
    /// The whole interval is on the wrong side.
    Fail,
}

impl Verdict {
    pub(crate) const ALL: [Self; 3] = [Self::Pass, Self::Undecided, Self::Fail];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Undecided => "undecided",
            Self::Fail => "fail",
        }
    }

    pub(crate) fn of(estimate: Option<Estimate>, bound: Bound) -> Self {
        match estimate.map(|estimate| surplus(estimate, bound)) {
            Some(surplus) if surplus.low >= 0.0 => Self::Pass,
            Some(surplus) if surplus.high < 0.0 => Self::Fail,
            _ => Self::Undecided,
        }
    }
}

/// How far an estimate lies on the right side of the bound.
pub fn surplus(estimate: Estimate, bound: Bound) -> Estimate {
    estimate.map(|figure| match bound {
        Bound::AtLeast(level) => figure - level,
        Bound::AtMost(level) => level - figure,
    })
}

/// The scores on one map.
pub type MapScores<'a> = (Series, &'a Sample, &'a Groups);

/// The estimate whose verdict is the claim's, and its map unless it is the average. `mean` gives an interval.
/// A map that `is_forfeited` is the worst, whatever its scores.
pub fn deciding<'a>(
    plan: &Plan,
    claim: &Expectation,
    maps: impl Iterator<Item = MapScores<'a>>,
    mean: impl Fn(&Sample, &Groups) -> Option<Estimate>,
    is_forfeited: impl Fn(Series) -> bool,
) -> (Option<Estimate>, Option<Series>) {
    let maps = maps.filter(|(series, ..)| claim.covers(&plan.entries[series.entry].label));
    if claim.on == Scope::Average {
        let (mut all, mut all_groups, mut is_whole) = (Sample::default(), Groups::default(), true);
        for (_, scores, groups) in maps {
            // An average that leaves out maps still to be played would be a claim about the others only.
            is_whole &= scores.count() > 0;
            all.merge(scores);
            all_groups.merge(groups);
        }
        return (mean(&all, &all_groups).filter(|_| is_whole), None);
    }
    let mut maps: Vec<_> = maps.map(|(series, scores, groups)| (mean(scores, groups), Some(series))).collect();
    let shortfall = |mean: Option<Estimate>| mean.map_or(f64::INFINITY, |mean| -surplus(mean, claim.bound).value);
    maps.order_by(|(a, _), (b, _)| {
        Verdict::of(*a, claim.bound).cmp(&Verdict::of(*b, claim.bound)).then(shortfall(*a).total_cmp(&shortfall(*b)))
    });
    maps.order_by_key(|(_, series)| series.is_some_and(&is_forfeited));
    // From best to worst, the last map that has to pass decides.
    let last_needed = if claim.on == Scope::EveryMap { maps.len().saturating_sub(1) } else { maps.len() / 2 };
    maps.get(last_needed).copied().unwrap_or_default()
}

/// The numbers of steps after which the claims are looked at. The end is not among them.
pub(super) fn looks(plan: &Plan) -> Vec<u64> {
    (0..).map(|look| FIRST_LOOK << look).take_while(|steps| *steps < plan.steps()).collect()
}

/// Whether the first `steps` of `condition` decide every claim about it. The looks share the chance of an error.
pub(super) fn are_decided(plan: &Plan, journal: &Journal, condition: Condition, steps: u64) -> Result<bool> {
    let confidence = corrected(plan.confidence, looks(plan).len() + 1);
    let (mut maps, is_grouped) = (Vec::new(), hash_groups::matter(plan, journal, condition, steps));
    for series in plan.series(condition) {
        let (mut scores, mut groups) = (Sample::default(), Groups::default());
        journal.scores(plan.series_key(series), plan.wanted(series, 0..steps), |trial, score| {
            scores.add(score);
            if is_grouped {
                groups.add(plan.group(series, trial), score);
            }
        })?;
        maps.push((series, scores, groups));
    }
    let sides = plan.matchups[condition.matchup];
    let (bot, opponent) = (&*plan.bots[sides.bot], sides.opponent.map(|opponent| &*plan.bots[opponent]));
    let own = plan.expectations.iter().filter(|claim| claim.is_about(bot, opponent));
    // In a round robin, a claim may be about the other side of the matchup.
    let other = opponent.filter(|_| plan.round_robin);
    let turned = plan.expectations.iter().filter(|claim| other.is_some_and(|other| claim.is_about(other, Some(bot))));
    let claims: Vec<_> = own.map(|claim| (claim, false)).chain(turned.map(|claim| (claim, true))).collect();
    let is_decided = |&(claim, is_turned): &(&Expectation, bool)| {
        let own = |rate: f64| if is_turned { 1.0 - rate } else { rate };
        let mean = |scores: &Sample, groups: &Groups| Some(plan.mean(scores, groups, confidence)?.map(own));
        let maps = maps.iter().map(|(series, scores, groups)| (*series, scores, groups));
        Verdict::of(deciding(plan, claim, maps, mean, |_| false).0, claim.bound) != Verdict::Undecided
    };
    Ok((plan.is_grading() || !claims.is_empty()) && claims.iter().all(is_decided))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_interval_decides() {
        let estimate = Some(Estimate { value: 0.9, low: 0.85, high: 0.95 });
        let verdicts = |bound: fn(f64) -> Bound| [0.8, 0.88, 0.96].map(|level| Verdict::of(estimate, bound(level)));
        assert_eq!(verdicts(Bound::AtLeast), [Verdict::Pass, Verdict::Undecided, Verdict::Fail]);
        assert_eq!(verdicts(Bound::AtMost), [Verdict::Fail, Verdict::Undecided, Verdict::Pass]);
        assert_eq!(Verdict::of(None, Bound::AtLeast(0.0)), Verdict::Undecided);
    }
}
