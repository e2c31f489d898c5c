//! The rules of lightbike. The first move of a step waits until the second is known.

use super::Lightbike;
use crate::engine::{GameResult, Player};
use crate::games::lightcycle::{CellIndex, Direction, Exits, GridGame, GridState, Moves, Size, Status, Tile};

impl GridGame for Lightbike {
    const SIMULTANEOUS: bool = true;
    const CHAMPION_MODEL: &'static str = "lightbike_v2";

    type Undo = Status;

    /// A player with no safe move still moves: the other may crash as well.
    #[inline(always)]
    fn moves<S: Size>(grid: &GridState<S>) -> Moves {
        Exits(grid.exits(grid.head()).0.max(1)).moves()
    }

    #[inline(always)]
    fn make<S: Size>(grid: &mut GridState<S>, direction: Direction) -> Status {
        let before = grid.status;
        let (second, first) = (before.to_move, before.to_move.other());
        grid.status.to_move = first;
        grid.status.pending = before.pending.xor(Some(direction));
        if let Some(pending) = before.pending {
            let targets = [before.heads[first].step::<S>(pending), before.heads[second].step::<S>(direction)];
            let safe = targets.map(|target| grid.tile(target).is_open() && targets[0] != targets[1]);
            for (player, index, direction) in [(first, 0, pending), (second, 1, direction)] {
                if safe[index] { grid.advance(player, targets[index]) } else { grid.crash(player, direction) }
            }
            grid.status.result = match safe {
                [true, true] => None,
                [true, false] => Some(GameResult::Win(first)),
                [false, true] => Some(GameResult::Win(second)),
                [false, false] => Some(GameResult::Draw),
            };
        }
        before
    }

    #[inline(always)]
    fn unmake<S: Size>(grid: &mut GridState<S>, before: Status) {
        if before.pending.is_some() {
            for player in Player::BOTH {
                if grid.status.crashed[player].is_some() {
                    grid.set(before.heads[player], Tile::Wall);
                } else {
                    grid.retreat(player, before.heads[player]);
                }
            }
        }
        grid.status = before;
    }

    #[inline(always)]
    fn opponent_head<S: Size>(grid: &GridState<S>) -> Option<CellIndex> {
        let target = grid.status.heads[grid.status.to_move.other()].step::<S>(grid.status.pending?);
        grid.tile(target).is_open().then_some(target)
    }
}
