//! What outside bots and the lab tell each other about the trial that a thread is playing. The
//! referee between them knows only moves and faults, so this goes around it.

use std::cell::RefCell;
use std::collections::BTreeMap;

use super::faults::FaultEntry;
use super::process::ExitReport;
use super::starvation::Thinking;
use crate::os::process::was_killed;
use crate::{Error, Result};

/// How often a trial is played before a machine that starves a bot ends the run.
const TRIES_IF_STARVED: u32 = 3;

thread_local! {
    static CURRENT: RefCell<Option<Supervision>> = const { RefCell::new(None) };
}

/// The trials of one group may share a process.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Group {
    /// Python's.
    pub hash_seed: u32,
    /// A process that has seen a withheld map could show it in a traceback on a public one.
    pub withheld: bool,
    /// Whether the trial only checks what another hash seed changes.
    pub is_check: bool,
}

impl Group {
    pub fn public(hash_seed: u32) -> Self {
        Self { hash_seed, ..Self::default() }
    }
}

#[derive(Default)]
struct Supervision {
    group: Group,
    faults: Vec<FaultEntry>,
    /// The latest fault, until [`keep_fault`] is told where it came.
    latest: Option<FaultEntry>,
    failure: Option<Error>,
    /// Whether a bot was killed by a signal that the lab did not send.
    killed: bool,
    /// The bot that was killed while the system was out of memory.
    out_of_memory: Option<String>,
    /// Of the bots whose clocks run on while the machine holds them up, by name.
    thinking: BTreeMap<String, Thinking>,
}

impl Supervision {
    fn starved(&self) -> Option<Error> {
        self.thinking.iter().find_map(|(bot, thinking)| thinking.error(bot))
    }
}

/// Plays one trial of `group`, and returns the bots' first faults with its result.
///
/// A failure of the machine is an error, whatever `play` made of it. If a bot is killed from outside, `play` is
/// called once more: only a death that repeats is the bot's own. A trial in which a bot was starved is played again too.
pub fn supervise<T>(group: Group, mut play: impl FnMut() -> Result<T>) -> Result<(T, Vec<FaultEntry>)> {
    let mut result = None;
    let faults = watch(group, &mut || play().map(|played| result = Some(played)))?;
    Ok((result.expect("the last attempt has succeeded"), faults))
}

fn watch(group: Group, play: &mut dyn FnMut() -> Result<()>) -> Result<Vec<FaultEntry>> {
    let mut attempt = || {
        CURRENT.set(Some(Supervision { group, ..Supervision::default() }));
        (play(), CURRENT.take().unwrap_or_default())
    };
    let (mut played, mut trial) = attempt();
    if trial.killed && trial.failure.is_none() {
        (played, trial) = attempt();
    }
    for _ in 1..TRIES_IF_STARVED {
        if played.is_ok() && trial.starved().is_some() {
            (played, trial) = attempt();
        }
    }
    let starved = trial.starved().filter(|_| played.is_ok());
    let out_of_memory = trial.out_of_memory.map(|bot| {
        Error::failed(format!("the machine ran out of memory, and the system killed {bot}")).remedy(
            "lower --threads, or set memory_mb so that a greedy bot is at fault itself; the games so far are kept",
        )
    });
    trial.failure.or(out_of_memory).or(starved).map_or_else(|| played.map(|()| trial.faults), Err)
}

pub(super) fn group() -> Option<Group> {
    CURRENT.with_borrow(|trial| trial.as_ref().map(|trial| trial.group))
}

fn update(change: impl FnOnce(&mut Supervision)) {
    CURRENT.with_borrow_mut(|trial| trial.as_mut().map(change));
}

/// Voids the trial and ends the run.
pub(super) fn fail(error: &Error) {
    update(|trial| _ = trial.failure.get_or_insert_with(|| error.clone()));
}

pub(super) fn note_fault(entry: FaultEntry) {
    update(|trial| trial.latest = Some(entry));
}

/// Keeps the fault that an outside bot has just had, if any, with its [place](FaultEntry::place). Returns its cause.
pub fn keep_fault(place: Option<(u8, u32)>) -> Option<String> {
    const MOST_CHARS: usize = 200;
    let mut entry = CURRENT.with_borrow_mut(|trial| trial.as_mut()?.latest.take())?;
    entry.place = place;
    update(|trial| entry.add_to(&mut trial.faults));
    Some(entry.cause_and_detail().0.chars().take(MOST_CHARS).collect())
}

pub(super) fn note_thinking(bot: &str, add: impl FnOnce(&mut Thinking)) {
    update(|trial| add(trial.thinking.entry(bot.to_owned()).or_default()));
}

pub(super) fn note_exit(bot: &str, exit: &ExitReport) {
    if exit.status.is_some_and(was_killed) {
        update(|trial| (trial.killed, trial.out_of_memory) = (true, exit.memory_ran_out.then(|| bot.to_owned())));
    }
}
