//! Policy iteration: play by search with the best value function so far, fit a new one to those
//! games, and promote it if it wins its match.

use super::checkpoint::{self, Checkpoint};
use super::curve::{self, Iteration};
use super::proofs::Proofs;
use super::setup::{self, SELF, Training};
use super::targets::{self, GameSamples};
use super::{MODEL_FILE, TrainingJob, fit};
use crate::engine::BotFactory;
use crate::engine::learn::{self, Network};
use crate::games::lightcycle::eval::model::{self, About, AboutValue, Model};
use crate::games::lightcycle::eval::{Learned, features};
use crate::games::lightcycle::game::GridGame;
use crate::spec::TomlTable;
use crate::{Digest, Error, Param, Params, Result, Rng};

pub const METHOD: &str = "policy_iteration";
/// The evaluation that strength is measured against, in the learner's own search.
const BENCHMARK_EVAL: &str = "voronoi";

pub fn keys() -> Vec<Param> {
    let shared = setup::keys().with_default("iterations", 10).with_default("games", 2000);
    let own = [
        Param::int("snapshots", 1..=100, "In self-play, how many of the last promoted networks take turns").or(3),
        Param::int("match_games", 2..=1_000_000, "Games between a new network and the best so far").or(1000),
        Param::float("promote", 0.0..=1.0, "The win rate that a new network must exceed in them").or(0.5),
        Param::int("proof_nodes", 0..=1_000_000_000, "Nodes that the exact solver may spend on each position's target"),
        Param::flag("export", "Write each iteration's positions and targets as CSV").or(false),
    ];
    [shared.with_default("epsilon", 0.02).with_default("opponent", SELF).params, own.into()].concat()
}

pub fn network_keys() -> Vec<Param> {
    vec![
        Param::int("hidden", 0..=Learned::WIDEST as i64, "adam: units of the hidden layer, or 0 for none").or(32),
        Param::int("second_hidden", 0..=Learned::WIDEST as i64, "adam: units of another, or 0 for none").or(0),
        Param::flag("chambers", "Measure the tree of chambers too, which is slower and tells more").or(false),
        Param::text("model", "A value model to start from: a file from lab train, or a bundled model's name"),
    ]
}

struct PolicyIteration<'a, G: GridGame> {
    training: Training<'a, G>,
    about: AboutValue,
    fit: Params,
}

pub fn train<G: GridGame>(job: &TrainingJob<'_>, mut spec: TomlTable) -> Result<Vec<Iteration>> {
    let training = Training::<G>::read(job, &mut spec, &keys(), &Params::default().with("depth", 4))?;
    let shape = spec.take_table("network")?.checked(&network_keys(), &job.spec.base)?;
    let fit = spec.take_table("fit")?.checked(&fit::keys(), &job.spec.base)?;
    let about = AboutValue {
        features: features::NAMES.map(String::from).into(),
        chambers: shape.flag("chambers"),
        turns: !G::SIMULTANEOUS,
        tanh: fit::by_adam(&fit),
    };
    let widths = [shape.count("hidden"), shape.count("second_hidden")];
    let hidden: Vec<usize> = widths.into_iter().filter(|&units| units > 0 && about.tanh).collect();
    let network = Network::new(features::NAMES.len(), &[], &hidden, &mut Rng::new(training.key("network", 0), 0));
    let mut start = Checkpoint::new(training.identity, network);
    if shape.get("model").is_some() {
        let (name, bytes) = model::read(&shape, "")?;
        let place = shape.place_of("model");
        let (given, its_about) = learn::decode::<About>(&bytes).map_err(|error| error.context(&name).at(place))?;
        let network = widened(&given, start.latest).filter(|_| its_about == About::Value(about.clone()));
        let network = network.ok_or_else(|| {
            shape.error("model", format!("{name:?} does not fit this training")).remedy(
                "give a value model of this game, with the same chambers and fit.by, and as many layers, none wider",
            )
        })?;
        start = Checkpoint::new(training.identity.and(Digest::of(bytes)), network.clone());
        start.promoted.push(network);
    }
    let _lock = checkpoint::KIND.lock_folder(job.folder)?;
    let mut state = if job.fresh { start } else { start.or_saved(job.folder)? };

    let iterations = training.settings.count("iterations");
    let steps = PolicyIteration { training, about, fit };
    while state.curve.len() < iterations {
        let figures = steps.iterate(&mut state)?;
        job.report(&figures, iterations);
        state.curve.push(figures);
        state.save(&job.files())?;
        steps.write_outputs(&state)?;
    }
    steps.write_outputs(&state)?;
    if state.promoted.is_empty() {
        return Err(Error::failed("no network won its match, so there is no model").remedy("raise iterations or games"));
    }
    Ok(state.curve)
}

