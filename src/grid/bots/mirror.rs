//! Finding the move that makes the position symmetric.
//!
//! Only what the players can reach has to be symmetric, about whatever centre or axis lies between
//! the two heads. If that part holds no powerup and no cell that is its own image, then every move
//! of the opponent has a safe answer, and the opponent crashes first.

use crate::grid::board::{Board, Size, Spot};
use crate::grid::direction::Direction;
use crate::grid::field::{Field, Square};
use crate::problem::game::Player;

pub struct Mirror {
    pub direction: Direction,
    /// Whether going on mirroring is sure to win.
    pub wins: bool,
}

/// What a symmetry does to a step of (rows down, columns right).
type Turned = fn(isize, isize) -> (isize, isize);

const SYMMETRIES: [Turned; 5] = [
    |down, right| (-down, -right),
    |down, right| (down, -right),
    |down, right| (-down, right),
    |down, right| (right, down),
    |down, right| (-right, -down),
];

/// A move of the player to move that mirrors the other, a winning one if there is any.
pub fn find<S: Size>(field: &Field<S>) -> Option<Mirror> {
    let (mover, status) = (field.status.to_move, field.status);
    let plain = status.armor == [false; 2] && status.speed == [0; 2];
    let mut found = None;
    for &direction in field.exits(field.head()).moves().iter() {
        let (mut next, target) = (field.clone(), field.head().step::<S>(direction));
        next.advance(mover, target);
        for safe in SYMMETRIES.into_iter().filter_map(|symmetry| check(&next, symmetry)) {
            if safe && plain && field.square(target) == Square::Empty {
                return Some(Mirror { direction, wins: true });
            }
            found.get_or_insert(Mirror { direction, wins: false });
        }
    }
    found
}

/// `None` unless `symmetry` swaps the players and what they can reach; then whether mirroring
/// can go on whatever the opponent does.
fn check<S: Size>(field: &Field<S>, symmetry: Turned) -> Option<bool> {
    let [one, two] = Player::BOTH.map(|player| field.status.heads[player]);
    let image = |spot: Spot| {
        let ((row, col), (from_row, from_col)) = (spot.row_and_col::<S>(), one.row_and_col::<S>());
        let (down, right) = symmetry(row as isize - from_row as isize, col as isize - from_col as isize);
        Field::<S>::offset(two, down, right)
    };
    (image(two) == Some(one)).then_some(())?;

    let (mut seen, mut waiting, mut safe) = (Board::<S>::EMPTY, vec![one, two], true);
    while let Some(spot) = waiting.pop() {
        for &direction in field.exits(spot).moves().iter() {
            let next = spot.step::<S>(direction);
            if !seen.contains(next) {
                let opposite = image(next).filter(|&opposite| field.square(opposite).is_open())?;
                safe &= opposite != next && field.square(next) == Square::Empty;
                seen.toggle(next);
                waiting.push(next);
            }
        }
    }
    Some(safe)
}
