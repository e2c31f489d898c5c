//! Minimum spanning trees when each city adds a penalty to its edges: among given edges, or
//! exactly, among all pairs, without looking at them all.

use super::graph::{Cost, Graph, cost_of};
use super::kd_tree::{BoundingBox, TreeVisitor};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edge {
    pub cost: Cost,
    pub ends: [u32; 2],
}

impl Edge {
    pub fn new(graph: &Graph, a: usize, b: usize) -> Self {
        Self { cost: graph.cost(a, b), ends: [a.min(b) as u32, a.max(b) as u32] }
    }

    #[inline]
    pub fn penalised(&self, penalties: &[Cost]) -> Cost {
        self.cost + penalties[self.ends[0] as usize] + penalties[self.ends[1] as usize]
    }
}

/// Borůvka's method over the first `size` cities. `offer_edges` offers edges between the forest's
/// trees, the cheapest out of each tree among them.
fn grow(size: usize, mut offer_edges: impl FnMut(&mut Forest)) -> Vec<Edge> {
    let mut forest = Forest { tree_of: (0..size).collect(), cheapest: vec![Forest::NO_EDGE; size] };
    let mut edges = Vec::with_capacity(size);
    while edges.len() + 1 < size {
        offer_edges(&mut forest);
        for tree in 0..size {
            let (cost, edge) = std::mem::replace(&mut forest.cheapest[tree], Forest::NO_EDGE);
            if cost < Cost::MAX && forest.join(edge) {
                edges.push(edge);
            }
        }
        (0..size).for_each(|city| forest.tree_of[city] = forest.root(city));
    }
    edges
}

/// `edges` must connect the first `size` cities.
pub fn among(edges: &[Edge], size: usize, penalties: &[Cost]) -> Vec<Edge> {
    let mut edges: Vec<_> = edges.iter().map(|edge| (edge.penalised(penalties), *edge)).collect();
    grow(size, |forest| {
        edges.retain(|&(cost, edge)| {
            let trees = edge.ends.map(|end| forest.tree_of[end as usize]);
            let crosses = trees[0] != trees[1];
            if crosses {
                trees.into_iter().for_each(|tree| forest.offer(tree, cost, edge));
            }
            crosses
        });
    })
}

pub fn among_all(graph: &Graph, size: usize, penalties: &[Cost]) -> Vec<Edge> {
    let least_penalties = graph.tree.summarise(|place| penalties[place], Cost::min);
    grow(size, |forest| {
        let sole_trees = graph.tree.summarise(|place| forest.tree_of.get(place).copied(), |a, b| a.filter(|_| a == b));
        for from in 0..size {
            let mut search = CheapestEdgeSearch {
                forest,
                from,
                penalties,
                least_penalties: &least_penalties,
                sole_trees: &sole_trees,
            };
            graph.tree.search(graph.point(from), &mut search);
        }
    })
}

struct Forest {
    /// Between rounds, each city's tree; while they are joined, a step towards it.
    tree_of: Vec<usize>,
    cheapest: Vec<(Cost, Edge)>,
}

impl Forest {
    const NO_EDGE: (Cost, Edge) = (Cost::MAX, Edge { cost: 0, ends: [0; 2] });

    /// Ties need no rule: they can only close a loop of equal edges, one of which [`Self::join`] refuses.
    #[inline]
    fn offer(&mut self, tree: usize, cost: Cost, edge: Edge) {
        if cost < self.cheapest[tree].0 {
            self.cheapest[tree] = (cost, edge);
        }
    }

    fn root(&mut self, mut city: usize) -> usize {
        while self.tree_of[city] != city {
            self.tree_of[city] = self.tree_of[self.tree_of[city]];
            city = self.tree_of[city];
        }
        city
    }

    fn join(&mut self, edge: Edge) -> bool {
        let [a, b] = edge.ends.map(|end| self.root(end as usize));
        self.tree_of[a] = b;
        a != b
    }
}

/// The search for an edge from one city that is the cheapest yet out of its tree.
struct CheapestEdgeSearch<'a> {
    forest: &'a mut Forest,
    from: usize,
    penalties: &'a [Cost],
    /// For each node of the k-d tree, the least penalty of its cities.
    least_penalties: &'a [Cost],
    /// For each node, the tree that all its cities are in, if there is one.
    sole_trees: &'a [Option<usize>],
}

impl TreeVisitor for CheapestEdgeSearch<'_> {
    #[inline]
    fn enters(&self, node: usize, _bounds: &BoundingBox, distance: f64) -> bool {
        let tree = self.forest.tree_of[self.from];
        self.sole_trees[node] != Some(tree)
            && cost_of(distance) + self.penalties[self.from] + self.least_penalties[node] < self.forest.cheapest[tree].0
    }

    #[inline]
    fn visit(&mut self, place: usize, distance: f64) {
        let tree = self.forest.tree_of[self.from];
        if self.forest.tree_of.get(place).is_some_and(|&other| other != tree) {
            let edge =
                Edge { cost: cost_of(distance), ends: [self.from.min(place) as u32, self.from.max(place) as u32] };
            self.forest.offer(tree, edge.penalised(self.penalties), edge);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::cities::{Cities, Route};
    use super::*;
    use crate::Rng;

    #[test]
    fn both_trees_weigh_what_prims_does_even_with_many_ties() {
        for side in [15, 1000] {
            let graph = Graph::new(&Cities::on_lattice(150, side, Route::ClosedTour, 1));
            let (size, mut rng) = (graph.size() - 1, Rng::seeded(1));
            let penalties: Vec<Cost> = (0..=size).map(|_| rng.below(side / 3) as Cost - 2).collect();
            let (mut outside, mut last, mut prim) = (Vec::from_iter((1..size).map(|city| (Cost::MAX, city))), 0, 0);
            while !outside.is_empty() {
                for (cost, city) in &mut outside {
                    *cost = Edge::new(&graph, last, *city).penalised(&penalties).min(*cost);
                }
                outside.sort_unstable();
                let (cost, city) = outside.remove(0);
                (prim, last) = (prim + cost, city);
            }
            let pairs = (0..size).flat_map(|a| (0..a).map(move |b| (a, b)));
            let all: Vec<Edge> = pairs.map(|(a, b)| Edge::new(&graph, a, b)).collect();
            for tree in [among(&all, size, &penalties), among_all(&graph, size, &penalties)] {
                assert_eq!(tree.iter().map(|edge| edge.penalised(&penalties)).sum::<Cost>(), prim);
            }
        }
    }
}
