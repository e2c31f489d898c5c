//! A game or puzzle as a spec sees it: its declarations, without its types.

use crate::base::catalog::{Catalog, Kind};
use crate::base::error::{Error, Result};
use crate::base::source::Source;
use crate::problem::game::{Game, WithGame};
use crate::problem::puzzle::{Puzzle, WithPuzzle};
use crate::{bridge, games, puzzles};

pub const DEFAULT_GAME: &str = "tron";
const MAP_FILE_LIMIT: u64 = 1 << 20;

pub struct Domain {
    pub name: &'static str,
    pub is_puzzle: bool,
    pub catalog: Catalog,
    /// The kinds that run outside the lab.
    pub outside: Vec<Kind>,
    pub(super) named_map: fn(&str) -> Option<Source>,
    pub(super) file_limit: u64,
}

impl Domain {
    pub fn names() -> Vec<&'static str> {
        [games::NAMES, puzzles::NAMES].concat()
    }

    pub fn all() -> Vec<Self> {
        Self::names().into_iter().filter_map(|name| Self::named(name).ok()).collect()
    }

    pub fn named(name: &str) -> Result<Self> {
        let found = games::with_game(name, Describe).or_else(|| puzzles::with_puzzle(name, Describe));
        found.ok_or_else(|| Error::unknown("game", name, Self::names()))
    }

    /// Everything that a bot's `kind` can be.
    pub fn kinds(&self) -> impl Iterator<Item = &Kind> {
        self.catalog.bots.iter().chain(&self.outside)
    }

    pub fn is_built_in(&self, name: &str) -> bool {
        self.catalog.bots.iter().any(|kind| kind.name == name)
    }

    /// What a spec's `maps` lists, in the singular.
    pub fn map_word(&self) -> &'static str {
        if self.is_puzzle { "instance" } else { "map" }
    }

    /// How many of a spec's `games` make one trial.
    pub fn games_per_trial(&self) -> u64 {
        if self.is_puzzle { 1 } else { 2 }
    }
}

struct Describe;

impl WithGame for Describe {
    type Output = Domain;

    fn with<G: Game>(self) -> Domain {
        Domain {
            name: G::NAME,
            is_puzzle: false,
            catalog: G::catalog(&crate::tron::added().clone()),
            outside: bridge::kinds(G::NAME),
            named_map: G::named_map,
            file_limit: MAP_FILE_LIMIT,
        }
    }
}

impl WithPuzzle for Describe {
    type Output = Domain;

    fn with<P: Puzzle>(self) -> Domain {
        Domain {
            name: P::NAME,
            is_puzzle: true,
            catalog: P::catalog(),
            outside: bridge::kinds(P::NAME),
            named_map: |_| None,
            file_limit: P::FILE_LIMIT,
        }
    }
}
