//! `race = true`: which of a player's points drop out at a look.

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

/// Those of `running` that stop after `steps`. It has one player's conditions point by point, and a point is judged by
/// its mean against all the opponents.
pub(super) fn leaving(
    plan: &Plan,
    journal: &Journal,
    running: &[Condition],
    steps: u64,
) -> Result<Vec<(Condition, StopReason)>> {
    let points: Vec<&[Condition]> = running.chunk_by(|a, b| a.point == b.point).collect();
    let (race, scale, mut leader) = (of(plan), plan.trial.scale, (points[0], f64::NEG_INFINITY));
    for &point in &points {
        let mut merit = 0.0;
        for series in point.iter().flat_map(|&condition| plan.series(condition)) {
            journal.scores(plan.series_key(series), plan.wanted(series, 0..steps), |_, score| {
                merit += plan.trial.direction * score
            })?;
        }
        leader = if merit > leader.1 { (point, merit) } else { leader };
    }
    let (leader, mut leaving) = (leader.0, Vec::new());
    for &point in points.iter().filter(|point| **point != leader) {
        let (mut contrasts, mut groups) = (Sample::default(), Groups::default());
        let pairs: Vec<_> = point.iter().zip(leader).map(|(&own, &best)| [own, best]).collect();
        let group = plan.contrast_groups(&pairs, |condition| hash_groups::matter(plan, journal, condition, steps));
        for (series, best) in pairs.iter().flat_map(|&[own, best]| plan.series(own).map(move |series| (series, best))) {
            let keys = [series, Series { condition: best, ..series }].map(|series| plan.series_key(series));
            journal.shared_scores(keys, plan.wanted(series, 0..steps), |trial, own, best| {
                let contrast = scale.contrast(plan.trial.direction * own, plan.trial.direction * best);
                contrasts.add(contrast);
                if let Some(group) = group(series, trial) {
                    groups.add(group, contrast);
                }
            })?;
        }
        if race.is_beaten(&contrasts, &groups, points.len() - 1) {
            leaving.extend(point.iter().map(|&condition| (condition, StopReason::Dropped)));
        }
    }
    // Unless a confirmation is to measure the winner, it plays on alone.
    if leaving.len() + leader.len() == running.len() && plan.confirm && leader[0].point != plan.baseline {
        leaving.extend(leader.iter().map(|&condition| (condition, StopReason::WonRace)));
    }
    Ok(leaving)
}
