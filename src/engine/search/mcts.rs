//! Monte Carlo tree search, with proven results backed up.
//!
//! A node is a small matrix game. Its rows are the mover's moves; its columns are the other
//! player's if they move at once, else there is one column. Each side picks from its own
//! statistics (decoupled selection), so neither reacts to the other's pending move.

use std::ops::Range;

use super::rollout::Rollouts;
use super::{Eval, Position};
use crate::engine::{GameResult, Player, Turn};
use crate::{Param, Params, Rng};

#[derive(Clone, Copy)]
enum TreePolicy {
    Ucb1 { c: f32 },
    Ucb1Tuned,
    Greedy { epsilon: f64 },
}

/// A move's results, from 0 to 1, for the player who makes it.
#[derive(Clone, Copy, Default)]
struct Arm {
    visits: u32,
    mean: f32,
    mean_square: f32,
}

#[derive(Clone, Copy)]
struct Node {
    mover: Player,
    rows: usize,
    columns: usize,
    /// Where its arms start: the rows, then the columns.
    arms: usize,
    /// Where its children start, row by row.
    children: usize,
    visits: u32,
    proven: Option<GameResult>,
}

/// The root is nobody's child, so its index marks a child that does not exist yet.
const ROOT: usize = 0;

#[derive(Clone)]
pub struct Mcts {
    policy: TreePolicy,
    rollouts: Rollouts,
    solver: bool,
    tree_size: usize,
    nodes: Vec<Node>,
    arms: Vec<Arm>,
    children: Vec<usize>,
    /// The node, row and column of each step of the current descent.
    path: Vec<(usize, usize, usize)>,
}

impl Mcts {
    pub fn params() -> Vec<Param> {
        let own = vec![
            Param::choice("policy", &["ucb1", "ucb1_tuned", "epsilon_greedy"], "How the tree chooses moves").or("ucb1"),
            Param::float("c", 0.0..=100.0, "Exploration constant of ucb1")
                .or(std::f64::consts::SQRT_2)
                .needs("policy = \"ucb1\"", |bot| bot.text("policy") == "ucb1"),
            Param::float("epsilon", 0.0..=1.0, "Share of random moves of the epsilon_greedy policy")
                .or(0.2)
                .needs("policy = \"epsilon_greedy\"", |bot| bot.text("policy") == "epsilon_greedy"),
            Param::flag("solver", "Back up proven wins and losses").or(true),
            Param::int("tree_size", 2..=100_000_000, "Positions the tree may hold").or(1_000_000),
        ];
        [own, Rollouts::params()].concat()
    }

    pub fn new(params: &Params) -> Self {
        let policy = match params.text("policy") {
            "ucb1" => TreePolicy::Ucb1 { c: params.float("c") as f32 },
            "ucb1_tuned" => TreePolicy::Ucb1Tuned,
            _ => TreePolicy::Greedy { epsilon: params.float("epsilon") },
        };
        Self {
            policy,
            rollouts: Rollouts::new(params),
            solver: params.flag("solver"),
            tree_size: params.count("tree_size"),
            nodes: Vec::new(),
            arms: Vec::new(),
            children: Vec::new(),
            path: Vec::new(),
        }
    }

    pub fn choose<P: Position>(
        &mut self,
        position: &P,
        eval: &mut impl Eval<P>,
        turn: &mut Turn<'_>,
    ) -> Option<P::Move> {
        let moves = position.moves();
        if moves.len() < 2 {
            return moves.first().copied();
        }
        self.nodes.clear();
        self.arms.clear();
        self.children.clear();
        self.add_node(&mut position.clone());
        while self.nodes[ROOT].proven.is_none() && self.simulate(position.clone(), eval, turn).is_some() {}

        let root = self.nodes[ROOT];
        let best = best_of(0..root.rows, turn.rng, |row| {
            let (worst, best) = self.row_bounds(&root, row);
            let certain = if root.proven.is_some() { worst } else { f32::from(best > 0.0) };
            (certain, self.arms[row].visits, self.arms[row].mean)
        });
        Some(moves[best])
    }

    fn add_node<P: Position>(&mut self, position: &mut P) -> usize {
        let mover = position.to_move();
        let (mut rows, mut columns, mut proven) = (0, 1, position.result());
        if proven.is_none() {
            let moves = position.moves();
            rows = moves.len();
            match moves.first() {
                None => proven = Some(GameResult::Win(mover.other())),
                Some(&any) if P::SIMULTANEOUS => {
                    let undo = position.make(any);
                    columns = position.moves().len();
                    position.unmake(undo);
                }
                Some(_) => {}
            }
        }
        let (arms, children) = (self.arms.len(), self.children.len());
        self.arms.resize(arms + rows + columns, Arm::default());
        self.children.resize(children + rows * columns, ROOT);
        self.nodes.push(Node { mover, rows, columns, arms, children, visits: 0, proven });
        self.nodes.len() - 1
    }

