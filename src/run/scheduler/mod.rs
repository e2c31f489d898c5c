//! Plays what a journal lacks of a plan, on every thread of the current rayon pool.

mod shares;

use std::collections::HashSet;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Instant;

pub use self::shares::TimeLimit;
use super::journal::{Block, Note};
use super::queue::{BlockSizes, Queue, Task};
use super::runner::TrialWorker;
use super::stopping::{StopMonitor, next_look};
use super::{Condition, Journal, Plan, Prepared, Results, batch, hash_groups};
use crate::outside::{self, FAULT_LOG, FaultEntry};
use crate::{Event, EventSink, Outputs, Result};

/// A run visits every series up to this many times, so that an interrupted one has games at every
/// point, and the time left can be told from games of every cost.
const PASSES: u32 = 16;
/// A visit to a series is not worth fewer trials.
const MIN_VISIT: u32 = 8;
/// Under a stopping rule, a round adds this share of the steps so far, which bounds what is played in vain.
const ROUND_SHARE: u64 = 8;
/// A round has at least this many trials for each thread, so that few threads wait for its end.
const MIN_ROUND: usize = 8;

impl Prepared {
    /// Plays the games that `journal` lacks, and then the confirmations. Whatever was finished
    /// before an error or Ctrl-C is in the journal.
    pub fn play(&self, journal: &Arc<Journal>, events: &EventSink<'_>) -> Result<Results> {
        let plan = &*self.plan;
        let workers = (0..rayon::current_num_threads()).map(|_| Mutex::new(self.runner.worker(plan))).collect();
        let scheduler = Scheduler {
            prepared: self,
            plan,
            journal,
            workers,
            done: AtomicU64::new(0),
            faults: Mutex::default(),
            events,
        };
        if let Some(limit) = self.time_limit {
            scheduler.play_in_shares(limit)?;
            return self.results(journal);
        } else if plan.stop.is_some() {
            scheduler.play_until_stopped()?;
        } else {
            scheduler.play_in_passes(plan.conditions())?;
        }
        let results = self.results(journal)?;
        if !results.is_partial() {
            return Ok(results);
        }
        scheduler.play_in_passes(results.confirmations.iter().flat_map(|chosen| [chosen.best, chosen.baseline]))?;
        self.results(journal)
    }
}

struct Scheduler<'a> {
    prepared: &'a Prepared,
    plan: &'a Plan,
    journal: &'a Journal,
    /// One for each thread.
    workers: Vec<Mutex<TrialWorker<'a>>>,
    done: AtomicU64,
    /// The first faults of outside bots.
    faults: Mutex<Vec<FaultEntry>>,
    events: &'a EventSink<'a>,
}

