//! Monte Carlo tree search, with proven results backed up.
//!
//! A node is a small matrix game. Its rows are the mover's moves; its columns are the other
//! player's if they move at once, else there is one column. Each side picks from its own
//! statistics (decoupled selection), so neither reacts to the other's pending move. In sequential
//! selection the columns have statistics for each row, as if the other player saw the move.

use std::collections::HashMap;
use std::ops::Range;

use super::no_regret::{Learned, NoRegret, Rule, sample};
use super::rollout::Rollouts;
use super::{Eval, Position};
use crate::engine::{GameResult, Player, Turn};
use crate::{Param, Params, Rng, Value};

#[derive(Clone, Copy)]
enum TreePolicy {
    Ucb1 { c: f32 },
    Ucb1Tuned,
    Greedy { epsilon: f64 },
    NoRegret(NoRegret),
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
    /// Where its arms start: the rows, the columns, and the cells if they have any.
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
    is_sequential: bool,
    /// Whether the final move is drawn, and not the one that was tried most.
    is_mixed: bool,
    rollouts: Rollouts,
    solver: bool,
    tree_size: usize,
    nodes: Vec<Node>,
    arms: Vec<Arm>,
    /// Beside each arm, for the policies that need it.
    learned: Vec<Learned>,
    children: Vec<usize>,
    /// The children that chance has led to, by their slot and its outcome. The slot stays empty, so no proof rests on them.
    chance_children: HashMap<(usize, u64), usize>,
    /// The node, row and column of each step of the current descent.
    path: Vec<(usize, usize, usize)>,
}

impl Mcts {
    pub fn params() -> Vec<Param> {
        let own = vec![
            Param::choice(
                "policy",
                &["ucb1", "ucb1_tuned", "epsilon_greedy", "exp3", "regret_matching"],
                "How the tree chooses moves",
            )
            .or("ucb1"),
            Param::float("c", 0.0..=100.0, "Exploration constant of ucb1")
                .or(std::f64::consts::SQRT_2)
                .needs("policy = \"ucb1\"", |bot| bot.text("policy") == "ucb1"),
            Param::float("epsilon", 0.0..=1.0, "Share of random moves of the other policies")
                .or(0.2)
                .needs("policy = \"epsilon_greedy\", \"exp3\" or \"regret_matching\"", |bot| {
                    !bot.text("policy").starts_with("ucb")
                }),
            Param::choice(
                "simultaneous",
                &["decoupled", "sequential"],
                "Where both move at once, whether the tree lets the opponent see the move; decoupled by default",
            ),
            Param::choice(
                "final_move",
                &["max", "mixed"],
                "The move that was tried most, or one drawn by how often; mixed by default for exp3 and regret_matching",
            ),
            Param::flag("solver", "Back up proven wins and losses").or(true),
            Param::int("tree_size", 2..=100_000_000, "Positions the tree may hold").or(1_000_000),
        ];
        [own, Rollouts::params()].concat()
    }

