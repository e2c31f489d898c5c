//! The built-in solvers by name, and what they share: the graph, the first tour and the neighbour lists.

use super::anneal::{self, Annealing};
use super::cities::Cities;
use super::construct::{greedy_edge, nearest_neighbour};
use super::graph::Graph;
use super::iterated::{self, Iterated};
use super::neighbours::Neighbours;
use super::{Tsp, exact, two_opt};
use crate::engine::{Fault, Meter, Solver, Turn};
use crate::{Kind, Params, Result};

/// Fewer cities leave no room for a move, and are always solved exactly.
const FEWEST_TO_SEARCH: usize = 5;

pub fn kinds() -> Vec<Kind> {
    vec![
        Kind::new("nearest", "Nearest neighbour, from the first city", []),
        Kind::new("greedy", "Greedy edge: the shortest edges that make no fork and no loop", []),
        Kind::new("two_opt", "2-opt and Or-opt moves from the greedy route, until none helps", []),
        Kind::new("anneal", "Simulated annealing on those moves", anneal::params()),
        Kind::new("lk", "Iterated Lin-Kernighan with crossed restarts; exact for tiny inputs", iterated::params()),
    ]
}

pub enum Method {
    Nearest,
    Greedy,
    TwoOpt,
    Anneal(Annealing),
    LinKernighan(Iterated),
}

impl Method {
    pub fn new(kind: &str, params: &Params) -> Result<Self> {
        Ok(match Kind::find(&kinds(), "solver", kind)?.name {
            "nearest" => Self::Nearest,
            "greedy" => Self::Greedy,
            "two_opt" => Self::TwoOpt,
            "anneal" => Self::Anneal(Annealing::new(params)),
            _ => Self::LinKernighan(Iterated::new(params)),
        })
    }

    fn tour(&self, graph: &Graph, turn: &mut Turn<'_>) -> Vec<usize> {
        match self {
            _ if graph.places() == 0 => Vec::new(),
            Self::Nearest => nearest_neighbour(graph, graph.first_city()),
            Self::Greedy => greedy_edge(graph, out_of_time(&turn.meter)),
            _ if graph.places() < FEWEST_TO_SEARCH => exact::shortest_tour(graph),
            Self::LinKernighan(_) if graph.places() <= exact::MAX_CITIES => exact::shortest_tour(graph),
            _ => self.improved_greedy(graph, turn),
        }
    }

    fn improved_greedy(&self, graph: &Graph, turn: &mut Turn<'_>) -> Vec<usize> {
        let start = greedy_edge(graph, out_of_time(&turn.meter));
        let Some(neighbours) = Neighbours::unless(graph, out_of_time(&turn.meter)) else { return start };
        match self {
            Self::Anneal(search) => search.improve(graph, &neighbours, &start, turn),
            Self::LinKernighan(search) => search.improve(graph, &neighbours, &start, turn),
            _ => two_opt::descend(graph, &neighbours, &start, &mut turn.meter),
        }
    }
}

impl Solver<Tsp> for Method {
    fn solve(&self, cities: &Cities, turn: &mut Turn<'_>) -> Result<Vec<usize>, Fault> {
        let graph = Graph::new(cities);
        Ok(graph.answer(self.tour(&graph, turn)))
    }
}

/// For preparations, which cost no nodes but can outlast a short time budget on a large instance.
/// Small ones are always finished, and Ctrl-C waits for them, as they are the least that makes a good answer.
fn out_of_time(meter: &Meter) -> impl FnMut() -> bool {
    const CALLS_BETWEEN_LOOKS: usize = 4096;
    let (mut calls, mut out) = (0, false);
    move || {
        calls += 1;
        out = out || calls % CALLS_BETWEEN_LOOKS == 0 && meter.used() >= 1.0;
        out
    }
}

#[cfg(test)]
mod tests {
    use super::super::bound::lower_bound;
    use super::super::cities::Route;
    use super::*;
    use crate::Source;
    use crate::engine::{Budget, Puzzle};
    use crate::games::conformance::puzzles::solved;
    use crate::reference_data;

    #[test]
    fn every_solver_visits_every_city_of_awkward_instances() {
        let line = |route| Cities::new((0..40).map(|x| [f64::from(x * 7 % 40) / 8.0, 3.0]).collect(), route);
        for route in [Route::OpenPath, Route::ClosedTour] {
            let sizes = (0..17).flat_map(|count| [(count, 1), (count, 3), (count, 1000)]).chain([(300, 5)]);
            for cities in sizes.map(|(count, side)| Cities::on_lattice(count, side, route, 1)).chain([line(route)]) {
                for kind in kinds() {
                    solved::<Tsp>(kind.name, &cities, Budget::Nodes(1000));
                }
            }
        }
    }

    #[test]
    fn at_the_default_budget_each_solver_beats_the_plainer_ones() {
        let cities = Cities::on_lattice(1000, 30_000, Route::OpenPath, 1);
        let [nearest, greedy, two_opt, anneal, lk] = ["nearest", "greedy", "two_opt", "anneal", "lk"]
            .map(|kind| cities.length(&solved::<Tsp>(kind, &cities, Budget::DEFAULT)));
        assert!(nearest > greedy && greedy > two_opt.max(anneal) && two_opt.min(anneal) > lk);
    }

    #[test]
    fn the_default_solver_finds_the_best_tour_of_a_lattice_and_then_stops() {
        let points = (0..36).map(|city| [f64::from(city % 6 * 10), f64::from(city / 6 * 10)]);
        let cities = Cities::new(points.collect(), Route::ClosedTour);
        assert_eq!(cities.length(&solved::<Tsp>("lk", &cities, Budget::UNLIMITED)), 360.0);
    }

    #[test]
    #[ignore = "needs the reference data"]
    fn the_reference_instances_are_solved_to_half_a_percent_and_lie_above_their_bounds() {
        for (file, _, best) in reference_data::rows::<(String, String, f64)>("tsp/best.csv") {
            let cities =
                Tsp::read_instance(&Source::new(&file, &reference_data::text(&format!("tsp/{file}")))).unwrap();
            let nodes = 800 * cities.points.len() as u64;
            let ratio = cities.length(&solved::<Tsp>("lk", &cities, Budget::Nodes(nodes))) / best;
            assert!((0.9999..1.005).contains(&ratio), "{file}: {ratio}");
            assert!((0.98..=1.0).contains(&(lower_bound(&cities) / best)), "{file}");
        }
    }
}
