//! Positions for tests.

use super::arena::Arena;
use super::field::AnyField;
use super::map::{Cell, Map, Tile};
use crate::game::{Player, StartText};
use crate::random::Rng;

pub fn start(map: Map) -> AnyField {
    Arena::new(map).restart(&StartText::default(), Player::One).unwrap()
}

pub fn drawn(rows: &[&str]) -> AnyField {
    start(Map::of(rows))
}

/// A map with no border and sides from 2 to `largest`, with about `share` of its cells `clutter`.
pub fn noise(rng: &mut Rng, largest: usize, share: f64, clutter: &[Tile]) -> Map {
    let side = |rng: &mut Rng| if rng.chance(0.3) { largest } else { rng.between(2, largest) };
    let (width, height) = (side(rng), side(rng));
    let tile = |_| if rng.chance(share) { *rng.pick(clutter).unwrap() } else { Tile::Empty };
    let tiles: Vec<Tile> = (0..width * height).map(tile).collect();
    let one = rng.below(tiles.len());
    let two = (one + rng.between(1, tiles.len() - 1)) % tiles.len();
    Map::new(width, tiles, [one, two].map(|index| Cell::new(index / width, index % width)))
}