/// `network` with the weights of `given`, and so with its values: the further units keep their
/// inputs, but feed nothing of `given` yet. `None` if `given` does not fit into it.
fn widened(given: &Network, mut network: Network) -> Option<Network> {
    (given.branches.is_empty() && given.trunk.len() == network.trunk.len()).then_some(())?;
    for (old, new) in given.trunk.iter().zip(&mut network.trunk) {
        (old.inputs() <= new.inputs() && old.outputs() <= new.outputs()).then_some(())?;
        let (mut old_rows, zeros, width) = (old.rows(), vec![0.0; old.outputs()], new.outputs());
        for row in new.weights.chunks_exact_mut(width) {
            row[..old.outputs()].copy_from_slice(old_rows.next().unwrap_or(&zeros));
        }
        new.bias[..old.outputs()].copy_from_slice(&old.bias);
    }
    Some(network)
}

impl<G: GridGame> PolicyIteration<'_, G> {
    /// The learner with `network`, or with the evaluation that it starts from.
    fn player(&self, network: Option<&Network>) -> Result<Box<dyn BotFactory<G>>> {
        let model = network.map(|network| Model::new(network, About::Value(self.about.clone()))).transpose()?;
        self.training.learner(if model.is_some() { "learned" } else { self.training.learner_eval() }, model.as_ref())
    }

    fn iterate(&self, state: &mut Checkpoint) -> Result<Iteration> {
        let (training, settings, iteration) = (&self.training, &self.training.settings, state.curve.len() + 1);
        let mut games = self.play_games(state, iteration)?;
        let mut rng = Rng::new(training.key("batches", iteration), 0);
        let fitting =
            fit::Fitting { network: &mut state.latest, about: &self.about, games: &mut games, fit: &self.fit };
        let loss = fitting.run(&mut rng)?;
        if settings.flag("export") {
            targets::export(&games, &format!("positions/iteration-{iteration}.csv"), &self.training.job.files())?;
        }

        let rivals = [self.player(Some(&state.latest))?, self.player(state.promoted.last())?];
        let result = training.measure("match", iteration, [&*rivals[0], &*rivals[1]])?;
        let promoted = result.value > settings.float("promote");
        if promoted {
            state.promoted.push(state.latest.clone());
            state.promoted.drain(..state.promoted.len().saturating_sub(settings.count("snapshots")));
        }
        let bots = [&*rivals[usize::from(!promoted)], &*training.learner(BENCHMARK_EVAL, None)?];
        let strength = training.measure("test", iteration, bots)?;
        let figures = Iteration::new(iteration, targets::examples(&games).count(), loss, strength);
        Ok(Iteration { match_win_rate: Some(curve::rounded(result.value)), promoted: Some(promoted), ..figures })
    }

    fn play_games(&self, state: &Checkpoint, iteration: usize) -> Result<Vec<GameSamples>> {
        let (training, settings) = (&self.training, &self.training.settings);
        let best = self.player(state.promoted.last())?;
        let snapshots: Vec<_> =
            state.promoted.iter().map(|network| self.player(Some(network))).collect::<Result<_>>()?;
        let epsilon = settings.float("epsilon");
        // Pairs take the maps in turn, so the snapshots change more slowly, to meet every map.
        let opponent = |pair: usize| match &training.opponent {
            Some((_, fixed)) => (&**fixed, 0.0),
            None if snapshots.is_empty() => (&*best, epsilon),
            None => (&*snapshots[pair / training.sources.len() % snapshots.len()], epsilon),
        };
        let (sides, export) = (|pair| [(&*best, epsilon), opponent(pair)], settings.flag("export"));
        let nodes = settings.get("proof_nodes").map_or(0, |_| settings.int("proof_nodes") as u64);
        training.record(iteration, sides, |episode| {
            GameSamples::new(&episode, &Proofs::find::<G>(&episode.steps, nodes), &self.about, export)
        })
    }

    fn write_outputs(&self, state: &Checkpoint) -> Result<()> {
        let outputs = self.training.job.files();
        if let Some(best) = state.promoted.last() {
            outputs.write(MODEL_FILE, learn::encode(best, &About::Value(self.about.clone())))?;
        }
        curve::write(&state.curve, "the same search with voronoi", &outputs)
    }
}
