//! Groups of trials that share one of Python's hash seeds.
//!
//! The seed fixes the order of a bot's sets, and so its tie-breaks, but only a new process can have
//! another. So the first trials on a map each get their own, and later groups grow: n trials need about √(2n).
//!
//! Allowing for the groups widens an interval by chance even where they are all alike. So some trials are checked:
//! they are played under one more hash seed. If every check gives the same moves, the groups do not matter.

use std::ops::Range;

use super::{Condition, Journal, Plan, Series};
use crate::outside;
use crate::stats::Groups;

/// So many trials on each map take turns among so many groups, from a first that depends on the map.
/// A run with one trial on each of many maps thus has several groups too.
pub(super) const FIRST_GROUPS: u32 = 8;

/// A shorter run has too few trials in a group to gain from checks.
const FIRST_CHECKS: Range<usize> = 12..16;
/// Fewer could agree by chance.
const FEWEST_CHECKS: usize = 3;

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
    outside::Group { hash_seed, withheld: plan.entries[series.entry].withheld, is_check: false }
}

/// The group of the check of a trial, if it has one. They are of the first trial of each group: at the first entry's
/// [`FIRST_CHECKS`], and from then on its first map. A grading spares each map's first trial, which may be all that fits.
pub(super) fn check_group(plan: &Plan, series: Series, trial: u32) -> Option<outside::Group> {
    let (group, step) = (plan.group(series, trial), trial as usize * plan.entries[0].maps.len() + series.map);
    let is_first = trials_in_group(plan, series, group).start == trial && !(trial == 0 && plan.is_grading());
    let is_chosen = FIRST_CHECKS.contains(&step) || (step >= FIRST_CHECKS.end && series.map == 0);
    (plan.is_grouped(series.condition) && series.entry == 0 && is_first && is_chosen).then(|| outside::Group {
        hash_seed: outside::hash_seed(plan.seed, u32::MAX, false),
        withheld: plan.entries[0].withheld,
        is_check: true,
    })
}

/// Whether an interval over the first `steps` of `condition` must allow for its groups.
pub(super) fn matter(plan: &Plan, journal: &Journal, condition: Condition, steps: u64) -> bool {
    plan.is_grouped(condition) && {
        let checked = plan.series(condition).take(FIRST_CHECKS.end).filter(|series| series.entry == 0);
        let of = |series| journal.order_checks(plan.series_key(series), plan.wanted(series, 0..steps));
        let checks: Vec<_> = checked.flat_map(of).collect();
        checks.len() < FEWEST_CHECKS || checks.iter().any(|(_, is_same)| !is_same)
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
