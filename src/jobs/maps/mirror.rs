//! How often `mirror`, moving second, beats `voronoi` on a map.

use super::duel::{self, MapGames};
use crate::engine::Starts;
use crate::games::lightcycle::tron::Tron;
use crate::games::lightcycle::{Map, PreparedMap};
use crate::run::{Entrant, batch};
use crate::{Digest, Result};

const GAMES: u32 = 400;
const ROUGH_GAMES: u32 = 32;
/// Unless asked for, only so many maps of at most so many cells are measured, which takes seconds.
const UNASKED_MAPS: usize = 100;
const UNASKED_CELLS: usize = 400;

pub struct MirrorTest {
    /// `voronoi` and `mirror`.
    bots: [Entrant<Tron>; 2],
    games: Option<u32>,
}

impl MirrorTest {
    pub fn new(games: Option<u32>) -> Result<Self> {
        Ok(Self { bots: duel::built_in(["voronoi", "mirror"])?, games })
    }

    /// Whether the rate is measured for map number `index` of a list.
    pub fn is_shown(&self, map: &Map, index: usize) -> bool {
        let is_quick = index < UNASKED_MAPS && map.width() * map.height() <= UNASKED_CELLS;
        self.games.map_or(is_quick, |games| games > 0)
    }

    /// Its seeds depend on the map alone.
    pub fn rate(&self, map: &Map) -> Result<f64> {
        self.play(map, "shown", self.games.unwrap_or(GAMES))
    }

    /// The first rate above `most`, or else the one that is shown, which has seeds of its own.
    pub fn confirmed_rate(&self, map: &Map, most: f64) -> Result<f64> {
        let first = self.play(map, "first", self.games.unwrap_or(GAMES))?;
        if first > most { Ok(first) } else { self.rate(map) }
    }

    pub fn rough_rate(&self, map: &Map) -> Result<f64> {
        self.play(map, "rough", ROUGH_GAMES)
    }

    fn play(&self, map: &Map, seeds: &str, count: u32) -> Result<f64> {
        let (key, map) = (Digest::of(map.text()).and(seeds), PreparedMap::new(map.clone()));
        let games = MapGames::new(&map, Starts::Random, key);
        let scores = batch::play(0..count, |number| games.first_mover_score(self.bots.each_ref(), number))?;
        Ok((f64::from(count) - scores.iter().sum::<f64>()) / f64::from(count))
    }
}
