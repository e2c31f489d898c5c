//! The quick geometry, for cells that fit a small rectangle.

use super::cells::{Cells, Vertex, Word};
use super::geometry::{Coord, Geometry};

/// 11×11: the inside of a standard map.
pub type Small = Rectangle<u64, 11>;
/// 15 columns and 17 rows.
pub type Medium = Rectangle<u128, 15>;

/// Rows of `WIDTH` cells, numbered row by row. `WIDTH` is odd, so a number's parity is its colour,
/// and a step is a shift.
pub struct Rectangle<W, const WIDTH: usize> {
    /// The cells that are not in the first column, and those that are not in the last.
    not_first: Cells<W>,
    not_last: Cells<W>,
}

impl<W: Word, const WIDTH: usize> Rectangle<W, WIDTH> {
    const HEIGHT: usize = 2 * W::BITS / WIDTH;
    /// The last row and column.
    pub const CORNER: Coord = (Self::HEIGHT as i32 - 1, WIDTH as i32 - 1);

    pub fn new() -> Self {
        let outside = |col| (0..Self::HEIGHT * WIDTH).filter(|n| n % WIDTH != col).map(|n| Vertex(n as u8)).collect();
        Self { not_first: outside(0), not_last: outside(WIDTH - 1) }
    }
}

impl<W: Word, const WIDTH: usize> Geometry for Rectangle<W, WIDTH> {
    type Word = W;

    #[inline(always)]
    fn steps(&self, cells: W, colour: usize) -> [W; 4] {
        let (left, right) = (cells & self.not_first.0[colour], cells & self.not_last.0[colour]);
        [cells >> (WIDTH / 2 + 1 - colour), cells << (WIDTH / 2 + colour), left >> (1 - colour), right << colour]
    }

    #[inline(always)]
    fn square(&self, centre: Vertex, radius: isize) -> Cells<W> {
        let mut cells = Cells::single(centre);
        // Left and right, then up and down.
        for way in [2, 0] {
            for _ in 0..radius {
                let (odd, even) = (self.steps(cells.0[0], 0), self.steps(cells.0[1], 1));
                cells = cells | Cells([even[way] | even[way + 1], odd[way] | odd[way + 1]]);
            }
        }
        cells
    }

    #[inline(always)]
    fn coord(&self, cell: Vertex) -> Coord {
        (i32::from(cell.0) / WIDTH as i32, i32::from(cell.0) % WIDTH as i32)
    }

    #[inline(always)]
    fn vertex(&self, (row, col): Coord) -> Option<Vertex> {
        ((row as usize) < Self::HEIGHT && (col as usize) < WIDTH).then(|| Vertex((row * WIDTH as i32 + col) as u8))
    }
}
