//! Search without pruning: minimax, and expectimax, which averages where minimax takes the worst.

use super::deepening::DepthSearch;
use super::{Eval, Position, Score};

impl<P: Position, E: Eval<P>> DepthSearch<'_, P, E> {
    /// The score of playing `mv` with `depth` plies left. With `samples` it is expectimax.
    pub(super) fn unpruned_move(&mut self, mv: P::Move, depth: u8, ply: Score, samples: Option<u32>) -> Score {
        let draws = samples.filter(|_| self.position.is_chance(mv));
        let mut total = 0;
        for _ in 0..draws.unwrap_or(1) {
            if !self.meter.spend() {
                return 0;
            }
            let undo = if draws.is_some() { self.position.make_sampled(mv, self.rng) } else { self.position.make(mv) };
            total += i64::from(self.unpruned(depth - 1, ply + 1, samples));
            self.position.unmake(undo);
        }
        (total / i64::from(draws.unwrap_or(1))) as Score
    }

    fn unpruned(&mut self, depth: u8, ply: Score, samples: Option<u32>) -> Score {
        if let Some(score) = self.leaf(depth, ply) {
            return score;
        }
        let (mover, moves) = (self.position.to_move(), self.position.moves());
        let (mine, lost) = (mover == self.me, self.lost_by(mover, ply + 1));
        let scores = moves.iter().map(|&mv| self.unpruned_move(mv, depth, ply, samples));
        let score = match samples {
            _ if mine => scores.max(),
            None => scores.min(),
            Some(_) => scores.map(i64::from).sum::<i64>().checked_div(moves.len() as i64).map(|mean| mean as Score),
        };
        score.unwrap_or(lost)
    }
}
