//! The exact solver. A score is for the player to move: 0 for a draw, 22 minus the winner's stones
//! for a win, and the negative for a loss.
//!
//! It asks "is the score at least this?" until one value is left. Each question is an alpha-beta
//! search, which looks at all children for a quick answer before it descends into any.

use super::board::{Board, Column, columns};
use super::cells::{self, COLUMNS, Cells};
use super::table::{Bounds, Slot, TranspositionTable};
use super::tactics::Tactics;
use crate::engine::Meter;

/// How far the solver got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Solution {
    /// One value, unless the budget ended first.
    pub score: Bounds,
    /// A move that scores at least the low bound.
    pub column: Column,
}

impl Solution {
    pub fn exact(&self) -> Option<i32> {
        (self.score.low == self.score.high).then_some(self.score.low)
    }
}

/// What it remembers is true of any game, so it serves one position after another.
#[derive(Clone)]
pub struct Solver {
    table: TranspositionTable,
}

impl Solver {
    /// A solver with a table of 2^`table_bits` × 16 bytes.
    pub fn new(table_bits: u32) -> Self {
        Self { table: TranspositionTable::new(table_bits) }
    }

    pub fn forget(&mut self) {
        self.table.clear();
    }

    /// `board` is unfinished.
    pub fn solve(&mut self, board: &Board, meter: &mut Meter) -> Solution {
        let root = Tactics::of(board);
        let settled = |score, moves| Solution { score: Bounds { low: score, high: score }, column: columns(moves)[0] };
        if root.winning_moves() != 0 {
            return settled(root.win_in(1), root.winning_moves());
        }
        if root.sound_moves() == 0 {
            let blocks = root.playable() & root.other_threats;
            return settled(-root.win_in(2), if blocks == 0 { root.playable() } else { blocks });
        }
        let score = Bounds { low: -root.win_in(4).max(0), high: root.win_in(3) };
        let mut solution = Solution { score, column: columns(root.sound_moves())[0] };
        let mut search = Search { table: &mut self.table, meter };
        while solution.exact().is_none() && search.narrow(&root, &mut solution).is_some() {}
        solution
    }
}

struct Search<'a> {
    table: &'a mut TranspositionTable,
    meter: &'a mut Meter,
}

/// The moves of one position.
#[derive(Default)]
struct Children {
    count: usize,
    positions: [Tactics; COLUMNS as usize],
    slots: [Slot; COLUMNS as usize],
    /// A child's priority, with its index in the low bits.
    ranks: [u32; 8],
}