impl Scheduler<'_> {
    fn play_in_passes(&self, conditions: impl Iterator<Item = Condition>) -> Result<()> {
        let (conditions, steps) = (self.distinct(conditions), self.plan.steps());
        let shortest = self.plan.entries.iter().map(|entry| entry.trials_per_map).min().unwrap_or(0);
        let passes = u64::from(if self.plan.has_groups() { 1 } else { (shortest / MIN_VISIT).clamp(1, PASSES) });
        let pass = |pass| self.missing(&conditions, steps * pass / passes..steps * (pass + 1) / passes);
        // One queue for all of them, so that no thread waits for the end of a pass.
        self.play((0..passes).flat_map(pass), self.total(&conditions), &mut BlockSizes::default())
    }

    fn play_until_stopped(&self) -> Result<()> {
        let mut monitors = StopMonitor::all(self.plan);
        let mut sizes = BlockSizes::default();
        loop {
            monitors.iter_mut().try_for_each(|monitor| monitor.advance(self.plan, self.journal))?;
            monitors.retain(|monitor| !monitor.is_done(self.plan));
            let Some(from) = monitors.iter().map(|monitor| monitor.steps).min() else { return Ok(()) };
            let conditions = self.distinct(monitors.iter().flat_map(|monitor| monitor.running.iter().copied()));
            let fewest = (MIN_ROUND * self.workers.len()).div_ceil(conditions.len() * self.plan.entries.len()) as u64;
            let until = next_look(self.plan, from).unwrap_or(from + fewest.max(from / ROUND_SHARE));
            let round = self.missing(&conditions, from..until);
            self.play(round, self.total(&conditions), &mut sizes)?;
        }
    }

    /// The first of each group of conditions that have the same games.
    fn distinct(&self, conditions: impl Iterator<Item = Condition>) -> Vec<Condition> {
        let mut seen = HashSet::new();
        conditions.filter(|condition| seen.insert(self.plan.condition_key(*condition))).collect()
    }

    /// The games played so far, and those that `conditions` lack.
    fn total(&self, conditions: &[Condition]) -> u64 {
        let missing: u64 = self.missing(conditions, 0..self.plan.steps()).map(|task| task.trials.len() as u64).sum();
        self.done.load(Ordering::Relaxed) + missing * self.plan.trial.games
    }

    fn missing(&self, conditions: &[Condition], steps: Range<u64>) -> impl Iterator<Item = Task> + Send {
        // Group by group, so that a process is not started again for a hash seed that it has had.
        let groups = if self.plan.has_groups() { hash_groups::all(self.plan).map(Some).collect() } else { vec![None] };
        let series = move || conditions.iter().flat_map(|condition| self.plan.series(*condition));
        let visits = groups.into_iter().flat_map(move |group| series().map(move |series| (series, group)));
        let wanted = visits.map(move |(series, group)| {
            let wanted = self.plan.wanted(series, steps.clone());
            let within = group.map_or(0..u32::MAX, |group| hash_groups::trials_in_group(self.plan, series, group));
            (series, wanted.start.max(within.start)..wanted.end.min(within.end))
        });
        wanted.filter(|(_, trials)| !trials.is_empty()).flat_map(|(series, trials)| {
            let key = self.plan.series_key(series);
            self.journal.missing(key, trials).into_iter().map(move |trials| Task { series, key, trials })
        })
    }

    fn play(&self, tasks: impl Iterator<Item = Task> + Send, total: u64, sizes: &mut BlockSizes) -> Result<()> {
        let queue = Mutex::new(Queue::new(tasks, sizes));
        batch::on_every_thread(&|thread| {
            let Some(task) = lock(&queue).next_block() else { return Ok(false) };
            let started = Instant::now();
            self.play_block(&mut lock(&self.workers[thread]), &task, total)?;
            lock(&queue).measured(&task, started.elapsed());
            Ok(true)
        })
    }

    fn play_block(&self, worker: &mut TrialWorker<'_>, task: &Task, total: u64) -> Result<()> {
        let mut block = Block::new(task.key, task.trials.start);
        let played = worker(task.series, task.trials.clone(), &mut block);
        if block.count() > 0 {
            self.prepared.save_files(task.series.condition, self.journal)?;
            self.journal.add_block(&block)?;
            block.faults.iter().try_for_each(|(trial, entry)| self.add_fault(task, *trial, entry))?;
            let games = u64::from(block.count()) * self.plan.trial.games;
            let done = self.done.fetch_add(games, Ordering::Relaxed) + games;
            let detail = match (task.series.condition.confirmation, self.plan.stop) {
                (true, _) => "confirming the best setting",
                (false, Some(_)) => "at most: play may stop early",
                (false, None) => "",
            };
            (self.events)(Event::progress(done, total, self.plan.trial.words.games, detail));
        }
        played
    }

    /// It also goes into the log at once, for a user who looks before the run has ended.
    fn add_fault(&self, task: &Task, trial: u32, entry: &FaultEntry) -> Result<()> {
        self.journal.add_note(&Note::Fault { series: task.key.0, trial, entry: entry.clone() })?;
        let mut log = lock(&self.faults);
        let before = log.len();
        entry.add_to(&mut log);
        let folder = self.journal.folder().filter(|_| log.len() > before);
        folder.map_or(Ok(()), |folder| Outputs::new(folder, self.events).write(FAULT_LOG, outside::log_text(&log)))
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("no holder panics")
}