    /// One descent, rollout and update; `None` if the budget ends first.
    fn simulate<P: Position>(&mut self, mut position: P, eval: &mut impl Eval<P>, turn: &mut Turn<'_>) -> Option<()> {
        let me = position.to_move();
        self.path.clear();
        let mut at = ROOT;
        let value = loop {
            let node = self.nodes[at];
            if let Some(result) = node.proven {
                break result.score(me) as f32;
            }
            if at != ROOT && node.visits == 0 {
                self.nodes[at].visits = 1;
                break self.rollouts.value(&position, eval, me, turn)?;
            }
            let row = self.select(&node, 0..node.rows, turn.rng, |row| self.row_bounds(&node, row).1 > 0.0);
            let column = self.select(&node, node.rows..node.rows + node.columns, turn.rng, |_| true) - node.rows;
            for index in [row, column].into_iter().take(1 + usize::from(P::SIMULTANEOUS)) {
                let mv = position.moves()[index];
                turn.meter.spend().then(|| position.make(mv))?;
            }
            self.path.push((at, row, column));
            let slot = node.children + row * node.columns + column;
            if self.children[slot] == ROOT {
                if self.nodes.len() >= self.tree_size {
                    break self.rollouts.value(&position, eval, me, turn)?;
                }
                self.children[slot] = self.add_node(&mut position);
            }
            at = self.children[slot];
        };
        self.back_up(value, me, self.solver && self.nodes[at].proven.is_some());
        Some(())
    }

    /// One of a node's `arms`, by the tree policy, passing over those that are not `viable`.
    fn select(&self, node: &Node, arms: Range<usize>, rng: &mut Rng, viable: impl Fn(usize) -> bool) -> usize {
        if arms.len() == 1 {
            return arms.start;
        }
        let log_visits = libm::logf(node.visits.max(1) as f32);
        let explore = matches!(self.policy, TreePolicy::Greedy { epsilon } if rng.chance(epsilon));
        best_of(arms, rng, |index| {
            let arm = self.arms[node.arms + index];
            let rarity = log_visits / arm.visits as f32;
            match self.policy {
                _ if self.solver && !viable(index) => f32::MIN,
                _ if explore || arm.visits == 0 => f32::MAX,
                TreePolicy::Ucb1 { c } => arm.mean + c * rarity.sqrt(),
                TreePolicy::Ucb1Tuned => {
                    let variance = (arm.mean_square - arm.mean * arm.mean).max(0.0) + (2.0 * rarity).sqrt();
                    arm.mean + (rarity * variance.min(0.25)).sqrt()
                }
                TreePolicy::Greedy { .. } => arm.mean,
            }
        })
    }

    fn back_up(&mut self, value: f32, me: Player, mut proving: bool) {
        while let Some((at, row, column)) = self.path.pop() {
            let node = self.nodes[at];
            let for_mover = if node.mover == me { value } else { 1.0 - value };
            for (index, value) in [(row, for_mover), (node.rows + column, 1.0 - for_mover)] {
                let arm = &mut self.arms[node.arms + index];
                arm.visits = arm.visits.saturating_add(1);
                arm.mean += (value - arm.mean) / arm.visits as f32;
                arm.mean_square += (value * value - arm.mean_square) / arm.visits as f32;
            }
            self.nodes[at].visits = node.visits.saturating_add(1);
            if proving {
                self.nodes[at].proven = self.prove(&node);
                proving = self.nodes[at].proven.is_some();
            }
        }
    }

    /// The least and the most that the mover can get from one cell of the matrix.
    fn cell_bounds(&self, node: &Node, row: usize, column: usize) -> (f32, f32) {
        let child = self.children[node.children + row * node.columns + column];
        let result = self.nodes[child].proven.filter(|_| child != ROOT).map(|result| result.score(node.mover) as f32);
        (result.unwrap_or(0.0), result.unwrap_or(1.0))
    }

    fn row_bounds(&self, node: &Node, row: usize) -> (f32, f32) {
        let cells = (0..node.columns).map(|column| self.cell_bounds(node, row, column));
        cells.fold((1.0, 0.0), |(least, most), (low, high)| (least.min(low), most.max(high)))
    }

    /// The outcome, if what the mover can force is also what the other side can hold it to.
    fn prove(&self, node: &Node) -> Option<GameResult> {
        let forced = (0..node.rows).map(|row| self.row_bounds(node, row).0).fold(0.0, f32::max);
        let best_against = |column| (0..node.rows).map(|row| self.cell_bounds(node, row, column).1).fold(0.0, f32::max);
        let held_to = (0..node.columns).map(best_against).fold(1.0, f32::min);
        let outcomes = [GameResult::Win(node.mover), GameResult::Draw, GameResult::Win(node.mover.other())];
        outcomes.into_iter().find(|result| forced == held_to && result.score(node.mover) as f32 == forced)
    }
}

/// The index with the highest merit, drawn uniformly among equals.
fn best_of<T: PartialOrd>(indices: Range<usize>, rng: &mut Rng, merit: impl Fn(usize) -> T) -> usize {
    let (mut best, mut highest, mut equals) = (indices.start, merit(indices.start), 1);
    for index in indices.skip(1) {
        let own = merit(index);
        if own > highest {
            (best, highest, equals) = (index, own, 1);
        } else if own == highest {
            equals += 1;
            if rng.below(equals) == 0 {
                best = index;
            }
        }
    }
    best
}
