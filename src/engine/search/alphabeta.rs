//! Alpha-beta with optional tables and reductions. It is negamax that changes sign only when the mover changes,
//! so a player may move twice.

use super::deepening::{DepthSearch, INFINITY, whole_turns};
use super::history::History;
use super::transposition::{Entry, TranspositionTable};
use super::{Eval, Position, Score};
use crate::engine::Player;

#[derive(Clone, Default)]
pub(super) struct SearchTables {
    pub table: Option<TranspositionTable>,
    pub history: Option<History>,
    pub pvs: bool,
    pub reduction: u8,
    pub reduction_depth: u8,
}

impl SearchTables {
    /// Whether late moves get a cheaper search first.
    #[inline]
    fn scout(&self) -> bool {
        self.pvs | (self.reduction > 0)
    }
}

/// Scores for the mover strictly between these matter; others only need to be recognised.
#[derive(Clone, Copy)]
struct Window {
    alpha: Score,
    beta: Score,
}

impl Window {
    fn null(self) -> Self {
        Self { beta: self.alpha + 1, ..self }
    }
}

impl<P: Position, E: Eval<P>> DepthSearch<'_, P, E> {
    /// The score of `mv` if that is above `to_beat`, else anything up to `to_beat`.
    #[inline(always)]
    pub(super) fn try_root_move(&mut self, mv: P::Move, depth: u8, to_beat: Score, late: bool) -> Score {
        let window = Window { alpha: to_beat, beta: INFINITY };
        if late && self.tables.scout() {
            self.try_late_move(mv, depth, 0, window)
        } else {
            self.try_move(mv, depth, 0, window)
        }
    }

    #[inline(always)]
    fn for_player(&self, player: Player, score: Score) -> Score {
        if player == self.me { score } else { -score }
    }

    /// The mover's score for `mv`, with `depth` plies left before it.
    #[inline(always)]
    fn try_move(&mut self, mv: P::Move, depth: u8, ply: Score, window: Window) -> Score {
        if !self.meter.spend() {
            return 0;
        }
        let mover = self.position.to_move();
        let undo = self.position.make(mv);
        let score = match self.leaf(depth - 1, ply + 1) {
            Some(score) => self.for_player(mover, score),
            None if self.position.to_move() == mover => self.node(depth - 1, ply + 1, window),
            None => -self.node(depth - 1, ply + 1, Window { alpha: -window.beta, beta: -window.alpha }),
        };
        self.position.unmake(undo);
        score
    }

    /// A move after the first is expected to fail, which cheaper searches try to show.
    #[inline]
    fn try_late_move(&mut self, mv: P::Move, depth: u8, ply: Score, window: Window) -> Score {
        let reduction = whole_turns::<P>(self.tables.reduction);
        let reduce = reduction > 0 && ply > 0 && depth >= self.tables.reduction_depth && depth > reduction;
        let scout = self.tables.pvs && depth > 1 && window.beta > window.alpha + 1;
        let mut stage = if reduce { 0 } else { 2 - u8::from(scout) };
        loop {
            let (depth, tested) = match stage {
                0 => (depth - reduction, window.null()),
                1 => (depth, window.null()),
                _ => (depth, window),
            };
            let score = self.try_move(mv, depth, ply, tested);
            if stage == 2 || score <= window.alpha || (stage == 1 && score >= window.beta) {
                return score;
            }
            stage = if stage == 0 && scout { 1 } else { 2 };
        }
    }

    /// The mover's score in a position that is not over, with `depth` at least 1.
    #[inline(always)]
    fn node(&mut self, depth: u8, ply: Score, window: Window) -> Score {
        if depth == 1 { self.frontier(ply, window) } else { self.interior(depth, ply, window) }
    }

    /// A node whose children are leaves. They are scored together where the evaluation can, but
    /// counted as if one by one, so that node counts are the same on every machine.
    fn frontier(&mut self, ply: Score, window: Window) -> Score {
        let (mover, moves) = (self.position.to_move(), self.position.moves());
        let mut best = self.for_player(mover, self.lost_by(mover, ply + 1));
        let mut scores = [0; 4];
        let mut rest = &moves[..];
        while let Some(&next) = rest.first() {
            let together = self.eval.score_children(&self.position, rest, self.me, &mut scores);
            self.met_horizon |= together > 0;
            for &score in &scores[..together] {
                if !self.meter.spend() {
                    return 0;
                }
                best = best.max(self.for_player(mover, score));
                if best >= window.beta {
                    return best;
                }
            }
            if together == 0 {
                best = best.max(self.try_move(next, 1, ply, window));
                if best >= window.beta {
                    return best;
                }
            }
            rest = &rest[together.max(1)..];
        }
        best
    }

    fn interior(&mut self, depth: u8, ply: Score, mut window: Window) -> Score {
        let (mover, mut moves) = (self.position.to_move(), self.position.moves());
        let mut best = self.for_player(mover, self.lost_by(mover, ply + 1));
        if moves.is_empty() {
            return best;
        }

        // 1. What is known of this position may answer at once.
        let hash = if self.tables.table.is_some() { self.position.hash() } else { 0 };
        let known = self.tables.table.as_ref().and_then(|table| table.get(hash));
        if let Some(score) = known.and_then(|entry| entry.answer(depth, ply, window.alpha, window.beta)) {
            self.met_horizon = true;
            return score;
        }

        // 2. The likeliest refutation goes first.
        if let Some(history) = &self.tables.history {
            history.sort(&self.position, &mut moves, known.and_then(Entry::best_key));
        }

        // 3. Try the moves until one refutes the line that led here.
        let floor = window.alpha;
        let mut best_move = None;
        for (index, &mv) in moves.iter().enumerate() {
            let score = if index == 0 || !self.tables.scout() {
                self.try_move(mv, depth, ply, window)
            } else {
                self.try_late_move(mv, depth, ply, window)
            };
            if self.meter.exhausted() {
                return 0;
            }
            best = best.max(score);
            if score > window.alpha {
                (window.alpha, best_move) = (score, Some(index));
                if score >= window.beta {
                    break;
                }
            }
        }

        // 4. Store the result.
        if let (Some(history), Some(index)) = (&mut self.tables.history, best_move) {
            history.reward(&self.position, &moves[..=index], depth);
        }
        if let Some(table) = &mut self.tables.table {
            let key = best_move.map(|index| self.position.move_key(moves[index]) as u16);
            table.put(hash, Entry::new(best, depth, ply, floor, window.beta, key.or(known.and_then(Entry::best_key))));
        }
        best
    }
}