impl Search<'_> {
    /// Asks one question at the root. `None`, here and below, means that the budget has ended.
    fn narrow(&mut self, root: &Tactics, solution: &mut Solution) -> Option<()> {
        let target = next_target(root, solution.score);
        let mut children = Children::default();
        for cell in cells::each(root.sound_moves()) {
            children.push(root, cell, root.after(cell), Slot::default());
        }
        let mut best = solution.score.low;
        while let Some(child) = children.take_best() {
            let score = -self.probe(child, 1 - target)?;
            if score >= target {
                solution.score.low = score;
                solution.column = Column(cells::column_of(child.other ^ root.own));
                return Some(());
            }
            best = best.max(score);
        }
        solution.score.high = best;
        Some(())
    }

    /// A low bound on the score that is at least `target`, or else a high bound below it.
    /// The player to move cannot win at once.
    fn probe(&mut self, position: &Tactics, target: i32) -> Option<i32> {
        self.meter.spend().then_some(())?;
        let moves = position.sound_moves();
        if moves == 0 {
            return Some(-position.win_in(2));
        }
        let (floor, ceiling) = (-position.win_in(4).max(0), position.win_in(3));
        if floor >= target {
            return Some(floor);
        }
        if ceiling < target {
            return Some(ceiling);
        }
        if moves == cells::first(moves) {
            // A forced move is not worth a place in the table.
            let child = position.after(moves);
            return proven(&child, target).or_else(|| Some(-self.probe(&child, 1 - target)?));
        }
        if target == ceiling {
            // Only a move that leaves no defence will do.
            let decisive = cells::each(moves).any(|cell| position.after(cell).sound_moves() == 0);
            return Some(ceiling - i32::from(!decisive));
        }
        let slot = self.table.slot(cells::key(position.own, position.other));
        let mut known = self.table.get(slot);
        if known.low >= target {
            return Some(known.low);
        }
        if known.high < target {
            return Some(known.high);
        }
        let nodes_before = self.meter.nodes();
        let score = self.branch(position, moves, target)?;
        if self.meter.nodes() > nodes_before {
            *(if score >= target { &mut known.low } else { &mut known.high }) = score;
            self.table.put(slot, known, self.meter.nodes() - nodes_before);
        }
        Some(score)
    }

    #[inline(always)]
    fn branch(&mut self, position: &Tactics, moves: Cells, target: i32) -> Option<i32> {
        let mut children = Children::default();
        for cell in cells::each(moves) {
            let child = position.after(cell);
            let slot = self.table.slot(cells::key(child.own, child.other));
            if let Some(score) = proven(&child, target) {
                return Some(score);
            }
            children.push(position, cell, child, slot);
        }
        let mut remembered = children.slots[..children.count].iter().map(|&slot| -self.table.get(slot).high);
        if let Some(score) = remembered.find(|&score| score >= target) {
            return Some(score);
        }
        let mut best = i32::MIN;
        while let Some(child) = children.take_best().filter(|_| best < target) {
            best = best.max(-self.probe(child, 1 - target)?);
        }
        Some(best)
    }
}

/// The score to ask about next. An early end is cheap to rule out and costly to stumble upon, so
/// the bounds first close in from outside; then the answer is sought outwards from a draw.
fn next_target(root: &Tactics, Bounds { low, high }: Bounds) -> i32 {
    const STRIDE: i32 = 3;
    let early = root.room * 3 / 10;
    let target = if high > early && high >= -low {
        (high + 1 - STRIDE).max(early + 1)
    } else if low < -early {
        (low + STRIDE).min(-early)
    } else {
        1
    };
    target.clamp(low + 1, high)
}

/// What the move that led to `child` is sure to score, if that reaches `target`.
#[inline(always)]
fn proven(child: &Tactics, target: i32) -> Option<i32> {
    let score = if child.sound_moves() == 0 { child.win_in(2) } else { -child.follow_up_ceiling()? };
    (score >= target).then_some(score)
}

impl Children {
    const INDEX_BITS: u32 = 3;

    #[inline(always)]
    fn push(&mut self, parent: &Tactics, cell: Cells, child: Tactics, slot: Slot) {
        self.ranks[self.count] = priority(parent, cell, &child) << Self::INDEX_BITS | self.count as u32;
        self.positions[self.count] = child;
        self.slots[self.count] = slot;
        self.count += 1;
    }

    #[inline(always)]
    fn take_best(&mut self) -> Option<&Tactics> {
        let rank = self.ranks.into_iter().max().filter(|&rank| rank != 0)?;
        let index = (rank % (1 << Self::INDEX_BITS)) as usize;
        self.ranks[index] = 0;
        Some(&self.positions[index])
    }
}

