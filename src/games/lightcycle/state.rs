//! A position of either grid game, on the smallest board that holds it.
//!
//! Only the box around the map's open cells is stored, so a walled 18×18 map still fits the
//! smallest size.

use super::board::{Board, CellIndex, S16, S32, S64, S128, Size};
use super::direction::{Direction, Exits};
use super::map::{Cell, Map, Tile};
use crate::engine::{GameResult, Player};

/// Everything about a position but its cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Status {
    pub heads: [CellIndex; 2],
    pub armor: [bool; 2],
    pub speed: [u8; 2],
    pub to_move: Player,
    pub result: Option<GameResult>,
    /// The first of two simultaneous moves.
    pub pending: Option<Direction>,
    /// For those who have left the board, the move that did it.
    pub crashed: [Option<Direction>; 2],
}

/// How a state lies in its map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MapLayout {
    pub width: usize,
    pub height: usize,
    /// The map's cell at the state's top left.
    pub origin: Cell,
    /// The map's cells that are neither wall nor barrier at the start.
    pub open_cells: usize,
}

#[derive(Clone)]
pub struct GridState<S: Size> {
    /// The open cells.
    pub free: Board<S>,
    /// Where powerups have been; `tiles` tells which still are.
    pub powerups: Board<S>,
    tiles: S::Tiles,
    pub status: Status,
    pub layout: MapLayout,
}

impl<S: Size> GridState<S> {
    fn new(map: &Map, origin: Cell) -> Self {
        let open_cells = map.cells().filter(|&cell| map.tile(cell).is_open()).count();
        let mut grid = Self {
            free: Board::EMPTY,
            powerups: Board::EMPTY,
            tiles: S::ALL_WALLS,
            status: Status {
                heads: Default::default(),
                armor: [false; 2],
                speed: [0; 2],
                to_move: Player::One,
                result: None,
                pending: None,
                crashed: [None; 2],
            },
            layout: MapLayout { width: map.width(), height: map.height(), origin, open_cells },
        };
        for cell in map.cells().filter(|&cell| map.tile(cell) != Tile::Wall) {
            let index = grid.index_of(cell).expect("the box holds every cell that is no wall");
            grid.set(index, if map.tile(cell) == Tile::RandomPowerup { Tile::Empty } else { map.tile(cell) });
            if map.tile(cell).is_powerup() {
                grid.powerups.toggle(index);
            }
        }
        grid
    }

    /// `None` for a cell outside the stored box, where all is wall.
    #[inline]
    pub fn index_of(&self, cell: Cell) -> Option<CellIndex> {
        let row = usize::from(cell.row.checked_sub(self.layout.origin.row)?);
        let col = usize::from(cell.col.checked_sub(self.layout.origin.col)?);
        (row < S::SIDE && col < S::SIDE).then(|| CellIndex::new::<S>(row, col))
    }

    /// The cell `down` rows and `right` columns from `index`, if it is in the stored box.
    #[inline]
    pub fn offset(index: CellIndex, down: isize, right: isize) -> Option<CellIndex> {
        let (row, col) = index.row_and_col::<S>();
        let (row, col) = (row.wrapping_add_signed(down), col.wrapping_add_signed(right));
        (row < S::SIDE && col < S::SIDE).then(|| CellIndex::new::<S>(row, col))
    }

    #[inline]
    pub fn cell(&self, index: CellIndex) -> Cell {
        let (row, col) = index.row_and_col::<S>();
        Cell {
            row: self.layout.origin.row.wrapping_add(row as u8),
            col: self.layout.origin.col.wrapping_add(col as u8),
        }
    }

    #[inline]
    pub fn tile(&self, index: CellIndex) -> Tile {
        self.tiles.as_ref()[usize::from(index.0)]
    }

    /// A copy of every cell, to be indexed by [`CellIndex`].
    #[inline]
    pub fn tiles(&self) -> S::Tiles {
        self.tiles
    }

    #[inline]
    pub fn set(&mut self, index: CellIndex, tile: Tile) {
        if self.tile(index).is_open() != tile.is_open() {
            self.free.toggle(index);
        }
        self.tiles.as_mut()[usize::from(index.0)] = tile;
    }

    /// Takes `player` to the open cell `to`, leaving a barrier.
    #[inline(always)]
    pub fn advance(&mut self, player: Player, to: CellIndex) {
        let from = std::mem::replace(&mut self.status.heads[player], to);
        self.tiles.as_mut()[usize::from(from.0)] = Tile::Barrier;
        self.tiles.as_mut()[usize::from(to.0)] = Tile::Wall;
        self.free.toggle(to);
    }

