//! Judging `[[expect]]` claims by the intervals.

use super::{Analysis, Subject, Tally};
use crate::run::{Condition, Series};
use crate::spec::{Bound, Expectation, Scope};
use crate::stats::Estimate;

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

/// One claim, for one bot against one opponent at one point: a row of `expectations.csv`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ExpectationResult {
    /// Whom the claim is about.
    pub subject: Subject,
    /// Whether it holds.
    pub verdict: Verdict,
    /// The figure that decides it: the average, or the one on `map`.
    pub estimate: Option<Estimate>,
    /// The map that decides it, unless the average does.
    pub map: Option<String>,
    /// An index into the plan's expectations.
    pub(crate) claim: usize,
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

    fn of(estimate: Option<Estimate>, bound: Bound) -> Self {
        match estimate.map(|estimate| surplus(estimate, bound)) {
            Some(surplus) if surplus.low >= 0.0 => Self::Pass,
            Some(surplus) if surplus.high < 0.0 => Self::Fail,
            _ => Self::Undecided,
        }
    }
}

/// How far an estimate lies on the right side of the bound.
fn surplus(estimate: Estimate, bound: Bound) -> Estimate {
    estimate.map(|figure| match bound {
        Bound::AtLeast(level) => figure - level,
        Bound::AtMost(level) => level - figure,
    })
}

pub fn judge(analysis: &Analysis) -> Vec<ExpectationResult> {
    let plan = &*analysis.plan;
    let mut expectations = Vec::new();
    for (claim, expectation) in plan.expectations.iter().enumerate() {
        let named = |names: &[String], bot: usize| names.is_empty() || names.contains(&plan.bots[bot]);
        for condition in plan.conditions() {
            let sides = plan.matchups[condition.matchup];
            let turned = sides.opponent.filter(|_| plan.round_robin).map(|rival| (rival, Some(sides.bot), true));
            for (bot, opponent, turned) in std::iter::once((sides.bot, sides.opponent, false)).chain(turned) {
                if named(&expectation.bots, bot) && opponent.is_none_or(|rival| named(&expectation.opponents, rival)) {
                    let (estimate, map) = deciding(analysis, expectation, condition, turned);
                    let verdict = Verdict::of(estimate, expectation.bound);
                    let subject = Subject { bot, opponent, ..analysis.subject(condition) };
                    let map = map.map(|series| plan.map(series).name.clone());
                    expectations.push(ExpectationResult { subject, verdict, estimate, map, claim });
                }
            }
        }
    }
    expectations
}

/// The estimate whose verdict is the claim's. With `turned`, the claim is about the condition's opponent.
fn deciding(
    analysis: &Analysis,
    claim: &Expectation,
    condition: Condition,
    turned: bool,
) -> (Option<Estimate>, Option<Series>) {
    let plan = &*analysis.plan;
    let chosen = |series: &Series| claim.maps.is_empty() || claim.maps.contains(&plan.entries[series.entry].label);
    let maps = plan.series(condition).zip(analysis.maps(condition)).filter(|(series, _)| chosen(series));
    let mean = |tally: &Tally| analysis.mean(tally).map(|mean| if turned { mean.map(|rate| 1.0 - rate) } else { mean });
    if claim.on == Scope::Average {
        // An average that leaves out maps still to be played would be a claim about the others only.
        let waiting = |(series, tally): &(Series, &Tally)| {
            tally.scores.count() == 0 && !analysis.results.counted(*series).is_empty()
        };
        let maps: Vec<_> = maps.collect();
        return (mean(&maps.iter().map(|(_, tally)| *tally).sum()).filter(|_| !maps.iter().any(waiting)), None);
    }
    let mut maps: Vec<_> = maps.map(|(series, tally)| (mean(tally), Some(series))).collect();
    let shortfall = |mean: Option<Estimate>| mean.map_or(f64::INFINITY, |mean| -surplus(mean, claim.bound).value);
    maps.sort_by(|(a, _), (b, _)| {
        Verdict::of(*a, claim.bound).cmp(&Verdict::of(*b, claim.bound)).then(shortfall(*a).total_cmp(&shortfall(*b)))
    });
    // From best to worst, the last map that has to pass decides.
    let last_needed = if claim.on == Scope::EveryMap { maps.len().saturating_sub(1) } else { maps.len() / 2 };
    maps.get(last_needed).copied().unwrap_or_default()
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
