//! A position as planes of bytes, from one player's side: what a network sees in training data and in
//! the Python environments. A wall is zero in every plane of cells, and so is the padding.

use crate::engine::Player;
use crate::games::lightcycle::{AnyGridState, CellIndex, GridState, Size, Tile, sized};

pub const NAMES: [&str; 12] = [
    "free",
    "barrier",
    "own_head",
    "rival_head",
    "trap",
    "armor",
    "speed",
    "bomb",
    "own_armor",
    "rival_armor",
    "own_speed",
    "rival_speed",
];
const HEADS: usize = 2;
const ITEMS: usize = 4;
const ARMOR: usize = 8;
const SPEED: usize = 10;

/// Of each plane. A smaller map lies at the top left.
#[derive(Clone, Copy, Default)]
pub struct Shape {
    pub height: usize,
    pub width: usize,
}

impl Shape {
    pub fn of(state: &AnyGridState) -> Self {
        Self { height: state.layout().height, width: state.layout().width }
    }

    /// The smallest that holds both.
    #[must_use]
    pub fn max(self, other: Self) -> Self {
        Self { height: self.height.max(other.height), width: self.width.max(other.width) }
    }

    /// Of all the planes of one position.
    pub fn bytes(self) -> usize {
        NAMES.len() * self.height * self.width
    }
}

/// `planes` must be [`Shape::bytes`] of zeros, and `shape` must hold the map.
pub fn write(state: &AnyGridState, player: Player, shape: Shape, planes: &mut [u8]) {
    sized!(state, grid => write_sized(grid, player, shape, planes));
}

fn write_sized<S: Size>(grid: &GridState<S>, player: Player, shape: Shape, planes: &mut [u8]) {
    let area = shape.height * shape.width;
    let at = |index| grid.cell(index).index(shape.width);
    let origin = grid.cell(CellIndex::new::<S>(0, 0));
    let rows = S::SIDE.min(grid.layout.height - usize::from(origin.row));
    let cols = S::SIDE.min(grid.layout.width - usize::from(origin.col));
    let (free, barriers) = planes.split_at_mut(area);
    for row in 0..rows {
        let start = origin.index(shape.width) + row * shape.width;
        for (col, (free, barrier)) in free[start..][..cols].iter_mut().zip(&mut barriers[start..]).enumerate() {
            let tile = grid.tile(CellIndex::new::<S>(row, col));
            (*free, *barrier) = (tile.is_open().into(), (tile == Tile::Barrier).into());
        }
    }
    if !grid.powerups.is_empty() {
        for index in grid.powerups.indices() {
            if let Some(kind) = grid.tile(index).powerup_index() {
                planes[(ITEMS + kind) * area + at(index)] = 1;
            }
        }
    }
    for (side, player) in [player, player.other()].into_iter().enumerate() {
        let status = &grid.status;
        planes[(HEADS + side) * area + at(status.heads[player])] = status.crashed[player].is_none().into();
        for (plane, held) in [(ARMOR, status.armor[player].into()), (SPEED, status.speed[player])] {
            if held > 0 {
                planes[(plane + side) * area..][..area].fill(held);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Source;
    use crate::engine::{Game, StartText};
    use crate::games::lightcycle::tron::Tron;

    #[test]
    fn planes_are_from_the_players_side_and_padded_like_walls() {
        let map = Tron.read_map(&Source::new("board", "#####\n#1@!#\n#*^2#\n#####\n")).unwrap();
        let mut state = Tron.restart(&map, &StartText::default(), Player::One).unwrap();
        ["R", "L"].into_iter().for_each(|step| assert_eq!(Tron::replay(&mut state, step).unwrap(), ""));
        let shape = Shape { height: 4, width: 6 };
        let mut planes = vec![0; shape.bytes()];
        write(&state, Player::Two, shape, &mut planes);
        let digits = |row: &[u8]| row.iter().map(u8::to_string).collect::<String>();
        let middle_rows = |plane: &[u8]| format!("{} {}", digits(&plane[6..12]), digits(&plane[12..18]));
        let expected = [
            "000100 010000",
            "010000 000100",
            "000000 001000",
            "001000 000000",
            "000000 010000",
            "000000 000000",
            "000000 000000",
            "000100 000000",
            "000000 000000",
            "111111 111111",
            "444444 444444",
            "000000 000000",
        ];
        assert_eq!(planes.chunks(24).map(middle_rows).collect::<Vec<_>>(), expected);
    }
}
