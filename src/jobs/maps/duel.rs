//! The games by which maps are measured. They belong to no run, and only their winners are kept.

use crate::engine::{Player, Starts};
use crate::games::lightcycle::tron::Tron;
use crate::games::lightcycle::{Cell, Map, PreparedMap};
use crate::outside::{self, Bridge};
use crate::run::referee::{GameSetup, Seating, Streams};
use crate::run::{Duel, Entrant};
use crate::spec::{Experiment, Spec};
use crate::{Digest, Result, Rng, games};

/// The first player of `experiment`, and its first opponent.
pub fn entrants(experiment: &Experiment, bridge: &Bridge) -> Result<[Entrant<Tron>; 2]> {
    let entrant = |name| Entrant::checked(&Tron, &experiment.points[0].bots[name], &experiment.problem, bridge);
    Ok([entrant(&experiment.players[0])?, entrant(&experiment.opponents[0])?])
}

/// Two of the lab's own bots, written as on the command line.
pub fn built_in(bots: [&str; 2]) -> Result<[Entrant<Tron>; 2]> {
    let experiment = Experiment::read(Spec::of_bots("panel", &bots, None)?, games::registry())?;
    entrants(&experiment, &Bridge::new(0, experiment.move_timeout))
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
    /// The [group](crate::run::hash_groups) of each number.
    pub group: fn(u32) -> u32,
}

impl<'a> MapGames<'a> {
    pub fn new(map: &'a PreparedMap, starts: Starts, key: Digest) -> Self {
        Self { map, starts, key, group: |number| crate::run::hash_groups::group_of(0, number) }
    }

    /// 1 if the first of `bots`, who moves first, wins game `number`, and else 0.
    pub fn first_mover_score(&self, [first, second]: [&Entrant<Tron>; 2], number: u32) -> Result<f64> {
        let starts =
            if let Starts::Book(first) = self.starts { Starts::Book(first.wrapping_add(number)) } else { self.starts };
        let duel = Duel {
            setup: &GameSetup { game: &Tron, map: self.map, starts, opening_plies: 0 },
            resumed: None,
            seating: Seating::at(Player::One),
            streams: Streams::named(|name| self.key.and(name), ["first", "second"], number.into(), number.into()),
            hash_seed: outside::hash_seed(0, (self.group)(number), false),
        };
        let sides = &mut [first.contestant_on(self.map)?, second.contestant_on(self.map)?];
        Ok(duel.play(sides, |_, _| None)?.result.score(Player::One))
    }

    /// The scores of the first of `bots` in game `number`, moving first and moving second.
    pub fn pair(&self, [bot, opponent]: [&Entrant<Tron>; 2], number: u32) -> Result<[f64; 2]> {
        Ok([self.first_mover_score([bot, opponent], number)?, 1.0 - self.first_mover_score([opponent, bot], number)?])
    }

    pub fn pair_score(&self, bots: [&Entrant<Tron>; 2], number: u32) -> Result<f64> {
        self.pair(bots, number).map(|[first, second]| first.midpoint(second))
    }
}
