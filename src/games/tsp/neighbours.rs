//! The few edges at each city that a search tries: to the nearest cities, and to the nearest in
//! each quadrant, without which no edge would lead out of a cluster.

use super::graph::{Cost, Graph};
use super::kd_tree::{BoundingBox, TreeVisitor};
use crate::Rng;
use crate::engine::scene::Point;

const NEAREST: usize = 5;
const PER_QUADRANT: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Neighbour {
    pub cost: Cost,
    pub city: usize,
}

pub struct Neighbours {
    all: Vec<Neighbour>,
    /// Where each city's list starts, and where the last ends.
    starts: Vec<usize>,
    /// 1 if every list opens with the joint.
    joints: usize,
}

impl Neighbours {
    pub fn new(graph: &Graph) -> Self {
        Self::unless(graph, || false).expect("nothing stops it")
    }

    /// Gives up when `stop` says so.
    pub fn unless(graph: &Graph, mut stop: impl FnMut() -> bool) -> Option<Self> {
        let (mut all, mut starts) = (Vec::new(), vec![0]);
        for place in 0..graph.places() {
            if stop() {
                return None;
            }
            all.extend(graph.joint().map(|city| Neighbour { cost: 0, city }));
            all.extend(NeighbourSearch::around(graph, place));
            starts.push(all.len());
        }
        starts.extend(graph.joint().map(|_| all.len()));
        Some(Self { all, starts, joints: graph.size() - graph.places() })
    }

    /// Cheapest first. The joint is in every list, and has none of its own.
    #[inline]
    pub fn of(&self, city: usize) -> &[Neighbour] {
        &self.all[self.starts[city]..self.starts[city + 1]]
    }

    /// Where `steps` from neighbour to neighbour lead, the joint aside.
    pub fn random_walk(&self, place: usize, steps: usize, rng: &mut Rng) -> usize {
        (0..steps).fold(place, |place, _| rng.pick(&self.of(place)[self.joints..]).map_or(place, |next| next.city))
    }
}

/// The `N` nearest so far, by squared distance.
#[derive(Clone, Copy)]
struct NearestList<const N: usize>([(f64, usize); N]);

impl<const N: usize> NearestList<N> {
    const EMPTY: Self = Self([(f64::INFINITY, 0); N]);

    #[inline]
    fn wants(&self, distance: f64) -> bool {
        distance < self.0[N - 1].0
    }

    #[inline]
    fn offer(&mut self, place: usize, distance: f64) {
        let mut entry = (distance, place);
        if self.wants(distance) {
            self.0.iter_mut().filter(|held| distance < held.0).for_each(|held| std::mem::swap(held, &mut entry));
        }
    }

    fn places(self) -> impl Iterator<Item = usize> {
        self.0.into_iter().filter(|(distance, _)| distance.is_finite()).map(|(_, place)| place)
    }
}

struct NeighbourSearch<'a> {
    graph: &'a Graph,
    centre: usize,
    at: Point,
    nearest: NearestList<NEAREST>,
    quadrants: [NearestList<PER_QUADRANT>; 4],
}

impl<'a> NeighbourSearch<'a> {
    fn around(graph: &'a Graph, centre: usize) -> Vec<Neighbour> {
        let at = graph.point(centre);
        let mut search = Self { graph, centre, at, nearest: NearestList::EMPTY, quadrants: [NearestList::EMPTY; 4] };
        graph.tree.search(at, &mut search);
        let found = search.nearest.places().chain(search.quadrants.into_iter().flat_map(NearestList::places));
        let mut found: Vec<_> = found.map(|city| Neighbour { cost: graph.cost(centre, city), city }).collect();
        found.sort_unstable();
        found.dedup();
        found
    }

    /// Which quadrants a box reaches into. Each has one half-axis, so that a lattice is treated alike in all four.
    #[inline]
    fn reaches(&self, BoundingBox { low, high }: &BoundingBox) -> [bool; 4] {
        let [x, y] = self.at;
        [high[0] > x && high[1] >= y, low[0] <= x && high[1] > y, low[0] < x && low[1] <= y, high[0] >= x && low[1] < y]
    }
}

impl TreeVisitor for NeighbourSearch<'_> {
    #[inline]
    fn enters(&self, _node: usize, bounds: &BoundingBox, distance: f64) -> bool {
        self.nearest.wants(distance)
            || self.quadrants.iter().zip(self.reaches(bounds)).any(|(list, reached)| reached && list.wants(distance))
    }

    #[inline]
    fn visit(&mut self, place: usize, distance: f64) {
        let point = self.graph.point(place);
        if place != self.centre {
            self.nearest.offer(place, distance);
        }
        if let Some(quadrant) = self.reaches(&BoundingBox { low: point, high: point }).iter().position(|&inside| inside)
        {
            self.quadrants[quadrant].offer(place, distance);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::cities::{Cities, Route};
    use super::*;

    #[test]
    fn every_list_opens_with_the_truly_nearest() {
        let graph = Graph::new(&Cities::on_lattice(300, 1000, Route::ClosedTour, 1));
        let neighbours = Neighbours::new(&graph);
        for city in 0..graph.size() {
            let mut costs: Vec<Cost> = (0..graph.size()).map(|other| graph.cost(city, other)).collect();
            costs.sort_unstable();
            assert!(neighbours.of(city)[..NEAREST].iter().map(|near| &near.cost).eq(&costs[1..=NEAREST]));
        }
    }

    #[test]
    fn an_edge_leads_from_one_cluster_to_a_distant_one() {
        let mut cities = Cities::on_lattice(200, 1000, Route::ClosedTour, 1);
        cities.points[..100].iter_mut().for_each(|point| point[0] += 1e6);
        assert!(Neighbours::new(&Graph::new(&cities)).all.iter().any(|neighbour| neighbour.cost > 900_000));
    }
}
