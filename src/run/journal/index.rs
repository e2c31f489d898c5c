//! Which trials a journal holds, and where. Blocks may overlap; the first record of a trial counts.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::run::SeriesKey;

/// Where a block's payload lies in the file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub offset: u64,
    pub length: u32,
    pub trials: Range<u32>,
}

/// Disjoint runs of trials: from the series and first trial to the end and the block.
#[derive(Default)]
pub struct Index(BTreeMap<(SeriesKey, u32), (u32, Location)>);

impl Index {
    pub fn insert(&mut self, key: SeriesKey, block: &Location) {
        for gap in self.missing(key, block.trials.clone()) {
            self.0.insert((key, gap.start), (gap.end, block.clone()));
        }
    }

    /// The parts of `wanted` that are held, in order, each with its block.
    pub fn held(&self, key: SeriesKey, wanted: Range<u32>) -> impl Iterator<Item = (Range<u32>, &Location)> {
        let before = self.0.range((key, 0)..=(key, wanted.start)).next_back();
        let from = before.map_or(wanted.start, |((_, first), _)| *first);
        (self.0.range((key, from)..(key, wanted.end.max(from))))
            .map(move |((_, first), (end, block))| (wanted.start.max(*first)..wanted.end.min(*end), block))
            .filter(|(part, _)| !part.is_empty())
    }

    /// The parts of `wanted` that are not held, in order.
    pub fn missing(&self, key: SeriesKey, wanted: Range<u32>) -> Vec<Range<u32>> {
        let mut gaps = Vec::new();
        let mut next = wanted.start;
        for part in self.held(key, wanted.clone()).map(|(part, _)| part).chain(std::iter::once(wanted.end..wanted.end))
        {
            if next < part.start {
                gaps.push(next..part.start);
            }
            next = part.end;
        }
        gaps
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;

    #[test]
    fn each_trial_belongs_to_the_first_block_that_held_it() {
        let mut rng = Rng::seeded(1);
        let mut range = |longest: usize| {
            let start = rng.below(50) as u32;
            start..start + rng.below(longest) as u32
        };
        for _ in 0..200 {
            let (key, mut index) = (SeriesKey([1; 16]), Index::default());
            index.insert(SeriesKey([0; 16]), &Location { offset: 99, length: 0, trials: 0..99 });
            let blocks: Vec<_> = (0..6).map(|offset| Location { offset, length: 0, trials: range(15) }).collect();
            blocks.iter().for_each(|block| index.insert(key, block));

            let wanted = range(40);
            let owner = |trial: u32| blocks.iter().find(|block| block.trials.contains(&trial));
            let held = index.held(key, wanted.clone()).flat_map(|(part, block)| part.map(move |trial| (trial, block)));
            assert!(held.eq(wanted.clone().filter_map(|trial| Some((trial, owner(trial)?)))));
            let missing = index.missing(key, wanted.clone()).into_iter().flatten();
            assert!(missing.eq(wanted.filter(|trial| owner(*trial).is_none())));
        }
    }
}
