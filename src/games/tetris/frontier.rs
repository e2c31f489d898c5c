//! The stacks in a beam: advancing them by a piece, merging duplicates, and tracing one back.

use std::collections::HashSet;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::piece::{Move, Piece, Placement};
use super::stack::{Profile, Stack};

pub const MAX_WIDTH: usize = 1 << 17;

/// Which stack of the previous layer a stack grew from, and by which of the piece's placements.
#[derive(Clone, Copy)]
struct Backlink(u32);

impl Backlink {
    const PLACEMENT_BITS: u32 = 5;
    const BITS: u32 = MAX_WIDTH.ilog2() + Self::PLACEMENT_BITS;

    fn new(parent: usize, placement: usize) -> Self {
        Self((parent << Self::PLACEMENT_BITS | placement) as u32)
    }

    /// One number that sorts by `cost`, which must fit in 41 bits, and then by origin.
    fn ranked(self, cost: i64) -> i64 {
        cost << Self::BITS | i64::from(self.0)
    }

    fn from_rank(rank: i64) -> Self {
        Self(rank as u32 % (1 << Self::BITS))
    }

    fn parent(self) -> usize {
        (self.0 >> Self::PLACEMENT_BITS) as usize
    }

    fn placement(self, piece: Piece) -> &'static Placement {
        &piece.placements()[self.0 as usize % (1 << Self::PLACEMENT_BITS)]
    }
}

/// The stacks in the beam, best first, and how each came about.
#[derive(Default)]
pub struct Frontier {
    stacks: Vec<Stack>,
    /// Layer after layer.
    origins: Vec<Backlink>,
    layer_starts: Vec<usize>,
    // Buffers, kept to save allocations.
    parents: Vec<Stack>,
    ranks: Vec<i64>,
    seen: HashSet<u64>,
}

impl Frontier {
    /// The one stack that `moves` make of the first `pieces`.
    pub fn after(pieces: &[Piece], moves: &[Move]) -> Self {
        let mut stack = Stack::new();
        for (piece, &mv) in pieces.iter().zip(moves) {
            stack.replay(&Placement { mv, orientation: *piece.orientation(mv.turns) });
        }
        Self { stacks: vec![stack], ..Self::default() }
    }

    pub fn stacks(&self) -> &[Stack] {
        &self.stacks
    }

    /// Drops `piece` on every stack in every way, and keeps the best `width`.
    pub fn advance(&mut self, piece: Piece, width: usize, cost: impl Fn(&Profile) -> i64) {
        std::mem::swap(&mut self.stacks, &mut self.parents);
        self.ranks.clear();
        for (parent, stack) in self.parents.iter().enumerate() {
            for (index, placement) in piece.placements().iter().enumerate() {
                if let Some(landing) = stack.landing(placement) {
                    let cost = cost(&stack.preview(placement, landing));
                    self.ranks.push(Backlink::new(parent, index).ranked(cost));
                }
            }
        }
        self.keep_best(piece, width);
    }

    /// Sorts only as many of the candidates as it takes to find `width` distinct stacks.
    fn keep_best(&mut self, piece: Piece, width: usize) {
        self.stacks.clear();
        self.seen.clear();
        self.layer_starts.push(self.origins.len());
        let mut unsorted = &mut self.ranks[..];
        while self.stacks.len() < width && !unsorted.is_empty() {
            let batch = (2 * width).min(unsorted.len());
            unsorted.select_nth_unstable(batch - 1);
            let (best, rest) = unsorted.split_at_mut(batch);
            best.sort_unstable();
            for origin in best.iter().copied().map(Backlink::from_rank) {
                let mut stack = self.parents[origin.parent()];
                stack.replay(origin.placement(piece));
                if self.seen.insert(xxh3_64_with_seed(&stack.rows, stack.profile.lines.into())) {
                    self.stacks.push(stack);
                    self.origins.push(origin);
                    if self.stacks.len() == width {
                        return;
                    }
                }
            }
            unsorted = rest;
        }
    }

    /// The moves that led to stack number `index`, given the pieces from the first it advanced by.
    pub fn moves_to(&self, mut index: usize, pieces: &[Piece]) -> Vec<Move> {
        let mut moves = Vec::with_capacity(pieces.len());
        for (&piece, start) in pieces.iter().zip(&self.layer_starts).rev() {
            let origin = self.origins[start + index];
            moves.push(origin.placement(piece).mv);
            index = origin.parent();
        }
        moves.reverse();
        moves
    }
}
