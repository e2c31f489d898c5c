//! A chase as the generic searches see it, and its evaluation.

use arrayvec::ArrayVec;

use super::State;
use super::graph::{MAX_DEGREE, UNREACHABLE};
use super::rules::{Chase, MISSILE, RUNNER};
use crate::engine::search::{Eval, Position, Score, WIN};
use crate::engine::{GameResult, Player};
use crate::{Param, Params};

/// The score of one step of time.
const STEP: f64 = 1000.0;
/// The lead, in steps, that wins about 73% of games.
const SCALE: f64 = 3.0;

impl Position for State {
    /// An index into [`State::links`].
    type Move = u8;
    type Moves = ArrayVec<u8, MAX_DEGREE>;
    type Undo = Chase;

    fn to_move(&self) -> Player {
        self.chase.to_move()
    }

    fn result(&self) -> Option<GameResult> {
        self.chase.result()
    }

    fn moves(&self) -> Self::Moves {
        (0..self.links().len() as u8).collect()
    }

    fn make(&mut self, index: u8) -> Chase {
        let after = self.rules.after(&self.chase, self.links()[usize::from(index)]);
        std::mem::replace(&mut self.chase, after)
    }

    fn unmake(&mut self, before: Chase) {
        self.chase = before;
    }

    fn hash(&self) -> u64 {
        xxhash_rust::xxh3::xxh3_64(&self.chase.key().to_le_bytes())
    }

    fn move_key(&self, index: u8) -> usize {
        self.links()[usize::from(index)].to.into()
    }
}

#[derive(Clone)]
pub struct Evaluation {
    gap: f64,
    progress: f64,
}

impl Evaluation {
    pub fn params() -> Vec<Param> {
        vec![
            Param::float("gap", -100.0..=100.0, "Each step by which the runner beats the missile to its next node")
                .or(1.0),
            Param::float("progress", -100.0..=100.0, "Each step less that the runner needs to reach the refuge")
                .or(1.0),
        ]
    }

    pub fn new(params: &Params) -> Self {
        Self { gap: params.float("gap"), progress: params.float("progress") }
    }
}

impl Eval<State> for Evaluation {
    fn score(&mut self, State { rules, chase }: &State, player: Player) -> Score {
        // What cannot be reached at all stays so, and must not drown the other term.
        let wait = |player: Player, node| match rules.graph.distance(node, chase.legs[player].to) {
            UNREACHABLE => 0.0,
            _ => (rules.earliest(chase, player, node) - i64::from(chase.now())) as f64,
        };
        let next = chase.legs[RUNNER].to;
        let ticks = self.gap * (wait(MISSILE, next) - wait(RUNNER, next)) - self.progress * wait(RUNNER, rules.refuge);
        let score = ((STEP * ticks / f64::from(rules.ticks_per_step())) as Score).clamp(-WIN / 2, WIN / 2);
        if player == RUNNER { score } else { -score }
    }

    fn scale(&self) -> f32 {
        (SCALE * STEP) as f32
    }
}
