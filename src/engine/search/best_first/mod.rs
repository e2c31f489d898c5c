//! Best-first search: a tree that grows where the evaluation says that it matters.
//!
//! It descends by UCB1 as MCTS does, but has no rollouts: a leaf's children are all scored at once.
//! Each node is worth a mix of its minimax value, which is sharp, and of the mean of the leaves below
//! it, in which the evaluation's errors cancel. The tree is kept from move to move.

mod node;
mod tree_search;

use super::opponent_model::{DepthSet, OpponentModel};
use super::{Eval, Position};
use crate::engine::Turn;
use crate::{Param, Params, Rng};
use node::{Node, ROOT, Tree};

/// See [`BestFirst::params`].
#[derive(Clone, Copy)]
struct Settings {
    c: f32,
    minimax: f32,
    caution: f32,
    contempt: f32,
    samples: u8,
    reuse: bool,
    tree_size: usize,
    tail: f32,
    batch: f32,
}

#[derive(Clone)]
pub struct BestFirst {
    settings: Settings,
    tree: Tree,
    /// Of the opponent that the tree was grown against.
    depths: Option<DepthSet>,
}

impl BestFirst {
    pub fn params() -> Vec<Param> {
        vec![
            Param::float("c", 0.0..=100.0, "Exploration constant of UCB1").or(0.16),
            Param::float("minimax", 0.0..=1.0, "The weight of a node's minimax value beside its mean").or(0.4),
            Param::float(
                "caution",
                0.0..=100.0,
                "A move is chosen by its value, less this over the root of its visits",
            )
            .or(0.2),
            super::contempt(),
            Param::int("samples", 0..=100, "Outcomes drawn for each move that involves chance; 0 ignores it").or(3),
            Param::flag("reuse", "Keep the tree from move to move").or(true),
            Param::int("tree_size", 1000..=100_000_000, "Positions the tree may hold, at 64 bytes each").or(2_000_000),
            Param::float("tail", 0.0..=1.0, "The part of a value that still moves once a game looks decided").or(0.1),
            Param::float("batch", 0.0..=1.0, "A descent adds this share to a node's visits at once").or(0.125),
        ]
    }

    pub fn new(params: &Params) -> Self {
        let float = |key| params.float(key) as f32;
        let settings = Settings {
            c: float("c"),
            minimax: float("minimax"),
            caution: float("caution"),
            contempt: float("contempt"),
            samples: params.int("samples") as u8,
            reuse: params.flag("reuse"),
            tree_size: params.count("tree_size"),
            tail: float("tail"),
            batch: float("batch"),
        };
        Self { settings, tree: Tree::default(), depths: None }
    }

    pub fn forget(&mut self) {
        self.tree.nodes.clear();
    }

    /// With a `model`, the opponent is mostly expected to move as that would.
    pub fn choose<P: Position, E: Eval<P>>(
        &mut self,
        position: &P,
        eval: &mut E,
        model: Option<OpponentModel<'_, E>>,
        turn: &mut Turn<'_>,
    ) -> Option<P::Move> {
        self.think(position, eval, model, &mut turn.meter, turn.rng);
        self.pick(&position.moves(), turn.rng)
    }

    /// After [`Self::think`], the mover's chance after each of its moves; none if the move was forced.
    pub fn move_chances(&self) -> impl Iterator<Item = f32> {
        self.tree.children(ROOT).iter().map(|child| child.value(self.settings.minimax))
    }

    /// The best of the root's `moves`, drawn among equals.
    fn pick<M: Copy>(&self, moves: &[M], rng: &mut Rng) -> Option<M> {
        let (settings, children) = (self.settings, self.tree.children(ROOT));
        let mut order: Vec<usize> = (0..moves.len()).collect();
        rng.shuffle(&mut order);
        if children.is_empty() {
            return order.first().map(|&index| moves[index]);
        }
        // Where every move is known to lose, play the one that took longest to refute: the opponent may miss it.
        let merit = |child: &Node| {
            let margin = if child.settled { 0.0 } else { settings.caution / (child.visits as f32).sqrt() };
            (!child.is_lost_for(true), child.value(settings.minimax) - margin, child.visits)
        };
        let best = order.into_iter().reduce(|a, b| if merit(&children[b]) > merit(&children[a]) { b } else { a })?;
        Some(moves[best])
    }
}
