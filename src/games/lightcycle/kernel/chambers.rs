//! The tree of chambers: how long a path a region can hold.
//!
//! A cell that cuts the region is a door that a path passes once, so a path fills one chain of
//! chambers, and within each it alternates colours. Doors are found by depth-first search, not
//! over cells but over *rooms*: the parts between the narrows, each taken by one flood fill.

use smallvec::SmallVec;

use super::dispatch::kernels;
use super::region::Region;
use super::vector::{Plane, Vector};
use super::wave::reach;
use crate::games::lightcycle::board::{Bit, Board, CellIndex, Size};

/// Stands for no path. It stays negative when a chamber's cells are added to it.
const NONE: i32 = -(1 << 20);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Fill {
    /// No path is longer.
    pub bound: i32,
    /// The same, but a chamber that leads on to the battlefront is only crossed: whoever stays to
    /// fill it loses what lies beyond.
    pub contested: i32,
    /// The most moves behind any one door that does not lead to the battlefront.
    pub refuge: i32,
}

/// The most moves among cells of these `colours`, starting next to a cell of colour `from`.
#[inline(always)]
pub(super) fn alternating(colours: [i32; 2], from: usize) -> i32 {
    (2 * colours[from ^ 1]).min(2 * colours[from] + 1)
}

/// The part of a chamber seen so far, and the best of what lies behind its doors.
#[derive(Clone, Copy)]
struct Chamber {
    colours: [i32; 2],
    /// By the door's colour.
    beyond: [i32; 2],
    /// Contested fills behind doors that lead away from the front, by the door's colour.
    sheltered: [i32; 2],
    /// The best contested fill behind a door that leads to the front.
    exposed: i32,
    refuge: i32,
    at_front: bool,
}

impl Chamber {
    /// Of `cells`, those among `stubs` have a dead end beside them.
    #[inline(always)]
    fn new<S: Size, P: Plane<S>>(cells: Region<S, P>, stubs: Region<S, P>, front: Region<S, P>) -> Self {
        let stubs = cells.and(stubs);
        let beyond = [stubs.0.is_empty(), stubs.1.is_empty()].map(|none| if none { NONE } else { 1 });
        let at_front = !cells.and(front).is_empty();
        Self { colours: cells.colours(), beyond, sheltered: beyond, exposed: NONE, refuge: 0, at_front }
    }

    #[inline(always)]
    fn absorb(&mut self, part: &Self) {
        for colour in 0..2 {
            self.colours[colour] += part.colours[colour];
            self.beyond[colour] = self.beyond[colour].max(part.beyond[colour]);
            self.sheltered[colour] = self.sheltered[colour].max(part.sheltered[colour]);
        }
        self.exposed = self.exposed.max(part.exposed);
        self.refuge = self.refuge.max(part.refuge);
        self.at_front |= part.at_front;
    }

    /// Adds a whole chamber that lies behind a `door` of that colour.
    #[inline(always)]
    fn attach(&mut self, next: &Self, door: usize) {
        let fill = next.fill(door);
        self.beyond[door] = self.beyond[door].max(fill.bound);
        let slot = if next.at_front { &mut self.exposed } else { &mut self.sheltered[door] };
        *slot = (*slot).max(fill.contested);
        self.refuge = self.refuge.max(fill.refuge);
        self.at_front |= next.at_front;
    }

    #[inline(always)]
    fn fill(&self, door: usize) -> Fill {
        let (same, other) = (self.colours[door], self.colours[door ^ 1]);
        let stay = alternating(self.colours, door);
        let (to_same, to_other) = (2 * same.min(other), 2 * other.min(same + 1) - 1);
        let through = |next: [i32; 2]| stay.max(to_same + next[door]).max(to_other + next[door ^ 1]);
        let crossing = u8::try_from(stay).map_or_else(|_| (stay as f32).sqrt() as i32, |stay| stay.isqrt().into());
        let (bound, contested) = (through(self.beyond), through(self.sheltered).max(crossing + self.exposed));
        Fill { bound, contested, refuge: if self.at_front { self.refuge } else { bound } }
    }
}

