//! Judging `[[expect]]` claims by the intervals.

use super::{Analysis, Subject, Tally, Verdict};
use crate::run::{Condition, Series, claims};
use crate::spec::{Expectation, Scope};
use crate::stats::Estimate;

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

pub fn judge(analysis: &Analysis) -> Vec<ExpectationResult> {
    let plan = &*analysis.plan;
    let mut expectations = Vec::new();
    for (claim, expectation) in plan.expectations.iter().enumerate() {
        let counts =
            |series, _: &Tally| expectation.on != Scope::Average || !analysis.results.counted(series).is_empty();
        for condition in plan.conditions() {
            let sides = plan.matchups[condition.matchup];
            let turned = sides.opponent.filter(|_| plan.round_robin).map(|rival| (rival, Some(sides.bot), true));
            for (bot, opponent, turned) in std::iter::once((sides.bot, sides.opponent, false)).chain(turned) {
                if expectation.is_about(&plan.bots[bot], opponent.map(|rival| &*plan.bots[rival])) {
                    let (estimate, map) = analysis.deciding(expectation, condition, turned, counts);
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

impl Analysis {
    /// See [`claims::deciding`], here for the maps that `count`. With `turned`, the claim is about the condition's opponent.
    pub(super) fn deciding(
        &self,
        claim: &Expectation,
        condition: Condition,
        turned: bool,
        count: impl Fn(Series, &Tally) -> bool,
    ) -> (Option<Estimate>, Option<Series>) {
        let plan = &*self.plan;
        let maps = plan.series(condition).zip(self.maps(condition)).filter(|(series, tally)| count(*series, tally));
        claims::deciding(
            plan,
            claim,
            maps.map(|(series, tally)| (series, &tally.scores, &tally.groups)),
            |scores, groups| {
                plan.mean(scores, groups, plan.confidence)
                    .map(|mean| if turned { mean.map(|rate| 1.0 - rate) } else { mean })
            },
        )
    }
}
