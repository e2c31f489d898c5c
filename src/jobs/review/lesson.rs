//! What the loser of a game could have done instead: which moves win, how they win, and what change finds them.

use super::change;
use super::decisions::Decisions;
use super::time::SharedTime;
use crate::engine::{Budget, Game, GameResult, Meter, Registry, Turn};
use crate::games::lightcycle::tron::Tron;
use crate::games::lightcycle::tron::solver::{Effort, Goal, Prospect, Solver};
use crate::games::lightcycle::{AnyGridState, Direction, bots};
use crate::report::analysis::review::finding::{Change, Finding, Lesson, Reason};
use crate::{Params, Result, Rng};

/// For each move of a line.
const SEARCH: Budget = Budget::Nodes(500);
/// For the proofs of a whole line, most of which the solver still has from proving the blunder.
const PROOFS: Budget = Budget::Nodes(300_000);
/// A line is played out only where the players reach no more cells than this.
const MOST_CELLS: u64 = 600;

pub fn teach(
    decisions: &mut Decisions<'_>,
    finding: &Finding,
    solver: &mut Solver,
    time: &SharedTime,
) -> Result<Lesson> {
    let fill = change::fill_wins(decisions)?.then_some(Change::Fill);
    let mut lesson = Lesson { mirror_ply: change::missed_mirror(decisions)?, change: fill, ..Lesson::default() };
    let Reason::Mistake(mistake) = finding.reason else { return Ok(lesson) };
    let position = decisions.position(decisions.before(mistake.ply + 1)[0])?;
    let mut winning = vec![mistake.better];
    if finding.proven {
        let solution =
            time.spend(time.borrow(), |meter| solver.solve(position, Goal::EveryMove, &mut Effort::Metered(meter)))?;
        winning.extend(solution.moves_with(Prospect::Win));
        if solution.moves.contains(&Prospect::Unknown) {
            lesson.ran_out_of = Some(time.share);
        } else {
            lesson.winning = Some(solution.moves_with(Prospect::Win).map(Direction::letter).collect());
        }
    }
    lesson.change = change::of_crash(position, mistake.played);
    if lesson.change.is_none() {
        // A ply or two more in a shallow search are a smaller change than an endgame.
        let searched = change::of_search(position, &winning)?;
        lesson.change =
            if matches!(searched, Some(Change::Depth(..=Change::SHALLOW))) { searched } else { fill.or(searched) };
    }
    if change::cells_in_reach(position) <= MOST_CELLS {
        lesson.line = line(position, mistake.better, finding.proven.then_some(solver))?.unwrap_or_default();
    }
    Ok(lesson)
}

/// The moves from `better` on, if they win against a good search. With a solver, each of the winner's is proven.
fn line(position: &AnyGridState, better: Direction, mut solver: Option<&mut Solver>) -> Result<Option<String>> {
    let params = super::checked("alphabeta", Params::default().with("eval", "chambers").with("endgame", true))?;
    let search = bots::configure::<Tron>("alphabeta", &params, &Registry::EMPTY)?.factory;
    let (mut bots, winner) = ([search.make()?, search.make()?], Tron::to_move(position));
    let (mut state, mut moves, mut next) = (position.clone(), String::new(), Some(better));
    let (rng, meter) = (&mut Rng::seeded(0), &mut Meter::new(PROOFS));
    while let Some(direction) = next {
        Tron::play(&mut state, direction, rng, &mut moves);
        let mover = Tron::to_move(&state);
        next = match &mut solver {
            _ if Tron::result(&state).is_some() => None,
            Some(solver) if mover == winner => {
                let solution = solver.solve(&state, Goal::OneWin, &mut Effort::Metered(meter));
                solution.ok().and_then(|solution| solution.moves_with(Prospect::Win).next())
            }
            _ => bots[mover].choose(&state, &mut Turn::new(SEARCH, rng)).ok(),
        };
    }
    Ok((Tron::result(&state) == Some(GameResult::Win(winner))).then_some(moves))
}
