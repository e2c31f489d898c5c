//! Simulated annealing on 2-opt and Or-opt moves between neighbours, cooled over the budget.

use super::graph::Graph;
use super::neighbours::Neighbours;
use super::tour::Tour;
use super::two_opt::Move;
use crate::engine::{Meter, Turn};
use crate::{Param, Params};

/// With fewer moves than this for each city, the start temperature is lowered: there is no time to recover from a high one.
const MOVES_FOR_FULL_TEMPERATURE: f64 = 2000.0;

pub fn params() -> Vec<Param> {
    let temperature = |name, help| Param::float(name, 1e-6..=1e3, help);
    vec![
        temperature("start_temperature", "In median edges of the first tour; a short budget starts cooler").or(0.5),
        temperature("end_temperature", "In the same unit").or(0.07),
    ]
}

pub struct Annealing {
    start_temperature: f64,
    end_temperature: f64,
}

impl Annealing {
    pub fn new(params: &Params) -> Self {
        Self { start_temperature: params.float("start_temperature"), end_temperature: params.float("end_temperature") }
    }

    /// A node is one move proposed.
    pub fn improve(&self, graph: &Graph, neighbours: &Neighbours, start: &[usize], turn: &mut Turn<'_>) -> Vec<usize> {
        let Turn { meter, rng, .. } = turn;
        let mut edges: Vec<_> = start.windows(2).map(|pair| graph.cost(pair[0], pair[1])).collect();
        let unit = *edges.select_nth_unstable(start.len() / 2).1 as f64;
        let (mut tour, mut gain) = (Tour::new(start), 0);
        let (mut best, mut best_gain) = (start.to_vec(), 0);
        while meter.spend() {
            let temperature = unit * self.temperature(meter, graph.places());
            for _ in (0..graph.places()).take_while(|_| meter.spend()) {
                let a = rng.below(graph.places());
                let near = neighbours.of(a);
                // The lower of two draws, as nearer cities give the likelier moves.
                let c = near[rng.below(near.len()).min(rng.below(near.len()))].city;
                let Some(mv) = Move::joining(graph, &tour, a, c, rng.below(Move::VARIANTS)) else { continue };
                if mv.gain >= 0 || rng.chance(libm::exp(mv.gain as f64 / temperature)) {
                    mv.exchanges.into_iter().for_each(|exchange| tour.exchange(exchange));
                    gain += mv.gain;
                }
            }
            if gain > best_gain {
                (best, best_gain) = (tour.order(), gain);
            }
        }
        best
    }

    /// It falls geometrically as the budget is used.
    fn temperature(&self, meter: &Meter, cities: usize) -> f64 {
        let used = meter.used();
        let moves_per_city = meter.nodes() as f64 / used / cities as f64;
        let heat = (moves_per_city / MOVES_FOR_FULL_TEMPERATURE).sqrt().min(1.0);
        heat * self.start_temperature * libm::pow(self.end_temperature / self.start_temperature, used)
    }
}
