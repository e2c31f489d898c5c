//! Walking back from the end of a game with the solver, to the loser's last position that was not lost.
//!
//! No position can be skipped, since the winner may have erred too. But each proof finds most of
//! its work done by the one before, and only the last has to find a winning move.

use super::decisions::Decisions;
use crate::Result;
use crate::engine::Meter;
use crate::games::lightcycle::tron::solver::{Effort, Goal, Prospect, Solver};
use crate::report::analysis::review::finding::Reason;

pub enum Proof {
    Complete(Reason),
    /// Traps leave a doubt that no search can remove.
    Doubtful(Reason),
    OutOfTime,
    TooLarge,
}

/// Starts before the ply `lost_from`, and lowers that as it goes.
pub fn prove(
    decisions: &mut Decisions<'_>,
    lost_from: &mut u32,
    solver: &mut Solver,
    meter: &mut Meter,
) -> Result<Proof> {
    for decision in decisions.before(*lost_from) {
        if !decision.forced || decision.chance_follows {
            let position = decisions.position(decision)?;
            let goal = if decision.chance_follows { Goal::EveryMove } else { Goal::OneWin };
            let Ok(mut solution) = solver.solve(position, goal, &mut Effort::Metered(meter)) else {
                return Ok(Proof::TooLarge);
            };
            if solution.result == Prospect::Chance && goal == Goal::OneWin {
                solution = solver.solve(position, Goal::EveryMove, &mut Effort::Metered(meter))?;
            }
            // Without chance, the move that was played led by force to a position that is proven lost.
            let played =
                if decision.chance_follows { solution.moves[decision.played as usize] } else { Prospect::Loss };
            let better = solution.moves_with(solution.result).next();
            let mistake = |better| Reason::Mistake(decision.instead_of(better, position));
            match (solution.result, played, better) {
                (Prospect::Loss, ..) => {}
                (_, Prospect::Chance, _) => return Ok(Proof::Doubtful(Reason::Chance)),
                (Prospect::Win, Prospect::Loss, Some(better)) => return Ok(Proof::Complete(mistake(better))),
                // The move gave up the last chance, which may have been a small one.
                (Prospect::Chance, Prospect::Loss, Some(better)) => return Ok(Proof::Doubtful(mistake(better))),
                _ => return Ok(Proof::OutOfTime),
            }
        }
        *lost_from = decision.ply;
    }
    Ok(if decisions.chance_precedes { Proof::Doubtful(Reason::LostStart) } else { Proof::Complete(Reason::LostStart) })
}
