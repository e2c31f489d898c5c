//! How far a territory's cells and its front lie from the head.

use super::region::Region;
use super::vector::Plane;
use crate::grid::board::{Bit, Size};

/// The cells within this many moves are near. It is even, as a wave takes two steps at a time.
pub const NEAR: i32 = 4;

/// In moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Distances {
    /// To the nearest and the farthest cell of the front; zero if there is none.
    pub front: [i32; 2],
    pub farthest: i32,
    /// The number of cells within [`NEAR`], and of those at the front.
    pub near: [i32; 2],
}

/// A wave through one territory. Its pairs of planes have the head's first.
struct DistanceWave<P> {
    plane: usize,
    cells: P,
    unreached: [P; 2],
    front: [P; 2],
    found: Distances,
}

impl<P> DistanceWave<P> {
    #[inline(always)]
    fn new<S: Size>(region: Region<S, P>, head: Bit, front: Region<S, P>) -> Self
    where
        P: Plane<S>,
    {
        let region = Region::<S, P>::from_near_and_far((region.0, region.1), head.plane);
        let front = Region::<S, P>::from_near_and_far((front.0, front.1), head.plane);
        let (unreached, front) = ([region.0, region.1], [front.0, front.1]);
        Self { plane: head.plane, cells: P::single(head.index), unreached, front, found: Distances::default() }
    }

    /// Takes the wave to the cells at `distance`, which are on its plane number `onto`.
    #[inline(always)]
    fn step<S: Size>(&mut self, distance: i32, onto: usize)
    where
        P: Plane<S>,
    {
        self.cells = self.cells.neighbours(self.plane ^ onto ^ 1).and(self.unreached[onto]);
        self.unreached[onto] = self.unreached[onto].without(self.cells);
        let met = i32::from(!self.cells.and(self.front[onto]).is_empty()) * distance;
        let [nearest, farthest] = self.found.front;
        self.found.front = [if farthest == 0 { met } else { nearest }, farthest.max(met)];
        self.found.farthest += i32::from(!self.cells.is_empty());
    }
}

/// For both `regions`, each next to its head. Two waves at once hide each other's latency.
#[inline(always)]
pub(super) fn distances<S: Size, P: Plane<S>>(
    regions: [Region<S, P>; 2],
    heads: [Bit; 2],
    fronts: [Region<S, P>; 2],
) -> [Distances; 2] {
    let mut waves =
        [DistanceWave::new(regions[0], heads[0], fronts[0]), DistanceWave::new(regions[1], heads[1], fronts[1])];
    let mut distance = 0;
    while distance < NEAR || !waves[0].cells.or(waves[1].cells).is_empty() {
        distance += 2;
        for wave in &mut waves {
            wave.step::<S>(distance - 1, 1);
            wave.step::<S>(distance, 0);
        }
        if distance == NEAR {
            for (side, wave) in waves.iter_mut().enumerate() {
                let beyond = Region::from_near_and_far((wave.unreached[0], wave.unreached[1]), wave.plane);
                wave.found.near = [regions[side].without(beyond).count(), fronts[side].without(beyond).count()];
            }
        }
    }
    [waves[0].found, waves[1].found]
}
