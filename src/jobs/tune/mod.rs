//! Searching a bot's parameters within a budget of games. Every round is an ordinary experiment in
//! the run's journal, so a search is as repeatable and as resumable as any run.

mod halving;
mod rounds;
mod space;
mod spsa;
mod start;
#[cfg(test)]
mod tests;
mod trace;

use std::path::Path;
use std::sync::Arc;

use self::rounds::{Rounds, batch_games};
use self::space::SearchSpace;
use crate::outside::Bridge;
use crate::run::Journal;
use crate::spec::{Experiment, SearchTrace, StopRule, SweepPoint, Tune, TuneMethod, TunedRange};
use crate::{Digest, Error, EventSink, Outputs, Result, Rng, Value, numbers};

const TRACE_FILE: &str = "tuning.csv";

/// Where candidates are measured. A *batch* is the fewest games that give one candidate
/// an equal share of every opponent and map.
trait Scorer {
    /// Each candidate's mean score, higher being better, on starts that no earlier call has used.
    fn play(&mut self, candidates: &[Vec<Value>], batches: u64) -> Result<Vec<f64>>;
    /// Notes that the latest candidates were nudges from `centre`.
    fn note_centre(&mut self, _centre: Vec<Value>) {}
}

pub struct Tuning<'a> {
    experiment: &'a Experiment,
    tune: &'a Tune,
    batch_games: u64,
}

impl<'a> Tuning<'a> {
    /// The search that `experiment` asks for, if any.
    pub fn new(experiment: &'a Experiment) -> Result<Option<Self>> {
        let Some(tune) = &experiment.tune else { return Ok(None) };
        let batch_games = batch_games(experiment);
        let least =
            batch_games * if tune.method == TuneMethod::Spsa { spsa::MIN_BATCHES } else { halving::MIN_BATCHES };
        if tune.games < least {
            return Err(Error::bad_input(format!(
                "{} games are too few to tune on these maps and opponents",
                tune.games
            ))
            .at(tune.place.as_ref())
            .remedy(format!("give [tune] games = {least} at the very least")));
        }
        Ok(Some(Self { experiment, tune, batch_games }))
    }

    /// The most that it plays.
    pub fn games(&self) -> u64 {
        self.tune.games / self.batch_games * self.batch_games
    }

    /// What it will do, in a sentence.
    pub fn describe(&self) -> String {
        let method = self.method_name();
        let (keys, games, unit) =
            (self.tune.key_names().join(", "), self.games(), self.experiment.problem.trial.words.games);
        format!("tuning {keys} by {method} in {games} {unit}, then comparing with the original on fresh seeds")
    }

    /// For the Method of the report.
    fn method_paragraph(&self, start: &[Value], best: &[Value]) -> String {
        let keys = self.tune.key_names().into_iter().zip(&self.tune.keys).zip(start.iter().zip(best));
        let keys = keys.map(|((name, key), (start, best))| {
            let range = match &key.values {
                TunedRange::Numbers { from, to, .. } => format!("from {from} to {to}"),
                TunedRange::Choices(values) => format!("among {}", Value::from(values.clone())),
            };
            let original = key.written.as_ref().unwrap_or(start);
            format!("{name} {range}, originally {original} and tuned to {best}")
        });
        let (method, games, unit) =
            (self.method_name(), numbers::count(self.games()), self.experiment.problem.trial.words.games);
        format!(
            "The tuning used {method} on {games} {unit}, with other seeds than those compared here. It searched {}.",
            keys.collect::<Vec<_>>().join("; ")
        )
    }

    fn method_name(&self) -> &'static str {
        if self.tune.method == TuneMethod::Spsa { "SPSA" } else { "successive halving" }
    }

    /// Plays on the current thread pool, and writes its trace into `folder`. Returns
    /// the experiment of the original bot against the tuned one, on the spec's own seed, which the search never uses.
    pub fn run(
        &self,
        bridge: &Bridge,
        journal: &Arc<Journal>,
        folder: Option<&Path>,
        events: &EventSink<'_>,
    ) -> Result<Experiment> {
        let Self { experiment, tune, batch_games } = *self;
        let start = start::values(experiment, tune, bridge)?;
        let space = SearchSpace::new(tune.keys.iter().zip(&start).map(|(key, start)| (&key.values, start.as_ref())));
        let mut rounds = Rounds { experiment, tune, bridge, journal, events, total: self.games(), trace: Vec::new() };
        let best = run_method(tune.method, &space, tune.games / batch_games, batch_games, experiment.seed, &mut rounds);
        bridge.set_round(None);
        let best = best?;
        let bot_table = tune.bot_table(&best)?;
        if let Some(folder) = folder {
            Outputs::new(folder, events).write(TRACE_FILE, trace::csv(&tune.key_names(), &rounds.trace))?;
        }

        let method = self.method_paragraph(&space.values(&space.start), &best);
        let search = SearchTrace {
            keys: tune.key_names(),
            is_halving: tune.method == TuneMethod::Halving,
            // JSON has no other numbers.
            measurements: rounds.trace.into_iter().filter(|measured| measured.score.is_finite()).collect(),
            best: best.clone(),
        };
        let labelled = |label: &str, point: &SweepPoint| SweepPoint { values: vec![label.into()], ..point.clone() };
        let mut confirmation = Experiment {
            swept: vec!["settings".into()],
            points: vec![labelled("original", &experiment.points[0]), labelled("tuned", &tune.points(&[best])?[0])],
            confirm: false,
            stop: experiment.stop.filter(|rule| *rule != StopRule::Race),
            tune: None,
            search: Some(search),
            ..experiment.clone()
        };
        confirmation.resolved["tuned"] = bot_table.into();
        confirmation.resolved["untuned"] = tune.bot_table(&[])?.into();
        confirmation.resolved["tuning"] = method.into();
        Ok(confirmation)
    }
}

fn run_method(
    method: TuneMethod,
    space: &SearchSpace,
    batches: u64,
    batch_games: u64,
    seed: u64,
    scorer: &mut impl Scorer,
) -> Result<Vec<Value>> {
    let mut rng = Rng::new(Digest::of("tuning").and_number(seed), 0);
    match method {
        TuneMethod::Spsa => spsa::search(space, batches, &mut rng, scorer),
        TuneMethod::Halving => halving::search(space, batches, batch_games, &mut rng, scorer),
    }
}
