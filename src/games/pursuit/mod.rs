//! Pursuit: a missile, player 1, chases a runner, player 2, who heads for a refuge on a graph.
//! A map is a world, and a move is the node to go to.

mod answer;
mod bots;
mod generate;
mod graph;
mod layout;
mod picture;
mod position;
mod rules;
mod solver;
mod state;
mod world;

pub use answer::solve;
pub use world::FILE_LIMIT;

use std::fmt::Write;

use crate::engine::BuiltInGame;
use crate::engine::scene::{PlayerNames, Scene};
use crate::engine::{
    Adapters, Budget, ConfiguredBot, Game, GameResult, Generator, Meter, Player, Registry, StartText, Starts,
};
use crate::{Catalog, Error, Kind, Param, Params, Result, Rng, Source};
use generate::GridGenerator;
use graph::{Label, Node};
use rules::{EndReason, MAX_FUEL, MAX_SPEED, Rules, Settings};
use state::State;
use world::{SPEED_KEYS, World};

/// What comes before the node in a ply of move text.
const PLY_LETTERS: [char; 2] = ['m', 'r'];

/// The settings of `[rules]`, which take the place of a world's own.
#[derive(Clone, Copy)]
pub struct Pursuit {
    speeds: [Option<u32>; 2],
    fuel: Option<u32>,
}

impl Pursuit {
    fn rules(self, world: &World) -> Rules {
        let own = world.rules.settings;
        let speeds = Player::BOTH.map(|player| self.speeds[player].unwrap_or(own.speeds[player]));
        Rules { settings: Settings { speeds, fuel: self.fuel.unwrap_or(own.fuel) }, ..world.rules.clone() }
    }

    fn state(&self, world: &World, starts: [Node; 2]) -> State {
        let rules = self.rules(world);
        State { chase: rules.start(starts), rules }
    }
}

impl BuiltInGame for Pursuit {
    const NAME: &'static str = "pursuit";
    const REVISION: u32 = 1;
    const ADAPTERS: Adapters = Adapters { revision: 1, ..Adapters::NONE };
    const COUNTERS: &'static [&'static str] = &["escaped", "timed_out", "caught"];

    fn catalog(_added: &Registry) -> Catalog {
        let speeds = 1..=i64::from(MAX_SPEED);
        Catalog {
            rules: vec![
                Param::int(SPEED_KEYS[0], speeds.clone(), "Length per step, in place of the world's (2 if generated)"),
                Param::int(SPEED_KEYS[1], speeds, "Length per step, in place of the world's (1 if generated)"),
                Param::int("fuel", 1..=MAX_FUEL.into(), "Steps of flight, in place of the world's (20 if generated)"),
            ],
            bots: bots::kinds(),
            families: vec![GridGenerator::kind()],
            maps: Vec::new(),
            default_maps: vec![Params::default().with("generate", GridGenerator::kind().name).to_value()],
        }
    }

    fn new(rules: &Params) -> Result<Self> {
        let setting = |key| rules.get(key).map(|_| rules.int(key) as u32);
        Ok(Self { speeds: SPEED_KEYS.map(setting), fuel: setting("fuel") })
    }

    fn named_map(_: &str) -> Option<Source> {
        None
    }
}

impl Game for Pursuit {
    type Map = World;
    type State = State;
    type Move = Label;

    fn bot(&self, kind: &str, params: &Params, _added: &Registry) -> Result<ConfiguredBot<Self>> {
        Kind::find(&bots::kinds(), "bot", kind)?;
        Ok(bots::configure(kind, params, *self))
    }

    fn read_map(&self, source: &Source) -> Result<World> {
        World::read(source)
    }

    fn write_map(&self, world: &World) -> String {
        world.write()
    }

    fn generator(&self, family: &str, options: &Params) -> Result<Box<dyn Generator<World>>> {
        Kind::find(&[GridGenerator::kind()], "family", family)?;
        Ok(Box::new(GridGenerator::new(options)?))
    }

    fn start(&self, world: &World, starts: Starts, rng: &mut Rng, text: &mut StartText) -> State {
        let Rules { graph, refuge, .. } = &world.rules;
        let mut nodes = if starts == Starts::Random { graph.reach(*refuge).nodes.clone() } else { Vec::new() };
        nodes.retain(|node| node != refuge);
        let starts = match nodes.len() {
            0 | 1 => world.starts[rng.below(world.starts.len())],
            _ => [(); 2].map(|()| nodes.swap_remove(rng.below(nodes.len()))),
        };
        let _ = write!(text.starts, "m{}r{}", graph.label(starts[0]), graph.label(starts[1]));
        self.state(world, starts)
    }

