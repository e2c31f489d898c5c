//! Policy iteration: play by search with the best value function so far, fit a new one to those
//! games, and promote it if it wins its match.

use std::path::Path;

use super::checkpoint::Checkpoint;
use super::course::{self, Course, SELF};
use super::curve::{self, Point};
use super::targets::{self, Trace};
use super::{Desk, MODEL_FILE, fit};
use crate::base::catalog::Param;
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::params::Params;
use crate::base::random::Rng;
use crate::grid::eval::model::{About, AboutValue, Model};
use crate::grid::eval::{Learned, features};
use crate::grid::game::GridGame;
use crate::learn::{self, Network};
use crate::problem::bot::BotFactory;
use crate::spec::Table;

pub const METHOD: &str = "policy_iteration";
/// The evaluation that strength is measured against, in the learner's own search.
const YARDSTICK: &str = "voronoi";

fn keys() -> Vec<Param> {
    let shared = course::keys().with_default("iterations", 10).with_default("games", 2000);
    let own = [
        Param::int("snapshots", 1..=100, "In self-play, how many of the last promoted networks take turns").or(3),
        Param::int("match_games", 2..=1_000_000, "Games between a new network and the best so far").or(1000),
        Param::float("promote", 0.0..=1.0, "The win rate that a new network must exceed in them").or(0.5),
        Param::flag("export", "Write each iteration's positions and targets as CSV").or(false),
    ];
    [shared.with_default("epsilon", 0.02).with_default("opponent", SELF).params, own.into()].concat()
}

fn network_keys() -> Vec<Param> {
    vec![
        Param::int("hidden", 0..=Learned::WIDEST as i64, "adam: units of the hidden layer, or 0 for none").or(32),
        Param::int("second_hidden", 0..=Learned::WIDEST as i64, "adam: units of another, or 0 for none").or(0),
        Param::flag("chambers", "Measure the tree of chambers too, which is slower and tells more").or(false),
    ]
}

struct Training<'a, G: GridGame> {
    course: Course<G>,
    about: AboutValue,
    fit: Params,
    folder: &'a Path,
}

pub fn train<G: GridGame>(mut spec: Table, base: &Path, desk: &Desk<'_>) -> Result<Vec<Point>> {
    let course = Course::<G>::read(&mut spec, base, &keys(), &Params::default().with("depth", 4))?;
    let shape = spec.take_table("network")?.checked(&network_keys(), base)?;
    let fit = spec.take_table("fit")?.checked(&fit::keys(), base)?;
    let about = AboutValue {
        features: features::NAMES.map(String::from).into(),
        chambers: shape.flag("chambers"),
        turns: !G::SIMULTANEOUS,
        tanh: fit::by_adam(&fit),
    };
    let widths = [shape.count("hidden"), shape.count("second_hidden")];
    let hidden: Vec<usize> = widths.into_iter().filter(|&units| units > 0 && about.tanh).collect();
    let network = Network::new(features::NAMES.len(), &[], &hidden, &mut Rng::new(course.key("network", 0), 0));
    let start = Checkpoint::new(course.identity, network);
    let mut state = if desk.fresh { start } else { start.or_saved(desk.folder)? };

    let iterations = course.settings.count("iterations");
    let training = Training { course, about, fit, folder: desk.folder };
    while state.curve.len() < iterations {
        let point = training.iterate(&mut state)?;
        (desk.report)(&point, iterations);
        state.curve.push(point);
        state.save(desk.folder)?;
        training.publish(&state)?;
    }
    training.publish(&state)?;
    if state.promoted.is_empty() {
        return Err(Error::failed("no network won its match, so there is no model").remedy("raise iterations or games"));
    }
    Ok(state.curve)
}

impl<G: GridGame> Training<'_, G> {
    /// The learner with `network`, or with the evaluation that it starts from.
    fn player(&self, network: Option<&Network>) -> Result<Box<dyn BotFactory<G>>> {
        let model = network.map(|network| Model::new(network, About::Value(self.about.clone()))).transpose()?;
        self.course.learner(if model.is_some() { "learned" } else { self.course.learner_eval() }, model.as_ref())
    }

    fn iterate(&self, state: &mut Checkpoint) -> Result<Point> {
        let (course, settings, iteration) = (&self.course, &self.course.settings, state.curve.len() + 1);
        let mut traces = self.gather(state, iteration)?;
        let mut rng = Rng::new(course.key("batches", iteration), 0);
        let loss = fit::fit(&mut state.latest, &self.about, &mut traces, &self.fit, &mut rng)?;
        if settings.flag("export") {
            targets::export(&traces, &self.folder.join(format!("positions/iteration-{iteration}.csv")))?;
        }

        let rivals = [self.player(Some(&state.latest))?, self.player(state.promoted.last())?];
        let result = course.measure(
            course.key("match", iteration),
            settings.count("match_games"),
            [&*rivals[0], &*rivals[1]],
        )?;
        let promoted = result.value > settings.float("promote");
        if promoted {
            state.promoted.push(state.latest.clone());
            state.promoted.drain(..state.promoted.len().saturating_sub(settings.count("snapshots")));
        }
        let bots = [&*rivals[usize::from(!promoted)], &*course.learner(YARDSTICK, None)?];
        let strength = course.measure(course.key("test", iteration), settings.count("test_games"), bots)?;
        let point = Point::new(iteration, targets::examples(&traces).count(), loss, strength);
        Ok(Point { match_win_rate: Some(curve::rounded(result.value)), promoted: Some(promoted), ..point })
    }

    fn gather(&self, state: &Checkpoint, iteration: usize) -> Result<Vec<Trace>> {
        let course = &self.course;
        let best = self.player(state.promoted.last())?;
        let snapshots: Vec<_> =
            state.promoted.iter().map(|network| self.player(Some(network))).collect::<Result<_>>()?;
        let epsilon = course.settings.float("epsilon");
        // Pairs take the maps in turn, so the snapshots change more slowly, to meet every map.
        let opponent = |pair: usize| match &course.opponent {
            Some(fixed) => (&*fixed.factory, 0.0),
            None if snapshots.is_empty() => (&*best, epsilon),
            None => (&*snapshots[pair / course.grounds.len() % snapshots.len()], epsilon),
        };
        let (sides, export) = (|pair| [(&*best, epsilon), opponent(pair)], course.settings.flag("export"));
        course.record(iteration, sides, |episode| Trace::new(&episode, &self.about, export))
    }

    fn publish(&self, state: &Checkpoint) -> Result<()> {
        if let Some(best) = state.promoted.last() {
            files::write_whole(&self.folder.join(MODEL_FILE), learn::encode(best, &About::Value(self.about.clone())))?;
        }
        curve::write(&state.curve, "the same search with voronoi", self.folder)
    }
}
