//! Q-learning with a replay buffer, as in the student's write-up.

use std::collections::VecDeque;

use super::curve::{self, Iteration};
use super::episode::Episode;
use super::setup::{self, Training};
use super::{MODEL_FILE, TrainingJob, checkpoint, fit};
use crate::engine::learn::{self, Activations, Adam, Network};
use crate::games::lightcycle::eval::model::{About, Model};
use crate::games::lightcycle::eval::q;
use crate::games::lightcycle::{Direction, Exits, GridGame, PreparedMap, sized};
use crate::run::MapSource;
use crate::spec::TomlTable;
use crate::{Param, Params, Result, Rng};

pub const METHOD: &str = "q";

pub fn network_keys() -> Vec<Param> {
    vec![
        Param::int("board", 1..=1024, "Units of the board's branch").or(32),
        Param::int("second_board", 0..=1024, "Units of a second board layer, or 0 for none").or(0),
        Param::int("locations", 1..=1024, "Units of the locations' branch").or(8),
        Param::int("action", 1..=1024, "Units of the action's branch").or(4),
        Param::int("joint", 0..=1024, "Units of the layer that joins them, or 0 to join them in the output").or(16),
    ]
}

pub fn fit_keys() -> Vec<Param> {
    vec![
        Param::int("buffer", 1..=10_000_000, "Transitions that the replay buffer holds").or(20_000),
        Param::int("batch", 1..=100_000, "Transitions in a minibatch").or(32),
        Param::int("updates", 1..=10_000_000, "Minibatches after each iteration's games").or(200),
        Param::float("rate", 0.0..=1.0, "Adam's learning rate").or(0.001),
        Param::float("discount", 0.0..=1.0, "Weight of the next state's value").or(0.95),
    ]
}

struct Transition {
    state: Vec<f32>,
    action: Direction,
    reward: f32,
    /// The learner's next turn and its safe moves there, unless the game ended first.
    next: Option<(Vec<f32>, Exits)>,
}

fn transitions(episode: Episode) -> Vec<Transition> {
    let turns = episode.steps.iter().filter(|step| step.state.status().to_move == episode.learner);
    let mut next = None;
    let transitions = turns.rev().map(|step| {
        let state = sized!(&step.state, grid => q::state_input(grid, episode.learner));
        let next = next.replace((state.clone(), step.state.exits()));
        let reward = if next.is_none() { 2.0 * episode.result.score(episode.learner) as f32 - 1.0 } else { 0.0 };
        Transition { state, action: step.action, reward, next }
    });
    let mut transitions: Vec<Transition> = transitions.collect();
    transitions.reverse();
    transitions
}

fn value(network: &Network, state: &[f32], action: Direction, activations: &mut Activations) -> f32 {
    network.forward(&[state, &q::action_input(action)].concat(), activations)
}

/// One iteration's minibatches. Targets come from the network as it was before them, which keeps
/// it from chasing its own changes. Returns the mean squared error.
fn replay(
    network: &mut Network,
    adam: &mut Adam,
    buffer: &VecDeque<Transition>,
    fit: &Params,
    rng: &mut Rng,
) -> Result<f64> {
    let (before, mut gradient, mut activations) = (network.clone(), network.zeroed(), Activations::default());
    let (updates, batch, discount) = (fit.count("updates"), fit.count("batch"), fit.float("discount") as f32);
    let mut squares = 0.0;
    for _ in 0..if buffer.is_empty() { 0 } else { updates } {
        crate::cancel::check()?;
        for _ in 0..batch {
            let Transition { state, action, reward, next } = &buffer[rng.below(buffer.len())];
            let future = next.as_ref().map_or(0.0, |(next, exits)| {
                exits
                    .moves()
                    .iter()
                    .map(|&action| value(&before, next, action, &mut activations))
                    .reduce(f32::max)
                    .unwrap_or(q::LOST)
            });
            let error = value(network, state, *action, &mut activations) - (reward + discount * future);
            network.backward(&activations, 2.0 * error / batch as f32, &mut gradient);
            squares += f64::from(error * error);
        }
        adam.step(network, &mut gradient);
    }
    fit::check_finite(network, fit)?;
    Ok(squares / (updates * batch) as f64)
}