    /// Undoes [`Self::advance`] from `from` onto an empty cell.
    #[inline(always)]
    pub fn retreat(&mut self, player: Player, from: CellIndex) {
        let to = std::mem::replace(&mut self.status.heads[player], from);
        self.tiles.as_mut()[usize::from(from.0)] = Tile::Wall;
        self.tiles.as_mut()[usize::from(to.0)] = Tile::Empty;
        self.free.toggle(to);
    }

    /// Removes `player`, leaving a barrier.
    pub fn crash(&mut self, player: Player, direction: Direction) {
        self.set(self.status.heads[player], Tile::Barrier);
        self.status.crashed[player] = Some(direction);
    }

    /// The cells next to `index`, in the order of [`Direction::ALL`].
    #[inline(always)]
    fn beside(&self, index: CellIndex) -> [Tile; 4] {
        let around = &self.tiles.as_ref()[usize::from(index.0) - S::STRIDE..][..=2 * S::STRIDE];
        [around[0], around[2 * S::STRIDE], around[S::STRIDE - 1], around[S::STRIDE + 1]]
    }

    /// The directions in which the cell next to `index` has a bit of `mask`.
    #[inline(always)]
    fn exits_by(&self, index: CellIndex, mask: u8) -> Exits {
        let [up, down, left, right] = self.beside(index).map(|tile| u8::from(tile as u8 & mask != 0));
        Exits(up | down << 1 | left << 2 | right << 3)
    }

    #[inline(always)]
    pub fn exits(&self, index: CellIndex) -> Exits {
        self.exits_by(index, Tile::Empty as u8)
    }

    #[inline(always)]
    pub fn exit_count(&self, index: CellIndex) -> u8 {
        self.beside(index).iter().map(|&tile| u8::from(tile.is_open())).sum()
    }

    /// The directions in which the cell next to `index` has three open neighbours beyond it.
    #[inline(always)]
    pub fn wide_open(&self, index: CellIndex) -> Exits {
        let open = |rows: isize, cols: isize| {
            let at = usize::from(index.0).wrapping_add_signed(rows * S::STRIDE as isize + cols);
            self.tiles.as_ref().get(at).map_or(0, |tile| u8::from(tile.is_open()))
        };
        let [up_left, up_right, down_left, down_right] = [open(-1, -1), open(-1, 1), open(1, -1), open(1, 1)];
        let [up, down] = [open(-2, 0) & up_left & up_right, open(2, 0) & down_left & down_right];
        let [left, right] = [open(0, -2) & up_left & down_left, open(0, 2) & up_right & down_right];
        Exits(up | down << 1 | left << 2 | right << 3)
    }

    /// The exits of `index`, and whether they fail to join up within its 3×3 square. Only then can
    /// taking it cut a region in two.
    #[inline(always)]
    pub fn surroundings(&self, index: CellIndex) -> (Exits, bool) {
        /// By the square's open cells, column by column.
        static TABLE: [(Exits, bool); 512] = {
            let (mut table, mut square) = ([(Exits(0), false); 512], 0);
            while square < 512 {
                let [left, up, down, right] = [square >> 1 & 1, square >> 3 & 1, square >> 5 & 1, square >> 7 & 1];
                let joins = (up & square & left)
                    + (down & square >> 2 & left)
                    + (up & square >> 6 & right)
                    + (down & square >> 8 & right);
                let exits = Exits((up | down << 1 | left << 2 | right << 3) as u8);
                table[square] = (exits, up + down + left + right > joins + 1);
                square += 1;
            }
            table
        };
        // A bit in each of three bytes. Only the row above the first cell starts outside the array, and it is wall.
        let row = |below: usize| {
            let start = (usize::from(index.0) + below * S::STRIDE).wrapping_sub(S::STRIDE + 1);
            let cells = self.tiles.as_ref().get(start..).and_then(<[Tile]>::first_chunk::<4>);
            cells.map_or(0, |cells| u32::from_le_bytes(cells.map(|tile| tile as u8)) & 0x01_0101)
        };
        let columns = row(0) | row(1) << 1 | row(2) << 2;
        TABLE[(columns & 0o7 | columns >> 5 & 0o70 | columns >> 10 & 0o700) as usize]
    }

    #[inline(always)]
    pub fn armored_exits(&self, index: CellIndex) -> Exits {
        self.exits_by(index, Tile::Empty as u8 | Tile::Barrier as u8)
    }

