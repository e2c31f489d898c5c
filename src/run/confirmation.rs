//! Choosing what is replayed on fresh seeds. The best of many points owes part of its lead to luck,
//! and games that played no part in choosing it measure its gain without that.

use super::{Condition, Results};
use crate::Result;

/// A player's best point and the baseline in one matchup, both on the same fresh seeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Confirmation {
    pub best: Condition,
    pub baseline: Condition,
    /// Whether all its games are played.
    pub complete: bool,
}

impl Results {
    /// The point with the best mean over `matchups`, of those that no race has dropped. Of equals it is the baseline, or else the first.
    pub fn best_point(&self, matchups: &[usize]) -> Result<usize> {
        let mut best = None;
        for point in std::iter::once(self.plan.baseline).chain(0..self.plan.points.len()) {
            let means = matchups.iter().map(|&matchup| self.mean(Condition::new(point, matchup)));
            // A point that lacks games has no mean, and comes last.
            let merit = (self.plan.trial.direction * means.sum::<Result<f64>>()?).max(f64::NEG_INFINITY);
            if !self.is_dropped(Condition::new(point, matchups[0])) && best.is_none_or(|(_, most)| merit > most) {
                best = Some((point, merit));
            }
        }
        Ok(best.expect("a race keeps its leader").0)
    }
}

/// One for each matchup of a player whose best point is not the baseline.
pub(super) fn choose(results: &Results) -> Result<Vec<Confirmation>> {
    let plan = &results.plan;
    let mut chosen = Vec::new();
    if !plan.confirm || plan.shard.is_some() {
        return Ok(chosen);
    }
    for matchups in plan.matchup_groups() {
        let best = results.best_point(&matchups)?;
        for matchup in matchups.into_iter().filter(|_| best != plan.baseline) {
            let [best, baseline] = [best, plan.baseline].map(|point| Condition { point, matchup, confirmation: true });
            let (played, planned) = results.count([best, baseline]);
            chosen.push(Confirmation { best, baseline, complete: played == planned });
        }
    }
    Ok(chosen)
}
