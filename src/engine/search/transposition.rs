//! The transposition table.

use super::{DECIDED, Score};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Bound {
    #[default]
    AtMost,
    Exact,
    AtLeast,
}

#[derive(Clone, Copy, Default)]
pub struct Entry {
    /// A win or loss counts its plies from this position, not from the root.
    score: Score,
    /// The best move's key plus one, or zero.
    best: u16,
    depth: u8,
    bound: Bound,
}

impl Entry {
    /// The result of searching `depth` plies, `ply` from the root, between `alpha` and `beta`.
    #[inline]
    pub fn new(score: Score, depth: u8, ply: Score, alpha: Score, beta: Score, best_key: Option<u16>) -> Self {
        let bound = match score {
            _ if score <= alpha => Bound::AtMost,
            _ if score >= beta => Bound::AtLeast,
            _ => Bound::Exact,
        };
        Self {
            score: shift_win_distance(score, ply),
            best: best_key.map_or(0, |key| key.wrapping_add(1)),
            depth,
            bound,
        }
    }

    #[inline]
    pub fn best_key(self) -> Option<u16> {
        self.best.checked_sub(1)
    }

    /// The score, if it settles this search. A deeper result is not used, so that the table
    /// changes no fixed-depth value.
    #[inline]
    pub fn answer(self, depth: u8, ply: Score, alpha: Score, beta: Score) -> Option<Score> {
        let score = shift_win_distance(self.score, -ply);
        let settles = match self.bound {
            Bound::AtMost => score <= alpha,
            Bound::Exact => true,
            Bound::AtLeast => score >= beta,
        };
        (self.depth == depth && settles).then_some(score)
    }
}

#[inline]
fn shift_win_distance(score: Score, plies: Score) -> Score {
    if score.abs() > DECIDED { score + score.signum() * plies } else { score }
}

/// The low bits of a hash choose its slot, so in a slot's tag they are free to hold the generation.
#[derive(Clone)]
pub struct TranspositionTable {
    slots: Vec<(u64, Entry)>,
    mask: u64,
    generation: u64,
}

impl TranspositionTable {
    pub fn new(bits: u32) -> Self {
        Self { slots: Vec::new(), mask: (1 << bits) - 1, generation: 1 }
    }

    /// Nearly free, since it is done before every game.
    pub fn clear(&mut self) {
        self.generation += 1;
        if self.generation > self.mask {
            *self = Self::new(self.mask.count_ones());
        }
    }

    #[inline]
    fn tag(&self, hash: u64) -> u64 {
        hash & !self.mask | self.generation
    }

    #[inline]
    pub fn get(&self, hash: u64) -> Option<Entry> {
        let &(tag, entry) = self.slots.get((hash & self.mask) as usize)?;
        (tag == self.tag(hash)).then_some(entry)
    }

    #[inline]
    pub fn put(&mut self, hash: u64, entry: Entry) {
        if self.slots.is_empty() {
            self.slots.resize(self.mask as usize + 1, Default::default());
        }
        self.slots[(hash & self.mask) as usize] = (self.tag(hash), entry);
    }
}
