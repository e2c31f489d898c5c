//! What every training spec says: who plays whom, where, and for how long.

use std::path::Path;

use serde::Deserialize;

use super::TrainingJob;
use crate::engine::{BotFactory, Budget, ProblemInfo};
use crate::games::lightcycle::bots::{SOLVER_MARK, Searching};
use crate::games::lightcycle::eval::model::Model;
use crate::games::lightcycle::{GridGame, PreparedMap};
use crate::run::MapSource;
use crate::spec::{self, MapsReader, TomlNode, TomlTable};
use crate::{Digest, Kind, Param, Params, Result, Rng, Value, ValueType};

/// The `opponent` that stands for earlier versions of the learner.
pub const SELF: &str = "self";
/// Part of the identity in every checkpoint, so it must never change.
const IDENTITY_SALT: &str = "b6c5d4a3e90a10de";
/// Opponents, and how checkpoints know them. The `ta2` of today differs by its file.
const RENAMED: [[&str; 2]; 5] = [
    ["'voronoi'", "'ta2'"],
    ["{ kind = 'voronoi' }", "{ kind = 'ta2' }"],
    ["{ kind = 'best_first', eval = 'learned', endgame = true, mirror = true, outwit = 5 }", "'champion_v1'"],
    ["{ kind = 'champion', caution = 0.2, outwit = 5 }", "'champion'"],
    ["{ kind = 'champion', caution = 0.2, model = 'lightbike' }", "'champion'"],
];

pub struct Training<'a, G: GridGame> {
    pub job: &'a TrainingJob<'a>,
    pub game: G,
    /// The spec's top-level keys.
    pub settings: Params,
    pub sources: Vec<MapSource<G::Map>>,
    pub budget: Budget,
    /// Its kind, and the bot. `None` in self-play.
    pub opponent: Option<(&'static str, Box<dyn BotFactory<G>>)>,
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
        Param::new("opponent", ValueType::Any, "A built-in bot's name or table, or \"self\"").or("voronoi"),
        Param::new("budget", ValueType::Table, "As in an experiment"),
        Param::new("learner", ValueType::Table, "The learner's search, as a bot's table"),
        Param::new("network", ValueType::Table, "The widths of the layers"),
        Param::new("fit", ValueType::Table, "How the network is fitted"),
    ];
    Kind::new("training", "", keys)
}

/// The kind and the checked parameters of a built-in bot's table. `defaults` replace its own.
fn read_bot(kinds: &[Kind], mut table: TomlTable, defaults: &Params, base: &Path) -> Result<(&'static str, Params)> {
    let node = table.take("kind").unwrap_or_else(|| TomlNode::new(&"alphabeta".into(), None));
    let kind = Kind::find(kinds, "built-in bot", &node.to_value().to_string())
        .map_err(|error| error.at(node.place.as_ref()))?;
    let mut declared = kind.params.clone();
    declared.iter_mut().for_each(|param| param.default = defaults.get(param.name).cloned().or(param.default.take()));
    Ok((kind.name, table.checked(&declared, base)?))
}

impl<'a, G: GridGame> Training<'a, G> {
    /// Takes all of `spec` but `[network]` and `[fit]`.
    pub(super) fn read(
        job: &'a TrainingJob<'a>,
        spec: &mut TomlTable,
        keys: &[Param],
        learner_defaults: &Params,
    ) -> Result<Self> {
        let (base, added) = (&job.spec.base, job.registry);
        let settings = spec.checked(keys, base)?;
        let game = G::new(&Params::default())?;
        let mut node = |key| spec.take(key).or_else(|| settings.get(key).map(|value| TomlNode::new(value, None)));
        let budget = node("budget").as_ref().map_or(Ok(Budget::DEFAULT), spec::read_budget)?;
        let (maps, opponent) = (node("maps").expect("it has a default"), node("opponent").expect("it has a default"));

        let mut fixed = settings.clone();
        fixed.remove("iterations");
        let read = |text| toml::de::ValueDeserializer::parse(text).and_then(Value::deserialize).expect("it is TOML");
        let is_opponent = |[today, _]: &[Value; 2]| settings.get("opponent") == Some(today);
        if let Some([_, earlier]) = RENAMED.map(|names| names.map(read)).into_iter().find(is_opponent) {
            fixed = fixed.with("opponent", earlier);
        }
        let mut identity = Digest::of(fixed.canonical()).and(IDENTITY_SALT);
        let problem = ProblemInfo::named(G::NAME, added)?;
        let mut sources = Vec::new();
        for entry in (MapsReader { problem: &problem, base, seed: settings.int("seed") as u64 }).read(Some(&maps))? {
            let source = MapSource::load(&game, &entry.maps).map_err(|error| error.at(entry.place.as_ref()))?;
            identity = source.fixed().iter().fold(identity, |identity, map| identity.and(game.write_map(map)));
            if entry.starts.is_some() {
                return Err(crate::Error::bad_input("a training has no starts for one entry")
                    .at(entry.place.as_ref())
                    .remedy("remove this key"));
            }
            if let spec::Maps::Fresh { options, .. } = &entry.maps {
                identity = options.files().iter().fold(identity, |identity, file| identity.and(file.text()));
            }
            sources.push(source);
        }

        let opponent = if opponent.as_text() == Some(SELF) {
            None
        } else {
            let (kind, params) = read_bot(&problem.catalog.bots, as_bot_table(opponent)?, &Params::default(), base)?;
            let bot = game.bot(kind, &params, added)?;
            // A training may go on with a better solver.
            let files = bot.files.iter().filter(|(name, _)| name != SOLVER_MARK);
            identity = files.fold(identity, |identity, (_, file)| identity.and(file));
            Some((kind, bot.factory))
        };
        let (kind, params) = read_bot(&problem.catalog.bots, spec.take_table("learner")?, learner_defaults, base)?;
        if params.get("eval").is_none() {
            return Err(params
                .error("kind", format!("{kind} cannot learn"))
                .remedy("choose a search, such as alphabeta or mcts"));
        }
        Ok(Self { job, game, settings, sources, budget, opponent, learner: (kind, params), identity })
    }

    /// The learner's search with `eval`, and `model` wherever that needs one.
    pub fn learner(&self, eval: &str, model: Option<&Model>) -> Result<Box<dyn BotFactory<G>>> {
        let (kind, params) = (self.learner.0, self.learner.1.clone().with("eval", eval));
        match model {
            Some(model) => {
                Ok(Box::new(Searching::new::<G>(kind, &params, self.job.registry, &mut |_| Ok(model.clone()))?))
            }
            None => Ok(self.game.bot(kind, &params, self.job.registry)?.factory),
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
        let source = &self.sources[pair % self.sources.len()];
        let index = if source.fixed().is_empty() { 0 } else { rng.below(source.fixed().len()) };
        source.with_map(index, rng, |map, _| play(map))
    }
}

/// A bare name stands for a table with that `kind`.
fn as_bot_table(node: TomlNode) -> Result<TomlTable> {
    let value = node.to_value();
    let named = || TomlNode::new(&Value::Table([("kind".to_owned(), value.clone())].into()), node.place.as_ref());
    if node.as_text().is_some() { named() } else { node }.into_table("opponent")
}
