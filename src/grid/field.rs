//! A position of either grid game, on the smallest board that holds it.
//!
//! Only the box around the map's open cells is stored, so a walled 18×18 map still fits the
//! smallest size.

use super::board::{Board, S16, S32, S64, S128, Size, Spot};
use super::direction::{Direction, Exits};
use super::map::{Cell, Map, Powerup, Tile};
use crate::problem::game::{GameResult, Player};

/// What a cell holds. Bit 0 is set where a move is safe, and bit 1 where armor makes it so.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Square {
    /// A wall or a player: nothing gets past either.
    Wall = 0,
    Empty = 1,
    Barrier = 2,
    Trap = 5,
    Armor = 9,
    Speed = 13,
    Bomb = 17,
}

impl Square {
    #[inline]
    pub fn is_open(self) -> bool {
        self as u8 & 1 != 0
    }

    pub fn of(tile: Tile) -> Self {
        match tile {
            Tile::Wall => Self::Wall,
            Tile::Empty | Tile::Mystery => Self::Empty,
            Tile::Barrier => Self::Barrier,
            Tile::Powerup(Powerup::Trap) => Self::Trap,
            Tile::Powerup(Powerup::Armor) => Self::Armor,
            Tile::Powerup(Powerup::Speed) => Self::Speed,
            Tile::Powerup(Powerup::Bomb) => Self::Bomb,
        }
    }

    pub fn tile(self) -> Tile {
        match self {
            Self::Wall => Tile::Wall,
            Self::Empty => Tile::Empty,
            Self::Barrier => Tile::Barrier,
            Self::Trap => Tile::Powerup(Powerup::Trap),
            Self::Armor => Tile::Powerup(Powerup::Armor),
            Self::Speed => Tile::Powerup(Powerup::Speed),
            Self::Bomb => Tile::Powerup(Powerup::Bomb),
        }
    }
}

/// Everything about a position but its cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Status {
    pub heads: [Spot; 2],
    pub armor: [bool; 2],
    pub speed: [u8; 2],
    pub to_move: Player,
    pub result: Option<GameResult>,
    /// The first of two simultaneous moves.
    pub pending: Option<Direction>,
    /// Those who have left the board.
    pub crashed: [bool; 2],
}

/// How a field lies in its map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame {
    pub width: usize,
    pub height: usize,
    /// The map's cell at the field's top left.
    origin: Cell,
    /// The map's cells that are neither wall nor barrier at the start.
    pub open_cells: usize,
}

#[derive(Clone)]
pub struct Field<S: Size> {
    /// The open squares.
    pub free: Board<S>,
    /// Where powerups have been; `squares` tells which still are.
    pub powerups: Board<S>,
    squares: S::Squares,
    pub status: Status,
    pub frame: Frame,
}

impl<S: Size> Field<S> {
    fn new(map: &Map, origin: Cell) -> Self {
        let open_cells = map.cells().filter(|&cell| map.tile(cell).is_open()).count();
        let mut field = Self {
            free: Board::EMPTY,
            powerups: Board::EMPTY,
            squares: S::ALL_WALLS,
            status: Status {
                heads: Default::default(),
                armor: [false; 2],
                speed: [0; 2],
                to_move: Player::One,
                result: None,
                pending: None,
                crashed: [false; 2],
            },
            frame: Frame { width: map.width(), height: map.height(), origin, open_cells },
        };
        for cell in map.cells().filter(|&cell| map.tile(cell) != Tile::Wall) {
            let spot = field.spot(cell).expect("the box holds every cell that is no wall");
            field.set(spot, Square::of(map.tile(cell)));
            if map.tile(cell).is_powerup() {
                field.powerups.toggle(spot);
            }
        }
        field
    }

    /// `None` for a cell outside the stored box, where all is wall.
    #[inline]
    pub fn spot(&self, cell: Cell) -> Option<Spot> {
        let row = usize::from(cell.row.checked_sub(self.frame.origin.row)?);
        let col = usize::from(cell.col.checked_sub(self.frame.origin.col)?);
        (row < S::SIDE && col < S::SIDE).then(|| Spot::new::<S>(row, col))
    }

    /// The spot `down` rows and `right` columns from `spot`, if it is in the stored box.
    #[inline]
    pub fn offset(spot: Spot, down: isize, right: isize) -> Option<Spot> {
        let (row, col) = spot.row_and_col::<S>();
        let (row, col) = (row.wrapping_add_signed(down), col.wrapping_add_signed(right));
        (row < S::SIDE && col < S::SIDE).then(|| Spot::new::<S>(row, col))
    }

    #[inline]
    pub fn cell(&self, spot: Spot) -> Cell {
        let (row, col) = spot.row_and_col::<S>();
        Cell { row: self.frame.origin.row.wrapping_add(row as u8), col: self.frame.origin.col.wrapping_add(col as u8) }
    }

    #[inline]
    pub fn square(&self, spot: Spot) -> Square {
        self.squares.as_ref()[usize::from(spot.0)]
    }

    #[inline]
    pub fn set(&mut self, spot: Spot, square: Square) {
        if self.square(spot).is_open() != square.is_open() {
            self.free.toggle(spot);
        }
        self.squares.as_mut()[usize::from(spot.0)] = square;
    }

    /// Takes `player` to the open square `to`, leaving a barrier.
    #[inline(always)]
    pub fn advance(&mut self, player: Player, to: Spot) {
        let from = std::mem::replace(&mut self.status.heads[player], to);
        self.squares.as_mut()[usize::from(from.0)] = Square::Barrier;
        self.squares.as_mut()[usize::from(to.0)] = Square::Wall;
        self.free.toggle(to);
    }

