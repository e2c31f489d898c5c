//! Game-tree search, from minimax to MCTS, over any [`Position`].

mod position;

pub use position::{Eval, Position, Score, WIN};
