//! Exp3 and regret matching: tree policies that mix their moves. Where both players move at once, the mean of their
//! strategies tends to an equilibrium, which that of UCB need not.

use crate::Rng;

#[derive(Clone, Copy, PartialEq)]
pub enum Rule {
    Exp3,
    RegretMatching,
}

/// What one side of a node has learned of one move.
#[derive(Clone, Copy, Default)]
pub struct Learned {
    /// For Exp3 its rewards, each over the chance that it was drawn with. Otherwise the regret of not having played it.
    pub total: f32,
    /// Its share in the latest strategy, and in all of them together. Neither has the exploration.
    share: f32,
    pub shares: f32,
}

#[derive(Clone, Copy)]
pub struct NoRegret {
    pub rule: Rule,
    /// The share of moves that are drawn evenly.
    pub exploration: f32,
}

impl NoRegret {
    /// Works out the strategy over the `moves` that are `viable`, and draws one.
    pub fn draw(self, moves: &mut [Learned], viable: impl Fn(usize) -> bool, rng: &mut Rng) -> usize {
        let count = moves.len() as f32;
        let most = (0..moves.len()).filter(|&at| viable(at)).map(|at| moves[at].total).fold(f32::MIN, f32::max);
        for (at, mv) in moves.iter_mut().enumerate() {
            mv.share = match self.rule {
                _ if !viable(at) => 0.0,
                Rule::Exp3 => libm::expf(self.exploration / count * (mv.total - most)),
                Rule::RegretMatching if most > 0.0 => mv.total.max(0.0),
                Rule::RegretMatching => 1.0,
            };
        }
        let sum: f32 = moves.iter().map(|mv| mv.share).sum();
        for mv in moves.iter_mut() {
            mv.share = if sum > 0.0 { mv.share / sum } else { 1.0 / count };
            mv.shares += mv.share;
        }
        sample((0..moves.len()).map(|at| self.chance(moves, at)), rng)
    }

    fn chance(self, moves: &[Learned], at: usize) -> f32 {
        (1.0 - self.exploration) * moves[at].share + self.exploration / moves.len() as f32
    }

    /// The move at `played` has got `reward`. `instead` is what another has got so far against the same reply.
    pub fn update(self, moves: &mut [Learned], played: usize, reward: f32, instead: impl Fn(usize) -> f32) {
        match self.rule {
            Rule::Exp3 => moves[played].total += reward / self.chance(moves, played),
            Rule::RegretMatching => {
                let others = moves.iter_mut().enumerate().filter(|(at, _)| *at != played);
                others.for_each(|(at, mv)| mv.total += instead(at) - reward);
            }
        }
    }
}

/// An index, with a chance in proportion to its weight.
pub fn sample(weights: impl Iterator<Item = f32> + Clone, rng: &mut Rng) -> usize {
    let (mut left, mut chosen) = (rng.unit() as f32 * weights.clone().sum::<f32>(), 0);
    for (at, weight) in weights.enumerate().filter(|(_, weight)| *weight > 0.0) {
        chosen = if left >= 0.0 { at } else { chosen };
        left -= weight;
    }
    chosen
}