/// The one size of the training's maps.
fn size<G: GridGame>(training: &Training<'_, G>) -> Result<q::About> {
    const PROBES: usize = 32;
    let mut rng = Rng::seeded(0);
    let size = |map: &PreparedMap| q::About { width: map.map.width(), height: map.map.height() };
    let drawn = (0..PROBES * training.sources.len()).map(|pair| training.on_map(pair, &mut rng, |map| Ok(size(map))));
    let mut sizes: Vec<q::About> = drawn.collect::<Result<_>>()?;
    sizes.extend(training.sources.iter().flat_map(MapSource::fixed).map(size));
    if sizes.iter().any(|size| *size != sizes[0]) {
        return Err(training
            .settings
            .error("maps", "a Q network takes one map size, and these maps differ")
            .remedy("list maps of one size, or use method = \"policy_iteration\""));
    }
    Ok(sizes[0])
}

fn new_network(size: q::About, widths: &Params, rng: &mut Rng) -> Network {
    let layers =
        |keys: &[&str]| keys.iter().map(|key| widths.count(key)).filter(|&width| width > 0).collect::<Vec<_>>();
    let branch = |inputs: usize, keys: &[&str]| [vec![inputs], layers(keys)].concat();
    let branches = [
        branch(size.width * size.height, &["board", "second_board"]),
        branch(q::LOCATION_INPUTS, &["locations"]),
        branch(q::ACTION_INPUTS, &["action"]),
    ];
    Network::new(branches.iter().map(|widths| widths[0]).sum(), &branches, &layers(&["joint"]), rng)
}

pub fn train<G: GridGame>(job: &TrainingJob<'_>, mut spec: TomlTable) -> Result<Vec<Iteration>> {
    let learner = Params::default().with("eval", "blend").with("depth", 4);
    let training = Training::<G>::read(job, &mut spec, &setup::keys().params, &learner)?;
    let widths = spec.take_table("network")?.checked(&network_keys(), &job.spec.base)?;
    let fit = spec.take_table("fit")?.checked(&fit_keys(), &job.spec.base)?;
    if training.learner_eval() != "blend" {
        return Err(training
            .settings
            .error("learner", "a Q network plays through blend")
            .remedy("remove the learner's eval"));
    }
    let (size, iterations) = (size(&training)?, training.settings.count("iterations"));
    let player = |network: &Network| training.learner("blend", Some(&Model::new(network, About::Q(size))?));

    let mut network = new_network(size, &widths, &mut Rng::new(training.key("network", 0), 0));
    let mut adam = Adam::new(&network, fit.float("rate") as f32);
    let _lock = checkpoint::KIND.lock_folder(job.folder)?;
    let untrained = player(&network)?;
    let opponent = training.opponent.as_ref().map(|(_, bot)| &**bot);
    let (mut buffer, mut curve) = (VecDeque::new(), Vec::new());
    for iteration in 1..=iterations {
        let learner = player(&network)?;
        let sides = [(&*learner, training.settings.float("epsilon")), (opponent.unwrap_or(&*learner), 0.0)];
        buffer.extend(training.record(iteration, |_| sides, transitions)?.into_iter().flatten());
        buffer.drain(..buffer.len().saturating_sub(fit.count("buffer")));
        let loss =
            replay(&mut network, &mut adam, &buffer, &fit, &mut Rng::new(training.key("batches", iteration), 0))?;

        let strength = training.measure("test", iteration, [&*player(&network)?, opponent.unwrap_or(&*untrained)])?;
        curve.push(Iteration::new(iteration, buffer.len(), loss, strength));
        job.report(&curve[iteration - 1], iterations);
    }
    let outputs = job.files();
    outputs.write(MODEL_FILE, learn::encode(&network, &About::Q(size)))?;
    let benchmark = training.opponent.as_ref().map_or("the untrained learner", |(kind, _)| kind);
    curve::write(&curve, benchmark, &outputs)?;
    Ok(curve)
}
