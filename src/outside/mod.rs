//! Outside players and solvers: programs and Python classes, run in processes of their own.

mod command;
mod deadline;
mod faults;
mod files;
mod idle;
mod kinds;
mod launch;
mod player;
mod process;
mod program;
mod protocol;
mod python;
mod revision;
mod sandbox;
mod socket;
mod solver;
mod startup;
mod starvation;
mod stderr;
mod stopwatch;
mod supervision;

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;
use std::time::{Duration, Instant};

pub use command::named_paths;
pub use faults::{ENTRIES_PER_BOT_AND_FAULT, FAULT_LOG, FaultEntry, excerpt, log_text, split_traceback};
pub use files::{FileRecord, conflict, is_current, own_files};
pub use kinds::{PROCESS, PYTHON, TIME_SCALE, common_keys, kinds, time_scale};
pub use process::ReadError;
pub use program::{HashSeeds, Program};
pub use python::Interpreter;
pub use revision::{Commit, REVISION, WORKING_TREE};
pub use sandbox::{MEMORY_MB, PrivatePaths, check as check_sandbox};
pub use stderr::Echo;
pub use supervision::{Group, keep_fault, supervise};

use self::faults::FaultDetail;
use self::files::Disk;
use self::idle::{Idle, IdleProcesses};
use self::player::OutsideBot;
use self::process::{ExitReport, Process, Usage};
use self::solver::OutsideSolver;
use self::starvation::Thinking;
use crate::engine::ProblemInfo;
use crate::engine::{Bot, BotFactory, Budget, Game, MoveTime, Puzzle, Solver};
use crate::{Digest, Params, Result, Rng, Value, cancel};

/// How often a wait looks for Ctrl-C.
pub const WATCH_INTERVAL: Duration = Duration::from_millis(50);

/// A bot's code and data, by name.
pub type Files = Vec<(String, Digest)>;

/// By how much CPU time may exceed wall time: reading input and exiting happen off the clock.
const TOLERATED_RATIO: f64 = 1.15;
const TOLERATED_EXCESS: Duration = Duration::from_millis(200);

/// What the outside bots of one run share. Clones are handles to the same thing.
#[derive(Clone)]
pub struct Bridge(Arc<Shared>);

struct Shared {
    seed: u64,
    /// For games outside any group.
    hash_seed: u32,
    move_timeout: Duration,
    echo: Option<Echo>,
    /// `None` when no game is stored, so that no bot's files need to be followed.
    disk: Option<Arc<Disk>>,
    scratch: python::Scratch,
    checkouts: revision::Checkouts,
    private: PrivatePaths,
    installations: sandbox::Installations,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    programs: HashMap<Digest, Arc<Program>>,
    idle: IdleProcesses,
    /// Python's hash seed in the present round of a tuning.
    round_seed: Option<u32>,
    /// By [`Program::family`].
    families: HashMap<Digest, files::Uses>,
    /// Of the processes that have ended, by their program.
    usage: BTreeMap<Digest, Usage>,
    /// Of the programs whose clocks run on while the machine holds them up.
    thinking: BTreeMap<Digest, Thinking>,
    faults: Vec<FaultEntry>,
    /// Each with whether it has been handed out.
    warnings: BTreeMap<String, bool>,
}

/// Python's hash seed for one group of a run's games.
pub fn hash_seed(seed: u64, group: u32, confirmation: bool) -> u32 {
    Rng::new(Digest::of("hash seed").and_number(seed).and([confirmation.into()]), group.into()).next_u32()
}

impl Bridge {
    pub fn new(seed: u64, move_timeout: Duration) -> Self {
        Self::with(seed, move_timeout, Some(Arc::default()), None)
    }

    /// For games that are not stored: it follows no files, and hands what bots print to `echo`.
    pub fn unrecorded(seed: u64, move_timeout: Duration, echo: Option<Echo>) -> Self {
        Self::with(seed, move_timeout, None, echo)
    }

