//! An undirected graph with whole edge lengths, and its shortest distances.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::OnceLock;

use crate::engine::scene::Point;

/// A node as files, moves and people number it.
pub type Label = u32;
/// A node's rank among the labels.
pub type Node = u16;

pub const MAX_NODES: usize = 4096;
pub const MAX_DEGREE: usize = 255;
/// Short enough for the longest path to stay below [`UNREACHABLE`].
pub const MAX_LENGTH: u32 = 1_000_000;
pub const UNREACHABLE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link {
    pub to: Node,
    pub length: u32,
}

/// The shortest paths from one node.
#[derive(Clone, Debug)]
pub struct ShortestPaths {
    /// By node.
    pub distances: Vec<u32>,
    /// The nodes that can be reached, the nearest first.
    pub nodes: Vec<Node>,
}

#[derive(Debug)]
pub struct Graph {
    labels: Vec<Label>,
    links: Vec<Vec<Link>>,
    reaches: Vec<OnceLock<ShortestPaths>>,
    /// Where each node is drawn, if the world says.
    pub positions: Option<Vec<Point>>,
}

impl Graph {
    /// Its nodes are the ends of `edges`, which hold no loop and no pair twice, within the limits above.
    pub fn new(edges: &[(Label, Label, u32)]) -> Self {
        let mut labels: Vec<Label> = edges.iter().flat_map(|&(a, b, _)| [a, b]).collect();
        labels.sort_unstable();
        labels.dedup();
        let mut links = vec![Vec::new(); labels.len()];
        for &(a, b, length) in edges {
            let [a, b] = [a, b].map(|end| labels.partition_point(|&label| label < end));
            links[a].push(Link { to: b as Node, length });
            links[b].push(Link { to: a as Node, length });
        }
        for links in &mut links {
            links.sort_unstable_by_key(|link| link.to);
        }
        Self { reaches: vec![OnceLock::new(); labels.len()], labels, links, positions: None }
    }

    pub fn nodes(&self) -> std::ops::Range<Node> {
        0..self.labels.len() as Node
    }

    pub fn node(&self, label: Label) -> Option<Node> {
        self.labels.binary_search(&label).ok().map(|index| index as Node)
    }

    pub fn label(&self, node: Node) -> Label {
        self.labels[usize::from(node)]
    }

    /// Never empty; the lowest neighbour comes first.
    #[inline]
    pub fn links(&self, node: Node) -> &[Link] {
        &self.links[usize::from(node)]
    }

    /// Each edge once, from its lower end.
    pub fn edges(&self) -> impl Iterator<Item = (Node, Link)> {
        self.nodes()
            .flat_map(|from| self.links(from).iter().map(move |&link| (from, link)))
            .filter(|(from, link)| *from < link.to)
    }

    /// The length of a shortest path, or [`UNREACHABLE`].
    #[inline]
    pub fn distance(&self, from: Node, to: Node) -> u32 {
        self.reach(from).distances[usize::from(to)]
    }

    /// Measured on first use.
    #[inline]
    pub fn reach(&self, from: Node) -> &ShortestPaths {
        self.reaches[usize::from(from)].get_or_init(|| self.dijkstra(from))
    }

    fn dijkstra(&self, from: Node) -> ShortestPaths {
        let mut nodes = Vec::with_capacity(self.labels.len());
        let mut distances = vec![UNREACHABLE; self.labels.len()];
        distances[usize::from(from)] = 0;
        let mut frontier = BinaryHeap::from([Reverse((0, from))]);
        while let Some(Reverse((distance, node))) = frontier.pop() {
            if distance > distances[usize::from(node)] {
                continue;
            }
            nodes.push(node);
            for link in self.links(node) {
                let known = &mut distances[usize::from(link.to)];
                if distance + link.length < *known {
                    *known = distance + link.length;
                    frontier.push(Reverse((*known, link.to)));
                }
            }
        }
        ShortestPaths { distances, nodes }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn distances_take_the_shorter_way_round_and_islands_are_unreachable() {
        let graph = Graph::new(&[(10, 30, 9), (10, 20, 2), (30, 20, 3), (7, 8, 1)]);
        let distance = |from, to| graph.distance(graph.node(from).unwrap(), graph.node(to).unwrap());
        assert_eq!([distance(10, 30), distance(30, 10), distance(7, 10)], [5, 5, UNREACHABLE]);
        assert_eq!(graph.edges().count(), 4);
    }
}
