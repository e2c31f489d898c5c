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
pub(super) const FIRST_GROUPS: u32 = 8;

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

/// Adds the `scores` of one step of the pair order, if `condition` has groups.
pub fn add_to_groups(plan: &Plan, groups: &mut Groups, condition: Condition, step: u64, scores: &[f64]) {
    let entries = plan.entries.iter().enumerate().filter(|(_, entry)| step < entry.trials());
    for ((entry, listed), &score) in entries.zip(scores).filter(|_| plan.is_grouped(condition)) {
        let maps = listed.maps.len() as u64;
        groups.add(plan.group(Series { condition, entry, map: (step % maps) as usize }, (step / maps) as u32), score);
    }
}

/// The numbers of all groups.
pub(super) fn all(plan: &Plan) -> Range<u32> {
    let most = plan.entries.iter().map(|entry| entry.trials_per_map).max().unwrap_or(0);
    0..group_of(0, most.max(FIRST_GROUPS)) + 1
}

pub(super) fn trials_in_group(plan: &Plan, series: Series, group: u32) -> Range<u32> {
    trials_of(plan.first_group(series), group)
}

pub(super) fn process_group(plan: &Plan, series: Series, trial: u32) -> outside::Group {
    let group = if plan.is_grouped(series.condition) { plan.group(series, trial) } else { 0 };
    let hash_seed = outside::hash_seed(plan.seed, group, series.condition.confirmation);
    outside::Group { hash_seed, withheld: plan.entries[series.entry].withheld }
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
