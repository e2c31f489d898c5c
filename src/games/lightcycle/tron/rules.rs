//! The rules of Tron-141: moving, crashing and the four powerups.

use arrayvec::ArrayVec;

use super::Tron;
use super::solver::Solver;
use crate::engine::GameResult;
use crate::games::lightcycle::{CellIndex, Direction, GridGame, GridState, Moves, Prover, Size, Tile};
use crate::{Rng, Sort};

pub const TRAP_BARRIERS: usize = 3;
pub const TRAP_RADIUS: isize = 2;
pub const BOMB_RADIUS: isize = 4;
pub const SPEED_MOVES: u8 = 4;
const PROVER_MEGABYTES: u32 = 64;

pub type Barriers = ArrayVec<CellIndex, TRAP_BARRIERS>;

pub struct Undo {
    from: CellIndex,
    /// Present unless the move was a plain step that passed the turn.
    special: Option<SpecialMove>,
}

struct SpecialMove {
    status: crate::games::lightcycle::state::Status,
    to: CellIndex,
    entered: Tile,
    /// Which of [`around`] the bomb cleared.
    cleared: [u64; 2],
    placed: Barriers,
}

/// The cells of the square of `radius` around `centre`, each with its number and its distance.
fn around<S: Size>(centre: CellIndex, radius: isize) -> impl Iterator<Item = (usize, isize, CellIndex)> {
    let offsets = (-radius..=radius).flat_map(move |down| (-radius..=radius).map(move |right| (down, right)));
    offsets.enumerate().filter_map(move |(number, (down, right))| {
        Some((number, down.abs().max(right.abs()), GridState::<S>::offset(centre, down, right)?))
    })
}

/// Where a trap may put barriers around the player at `victim`, row by row.
pub fn trap_sites<S: Size>(
    grid: &GridState<S>,
    victim: CellIndex,
) -> ArrayVec<CellIndex, { 8 * TRAP_RADIUS as usize }> {
    let ring = around::<S>(victim, TRAP_RADIUS).filter(|&(_, distance, _)| distance == TRAP_RADIUS);
    ring.map(|(.., index)| index).filter(|&index| grid.tile(index) == Tile::Empty).collect()
}

impl Undo {
    /// The barriers drawn for a move onto a trap; `None` for any other move.
    pub fn trap_barriers(&self) -> Option<&[CellIndex]> {
        self.special.as_ref().filter(|special| special.entered == Tile::Trap).map(|special| &special.placed[..])
    }
}

#[cold]
fn make_special<S: Size>(grid: &mut GridState<S>, to: CellIndex, direction: Direction) -> SpecialMove {
    let (status, entered) = (grid.status, grid.tile(to));
    let mover = status.to_move;
    let mut cleared = [0; 2];
    if entered == Tile::Barrier && status.armor[mover] {
        grid.status.armor[mover] = false;
        grid.set(to, Tile::Empty);
    }
    if grid.tile(to).is_open() {
        grid.advance(mover, to);
    } else {
        grid.crash(mover, direction);
        grid.status.result = Some(GameResult::Win(mover.other()));
    }
    match entered {
        Tile::Armor => grid.status.armor[mover] = true,
        Tile::Speed => grid.status.speed[mover] = SPEED_MOVES,
        Tile::Bomb => {
            for (number, _, index) in around::<S>(to, BOMB_RADIUS) {
                if grid.tile(index) == Tile::Barrier {
                    grid.set(index, Tile::Empty);
                    cleared[number / 64] |= 1 << (number % 64);
                }
            }
        }
        _ => {}
    }
    if status.speed[mover] > 0 {
        grid.status.speed[mover] -= 1;
    } else {
        grid.status.to_move = mover.other();
    }
    SpecialMove { status, to, entered, cleared, placed: Barriers::new() }
}

#[cold]
fn unmake_special<S: Size>(grid: &mut GridState<S>, from: CellIndex, special: &SpecialMove) {
    for &index in &special.placed {
        grid.set(index, Tile::Empty);
    }
    if special.entered == Tile::Bomb {
        for (number, _, index) in around::<S>(special.to, BOMB_RADIUS) {
            if special.cleared[number / 64] >> (number % 64) & 1 != 0 {
                grid.set(index, Tile::Barrier);
            }
        }
    }
    grid.set(special.to, special.entered);
    grid.set(from, Tile::Wall);
    grid.status = special.status;
}

impl GridGame for Tron {
    const SIMULTANEOUS: bool = false;

    const CHAMPION_MODEL: &'static str = "tron_v2";

    type Undo = Undo;

    fn prover() -> Option<Box<dyn Prover>> {
        Some(Box::new(Solver::new(PROVER_MEGABYTES)))
    }

    #[inline(always)]
    fn moves<S: Size>(grid: &GridState<S>) -> Moves {
        let armored = grid.status.armor[grid.status.to_move];
        if armored { grid.armored_exits(grid.head()) } else { grid.exits(grid.head()) }.moves()
    }

    #[inline(always)]
    fn make<S: Size>(grid: &mut GridState<S>, direction: Direction) -> Undo {
        let (mover, from) = (grid.status.to_move, grid.head());
        let to = from.step::<S>(direction);
        if grid.tile(to) != Tile::Empty || grid.status.speed[mover] > 0 {
            return Undo { from, special: Some(make_special(grid, to, direction)) };
        }
        grid.advance(mover, to);
        grid.status.to_move = mover.other();
        Undo { from, special: None }
    }

    #[inline(always)]
    fn unmake<S: Size>(grid: &mut GridState<S>, undo: Undo) {
        if let Some(special) = &undo.special {
            return unmake_special(grid, undo.from, special);
        }
        let mover = grid.status.to_move.other();
        grid.retreat(mover, undo.from);
        grid.status.to_move = mover;
    }

    #[inline(always)]
    fn opponent_head<S: Size>(grid: &GridState<S>) -> Option<CellIndex> {
        Some(grid.status.heads[grid.status.to_move.other()])
    }

    #[inline(always)]
    fn is_chance<S: Size>(grid: &GridState<S>, direction: Direction) -> bool {
        grid.tile(grid.head().step::<S>(direction)) == Tile::Trap
    }

    #[inline(always)]
    fn make_sampled<S: Size>(grid: &mut GridState<S>, direction: Direction, rng: &mut Rng) -> Undo {
        let mut undo = Self::make(grid, direction);
        if let Some(special) = undo.special.as_mut().filter(|special| special.entered == Tile::Trap) {
            special.placed = place_trap_barriers(grid, special.status.heads[special.status.to_move.other()], rng);
        }
        undo
    }
}

#[cold]
fn place_trap_barriers<S: Size>(grid: &mut GridState<S>, victim: CellIndex, rng: &mut Rng) -> Barriers {
    let mut sites = trap_sites(grid, victim);
    rng.shuffle(&mut sites);
    let mut placed: Barriers = sites.into_iter().take(TRAP_BARRIERS).collect();
    placed.order_by_key(|index| index.0);
    placed.iter().for_each(|&index| grid.set(index, Tile::Barrier));
    placed
}
