//! 2-opt and Or-opt moves, and the descent that makes them until none shortens the tour.

use arrayvec::ArrayVec;

use super::graph::{Cost, Graph};
use super::neighbours::Neighbours;
use super::tour::{ActiveCities, Exchange, Tour};
use crate::engine::Meter;

/// The most cities that an Or-opt move carries.
const LONGEST_SEGMENT: usize = 3;

/// A move that makes two cities neighbours.
pub struct Move {
    pub gain: Cost,
    pub exchanges: ArrayVec<Exchange, 3>,
}

impl Move {
    /// In each direction: one 2-opt move, and each length of segment put on either side of the other city.
    pub const VARIANTS: usize = 2 * (1 + 2 * LONGEST_SEGMENT);

    /// Variant number `variant` of joining `a` to `c`, if it is possible.
    pub fn joining(graph: &Graph, tour: &Tour, a: usize, c: usize, variant: usize) -> Option<Self> {
        let forwards = variant.is_multiple_of(2);
        match (variant / 2).checked_sub(1) {
            None => Self::two_opt(graph, [a, tour.beside(a, forwards), c, tour.beside(c, forwards)]),
            Some(kind) => Self::or_opt(graph, tour, [a, c], forwards, kind / 2 + 1, kind.is_multiple_of(2)),
        }
    }

    fn two_opt(graph: &Graph, exchange @ [a, b, c, d]: Exchange) -> Option<Self> {
        let gain = graph.cost(a, b) + graph.cost(c, d) - graph.cost(a, c) - graph.cost(b, d);
        (b != c && a != d).then(|| Self { gain, exchanges: [exchange].into_iter().collect() })
    }

    /// Carries the `cities` that start with `a` to just behind `c`, or turned round to just in front of it.
    fn or_opt(
        graph: &Graph,
        tour: &Tour,
        [a, c]: [usize; 2],
        forwards: bool,
        cities: usize,
        behind: bool,
    ) -> Option<Self> {
        let d = tour.beside(c, forwards == behind);
        let outside = |city: usize| (city != c && city != d).then_some(city);
        let last = (1..cities).try_fold(outside(a)?, |city, _| outside(tour.beside(city, forwards)))?;
        let (before, after) = (tour.beside(a, !forwards), tour.beside(last, forwards));
        let removed = graph.cost(before, a) + graph.cost(last, after) + graph.cost(c, d);
        let gain = removed - graph.cost(before, after) - graph.cost(a, c) - graph.cost(last, d);
        let (near, far) = if behind { (c, d) } else { (d, c) };
        let exchanges = [[before, a, near, far], [before, near, after, last], [near, last, a, far]];
        Some(Self { gain, exchanges: exchanges.into_iter().take(2 + usize::from(behind)).collect() })
    }
}

/// Looking for one city's best move counts as a node, whether or not it gains.
pub fn descend(graph: &Graph, neighbours: &Neighbours, start: &[usize], meter: &mut Meter) -> Vec<usize> {
    let mut tour = Tour::new(start);
    let mut active = ActiveCities::of_all(&tour);
    while let Some(a) = active.take().filter(|_| meter.spend()) {
        let variants = neighbours.of(a).iter().flat_map(|near| (0..Move::VARIANTS).map(|variant| (near.city, variant)));
        let moves = variants.filter_map(|(c, variant)| Move::joining(graph, &tour, a, c, variant));
        for exchange in moves.filter(|mv| mv.gain > 0).max_by_key(|mv| mv.gain).into_iter().flat_map(|mv| mv.exchanges)
        {
            tour.exchange(exchange);
            active.add(exchange);
        }
    }
    tour.order()
}

#[cfg(test)]
mod tests {
    use super::super::cities::{Cities, Route};
    use super::*;

    #[test]
    fn every_move_gains_what_it_says_and_joins_its_cities() {
        let graph = Graph::new(&Cities::on_lattice(8, 1000, Route::OpenPath, 1));
        let order = Vec::from_iter(0..graph.size());
        for (a, c) in order.iter().flat_map(|&a| order.iter().map(move |&c| (a, c))).filter(|(a, c)| a != c) {
            for mv in (0..Move::VARIANTS).filter_map(|variant| Move::joining(&graph, &Tour::new(&order), a, c, variant))
            {
                let mut tour = Tour::new(&order);
                mv.exchanges.into_iter().for_each(|exchange| tour.exchange(exchange));
                assert_eq!(graph.length(&order) - graph.length(&tour.order()), mv.gain);
                assert!(tour.beside(a, true) == c || tour.beside(a, false) == c);
            }
        }
    }
}
