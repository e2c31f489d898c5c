//! Plays what a journal lacks of a plan, on every thread of the current rayon pool.

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Instant;

use super::journal::Block;
use super::queue::{Pace, Queue, Task};
use super::stage::Worker;
use super::stopping::Monitor;
use super::{Cell, Journal, Plan, Prepared, Results};
use crate::base::cancel::CancelToken;
use crate::base::error::{Error, Result};

/// A run visits every series up to this many times, so that an interrupted one has games at every
/// point, and the time left can be told from games of every cost.
const PASSES: u32 = 16;
/// A visit to a series is not worth fewer trials.
const MIN_VISIT: u32 = 8;
/// Under a stopping rule, a round adds this share of the steps so far, which bounds what is played in vain.
const ROUND_SHARE: u64 = 8;
/// A round has at least this many trials for each thread, so that few threads wait for its end.
const MIN_ROUND: usize = 8;
/// A search along one corridor of the largest board is thousands of calls deep.
const STACK_SIZE: usize = 64 << 20;

/// In games or instances that this call has to play. A stopping rule lowers the total, and a
/// confirmation raises it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    pub done: u64,
    pub total: u64,
    pub confirming: bool,
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZeroUsize::get)
}

/// Runs `work` in a pool of `threads` threads, or of one for each core.
pub fn with_threads<T: Send>(threads: Option<usize>, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    let threads = threads.unwrap_or_else(cores);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_SIZE);
    let token = CancelToken::current();
    let pool = pool.start_handler(move |_| token.bind()).build();
    let fail = |cause| Error::failed(format!("cannot start {threads} threads: {cause}")).remedy("lower --threads");
    pool.map_err(fail)?.install(work)
}

impl Prepared {
    /// Plays the games that `journal` lacks, and then the confirmations. Whatever was finished
    /// before an error or Ctrl-C is in the journal.
    pub fn play(&self, journal: &Arc<Journal>, on_progress: &(dyn Fn(Progress) + Sync)) -> Result<Results> {
        let plan = &*self.plan;
        let workers = (0..rayon::current_num_threads()).map(|_| Mutex::new(self.stage.worker(plan))).collect();
        let crew = Crew { plan, journal, workers, done: AtomicU64::new(0), on_progress };
        if plan.stop.is_some() {
            crew.play_until_stopped()?;
        } else {
            crew.play_in_passes(plan.cells())?;
        }
        let results = Results::new(self.plan.clone(), journal.clone())?;
        if !results.is_partial() {
            return Ok(results);
        }
        crew.play_in_passes(results.confirmations.iter().flat_map(|chosen| [chosen.best, chosen.baseline]))?;
        Results::new(self.plan.clone(), journal.clone())
    }
}

struct Crew<'a> {
    plan: &'a Plan,
    journal: &'a Journal,
    /// One for each thread.
    workers: Vec<Mutex<Box<dyn Worker + 'a>>>,
    done: AtomicU64,
    on_progress: &'a (dyn Fn(Progress) + Sync),
}

impl Crew<'_> {
    fn play_in_passes(&self, cells: impl Iterator<Item = Cell>) -> Result<()> {
        let (cells, steps) = (self.distinct(cells), self.plan.steps());
        let shortest = self.plan.entries.iter().map(|entry| entry.trials_per_map).min().unwrap_or(0);
        let passes = u64::from((shortest / MIN_VISIT).clamp(1, PASSES));
        let pass = |pass| self.missing(&cells, steps * pass / passes..steps * (pass + 1) / passes);
        // One queue for all of them, so that no thread waits for the end of a pass.
        self.play((0..passes).flat_map(pass), self.total(&cells), &mut Pace::default())
    }

    fn play_until_stopped(&self) -> Result<()> {
        let mut monitors: Vec<_> = Monitor::all(self.plan).collect();
        let mut pace = Pace::default();
        loop {
            monitors.iter_mut().try_for_each(|monitor| monitor.advance(self.plan, self.journal))?;
            monitors.retain(|monitor| monitor.stopped.is_none() && monitor.steps < self.plan.steps());
            let Some(from) = monitors.iter().map(|monitor| monitor.steps).min() else { return Ok(()) };
            let cells = self.distinct(monitors.iter().map(|monitor| monitor.cell));
            let fewest = (MIN_ROUND * self.workers.len()).div_ceil(cells.len() * self.plan.entries.len()) as u64;
            let round = self.missing(&cells, from..from + fewest.max(from / ROUND_SHARE));
            self.play(round, self.total(&cells), &mut pace)?;
        }
    }

    /// The first of each group of cells that have the same games.
    fn distinct(&self, cells: impl Iterator<Item = Cell>) -> Vec<Cell> {
        let mut seen = HashSet::new();
        cells.filter(|cell| seen.insert(self.plan.cell_key(*cell))).collect()
    }

    /// The games played so far, and those that `cells` lack.
    fn total(&self, cells: &[Cell]) -> u64 {
        let missing: u64 = self.missing(cells, 0..self.plan.steps()).map(|task| task.trials.len() as u64).sum();
        self.done.load(Ordering::Relaxed) + missing * self.plan.games_per_trial()
    }

    fn missing(&self, cells: &[Cell], steps: Range<u64>) -> impl Iterator<Item = Task> + Send {
        let series = cells.iter().flat_map(|cell| self.plan.series(*cell));
        let wanted = series.map(move |series| (series, self.plan.wanted(series, steps.clone())));
        wanted.filter(|(_, trials)| !trials.is_empty()).flat_map(|(series, trials)| {
            let key = self.plan.series_key(series);
            self.journal.missing(key, trials).into_iter().map(move |trials| Task { series, key, trials })
        })
    }

    fn play(&self, tasks: impl Iterator<Item = Task> + Send, total: u64, pace: &mut Pace) -> Result<()> {
        let queue = Mutex::new(Queue::new(tasks, pace));
        let ended = rayon::broadcast(|thread| {
            let mut worker = lock(&self.workers[thread.index()]);
            std::iter::from_fn(|| lock(&queue).next_block()).try_for_each(|task| {
                let started = Instant::now();
                self.play_block(&mut **worker, &task, total).inspect_err(|_| lock(&queue).close())?;
                lock(&queue).measured(&task, started.elapsed());
                Ok(())
            })
        });
        ended.into_iter().collect()
    }

    fn play_block(&self, worker: &mut dyn Worker, task: &Task, total: u64) -> Result<()> {
        let mut block = Block::new(task.key, task.trials.start);
        let played = worker.play(task.series, task.trials.clone(), &mut block);
        if block.count() > 0 {
            self.journal.add_block(&block)?;
            let games = u64::from(block.count()) * self.plan.games_per_trial();
            let done = self.done.fetch_add(games, Ordering::Relaxed) + games;
            (self.on_progress)(Progress { done, total, confirming: task.series.cell.confirmation });
        }
        played
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("no holder panics")
}
