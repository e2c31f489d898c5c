//! What every training spec says: who plays whom, where, and for how long.

use std::path::Path;

use crate::base::catalog::{Kind, Param, ValueType};
use crate::base::digest::Digest;
use crate::base::error::Result;
use crate::base::params::{Params, Value};
use crate::base::random::Rng;
use crate::grid::bots::Searching;
use crate::grid::eval::model::Model;
use crate::grid::game::GridGame;
use crate::grid::prepared_map::PreparedMap;
use crate::problem::bot::{BotFactory, ConfiguredBot};
use crate::problem::budget::Budget;
use crate::problem::game::{Generator, Starts};
use crate::spec::{self, Domain, Maps, MapsReader, Node, Table};

/// The `opponent` that stands for earlier versions of the learner.
pub const SELF: &str = "self";

pub enum Ground {
    Listed(Vec<PreparedMap>),
    Fresh(Box<dyn Generator<PreparedMap>>),
}

pub struct Course<G: GridGame> {
    pub game: G,
    /// The spec's top-level keys.
    pub settings: Params,
    pub grounds: Vec<Ground>,
    pub starts: Starts,
    pub budget: Budget,
    /// `None` in self-play.
    pub opponent: Option<ConfiguredBot<G>>,
    pub opponent_name: String,
    learner: (&'static str, Params),
    /// Of everything above but the number of iterations.
    pub identity: Digest,
}

/// The top-level keys, with the write-up's Q-learning as their defaults.
pub fn keys() -> Kind {
    let keys = [
        Param::text("method", "q or policy_iteration"),
        Param::text("game", "tron or lightbike"),
        Param::int("seed", 0..=i64::MAX, "Seeds the games and the network").or(0),
        Param::int("iterations", 1..=100_000, "Rounds of playing and fitting").or(100),
        Param::int("games", 1..=1_000_000, "Games played in each iteration").or(10),
        Param::int("test_games", 2..=1_000_000, "Games, without exploration, that measure each iteration").or(200),
        Param::float("epsilon", 0.0..=1.0, "Share of the learner's moves that are random").or(0.2),
        Param::int("opening_plies", 0..=10_000, "Random safe moves that begin each game").or(0),
        Param::int("resign", 0..=100_000, "A player who is cut off and this many moves short gives up; 0 never").or(0),
        Param::choice("starts", &["random", "map"], "Where the players start").or("random"),
        Param::new("maps", ValueType::Any, "As in an experiment").or("empty_room"),
        Param::new("opponent", ValueType::Any, "A built-in bot's name or table, or \"self\"").or("ta2"),
        Param::new("budget", ValueType::Table, "As in an experiment"),
        Param::new("learner", ValueType::Table, "The learner's search, as a bot's table"),
        Param::new("network", ValueType::Table, "The widths of the layers"),
        Param::new("fit", ValueType::Table, "How the network is fitted"),
    ];
    Kind::new("training", "", keys)
}

/// The kind and the checked parameters of a built-in bot's table. `defaults` replace its own.
fn read_bot<G: GridGame>(mut table: Table, defaults: &Params, base: &Path) -> Result<(&'static str, Params)> {
    let kinds = G::catalog(&crate::tron::added().clone()).bots;
    let node = table.take("kind").unwrap_or_else(|| Node::new(&"alphabeta".into(), None));
    let kind = Kind::find(&kinds, "built-in bot", &node.to_value().to_string())
        .map_err(|error| error.at(node.place.as_ref()))?;
    let mut declared = kind.params.clone();
    declared.iter_mut().for_each(|param| param.default = defaults.get(param.name).cloned().or(param.default.take()));
    Ok((kind.name, table.checked(&declared, base)?))
}

impl<G: GridGame> Course<G> {
    /// Takes all of `spec` but `[network]` and `[fit]`.
    pub fn read(spec: &mut Table, base: &Path, keys: &[Param], learner_defaults: &Params) -> Result<Self> {
        let settings = spec.checked(keys, base)?;
        let game = G::new(&Params::default())?;
        let mut node = |key| spec.take(key).or_else(|| settings.get(key).map(|value| Node::new(value, None)));
        let budget = node("budget").as_ref().map_or(Ok(Budget::DEFAULT), spec::read_budget)?;
        let (maps, opponent) = (node("maps").expect("it has a default"), node("opponent").expect("it has a default"));

        let mut lasting = settings.clone();
        lasting.remove("iterations");
        let mut identity = Digest::of(lasting.canonical()).and(env!("LAB_BUILT_IN_HASH"));
        let reader = MapsReader { domain: &Domain::named(G::NAME)?, base, seed: settings.int("seed") as u64 };
        let mut grounds = Vec::new();
        for entry in reader.read(&maps)? {
            let ground = Ground::new(&game, &entry.maps).map_err(|error| error.at(entry.place.as_ref()))?;
            identity = ground.listed().iter().fold(identity, |identity, arena| identity.and(arena.map.text()));
            grounds.push(ground);
        }

        let (opponent_name, opponent) = if opponent.as_text() == Some(SELF) {
            (SELF, None)
        } else {
            let (kind, params) = read_bot::<G>(as_bot_table(opponent)?, &Params::default(), base)?;
            (kind, Some(game.bot(kind, &params, &crate::tron::added().clone())?))
        };
        identity = opponent
            .iter()
            .flat_map(|opponent| &opponent.files)
            .fold(identity, |identity, (_, file)| identity.and(file));
        let learner = read_bot::<G>(spec.take_table("learner")?, learner_defaults, base)?;
        if learner.1.get("eval").is_none() {
            return Err(learner
                .1
                .error("kind", format!("{} cannot learn", learner.0))
                .remedy("choose a search, such as alphabeta or mcts"));
        }
        let starts = if settings.text("starts") == "map" { Starts::Map } else { Starts::Random };
        Ok(Self {
            game,
            settings,
            grounds,
            starts,
            budget,
            opponent,
            opponent_name: opponent_name.into(),
            learner,
            identity,
        })
    }

