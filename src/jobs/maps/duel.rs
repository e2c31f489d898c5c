//! The games by which maps are measured. They belong to no run, and only their winners are kept.

use std::sync::Arc;

use crate::engine::{BotFactory, Budget, GameResult, Player, Registry, Starts};
use crate::games::lightcycle::map::{Cell, Map};
use crate::games::lightcycle::prepared_map::PreparedMap;
use crate::games::lightcycle::tron::Tron;
use crate::outside::{self, Bridge};
use crate::run::Rules;
use crate::run::referee::{self, Contestant, GameLog, GameSetup, Seating, Streams};
use crate::spec::{BotSpec, Experiment, Spec};
use crate::{Digest, Result, Rng};

/// So many games in a row share one of Python's hash seeds, since another seed takes another process.
pub const GAMES_PER_HASH_SEED: u32 = 16;

/// A bot that is known to start.
pub struct Contender {
    spec: Arc<BotSpec>,
    factory: Arc<dyn BotFactory<Tron>>,
}

impl Contender {
    /// The first player of `experiment`, and its first opponent.
    pub fn pair(experiment: &Experiment, bridge: &Bridge) -> Result<[Self; 2]> {
        let [player, opponent] = [&experiment.players[0], &experiment.opponents[0]].map(|name| {
            let spec = experiment.points[0].bots[name].clone();
            if spec.outside {
                bridge.check(experiment.problem.name, &spec.name, &spec.kind, &spec.params)?;
            }
            Tron.configure(&spec, &experiment.problem.added, bridge)
                .map(|(factory, _)| Self { spec, factory: factory.into() })
        });
        Ok([player?, opponent?])
    }

    /// Two of the lab's own bots, written as on the command line.
    pub fn built_in(bots: [&str; 2]) -> Result<[Self; 2]> {
        let experiment = Experiment::read(Spec::of_bots("panel", &bots, None)?, &Registry::EMPTY)?;
        Self::pair(&experiment, &Bridge::new(0, experiment.move_timeout))
    }

    /// The same bot with a small share of its nodes, if it is a built-in one that has many.
    pub fn hurried(&self) -> Option<Self> {
        const SHARE: u64 = 20;
        let Budget::Nodes(nodes @ 2_000..) = self.spec.budget else { return None };
        let spec = Arc::new(BotSpec { budget: Budget::Nodes(nodes / SHARE), ..BotSpec::clone(&self.spec) });
        (!spec.outside).then(|| Self { spec, factory: self.factory.clone() })
    }

    fn contestant(&self, map: &PreparedMap) -> Result<Contestant<'_, Tron>> {
        self.factory.accepts(map)?;
        Ok(Contestant::new(self.factory.make()?, &self.spec))
    }
}

/// The random starts of a generated map in an order that `key` shuffles, without those that only swap the players.
pub fn distinct_starts(map: &Map, key: Digest) -> Vec<[Cell; 2]> {
    let mut starts: Vec<_> = map.random_starts().into_iter().filter(|[one, two]| one < two).collect();
    Rng::new(key, 0).shuffle(&mut starts);
    starts
}

/// Numbered games on one map. `key` and the number fix all that is random in each, and a book moves on by the number.
pub struct MapGames<'a> {
    pub map: &'a PreparedMap,
    pub starts: Starts,
    pub key: Digest,
}

impl MapGames<'_> {
    /// 1 if the first of `bots`, who moves first, wins game `number`, and else 0.
    pub fn first_mover_score(&self, [first, second]: [&Contender; 2], number: u32) -> Result<f64> {
        let starts =
            if let Starts::Book(first) = self.starts { Starts::Book(first.wrapping_add(number)) } else { self.starts };
        let setup = GameSetup { game: &Tron, map: self.map, starts, opening_plies: 0 };
        let mut sides = [first.contestant(self.map)?, second.contestant(self.map)?];
        let play = || {
            let streams =
                &mut Streams::named(|name| self.key.and(name), ["first", "second"], number.into(), number.into());
            let log = &mut GameLog::default();
            referee::play_game(&setup, &mut sides, Seating::at(Player::One), streams, log, |_, _| None)
        };
        let (end, _) = outside::supervise(
            outside::Group::public(outside::hash_seed(0, number / GAMES_PER_HASH_SEED, false)),
            play,
        )?;
        Ok(f64::from(end.result == GameResult::Win(Player::One)))
    }

    /// The scores of the first of `bots` in game `number`, moving first and moving second.
    pub fn pair(&self, [bot, opponent]: [&Contender; 2], number: u32) -> Result<[f64; 2]> {
        Ok([self.first_mover_score([bot, opponent], number)?, 1.0 - self.first_mover_score([opponent, bot], number)?])
    }

    pub fn pair_score(&self, bots: [&Contender; 2], number: u32) -> Result<f64> {
        self.pair(bots, number).map(|[first, second]| first.midpoint(second))
    }
}
