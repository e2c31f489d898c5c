//! Where the proof ends, a best-first search goes on: back to the last position in which it
//! gives another move better than even chances.

use std::time::Duration;

use super::decisions::Decisions;
use crate::engine::search::BestFirst;
use crate::engine::{Budget, Game, Meter};
use crate::games::lightcycle::eval::Evaluator;
use crate::games::lightcycle::tron::Tron;
use crate::games::lightcycle::tron::solver::{Effort, Goal, Prospect, Solver};
use crate::games::lightcycle::{AnyGridState, Direction, GridGame, SearchPosition, sized};
use crate::report::analysis::review::finding::Reason;
use crate::{Params, Result, Rng};

/// For each position.
const BUDGET: Budget = Budget::Nodes(3000);
/// For a whole game. Only large boards come near it.
const MOST_TIME: Duration = Duration::from_secs(2);
/// For the proof of each move. It is enough for what the solver sees at a glance.
const GLANCE: Budget = Budget::Nodes(10);
const EVEN: f32 = 0.5;

#[derive(Clone)]
pub struct Estimator {
    search: BestFirst,
    eval: Evaluator,
}

impl Estimator {
    pub fn new() -> Result<Self> {
        // Not `champion`, whose model may change: a stored review must go on as it began.
        let params = Params::default().with("eval", "learned").with("model", "tron");
        Ok(Self {
            search: BestFirst::new(&super::checked("best_first", params.clone())?),
            eval: super::evaluator(params)?,
        })
    }

    /// Why the game was lost, given that it was from the ply `lost_from` on.
    pub fn estimate(&mut self, decisions: &mut Decisions<'_>, lost_from: u32, solver: &mut Solver) -> Result<Reason> {
        let clock = Meter::new(Budget::Time(MOST_TIME));
        for decision in decisions.before(lost_from).into_iter().filter(|decision| !decision.forced) {
            if clock.used() >= 1.0 {
                return Ok(Reason::Unknown);
            }
            // A crash that could have been avoided is worth telling of, however bad the position looked.
            let is_crash = decisions.list.last().is_some_and(|last| last.ply == decision.ply);
            let position = decisions.position(decision)?;
            match &plain_wins(position, solver)[..] {
                // It was still winning, and no later mistake has shown.
                wins if wins.contains(&decision.played) => return Ok(Reason::Unknown),
                [better, ..] => return Ok(Reason::Mistake(decision.instead_of(*better, position))),
                [] => {}
            }
            let mut promising = self.chances(position);
            promising.retain(|(_, chance)| is_crash || *chance > EVEN);
            if decision.chance_follows && promising.iter().any(|(direction, _)| *direction == decision.played) {
                return Ok(Reason::Chance);
            }
            let others = promising.into_iter().filter(|(direction, _)| *direction != decision.played);
            if let Some((better, _)) = others.max_by(|a, b| a.1.total_cmp(&b.1)) {
                return Ok(Reason::Mistake(decision.instead_of(better, position)));
            }
        }
        Ok(Reason::LostStart)
    }

    /// Each safe move with the chance of winning after it.
    fn chances(&mut self, position: &AnyGridState) -> Vec<(Direction, f32)> {
        self.search.forget();
        sized!(position, grid => {
            let (meter, rng) = (&mut Meter::new(BUDGET), &mut Rng::seeded(0));
            let chance = self.search.think(&SearchPosition::<_, Tron>::new(grid), &mut self.eval, None, meter, rng);
            // A single move is not searched, and has the chance of the position.
            Tron::moves(grid).iter().copied().zip(self.search.move_chances().chain([chance])).collect()
        })
    }
}

/// The moves that are proven to win at once, such as one that mirrors the opponent's. A search sees nothing in those.
fn plain_wins(position: &AnyGridState, solver: &mut Solver) -> Vec<Direction> {
    let mut moves = Tron::safe_moves(position);
    moves.retain(|&direction| {
        let mut next = position.clone();
        let is_chance = sized!(position, grid => Tron::is_chance(grid, direction));
        sized!(&mut next, grid => { Tron::make(grid, direction); });
        let wanted = if Tron::to_move(&next) == Tron::to_move(position) { Prospect::Win } else { Prospect::Loss };
        let solved = solver.solve(&next, Goal::Winner, &mut Effort::Metered(&mut Meter::new(GLANCE)));
        !is_chance && solved.is_ok_and(|solution| solution.result == wanted)
    });
    moves
}