    pub fn new(params: &Params) -> Self {
        let no_regret = |rule| TreePolicy::NoRegret(NoRegret { rule, exploration: params.float("epsilon") as f32 });
        let choice = |key| params.get(key).and_then(Value::as_text);
        let policy = match params.text("policy") {
            "exp3" => no_regret(Rule::Exp3),
            "regret_matching" => no_regret(Rule::RegretMatching),
            "ucb1" => TreePolicy::Ucb1 { c: params.float("c") as f32 },
            "ucb1_tuned" => TreePolicy::Ucb1Tuned,
            _ => TreePolicy::Greedy { epsilon: params.float("epsilon") },
        };
        Self {
            policy,
            is_sequential: choice("simultaneous") == Some("sequential"),
            is_mixed: choice("final_move")
                .map_or(matches!(policy, TreePolicy::NoRegret(_)), |choice| choice == "mixed"),
            learned: Vec::new(),
            chance_children: HashMap::new(),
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
        self.learned.clear();
        self.children.clear();
        self.chance_children.clear();
        self.add_node(&mut position.clone());
        while self.nodes[ROOT].proven.is_none() && self.simulate(position.clone(), eval, turn).is_some() {}

        let root = self.nodes[ROOT];
        let certain = |row| {
            let (worst, best) = self.row_bounds(&root, row);
            if root.proven.is_some() { worst } else { f32::from(best > 0.0) }
        };
        let tried = |row: usize| self.learned.get(row).map_or(self.arms[row].visits.into(), |it| f64::from(it.shares));
        let best = best_of(0..root.rows, turn.rng, |row| (certain(row), tried(row), self.arms[row].mean));
        if self.is_mixed && root.proven.is_none() && tried(best) > 0.0 {
            let weights = (0..root.rows).map(|row| if certain(row) == certain(best) { tried(row) as f32 } else { 0.0 });
            return Some(moves[sample(weights, turn.rng)]);
        }
        Some(moves[best])
    }

    /// Whether each cell of a matrix has an arm of its own.
    fn has_cell_arms(&self) -> bool {
        self.is_sequential || matches!(self.policy, TreePolicy::NoRegret(NoRegret { rule: Rule::RegretMatching, .. }))
    }

    /// The arms of the replies to `row`, counted from the node's first.
    fn column_arms(&self, node: &Node, row: usize) -> Range<usize> {
        let first = node.rows + if self.is_sequential { node.columns * (1 + row) } else { 0 };
        first..first + node.columns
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
        self.arms.resize(arms + rows + columns + if self.has_cell_arms() { rows * columns } else { 0 }, Arm::default());
        if let TreePolicy::NoRegret(_) = self.policy {
            self.learned.resize(self.arms.len(), Learned::default());
        }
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
            let row = self
                .select(&node, 0..node.rows, node.visits, turn.rng, |tree, row| tree.row_bounds(&node, row).1 > 0.0);
            let visits = if self.is_sequential { self.arms[node.arms + row].visits } else { node.visits };
            let columns = self.column_arms(&node, row);
            let column = self.select(&node, columns.clone(), visits, turn.rng, |_, _| true) - columns.start;
            for index in [row, column].into_iter().take(1 + usize::from(P::SIMULTANEOUS)) {
                // Positions that chance made alike in every known way may still differ in their moves.
                let moves = position.moves();
                let mv = *moves.get(index).or(moves.last())?;
                turn.meter.spend().then(|| position.make(mv))?;
            }
            self.path.push((at, row, column));
            let (slot, outcome) = (node.children + row * node.columns + column, position.outcome());
            let is_by_chance = outcome != 0;
            at = if is_by_chance {
                self.chance_children.get(&(slot, outcome)).copied().unwrap_or(ROOT)
            } else {
                self.children[slot]
            };
            if at == ROOT {
                if self.nodes.len() >= self.tree_size {
                    break self.rollouts.value(&position, eval, me, turn)?;
                }
                at = self.add_node(&mut position);
                if is_by_chance {
                    self.chance_children.insert((slot, outcome), at);
                } else {
                    self.children[slot] = at;
                }
            }
        };
        self.back_up(value, me, self.solver && self.nodes[at].proven.is_some());
        Some(())
    }

    /// One of a node's `arms`, by the tree policy, passing over those that are not `viable`.
    fn select(
        &mut self,
        node: &Node,
        arms: Range<usize>,
        visits: u32,
        rng: &mut Rng,
        viable: impl Fn(&Self, usize) -> bool,
    ) -> usize {
        if arms.len() == 1 {
            return arms.start;
        } else if let TreePolicy::NoRegret(policy) = self.policy {
            let mut learned = std::mem::take(&mut self.learned);
            let drawn = policy.draw(
                &mut learned[node.arms..][arms.clone()],
                |at| !self.solver || viable(self, arms.start + at),
                rng,
            );
            self.learned = learned;
            return arms.start + drawn;
        }
        let log_visits = libm::logf(visits.max(1) as f32);
        let explore = matches!(self.policy, TreePolicy::Greedy { epsilon } if rng.chance(epsilon));
        best_of(arms, rng, |index| {
            let arm = self.arms[node.arms + index];
            let rarity = log_visits / arm.visits as f32;
            match self.policy {
                _ if self.solver && !viable(self, index) => f32::MIN,
                _ if explore || arm.visits == 0 => f32::MAX,
                TreePolicy::Ucb1 { c } => arm.mean + c * rarity.sqrt(),
                TreePolicy::Ucb1Tuned => {
                    let variance = (arm.mean_square - arm.mean * arm.mean).max(0.0) + (2.0 * rarity).sqrt();
                    arm.mean + (rarity * variance.min(0.25)).sqrt()
                }
                TreePolicy::Greedy { .. } | TreePolicy::NoRegret(_) => arm.mean,
            }
        })
    }

