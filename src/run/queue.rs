//! Hands out the trials that a journal lacks, in blocks sized by what they turn out to cost. Blocks
//! are short, so that threads finish together and a killed run loses next to nothing.

use std::collections::HashMap;
use std::ops::Range;
use std::time::Duration;

use super::{Condition, Series, SeriesKey};

const BLOCK_TIME: Duration = Duration::from_millis(10);
/// How much larger than a measured block the next may be.
const MAX_GROWTH: f64 = 8.0;

/// Consecutive trials of a series.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Task {
    pub series: Series,
    pub key: SeriesKey,
    pub trials: Range<u32>,
}

/// How many trials fill a block, for each condition and entry that has been measured.
#[derive(Default)]
pub struct BlockSizes(HashMap<(Condition, usize), u32>);

impl BlockSizes {
    /// The first block of `task`, and what is left of it.
    pub fn split(&self, task: Task) -> (Task, Option<Task>) {
        let size = self.0.get(&(task.series.condition, task.series.entry)).copied().unwrap_or(1);
        let end = task.trials.end.min(task.trials.start.saturating_add(size));
        let rest = (end < task.trials.end).then_some(Task { trials: end..task.trials.end, ..task });
        (Task { trials: task.trials.start..end, ..task }, rest)
    }

    pub fn measured(&mut self, block: &Task, time: Duration) {
        let size = block.trials.len() as f64 * BLOCK_TIME.div_duration_f64(time).min(MAX_GROWTH);
        self.0.insert((block.series.condition, block.series.entry), (size as u32).max(1));
    }
}

pub struct Queue<'a, I> {
    tasks: I,
    /// What is left of the latest task.
    rest: Option<Task>,
    sizes: &'a mut BlockSizes,
}

impl<'a, I: Iterator<Item = Task>> Queue<'a, I> {
    pub fn new(tasks: I, sizes: &'a mut BlockSizes) -> Self {
        Self { tasks, rest: None, sizes }
    }

    pub fn next_block(&mut self) -> Option<Task> {
        let task = self.rest.take().or_else(|| self.tasks.next())?;
        let block;
        (block, self.rest) = self.sizes.split(task);
        Some(block)
    }

    pub fn measured(&mut self, block: &Task, time: Duration) {
        self.sizes.measured(block, time);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_grow_for_quick_trials_and_stay_single_for_slow_ones() {
        let task = |point, trials| Task {
            series: Series { condition: Condition::new(point, 0), entry: 0, map: 0 },
            key: SeriesKey([0; 16]),
            trials,
        };
        let mut sizes = BlockSizes::default();
        let mut queue = Queue::new([task(0, 0..300), task(1, 5..8)].into_iter(), &mut sizes);
        let mut blocks = Vec::new();
        while let Some(block) = queue.next_block() {
            let cost = [BLOCK_TIME / 100, BLOCK_TIME * 100][block.series.condition.point];
            queue.measured(&block, cost * block.trials.len() as u32);
            blocks.push(block.trials);
        }
        assert_eq!(blocks, [0..1, 1..9, 9..73, 73..173, 173..273, 273..300, 5..6, 6..7, 7..8]);
    }
}