    fn with(seed: u64, move_timeout: Duration, disk: Option<Arc<Disk>>, echo: Option<Echo>) -> Self {
        let (hash_seed, scratch, state) = (hash_seed(seed, 0, false), Default::default(), Mutex::default());
        let (private, installations, checkouts) = Default::default();
        Self(Arc::new(Shared {
            seed,
            hash_seed,
            move_timeout,
            echo,
            disk,
            scratch,
            checkouts,
            private,
            installations,
            state,
        }))
    }

    /// Keeps `private` from the bots in sandboxes. Call it on a new bridge.
    #[must_use]
    pub fn hiding(mut self, private: PrivatePaths) -> Self {
        Arc::get_mut(&mut self.0).expect("a new bridge has one handle").private = private;
        self
    }

    /// The bot or solver with this table. Nothing is started.
    pub fn program(&self, game: &ProblemInfo, name: &str, kind: &str, params: &Params) -> Result<Arc<Program>> {
        let id = Program::id_of(game.name, name, kind, params);
        if let Some(known) = self.state().programs.get(&id) {
            return Ok(known.clone());
        }
        let program = Arc::new(Program::new(self, game, name, kind, params)?);
        Ok(self.state().programs.entry(id).or_insert(program).clone())
    }

    pub fn bot<G: Game>(&self, program: Arc<Program>) -> impl BotFactory<G> + use<G> {
        let bridge = self.clone();
        move || Box::new(OutsideBot::new(bridge.clone(), program.clone())) as Box<dyn Bot<G>>
    }

    pub fn solver<P: Puzzle>(&self, program: Arc<Program>) -> Box<dyn Solver<P>> {
        Box::new(OutsideSolver { bridge: self.clone(), program })
    }

    /// Starts a bot or solver once. If it is at fault, the error is bad input, and says why in one line.
    pub fn check(&self, game: &ProblemInfo, name: &str, kind: &str, params: &Params) -> Result<()> {
        let program = self.program(game, name, kind, params)?;
        startup::check(self, &program).map(drop).map_err(|error| error.at(params.place.as_ref()))
    }

    /// The values that a Python bot's own code gives to `keys`, such as `constants.DEPTH`, where a spec could hold them.
    pub fn own_values(
        &self,
        game: &ProblemInfo,
        name: &str,
        params: &Params,
        keys: &[String],
    ) -> Result<Vec<Option<Value>>> {
        let asking = params.clone().with(python::ASKED, keys.iter().map(|key| Value::from(&**key)).collect::<Vec<_>>());
        let program = Arc::new(Program::new(self, game, name, PYTHON, &asking)?);
        let reply = startup::check(self, &program).map_err(|error| error.at(params.place.as_ref()))?;
        Ok(keys.iter().map(|key| serde_json::from_value(reply["own"][key].clone()).ok()).collect())
    }

    /// Begins a round of a tuning, which is played under `hash_seed`, or ends the last. The candidates of earlier rounds
    /// leave their processes to the new ones.
    pub fn set_round(&self, hash_seed: Option<u32>) {
        let mut state = self.state();
        state.round_seed = hash_seed;
        state.idle.release();
    }

    pub fn programs(&self) -> Vec<Arc<Program>> {
        self.state().programs.values().cloned().collect()
    }

    /// The bytes that the bots hold which are not playing.
    pub fn idle_memory(&self) -> u64 {
        self.state().idle.memory()
    }

    /// The first faults of each bot, with their tracebacks.
    pub fn faults(&self) -> String {
        log_text(&self.state().faults)
    }

    /// What the user should be warned of, and has not been yet.
    pub fn take_warnings(&self) -> Vec<String> {
        let warnings = &mut self.state().warnings;
        warnings.iter_mut().filter_map(|(text, told)| (!std::mem::replace(told, true)).then(|| text.clone())).collect()
    }