    fn back_up(&mut self, value: f32, me: Player, mut proving: bool) {
        while let Some((at, row, column)) = self.path.pop() {
            let node = self.nodes[at];
            let for_mover = if node.mover == me { value } else { 1.0 - value };
            // Every arm but a row's has the other player's results.
            let (columns, cell) = (self.column_arms(&node, row), |row: usize, column: usize| {
                node.rows + node.columns * (1 + row) + column
            });
            if let TreePolicy::NoRegret(policy) = self.policy {
                let (learned, arms) = (&mut self.learned[node.arms..], &self.arms[node.arms..]);
                let mean = |row: usize, column: usize| {
                    Some(arms[cell(row, column)]).filter(|arm| arm.visits > 0).map_or(0.5, |arm| arm.mean)
                };
                policy.update(&mut learned[..node.rows], row, for_mover, |row| 1.0 - mean(row, column));
                if node.columns > 1 {
                    policy.update(&mut learned[columns.clone()], column, 1.0 - for_mover, |column| mean(row, column));
                }
            }
            let own_cell = (self.has_cell_arms() && !self.is_sequential).then(|| (cell(row, column), 1.0 - for_mover));
            for (index, value) in
                [(row, for_mover), (columns.start + column, 1.0 - for_mover)].into_iter().chain(own_cell)
            {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Budget;
    use crate::engine::search::Score;

    /// The first player's results when both choose at once. Each does best with its first move in a third of the games.
    const RESULTS: [[GameResult; 2]; 2] = [
        [GameResult::Win(Player::One), GameResult::Win(Player::Two)],
        [GameResult::Win(Player::Two), GameResult::Draw],
    ];

    #[derive(Clone)]
    struct Matrix(Vec<usize>);

    impl Position for Matrix {
        const SIMULTANEOUS: bool = true;
        type Move = usize;
        type Moves = Vec<usize>;
        type Undo = ();

        fn to_move(&self) -> Player {
            Player::BOTH[self.0.len() % 2]
        }
        fn result(&self) -> Option<GameResult> {
            Some(RESULTS[*self.0.first()?][*self.0.get(1)?])
        }
        fn moves(&self) -> Vec<usize> {
            vec![0, 1]
        }
        fn make(&mut self, mv: usize) {
            self.0.push(mv);
        }
        fn unmake(&mut self, (): ()) {
            self.0.pop();
        }
        fn hash(&self) -> u64 {
            0
        }
        fn move_key(&self, mv: usize) -> usize {
            mv
        }
    }

    impl Eval<Matrix> for () {
        fn score(&mut self, _: &Matrix, _: Player) -> Score {
            0
        }
        fn scale(&self) -> f32 {
            1.0
        }
    }

    fn search(params: Params, nodes: u64) -> (Mcts, usize) {
        let mut search = Mcts::new(&params.checked(&Mcts::params()).unwrap());
        let chosen =
            search.choose(&Matrix(Vec::new()), &mut (), &mut Turn::new(Budget::Nodes(nodes), &mut Rng::seeded(nodes)));
        (search, chosen.unwrap())
    }

    #[test]
    fn exp3_and_regret_matching_converge_to_the_equilibrium_and_play_it() {
        for policy in ["exp3", "regret_matching"] {
            let params = || Params::default().with("policy", policy).with("epsilon", 0.03);
            let learned = search(params(), 400_000).0.learned;
            for side in learned[..4].chunks(2) {
                let share = side[0].shares / (side[0].shares + side[1].shares);
                assert!((share - 1.0 / 3.0).abs() < 0.03, "{policy}: {share}");
            }
            let firsts = (0..300).filter(|more| search(params().with("epsilon", 0.1), 3000 + more).1 == 0).count();
            assert!((70..130).contains(&firsts), "{policy}: {firsts}");
        }
    }

    #[test]
    fn in_sequential_selection_the_opponent_punishes_each_row() {
        let [decoupled, sequential] =
            ["decoupled", "sequential"].map(|kind| search(Params::default().with("simultaneous", kind), 20_000).0);
        assert!(sequential.arms[..2].iter().all(|row| row.mean < 0.05));
        assert!(decoupled.arms[..2].iter().all(|row| row.mean > 0.2));
    }
}
