//! Move ordering by the history heuristic: a move that was best in one line is tried first in others.

use super::Position;

const SLOTS: usize = 1 << 13;
/// Ratings level off here, so that recent results outweigh old ones.
const CEILING: i32 = 1 << 10;

#[derive(Clone)]
pub struct History(Box<[i16; SLOTS]>);

impl Default for History {
    fn default() -> Self {
        Self(Box::new([0; SLOTS]))
    }
}

impl History {
    pub fn clear(&mut self) {
        self.0.fill(0);
    }

    /// Lowers all ratings, once a move, so that old results count less.
    pub fn fade(&mut self) {
        self.0.iter_mut().for_each(|rating| *rating /= 2);
    }

    /// Puts the move whose key is `first` in front, and the others by rating.
    #[inline]
    pub fn sort<P: Position>(&self, position: &P, moves: &mut [P::Move], first: Option<u16>) {
        let rating = |mv| {
            let key = position.move_key(mv);
            if first == Some(key as u16) { i16::MAX } else { self.0[key % SLOTS] }
        };
        for next in 1..moves.len() {
            let (mv, mut at) = (moves[next], next);
            let own = rating(mv);
            while at > 0 && rating(moves[at - 1]) < own {
                moves[at] = moves[at - 1];
                at -= 1;
            }
            moves[at] = mv;
        }
    }

    /// The last of `tried` was best; the others were tried in vain.
    #[inline]
    pub fn reward<P: Position>(&mut self, position: &P, tried: &[P::Move], depth: u8) {
        let bonus = (16 * i32::from(depth)).min(CEILING / 2);
        for (index, &mv) in tried.iter().enumerate() {
            let rating = &mut self.0[position.move_key(mv) % SLOTS];
            let change = if index + 1 == tried.len() { bonus } else { -bonus };
            *rating += (change - i32::from(*rating) * bonus / CEILING) as i16;
        }
    }
}
