//! The rules of lightbike. The first move of a step waits until the second is known.

use super::Lightbike;
use crate::grid::board::{Size, Spot};
use crate::grid::direction::{Direction, Exits, Moves};
use crate::grid::field::{Field, Square, Status};
use crate::grid::ride::GridGame;
use crate::problem::game::{GameResult, Player};

impl GridGame for Lightbike {
    const SIMULTANEOUS: bool = true;

    type Undo = Status;

    /// A player with no safe move still moves: the other may crash as well.
    #[inline(always)]
    fn moves<S: Size>(field: &Field<S>) -> Moves {
        Exits(field.exits(field.head()).0.max(1)).moves()
    }

    #[inline(always)]
    fn make<S: Size>(field: &mut Field<S>, direction: Direction) -> Status {
        let before = field.status;
        let (second, first) = (before.to_move, before.to_move.other());
        field.status.to_move = first;
        field.status.pending = before.pending.xor(Some(direction));
        if let Some(pending) = before.pending {
            let targets = [before.heads[first].step::<S>(pending), before.heads[second].step::<S>(direction)];
            let safe = targets.map(|target| field.square(target).is_open() && targets[0] != targets[1]);
            for (player, index) in [(first, 0), (second, 1)] {
                if safe[index] { field.advance(player, targets[index]) } else { field.crash(player) }
            }
            field.status.result = match safe {
                [true, true] => None,
                [true, false] => Some(GameResult::Win(first)),
                [false, true] => Some(GameResult::Win(second)),
                [false, false] => Some(GameResult::Draw),
            };
        }
        before
    }

    #[inline(always)]
    fn unmake<S: Size>(field: &mut Field<S>, before: Status) {
        if before.pending.is_some() {
            for player in Player::BOTH {
                if field.status.crashed[player] {
                    field.set(before.heads[player], Square::Wall);
                } else {
                    field.retreat(player, before.heads[player]);
                }
            }
        }
        field.status = before;
    }

    #[inline(always)]
    fn rival<S: Size>(field: &Field<S>) -> Option<Spot> {
        let target = field.status.heads[field.status.to_move.other()].step::<S>(field.status.pending?);
        field.square(target).is_open().then_some(target)
    }
}
