//! Outside players and solvers: programs and Python classes, run in processes of their own.

mod faults;
mod fingerprint;
mod idle;
mod kinds;
mod launch;
mod player;
mod process;
mod program;
mod protocol;
mod python;
mod solver;
mod stderr;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

pub use faults::{FAULT_LOG, excerpt};
pub use kinds::{PROCESS, PYTHON, kinds};
pub use process::ReadError;

use self::faults::FaultLog;
use self::fingerprint::Fingerprints;
use self::idle::IdleProcesses;
use self::player::OutsideBot;
use self::program::Program;
use self::solver::OutsideSolver;
pub use self::stderr::Echo;
use crate::base::{Digest, Params, Result};
use crate::problem::{Bot, Budget, ConfiguredBot, Game, Puzzle, Solver};

/// How often a wait looks for Ctrl-C.
pub const WATCH_INTERVAL: Duration = Duration::from_millis(50);

/// A bot's code and data, by name.
pub type Files = Vec<(String, Digest)>;

/// What the outside bots of one run share. Clones are handles to the same thing.
#[derive(Clone)]
pub struct Bridge(Arc<Shared>);

struct Shared {
    seed: u64,
    move_timeout: Duration,
    echo: Option<Echo>,
    /// `None` when no game is stored, so that no identity is needed.
    fingerprints: Option<Fingerprints>,
    idle: IdleProcesses,
    log: FaultLog,
}

impl Bridge {
    pub fn new(seed: u64, move_timeout: Duration) -> Self {
        Self::with(seed, move_timeout, Some(Fingerprints::default()), None)
    }

    /// For games that are not stored: it hashes no files, and hands what bots print to `echo`.
    pub fn casual(seed: u64, move_timeout: Duration, echo: Option<Echo>) -> Self {
        Self::with(seed, move_timeout, None, echo)
    }

    fn with(seed: u64, move_timeout: Duration, fingerprints: Option<Fingerprints>, echo: Option<Echo>) -> Self {
        Self(Arc::new(Shared {
            seed,
            move_timeout,
            echo,
            fingerprints,
            idle: IdleProcesses::default(),
            log: FaultLog::default(),
        }))
    }

    /// A bot of one of [`kinds`]. Nothing is started before its first game.
    pub fn entrant<G: Game>(&self, name: &str, kind: &str, params: &Params) -> Result<ConfiguredBot<G>> {
        let (program, files) = self.program(G::NAME, name, kind, params)?;
        let (bridge, program) = (self.clone(), Arc::new(program));
        let factory = move || Box::new(OutsideBot::new(bridge.clone(), program.clone())) as Box<dyn Bot<G>>;
        Ok(ConfiguredBot { factory: Box::new(factory), files })
    }

    pub fn solver<P: Puzzle>(&self, name: &str, params: &Params) -> Result<(Box<dyn Solver<P>>, Files)> {
        let (program, files) = self.program(P::NAME, name, PROCESS, params)?;
        Ok((Box::new(OutsideSolver { bridge: self.clone(), program }), files))
    }

    /// Starts a bot or solver once. The error's message says in one line why it cannot play.
    pub fn check(&self, game: &str, name: &str, kind: &str, params: &Params) -> Result<()> {
        let (program, _) = self.program(game, name, kind, params)?;
        player::check(self, &program).map_err(|error| error.at(params.place.as_ref()))
    }

    /// Keeps the fault log in the file `path`. Call it once all bots are built: what the file says
    /// about those that have not changed is kept, as their games are.
    pub fn log_to(&self, path: &Path) {
        self.0.log.keep_in(path);
    }

    /// The first faults of each bot, with their tracebacks.
    pub fn faults(&self) -> String {
        self.0.log.text()
    }

    /// Ends every idle process, and returns what the user should be warned of.
    pub fn finish(&self) -> Vec<String> {
        self.0.idle.close();
        let mut warnings = self.0.fingerprints.as_ref().map(Fingerprints::warnings).unwrap_or_default();
        warnings.extend(self.0.idle.overworked().into_iter().map(|(name, usage)| {
            format!(
                "{name} used {:.1} s of CPU time in {:.1} s on its clock, so it runs threads or thinks in its \
                 opponent's time: limit it to one thread for a fair result",
                usage.cpu.as_secs_f64(),
                usage.wall.as_secs_f64()
            )
        }));
        warnings.extend(self.0.log.warning());
        warnings
    }

    /// The bots whose CPU time exceeded their wall time; complete after [`Self::finish`].
    pub fn overworked(&self) -> Vec<String> {
        self.0.idle.overworked().into_iter().map(|(name, _)| name).collect()
    }

    fn program(&self, game: &str, name: &str, kind: &str, params: &Params) -> Result<(Program, Files)> {
        let mut program = Program::new(game, name, kind, params, self.0.seed)?;
        let files = match &self.0.fingerprints {
            Some(fingerprints) => fingerprints.of(&program.sources, params)?,
            None => Vec::new(),
        };
        program.version = files.iter().fold(program.version, |version, (file, hash)| version.and(file).and(hash));
        self.0.log.expect(program.version);
        Ok((program, files))
    }

    /// The time for one move or answer, without the margin.
    fn allowance(&self, budget: Budget) -> Duration {
        match budget {
            Budget::Time(time) => time,
            Budget::Nodes(_) => self.0.move_timeout,
        }
    }
}