/// How likely a stone on `cell` is to be the best move; never 0.
#[inline(always)]
fn priority(parent: &Tactics, cell: Cells, child: &Tactics) -> u32 {
    const CENTRALITY: [u32; 8] = [1, 17, 33, 49, 41, 25, 9, 0];
    const LASTING_THREAT: u32 = 100;
    const FORCING: u32 = 160;
    const STACKED_THREATS: u32 = 120;
    const KEEPS_OWN_THREAT: u32 = 250;
    // A threat right above one of the opponent's never comes into play.
    let threats = child.other_threats & !(parent.other_threats << 1);
    CENTRALITY[usize::from(cells::column_of(cell)) % 8]
        + LASTING_THREAT * (threats & !child.playable()).count_ones()
        + FORCING * u32::from(threats & child.playable() != 0)
        + STACKED_THREATS * u32::from(threats & (threats >> 1) != 0)
        + KEEPS_OWN_THREAT * u32::from((cell << 1) & parent.own_threats == 0)
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::Rng;
    use crate::engine::search::Position;
    use crate::engine::{Budget, GameResult};
    use crate::games::four::opening::random_position;

    /// Minimax over every legal move, by the definition of a score.
    fn twin(board: Board, memo: &mut HashMap<Board, i32>) -> i32 {
        match (board.result(), memo.get(&board)) {
            (Some(GameResult::Win(winner)), _) => board.stones(winner).count_ones() as i32 - 22,
            (Some(GameResult::Draw), _) => 0,
            (None, Some(&score)) => score,
            (None, None) => {
                let score = board.moves().into_iter().map(|column| -twin(after(board, column), memo)).max().unwrap();
                *memo.entry(board).or_insert(score)
            }
        }
    }

    fn after(mut board: Board, column: Column) -> Board {
        board.play(column);
        board
    }

    #[test]
    fn scores_moves_and_follow_up_ceilings_agree_with_plain_minimax() {
        let (mut rng, mut solver) = (Rng::seeded(4), Solver::new(TranspositionTable::MIN_BITS));
        let mut ceilings = [0; 2];
        for _ in 0..60 {
            let mut memo = HashMap::new();
            twin(random_position(26, &mut rng), &mut memo);
            for (board, score) in memo.clone() {
                let solution = solver.solve(&board, &mut Meter::new(Budget::UNLIMITED));
                assert_eq!(solution.exact(), Some(score), "{board:?}");
                assert_eq!(-twin(after(board, solution.column), &mut memo), score, "{board:?}");
                let tactics = Tactics::of(&board);
                if let Some(ceiling) = tactics.follow_up_ceiling().filter(|_| tactics.winning_moves() == 0) {
                    assert!(score <= ceiling, "{board:?}");
                    ceilings[usize::from(board.plies() % 2)] += 1;
                }
            }
        }
        assert!(ceilings.iter().all(|&count| count > 100), "{ceilings:?}");
    }

    #[test]
    fn a_search_that_is_cut_short_gives_true_bounds_and_remembers_nothing_false() {
        let mut rng = Rng::seeded(5);
        let mut cut_short = 0;
        for _ in 0..30 {
            let board = random_position(20, &mut rng);
            let exact =
                Solver::new(TranspositionTable::MIN_BITS).solve(&board, &mut Meter::new(Budget::UNLIMITED)).score;
            let mut solver = Solver::new(TranspositionTable::MIN_BITS);
            for nodes in (0..30).map(|power| 1 << power) {
                let Bounds { low, high } = solver.solve(&board, &mut Meter::new(Budget::Nodes(nodes))).score;
                assert!(low <= exact.low && exact.high <= high, "{board:?}");
                cut_short += usize::from(low < high);
            }
        }
        assert!(cut_short > 100, "{cut_short}");
    }

    fn reproduce(set: &str, every: usize) {
        let mut solver = Solver::new(20);
        let text = crate::reference_data::text(&format!("four/{set}"));
        assert_eq!(text.lines().count(), 1000);
        for line in text.lines().step_by(every) {
            let (moves, score) = line.split_once(' ').unwrap();
            let solution = solver.solve(&Board::parse(moves).unwrap(), &mut Meter::new(Budget::UNLIMITED));
            assert_eq!(solution.exact(), Some(score.parse().unwrap()), "{moves}");
        }
    }

    #[test]
    #[ignore = "needs LAB_REFERENCE_DIR"]
    fn the_reference_scores_are_reproduced() {
        for set in ["Test_L3_R1", "Test_L2_R1", "Test_L2_R2", "Test_L1_R1"] {
            reproduce(set, 1);
        }
        reproduce("Test_L1_R2", 10);
    }
}
