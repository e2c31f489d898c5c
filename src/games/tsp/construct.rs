//! Tours built from nothing: nearest neighbour and greedy edge.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::graph::Graph;
use super::kd_tree::{BoundingBox, TreeVisitor};
use super::tour::Links;

/// From `start`, always on to the nearest city not yet visited.
pub fn nearest_neighbour(graph: &Graph, start: usize) -> Vec<usize> {
    let mut unvisited = Remaining::new(graph);
    let onwards = |&place: &usize| {
        unvisited.remove(place);
        unvisited.nearest(place, place)
    };
    std::iter::successors(Some(start), onwards).chain(graph.joint()).collect()
}

/// Takes edges from the shortest up, except those that would make a fork or a loop. If `stop`
/// says so, the fragments are joined as they come instead.
pub fn greedy_edge(graph: &Graph, mut stop: impl FnMut() -> bool) -> Vec<usize> {
    let mut fragments = Fragments::new(graph);
    let mut offers: BinaryHeap<_> =
        (0..graph.places()).map_while(|end| fragments.offer(end).filter(|_| !stop())).collect();
    while let Some(Reverse((_, end, other))) = offers.pop().filter(|_| !stop()) {
        if fragments.can_join(end, other) {
            fragments.join(end, other);
        }
        offers.extend(fragments.offer(end));
    }
    fragments.into_tour()
}

/// Paths that grow into one; at first each city is its own.
struct Fragments<'a> {
    ends: Remaining<'a>,
    /// For the end of a fragment, its other end.
    far_end: Vec<usize>,
    links: Links,
}

impl<'a> Fragments<'a> {
    fn new(graph: &'a Graph) -> Self {
        Self { ends: Remaining::new(graph), far_end: (0..graph.places()).collect(), links: Links::none(graph.size()) }
    }

    /// The cheapest edge that `end` can take, if it is an end.
    fn offer(&self, end: usize) -> Option<Reverse<(i64, usize, usize)>> {
        let other = self.ends.present[end].then(|| self.ends.nearest(end, self.far_end[end]))??;
        Some(Reverse((self.ends.graph.cost(end, other), end, other)))
    }

    fn can_join(&self, a: usize, b: usize) -> bool {
        self.ends.present[a] && self.ends.present[b] && self.far_end[a] != b
    }

    fn join(&mut self, a: usize, b: usize) {
        self.links.add(a, b);
        let (beyond_a, beyond_b) = (self.far_end[a], self.far_end[b]);
        for (end, beyond) in [(a, beyond_a), (b, beyond_b)] {
            if end != beyond {
                self.ends.remove(end);
            }
        }
        (self.far_end[beyond_a], self.far_end[beyond_b]) = (beyond_b, beyond_a);
    }

    fn into_tour(self) -> Vec<usize> {
        let graph = self.ends.graph;
        let starts = (0..graph.places()).filter(|&end| self.ends.present[end] && end <= self.far_end[end]);
        starts.flat_map(|start| self.links.walk(start)).chain(graph.joint()).collect()
    }
}

/// The cities that have not been removed, for finding the nearest.
struct Remaining<'a> {
    graph: &'a Graph,
    present: Vec<bool>,
    /// For each node of the tree.
    counts: Vec<u32>,
}

impl<'a> Remaining<'a> {
    fn new(graph: &'a Graph) -> Self {
        Self { graph, present: vec![true; graph.places()], counts: graph.tree.summarise(|_| 1, |a, b| a + b) }
    }

    fn remove(&mut self, place: usize) {
        self.present[place] = false;
        self.graph.tree.nodes_above(place).for_each(|node| self.counts[node] -= 1);
    }

    fn nearest(&self, place: usize, except: usize) -> Option<usize> {
        let mut search = Nearest { among: self, except: [place, except], distance: f64::INFINITY, found: None };
        self.graph.tree.search(self.graph.point(place), &mut search);
        search.found
    }
}

struct Nearest<'a> {
    among: &'a Remaining<'a>,
    except: [usize; 2],
    distance: f64,
    found: Option<usize>,
}

impl TreeVisitor for Nearest<'_> {
    #[inline]
    fn enters(&self, node: usize, _bounds: &BoundingBox, distance: f64) -> bool {
        distance < self.distance && self.among.counts[node] > 0
    }

    #[inline]
    fn visit(&mut self, place: usize, distance: f64) {
        if distance < self.distance && self.among.present[place] && !self.except.contains(&place) {
            (self.distance, self.found) = (distance, Some(place));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::cities::{Cities, Route};
    use super::*;

    fn graph() -> Graph {
        Graph::new(&Cities::on_lattice(150, 1 << 30, Route::OpenPath, 1))
    }

    #[test]
    fn nearest_neighbour_never_passes_over_a_nearer_city() {
        let graph = graph();
        let path = &nearest_neighbour(&graph, 7)[..graph.places()];
        for (step, pair) in path.windows(2).enumerate() {
            assert!(path[step + 1..].iter().all(|&later| graph.cost(pair[0], later) >= graph.cost(pair[0], pair[1])));
        }
    }

    #[test]
    fn greedy_edge_takes_the_edges_that_sorting_them_all_would() {
        let graph = graph();
        let mut edges: Vec<_> = (0..graph.places()).flat_map(|a| (0..a).map(move |b| (a, b))).collect();
        edges.sort_by_key(|&(a, b)| graph.cost(a, b));
        let (mut degree, mut fragment, mut length) = (vec![0; graph.places()], Vec::from_iter(0..graph.places()), 0);
        for (a, b) in edges {
            let (kept, lost) = (fragment[a], fragment[b]);
            if degree[a] < 2 && degree[b] < 2 && kept != lost {
                (degree[a], degree[b], length) = (degree[a] + 1, degree[b] + 1, length + graph.cost(a, b));
                fragment.iter_mut().filter(|label| **label == lost).for_each(|label| *label = kept);
            }
        }
        assert_eq!(graph.length(&greedy_edge(&graph, || false)), length);
    }

    #[test]
    fn greedy_edge_still_visits_every_city_when_it_is_stopped() {
        let graph = graph();
        for allowed in [0, 100, 300] {
            let mut asked = 0..allowed;
            let mut tour = greedy_edge(&graph, || asked.next().is_none());
            tour.sort_unstable();
            assert!(tour.into_iter().eq(0..graph.size()));
        }
    }
}
