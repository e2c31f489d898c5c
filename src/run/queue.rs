//! Hands out the trials that a journal lacks, in blocks sized by what they turn out to cost. Blocks
//! are short, so that threads finish together and a killed run loses next to nothing.

use std::collections::{HashMap, VecDeque};
use std::iter::{Peekable, from_fn};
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
    /// Their [group](super::hash_groups), if the plan has any.
    pub group: Option<u32>,
}

/// How many trials fill a block, for each condition and entry that has been measured.
#[derive(Default)]
pub struct BlockSizes(HashMap<(Condition, usize), u32>);

impl BlockSizes {
    /// Takes a block from the front of `tasks`.
    pub fn next_block(&self, tasks: &mut VecDeque<Task>) -> Option<Task> {
        let task = tasks.pop_front()?;
        let size = self.0.get(&(task.series.condition, task.series.entry)).copied().unwrap_or(1);
        let end = task.trials.end.min(task.trials.start.saturating_add(size));
        if end < task.trials.end {
            tasks.push_front(Task { trials: end..task.trials.end, ..task });
        }
        Some(Task { trials: task.trials.start..end, ..task })
    }

    pub fn measured(&mut self, block: &Task, time: Duration) {
        let size = block.trials.len() as f64 * BLOCK_TIME.div_duration_f64(time).min(MAX_GROWTH);
        self.0.insert((block.series.condition, block.series.entry), (size as u32).max(1));
    }
}

/// A group needs new processes on every thread that plays it. So a thread keeps a group to itself, until another has
/// nothing else to do.
pub struct Queue<'a, I: Iterator> {
    tasks: Peekable<I>,
    /// What is left of the latest task, if it is of no group.
    rest: VecDeque<Task>,
    /// What is left of each thread's group.
    groups: Vec<VecDeque<Task>>,
    pub sizes: &'a mut BlockSizes,
}

impl<'a, I: Iterator<Item = Task>> Queue<'a, I> {
    pub fn new(tasks: I, threads: usize, sizes: &'a mut BlockSizes) -> Self {
        Self { tasks: tasks.peekable(), rest: VecDeque::new(), groups: vec![VecDeque::new(); threads], sizes }
    }

    pub fn next_block(&mut self, thread: usize) -> Option<Task> {
        if self.rest.is_empty() && self.groups[thread].is_empty() {
            match self.tasks.peek().map(|task| task.group) {
                Some(None) => self.rest.extend(self.tasks.next()),
                Some(group) => self.groups[thread].extend(from_fn(|| self.tasks.next_if(|task| task.group == group))),
                None => {}
            }
        }
        let source = if !self.rest.is_empty() {
            &mut self.rest
        } else if !self.groups[thread].is_empty() {
            &mut self.groups[thread]
        } else {
            // Always the same one, so that a helping thread stays with a group too.
            self.groups.iter_mut().max_by_key(|left| left.front().map(|task| task.group))?
        };
        self.sizes.next_block(source)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn task(point: usize, trials: Range<u32>) -> Task {
        let series = Series { condition: Condition::new(point, 0), entry: 0, map: 0 };
        Task { series, key: SeriesKey([0; 16]), trials, group: None }
    }

    #[test]
    fn a_thread_keeps_its_group_until_there_is_no_other() {
        let tasks = [(0, 0..2), (0, 2..3), (1, 3..4), (2, 4..8)];
        let tasks = tasks.into_iter().map(|(group, trials)| Task { group: Some(group), ..task(0, trials) });
        let mut sizes = BlockSizes::default();
        let mut queue = Queue::new(tasks, 2, &mut sizes);
        let firsts = [0, 1, 0, 1, 0, 0, 1, 0, 1].map(|thread| queue.next_block(thread).map(|block| block.trials.start));
        assert_eq!(firsts[..8], [0, 3, 1, 4, 2, 5, 6, 7].map(Some));
        assert_eq!(firsts[8], None);
    }

    #[test]
    fn blocks_grow_for_quick_trials_and_stay_single_for_slow_ones() {
        let mut sizes = BlockSizes::default();
        let mut queue = Queue::new([task(0, 0..300), task(1, 5..8)].into_iter(), 1, &mut sizes);
        let mut blocks = Vec::new();
        while let Some(block) = queue.next_block(0) {
            let cost = [BLOCK_TIME / 100, BLOCK_TIME * 100][block.series.condition.point];
            queue.sizes.measured(&block, cost * block.trials.len() as u32);
            blocks.push(block.trials);
        }
        assert_eq!(blocks, [0..1, 1..9, 9..73, 73..173, 173..273, 273..300, 5..6, 6..7, 7..8]);
    }
}
