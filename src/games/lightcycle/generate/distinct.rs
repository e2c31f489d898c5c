//! The maps that a seed names, in order, no two of them the same up to rotation or reflection.

use std::collections::HashSet;

use super::MapGenerator;
use crate::games::lightcycle::map::Map;
use crate::{Error, Result, Rng, cancel};

/// Once a family repeats itself this often in a row, its sketches get one more small change.
const REPEATS_PER_VARIATION: usize = 15;
/// More changes than this would hide the family's style.
const MAX_VARIATIONS: usize = 3;
/// After this many repeats in a row, the family counts as having no more maps.
const MAX_REPEATS: usize = 300;

/// Draws maps one by one, whatever their final number, so a larger set starts with the smaller one.
pub struct DistinctMaps<'a> {
    generator: &'a MapGenerator,
    rng: Rng,
    taken: HashSet<u128>,
    drawn: usize,
}

impl<'a> DistinctMaps<'a> {
    pub fn new(generator: &'a MapGenerator, seed: u64) -> Self {
        Self { generator, rng: Rng::seeded(seed), taken: HashSet::new(), drawn: 0 }
    }

    /// Keeps out `map`, however it is turned and wherever its players start.
    pub fn exclude(&mut self, map: &Map) {
        self.taken.insert(map.canonical_key());
    }

    pub fn draw(&mut self) -> Result<Map> {
        let max_attempts = self.generator.max_attempts().min(MAX_REPEATS);
        for repeats in 0..max_attempts {
            cancel::check()?;
            let map =
                self.generator.draw_varied((repeats / REPEATS_PER_VARIATION).min(MAX_VARIATIONS), &mut self.rng)?;
            if self.taken.insert(map.canonical_key()) {
                self.drawn += 1;
                return Ok(map);
            }
        }
        let MapGenerator { family, options } = self.generator;
        let (drawn, plural) = (self.drawn, if self.drawn == 1 { "" } else { "s" });
        let repeats = if self.taken.len() > drawn { "repeats or excluded" } else { "repeats" };
        Err(Error::bad_input(format!(
            "found only {drawn} distinct {} {} map{plural}: the next {max_attempts} were all {repeats}",
            options.size, family.name
        ))
        .remedy("ask for fewer, or choose a larger size or a range of sizes"))
    }
}
