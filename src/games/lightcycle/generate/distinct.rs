//! The maps that a seed names, in order, no two of them the same up to rotation or reflection.

use std::collections::HashSet;

use super::MapGenerator;
use crate::games::lightcycle::map::{Layout, Map};
use crate::{Error, Result, Rng, cancel};

/// Once a family repeats itself this often in a row, its sketches get one more small change.
const REPEATS_PER_VARIATION: usize = 15;
/// More changes than this would hide the family's style.
const MAX_VARIATIONS: usize = 3;
/// After this many repeats in a row, the family counts as having no more maps.
const MAX_REPEATS: usize = 300;

/// The most maps that are kept apart, since each is compared with all before it.
pub const MOST_SPACED: usize = 5_000;

/// Draws maps one by one, whatever their final number, so a larger set starts with the smaller one.
pub struct DistinctMaps<'a> {
    generator: &'a MapGenerator,
    rng: Rng,
    taken: HashSet<u128>,
    drawn: usize,
    /// Of the maps of the set so far, if they are drawn from examples.
    kept: Vec<Layout>,
}

impl<'a> DistinctMaps<'a> {
    pub fn new(generator: &'a MapGenerator, seed: u64) -> Self {
        Self { generator, rng: Rng::seeded(seed), taken: HashSet::new(), drawn: 0, kept: Vec::new() }
    }

    /// Keeps out `map`, however it is turned and wherever its players start.
    pub fn exclude(&mut self, map: &Map) {
        self.taken.insert(map.canonical_key());
    }

    pub fn check_count(&self, count: usize) -> Result<()> {
        if count > MOST_SPACED && self.generator.options.style.is_some() {
            return Err(Error::bad_input(format!("a set from examples has at most {MOST_SPACED} maps"))
                .remedy("lower the count, or leave it out of a spec for a fresh map in every pair of games"));
        }
        Ok(())
    }

    /// The set has `kept` maps so far. A map from examples is no near copy of any of those.
    pub fn draw(&mut self, kept: usize) -> Result<Map> {
        self.kept.truncate(kept);
        let max_attempts = self.generator.max_attempts().min(MAX_REPEATS);
        for repeats in 0..max_attempts {
            cancel::check()?;
            let map = self.generator.draw_varied(
                (repeats / REPEATS_PER_VARIATION).min(MAX_VARIATIONS),
                &self.kept,
                &mut self.rng,
            )?;
            if self.taken.insert(map.canonical_key()) {
                self.kept.extend(self.generator.family.is_none().then(|| map.layout()));
                self.drawn += 1;
                return Ok(map);
            }
        }

        let (drawn, plural) = (self.drawn, if self.drawn == 1 { "" } else { "s" });
        let (repeats, remedy) = if self.generator.has_one_map() {
            (
                "the same, as the template's cells and their images leave none to fill",
                "ask for one, or give it more dots",
            )
        } else {
            let repeats = if self.taken.len() > drawn { "repeats or excluded" } else { "repeats" };
            (repeats, "ask for fewer, or choose a larger size or a range of sizes")
        };
        Err(Error::bad_input(format!(
            "found only {drawn} distinct {} {} map{plural}: the next {max_attempts} were all {repeats}",
            self.generator.options.size,
            self.generator.name()
        ))
        .remedy(remedy))
    }
}
