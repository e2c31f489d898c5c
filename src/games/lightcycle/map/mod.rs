//! A map as its file describes it: the tiles and the two start cells.

mod bundled;
mod read;
mod scene;
mod symmetry;
#[cfg(test)]
mod tests;
mod tile;
mod topology;

use std::fmt;

pub use bundled::{named, names};
pub use read::{UNDRAWN, template_rows};
pub(super) use scene::{POWERUP_WORDS, key, picture};
pub use symmetry::{INVOLUTIONS, Involution, Layout, Symmetry};
pub use tile::Tile;

pub const MAX_SIDE: usize = 128;
/// Many times the largest map, in any encoding.
pub const MAX_FILE_BYTES: u64 = 1 << 20;
/// The distance to a cell that no safe moves lead to.
pub const UNREACHED: u16 = u16::MAX;

/// Counted from 0 at the top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    pub row: u8,
    pub col: u8,
}

impl Cell {
    #[inline]
    pub fn new(row: usize, col: usize) -> Self {
        debug_assert!(row < MAX_SIDE && col < MAX_SIDE);
        Self { row: row as u8, col: col as u8 }
    }

    /// Its place in a list of cells that runs row by row.
    #[inline]
    pub fn index(self, width: usize) -> usize {
        usize::from(self.row) * width + usize::from(self.col)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.row, self.col)
    }
}

#[derive(Clone, PartialEq, Eq)]
pub struct Map {
    width: usize,
    height: usize,
    tiles: Vec<Tile>,
    starts: [Cell; 2],
}

impl Map {
    /// `tiles` runs row by row. Whatever lies on the start cells is cleared.
    pub fn new(width: usize, mut tiles: Vec<Tile>, starts: [Cell; 2]) -> Self {
        let height = tiles.len() / width;
        assert!(width * height == tiles.len() && width.max(height) <= MAX_SIDE && starts[0] != starts[1]);
        for start in starts {
            tiles[start.index(width)] = Tile::Empty;
        }
        Self { width, height, tiles, starts }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn height(&self) -> usize {
        self.height
    }

    pub fn starts(&self) -> [Cell; 2] {
        self.starts
    }

    /// A start cell is empty.
    #[inline]
    pub fn tile(&self, cell: Cell) -> Tile {
        self.tiles[cell.index(self.width)]
    }

    /// Row by row.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let width = self.width;
        (0..self.height).flat_map(move |row| (0..width).map(move |col| Cell::new(row, col)))
    }

    /// The cells that a safe move leads to from `cell`, were no player in the way.
    #[inline]
    pub fn exits(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        let Cell { row, col } = cell;
        [(row.wrapping_sub(1), col), (row + 1, col), (row, col.wrapping_sub(1)), (row, col + 1)]
            .into_iter()
            .filter(|&(row, col)| usize::from(row) < self.height && usize::from(col) < self.width)
            .map(|(row, col)| Cell { row, col })
            .filter(|&next| self.tile(next).is_open())
    }

    /// The number of safe moves from the nearest of `origins` to each cell, row by row.
    pub fn distances(&self, origins: &[Cell]) -> Vec<u16> {
        let mut distances = vec![UNREACHED; self.tiles.len()];
        let mut queue = Vec::with_capacity(self.tiles.len());
        for &origin in origins {
            distances[origin.index(self.width)] = 0;
            queue.push(origin);
        }
        let mut done = 0;
        while let Some(&cell) = queue.get(done) {
            done += 1;
            let further = distances[cell.index(self.width)] + 1;
            for next in self.exits(cell) {
                let distance = &mut distances[next.index(self.width)];
                if *distance == UNREACHED {
                    *distance = further;
                    queue.push(next);
                }
            }
        }
        distances
    }

    /// The cells that a player can reach by safe moves, the starts included, row by row.
    pub fn reachable(&self) -> impl Iterator<Item = Cell> + use<> {
        self.cells().zip(self.distances(&self.starts)).filter(|&(_, far)| far != UNREACHED).map(|(cell, _)| cell)
    }

    /// The map's characters, with `1` and `2` on the starts.
    pub fn rows(&self) -> Vec<String> {
        let glyph = |cell| match self.starts.iter().position(|&start| start == cell) {
            Some(0) => '1',
            Some(_) => '2',
            None => self.tile(cell).glyph(),
        };
        (0..self.height).map(|row| (0..self.width).map(|col| glyph(Cell::new(row, col))).collect()).collect()
    }

    /// The canonical file. It has a `width height` line only if the border is open, since the
    /// course's engine reads neither such a line nor such a map.
    pub fn text(&self) -> String {
        let header =
            if self.border_gap().is_some() { format!("{} {}\n", self.width, self.height) } else { String::new() };
        header + &self.rows().join("\n") + "\n"
    }

    /// The first cell of the border that is no wall.
    pub fn border_gap(&self) -> Option<Cell> {
        let (last_row, last_col) = (self.height - 1, self.width - 1);
        let on_border = |&Cell { row, col }: &Cell| {
            row == 0 || col == 0 || usize::from(row) == last_row || usize::from(col) == last_col
        };
        self.cells().filter(on_border).find(|&cell| self.tile(cell) != Tile::Wall)
    }
}

impl fmt::Debug for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{}", self.text())
    }
}

#[cfg(test)]
impl Map {
    /// The map drawn in a test.
    pub fn of(rows: &[&str]) -> Self {
        Self::read(&crate::source::Source::new("test", &rows.join("\n"))).unwrap()
    }
}
