//! A length that no route can beat: Held and Karp's bound, or the optimum of a tiny instance.
//!
//! A tour is a spanning tree of all cities but the last, plus two edges at the last: a 1-tree. So the
//! cheapest 1-tree bounds it, under any penalties. Those are tuned on a few edges, for speed, but
//! only a tree over all pairs counts as a bound.

use super::cities::{Cities, Route};
use super::exact;
use super::graph::{Cost, Graph};
use super::neighbours::Neighbours;
use super::spanning_tree::{self, Edge};
use crate::cancel;

/// After each round the exact tree is found, and its edges join those that are tuned on.
const ROUNDS: usize = 6;
const MOST_STEPS_A_ROUND: usize = 50;
const FEWEST_STEPS_A_ROUND: usize = 8;
/// Steps times cities in a round, within those limits.
const WORK_A_ROUND: usize = 250_000;
/// In units of the edges around a city.
const FIRST_STEP: f64 = 0.3;
const LAST_STEP: f64 = 0.01;
/// The weight of earlier directions, which damps zigzags.
const MOMENTUM: f64 = 0.5;

/// By how many percent `length` exceeds the bound.
pub fn gap_percent(cities: &Cities, length: f64) -> f64 {
    /// Less than this is the noise of adding edges in another order.
    const LEAST_GAP: f64 = 1e-7;
    let bound = *cities.lower_bound.get_or_init(|| lower_bound(cities));
    // A rounded tour that is longer than a bound of 0 is compared with the next whole length.
    let gap = 100.0 * (length - bound) / if bound > 0.0 { bound } else { 1.0 };
    if gap < LEAST_GAP { 0.0 } else { gap }
}

pub fn lower_bound(cities: &Cities) -> f64 {
    let graph = Graph::new(cities);
    let cost =
        if graph.places() <= exact::MAX_CITIES { graph.length(&exact::shortest_tour(&graph)) } else { ascend(&graph) };
    // Rounding moves a path's edges by half a unit each. Leaving a duplicate out of a rounded tour adds at most one.
    let slack = match cities.route {
        Route::OpenPath => graph.places() / 2,
        Route::ClosedTour => cities.points.len() - graph.places(),
    };
    (cost - slack as Cost).max(0) as f64 / graph.scale
}

fn ascend(graph: &Graph) -> Cost {
    let mut ascent = Ascent::new(graph);
    let steps = (WORK_A_ROUND / graph.size()).clamp(FEWEST_STEPS_A_ROUND, MOST_STEPS_A_ROUND);
    let mut bound = ascent.certify();
    for step in (1..=ROUNDS * steps).take_while(|_| !cancel::requested()) {
        ascent.step(FIRST_STEP * libm::pow(LAST_STEP / FIRST_STEP, step as f64 / (ROUNDS * steps) as f64));
        if step % steps == 0 {
            bound = bound.max(ascent.certify());
        }
    }
    bound
}

struct Ascent<'a> {
    graph: &'a Graph,
    /// The city outside the spanning tree.
    last: usize,
    edges: Vec<Edge>,
    /// How far apart the cities around each are: a step that suits a cluster is nothing between clusters.
    spacing: Vec<f64>,
    directions: Vec<f64>,
    /// The penalties before rounding, which small steps would not survive.
    levels: Vec<f64>,
    penalties: Vec<Cost>,
}

impl<'a> Ascent<'a> {
    fn new(graph: &'a Graph) -> Self {
        let (size, last, neighbours) = (graph.size(), graph.size() - 1, Neighbours::new(graph));
        let pairs = (0..last).flat_map(|a| neighbours.of(a).iter().map(move |near| (a, near.city)));
        let edges = pairs.filter(|&(_, b)| b < last).map(|(a, b)| Edge::new(graph, a, b)).collect();
        let spacing = (0..size).map(|city| {
            let near = neighbours.of(city);
            near.iter().map(|near| near.cost as f64).sum::<f64>() / near.len().max(1) as f64
        });
        let zeros = vec![0.0; size];
        Self {
            graph,
            last,
            edges,
            spacing: spacing.collect(),
            directions: zeros.clone(),
            levels: zeros,
            penalties: vec![0; size],
        }
    }

    /// Raises the penalty of cities with more than two edges, and lowers that of leaves.
    fn step(&mut self, size: f64) {
        let tree = spanning_tree::among(&self.edges, self.last, &self.penalties);
        let mut excess = vec![-2.0; self.graph.size()];
        tree.iter().chain(&self.edges_at_last()).flat_map(|edge| edge.ends).for_each(|end| excess[end as usize] += 1.0);
        for (city, excess) in excess.into_iter().enumerate() {
            self.directions[city] = MOMENTUM * self.directions[city] + (1.0 - MOMENTUM) * excess;
            self.levels[city] += size * self.spacing[city] * self.directions[city];
            self.penalties[city] = self.levels[city] as Cost;
        }
    }

    /// The bound that the present penalties prove.
    fn certify(&mut self) -> Cost {
        let tree = spanning_tree::among_all(self.graph, self.last, &self.penalties);
        let cost: Cost = tree.iter().chain(&self.edges_at_last()).map(|edge| edge.penalised(&self.penalties)).sum();
        self.edges.extend(tree);
        self.edges.sort_unstable();
        self.edges.dedup();
        cost - 2 * self.penalties.iter().sum::<Cost>()
    }

    fn edges_at_last(&self) -> [Edge; 2] {
        let edges = (0..self.last).map(|city| Edge::new(self.graph, city, self.last));
        let mut edges: Vec<_> = edges.map(|edge| (edge.penalised(&self.penalties), edge)).collect();
        edges.select_nth_unstable(1);
        [edges[0].1, edges[1].1]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bound_lies_just_below_the_optimum() {
        for (route, seed) in (0..20).flat_map(|seed| [(Route::OpenPath, seed), (Route::ClosedTour, seed)]) {
            let graph = Graph::new(&Cities::on_lattice(12, 1000, route, seed));
            let (bound, optimum) = (ascend(&graph), graph.length(&exact::shortest_tour(&graph)));
            assert!(bound <= optimum && bound as f64 > 0.97 * optimum as f64, "{bound} against {optimum}");
        }
    }

    #[test]
    fn cities_all_at_one_point_have_no_gap() {
        for (count, route) in [(0, Route::OpenPath), (1, Route::ClosedTour), (50, Route::OpenPath)] {
            assert_eq!(gap_percent(&Cities::on_lattice(count, 1, route, 1), 0.0), 0.0);
        }
    }
}
