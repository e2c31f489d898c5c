//! The maps that a seed names, in order, no two of them the same up to rotation or reflection.

use std::collections::HashSet;

use super::Recipe;
use crate::base::cancel;
use crate::base::error::{Error, Result};
use crate::base::random::Rng;
use crate::grid::map::Map;

/// Once a family repeats itself this often in a row, its drawings get one more small change.
const REPEATS_PER_VARIATION: usize = 15;
/// More would make noise of a design.
const MAX_VARIATIONS: usize = 3;
/// This many in a row, and the family counts as used up.
const MAX_REPEATS: usize = 300;

/// It never learns how many maps are wanted, which is why a larger count extends a set.
pub struct Distinct<'a> {
    recipe: &'a Recipe,
    rng: Rng,
    taken: HashSet<u128>,
    drawn: usize,
}

impl<'a> Distinct<'a> {
    pub fn new(recipe: &'a Recipe, seed: u64) -> Self {
        Self { recipe, rng: Rng::seeded(seed), taken: HashSet::new(), drawn: 0 }
    }

    /// Keeps out `map`, however it is turned and wherever its players start.
    pub fn exclude(&mut self, map: &Map) {
        self.taken.insert(map.layout());
    }

    pub fn draw(&mut self) -> Result<Map> {
        let patience = self.recipe.patience().min(MAX_REPEATS);
        for repeats in 0..patience {
            cancel::check()?;
            let map = self.recipe.draw_varied((repeats / REPEATS_PER_VARIATION).min(MAX_VARIATIONS), &mut self.rng)?;
            if self.taken.insert(map.layout()) {
                self.drawn += 1;
                return Ok(map);
            }
        }
        let Recipe { family, options } = self.recipe;
        let (drawn, plural) = (self.drawn, if self.drawn == 1 { "" } else { "s" });
        let repeats = if self.taken.len() > drawn { "repeats or excluded" } else { "repeats" };
        Err(Error::bad_input(format!(
            "found only {drawn} distinct {} {} map{plural}: the next {patience} were all {repeats}",
            options.size, family.name
        ))
        .remedy("ask for fewer, or choose a larger size or a range of sizes"))
    }
}
