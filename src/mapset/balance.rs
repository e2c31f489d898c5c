//! Keeps the maps on which moving first is no great help or harm, by playing a bot against itself.

use std::fmt;
use std::str::FromStr;

use rayon::prelude::*;

use crate::base::numbers::percent;
use crate::base::{Digest, Error, Kind, Params, Result, Source};
use crate::games::tron::Tron;
use crate::grid::generate::DistinctMaps;
use crate::grid::map::Map;
use crate::problem::{Budget, ConfiguredBot, Game, GameResult, Player, Registry, Starts};
use crate::run::referee::{self, Contestant, GameLog, GameSetup, Seating, Streams};

/// After this many maps in a row outside the band, it counts as out of reach.
const MOST_REJECTED: usize = 100;

/// First-mover rates, both ends included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Band {
    low: f64,
    high: f64,
}

impl FromStr for Band {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let ends = text.split_once("..").or_else(|| text.split_once(['-', ',', ':']));
        let band =
            ends.and_then(|(low, high)| Some(Self { low: low.trim().parse().ok()?, high: high.trim().parse().ok()? }));
        band.filter(|band| 0.0 <= band.low && band.low <= band.high && band.high <= 1.0)
            .ok_or("give two rates from 0 to 1, the lower first, such as 0.45-0.55")
    }
}

impl fmt::Display for Band {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.low, self.high)
    }
}

pub struct Balance {
    band: Band,
    games: u32,
    starts: Starts,
    bot: ConfiguredBot<Tron>,
}

impl Balance {
    /// `bot` is a built-in one, and plays with its defaults.
    pub fn new(band: Band, bot: &str, games: u32, starts: Starts, added: &Registry) -> Result<Self> {
        let defaults = Params::default().checked(&Kind::find(&Tron::catalog(added).bots, "bot", bot)?.params)?;
        Ok(Self { band, games, starts, bot: Tron.bot(bot, &defaults, added)? })
    }

    /// The next of `candidates` whose first-mover rate lies in the band, with that rate.
    pub fn next(&self, candidates: &mut DistinctMaps<'_>, seed: u64) -> Result<(Map, f64)> {
        let (mut lowest, mut highest) = (1.0, 0.0);
        for _ in 0..MOST_REJECTED {
            let map = candidates.draw()?;
            let rate = self.first_mover_rate(&map, seed)?;
            if (self.band.low..=self.band.high).contains(&rate) {
                return Ok((map, rate));
            }
            (lowest, highest) = (rate.min(lowest), rate.max(highest));
        }
        let (band, lowest, highest) = (self.band, percent(lowest), percent(highest));
        Err(Error::bad_input(format!(
            "{MOST_REJECTED} maps in a row had a first-mover rate outside {band}: from {lowest} to {highest}"
        ))
        .remedy("widen the band, or choose another family or size"))
    }

    /// Every game has a start of its own: swapping a bot with itself would tell nothing new.
    fn first_mover_rate(&self, map: &Map, seed: u64) -> Result<f64> {
        let text = map.text();
        let board = Tron.read_map(&Source::new("a generated map", &text))?;
        self.bot.factory.accepts(&board)?;
        let setup = GameSetup { game: &Tron, map: &board, starts: self.starts, opening_plies: 0 };
        let key = Digest::of(&text).and_number(seed);
        let first_mover_wins = |game: u32| {
            let instance = || self.bot.factory.make().map(|bot| Contestant::built_in(bot, Budget::DEFAULT));
            let streams = Streams::named(|name| key.and(name), ["first", "second"], game.into(), game.into());
            let (mut sides, mut log) = ([instance()?, instance()?], GameLog::default());
            let end = referee::play_game(&setup, &mut sides, Seating::at(Player::One), streams, &mut log, |_, _| None)?;
            Ok(u32::from(end.result == GameResult::Win(Player::One)))
        };
        let wins: u32 = (0..self.games).into_par_iter().map(first_mover_wins).sum::<Result<u32>>()?;
        Ok(f64::from(wins) / f64::from(self.games))
    }
}
