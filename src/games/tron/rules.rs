//! The rules of Tron-141: moving, crashing and the four powerups.

use arrayvec::ArrayVec;

use super::Tron;
use crate::base::random::Rng;
use crate::grid::board::{Size, Spot};
use crate::grid::direction::{Direction, Moves};
use crate::grid::field::{Field, Square};
use crate::grid::ride::GridGame;
use crate::problem::game::GameResult;

pub const TRAP_BARRIERS: usize = 3;
const TRAP_RADIUS: isize = 2;
const BOMB_RADIUS: isize = 4;
const SPEED_MOVES: u8 = 4;

pub type Barriers = ArrayVec<Spot, TRAP_BARRIERS>;

pub struct Undo {
    from: Spot,
    /// Present unless the move was a plain step that passed the turn.
    event: Option<Event>,
}

struct Event {
    status: crate::grid::field::Status,
    to: Spot,
    entered: Square,
    /// Which of [`around`] the bomb cleared.
    cleared: [u64; 2],
    placed: Barriers,
}

/// The spots of the square of `radius` around `centre`, each with its number and its distance.
fn around<S: Size>(centre: Spot, radius: isize) -> impl Iterator<Item = (usize, isize, Spot)> {
    let offsets = (-radius..=radius).flat_map(move |down| (-radius..=radius).map(move |right| (down, right)));
    offsets.enumerate().filter_map(move |(number, (down, right))| {
        Some((number, down.abs().max(right.abs()), Field::<S>::offset(centre, down, right)?))
    })
}

/// Where a trap may put barriers around the player at `victim`, row by row.
pub fn trap_sites<S: Size>(field: &Field<S>, victim: Spot) -> ArrayVec<Spot, { 8 * TRAP_RADIUS as usize }> {
    let ring = around::<S>(victim, TRAP_RADIUS).filter(|&(_, distance, _)| distance == TRAP_RADIUS);
    ring.map(|(.., spot)| spot).filter(|&spot| field.square(spot) == Square::Empty).collect()
}

impl Undo {
    /// The barriers drawn for a move onto a trap; `None` for any other move.
    pub fn trap_barriers(&self) -> Option<&[Spot]> {
        self.event.as_ref().filter(|event| event.entered == Square::Trap).map(|event| &event.placed[..])
    }
}

#[cold]
fn make_eventful<S: Size>(field: &mut Field<S>, to: Spot) -> Event {
    let (status, entered) = (field.status, field.square(to));
    let mover = status.to_move;
    let mut cleared = [0; 2];
    if entered == Square::Barrier && status.armor[mover] {
        field.status.armor[mover] = false;
        field.set(to, Square::Empty);
    }
    if field.square(to).is_open() {
        field.advance(mover, to);
    } else {
        field.crash(mover);
        field.status.result = Some(GameResult::Win(mover.other()));
    }
    match entered {
        Square::Armor => field.status.armor[mover] = true,
        Square::Speed => field.status.speed[mover] = SPEED_MOVES,
        Square::Bomb => {
            for (number, _, spot) in around::<S>(to, BOMB_RADIUS) {
                if field.square(spot) == Square::Barrier {
                    field.set(spot, Square::Empty);
                    cleared[number / 64] |= 1 << (number % 64);
                }
            }
        }
        _ => {}
    }
    if status.speed[mover] > 0 {
        field.status.speed[mover] -= 1;
    } else {
        field.status.to_move = mover.other();
    }
    Event { status, to, entered, cleared, placed: Barriers::new() }
}

#[cold]
fn unmake_eventful<S: Size>(field: &mut Field<S>, from: Spot, event: &Event) {
    for &spot in &event.placed {
        field.set(spot, Square::Empty);
    }
    if event.entered == Square::Bomb {
        for (number, _, spot) in around::<S>(event.to, BOMB_RADIUS) {
            if event.cleared[number / 64] >> (number % 64) & 1 != 0 {
                field.set(spot, Square::Barrier);
            }
        }
    }
    field.set(event.to, event.entered);
    field.set(from, Square::Wall);
    field.status = event.status;
}

impl GridGame for Tron {
    const SIMULTANEOUS: bool = false;

    type Undo = Undo;

    #[inline(always)]
    fn moves<S: Size>(field: &Field<S>) -> Moves {
        let armored = field.status.armor[field.status.to_move];
        if armored { field.armored_exits(field.head()) } else { field.exits(field.head()) }.moves()
    }

    #[inline(always)]
    fn make<S: Size>(field: &mut Field<S>, direction: Direction) -> Undo {
        let (mover, from) = (field.status.to_move, field.head());
        let to = from.step::<S>(direction);
        if field.square(to) != Square::Empty || field.status.speed[mover] > 0 {
            return Undo { from, event: Some(make_eventful(field, to)) };
        }
        field.advance(mover, to);
        field.status.to_move = mover.other();
        Undo { from, event: None }
    }

    #[inline(always)]
    fn unmake<S: Size>(field: &mut Field<S>, undo: Undo) {
        if let Some(event) = &undo.event {
            return unmake_eventful(field, undo.from, event);
        }
        let mover = field.status.to_move.other();
        field.retreat(mover, undo.from);
        field.status.to_move = mover;
    }

    #[inline(always)]
    fn rival<S: Size>(field: &Field<S>) -> Option<Spot> {
        Some(field.status.heads[field.status.to_move.other()])
    }

    #[inline(always)]
    fn is_chance<S: Size>(field: &Field<S>, direction: Direction) -> bool {
        field.square(field.head().step::<S>(direction)) == Square::Trap
    }

    #[inline(always)]
    fn make_sampled<S: Size>(field: &mut Field<S>, direction: Direction, rng: &mut Rng) -> Undo {
        let mut undo = Self::make(field, direction);
        if let Some(event) = undo.event.as_mut().filter(|event| event.entered == Square::Trap) {
            event.placed = spring_trap(field, event.status.heads[event.status.to_move.other()], rng);
        }
        undo
    }
}

#[cold]
fn spring_trap<S: Size>(field: &mut Field<S>, victim: Spot, rng: &mut Rng) -> Barriers {
    let mut sites = trap_sites(field, victim);
    rng.shuffle(&mut sites);
    let mut placed: Barriers = sites.into_iter().take(TRAP_BARRIERS).collect();
    placed.sort_by_key(|spot| spot.0);
    placed.iter().for_each(|&spot| field.set(spot, Square::Barrier));
    placed
}
