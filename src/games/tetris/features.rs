//! The features that greedy play weighs: Dellacherie's six, and the two that Thiery and Scherrer's BCTS adds.

use super::piece::{COLUMNS, FULL_ROW, Placement, columns_of};
use super::stack::Stack;
use crate::{Param, Params, Value};

const FEATURES: [(&str, &str); 8] = [
    ("landing_height", "Weight of the height of the piece's middle where it lands"),
    ("eroded_cells", "Weight of the rows cleared times the piece's own cells in them"),
    ("row_transitions", "Weight of the changes between filled and empty along the rows"),
    ("column_transitions", "Weight of the changes between filled and empty up the columns"),
    ("holes", "Weight of the empty cells below a filled one"),
    ("wells", "Weight of 1 + 2 + ... + depth, summed over the wells"),
    ("hole_depth", "Weight of the filled cells above a hole"),
    ("rows_with_holes", "Weight of the rows that have a hole"),
];

pub const DELLACHERIE: &[f64] = &[-1.0, 1.0, -1.0, -1.0, -4.0, -1.0];
pub const BCTS: &[f64] = &[-12.63, 6.60, -9.22, -19.77, -13.08, -10.49, -1.61, -24.04];

/// The first features, with these `weights` as their defaults.
pub fn params(weights: &[f64]) -> Vec<Param> {
    FEATURES
        .iter()
        .zip(weights)
        .map(|((name, help), &weight)| Param::float(name, -1e6..=1e6, help).or(weight))
        .collect()
}

pub struct Weights([f64; FEATURES.len()]);

impl Weights {
    pub fn new(params: &Params) -> Self {
        Self(FEATURES.map(|(name, _)| params.get(name).and_then(Value::as_float).unwrap_or(0.0)))
    }

    pub fn value(&self, stack: &Stack, placement: &Placement, landing: usize) -> f64 {
        self.0.iter().zip(measure(stack, placement, landing)).map(|(weight, feature)| weight * feature).sum()
    }
}

/// In the order of [`FEATURES`].
fn measure(before: &Stack, placement: &Placement, landing: usize) -> [f64; FEATURES.len()] {
    let mut after = *before;
    after.play(placement, landing);
    let rows = &after.rows[..after.profile.top()];
    [
        landing as f64 + (placement.orientation.height - 1) as f64 / 2.0,
        ((after.profile.lines - before.profile.lines) * before.cells_cleared(placement, landing)).into(),
        row_transitions(rows).into(),
        column_transitions(rows).into(),
        after.profile.holes.into(),
        wells(rows).into(),
        hole_depth(rows).into(),
        after.profile.holed_rows.into(),
    ]
}

/// The row between its two walls, one bit to the left.
fn walled(row: u8) -> u32 {
    1 << (COLUMNS + 1) | u32::from(row) << 1 | 1
}

/// A well with a ceiling has two in each empty row. Counting only those beyond two ranks moves as that well would.
fn row_transitions(rows: &[u8]) -> u32 {
    let (beyond_the_wall, in_an_empty_row) = (1, 2);
    rows.iter().map(|&row| (walled(row) ^ walled(row) >> 1).count_ones() - beyond_the_wall - in_an_empty_row).sum()
}

fn column_transitions(rows: &[u8]) -> u32 {
    let (below, above) = ([FULL_ROW].iter().chain(rows), rows.iter().chain(&[0]));
    below.zip(above).map(|(below, above)| (below ^ above).count_ones()).sum()
}

/// Each empty cell between two filled ones counts itself and the empty cells right below it.
fn wells(rows: &[u8]) -> u32 {
    let mut open_cells = [0; COLUMNS];
    let mut sum = 0;
    for &row in rows {
        for (column, open) in open_cells.iter_mut().enumerate() {
            *open = if row >> column & 1 == 0 { *open + 1 } else { 0 };
        }
        let hemmed_in = (walled(row) & walled(row) >> 2) as u8 & !row;
        sum += columns_of(hemmed_in).map(|column| open_cells[column]).sum::<u32>();
    }
    sum
}

fn hole_depth(rows: &[u8]) -> u32 {
    let (mut gap_below, mut depth) = (0, 0);
    for &row in rows {
        depth += (row & gap_below).count_ones();
        gap_below |= !row;
    }
    depth
}

#[cfg(test)]
mod tests {
    use super::super::piece::{Move, Piece};
    use super::*;

    fn drop_of(stack: &Stack, piece: Piece, turns: u8, column: u8) -> (&'static Placement, usize) {
        stack.drops(piece).find(|(placement, _)| placement.mv == Move { turns, column }).unwrap()
    }

    /// ```text
    /// .SS....I
    /// SS.....I
    /// .T.....I
    /// TTTIIIII   cleared by the upright I
    /// ```
    #[test]
    fn the_features_of_a_drawn_position_are_those_counted_on_paper() {
        let mut stack = Stack::new();
        for (piece, column) in [(Piece::T, 0), (Piece::S, 0), (Piece::I, 3)] {
            let (placement, landing) = drop_of(&stack, piece, 0, column);
            stack.play(placement, landing);
        }
        let (placement, landing) = drop_of(&stack, Piece::I, 1, 7);
        assert_eq!(measure(&stack, placement, landing), [1.5, 1.0, 4.0, 12.0, 3.0, 2.0, 2.0, 2.0]);
    }
}
