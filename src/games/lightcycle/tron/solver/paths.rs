//! The exact endgame of a player who is alone: is there a path of so many moves?

use arrayvec::ArrayVec;

use super::cells::{Cells, Vertex, Word};
use super::chambers::{self, quick_bound};
use super::geometry::{Geometry, Set, at_least_three, at_least_two};
use super::table::{Key, Table, Value};
use crate::Sort;
use crate::engine::Meter;

/// A head, and the cells that it can reach.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Region<W> {
    pub cells: Cells<W>,
    pub head: Vertex,
}

impl<W: Word> Key for Region<W> {
    #[inline(always)]
    fn hash(&self) -> u64 {
        self.cells.hash(self.head.0.into())
    }
}

/// The longest path has from `low` to `high` moves.
#[derive(Clone, Copy, Default)]
pub struct Length {
    low: u8,
    high: u8,
    work: u32,
}

impl Value for Length {
    #[inline(always)]
    fn work(&self) -> u32 {
        self.work
    }
}

pub type PathTable<W> = Table<Region<W>, Length>;

pub struct Paths<'a, G: Geometry> {
    pub geometry: &'a G,
    pub table: &'a PathTable<G::Word>,
    pub meter: &'a mut Meter,
}

impl<G: Geometry> Paths<'_, G> {
    /// Whether the longest path of `own` is longer than that of `other`.
    /// `None`, here and below, means that the budget has ended.
    pub fn outlasts(&mut self, own: Region<G::Word>, other: Region<G::Word>) -> Option<bool> {
        let (mut own_most, mut other_most) = (self.bound(own), self.bound(other));
        loop {
            if own_most > other_most {
                if self.has_path(own, other_most + 1)? {
                    return Some(true);
                }
                own_most = other_most;
            } else {
                if self.has_path(other, own_most)? {
                    return Some(false);
                }
                other_most = own_most - 1;
            }
        }
    }

    pub fn bound(&self, region: Region<G::Word>) -> i32 {
        chambers::bound(self.geometry, region.cells, region.head)
    }

    /// Whether `region` holds a path of at least `moves`.
    pub fn has_path(&mut self, region: Region<G::Word>, moves: i32) -> Option<bool> {
        if self.greedy_walk(region, moves) { Some(true) } else { self.search(region.cells, region.head, moves) }
    }

    /// Whether always taking the cell with the fewest exits makes `moves` moves.
    fn greedy_walk(&self, Region { cells, head }: Region<G::Word>, moves: i32) -> bool {
        let ((mut near, mut far), mut colour, mut head) = (cells.words(head.colour()), head.colour(), head.word());
        for _ in 0..moves {
            let exits = self.geometry.spread(head, colour) & far;
            if exits == G::Word::ZERO {
                return false;
            }
            let [a, b, c, d] = self.geometry.steps(near, colour);
            let (one, two, three) = (a | b | c | d, at_least_two([a, b, c, d]), at_least_three([a, b, c, d]));
            let mut best = exits;
            for better in [exits & one, exits & one & !three, exits & one & !two] {
                best = if better != G::Word::ZERO { better } else { best };
            }
            head = best & !(best - G::Word::ONE);
            (near, far, colour) = (far ^ head, near, 1 - colour);
        }
        true
    }

    fn search(&mut self, mut open: Set<G>, mut head: Vertex, mut moves: i32) -> Option<bool> {
        let geometry = self.geometry;
        // Forced moves are not worth a place in the table.
        let exits = loop {
            let exits = geometry.exits(open, head);
            if moves <= 0 || exits == G::Word::ZERO {
                return Some(moves <= 0);
            }
            if exits & (exits - G::Word::ONE) != G::Word::ZERO {
                break exits;
            }
            head = Vertex::new(exits.lowest(), 1 - head.colour());
            (open, moves) = (open.without(head), moves - 1);
        };
        self.meter.spend().then_some(())?;
        let region = Region { cells: geometry.reach(open, head), head };
        let quick = quick_bound(geometry, region.cells, head);
        if quick < moves {
            return Some(false);
        }
        let bounded = || Length { low: 0, high: quick.min(self.bound(region)) as u8, work: 1 };
        let mut length = self.table.get(&region).unwrap_or_else(bounded);
        if moves <= length.low.into() || moves > length.high.into() {
            return Some(moves <= length.low.into());
        }

        // The cell with the fewest exits comes first, but one with none comes last.
        let mut order: ArrayVec<(i32, Vertex), 4> = exits
            .vertices(1 - head.colour())
            .map(|next| ((geometry.exits(region.cells, next).count() + 3) % 4, next))
            .collect();
        order.order_by_key(|&(exits, _)| exits);
        let (before, mut found) = (self.meter.nodes(), false);
        for (_, next) in order {
            found = self.search(region.cells.without(next), next, moves - 1)?;
            if found {
                break;
            }
        }
        if found {
            length.low = moves as u8;
        } else {
            length.high = moves as u8 - 1;
        }
        length.work = length.work.saturating_add((self.meter.nodes() - before) as u32);
        self.table.update(&region, |stored| *stored = length);
        Some(found)
    }
}
