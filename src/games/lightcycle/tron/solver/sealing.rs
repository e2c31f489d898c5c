//! Proving a win by one fixed path that seals off enough room, whatever the opponent does.
//!
//! The opponent is replaced by a flood: after k of its moves, it covers every cell that k moves could
//! have led to. A path that stays ahead of the flood can be played against any replies. If it is
//! longer than any path within the final flood, it wins. This settles most lopsided positions
//! without trying the loser's moves one by one.

use arrayvec::ArrayVec;

use super::cells::{Vertex, Word};
use super::chambers::quick_bound;
use super::geometry::{Geometry, Set};
use super::paths::{Paths, Region};
use super::voronoi::{Wave, territories};
use crate::Sort;

/// The steps that one proof may try. More find few wins that the main search would not find sooner.
const TRIES: i32 = 30;

/// A moment at which the sealing player is to move.
#[derive(Clone, Copy)]
struct Attempt<G: Geometry> {
    head: Vertex,
    /// Neither on the path nor flooded.
    open: Set<G>,
    flooded: Set<G>,
    front: Wave<G::Word>,
    /// The moves made, plus one if the opponent moved first.
    head_start: i32,
}

struct Sealing<'a, 'b, G: Geometry> {
    paths: &'a mut Paths<'b, G>,
    opponent: Vertex,
    tries_left: i32,
}

/// Whether a win for the player at `head` was found; `None` if the budget ends first.
pub fn wins<G: Geometry>(
    paths: &mut Paths<'_, G>,
    open: Set<G>,
    [head, opponent]: [Vertex; 2],
    moves_first: bool,
) -> Option<bool> {
    let mut start = Attempt { head, open, flooded: Set::<G>::EMPTY, front: Wave::at(opponent), head_start: 0 };
    if !moves_first {
        start.flood(paths.geometry);
        start.head_start = 1;
    }
    Sealing { paths, opponent, tries_left: TRIES }.extend(&start)
}

impl<G: Geometry> Attempt<G> {
    #[inline(always)]
    fn flood(&mut self, geometry: &G) {
        let Wave { cells, colour } = self.front;
        self.front = Wave { cells: geometry.spread(cells, colour) & self.open.words(colour).1, colour: 1 - colour };
        (self.open, self.flooded) = (self.open - self.front.set(), self.flooded | self.front.set());
    }
}

impl<G: Geometry> Sealing<'_, '_, G> {
    fn extend(&mut self, at: &Attempt<G>) -> Option<bool> {
        let geometry = self.paths.geometry;
        let mut options = ArrayVec::<(i32, Attempt<G>), 4>::new();
        self.tries_left -= 1;
        self.paths.meter.spend().then_some(())?;
        for head in geometry.exits(at.open, at.head).vertices(1 - at.head.colour()) {
            let mut next = Attempt { head, open: at.open.without(head), head_start: at.head_start + 1, ..*at };
            next.flood(geometry);
            // The flood will take at least `other`, and exactly that once it no longer touches `own`.
            let [own, other] = territories(geometry, next.open, Wave::at(head), next.front);
            let lost = other | next.flooded;
            let other_most = quick_bound(geometry, lost, self.opponent);
            let lead = next.head_start + quick_bound(geometry, own, head) - other_most;
            if lead <= 0 {
                continue;
            }
            let contested = geometry.neighbours(other | next.front.set()) & own;
            if contested.is_empty() {
                let (own, lost) = (Region { cells: own, head }, Region { cells: lost, head: self.opponent });
                let needed = other_most.min(self.paths.bound(lost)) + 1 - next.head_start;
                if self.paths.has_path(own, needed)? {
                    return Some(true);
                }
                self.tries_left -= 1;
            } else {
                options.push((2 * lead - contested.count(), next));
            }
        }
        options.order_by_key(|&(merit, _)| -merit);
        for (_, next) in &options {
            if self.tries_left > 0 && self.extend(next)? {
                return Some(true);
            }
        }
        Some(false)
    }
}
