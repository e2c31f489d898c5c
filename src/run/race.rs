//! `race = true`: which of a matchup's points drop out at a look.

use super::stopping::StopReason;
use super::{Condition, Journal, Plan, Series};
use crate::Result;
use crate::stats::{Groups, Race, Sample};

/// Up to so many maps in an entry are each played as often before a look. More are taken for a sample.
const FEW_MAPS: u64 = 64;

impl Plan {
    pub(super) fn race(&self) -> Race {
        let maps = self.entries.iter().map(|entry| entry.maps.len() as u64).filter(|maps| *maps <= FEW_MAPS);
        Race::new(self.steps(), self.entries.len() as u64, maps.max().unwrap_or(1), self.trial.scale, self.confidence)
    }

    /// Those of the `running` points of one matchup that stop after `steps`.
    pub(super) fn leaving_race(
        &self,
        journal: &Journal,
        running: &[Condition],
        steps: u64,
    ) -> Result<Vec<(Condition, StopReason)>> {
        let (race, scale, mut leader) = (self.race(), self.trial.scale, (running[0], f64::NEG_INFINITY));
        for &condition in running {
            let mut merit = 0.0;
            for series in self.series(condition) {
                journal.scores(self.series_key(series), self.wanted(series, 0..steps), |_, score| {
                    merit += self.trial.direction * score
                })?;
            }
            leader = if merit > leader.1 { (condition, merit) } else { leader };
        }
        let (leader, mut leaving) = (leader.0, Vec::new());
        for &condition in running.iter().filter(|condition| **condition != leader) {
            let (mut contrasts, mut groups) = (Sample::default(), Groups::default());
            let is_grouped = self.is_grouped(condition) || self.is_grouped(leader);
            for series in self.series(condition) {
                let keys = [series, Series { condition: leader, ..series }].map(|series| self.series_key(series));
                journal.shared_scores(keys, self.wanted(series, 0..steps), |trial, own, best| {
                    let contrast = scale.contrast(self.trial.direction * own, self.trial.direction * best);
                    contrasts.add(contrast);
                    is_grouped.then(|| groups.add(self.group(series, trial), contrast));
                })?;
            }
            leaving.extend(
                race.is_beaten(&contrasts, &groups, running.len() - 1).then_some((condition, StopReason::Dropped)),
            );
        }
        // Unless a confirmation is to measure the winner, it plays on alone.
        let has_won = leaving.len() + 1 == running.len() && self.confirm && leader.point != self.baseline;
        leaving.extend(has_won.then_some((leader, StopReason::WonRace)));
        Ok(leaving)
    }
}