    fn restart(&self, world: &World, text: &StartText, first: Player) -> Result<State> {
        if first != Player::One || !text.dealt.is_empty() {
            return Err(Error::bad_input("in pursuit, the missile moves first and there are no powerups")
                .remedy("give only the starts and the moves"));
        }
        if text.starts.is_empty() {
            return Ok(self.state(world, world.starts[0]));
        }
        let node = |label| world.rules.graph.node(label);
        let starts = split_ply(&text.starts, Player::One).and_then(|(missile, rest)| {
            let (runner, _) = split_ply(rest, Player::Two).filter(|(_, rest)| rest.is_empty())?;
            Some([node(missile)?, node(runner)?])
        });
        starts.map(|starts| self.state(world, starts)).ok_or_else(|| {
            Error::bad_input(format!("{:?} are no starts in this world", text.starts))
                .remedy("give the missile's node and the runner's, such as m0r3")
        })
    }

    fn to_move(state: &State) -> Player {
        state.chase.to_move()
    }

    fn result(state: &State) -> Option<GameResult> {
        state.chase.result()
    }

    fn legal_moves(state: &State) -> Vec<Label> {
        state.links().iter().map(|&link| state.label(link)).collect()
    }

    fn safe_moves(state: &State) -> Vec<Label> {
        let loss = Some(GameResult::Win(state.chase.to_move().other()));
        let safe = state.links().iter().filter(|&&link| state.rules.after(&state.chase, link).result() != loss);
        safe.map(|&link| state.label(link)).collect()
    }

    fn opening_moves(state: &State) -> Vec<Label> {
        let safe = state.links().iter().filter(|&&link| state.rules.after(&state.chase, link).ending.is_none());
        safe.map(|&link| state.label(link)).collect()
    }

    fn play(state: &mut State, to: Label, _: &mut Rng, log: &mut String) {
        let _ = write!(log, "{}{to}", PLY_LETTERS[state.chase.to_move()]);
        state.go(to).expect("the move is legal");
    }

    fn replay<'a>(state: &mut State, moves: &'a str) -> Result<&'a str> {
        if state.chase.ending.is_some() {
            return Err(Error::bad_input("the game is already over").remedy("remove the moves after its end"));
        }
        let mover = state.chase.to_move();
        let (to, rest) = split_ply(moves, mover).ok_or_else(|| {
            Error::bad_input(format!("the {} moves next", rules::ROLES[mover]))
                .remedy(format!("write {} and the node it goes to", PLY_LETTERS[mover]))
        })?;
        state.go(to).map(|()| rest)
    }

    fn counters(end: &State) -> Vec<f64> {
        let reason = end.chase.ending.map(|ending| ending.reason);
        [EndReason::Escaped, EndReason::Timeout, EndReason::Caught]
            .map(|counted| f64::from(reason == Some(counted)))
            .into()
    }

    fn move_name(to: Label) -> String {
        to.to_string()
    }

    fn json(state: &State) -> serde_json::Value {
        state.json()
    }

    fn observation(state: &State) -> serde_json::Value {
        state.observation()
    }

    fn scene(state: &State, previous: Option<&Scene>, names: &PlayerNames) -> Scene {
        picture::scene(state, previous, names)
    }
}

/// The node of `player`'s ply at the start of `text`, and the text after it.
fn split_ply(text: &str, player: Player) -> Option<(Label, &str)> {
    let text = text.strip_prefix(PLY_LETTERS[player])?;
    let (digits, rest) = text.split_at(text.find(|next: char| !next.is_ascii_digit()).unwrap_or(text.len()));
    Some((digits.parse().ok()?, rest))
}

/// Makes and solves a fixed set of full 10×10 grids with fuel 20, and returns their number.
pub fn solve_benchmark() -> Result<u64> {
    const WORLDS: usize = 100;
    let options = Params::default().with("width", 10).with("height", 10).with("missing", 0);
    let mut meter = Meter::new(Budget::UNLIMITED);
    for world in GridGenerator::new(&options.checked(&GridGenerator::kind().params)?)?.set(0, WORLDS)? {
        answer::answer(&world.rules, world.starts[0], &mut meter)?;
    }
    Ok(WORLDS as u64)
}

#[cfg(test)]
impl crate::games::conformance::signature::Pinned for Pursuit {
    const PINNED: (u32, &str) = (1, "cffbf3f88673ff59");
    const NODES: u64 = 400;
}
