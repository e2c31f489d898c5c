//! An outside bot's table, turned into what to run and how to talk to it.

use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::deadline::Clock;
use super::files::{BotFiles, Sources, Uses};
use super::kinds::{PYTHON, time_scale};
use super::launch::Launch;
use super::protocol::Protocol;
use super::sandbox::Scratch;
use super::{Bridge, command, python};
use crate::engine::Adapters;
use crate::engine::ProblemInfo;
use crate::os::trace::{Access, Observer};
use crate::{Digest, Params, Result, Value};

/// The time to start for a bot that says when it is ready, so that only a broken one uses it up.
const START_TIMEOUT: Duration = Duration::from_secs(20);
/// The extra time for the first answer of a program that has no handshake.
const CONTEST_START_TIMEOUT: Duration = Duration::from_secs(2);

/// How often a bot gets another of Python's hash seeds, which fix the order of its sets of strings.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum HashSeeds {
    PerGame,
    /// A process can have only one, and may be slow to start, so groups of games share it.
    PerGroup,
    One,
}

pub struct Program {
    /// Stands for the game, the name and the table.
    pub id: Digest,
    /// The same for the candidates of a tuning that can take over each other's processes.
    pub(super) family: Option<Digest>,
    pub files: BotFiles,
    pub hash_seeds: HashSeeds,
    pub name: String,
    pub(super) game: String,
    pub(super) adapters: Adapters,
    pub(super) launch: Launch,
    /// `None` for a solver.
    pub(super) protocol: Option<Protocol>,
    pub(super) process_per_game: bool,
    pub(super) clock: Clock,
    pub(super) time_scale: f64,
    pub(super) margin: Duration,
    pub(super) start_timeout: Duration,
    /// Its answers so far, and the time that they took.
    pub(super) answered: Mutex<(u32, Duration)>,
}

/// What differs between the kinds of outside bot.
pub(super) struct Parts {
    pub launch: Launch,
    pub sources: Sources,
    pub protocol: Option<Protocol>,
    pub warnings: Vec<String>,
}

impl Program {
    pub(super) fn id_of(game: &str, name: &str, kind: &str, params: &Params) -> Digest {
        Digest::of(game).and(name).and(kind).and(params.canonical())
    }

    pub(super) fn new(bridge: &Bridge, game: &ProblemInfo, name: &str, kind: &str, params: &Params) -> Result<Self> {
        let (id, adapters) = (Self::id_of(game.name, name, kind, params), game.adapters.unwrap_or(Adapters::NONE));
        let params = &bridge.0.checkouts.relocate(kind, params)?;
        let Parts { launch, sources, protocol, mut warnings } = if kind == PYTHON {
            python::prepare(bridge, id, adapters, params)?
        } else {
            command::prepare(bridge, adapters, params)?
        };
        let handshake = protocol.as_ref().is_some_and(Protocol::has_handshake);
        let greets = protocol.as_ref().is_some_and(Protocol::greets);
        let restart = params.get("restart").and_then(Value::as_text);
        let process_per_game = !handshake || restart == Some("game");
        let hash_seeds = if process_per_game {
            HashSeeds::PerGame
        } else if kind != PYTHON && !launch.may_run_python() {
            HashSeeds::One
        } else if restart == Some("never") {
            warnings.push(
                "restart = \"never\" keeps one order of Python's sets for the whole run: if the bot breaks ties by \
                 that order, its intervals are too narrow"
                    .into(),
            );
            HashSeeds::One
        } else {
            HashSeeds::PerGroup
        };
        let listing = bridge.0.disk.as_ref().map(|_| sources.list(params, launch.can_be_traced())).transpose()?;
        let mut listing = listing.unwrap_or_default();
        warnings.extend(listing.warning.take());
        warnings.into_iter().for_each(|warning| bridge.warn(format!("{name}: {warning}")));
        let time_scale = time_scale(params);
        let is_on_cpu_time = time_scale > 1.0 || params.get("clock").and_then(Value::as_text) == Some("cpu");
        let mut files = BotFiles::new(name, id, &sources.root, listing, bridge.0.disk.clone().unwrap_or_default());
        let can_reload = kind == PYTHON && launch.sandbox.is_none() && bridge.state().round_seed.is_some();
        let family = can_reload.then(|| Self::id_of(game.name, name, kind, &python::without_settings(params)));
        if let Some(family) = family {
            files.uses = bridge.state().families.entry(family).or_insert_with(Uses::shared).clone();
        }
        Ok(Self {
            id,
            family,
            files,
            hash_seeds,
            name: name.to_owned(),
            game: game.name.to_owned(),
            adapters,
            launch,
            protocol,
            process_per_game,
            clock: if is_on_cpu_time { Clock::Cpu } else { Clock::Wall },
            time_scale,
            answered: Mutex::default(),
            margin: params.duration("margin"),
            start_timeout: match params.get("start_timeout") {
                Some(_) => params.duration("start_timeout"),
                None if greets => START_TIMEOUT,
                None => CONTEST_START_TIMEOUT,
            },
        })
    }

    /// In a sandbox, a file of the copy stands for its original. What is refused or written there is no part of the bot.
    pub(super) fn observer(&self, scratch: Option<&Scratch>) -> Option<Observer> {
        let observer = self.files.observer(scratch.map_or(&[], |scratch| &scratch.copied))?;
        let Some((sandbox, scratch)) = self.launch.sandbox.clone().zip(scratch) else { return Some(observer) };
        let top = scratch.top.clone();
        Some(Arc::new(move |path: &Path, access| {
            let original = Path::new("/").join(path.strip_prefix(&top).unwrap_or(path));
            if access != Access::Write && sandbox.admits(&original) {
                observer(&original, access);
            }
        }))
    }

    /// The mean of its answers so far.
    pub fn time_per_answer(&self) -> Option<Duration> {
        let (answers, time) = *super::lock(&self.answered);
        time.checked_div(answers)
    }

    pub(super) fn count_answer(&self, took: Duration) {
        let mut answered = super::lock(&self.answered);
        *answered = (answered.0.saturating_add(1), answered.1 + took);
    }

    /// Where it runs.
    pub fn folder(&self) -> &Path {
        &self.launch.folder
    }

    pub(super) fn protocol(&self) -> &Protocol {
        self.protocol.as_ref().expect("only solvers have no protocol")
    }
}
