//! Where to draw the nodes of a world that gives no positions: stress majorisation, which brings
//! distances on the page close to those along the graph.

use super::graph::{Graph, Node, UNREACHABLE};
use crate::engine::scene::Point;

const MAX_SWEEPS: usize = 300;
/// Pairs of nodes looked at over all sweeps, so that a large world is laid out roughly but soon.
const WORK: usize = 20_000_000;

pub fn layout(graph: &Graph) -> Vec<Point> {
    let target = targets(graph);
    let mut points = first_guess(graph, &target);
    for _ in 0..(WORK / points.len().pow(2)).min(MAX_SWEEPS) {
        for node in graph.nodes() {
            points[usize::from(node)] = relaxed(graph, node, &points, &target);
        }
    }
    points
}

/// How far apart two nodes should be. Square roots keep short edges visible beside long ones.
fn targets(graph: &Graph) -> impl Fn(Node, Node) -> f64 {
    let edges: Vec<_> =
        graph.edges().map(|(from, link)| (from.into(), link.to.into(), (16 * link.length).isqrt())).collect();
    let drawn = Graph::new(&edges);
    let longest_edge = edges.iter().map(|edge| edge.2).max().unwrap_or(1);
    let islands = f64::from(longest_edge) * (graph.nodes().len() as f64).sqrt();
    move |a, b| match drawn.distance(a, b) {
        UNREACHABLE => islands,
        distance => f64::from(distance),
    }
}

/// Each axis runs between two nodes that are far from those chosen before.
fn first_guess(graph: &Graph, target: &impl Fn(Node, Node) -> f64) -> Vec<Point> {
    let farthest = |from: &[Node]| {
        let nearest = |node| from.iter().map(|&pivot| target(pivot, node)).fold(f64::INFINITY, f64::min);
        graph.nodes().max_by(|&a, &b| nearest(a).total_cmp(&nearest(b))).unwrap_or(0)
    };
    let west = farthest(&[0]);
    let east = farthest(&[west]);
    let south = farthest(&[west, east]);
    let north = farthest(&[west, east, south]);
    let along = |from, to, node| (target(from, node) - target(to, node)) / 2.0;
    // The nudge parts nodes that are equally far from all four.
    let nudge = |node| libm::sincos(f64::from(node));
    graph
        .nodes()
        .map(|node| [along(west, east, node) + nudge(node).0, along(south, north, node) + nudge(node).1])
        .collect()
}

/// The best place for `node` while the others stay.
fn relaxed(graph: &Graph, node: Node, points: &[Point], target: &impl Fn(Node, Node) -> f64) -> Point {
    let [x, y] = points[usize::from(node)];
    let (mut sum, mut total_weight) = ([0.0; 2], 0.0);
    for (other, &[other_x, other_y]) in graph.nodes().zip(points).filter(|&(other, _)| other != node) {
        let wanted = target(node, other);
        let stretch = wanted / libm::hypot(x - other_x, y - other_y).max(f64::EPSILON);
        let weight = 1.0 / (wanted * wanted);
        sum[0] += weight * (other_x + stretch * (x - other_x));
        sum[1] += weight * (other_y + stretch * (y - other_y));
        total_weight += weight;
    }
    sum.map(|coordinate| coordinate / total_weight)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ring_is_drawn_round() {
        let points = layout(&Graph::new(&(0..8).map(|node| (node, (node + 1) % 8, 1)).collect::<Vec<_>>()));
        let apart = |a: usize, b: usize| libm::hypot(points[a][0] - points[b][0], points[a][1] - points[b][1]);
        for node in 0..4 {
            assert!((apart(node, node + 4) / apart(0, 4) - 1.0).abs() < 0.01, "{points:?}");
            assert!(apart(node, node + 1) < apart(0, 4) / 2.0, "{points:?}");
        }
    }
}
