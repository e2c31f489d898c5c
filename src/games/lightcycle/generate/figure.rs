//! Rectangles and small figures to draw with. Coordinates are signed, so that a figure may be
//! tried partly off the board.

use crate::Rng;
use crate::games::lightcycle::map::Tile;

/// A row and a column.
pub type Coord = (i32, i32);

/// Uniform in `low..=high`, or `low` on a board too small to leave a choice.
pub fn between(rng: &mut Rng, low: i32, high: i32) -> i32 {
    low + rng.below((high - low).max(0) as usize + 1) as i32
}

/// One of a list that is not empty.
pub fn one_of<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.below(items.len())]
}

pub fn neighbours((row, col): Coord) -> [Coord; 4] {
    [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)]
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    pub top: i32,
    pub left: i32,
    pub height: i32,
    pub width: i32,
}

impl Rect {
    pub fn new((top, left): Coord, height: i32, width: i32) -> Self {
        Self { top, left, height, width }
    }

    pub fn coords(self) -> impl Iterator<Item = Coord> {
        (self.top..self.top + self.height)
            .flat_map(move |row| (self.left..self.left + self.width).map(move |col| (row, col)))
    }

    #[must_use]
    pub fn inset(self, rows: i32, cols: i32) -> Self {
        Self::new((self.top + rows, self.left + cols), self.height - 2 * rows, self.width - 2 * cols)
    }

    /// The rectangle with the same centre and this size, or one more where parity demands it.
    #[must_use]
    pub fn middle(self, height: i32, width: i32) -> Self {
        self.inset((self.height - height).max(0) / 2, (self.width - width).max(0) / 2)
    }

    pub fn area(self) -> usize {
        (self.height * self.width) as usize
    }

    /// Where `coord` goes when a rectangle at (0, 0) takes orientation number `turn` of eight. The last four transpose it.
    pub fn turn(self, (row, col): Coord, turn: usize) -> Coord {
        let row = if turn & 1 == 0 { row } else { self.height - 1 - row };
        let col = if turn & 2 == 0 { col } else { self.width - 1 - col };
        if turn & 4 == 0 { (row, col) } else { (col, row) }
    }

    pub fn short_side(self) -> i32 {
        self.height.min(self.width)
    }

    /// How far `coord` lies from the nearest end of its column, and of its row.
    pub fn depth(self, (row, col): Coord) -> (i32, i32) {
        let (row, col) = (row - self.top, col - self.left);
        (row.min(self.height - 1 - row), col.min(self.width - 1 - col))
    }
}

/// Tiles by their places.
#[derive(Clone)]
pub struct Figure(pub Vec<(Coord, Tile)>);

impl Figure {
    pub fn walls(coords: impl IntoIterator<Item = Coord>) -> Self {
        Self(coords.into_iter().map(|coord| (coord, Tile::Wall)).collect())
    }

    /// From rows of map characters with `/` between them.
    pub fn parse(rows: &str) -> Self {
        let glyphs = (0..)
            .zip(rows.split('/'))
            .flat_map(|(row, text)| (0..).zip(text.chars()).map(move |(col, glyph)| ((row, col), glyph)));
        Self(
            glyphs
                .filter(|&(_, glyph)| glyph != ' ')
                .filter_map(|(coord, glyph)| Some((coord, Tile::from_glyph(glyph)?)))
                .collect(),
        )
    }

    /// Its least row and column.
    pub fn corner(&self) -> Coord {
        self.0.iter().fold((i32::MAX, i32::MAX), |(top, left), &((row, col), _)| (top.min(row), left.min(col)))
    }

    #[must_use]
    pub fn at_origin(&self) -> Self {
        let (top, left) = self.corner();
        self.shifted((-top, -left))
    }

    /// The height and width of a figure whose top left is (0, 0).
    pub fn extent(&self) -> (i32, i32) {
        self.0.iter().fold((0, 0), |(height, width), &((row, col), _)| (height.max(row + 1), width.max(col + 1)))
    }

    #[must_use]
    pub fn moved(&self, to: impl Fn(Coord) -> Coord) -> Self {
        Self(self.0.iter().map(|&(coord, tile)| (to(coord), tile)).collect())
    }

    #[must_use]
    pub fn shifted(&self, (down, right): Coord) -> Self {
        self.moved(|(row, col)| (row + down, col + right))
    }

    /// In one of its eight orientations.
    #[must_use]
    pub fn turned(&self, rng: &mut Rng) -> Self {
        let (height, width) = self.extent();
        let turn = rng.below(8);
        self.moved(|coord| Rect::new((0, 0), height, width).turn(coord, turn))
    }
}
