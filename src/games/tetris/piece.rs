//! The seven tetrominoes, their turns, and the ways to drop each.

use std::sync::LazyLock;

pub const COLUMNS: usize = 8;
pub const CELLS: usize = 4;
pub const TURNS: usize = 4;
/// A row is a bit mask with column 0 in its lowest bit.
pub const FULL_ROW: u8 = u8::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Piece {
    I,
    J,
    L,
    O,
    S,
    Z,
    T,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    /// Clockwise quarter turns.
    pub turns: u8,
    /// Of the turned piece's left edge.
    pub column: u8,
}

/// A turned piece against the left wall.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Orientation {
    pub width: usize,
    pub height: usize,
    /// From the bottom up.
    pub rows: [u8; CELLS],
    /// For each of its columns, the row of the lowest cell.
    pub bottoms: [u8; CELLS],
    /// For each of its columns, the row above the highest cell.
    pub tops: [u8; CELLS],
}

/// A legal move with the orientation it gives.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    pub mv: Move,
    pub orientation: Orientation,
}

static ORIENTATIONS: LazyLock<[[Orientation; TURNS]; 7]> =
    LazyLock::new(|| Piece::ALL.map(|piece| std::array::from_fn(|turns| Orientation::new(piece, turns))));
static PLACEMENTS: LazyLock<[Vec<Placement>; 7]> = LazyLock::new(|| Piece::ALL.map(distinct_placements));

impl Piece {
    pub const ALL: [Self; 7] = [Self::I, Self::J, Self::L, Self::O, Self::S, Self::Z, Self::T];

    pub fn letter(self) -> char {
        b"IJLOSZT"[self as usize].into()
    }

    pub fn from_letter(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|piece| piece.letter().eq_ignore_ascii_case(&letter))
    }

    pub fn is_skew(self) -> bool {
        matches!(self, Self::S | Self::Z)
    }

    /// Top row first.
    fn drawing(self) -> &'static str {
        ["XXXX", "X../XXX", "..X/XXX", "XX/XX", ".XX/XX.", "XX./.XX", ".X./XXX"][self as usize]
    }

    pub fn orientation(self, turns: u8) -> &'static Orientation {
        &ORIENTATIONS[self as usize][usize::from(turns)]
    }

    /// Every legal move, less the turns that repeat a shape.
    pub fn placements(self) -> &'static [Placement] {
        &PLACEMENTS[self as usize]
    }
}

impl Orientation {
    fn new(piece: Piece, turns: usize) -> Self {
        let rows = piece.drawing().rsplit('/').enumerate();
        let mut cells: Vec<_> = rows.flat_map(|(y, row)| row.match_indices('X').map(move |(x, _)| (x, y))).collect();
        for _ in 0..turns {
            let right = cells.iter().fold(0, |right, &(x, _)| right.max(x));
            cells = cells.iter().map(|&(x, y)| (y, right - x)).collect();
        }
        let mut orientation = Self { bottoms: [u8::MAX; CELLS], ..Self::default() };
        for (x, y) in cells {
            orientation.width = orientation.width.max(x + 1);
            orientation.height = orientation.height.max(y + 1);
            orientation.rows[y] |= 1 << x;
            orientation.bottoms[x] = orientation.bottoms[x].min(y as u8);
            orientation.tops[x] = orientation.tops[x].max(y as u8 + 1);
        }
        orientation
    }

    pub fn last_column(&self) -> usize {
        COLUMNS - self.width
    }
}

fn distinct_placements(piece: Piece) -> Vec<Placement> {
    let mut placements: Vec<Placement> = Vec::new();
    for turns in 0..TURNS as u8 {
        let orientation = *piece.orientation(turns);
        if placements.iter().all(|earlier| earlier.orientation != orientation) {
            let moves = (0..=orientation.last_column() as u8).map(|column| Move { turns, column });
            placements.extend(moves.map(|mv| Placement { mv, orientation }));
        }
    }
    placements
}

/// The columns whose bits are set in `row`.
#[inline]
pub fn columns_of(row: u8) -> impl Iterator<Item = usize> {
    crate::games::bits::ones(row.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drawn(orientation: &Orientation) -> String {
        let row = |row: &u8| (0..orientation.width).map(|x| if row >> x & 1 == 1 { 'X' } else { '.' }).collect();
        orientation.rows[..orientation.height].iter().rev().map(row).collect::<Vec<String>>().join("/")
    }

    #[test]
    fn pieces_turn_clockwise() {
        let turned = [0, 1, 2, 3].map(|turns| drawn(Piece::J.orientation(turns)));
        assert_eq!(turned, ["X../XXX", "XX/X./X.", "XXX/..X", ".X/.X/XX"]);
        assert_eq!(drawn(Piece::S.orientation(1)), "X./XX/.X");
    }

    #[test]
    fn turns_that_repeat_a_shape_are_not_searched() {
        assert_eq!(Piece::ALL.map(|piece| piece.placements().len()), [13, 26, 26, 7, 13, 13, 26]);
    }
}
