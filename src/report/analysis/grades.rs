//! Each player's points, in a run of `lab grade`.

use super::{Analysis, FaultCounts, SideTotals, Tally, Verdict};
use crate::run::claims::surplus;
use crate::run::{Condition, Series};
use crate::spec::{Expectation, StopRule, round_to};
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
}

/// One `[[expect]]` table against one opponent.
pub struct GradedClaim {
    /// One, or two for a table with both bounds.
    pub claims: Vec<Expectation>,
    pub opponent: Option<String>,
    pub worth: f64,
    pub is_met: bool,
    /// Whether the interval includes the bound, so that the estimate has decided.
    pub is_borderline: bool,
    /// There is none without games.
    pub estimate: Option<Estimate>,
    /// The map that decides, unless the average does.
    pub map: Option<Series>,
}

impl GradedClaim {
    pub fn points(&self) -> f64 {
        if self.is_met { self.worth } else { 0.0 }
    }
}

impl Grade {
    pub fn points(&self) -> f64 {
        round_to(self.items.iter().map(GradedClaim::points).sum(), 10) + 0.0
    }

    pub fn max_points(&self) -> f64 {
        round_to(self.items.iter().map(|item| item.worth).sum(), 10) + 0.0
    }

    pub fn borderline(&self) -> usize {
        self.items.iter().filter(|item| item.is_borderline).count()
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
    let players = if plan.stop == Some(StopRule::Claims) { plan.listed_bots("players").len() } else { 0 };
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
            let unmet = GradedClaim {
                claims: claims.to_vec(),
                opponent: opponent.map(String::from),
                worth,
                is_met: false,
                is_borderline: false,
                estimate: None,
                map: None,
            };
            played.into_iter().fold(unmet, |unmet, &condition| judged(analysis, condition, unmet))
        }));
    }
    let maps = || conditions.iter().flat_map(|&condition| plan.series(condition).zip(analysis.maps(condition)));
    let means = [false, true].map(|withheld| {
        let kind = maps().filter(|(series, _)| plan.entries[series.entry].withheld == withheld);
        analysis.mean(&kind.map(|(_, tally)| tally).sum()).filter(|_| plan.trial.is_pair())
    });
    let mut totals = SideTotals::default();
    maps().for_each(|(_, tally)| totals.merge(tally.details.bot));
    Grade { bot, items, conditions, means, faults: totals.faults }
}

/// Where time has run out, by the maps that were played.
fn judged(analysis: &Analysis, condition: Condition, item: GradedClaim) -> GradedClaim {
    let bounds = item.claims.iter().map(|claim| {
        let (estimate, map) = analysis.deciding(claim, condition, false, |_, tally: &Tally| tally.scores.count() > 0);
        // A mean that is exactly on the bound may have been summed to a hair beside it.
        let misses = estimate.is_none_or(|estimate| surplus(estimate, claim.bound).value < -1e-9);
        (misses, Verdict::of(estimate, claim.bound), estimate, map)
    });
    let (misses, verdict, estimate, map) =
        bounds.max_by_key(|(misses, verdict, ..)| (*misses, *verdict)).expect("a table has a bound");
    GradedClaim { is_met: !misses, is_borderline: verdict == Verdict::Undecided, estimate, map, ..item }
}
