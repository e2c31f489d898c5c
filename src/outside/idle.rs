//! Keeps bots' processes between games, as far as memory and the limit on open files allow.

use std::collections::VecDeque;
use std::sync::{Arc, LazyLock};
use std::thread;

use super::process::Process;
use super::program::Program;
use super::supervision::Group;
use crate::os::limits;

/// Its three pipes, its guard and its tracer.
const FILES_PER_PROCESS: usize = 5;
/// For the journal, the outputs and the starting of processes.
const SPARE_FILES: usize = 32;
const MOST_PROCESSES: usize = 256;
const MOST_MEMORY: u64 = 1 << 30;

/// Two for each thread. So many are kept whatever their size, or every game would start its bots anew.
static IN_PLAY: LazyLock<usize> = LazyLock::new(|| thread::available_parallelism().map_or(2, |cores| 2 * cores.get()));
static COUNT_LIMIT: LazyLock<usize> = LazyLock::new(|| {
    let affordable = limits::open_files().saturating_sub(SPARE_FILES) / FILES_PER_PROCESS;
    affordable.saturating_sub(*IN_PLAY).clamp(2, MOST_PROCESSES.max(*IN_PLAY))
});
static MEMORY_LIMIT: LazyLock<u64> =
    LazyLock::new(|| limits::available_memory().map_or(MOST_MEMORY, |bytes| MOST_MEMORY.min(bytes / 4)));

pub struct Idle {
    pub program: Arc<Program>,
    pub process: Process,
    /// Whether its round of a tuning is over.
    pub is_released: bool,
}

/// The longest idle first.
#[derive(Default)]
pub struct IdleProcesses(VecDeque<Idle>);

impl IdleProcesses {
    /// A process for `program`: its own of `group`, or else a released one of its family, or else the longest idle that
    /// it would replace.
    pub fn take(&mut self, program: &Program, group: Group) -> Option<Idle> {
        let fitting = self.0.iter().rposition(|idle| idle.program.id == program.id && idle.process.group == group);
        let is_inherited = |idle: &Idle| {
            idle.is_released
                && program.family.is_some_and(|family| idle.program.family == Some(family))
                && idle.process.group.withheld == group.withheld
        };
        let fitting = fitting.or_else(|| self.0.iter().position(is_inherited));
        // A bot has one process each for public maps, withheld ones and checks, unless it is too large to be kept twice.
        let role = |group: Group| (group.withheld, group.is_check);
        let is_replaced = |Idle { program: owner, process, .. }: &mut Idle| {
            owner.id == program.id
                && (role(process.group) == role(group) || process.child.resident() > *MEMORY_LIMIT / 4)
        };
        let index = fitting.or_else(|| self.0.iter_mut().position(is_replaced))?;
        self.0.remove(index)
    }

    pub fn release(&mut self) {
        self.0.iter_mut().for_each(|idle| idle.is_released = true);
    }

    /// Returns those that have to make room.
    pub fn put(&mut self, idle: Idle) -> Vec<Idle> {
        self.0.push_back(idle);
        let mut evicted = Vec::new();
        while self.0.len() > *COUNT_LIMIT || (self.0.len() > *IN_PLAY && self.memory() > *MEMORY_LIMIT) {
            evicted.extend(self.0.pop_front());
        }
        evicted
    }

    pub fn take_all(&mut self) -> Vec<Idle> {
        std::mem::take(&mut self.0).into()
    }

    pub fn memory(&mut self) -> u64 {
        self.0.iter_mut().map(|idle| idle.process.child.resident()).sum()
    }
}
