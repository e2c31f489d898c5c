//! Everything that evaluations measure in the two Voronoi territories, in one pass.

use super::cache::TerritoryCache;
use super::chambers::{Fill, alternating, fill};
use super::dispatch::kernels;
use super::distances::{Distances, distances};
use super::region::Region;
use super::vector::{Plane, Vector};
use super::wave::claims;
use crate::games::lightcycle::board::{Bit, Board, CellIndex, Size};

/// Four sets of cells to count in each territory.
pub type Marks<S> = [Board<S>; 4];

/// What to measure.
#[derive(Clone, Copy, Default)]
pub struct Detail {
    /// Whether the first head moves first, and so takes the cells that both reach at once.
    pub first_takes_ties: bool,
    pub connectivity: bool,
    pub chambers: bool,
    pub distances: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Territory {
    pub cells: i32,
    /// The longest path that the checkerboard's colours allow.
    pub path: i32,
    /// With [`Detail::connectivity`]: pairs of neighbouring cells.
    pub edges: i32,
    /// With [`Detail::connectivity`]: cells with one way in.
    pub dead_ends: i32,
    /// With [`Detail::connectivity`]: cells of corridors and doorways.
    pub narrows: i32,
    /// With [`Detail::connectivity`]: cells next to free cells that are not its own.
    pub front: i32,
    /// Its cells among each of the [`Marks`].
    pub marked: [i32; 4],
    /// With [`Detail::chambers`].
    pub fill: Fill,
    /// With [`Detail::distances`].
    pub distances: Distances,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Measurements {
    pub territories: [Territory; 2],
    /// Cells that both reach at once.
    pub ties: i32,
    /// Whether no cell can be reached by both.
    pub separated: bool,
}

impl Territory {
    pub fn all_marked(&self) -> i32 {
        self.marked.iter().sum()
    }
}

kernels! {
    /// It skips a territory that `cache` knows.
    #[inline]
    fn measure(
        simd,
        cache: Option<&'a mut TerritoryCache>,
        free: &'a Board<S>,
        marks: Option<&'a Marks<S>>,
        heads: [CellIndex; 2],
        detail: Detail
    ) -> Measurements {
        let (heads, mut cache) = ([heads[0].bit::<S>(), heads[1].bit::<S>()], cache);
        let [one, two] = claims::<S, One>(simd, free, heads);
        let (ties, all) = (one.and(two), one.or(two));
        let regions = [if detail.first_takes_ties { one } else { one.without(two) }, two.without(one)];
        let separated = ties.or(one.neighbours().and(two)).is_empty();
        let mut measure = Measurements { ties: ties.count(), separated, ..Measurements::default() };
        for (side, territory) in measure.territories.iter_mut().enumerate() {
            let (region, head) = (regions[side], heads[side]);
            let front = all.without(region).neighbours().and(region);
            let (slot, is_known) = match &mut cache {
                Some(cache) => cache.entry(&region.store(), &front.store(), head, detail),
                None => (&mut Territory::default(), false),
            };
            if !is_known {
                *slot = unmarked(region, head, front, detail);
            }
            *territory = *slot;
            for (count, mark) in territory.marked.iter_mut().zip(marks.map_or(&[][..], |marks| marks)) {
                *count = region.and(Region::load(mark)).count();
            }
        }
        measure
    }
}

#[inline(always)]
fn unmarked<S: Size, P: Plane<S>>(region: Region<S, P>, head: Bit, front: Region<S, P>, detail: Detail) -> Territory {
    let colours = region.colours();
    let mut territory =
        Territory { cells: colours[0] + colours[1], path: alternating(colours, head.plane), ..Territory::default() };
    let connectivity = region.or(Region::single(head)).bottlenecks();
    if detail.connectivity {
        territory.edges = region.edges();
        territory.dead_ends = connectivity.dead_ends.and(region).without(front).count();
        territory.narrows = connectivity.narrows.and(region).count();
        territory.front = front.count();
    }
    if detail.distances {
        territory.distances = distances(region, head, front);
    }
    if detail.chambers {
        territory.fill = fill(region, head, connectivity.dead_ends, front);
    }
    territory
}
