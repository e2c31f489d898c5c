//! Plays what a journal lacks of a plan, on every thread of the current rayon pool.

mod forecast;
mod shares;

use std::collections::HashSet;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, mpsc};
use std::time::{Duration, Instant};

use self::forecast::Forecast;
pub use self::shares::TimeLimit;
use super::journal::{Block, Note};
use super::queue::{BlockSizes, Queue, Task};
use super::runner::TrialWorker;
use super::stopping::{StopMonitor, next_look};
use super::{Condition, Journal, Plan, Prepared, Results, batch, hash_groups};
use crate::outside::{self, FAULT_LOG, FaultEntry};
use crate::{Event, EventSink, Outputs, Progress, Result};

/// A run visits every series up to this many times, so that an interrupted one has games at every
/// point, and the time left can be told from games of every cost.
const PASSES: u32 = 16;
/// A visit to a series is not worth fewer trials.
const MIN_VISIT: u32 = 8;
/// Under a stopping rule, a round adds this share of the steps so far, which bounds what is played in vain.
const ROUND_SHARE: u64 = 8;
/// A round has at least this many trials for each thread, so that few threads wait for its end.
const MIN_ROUND: usize = 8;

/// How often the time left is told, whether or not a trial has ended.
const FORECAST_INTERVAL: Duration = Duration::from_secs(1);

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
            total: AtomicU64::new(0),
            faults: Mutex::default(),
            forecast: Mutex::default(),
            is_confirming: AtomicBool::new(false),
            started: Instant::now(),
            events,
        };
        std::thread::scope(|scope| {
            let (scheduler, (_playing, ended)) = (&scheduler, mpsc::channel::<()>());
            // Without this thread, the run only says less.
            let _ = std::thread::Builder::new().spawn_scoped(scope, move || {
                while ended.recv_timeout(FORECAST_INTERVAL) == Err(mpsc::RecvTimeoutError::Timeout) {
                    scheduler.report(Some(scheduler.time_left()));
                }
            });
            if let Some(limit) = self.time_limit {
                scheduler.play_in_shares(plan.conditions(), StopMonitor::all(plan), limit)?;
            } else if plan.stop.is_some() {
                scheduler.play_until_stopped()?;
            } else {
                scheduler.play_in_passes(plan.conditions())?;
            }
            let results = self.results(journal)?;
            if results.confirmations.iter().all(|chosen| chosen.complete) {
                return Ok(results);
            }
            scheduler.is_confirming.store(true, Ordering::Relaxed);
            let confirming = results.confirmations.iter().flat_map(|chosen| [chosen.best, chosen.baseline]);
            match self.time_limit {
                Some(limit) => scheduler.play_in_shares(confirming, Vec::new(), limit)?,
                None => scheduler.play_in_passes(confirming)?,
            }
            self.results(journal)
        })
    }
}

struct Scheduler<'a> {
    prepared: &'a Prepared,
    plan: &'a Plan,
    journal: &'a Journal,
    /// One for each thread.
    workers: Vec<Mutex<TrialWorker<'a>>>,
    done: AtomicU64,
    total: AtomicU64,
    /// The first faults of outside bots.
    faults: Mutex<Vec<FaultEntry>>,
    forecast: Mutex<Forecast>,
    is_confirming: AtomicBool,
    started: Instant,
    events: &'a EventSink<'a>,
}

