//! Play under a time limit. A run keeps all its conditions level. In a grading each player gets an equal share of the
//! time, whatever its place in the list and however slow the others are: the player who has had the least goes next,
//! and what one does not need is left to the rest.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::{Scheduler, lock};
use crate::run::Condition;
use crate::run::queue::{BlockSizes, Task};
use crate::run::runner::TrialWorker;
use crate::run::stopping::{StopMonitor, next_look};
use crate::{ErrorKind, Result, Sort, cancel};

/// A share is played in so many turns. Shorter ones would start more processes.
const TURNS: u32 = 16;

/// How long a thread waits when all that is left is being played.
const PAUSE: Duration = Duration::from_millis(2);

/// How long play may go on, from its first game.
#[derive(Clone, Copy, Debug)]
pub struct TimeLimit {
    pub most: Duration,
    /// After this long, only maps that have no trial yet get one.
    pub enough: Option<Duration>,
}

/// One player's games.
#[derive(Default)]
struct Share {
    /// Those that have not stopped.
    conditions: Vec<Condition>,
    monitors: Vec<StopMonitor>,
    /// Where its round ends. Before the first round, each map gets one trial.
    steps: u64,
    tasks: VecDeque<Task>,
    sizes: BlockSizes,
    /// How many of its blocks are being played.
    playing: usize,
    spent: Duration,
}

impl Share {
    fn is_active(&self) -> bool {
        self.playing > 0 || !self.tasks.is_empty()
    }
}

impl Scheduler<'_> {
    pub(super) fn play_in_shares(
        &self,
        conditions: impl Iterator<Item = Condition>,
        monitors: Vec<StopMonitor>,
        limit: TimeLimit,
    ) -> Result<()> {
        let (mut shares, threads, start) = (self.shares(conditions, monitors)?, self.workers.len(), self.started);
        shares.retain(Share::is_active);
        self.expect(&shares.iter().flat_map(|share| share.conditions.clone()).collect::<Vec<_>>());
        let fair = limit.most.mul_f64((threads as f64 / shares.len() as f64).min(1.0));
        let end = |share: &Share| limit.enough.filter(|_| share.steps > 0).unwrap_or(limit.most).min(limit.most);
        let turn = |share: &Share| (TURNS as f64 * share.spent.div_duration_f64(fair)) as u64;
        let shares = Mutex::new(shares);
        let step = |thread: usize| {
            let (mut all, began) = (lock(&shares), start.elapsed());
            all.iter_mut().filter(|share| began >= end(share)).for_each(|share| share.tasks.clear());
            let active = all.iter().filter(|share| share.is_active()).count();
            let waiting = all.iter_mut().enumerate().filter(|(_, share)| !share.tasks.is_empty());
            let Some((index, share)) = waiting.min_by_key(|(_, share)| (share.playing, turn(share))) else {
                drop(all);
                std::thread::sleep(PAUSE);
                return Ok(active > 0);
            };
            let task = share.sizes.next_block(&mut share.tasks).expect("it is waiting");
            share.playing += 1;
            // A single trial could take everyone's time. So one that takes half a share is given up, and is played
            // again once the others have had theirs.
            let is_cut_short = active > threads && share.spent < fair;
            let deadline = if is_cut_short { end(share).min(began + fair / 2) } else { end(share) };
            drop(all);

            let played = self.play_before(start.checked_add(deadline), thread, &task);
            let (share, took) = (&mut lock(&shares)[index], start.elapsed() - began);
            share.playing -= 1;
            share.spent += took;
            if played? {
                share.sizes.measured(&task, took);
            } else {
                share.spent = share.spent.max(fair);
            }
            if !share.is_active() && start.elapsed() < end(share) {
                self.start_round(share)?;
            }
            Ok(true)
        };
        crate::run::batch::on_every_thread(&step)
    }

    /// Returns whether all of `task` was played in time.
    fn play_before(&self, deadline: Option<Instant>, thread: usize, task: &Task) -> Result<bool> {
        let worker = &mut *lock(&self.workers[thread]);
        let mut limited: TrialWorker<'_> =
            Box::new(|series, trials, block| cancel::at(deadline, || worker(series, trials, block)));
        match self.play_block(&mut limited, task) {
            Err(error) if error.kind == ErrorKind::Interrupted && !cancel::requested() => Ok(false),
            played => played.map(|()| true),
        }
    }

    fn shares(&self, conditions: impl Iterator<Item = Condition>, monitors: Vec<StopMonitor>) -> Result<Vec<Share>> {
        let mut shares = BTreeMap::<_, Share>::new();
        let player = |condition: Condition| self.plan.is_grading().then(|| self.plan.matchups[condition.matchup].bot);
        for condition in self.distinct(conditions) {
            shares.entry(player(condition)).or_default().conditions.push(condition);
        }
        for monitor in monitors {
            shares.entry(player(monitor.running[0])).or_default().monitors.push(monitor);
        }
        shares.into_values().map(|mut share| self.start_round(&mut share).map(|()| share)).collect()
    }

    /// Gives `share` what it lacks of its round, or else of the next one, if there is one.
    fn start_round(&self, share: &mut Share) -> Result<()> {
        for monitor in &mut share.monitors {
            monitor.advance(self.plan, self.journal)?;
            share.conditions.retain(|condition| monitor.stops.iter().all(|(stopped, _)| stopped != condition));
        }
        if share.steps == 0 {
            let firsts = self.missing(&share.conditions, 0..self.plan.steps()).filter(|task| task.trials.start == 0);
            share.tasks = firsts.map(|task| Task { trials: 0..1, ..task }).collect();
            share.tasks.make_contiguous().order_by_key(|task| (task.series.map, task.series.entry));
        } else {
            share.tasks = self.missing(&share.conditions, 0..share.steps).collect();
        }
        while share.tasks.is_empty() && share.steps < self.plan.steps() {
            let (from, look) = (share.steps, next_look(self.plan, share.steps).unwrap_or(self.plan.steps()));
            share.steps = self.end_of_round(&share.conditions, from).min(look);
            share.tasks = self.round(&share.conditions, from..share.steps).collect();
        }
        Ok(())
    }
}