    /// Where the player to move stands.
    #[inline(always)]
    pub fn head(&self) -> CellIndex {
        self.status.heads[self.status.to_move]
    }

    /// The powerups still on the board.
    #[inline]
    pub fn items(&self) -> impl Iterator<Item = CellIndex> {
        self.powerups.indices().filter(|&index| self.tile(index).is_powerup())
    }

    /// The map character of `cell`, with `1` and `2` for the players.
    pub fn glyph(&self, cell: Cell) -> char {
        let Some(index) = self.index_of(cell) else { return Tile::Wall.glyph() };
        let here = |&player: &Player| self.status.heads[player] == index && self.status.crashed[player].is_none();
        let occupant = Player::BOTH.into_iter().find(here);
        occupant.map_or(self.tile(index).glyph(), |player| char::from(b'0' + player.number()))
    }

    /// Tells apart the positions of one game.
    #[inline]
    pub fn hash(&self) -> u64 {
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        let mix = |hash: u64, word: u64| {
            let product = u128::from(hash ^ word) * u128::from(ODD);
            product as u64 ^ (product >> 64) as u64
        };
        let Status { heads, armor, speed, to_move, pending, .. } = self.status;
        let player_bits = |player: Player| {
            u64::from(heads[player].0) | u64::from(speed[player]) << 16 | u64::from(armor[player]) << 20
        };
        let turn = to_move as u64 | pending.map_or(0, |direction| direction as u64 + 1) << 1;
        let mut hash = mix(ODD, player_bits(Player::One) | player_bits(Player::Two) << 24 | turn << 48);
        hash = self.free.words().fold(hash, mix);
        if !self.powerups.is_empty() {
            // After a bomb, a free cell may or may not still hold its powerup.
            hash = self.items().map(|index| index.0.into()).fold(hash, mix);
        }
        mix(hash, ODD)
    }
}

#[derive(Clone)]
#[expect(clippy::large_enum_variant, reason = "the common size is inline so that a game allocates nothing")]
pub enum AnyGridState {
    S16(GridState<S16>),
    S32(Box<GridState<S32>>),
    S64(Box<GridState<S64>>),
    S128(Box<GridState<S128>>),
}

/// Evaluates `$body` with `$grid` bound to the [`GridState`] in a reference to an [`AnyGridState`].
macro_rules! sized {
    ($any:expr, $grid:ident => $body:expr) => {
        match $any {
            $crate::games::lightcycle::state::AnyGridState::S16($grid) => $body,
            $crate::games::lightcycle::state::AnyGridState::S32($grid) => $body,
            $crate::games::lightcycle::state::AnyGridState::S64($grid) => $body,
            $crate::games::lightcycle::state::AnyGridState::S128($grid) => $body,
        }
    };
}
pub(crate) use sized;

impl AnyGridState {
    /// The map's tiles with no player on them yet, and empty cells for its `?`.
    pub fn new(map: &Map) -> Self {
        let inside = map.cells().filter(|&cell| map.tile(cell) != Tile::Wall);
        let (origin, far) = inside.fold((map.starts()[0], map.starts()[0]), |(near, far), Cell { row, col }| {
            (
                Cell { row: near.row.min(row), col: near.col.min(col) },
                Cell { row: far.row.max(row), col: far.col.max(col) },
            )
        });
        match (far.row - origin.row).max(far.col - origin.col) {
            0..16 => Self::S16(GridState::new(map, origin)),
            16..32 => Self::S32(Box::new(GridState::new(map, origin))),
            32..64 => Self::S64(Box::new(GridState::new(map, origin))),
            _ => Self::S128(Box::new(GridState::new(map, origin))),
        }
    }

    #[inline]
    pub fn status(&self) -> &Status {
        sized!(self, grid => &grid.status)
    }

    pub fn status_mut(&mut self) -> &mut Status {
        sized!(self, grid => &mut grid.status)
    }

    pub fn layout(&self) -> MapLayout {
        sized!(self, grid => grid.layout)
    }

    /// The safe moves of the player to move.
    #[inline(always)]
    pub fn exits(&self) -> Exits {
        sized!(self, grid => grid.exits(grid.head()))
    }

    /// The board in map characters.
    pub fn rows(&self) -> Vec<String> {
        let MapLayout { width, height, .. } = self.layout();
        let row = |row| sized!(self, grid => (0..width).map(|col| grid.glyph(Cell::new(row, col))).collect());
        (0..height).map(row).collect()
    }
}
