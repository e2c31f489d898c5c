//! Choosing what is replayed on fresh seeds. The best of many points owes part of its lead to luck,
//! and games that played no part in choosing it measure its gain without that.

use super::{Cell, Results};
use crate::base::error::Result;

/// A matchup's best point and the baseline, both on the same fresh seeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Confirmation {
    pub best: Cell,
    pub baseline: Cell,
    /// Whether all its games are played.
    pub complete: bool,
}

/// One for each matchup in which some point does better than the baseline; of equals, the first.
pub(super) fn choose(results: &Results) -> Result<Vec<Confirmation>> {
    let plan = &results.plan;
    let mut chosen = Vec::new();
    if !plan.confirm || plan.shard.is_some() || plan.points.len() < 2 {
        return Ok(chosen);
    }
    let sign = if plan.puzzle.as_ref().is_none_or(|scoring| scoring.higher_is_better) { 1.0 } else { -1.0 };
    for matchup in 0..plan.matchups.len() {
        let merit = |point| results.mean(Cell::new(point, matchup)).map(|mean| sign * mean);
        let mut best = (plan.baseline, merit(plan.baseline)?);
        for point in 0..plan.points.len() {
            let merit = merit(point)?;
            if merit > best.1 {
                best = (point, merit);
            }
        }
        if best.0 != plan.baseline {
            let [best, baseline] = [best.0, plan.baseline].map(|point| Cell { point, matchup, confirmation: true });
            let (played, planned) = results.count([best, baseline]);
            chosen.push(Confirmation { best, baseline, complete: played == planned });
        }
    }
    Ok(chosen)
}
