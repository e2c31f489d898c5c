//! Upper bounds on the length of a path through a region.

use super::cells::{Cells, Vertex, Word};
use super::geometry::{Geometry, Set, at_least_three};

/// The most moves among cells with these `counts`, from a cell of colour `from`: a path alternates colours.
#[inline(always)]
pub fn alternating(counts: [i32; 2], from: usize) -> i32 {
    let (same, other) = if from == 0 { (counts[0], counts[1]) } else { (counts[1], counts[0]) };
    (2 * other).min(2 * same + 1)
}

/// The bound from colours, and from a path having room for only one dead end.
#[inline(always)]
pub fn quick_bound<G: Geometry>(geometry: &G, region: Set<G>, head: Vertex) -> i32 {
    let dead_ends = geometry.dead_ends(region.with(head)) & region;
    let [even, odd] = (region - dead_ends).counts();
    let has = |colour: usize| i32::from(dead_ends.0[colour] != G::Word::ZERO);
    alternating([even + has(0), odd], head.colour()).max(alternating([even, odd + has(1)], head.colour()))
}

/// The bound from the tree of chambers. A cell that cuts the region is a door that a path passes
/// once, so a path fills one chain of chambers. Cells that `head` cannot reach are left out.
pub fn bound<G: Geometry>(geometry: &G, region: Set<G>, head: Vertex) -> i32 {
    // Most doors lead to a single cell, and these are dealt with all at once.
    let dead_ends = geometry.dead_ends(region.with(head)) & region;
    let (region, stubs) = (region - dead_ends, geometry.neighbours(dead_ends));
    // Only the ends of a corridor count as doors. The colours bound a path between those just as tightly.
    let all = region.with(head);
    let thrice = |colour: usize| at_least_three(geometry.steps(all.0[colour], colour));
    let forks = (all & Cells([thrice(1), thrice(0)])).with(head);
    let narrows = geometry.narrows(all) & (forks | geometry.neighbours(forks));
    let mut walk = Walk { geometry, rooms: region - narrows, stubs, unseen: region };
    walk.visit(Cells::single(head), Some(head.colour()), Cells::EMPTY).beyond[head.colour()].max(0)
}

/// A depth-first search for doors. It takes a whole room, a connected set without narrows, in one step.
struct Walk<'a, G: Geometry> {
    geometry: &'a G,
    rooms: Set<G>,
    /// The cells with a dead end beside them.
    stubs: Set<G>,
    unseen: Set<G>,
}

/// The part of a chamber that was found from one room or narrow cell.
struct Chamber<W> {
    cells: Cells<W>,
    neighbours: Cells<W>,
    /// The most moves behind one of its doors, by the door's colour.
    beyond: [i32; 2],
}

const NO_DOOR: i32 = -1000;

impl<G: Geometry> Walk<'_, G> {
    /// `cells` is a room, or a narrow cell of colour `door`. `earlier` is what the search came through.
    fn visit(&mut self, cells: Set<G>, door: Option<usize>, earlier: Set<G>) -> Chamber<G::Word> {
        let around = self.geometry.neighbours(cells);
        let beyond = (cells & self.stubs).0.map(|stubs| if stubs == G::Word::ZERO { NO_DOOR } else { 1 });
        let mut chamber = Chamber { cells, neighbours: around, beyond };
        while let Some(next) = (around & self.unseen).first() {
            let (next, next_door) = if self.rooms.contains(next) {
                (self.geometry.flood(self.rooms, Cells::single(next)), None)
            } else {
                (Cells::single(next), Some(next.colour()))
            };
            self.unseen = self.unseen - next;
            let part = self.visit(next, next_door, earlier | cells);
            if let Some(door) = door.filter(|_| !part.neighbours.meets(earlier)) {
                chamber.beyond[door] = chamber.beyond[door].max(part.most_moves(door));
            } else {
                chamber.cells = chamber.cells | part.cells;
                chamber.neighbours = chamber.neighbours | part.neighbours;
                chamber.beyond = [chamber.beyond[0].max(part.beyond[0]), chamber.beyond[1].max(part.beyond[1])];
            }
        }
        chamber
    }
}

impl<W: Word> Chamber<W> {
    /// For a whole chamber that is entered from a door of colour `from`.
    #[inline(always)]
    fn most_moves(&self, from: usize) -> i32 {
        let inside = alternating(self.cells.counts(), from);
        let (to_same, to_other) = (inside & !1, (inside - 1) | 1);
        inside.max(to_same + self.beyond[from]).max(to_other + self.beyond[1 - from])
    }
}
