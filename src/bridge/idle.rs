//! Keeps bots' processes between games, and adds up what the ended ones used.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{LazyLock, Mutex, MutexGuard};
use std::thread;
use std::time::Duration;

use super::process::{ExitReport, Process, Usage};
use super::program::Program;
use crate::base::Digest;

/// Two for each worker, and enough for a small class; a hundred idle interpreters would fill memory.
static IDLE_LIMIT: LazyLock<usize> =
    LazyLock::new(|| thread::available_parallelism().map_or(0, |cores| 2 * cores.get()).max(32));

/// By how much CPU time may exceed wall time: reading input and exiting happen off the clock.
const TOLERATED_RATIO: f64 = 1.15;
const TOLERATED_EXCESS: Duration = Duration::from_millis(200);

#[derive(Default)]
pub struct IdleProcesses(Mutex<Inner>);

#[derive(Default)]
struct Inner {
    /// The longest idle first.
    idle: VecDeque<Idle>,
    usage: BTreeMap<String, Usage>,
}

struct Idle {
    name: String,
    version: Digest,
    process: Process,
}

impl IdleProcesses {
    fn lock(&self) -> MutexGuard<'_, Inner> {
        self.0.lock().expect("no holder panics")
    }

    pub fn take(&self, program: &Program) -> Option<Process> {
        let idle = &mut self.lock().idle;
        let latest = idle.iter().rposition(|idle| idle.version == program.version)?;
        idle.remove(latest).map(|idle| idle.process)
    }

    /// Keeps `process` for a later game, if its bot allows that.
    pub fn put(&self, program: &Program, process: Process) {
        if program.process_per_game {
            self.account(&program.name, process.end());
            return;
        }
        let evicted = {
            let idle = &mut self.lock().idle;
            idle.push_back(Idle { name: program.name.clone(), version: program.version, process });
            if idle.len() > *IDLE_LIMIT { idle.pop_front() } else { None }
        };
        if let Some(Idle { name, process, .. }) = evicted {
            self.account(&name, process.end());
        }
    }

    pub fn account(&self, name: &str, report: ExitReport) -> ExitReport {
        let mut inner = self.lock();
        let usage = inner.usage.entry(name.to_owned()).or_default();
        usage.cpu += report.usage.cpu;
        usage.wall += report.usage.wall;
        report
    }

    pub fn close(&self) {
        let idle = std::mem::take(&mut self.lock().idle);
        thread::scope(|scope| {
            for Idle { name, process, .. } in idle {
                scope.spawn(move || self.account(&name, process.end()));
            }
        });
    }

    pub fn overworked(&self) -> Vec<(String, Usage)> {
        let excessive = |usage: &Usage| usage.cpu > usage.wall.mul_f64(TOLERATED_RATIO) + TOLERATED_EXCESS;
        let inner = self.lock();
        inner.usage.iter().filter(|(_, usage)| excessive(usage)).map(|(name, usage)| (name.clone(), *usage)).collect()
    }
}
