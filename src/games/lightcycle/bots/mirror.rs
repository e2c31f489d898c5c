//! Finding the move that makes the position symmetric.
//!
//! Only what the players can reach has to be symmetric, about whatever centre or axis lies between
//! the two heads. If that part holds no powerup and no cell that is its own image, then every move
//! of the opponent has a safe answer, and the opponent crashes first.

use crate::engine::Player;
use crate::games::lightcycle::map::{INVOLUTIONS, Involution, Tile};
use crate::games::lightcycle::{Board, CellIndex, Direction, GridState, Size};

pub struct Mirror {
    pub direction: Direction,
    /// Whether going on mirroring is sure to win.
    pub wins: bool,
}

/// A move of the player to move that mirrors the other, a winning one if there is any.
pub fn find<S: Size>(grid: &GridState<S>) -> Option<Mirror> {
    let (mover, status) = (grid.status.to_move, grid.status);
    let plain = status.armor == [false; 2] && status.speed == [0; 2];
    let mut found = None;
    for &direction in grid.exits(grid.head()).moves().iter() {
        let (mut next, target) = (grid.clone(), grid.head().step::<S>(direction));
        next.advance(mover, target);
        for safe in INVOLUTIONS.into_iter().filter_map(|symmetry| check(&next, symmetry)) {
            if safe && plain && grid.tile(target) == Tile::Empty {
                return Some(Mirror { direction, wins: true });
            }
            found.get_or_insert(Mirror { direction, wins: false });
        }
    }
    found
}

/// `None` unless `symmetry` swaps the players and what they can reach; then whether mirroring
/// can go on whatever the opponent does.
fn check<S: Size>(grid: &GridState<S>, symmetry: Involution) -> Option<bool> {
    let [one, two] = Player::BOTH.map(|player| grid.status.heads[player]);
    let image = |index: CellIndex| {
        let ((row, col), (from_row, from_col)) = (index.row_and_col::<S>(), one.row_and_col::<S>());
        let (down, right) = symmetry((row as i32 - from_row as i32, col as i32 - from_col as i32));
        GridState::<S>::offset(two, down as isize, right as isize)
    };
    (image(two) == Some(one)).then_some(())?;

    let (mut seen, mut waiting, mut safe) = (Board::<S>::EMPTY, vec![one, two], true);
    while let Some(index) = waiting.pop() {
        for &direction in grid.exits(index).moves().iter() {
            let next = index.step::<S>(direction);
            if !seen.contains(next) {
                let opposite = image(next).filter(|&opposite| grid.tile(opposite).is_open())?;
                safe &= opposite != next && grid.tile(next) == Tile::Empty;
                seen.toggle(next);
                waiting.push(next);
            }
        }
    }
    Some(safe)
}
