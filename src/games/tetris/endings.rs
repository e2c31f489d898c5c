//! A beam that runs backwards from a perfect finish. The last pieces may need a stack that no
//! ranking would choose, so the forward search aims at stacks from which the finish is known.

use std::collections::BTreeMap;

use super::piece::{CELLS, COLUMNS, FULL_ROW, Move, Piece, Placement};
use super::ranking::Ranking;
use super::stack::Stack;
use crate::engine::Meter;

/// How many pieces are taken back.
const DEPTH: usize = 10;
/// Each stack has dozens of earlier ones, and all of those are remembered.
const MAX_WIDTH: usize = 4096;
/// A stack is held in one word, a byte a row from the bottom up.
const ROWS: usize = size_of::<u64>();

/// For each number of pieces left: stacks, each with its next move and the stack that leads to.
#[derive(Default)]
pub struct Endings(Vec<BTreeMap<u64, (Move, u64)>>);

impl Endings {
    /// Keeps up to `width` stacks for each of the last pieces.
    pub fn new(pieces: &[Piece], width: usize, ranking: &Ranking, meter: &mut Meter) -> Self {
        let cells_left = (pieces.len() * CELLS % COLUMNS) as u32;
        let mut stacks: Vec<u64> = (0..=u64::from(FULL_ROW)).filter(|row| row.count_ones() == cells_left).collect();
        let mut layers = Vec::new();
        for &piece in pieces.iter().rev().take(DEPTH) {
            let mut layer = BTreeMap::new();
            for &after in stacks.iter().take_while(|_| meter.spend()) {
                layer.extend(earlier_stacks(after, piece).map(|(before, mv)| (before, (mv, after))));
            }
            stacks = layer.keys().copied().collect();
            stacks.sort_by_cached_key(|&rows| ranking.cost(&Stack::from_low_rows(rows).profile));
            stacks.truncate(width.min(MAX_WIDTH));
            layers.push(layer);
        }
        Self(layers)
    }

    /// The first of `stacks` from which the last `pieces_left` finish perfectly, and their moves.
    pub fn find(&self, stacks: &[Stack], pieces_left: usize) -> Option<(usize, Vec<Move>)> {
        let layers = self.0.get(..pieces_left)?;
        let known =
            |stack: &Stack| stack.low_rows().filter(|rows| layers.last().is_some_and(|last| last.contains_key(rows)));
        let (index, mut rows) = stacks.iter().enumerate().find_map(|(index, stack)| Some((index, known(stack)?)))?;
        let moves = layers.iter().rev().map(|layer| {
            let (mv, after) = layer[&rows];
            rows = after;
            mv
        });
        Some((index, moves.collect()))
    }
}

/// The stacks that a drop of `piece` turns into `after`.
fn earlier_stacks(after: u64, piece: Piece) -> impl Iterator<Item = (u64, Move)> {
    piece.placements().iter().flat_map(move |placement| {
        let sets_of_rows = 0..1 << placement.orientation.height;
        let ways = sets_of_rows.flat_map(move |cleared| (0..=height(after)).map(move |landing| (landing, cleared)));
        ways.filter_map(move |(landing, cleared)| Some((take_back(after, placement, landing, cleared)?, placement.mv)))
    })
}

/// Puts back the rows of the piece that have a bit in `cleared`, and lifts it out if it could have dropped there.
fn take_back(after: u64, placement: &Placement, landing: usize, cleared: u8) -> Option<u64> {
    let Placement { mv, orientation } = placement;
    if height(after).max(landing + orientation.height) + cleared.count_ones() as usize > ROWS {
        return None;
    }
    let merged = (0..orientation.height).filter(|y| cleared >> y & 1 == 1).fold(after, |rows, y| {
        let below = rows & ((1 << (COLUMNS * (landing + y))) - 1);
        (rows ^ below) << COLUMNS | u64::from(FULL_ROW) << (COLUMNS * (landing + y)) | below
    });
    let cells = u64::from(u32::from_le_bytes(orientation.rows)) << (COLUMNS * landing + usize::from(mv.column));
    let before = (merged & cells == cells).then_some(merged ^ cells)?;
    let floats = before.to_le_bytes()[..height(before)].contains(&0);
    (!floats && Stack::from_low_rows(before).landing(placement) == Some(landing)).then_some(before)
}

fn height(rows: u64) -> usize {
    ROWS - rows.leading_zeros() as usize / COLUMNS
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neither_an_s_nor_a_z_can_empty_the_well() {
        let can_be_last = Piece::ALL.map(|piece| earlier_stacks(0, piece).next().is_some());
        assert_eq!(can_be_last, Piece::ALL.map(|piece| !piece.is_skew()));
    }

    #[test]
    fn every_move_taken_back_leads_forwards_to_where_it_started() {
        let after = u64::from_le_bytes([0b1111_0111, 0b0111_0011, 0b0010_0001, 0, 0, 0, 0, 0]);
        for piece in Piece::ALL {
            assert!(earlier_stacks(after, piece).count() > 1);
            for (before, mv) in earlier_stacks(after, piece) {
                let mut stack = Stack::from_low_rows(before);
                stack.replay(&Placement { mv, orientation: *piece.orientation(mv.turns) });
                assert_eq!(stack.low_rows(), Some(after));
            }
        }
    }
}
