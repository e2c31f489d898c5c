//! The checker's well: exact at any height, and constant time a piece however deep the piece falls.

use super::piece::{COLUMNS, Move, Piece, columns_of};

pub type RowCells = [Option<Piece>; COLUMNS];

/// A link of a list, so that clearing a row moves no other. Rows are only added on top, so the
/// higher of two has the greater index.
#[derive(Clone, Default)]
struct Row {
    cells: RowCells,
    below: usize,
    above: usize,
}

impl Row {
    fn is_full(&self) -> bool {
        self.cells.iter().all(Option::is_some)
    }
}

pub struct Well {
    /// The floor, then every row there has been. The last is always empty.
    rows: Vec<Row>,
    /// The rows in which each column was filled, upwards. The last of each has not been cleared.
    filled: [Vec<usize>; COLUMNS],
    lines: usize,
}

impl Well {
    const FLOOR: usize = 0;

    pub fn new() -> Self {
        let mut well = Self { rows: vec![Row::default()], filled: Default::default(), lines: 0 };
        well.add_row();
        well
    }

    pub fn after(pieces: &[Piece], moves: &[Move]) -> Self {
        let mut well = Self::new();
        pieces.iter().zip(moves).for_each(|(&piece, &mv)| well.play(piece, mv));
        well
    }

    pub fn lines(&self) -> usize {
        self.lines
    }

    pub fn height(&self) -> usize {
        let floor_and_empty_row = 2;
        self.rows.len() - floor_and_empty_row - self.lines
    }

    pub fn rows_from_top(&self) -> impl Iterator<Item = &RowCells> {
        let downwards = std::iter::successors(self.rows.last(), |row| Some(&self.rows[row.below]));
        downwards.skip(1).take(self.height()).map(|row| &row.cells)
    }

    /// Plays a legal move.
    pub fn play(&mut self, piece: Piece, mv: Move) {
        let orientation = piece.orientation(mv.turns);
        let resting_rows =
            (0..orientation.width).map(|x| self.rest(usize::from(mv.column) + x, orientation.bottoms[x]));
        let mut row = resting_rows.fold(self.rows[Self::FLOOR].above, usize::max);
        for mask in &orientation.rows[..orientation.height] {
            if row == self.rows.len() - 1 {
                self.add_row();
            }
            for column in columns_of(mask << mv.column) {
                self.rows[row].cells[column] = Some(piece);
                self.filled[column].push(row);
            }
            if self.rows[row].is_full() {
                self.clear(row);
            }
            row = self.rows[row].above;
        }
    }

    /// The row `depth` below the first free one of `column`, or the floor.
    fn rest(&self, column: usize, depth: u8) -> usize {
        let top = self.filled[column].last().copied().unwrap_or(Self::FLOOR);
        (0..depth).fold(self.rows[top].above, |row, _| self.rows[row].below)
    }

    fn add_row(&mut self) {
        let below = self.rows.len() - 1;
        self.rows[below].above = below + 1;
        self.rows.push(Row { below, ..Row::default() });
    }

    fn clear(&mut self, row: usize) {
        let Row { below, above, .. } = self.rows[row];
        self.rows[below].above = above;
        self.rows[above].below = below;
        self.lines += 1;
        for filled in &mut self.filled {
            while filled.pop_if(|row| self.rows[*row].is_full()).is_some() {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn played(moves: &[(Piece, u8, u8)]) -> Well {
        let mut well = Well::new();
        moves.iter().for_each(|&(piece, turns, column)| well.play(piece, Move { turns, column }));
        well
    }

    fn drawn(well: &Well) -> Vec<String> {
        well.rows_from_top().map(|row| row.iter().map(|cell| cell.map_or('.', Piece::letter)).collect()).collect()
    }

    #[test]
    fn rows_above_a_cleared_one_shift_down_as_they_are() {
        let well = played(&[(Piece::T, 0, 0), (Piece::S, 0, 0), (Piece::I, 0, 3), (Piece::I, 1, 7)]);
        #[rustfmt::skip]
        assert_eq!(drawn(&well), [
            ".SS....I",
            "SS.....I",
            ".T.....I",
        ]);
        assert_eq!((well.lines(), well.height()), (1, 3));
    }

    #[test]
    fn a_piece_falls_into_a_hole_that_a_clear_uncovered() {
        let well = played(&[(Piece::J, 2, 0), (Piece::I, 1, 7), (Piece::O, 0, 3), (Piece::O, 0, 5), (Piece::O, 0, 0)]);
        assert_eq!(drawn(&well), [".......I", "OO.....I"]);
        assert_eq!(well.lines(), 2);
    }

    #[test]
    fn a_shaft_a_hundred_thousand_rows_deep_is_cleared_from_the_bottom() {
        let towers = (0..COLUMNS as u8).flat_map(|column| std::iter::repeat_n((Piece::I, 1, column), 25_000));
        let well = played(&towers.collect::<Vec<_>>());
        assert_eq!((well.lines(), well.height()), (100_000, 0));
    }
}
