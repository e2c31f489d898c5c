//! How far a territory's cells and its front lie from the head.

use std::hint::select_unpredictable;

use super::region::Region;
use super::vector::Plane;
use crate::games::lightcycle::board::{Bit, Size};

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

/// For a `region` that `head` reaches all of.
#[inline(always)]
pub(super) fn distances<S: Size, P: Plane<S>>(region: Region<S, P>, head: Bit, front: Region<S, P>) -> Distances {
    // The head's plane comes first.
    let region = Region::<S, P>::from_near_and_far((region.0, region.1), head.plane);
    let front = Region::<S, P>::from_near_and_far((front.0, front.1), head.plane);
    let (mut wave, mut unreached, mut beyond_near) = (P::single(head.index), region, region);
    let (mut distance, mut nearest, mut farthest) = (0, i32::MAX, 0);
    loop {
        let odd = wave.neighbours(head.plane).and(unreached.1);
        wave = odd.neighbours(head.plane ^ 1).and(unreached.0);
        unreached = unreached.without(Region::new(wave, odd));
        distance += 2;
        for (met, distance) in [(odd.and(front.1), distance - 1), (wave.and(front.0), distance)] {
            let is_met = !met.is_empty();
            nearest = select_unpredictable(is_met, nearest.min(distance), nearest);
            farthest = select_unpredictable(is_met, distance, farthest);
        }
        if distance <= NEAR {
            beyond_near = unreached;
        }
        if wave.is_empty() {
            return Distances {
                front: [nearest.min(farthest), farthest],
                farthest: distance - 1 - i32::from(odd.is_empty()),
                near: [region.without(beyond_near).count(), front.without(beyond_near).count()],
            };
        }
    }
}
