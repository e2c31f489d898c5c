//! The shortest way through cities: an open path in the contest's format, a closed tour in TSPLIB's.

mod anneal;
mod bound;
mod cities;
mod construct;
mod crossover;
mod exact;
mod generate;
mod graph;
mod iterated;
mod kd_tree;
mod lin_kernighan;
mod neighbours;
mod notation;
mod open_tour;
mod population;
mod scene;
mod solver;
mod spanning_tree;
mod tour;
mod tsplib;
mod two_opt;

use crate::engine::scene::Scene;
use crate::engine::{Generator, Puzzle, Solver};
use crate::{Catalog, Params, Result, Source};
use cities::{Cities, Route};

const MAX_CITIES: usize = 100_000;

pub struct Tsp;

impl Puzzle for Tsp {
    const NAME: &'static str = "tsp";
    const REVISION: u32 = 1;
    const SCORE: &'static str = "length";
    const HIGHER_IS_BETTER: bool = false;
    const COUNTERS: &'static [&'static str] = &["gap_percent"];
    const FILE_LIMIT: u64 = 32 << 20;
    const DEFAULT_SOLVER: &'static str = "lk";

    type Instance = Cities;
    type Answer = Vec<usize>;

    fn catalog() -> Catalog {
        let default_maps = vec![Params::default().with("generate", "uniform").to_value()];
        Catalog {
            rules: Vec::new(),
            bots: solver::kinds(),
            families: generate::families(),
            maps: Vec::new(),
            default_maps,
        }
    }

    fn solver(kind: &str, params: &Params) -> Result<Box<dyn Solver<Self>>> {
        Ok(Box::new(solver::Method::new(kind, params)?))
    }

    fn generator(family: &str, options: &Params) -> Result<Box<dyn Generator<Cities>>> {
        Ok(Box::new(generate::CityGenerator::new(family, options)?))
    }

    fn read_instance(source: &Source) -> Result<Cities> {
        if tsplib::is_tsplib(source) { tsplib::read(source) } else { notation::read_cities(source) }
    }

    fn write_instance(cities: &Cities) -> String {
        match cities.route {
            Route::OpenPath => notation::write_cities(cities),
            Route::ClosedTour => tsplib::write(cities),
        }
    }

    fn read_answer(cities: &Cities, source: &Source) -> Result<Vec<usize>> {
        notation::read_order(cities.points.len(), source)
    }

    fn write_answer(order: &Vec<usize>) -> String {
        notation::write_order(order)
    }

    fn fault_answer(cities: &Cities) -> Vec<usize> {
        (0..cities.points.len()).collect()
    }

    fn score(cities: &Cities, order: &Vec<usize>) -> f64 {
        cities.length(order)
    }

    fn counters(cities: &Cities, order: &Vec<usize>) -> Vec<f64> {
        vec![bound::gap_percent(cities, cities.length(order))]
    }

    fn scenes(cities: &Cities, order: &Vec<usize>) -> Vec<Scene> {
        vec![scene::route(cities, order)]
    }

    fn checker_line(cities: &Cities, order: &Vec<usize>) -> String {
        format!("length {}", cities.length_text(order))
    }
}

#[cfg(test)]
impl crate::games::conformance::signature::Pinned for Tsp {
    const PINNED: (u32, &str) = (1, "598e6e21f2396c78");
    const NODES: u64 = 15_000;

    /// Poor tours, since `lk` leaves crossing nothing to gain on a small instance.
    fn more() -> String {
        let graph = graph::Graph::new(&Cities::on_lattice(200, 30_000, Route::OpenPath, 1));
        let neighbours = neighbours::Neighbours::new(&graph);
        let mut population = population::Population::new(&graph, &neighbours);
        (0..200).step_by(20).for_each(|start| population.add(&construct::nearest_neighbour(&graph, start)));
        let mut meter = crate::engine::Meter::new(crate::engine::Budget::Nodes(500));
        Self::write_answer(&population.evolve(&mut meter, &mut crate::Rng::seeded(1)))
    }
}
