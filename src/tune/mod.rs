//! Searching a bot's parameters within a budget of games. Every round is an ordinary experiment in
//! the run's journal, so a search is as repeatable and as resumable as any run.

mod halving;
mod rounds;
mod space;
mod spsa;
#[cfg(test)]
mod tests;
mod trace;

use std::path::Path;
use std::sync::Arc;

use self::rounds::{Rounds, heat_games};
use self::space::Space;
use crate::base::digest::Digest;
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::params::Value;
use crate::base::random::Rng;
use crate::bridge::Bridge;
use crate::run::Journal;
use crate::spec::{Experiment, Method, Point, Tune};

const TABLE_FILE: &str = "tuned.toml";
const TRACE_FILE: &str = "tuning.csv";

/// Where candidates are measured. Games are dealt in *heats*: the fewest that give one candidate
/// its due share of every opponent and map.
trait Arena {
    /// Each candidate's mean score, higher being better, on starts that no earlier call has used.
    fn play(&mut self, candidates: &[Vec<Value>], heats: u64) -> Result<Vec<f64>>;
}

pub struct Search<'a> {
    experiment: &'a Experiment,
    tune: &'a Tune,
    heat_games: u64,
}

pub struct Tuned {
    /// The original bot against the tuned one, on the spec's own seed, which the search never uses.
    pub confirmation: Experiment,
    /// `[bots.NAME]` with the values found.
    pub bot_table: String,
}

impl<'a> Search<'a> {
    /// The search that `experiment` asks for, if any.
    pub fn new(experiment: &'a Experiment) -> Result<Option<Self>> {
        let Some(tune) = &experiment.tune else { return Ok(None) };
        let heat_games = heat_games(experiment);
        let least = heat_games * if tune.method == Method::Spsa { spsa::MIN_HEATS } else { halving::MIN_HEATS };
        if tune.games < least {
            return Err(Error::bad_input(format!(
                "{} games are too few to tune on these maps and opponents",
                tune.games
            ))
            .at(tune.place.as_ref())
            .remedy(format!("give [tune] games = {least} at the very least")));
        }
        Ok(Some(Self { experiment, tune, heat_games }))
    }

    /// The most that it plays.
    pub fn games(&self) -> u64 {
        self.tune.games / self.heat_games * self.heat_games
    }

    pub fn unit(&self) -> &'static str {
        if self.experiment.is_puzzle { "instances" } else { "games" }
    }

    /// What it will do, in a sentence.
    pub fn describe(&self) -> String {
        let method = if self.tune.method == Method::Spsa { "SPSA" } else { "successive halving" };
        let (keys, games, unit) = (self.tune.key_names().join(", "), self.games(), self.unit());
        format!("tuning {keys} by {method} in {games} {unit}, then comparing with the original on fresh seeds")
    }

    /// Plays on the current thread pool, and writes the result and its trace into `folder`.
    /// `progress` is told how many games are done.
    pub fn run(
        &self,
        bridge: &Bridge,
        journal: &Arc<Journal>,
        folder: &Path,
        progress: &(dyn Fn(u64) + Sync),
    ) -> Result<Tuned> {
        let Self { experiment, tune, heat_games } = *self;
        let space = Space::new(tune.knobs.iter().map(|knob| (&knob.span, knob.written.as_ref())));
        let mut rounds = Rounds { experiment, tune, bridge, journal, progress, trace: Vec::new() };
        let best = run_method(tune.method, &space, tune.games / heat_games, heat_games, experiment.seed, &mut rounds)?;
        let bot_table = tune.bot_table(&best)?;
        files::write_whole(&folder.join(TRACE_FILE), trace::csv(&tune.key_names(), &rounds.trace))?;
        files::write_whole(&folder.join(TABLE_FILE), &bot_table)?;

        let labelled = |label: &str, point: &Point| Point { values: vec![label.into()], ..point.clone() };
        let mut confirmation = Experiment {
            swept: vec!["settings".into()],
            points: vec![labelled("original", &experiment.points[0]), labelled("tuned", &tune.points(&[best])?[0])],
            confirm: false,
            tune: None,
            ..experiment.clone()
        };
        confirmation.resolved["tuned"] = bot_table.clone().into();
        Ok(Tuned { confirmation, bot_table })
    }
}

fn run_method(
    method: Method,
    space: &Space,
    heats: u64,
    heat_games: u64,
    seed: u64,
    arena: &mut impl Arena,
) -> Result<Vec<Value>> {
    let mut rng = Rng::new(Digest::of("tuning").and_number(seed), 0);
    match method {
        Method::Spsa => spsa::search(space, heats, &mut rng, arena),
        Method::Halving => halving::search(space, heats, heat_games, &mut rng, arena),
    }
}
