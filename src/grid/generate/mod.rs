//! Map generators.

use super::map::{Cell, Map, Tile};
use crate::catalog::{Kind, Param};
use crate::error::Result;
use crate::game::Generator;
use crate::params::Params;
use crate::random::Rng;

pub fn families() -> Vec<Kind> {
    vec![Kind::new("scatter", "Pillars", [Param::int("size", 5..=128, "The side, border included").or(13)])]
}

pub fn generator(family: &str, options: &Params) -> Result<Box<dyn Generator<Map>>> {
    let options = options.checked(&Kind::find(&families(), "family", family)?.params)?;
    Ok(Box::new(Scatter(options.count("size"))))
}

struct Scatter(usize);

impl Generator<Map> for Scatter {
    fn draw(&self, rng: &mut Rng) -> Result<Map> {
        let side = self.0;
        let mut tiles = vec![Tile::Wall; side * side];
        for index in 0..=tiles.len() / 2 {
            let (row, col) = (index / side, index % side);
            if row > 0 && col > 0 && col < side - 1 && !(row % 2 == 0 && col % 2 == 0 && rng.chance(0.5)) {
                tiles[index] = Tile::Empty;
                tiles[side * side - 1 - index] = Tile::Empty;
            }
        }
        Ok(Map::new(side, tiles, [Cell::new(1, 1), Cell::new(side - 2, side - 2)]))
    }
}
