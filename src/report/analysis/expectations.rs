//! Judging `[[expect]]` claims: by the intervals, and in a grading by the estimates where those leave a claim open.

use super::{Analysis, Subject, Tally, Verdict};
use crate::run::{Condition, Series, claims};
use crate::spec::{Bound, Expectation, Scope};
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

/// How one claim comes out for one matchup.
#[derive(Clone, Copy, Debug)]
pub struct Judgement {
    pub verdict: Verdict,
    pub basis: Basis,
    /// There is none without games.
    pub estimate: Option<Estimate>,
    /// The map that decides, unless the average does.
    pub map: Option<Series>,
}

/// What a verdict rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Basis {
    Interval,
    /// The interval includes the bound, and a grade needs a verdict: the claim is borderline.
    Estimate,
    /// The bot did not answer, and what the lab put in its place earns nothing.
    NoAnswer,
    /// A grading still lacks games, so the claim is undecided.
    MissingGames,
}

pub fn judge(analysis: &Analysis) -> Vec<ExpectationResult> {
    let plan = &*analysis.plan;
    let mut expectations = Vec::new();
    for (claim, expectation) in plan.expectations.iter().enumerate() {
        for condition in plan.conditions() {
            let sides = plan.matchups[condition.matchup];
            let turned = sides.opponent.filter(|_| plan.round_robin).map(|rival| (rival, Some(sides.bot), true));
            for (bot, opponent, turned) in std::iter::once((sides.bot, sides.opponent, false)).chain(turned) {
                if expectation.is_about(&plan.bots[bot], opponent.map(|rival| &*plan.bots[rival])) {
                    let Judgement { verdict, estimate, map, .. } = analysis.judgement(expectation, condition, turned);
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
    /// With `turned`, the claim is about the condition's opponent.
    pub(super) fn judgement(&self, claim: &Expectation, condition: Condition, turned: bool) -> Judgement {
        let plan = &*self.plan;
        let is_counted = |series| !self.results.counted(series).is_empty();
        let mut maps: Vec<_> = plan.series(condition).zip(self.maps(condition)).collect();
        maps.retain(|(series, _)| claim.covers(&plan.entries[series.entry].label));
        maps.retain(|(series, _)| claim.on != Scope::Average || is_counted(*series));

        let is_forfeited = |tally: &Tally| !turned && self.rests_on_stand_ins(tally, claim.bound);
        let on_map = |series: Series| is_forfeited(&self.maps_of(condition, series.entry)[series.map]);
        let scores = maps.iter().map(|(series, tally)| (*series, &tally.scores, &tally.groups));
        let mean = |scores: &_, groups: &_| {
            let mean = plan.mean(scores, groups, plan.confidence);
            mean.map(|mean| if turned { mean.map(|rate| 1.0 - rate) } else { mean })
        };
        let (estimate, map) = claims::deciding(plan, claim, scores, mean, on_map);

        // Which games are played before time runs out depends on speed and on classmates. Only where no more will
        // come do they count, and even then not for a map that has none.
        let is_final = plan.grading.as_ref().is_some_and(|grading| grading.is_final);
        let has_every_map = maps.iter().all(|(_, tally)| tally.scores.count() > 0);
        let lacks_games = plan.is_grading() && self.status(condition) == "partial" && !(is_final && has_every_map);
        let (verdict, basis) = match Verdict::of(estimate, claim.bound) {
            _ if lacks_games => (Verdict::Undecided, Basis::MissingGames),
            _ if map.map_or_else(|| is_forfeited(&maps.iter().map(|(_, tally)| *tally).sum()), on_map) => {
                (Verdict::Fail, Basis::NoAnswer)
            }
            Verdict::Undecided if plan.is_grading() => {
                // A mean that is exactly on the bound may have been summed to a hair beside it.
                let is_met = estimate.is_some_and(|estimate| claims::surplus(estimate, claim.bound).value >= -1e-9);
                (if is_met { Verdict::Pass } else { Verdict::Fail }, Basis::Estimate)
            }
            verdict => (verdict, Basis::Interval),
        };
        Judgement { verdict, basis, estimate, map }
    }

    /// Whether `bound` could be met only thanks to what the lab scores in place of the bot's faults.
    fn rests_on_stand_ins(&self, tally: &Tally, bound: Bound) -> bool {
        let (bot, trial) = (tally.details.bot, &self.plan.trial);
        // Where more is better, a stand-in adds nothing to a real answer. Elsewhere it may be as good as one.
        let is_harmless = trial.direction > 0.0 && matches!(bound, Bound::AtLeast(_));
        if is_harmless { bot.always_fails() } else { !trial.is_pair() && bot.faults.total() > 0 }
    }
}