    /// Undoes [`Self::advance`] from `from` onto an empty square.
    #[inline(always)]
    pub fn retreat(&mut self, player: Player, from: Spot) {
        let to = std::mem::replace(&mut self.status.heads[player], from);
        self.squares.as_mut()[usize::from(from.0)] = Square::Wall;
        self.squares.as_mut()[usize::from(to.0)] = Square::Empty;
        self.free.toggle(to);
    }

    /// Removes `player`, leaving a barrier.
    pub fn crash(&mut self, player: Player) {
        self.set(self.status.heads[player], Square::Barrier);
        self.status.crashed[player] = true;
    }

    /// The squares next to `spot`, in the order of [`Direction::ALL`].
    #[inline(always)]
    fn beside(&self, spot: Spot) -> [Square; 4] {
        let around = &self.squares.as_ref()[usize::from(spot.0) - S::STRIDE..][..=2 * S::STRIDE];
        [around[0], around[2 * S::STRIDE], around[S::STRIDE - 1], around[S::STRIDE + 1]]
    }

    /// The directions in which the square next to `spot` has a bit of `mask`.
    #[inline(always)]
    fn exits_by(&self, spot: Spot, mask: u8) -> Exits {
        let [up, down, left, right] = self.beside(spot).map(|square| u8::from(square as u8 & mask != 0));
        Exits(up | down << 1 | left << 2 | right << 3)
    }

    #[inline(always)]
    pub fn exits(&self, spot: Spot) -> Exits {
        self.exits_by(spot, Square::Empty as u8)
    }

    #[inline(always)]
    pub fn exit_count(&self, spot: Spot) -> u8 {
        self.beside(spot).iter().map(|&square| u8::from(square.is_open())).sum()
    }

    #[inline(always)]
    pub fn armored_exits(&self, spot: Spot) -> Exits {
        self.exits_by(spot, Square::Empty as u8 | Square::Barrier as u8)
    }

    /// Where the player to move stands.
    #[inline(always)]
    pub fn head(&self) -> Spot {
        self.status.heads[self.status.to_move]
    }

    /// The powerups still on the board.
    #[inline]
    pub fn items(&self) -> impl Iterator<Item = Spot> {
        self.powerups.spots().filter(|&spot| matches!(self.square(spot).tile(), Tile::Powerup(_)))
    }

    /// The map character of `cell`, with `1` and `2` for the players.
    pub fn glyph(&self, cell: Cell) -> char {
        let Some(spot) = self.spot(cell) else { return Tile::Wall.glyph() };
        let here = |&player: &Player| self.status.heads[player] == spot && !self.status.crashed[player];
        let rider = Player::BOTH.into_iter().find(here);
        rider.map_or(self.square(spot).tile().glyph(), |player| char::from(b'0' + player.number()))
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
        let rider = |player: Player| {
            u64::from(heads[player].0) | u64::from(speed[player]) << 16 | u64::from(armor[player]) << 20
        };
        let turn = to_move as u64 | pending.map_or(0, |direction| direction as u64 + 1) << 1;
        let mut hash = mix(ODD, rider(Player::One) | rider(Player::Two) << 24 | turn << 48);
        hash = self.free.words().fold(hash, mix);
        if !self.powerups.is_empty() {
            // After a bomb, a free square may or may not still hold its powerup.
            hash = self.items().map(|spot| spot.0.into()).fold(hash, mix);
        }
        mix(hash, ODD)
    }
}

#[derive(Clone)]
#[expect(clippy::large_enum_variant, reason = "the common size is inline so that a game allocates nothing")]
pub enum AnyField {
    S16(Field<S16>),
    S32(Box<Field<S32>>),
    S64(Box<Field<S64>>),
    S128(Box<Field<S128>>),
}

/// Evaluates `$body` with `$field` bound to the [`Field`] in a reference to an [`AnyField`].
macro_rules! sized {
    ($any:expr, $field:ident => $body:expr) => {
        match $any {
            $crate::grid::field::AnyField::S16($field) => $body,
            $crate::grid::field::AnyField::S32($field) => $body,
            $crate::grid::field::AnyField::S64($field) => $body,
            $crate::grid::field::AnyField::S128($field) => $body,
        }
    };
}
pub(crate) use sized;

impl AnyField {
    /// The map's tiles with no player on them yet, and empty squares for its `?`.
    pub fn new(map: &Map) -> Self {
        let inside = map.cells().filter(|&cell| map.tile(cell) != Tile::Wall);
        let (origin, far) = inside.fold((map.starts()[0], map.starts()[0]), |(near, far), Cell { row, col }| {
            (
                Cell { row: near.row.min(row), col: near.col.min(col) },
                Cell { row: far.row.max(row), col: far.col.max(col) },
            )
        });
        match (far.row - origin.row).max(far.col - origin.col) {
            0..16 => Self::S16(Field::new(map, origin)),
            16..32 => Self::S32(Box::new(Field::new(map, origin))),
            32..64 => Self::S64(Box::new(Field::new(map, origin))),
            _ => Self::S128(Box::new(Field::new(map, origin))),
        }
    }

    #[inline]
    pub fn status(&self) -> &Status {
        sized!(self, field => &field.status)
    }

    pub fn status_mut(&mut self) -> &mut Status {
        sized!(self, field => &mut field.status)
    }

    pub fn frame(&self) -> Frame {
        sized!(self, field => field.frame)
    }

    /// The safe moves of the player to move.
    #[inline]
    pub fn exits(&self) -> Exits {
        sized!(self, field => field.exits(field.head()))
    }

    /// The board in map characters.
    pub fn rows(&self) -> Vec<String> {
        let Frame { width, height, .. } = self.frame();
        let row = |row| sized!(self, field => (0..width).map(|col| field.glyph(Cell::new(row, col))).collect());
        (0..height).map(row).collect()
    }
}
