//! A population of good tours that improve by crossing, and keep their variety for as long as they can.

use super::crossover::{alternating_loops, child};
use super::graph::{Cost, Graph};
use super::neighbours::Neighbours;
use super::tour::Links;
use crate::Rng;
use crate::engine::Meter;

/// The most children of one pair.
const MAX_CHILDREN: usize = 20;
/// Generations in which no tour improves before the population is given up.
const MAX_IDLE_GENERATIONS: usize = 3;
/// What a child that costs no variety is taken to cost, so that such children rank first, by their gain.
const LEAST_LOSS: f64 = 1e-9;

pub struct Population<'a> {
    graph: &'a Graph,
    neighbours: &'a Neighbours,
    tours: Vec<(Cost, Links)>,
    /// For each city, the higher cities it has been joined to, and in how many of the tours it now is.
    uses: Vec<Vec<(usize, usize)>>,
}

impl<'a> Population<'a> {
    pub fn new(graph: &'a Graph, neighbours: &'a Neighbours) -> Self {
        Self { graph, neighbours, tours: Vec::new(), uses: vec![Vec::new(); graph.size()] }
    }

    pub fn add(&mut self, order: &[usize]) {
        let links = Links::of(order);
        links.not_in(&Links::none(order.len())).for_each(|edge| *self.uses_mut(edge) += 1);
        self.tours.push((self.graph.length(order), links));
    }

    /// Crosses the tours until they stop improving or the meter runs out, and gives the shortest.
    pub fn evolve(mut self, meter: &mut Meter, rng: &mut Rng) -> Vec<usize> {
        let size = self.tours.len();
        let entropy: Vec<f64> = (0..=size + 1).map(|uses| -(uses as f64) * libm::log(uses.max(1) as f64)).collect();
        let mut idle = 0;
        while idle < MAX_IDLE_GENERATIONS && !meter.exhausted() {
            rng.shuffle(&mut self.tours);
            idle += 1;
            for own in 0..size {
                if meter.spend() && self.cross(own, (own + 1) % size, &entropy, meter, rng) {
                    idle = 0;
                }
            }
        }
        let (_, shortest) = self.tours.iter().min_by_key(|(length, _)| *length).expect("a tour was added");
        shortest.walk(0).collect()
    }

    /// Replaces tour `own` by the child that gains most for the variety it costs, if any gains.
    fn cross(&mut self, own: usize, other: usize, entropy: &[f64], meter: &mut Meter, rng: &mut Rng) -> bool {
        let parent = &self.tours[own].1;
        let mut loops = alternating_loops(parent, &self.tours[other].1, rng);
        rng.shuffle(&mut loops);
        let mut best = None;
        let mut best_merit = 0.0;
        for alternating in loops.iter().take(MAX_CHILDREN).take_while(|_| meter.spend()) {
            let Some(child) = child(self.graph, self.neighbours, parent, alternating) else { continue };
            let (mut gain, mut loss) = (0, 0.0);
            for edge @ (a, b) in parent.not_in(&child) {
                gain += self.graph.cost(a, b);
                loss += entropy[self.uses(edge)] - entropy[self.uses(edge) - 1];
            }
            for edge @ (a, b) in child.not_in(parent) {
                gain -= self.graph.cost(a, b);
                loss += entropy[self.uses(edge)] - entropy[self.uses(edge) + 1];
            }
            let merit = gain as f64 / f64::max(loss, LEAST_LOSS);
            if merit > best_merit {
                (best_merit, best) = (merit, Some((self.tours[own].0 - gain, child)));
            }
        }
        best.map(|child| self.replace(own, child)).is_some()
    }

    fn replace(&mut self, index: usize, (length, new): (Cost, Links)) {
        let old = std::mem::replace(&mut self.tours[index].1, Links::none(0));
        old.not_in(&new).for_each(|edge| *self.uses_mut(edge) -= 1);
        new.not_in(&old).for_each(|edge| *self.uses_mut(edge) += 1);
        self.tours[index] = (length, new);
    }

    fn uses(&self, (a, b): (usize, usize)) -> usize {
        self.uses[a].iter().find(|(other, _)| *other == b).map_or(0, |(_, uses)| *uses)
    }

    fn uses_mut(&mut self, (a, b): (usize, usize)) -> &mut usize {
        let list = &mut self.uses[a];
        let index = list.iter().position(|(other, _)| *other == b).unwrap_or_else(|| {
            list.push((b, 0));
            list.len() - 1
        });
        &mut list[index].1
    }
}
