//! The smallest change to a bot that would have avoided a loss, found by asking the lab's own searches.
//!
//! Any other search avoids about half of a bot's blunders by luck, and makes others of its own. So a search counts only
//! if every move that it may draw wins, and if that stays so at each greater depth.

use super::decisions::Decisions;
use crate::engine::search::best_moves;
use crate::engine::{Budget, Game, Meter, Player, Turn};
use crate::games::lightcycle::bots::{PathPlanner, mirror};
use crate::games::lightcycle::eval::{Evaluator, Term, permanently_separated};
use crate::games::lightcycle::tron::Tron;
use crate::games::lightcycle::{AnyGridState, Direction, GridGame, SearchPosition, Simd, Tile, sized};
use crate::report::analysis::review::finding::Change;
use crate::{Params, Result, Rng};

const DEEPEST: u8 = 10;
/// So many depths in a row must agree.
const AGREEING_DEPTHS: usize = 5;
/// The nodes of one search, times the cells that each has to look at.
const WORK: u64 = 10_000_000;

/// The last ply at which the loser could have won by mirroring.
pub fn missed_mirror(decisions: &mut Decisions<'_>) -> Result<Option<u32>> {
    for decision in decisions.before(u32::MAX) {
        if sized!(decisions.position(decision)?, grid => mirror::find(grid)).is_some_and(|mirror| mirror.wins) {
            return Ok(Some(decision.ply));
        }
    }
    Ok(None)
}

/// Whether the longest path, from where the players were separated, would have outlasted the opponent's play.
pub fn fill_wins(decisions: &mut Decisions<'_>) -> Result<bool> {
    let is_apart = |position: &AnyGridState| {
        position.status().speed == [0; 2] && sized!(position, grid => permanently_separated(Simd::best(), grid))
    };
    let list = decisions.list.clone();
    let first = list.partition_point(|&decision| !decisions.position(decision).is_ok_and(is_apart));
    let Some((&apart, &last)) = list.get(first).zip(list.last()) else { return Ok(false) };
    let mut end = decisions.position(last)?.clone();
    end.status_mut().to_move = Tron::to_move(&end).other();
    let opponent_moves = (last.ply - apart.ply) as usize / 2 + longest_path(&end);
    Ok(longest_path(decisions.position(apart)?) > opponent_moves)
}

fn longest_path(position: &AnyGridState) -> usize {
    let rng = &mut Rng::seeded(0);
    sized!(position, grid => PathPlanner::default().improve(grid, &mut Turn::new(budget(position, WORK / 20), rng)).0)
}

/// The cells that each player can reach, added up.
pub fn cells_in_reach(position: &AnyGridState) -> u64 {
    sized!(position, grid => grid.status.heads.map(|head| Simd::best().space(&grid.free, head) as u64).iter().sum())
}

fn budget(position: &AnyGridState, work: u64) -> Budget {
    Budget::Nodes(work / cells_in_reach(position).max(100))
}

/// If `played` is a crash that could have been avoided, what the bot has to learn.
pub fn of_crash(position: &AnyGridState, played: Direction) -> Option<Change> {
    let is_crash = !sized!(position, grid => Tron::moves(grid)).contains(&played);
    is_crash.then(|| if Tron::safe_moves(position).is_empty() { Change::Armor } else { Change::SafeMoves })
}

/// The first change to a plain search after which it plays one of the `winning` moves.
pub fn of_search(position: &AnyGridState, winning: &[Direction]) -> Result<Option<Change>> {
    let mut voronoi = Evaluator::of(Term::Voronoi);
    let depth = least_depth(position, &mut voronoi, winning);
    let is_shallow = |depth: Option<u8>| depth.is_some_and(|depth| depth <= Change::SHALLOW);
    for (change, powerup) in [(Change::Armor, Tile::Armor), (Change::Speed, Tile::Speed)] {
        let Some(blind) = without(position, powerup) else { continue };
        let valuing = Params::default().with("eval", "weighted").with("w_powerups", 1.0).with("item_value", 0.0);
        let eval = &mut if is_shallow(depth) { voronoi.clone() } else { super::evaluator(valuing)? };
        if least_depth(&blind, eval, winning).is_none() && is_shallow(least_depth(position, eval, winning)) {
            return Ok(Some(change));
        }
    }
    let terms = [(Change::Edges, Term::Edges), (Change::Chambers, Term::Chambers { battlefront: true })];
    let avoids = |(change, term)| least_depth(position, &mut Evaluator::of(term), winning).map(|_| change);
    let deepened = depth.map(|depth| if depth == 1 { Change::Territory } else { Change::Depth(depth) });
    Ok(deepened.or_else(|| terms.into_iter().find_map(avoids)))
}

/// The depth from which on alpha-beta on `eval` plays only `winning` moves.
fn least_depth(position: &AnyGridState, eval: &mut Evaluator, winning: &[Direction]) -> Option<u8> {
    let (mut meter, mut agreeing) = (Meter::new(budget(position, WORK)), Vec::new());
    for depth in 1..=DEEPEST {
        match sized!(position, grid => best_moves(&SearchPosition::<_, Tron>::new(grid), eval, depth, &mut meter)) {
            Some(best) if !best.is_empty() && best.iter().all(|mv| winning.contains(mv)) => agreeing.push(depth),
            Some(_) if usize::from(DEEPEST - depth) < AGREEING_DEPTHS => return None,
            Some(_) => agreeing.clear(),
            None => break,
        }
    }
    agreeing.first().copied().filter(|_| agreeing.len() >= AGREEING_DEPTHS)
}

/// The position as a bot sees it that knows nothing of armor, or of speed; `None` if that is the same.
fn without(position: &AnyGridState, powerup: Tile) -> Option<AnyGridState> {
    let mut blind = position.clone();
    sized!(&mut blind, grid => {
        let cells: Vec<_> = grid.items().filter(|&index| grid.tile(index) == powerup).collect();
        cells.iter().for_each(|&index| grid.set(index, Tile::Empty));
        for player in Player::BOTH {
            if powerup == Tile::Armor { grid.status.armor[player] = false } else { grid.status.speed[player] = 0 }
        }
        (!cells.is_empty() || grid.status != *position.status()).then_some(())?;
    });
    Some(blind)
}
