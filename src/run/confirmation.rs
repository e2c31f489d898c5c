//! Choosing what is replayed on fresh seeds. The best of many points owes part of its lead to luck,
//! and games that played no part in choosing it measure its gain without that.

use super::{Condition, Results};
use crate::Result;

/// A matchup's best point and the baseline, both on the same fresh seeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Confirmation {
    pub best: Condition,
    pub baseline: Condition,
    /// Whether all its games are played.
    pub complete: bool,
}

impl Results {
    /// The point with the best mean in `matchup`, of those that no race has dropped. Of equals it is the baseline, or else the first.
    pub fn best_point(&self, matchup: usize) -> Result<usize> {
        let merit = |point| self.mean(Condition::new(point, matchup)).map(|mean| self.plan.trial.direction * mean);
        let points = std::iter::once(self.plan.baseline).chain(0..self.plan.points.len());
        let mut left = points.filter(|&point| !self.is_dropped(Condition::new(point, matchup)));
        let first = left.next().expect("a race keeps its leader");
        let mut best = (first, merit(first)?);
        for point in left {
            let merit = merit(point)?;
            if merit > best.1 {
                best = (point, merit);
            }
        }
        Ok(best.0)
    }
}

/// One for each matchup in which some point does better than the baseline.
pub(super) fn choose(results: &Results) -> Result<Vec<Confirmation>> {
    let plan = &results.plan;
    let mut chosen = Vec::new();
    if !plan.confirm || plan.shard.is_some() || plan.points.len() < 2 {
        return Ok(chosen);
    }
    for matchup in 0..plan.matchups.len() {
        let best = results.best_point(matchup)?;
        if best != plan.baseline {
            let [best, baseline] = [best, plan.baseline].map(|point| Condition { point, matchup, confirmation: true });
            let (played, planned) = results.count([best, baseline]);
            chosen.push(Confirmation { best, baseline, complete: played == planned });
        }
    }
    Ok(chosen)
}
