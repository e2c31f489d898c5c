//! The built-in bots. Each plays either role.

use super::answer::answer;
use super::graph::Label;
use super::position::Evaluation;
use super::rules::{MISSILE, RUNNER};
use super::solver::Solver;
use super::world::World;
use super::{Pursuit, State};
use crate::engine::search::{self, Searcher};
use crate::engine::{Bot, BotFactory, Budget, ConfiguredBot, Fault, Meter, Player, Turn};
use crate::{Kind, Params, Result, Rng};

pub fn kinds() -> Vec<Kind> {
    let own = vec![
        Kind::new("random", "Any edge", []),
        Kind::new("greedy", "The shortest path: to the refuge, or to the node the runner is heading for", []),
        Kind::new("perfect", "The exact solution, whatever the node budget", []),
    ];
    [own, search::kinds(Evaluation::params())].concat()
}

pub fn configure(kind: &str, params: &Params, game: Pursuit) -> ConfiguredBot<Pursuit> {
    match (Searcher::new(kind, params), kind) {
        (Some(searcher), _) => searching(searcher, Evaluation::new(params)),
        (None, "perfect") => ConfiguredBot { factory: Box::new(PerfectFactory(game)), files: Vec::new() },
        (None, "greedy") => ConfiguredBot::memoryless(greedy),
        (None, _) => ConfiguredBot::memoryless(random),
    }
}

fn random(state: &State, turn: &mut Turn<'_>) -> Option<Label> {
    turn.rng.pick(state.links()).map(|&link| state.label(link))
}

/// A missile that already stands where the runner is heading goes to meet it.
fn greedy(state @ State { rules, chase }: &State, _: &mut Turn<'_>) -> Option<Label> {
    let (mover, runner) = (chase.to_move(), chase.legs[RUNNER]);
    let links = rules.links(chase).iter().copied();
    let goal = if mover == MISSILE { runner.to } else { rules.refuge };
    let head_on = links.clone().find(|link| chase.legs[mover].to == goal && link.to == runner.from);
    let shortest = links.min_by_key(|link| u64::from(link.length) + u64::from(rules.graph.distance(goal, link.to)));
    head_on.or(shortest).map(|link| state.label(link))
}

fn searching(searcher: Searcher, mut eval: Evaluation) -> ConfiguredBot<Pursuit> {
    ConfiguredBot::remembering(searcher, Searcher::forget, move |searcher, state: &State, turn| {
        searcher.choose(state, &mut eval, turn).map(|index| state.label(state.links()[usize::from(index)]))
    })
}

/// The `perfect` bot. What it proved for earlier moves it looks up; after the opponent's mistake it solves what is new.
impl Bot<Pursuit> for Solver {
    fn begin(&mut self, _: &State, _: Player, _: &mut Rng) {
        *self = Self::default();
    }

    /// It never guesses: a position that it cannot solve counts as a timeout.
    fn choose(&mut self, state: &State, turn: &mut Turn<'_>) -> Result<Label, Fault> {
        let mut meter = Meter::new(if let Budget::Time(_) = turn.budget { turn.budget } else { Budget::UNLIMITED });
        let best = self.best(&state.rules, &state.chase, &mut meter);
        turn.meter.charge(meter.nodes());
        best.map(|(link, _)| state.label(link)).map_err(|_| Fault::Timeout)
    }
}

struct PerfectFactory(Pursuit);

impl BotFactory<Pursuit> for PerfectFactory {
    fn make(&self) -> Result<Box<dyn Bot<Pursuit>>> {
        Ok(Box::new(Solver::default()))
    }

    /// Only solving a world tells whether it is within the limit on states.
    fn accepts(&self, world: &World) -> Result<()> {
        answer(&self.0.rules(world), world.starts[0], &mut Meter::new(Budget::UNLIMITED)).map(drop)
    }
}
