//! Positions for tests.

use super::board::Size;
use super::map::{Cell, Map, Tile};
use super::prepared_map::PreparedMap;
use super::state::{AnyGridState, GridState, sized};
use crate::Rng;
use crate::engine::{Player, StartText};

pub fn start(map: Map) -> AnyGridState {
    PreparedMap::new(map).restart(&StartText::default(), Player::One).unwrap()
}

/// The header keeps the blanks at the edges of a map with no border.
pub fn exactly(rows: &[&str]) -> Map {
    Map::of(&[&format!("{} {}", rows[0].len(), rows.len()), &rows.join("\n")])
}

pub fn drawn(rows: &[&str]) -> AnyGridState {
    start(exactly(rows))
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

/// The most safe moves that player 1 can make alone, by trying every path.
pub fn longest_path(state: &mut AnyGridState) -> i32 {
    fn longest<S: Size>(grid: &mut GridState<S>) -> i32 {
        let (from, moves) = (grid.head(), grid.exits(grid.head()).moves());
        let lengths = moves.iter().map(|&direction| {
            grid.advance(Player::One, from.step::<S>(direction));
            let length = 1 + longest(grid);
            grid.retreat(Player::One, from);
            length
        });
        lengths.max().unwrap_or(0)
    }
    sized!(state, grid => longest(grid))
}