impl Scheduler<'_> {
    fn play_in_passes(&self, conditions: impl Iterator<Item = Condition>) -> Result<()> {
        let (conditions, steps) = (self.distinct(conditions), self.plan.steps());
        let shortest = self.plan.entries.iter().map(|entry| entry.trials_per_map).min().unwrap_or(0);
        let passes = u64::from(if self.plan.has_groups() { 1 } else { (shortest / MIN_VISIT).clamp(1, PASSES) });
        // One step comes before them, which shows what each condition costs. Groups begin so anyway.
        let first = u64::from(!self.plan.has_groups());
        let end = |pass: u64| (steps * pass / passes).max(first);
        let parts = std::iter::once(0..first).chain((0..passes).map(|pass| end(pass)..end(pass + 1)));
        self.expect(&conditions);
        // One queue for all of them, so that no thread waits for the end of a pass.
        self.play(parts.flat_map(|steps| self.missing(&conditions, steps)), &mut BlockSizes::default())
    }

    fn play_until_stopped(&self) -> Result<()> {
        let mut monitors = StopMonitor::all(self.plan);
        let mut sizes = BlockSizes::default();
        loop {
            monitors.iter_mut().try_for_each(|monitor| monitor.advance(self.plan, self.journal))?;
            monitors.retain(|monitor| !monitor.is_done(self.plan));
            let Some(from) = monitors.iter().map(|monitor| monitor.steps).min() else { return Ok(()) };
            let conditions = self.distinct(monitors.iter().flat_map(|monitor| monitor.running.iter().copied()));
            let until = next_look(self.plan, from).unwrap_or(self.end_of_round(&conditions, from));
            self.expect(&conditions);
            self.play(self.round(&conditions, from..until), &mut sizes)?;
        }
    }

    /// The step at which a round of `conditions` ends that begins at step `from`.
    fn end_of_round(&self, conditions: &[Condition], from: u64) -> u64 {
        let fewest = (MIN_ROUND * self.workers.len()).div_ceil(conditions.len().max(1) * self.plan.entries.len());
        from + (fewest as u64).max(from / ROUND_SHARE)
    }

    /// What `conditions` lack of `steps`, in an order that keeps them level.
    fn round(&self, conditions: &[Condition], steps: Range<u64>) -> impl Iterator<Item = Task> + Send {
        let (length, end) = (steps.end - steps.start, steps.end);
        let stride = if self.plan.has_groups() { length } else { length.div_ceil(PASSES.into()) }.max(1);
        steps.step_by(stride as usize).flat_map(move |step| self.missing(conditions, step..end.min(step + stride)))
    }

    /// The first of each group of conditions that have the same games.
    fn distinct(&self, conditions: impl Iterator<Item = Condition>) -> Vec<Condition> {
        let mut seen = HashSet::new();
        conditions.filter(|condition| seen.insert(self.plan.condition_key(*condition))).collect()
    }

    /// From now on, progress is towards all that `conditions` lack.
    fn expect(&self, conditions: &[Condition]) {
        let missing = |&condition: &Condition| {
            (condition, self.missing(&[condition], 0..self.plan.steps()).map(|task| task.trials.len() as u64).sum())
        };
        let mut forecast = lock(&self.forecast);
        forecast.missing = conditions.iter().map(missing).collect();
        let games = forecast.missing.values().sum::<u64>() * self.plan.trial.games;
        self.total.store(self.done.load(Ordering::Relaxed) + games, Ordering::Relaxed);
    }

    fn time_left(&self) -> Duration {
        let (plan, elapsed) = (self.plan, self.started.elapsed());
        let left = lock(&self.forecast).time_left(self.prepared, elapsed) / self.workers.len() as u32;
        let confirms = plan.confirm && plan.points.len() > 1 && !self.is_confirming.load(Ordering::Relaxed);
        let left = left.saturating_add(if confirms { left / plan.points.len() as u32 * 2 } else { Duration::ZERO });
        self.prepared.time_limit.map_or(left, |limit| left.min(limit.most.saturating_sub(elapsed)))
    }

    fn report(&self, time_left: Option<Duration>) {
        let detail = match (self.is_confirming.load(Ordering::Relaxed), self.plan.stop) {
            (true, _) => "confirming the best setting",
            (false, Some(_)) => "at most: play may stop early",
            (false, None) => "",
        };
        let [done, total] = [&self.done, &self.total].map(|games| games.load(Ordering::Relaxed));
        let (unit, detail) = (self.plan.trial.words.games, detail.into());
        (self.events)(Event::Progress(Progress { done, total, unit, detail, time_left }));
    }

    fn missing(&self, conditions: &[Condition], steps: Range<u64>) -> impl Iterator<Item = Task> + Send {
        // Group by group, so that a process is not started again for a hash seed that it has had.
        let groups = if self.plan.has_groups() { hash_groups::all(self.plan).map(Some).collect() } else { vec![None] };
        let series = move || conditions.iter().flat_map(|condition| self.plan.series(*condition));
        let visits = groups.into_iter().flat_map(move |group| series().map(move |series| (series, group)));
        let wanted = visits.map(move |(series, group)| {
            let wanted = self.plan.wanted(series, steps.clone());
            let within = group.map_or(0..u32::MAX, |group| hash_groups::trials_in_group(self.plan, series, group));
            (series, group, wanted.start.max(within.start)..wanted.end.min(within.end))
        });
        wanted.filter(|(.., trials)| !trials.is_empty()).flat_map(|(series, group, trials)| {
            let key = self.plan.series_key(series);
            self.journal.missing(key, trials).into_iter().map(move |trials| Task { series, key, trials, group })
        })
    }

    fn play(&self, tasks: impl Iterator<Item = Task> + Send, sizes: &mut BlockSizes) -> Result<()> {
        let queue = Mutex::new(Queue::new(tasks, self.workers.len(), sizes));
        batch::on_every_thread(&|thread| {
            let Some(task) = lock(&queue).next_block(thread) else { return Ok(false) };
            let started = Instant::now();
            self.play_block(&mut lock(&self.workers[thread]), &task)?;
            lock(&queue).sizes.measured(&task, started.elapsed());
            Ok(true)
        })
    }

    fn play_block(&self, worker: &mut TrialWorker<'_>, task: &Task) -> Result<()> {
        let (mut block, started) = (Block::new(task.key, task.trials.start), Instant::now());
        if self.plan.is_grouped(task.series.condition) {
            let earlier = self.journal.order_checks(task.key, 0..task.trials.start);
            block.order_checks = earlier.iter().all(|(_, is_same)| *is_same).then(Vec::new);
        }
        let played = worker(task.series, task.trials.clone(), &mut block);
        if block.count() > 0 {
            self.prepared.save_files(task.series.condition, self.journal)?;
            for &(trial, is_same) in block.order_checks.iter().flatten() {
                self.journal.add_note(&Note::OrderCheck { series: task.key.0, trial, is_same })?;
            }
            self.journal.add_block(&block)?;
            block.faults.iter().try_for_each(|(trial, entry)| self.add_fault(task, *trial, entry))?;
            let (trials, checks) = (block.count(), block.order_checks.map_or(0, |checks| checks.len() as u32));
            lock(&self.forecast).add(
                task.series.condition,
                trials.into(),
                started.elapsed() * trials / (trials + checks),
            );
            self.done.fetch_add(u64::from(trials) * self.plan.trial.games, Ordering::Relaxed);
            self.report(None);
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
