//! The `grid` family of worlds: a lattice with missing nodes and random edge lengths.

use std::sync::Arc;

use super::graph::{Graph, Label, MAX_LENGTH, MAX_NODES, Node};
use super::rules::Rules;
use super::world::{DEFAULT_SETTINGS, World};
use crate::engine::Generator;
use crate::{Kind, Param, Params, Result, Rng};

const MAX_SIDE: i64 = MAX_NODES.isqrt() as i64;
/// The refuge and a missile each take a node that no runner starts on.
const RESERVED_NODES: usize = 2;

pub struct GridGenerator {
    width: usize,
    height: usize,
    /// How many nodes a world has.
    nodes: usize,
    lengths: [usize; 2],
    runners: usize,
}

impl GridGenerator {
    pub fn kind() -> Kind {
        let lengths = 1..=i64::from(MAX_LENGTH);
        let params = [
            Param::int("width", 1..=MAX_SIDE, "Nodes across").or(6),
            Param::int("height", 1..=MAX_SIDE, "Nodes down").or(6),
            Param::float("missing", 0.0..=0.9, "The share of nodes left out").or(0.15),
            Param::int("min_length", lengths.clone(), "The shortest edge").or(1),
            Param::int("max_length", lengths, "The longest edge").or(5),
            Param::int("runners", 1..=MAX_NODES as i64, "Runners, each with its own missile").or(1),
        ];
        Kind::new("grid", "A connected lattice with missing nodes and random edge lengths", params)
    }

    pub fn new(options: &Params) -> Result<Self> {
        let [width, height, runners] = ["width", "height", "runners"].map(|key| options.count(key));
        let lengths @ [shortest, longest] = ["min_length", "max_length"].map(|key| options.count(key));
        if shortest > longest {
            let message = format!("min_length {shortest} is more than max_length {longest}");
            return Err(options.error("min_length", message).remedy("lower min_length or raise max_length"));
        }
        let nodes = width * height - ((width * height) as f64 * options.float("missing")).round() as usize;
        if nodes < runners + RESERVED_NODES {
            let message = format!("{nodes} nodes are too few for a refuge, a missile and {runners} runner(s)");
            return Err(options.error("runners", message).remedy("make the grid larger, or lower missing or runners"));
        }
        Ok(Self { width, height, nodes, lengths, runners })
    }

    /// The lattice points next to `point`; they are numbered row by row.
    fn neighbours(&self, point: usize) -> impl Iterator<Item = usize> {
        let (x, y) = (point % self.width, point / self.width);
        let around = [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)];
        around.into_iter().filter(|&(x, y)| x < self.width && y < self.height).map(|(x, y)| y * self.width + x)
    }

    /// Whether the neighbours of `point`, which has been taken out, can still reach one another.
    fn can_spare(&self, point: usize, present: &[bool]) -> bool {
        let mut unreached: Vec<usize> = self.neighbours(point).filter(|&next| present[next]).collect();
        let mut unseen = present.to_vec();
        let mut queue: std::collections::VecDeque<usize> = unreached.pop().into_iter().collect();
        while let Some(here) = queue.pop_front().filter(|_| !unreached.is_empty()) {
            unreached.retain(|&target| target != here);
            queue.extend(self.neighbours(here).filter(|&next| std::mem::take(&mut unseen[next])));
        }
        unreached.is_empty()
    }

    /// Takes out points at random, but none that would cut the rest in two. A connected graph
    /// always has one to spare, so every round makes progress.
    fn present_points(&self, rng: &mut Rng) -> Vec<bool> {
        let mut present = vec![true; self.width * self.height];
        let mut points: Vec<usize> = (0..present.len()).collect();
        let mut surplus = points.len() - self.nodes;
        while surplus > 0 {
            rng.shuffle(&mut points);
            points.retain(|&point| {
                if surplus > 0 {
                    present[point] = false;
                    present[point] = !self.can_spare(point, &present);
                    surplus -= usize::from(!present[point]);
                }
                present[point]
            });
        }
        present
    }
}

impl Generator<World> for GridGenerator {
    fn draw(&self, rng: &mut Rng) -> Result<World> {
        let present = self.present_points(rng);
        let points = || (0..present.len()).filter(|&point| present[point]);
        let mut edges = Vec::new();
        for point in points() {
            for next in self.neighbours(point).filter(|&next| next > point && present[next]) {
                edges.push((point as Label, next as Label, rng.between(self.lengths[0], self.lengths[1]) as u32));
            }
        }
        let mut graph = Graph::new(&edges);
        let position = |point| [(point % self.width) as f64, (self.height - 1 - point / self.width) as f64];
        graph.positions = Some(points().map(position).collect());

        let mut nodes: Vec<Node> = graph.nodes().collect();
        rng.shuffle(&mut nodes);
        let (refuge, others) = (nodes[0], &nodes[1..]);
        let missile_of =
            |runner: usize, rng: &mut Rng| others[(runner + rng.between(1, others.len() - 1)) % others.len()];
        let starts = (0..self.runners).map(|runner| [missile_of(runner, rng), others[runner]]).collect();
        Ok(World { rules: Rules { graph: Arc::new(graph), refuge, settings: DEFAULT_SETTINGS }, starts })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn grid(options: Params) -> Result<GridGenerator> {
        GridGenerator::new(&options.checked(&GridGenerator::kind().params)?)
    }

    #[test]
    fn worlds_are_connected_and_have_the_nodes_lengths_and_runners_asked_for() {
        for (width, height, missing, nodes) in [(5, 4, 0.0, 20), (1, 10, 0.3, 7), (10, 10, 0.15, 85), (8, 5, 0.85, 6)] {
            let size = Params::default().with("width", width).with("height", height).with("missing", missing);
            for world in grid(size.with("min_length", 2).with("runners", 3)).unwrap().set(1, 20).unwrap() {
                let Rules { graph, refuge, .. } = &world.rules;
                assert_eq!((graph.nodes().len(), graph.reach(*refuge).nodes.len()), (nodes, nodes));
                assert!(graph.edges().all(|(_, link)| (2..=5).contains(&link.length)));
                assert_eq!(world.starts.len(), 3);
                assert!(world.starts.iter().all(|start| start[0] != start[1] && !start.contains(refuge)));
            }
        }
    }

    #[test]
    fn impossible_options_are_refused() {
        let refusal = |options| grid(options).err().unwrap().message;
        assert!(refusal(Params::default().with("width", 1).with("height", 2)).contains("too few"));
        assert!(refusal(Params::default().with("min_length", 6)).contains("more than max_length"));
    }
}
