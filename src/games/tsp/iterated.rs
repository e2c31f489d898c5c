//! The default solver: Lin-Kernighan with kicks while they pay, then ever larger populations of fresh
//! starts whose good parts are crossed into the best tour.

use super::construct::nearest_neighbour;
use super::graph::Graph;
use super::lin_kernighan::LinKernighan;
use super::neighbours::Neighbours;
use super::population::Population;
use crate::engine::{Meter, Turn};
use crate::{Param, Params, Rng};

/// Kicks for each city that must fail in a row before the first tour is left.
const FAILED_KICKS_PER_CITY: usize = 1;
const FIRST_POPULATION: usize = 16;

pub fn params() -> Vec<Param> {
    vec![
        Param::int("depth", 1..=100, "The most 3-opt steps in one chain").or(10),
        Param::int("pool", 0..=4096, "The most restarts that are crossed at once; 0 only ever kicks one tour").or(512),
    ]
}

pub struct Iterated {
    depth: usize,
    largest_population: usize,
}

impl Iterated {
    pub fn new(params: &Params) -> Self {
        Self { depth: params.count("depth"), largest_population: params.count("pool") }
    }

    /// Ends before the meter does only when a population of the largest size has found nothing better.
    pub fn improve(&self, graph: &Graph, neighbours: &Neighbours, start: &[usize], turn: &mut Turn<'_>) -> Vec<usize> {
        let Turn { meter, rng, .. } = turn;
        let mut best = self.kick_until_stuck(LinKernighan::new(graph, neighbours, self.depth, start), meter, rng);
        let mut size = FIRST_POPULATION.min(self.largest_population);
        while meter.spend() {
            let mut population = Population::new(graph, neighbours);
            population.add(&best);
            for _ in 0..size {
                if !meter.spend() {
                    break;
                }
                let start = nearest_neighbour(graph, rng.below(graph.places()));
                let mut search = LinKernighan::new(graph, neighbours, self.depth, &start);
                search.descend(meter);
                population.add(&search.tour.order());
            }
            let shortest = population.evolve(meter, rng);
            if size == self.largest_population && graph.length(&shortest) == graph.length(&best) {
                break;
            }
            (best, size) = (shortest, self.largest_population.min(2 * size));
        }
        best
    }

    fn kick_until_stuck(&self, mut search: LinKernighan<'_>, meter: &mut Meter, rng: &mut Rng) -> Vec<usize> {
        search.descend(meter);
        let max_failures =
            if self.largest_population == 0 { usize::MAX } else { FAILED_KICKS_PER_CITY * search.tour.size() };
        let mut failures = 0;
        while failures < max_failures && meter.spend() {
            let before = search.length;
            search.kick(meter, rng);
            failures = if search.length < before { 0 } else { failures + 1 };
        }
        search.tour.order()
    }
}
