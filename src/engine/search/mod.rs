//! Game-tree search, from minimax to best-first, over any [`Position`].

mod alphabeta;
mod best_first;
mod deepening;
mod history;
mod mcts;
mod minimax;
mod no_regret;
mod opponent_model;
mod position;
mod rollout;
#[cfg(test)]
mod tests;
mod transposition;

pub use best_first::BestFirst;
pub use deepening::{Deepening, fixed_depth};
pub use opponent_model::{DepthSet, OpponentModel, best_moves};
pub use position::{DECIDED, Eval, Position, Score, WIN};

use crate::engine::Turn;
use crate::{Kind, Param, Params};
use deepening::Algorithm;
use mcts::Mcts;

/// The searches as bots, each taking `eval_params` after its own.
pub fn kinds(eval_params: Vec<Param>) -> Vec<Kind> {
    let kind = |name, help, own: Vec<Param>| Kind::new(name, help, [own, eval_params.clone()].concat());
    vec![
        kind("minimax", "Every line to a depth, with no pruning", Deepening::minimax_params()),
        kind("alphabeta", "Minimax with pruning: the same moves from fewer nodes", Deepening::alphabeta_params()),
        kind("expectimax", "Takes the opponent for random, and averages over chance", Deepening::expectimax_params()),
        kind("mcts", "Monte Carlo tree search", Mcts::params()),
        kind("best_first", "Grows a tree where the evaluation says that it matters most", BestFirst::params()),
    ]
}

fn contempt() -> Param {
    Param::float("contempt", -10.0..=10.0, "How much worse than an even position a draw is, in log-odds").or(0.0)
}

/// One of [`kinds`], with the memory it keeps during a game.
#[derive(Clone)]
pub enum Searcher {
    Deepening(Deepening),
    Mcts(Mcts),
    BestFirst(BestFirst),
}

impl Searcher {
    /// `None` if `kind` is not a search.
    pub fn new(kind: &str, params: &Params) -> Option<Self> {
        let deepening = |algorithm| Self::Deepening(Deepening::new(algorithm, params));
        Some(match kind {
            "minimax" => deepening(Algorithm::Minimax),
            "alphabeta" => deepening(Algorithm::AlphaBeta),
            "expectimax" => deepening(Algorithm::Expectimax { samples: params.int("samples") as u32 }),
            "mcts" => Self::Mcts(Mcts::new(params)),
            "best_first" => Self::BestFirst(BestFirst::new(params)),
            _ => return None,
        })
    }

    /// Drops what the last game left behind.
    pub fn forget(&mut self) {
        match self {
            Self::Deepening(search) => search.forget(),
            Self::BestFirst(search) => search.forget(),
            Self::Mcts(_) => {}
        }
    }

    /// The best move found within the turn's budget; `None` if the position offers no move.
    pub fn choose<P: Position>(
        &mut self,
        position: &P,
        eval: &mut impl Eval<P>,
        turn: &mut Turn<'_>,
    ) -> Option<P::Move> {
        match self {
            Self::Deepening(search) => search.choose(position, eval, turn).map(|(mv, _)| mv),
            Self::Mcts(search) => search.choose(position, eval, turn),
            Self::BestFirst(search) => search.choose(position, eval, None, turn),
        }
    }
}