    /// The learner's search with `eval`, and `model` wherever that needs one.
    pub fn learner(&self, eval: &str, model: Option<&Model>) -> Result<Box<dyn BotFactory<G>>> {
        let (kind, params) = (self.learner.0, self.learner.1.clone().with("eval", eval));
        match model {
            Some(model) => {
                Ok(Box::new(Searching::new::<G>(kind, &params, &crate::tron::added().clone(), &mut |_| {
                    Ok(model.clone())
                })?))
            }
            None => Ok(self.game.bot(kind, &params, &crate::tron::added().clone())?.factory),
        }
    }

    /// The evaluation that `[learner]` names.
    pub fn learner_eval(&self) -> &str {
        self.learner.1.text("eval")
    }

    /// The key of the random streams for one `purpose` in one iteration.
    pub fn key(&self, purpose: &str, iteration: usize) -> Digest {
        Digest::of(purpose).and_number(self.settings.int("seed") as u64).and_number(iteration as u64)
    }

    /// Calls `play` on the map of pair number `pair`.
    pub fn on_map<T>(&self, pair: usize, rng: &mut Rng, play: impl FnOnce(&PreparedMap) -> Result<T>) -> Result<T> {
        match &self.grounds[pair % self.grounds.len()] {
            Ground::Listed(arenas) => play(&arenas[rng.below(arenas.len())]),
            Ground::Fresh(generator) => play(&generator.draw(rng)?),
        }
    }
}

/// A bare name stands for a table with that `kind`.
fn as_bot_table(node: Node) -> Result<Table> {
    let value = node.to_value();
    let named = || Node::new(&Value::Table([("kind".to_owned(), value.clone())].into()), node.place.as_ref());
    if node.as_text().is_some() { named() } else { node }.into_table("opponent")
}

impl Ground {
    fn new<G: GridGame>(game: &G, maps: &Maps) -> Result<Self> {
        Ok(match maps {
            Maps::Listed(maps) => {
                Self::Listed(maps.iter().map(|map| game.read_map(&map.source)).collect::<Result<_>>()?)
            }
            Maps::Set { family, options, count, seed } => {
                Self::Listed(game.generator(family, options)?.set(*seed, *count)?)
            }
            Maps::Fresh { family, options } => Self::Fresh(game.generator(family, options)?),
        })
    }

    pub fn listed(&self) -> &[PreparedMap] {
        if let Self::Listed(arenas) = self { arenas } else { &[] }
    }
}
