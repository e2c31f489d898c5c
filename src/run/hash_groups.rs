//! Groups of trials that share one of Python's hash seeds.
//!
//! The seed fixes the order of a bot's sets, and so its tie-breaks, but only a new process can have
//! another. So the first trials on a map each get their own, and later groups grow: n trials need about √(2n).

use std::ops::Range;

use super::{Condition, Plan, Series};
use crate::outside;
use crate::stats::Groups;

/// So many trials on each map take turns among so many groups, from a first that depends on the map.
/// A run with one trial on each of many maps thus has several groups too.
const FIRST_GROUPS: u32 = 8;

pub fn group_of(first: u32, trial: u32) -> u32 {
    if trial < FIRST_GROUPS { (first + trial) % FIRST_GROUPS } else { (2 * u64::from(trial)).isqrt() as u32 + 4 }
}

fn trials_of(first: u32, group: u32) -> Range<u32> {
    if group < FIRST_GROUPS {
        let trial = (group + FIRST_GROUPS - first) % FIRST_GROUPS;
        return trial..trial + 1;
    }
    let start = |group: u32| u64::from(group - 4).pow(2).div_ceil(2).min(u32::MAX.into()) as u32;
    start(group)..start(group + 1)
}

impl Plan {
    /// Whether a bot of `condition` plays its trials in groups.
    pub fn is_grouped(&self, condition: Condition) -> bool {
        self.sides(condition).iter().any(|&side| self.configured[side].version.is_some_and(|version| version.grouped))
    }

    pub fn has_groups(&self) -> bool {
        self.configured.iter().any(|bot| bot.version.is_some_and(|version| version.grouped))
    }

    fn first_group(&self, series: Series) -> u32 {
        u32::from(self.map(series).key.0[0]) % FIRST_GROUPS
    }

    /// It is the same in every condition, so that comparisons stay paired.
    pub fn group(&self, series: Series, trial: u32) -> u32 {
        group_of(self.first_group(series), trial)
    }

    /// Adds the `scores` of one step of the pair order, if `condition` has groups.
    pub fn add_to_groups(&self, groups: &mut Groups, condition: Condition, step: u64, scores: &[f64]) {
        let entries = self.entries.iter().enumerate().filter(|(_, entry)| step < entry.trials());
        for ((entry, listed), &score) in entries.zip(scores).filter(|_| self.is_grouped(condition)) {
            let maps = listed.maps.len() as u64;
            groups
                .add(self.group(Series { condition, entry, map: (step % maps) as usize }, (step / maps) as u32), score);
        }
    }

    /// The numbers of all groups.
    pub(super) fn groups(&self) -> Range<u32> {
        let most = self.entries.iter().map(|entry| entry.trials_per_map).max().unwrap_or(0);
        0..group_of(0, most.max(FIRST_GROUPS)) + 1
    }

    pub(super) fn trials_in_group(&self, series: Series, group: u32) -> Range<u32> {
        trials_of(self.first_group(series), group)
    }

    pub(super) fn process_group(&self, series: Series, trial: u32) -> outside::Group {
        let group = if self.is_grouped(series.condition) { self.group(series, trial) } else { 0 };
        let hash_seed = outside::hash_seed(self.seed, group, series.condition.confirmation);
        outside::Group { hash_seed, withheld: self.entries[series.entry].withheld }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_groups_divide_the_trials_among_them() {
        for first in 0..FIRST_GROUPS {
            let mut listed: Vec<_> =
                (0..60).flat_map(|group| trials_of(first, group).map(move |trial| (trial, group))).collect();
            listed.sort_unstable();
            assert!(listed.iter().zip(0..).all(|(&pair, trial)| pair == (trial, group_of(first, trial))));
        }
        assert_eq!([10, 100, 500].map(|trials| group_of(0, trials - 1) + 1), [9, 19, 36]);
    }
}