/// A room or a narrow cell, in the order of the search.
#[derive(Clone, Copy)]
struct Visit<S, P> {
    /// The neighbours of it, and at last of what was found from it in the same chamber.
    around: Region<S, P>,
    /// What had been visited before it.
    earlier: Region<S, P>,
    /// The visit from which it was found.
    parent: usize,
    is_narrow: bool,
    /// Of a narrow cell.
    colour: usize,
    chamber: Chamber,
}

/// The fill of `region` from `head`, which reaches all of it. `dead_ends` are those of both together.
#[inline(always)]
pub(super) fn fill<S: Size, P: Plane<S>>(
    region: Region<S, P>,
    head: Bit,
    dead_ends: Region<S, P>,
    front: Region<S, P>,
) -> Fill {
    // Most doors lead to a single cell, and these are dealt with all at once.
    let dead_ends = dead_ends.and(region);
    let (region, stubs) = (region.without(dead_ends), dead_ends.neighbours());
    let front = front.or(front.and(dead_ends).neighbours());
    let mut visited = Region::single(head);
    let narrows = region.or(visited).bottlenecks().narrows;
    let chamber = Chamber::new(visited, stubs, front);
    if narrows.is_empty() {
        let (fill, stub) = (Chamber::new(region, stubs, front).fill(head.plane), chamber.beyond[head.plane]);
        return Fill { bound: fill.bound.max(stub), contested: fill.contested.max(stub), ..fill };
    }

    let (rooms, mut unseen) = (region.without(narrows), region);
    let mut visits = SmallVec::<[Visit<S, P>; 32]>::new();
    let (mut around, mut parent) = (visited.neighbours(), 0);
    visits.push(Visit { around, earlier: Region::empty(), parent, is_narrow: true, colour: head.plane, chamber });
    while !unseen.is_empty() {
        while around.and(unseen).is_empty() {
            parent = visits[parent].parent;
            around = visits[parent].around;
        }
        let cell = around.and(unseen).lowest();
        let is_narrow = cell.and(rooms).is_empty();
        let cells = if is_narrow { cell } else { room(cell, rooms) };
        around = cells.neighbours();
        let chamber = Chamber::new(cells, stubs, front);
        visits.push(Visit {
            around,
            earlier: visited,
            parent,
            is_narrow,
            colour: chamber.colours[1] as usize & 1,
            chamber,
        });
        (visited, unseen, parent) = (visited.or(cells), unseen.without(cells), visits.len() - 1);
    }

    // Backwards, each visit is complete before it joins the one from which it was found.
    let mut rest = &mut visits[..];
    while let [earlier @ .., last] = rest
        && let Some(parent) = earlier.get_mut(last.parent)
    {
        if parent.is_narrow & last.around.and(parent.earlier).is_empty() {
            parent.chamber.attach(&last.chamber, parent.colour);
        } else {
            parent.around = parent.around.or(last.around);
            parent.chamber.absorb(&last.chamber);
        }
        rest = earlier;
    }
    let Chamber { beyond, sheltered, exposed, refuge, .. } = visits[0].chamber;
    Fill { bound: beyond[head.plane].max(0), contested: sheltered[head.plane].max(exposed).max(0), refuge }
}

/// The part of `rooms` that `cell` lies in.
#[inline(always)]
fn room<S: Size, P: Plane<S>>(cell: Region<S, P>, rooms: Region<S, P>) -> Region<S, P> {
    let (mut even, mut odd) = (cell.0, cell.1);
    loop {
        odd = odd.or(even.neighbours(0).and(rooms.1));
        let new = odd.neighbours(1).and(rooms.0).without(even);
        if new.is_empty() {
            return Region::new(even, odd);
        }
        even = even.or(new);
    }
}

kernels! {
    /// No path from `head` through `free` has more moves.
    fn path_bound(simd, free: &'a Board<S>, head: CellIndex) -> i32 {
        let head = head.bit::<S>();
        let region = reach::<S, One>(simd, free, head);
        fill(region, head, region.or(Region::single(head)).bottlenecks().dead_ends, Region::empty()).bound
    }
}