    /// A warning for each bot that a busy machine may have weakened.
    pub fn take_starved(&self) -> Vec<(Arc<Program>, String)> {
        let mut state = self.state();
        let thinking = std::mem::take(&mut state.thinking).into_iter();
        let programs = thinking.filter_map(|(id, thinking)| Some((state.programs.get(&id)?, thinking)));
        programs.filter_map(|(program, thinking)| Some((program.clone(), thinking.warning(&program.name)?))).collect()
    }

    /// Ends every idle process. Returns a warning for each bot whose CPU time exceeded its wall time.
    pub fn finish(&self) -> Vec<(Arc<Program>, String)> {
        self.end_idle();
        let mut state = self.state();
        let usage = std::mem::take(&mut state.usage).into_iter();
        let excessive = usage.filter(|(_, used)| used.cpu > used.wall.mul_f64(TOLERATED_RATIO) + TOLERATED_EXCESS);
        let warning = |(id, used): (Digest, Usage)| {
            let (program, cpu, wall) = (state.programs.get(&id)?, used.cpu.as_secs_f64(), used.wall.as_secs_f64());
            let warning = format!(
                "{} used {cpu:.1} s of CPU time in {wall:.1} s on its clock, so it runs threads or helpers, or \
                 thinks in its opponent's time: limit it to one thread for a fair result",
                program.name
            );
            Some((program.clone(), warning))
        };
        excessive.filter_map(warning).collect()
    }

    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.0.state)
    }

    pub fn warn(&self, warning: String) {
        self.state().warnings.entry(warning).or_default();
    }

    /// The time for one move or answer, without the margin.
    fn allowance(&self, budget: Budget) -> Duration {
        match budget {
            Budget::Time(time) => time,
            Budget::Nodes(_) => self.0.move_timeout,
        }
    }

    /// For an answer that was asked for at `asked`, of a bot that may go by the wall.
    fn note_thinking(&self, program: &Program, asked: Instant, took: Option<MoveTime>, allowance: Duration) {
        if let Some(took) = took.filter(|_| program.clock == deadline::Clock::Wall) {
            let (elapsed, own) = (asked.elapsed(), took.wall);
            supervision::note_thinking(&program.name, |thinking| thinking.add(elapsed, own, allowance));
            self.state().thinking.entry(program.id).or_default().add(elapsed, own, allowance);
        }
    }

    fn note_fault(&self, program: &Program, detail: &FaultDetail, question: &str) {
        if !cancel::requested() {
            let entry = FaultEntry::new(program, detail, question);
            entry.add_to(&mut self.state().faults);
            supervision::note_fault(entry);
        }
    }

    /// Counts what a process used that has ended in the middle of its work.
    fn note_exit(&self, program: &Program, exit: ExitReport) -> ExitReport {
        supervision::note_exit(&program.name, &exit);
        self.count(program, exit.usage);
        exit
    }

    fn count(&self, program: &Program, used: Usage) {
        let mut state = self.state();
        let total = state.usage.entry(program.id).or_default();
        (total.cpu, total.wall) = (total.cpu + used.cpu, total.wall + used.wall);
    }

    fn retire(&self, program: &Program, process: Process) {
        self.count(program, process.end().usage);
    }

    /// Keeps `process` for a later game, if its bot allows that.
    fn keep(&self, program: &Arc<Program>, process: Process) {
        if program.process_per_game {
            return self.retire(program, process);
        }
        let evicted = self.state().idle.put(Idle { program: program.clone(), process, is_released: false });
        evicted.into_iter().for_each(|idle| self.retire(&idle.program, idle.process));
    }

    fn end_idle(&self) {
        let idle = self.state().idle.take_all();
        thread::scope(|scope| {
            for Idle { program, process, .. } in idle {
                // Without a thread to wait for it, the process is killed at once.
                let _ = thread::Builder::new().spawn_scoped(scope, move || {
                    self.retire(&program, process);
                });
            }
        });
    }
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("no holder panics")
}
