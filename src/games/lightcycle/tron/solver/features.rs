//! What the [estimate](super::estimate) sees of a position: counts over the two Voronoi territories.

use super::cells::{Cells, Vertex, Word};
use super::chambers;
use super::geometry::{Geometry, Set};
use super::plain::Plain;

pub const FEATURES: usize = 24;
pub type Features = [f32; FEATURES];

/// The [bounds](chambers::bound) of recent territories, as three in four recur. It tells them apart by a hash alone,
/// which is good enough for an estimate and not for a proof. The default one remembers nothing.
#[derive(Default)]
pub struct RecentBounds(Vec<u32>);

impl RecentBounds {
    pub fn new() -> Self {
        Self(vec![0; 1 << 14])
    }

    #[inline(always)]
    fn get<G: Geometry>(&mut self, geometry: &G, cells: Set<G>, head: Vertex) -> i32 {
        let (hash, mut unkept) = (cells.hash(head.0.into()), 0);
        let slot = self.0.get_mut((hash >> 50) as usize).unwrap_or(&mut unkept);
        // The lowest byte holds the bound.
        let tag = hash as u32 & !0xff | 0x100;
        if *slot & !0xff != tag {
            *slot = tag | chambers::bound(geometry, cells, head) as u32;
        }
        (*slot & 0xff) as i32
    }
}

#[derive(Default)]
struct Side {
    cells: i32,
    path: i32,
    edges: i32,
    narrows: i32,
    front: i32,
    exits: i32,
    /// The moves to the nearest and the farthest cell of the front; zero if there is none.
    distances: [i32; 2],
    /// The most moves of a player who first takes a shortest way to the front.
    path_via_front: i32,
}

impl Side {
    #[inline(always)]
    fn measure<G: Geometry>(
        geometry: &G,
        bounds: &mut RecentBounds,
        [open, cells, front]: [Set<G>; 3],
        head: Vertex,
    ) -> Self {
        let path = bounds.get(geometry, cells, head);
        let mut side = Self {
            cells: cells.count(),
            path,
            edges: geometry.edges(cells),
            narrows: geometry.narrows(cells.with(head)).count(),
            front: front.count(),
            exits: geometry.exits(open, head).count(),
            distances: [0; 2],
            path_via_front: path,
        };
        // The waves from the head, each of one colour. A longer way than these is cut short, which is rare.
        let mut waves = [G::Word::ZERO; 32];
        let ((mut near, mut far), (mut near_front, mut far_front)) =
            (cells.words(head.colour()), front.words(head.colour()));
        let (mut wave, mut colour, mut distance, mut nearest) = (head.word(), head.colour(), 0, G::Word::ZERO);
        while near_front | far_front != G::Word::ZERO && distance + 1 < waves.len() {
            (wave, distance) = (geometry.spread(wave, colour) & far, distance + 1);
            waves[distance] = wave;
            if wave & far_front != G::Word::ZERO {
                if nearest == G::Word::ZERO {
                    (nearest, side.distances[0]) = (wave & far_front, distance as i32);
                }
                side.distances[1] = distance as i32;
            }
            (near, far, near_front, far_front, colour) = (far ^ wave, near, far_front & !wave, near_front, 1 - colour);
        }
        if nearest != G::Word::ZERO {
            let moves = side.distances[0] as usize;
            let end = Vertex::new(nearest.lowest(), (head.colour() + moves) % 2);
            let (mut cell, mut colour) = (end.word(), end.colour());
            let (mut near, mut far) = cells.without(end).words(colour);
            for &wave in waves[1..moves].iter().rev() {
                let before = geometry.spread(cell, colour) & wave;
                cell = before & !(before - G::Word::ONE);
                (near, far, colour) = (far ^ cell, near, 1 - colour);
            }
            side.path_via_front = moves as i32 + bounds.get(geometry, Cells::from_words(colour, near, far), end);
        }
        side
    }
}

#[inline(always)]
pub fn measure<G: Geometry>(geometry: &G, bounds: &mut RecentBounds, position: &Plain<G::Word>) -> Features {
    let Plain { open, heads: [head, opponent] } = *position;
    let [own, other] = position.territories(geometry);
    let fronts = [geometry.neighbours(other.with(opponent)) & own, geometry.neighbours(own) & other];
    let one = Side::measure(geometry, bounds, [open, own, fronts[0]], head);
    let two = Side::measure(geometry, bounds, [open, other, fronts[1]], opponent);
    let (mut unseen, mut contested_places) = (fronts[0] | fronts[1], 0);
    while let Some(cell) = unseen.first() {
        (unseen, contested_places) = (unseen - geometry.flood(unseen, Cells::single(cell)), contested_places + 1);
    }
    let (at, other_at, cells) = (geometry.coord(head), geometry.coord(opponent), one.cells + two.cells);

    // The mover's leads, then totals, then distances. Each is about centred, and has the size that counts as 1.
    let counts = [
        (one.cells - two.cells, 8),
        (one.path - two.path, 8),
        ((one.path - two.path).clamp(-3, 4), 3),
        (one.path_via_front - two.path_via_front, 8),
        ((one.path_via_front - two.path_via_front).clamp(-3, 4), 3),
        (one.edges - two.edges - 3 * (one.cells - two.cells) / 2, 4),
        (one.narrows - two.narrows, 4),
        (one.front - two.front, 2),
        (one.exits - two.exits, 1),
        (cells - 60, 20),
        (one.path + two.path - cells + 10, 8),
        (one.path + two.path - one.path_via_front - two.path_via_front - 8, 8),
        (one.edges + two.edges - 5 * cells / 4, 8),
        (one.narrows + two.narrows - 16, 8),
        (one.front + two.front - 4, 4),
        (one.exits + two.exits - 4, 1),
        (contested_places - 1, 1),
        (i32::from(contested_places == 0), 1),
        (i32::from(contested_places == 1), 1),
        ((at.0 - other_at.0).abs() + (at.1 - other_at.1).abs() - 8, 4),
        ((head.colour() ^ opponent.colour()) as i32, 1),
        (one.distances[0] - 4, 4),
        (one.distances[1] - 8, 4),
        ((one.path - two.path) & 1, 1),
    ];
    let mut features = [0.0; FEATURES];
    for (feature, (count, unit)) in features.iter_mut().zip(counts) {
        *feature = count as f32 * (1.0 / unit as f32);
    }
    features
}
