//! `race = true`: which of a matchup's points drop out at a look.

use super::stopping::StopReason;
use super::{Condition, Journal, Plan, Series, hash_groups};
use crate::Result;
use crate::stats::{Groups, Race, Sample};

/// Up to so many maps in an entry are each played as often before a look. More are taken for a sample.
const FEW_MAPS: u64 = 64;

pub(super) fn of(plan: &Plan) -> Race {
    let maps = plan.entries.iter().map(|entry| entry.maps.len() as u64).filter(|maps| *maps <= FEW_MAPS);
    Race::new(plan.steps(), plan.entries.len() as u64, maps.max().unwrap_or(1), plan.trial.scale, plan.confidence)
}

/// Those of the `running` points of one matchup that stop after `steps`.
pub(super) fn leaving(
    plan: &Plan,
    journal: &Journal,
    running: &[Condition],
    steps: u64,
) -> Result<Vec<(Condition, StopReason)>> {
    let (race, scale, mut leader) = (of(plan), plan.trial.scale, (running[0], f64::NEG_INFINITY));
    for &condition in running {
        let mut merit = 0.0;
        for series in plan.series(condition) {
            journal.scores(plan.series_key(series), plan.wanted(series, 0..steps), |_, score| {
                merit += plan.trial.direction * score
            })?;
        }
        leader = if merit > leader.1 { (condition, merit) } else { leader };
    }
    let (leader, mut leaving) = (leader.0, Vec::new());
    for &condition in running.iter().filter(|condition| **condition != leader) {
        let (mut contrasts, mut groups) = (Sample::default(), Groups::default());
        let is_grouped = [condition, leader].into_iter().any(|one| hash_groups::matter(plan, journal, one, steps));
        for series in plan.series(condition) {
            let keys = [series, Series { condition: leader, ..series }].map(|series| plan.series_key(series));
            journal.shared_scores(keys, plan.wanted(series, 0..steps), |trial, own, best| {
                let contrast = scale.contrast(plan.trial.direction * own, plan.trial.direction * best);
                contrasts.add(contrast);
                if is_grouped {
                    groups.add(plan.group(series, trial), contrast);
                }
            })?;
        }
        leaving
            .extend(race.is_beaten(&contrasts, &groups, running.len() - 1).then_some((condition, StopReason::Dropped)));
    }
    // Unless a confirmation is to measure the winner, it plays on alone.
    let has_won = leaving.len() + 1 == running.len() && plan.confirm && leader.point != plan.baseline;
    leaving.extend(has_won.then_some((leader, StopReason::WonRace)));
    Ok(leaving)
}
