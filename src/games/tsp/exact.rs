//! The shortest tour of a tiny instance, by dynamic programming over sets of cities.

use super::graph::{Cost, Graph};
use crate::games::bits::ones;

/// About two milliseconds' work.
pub const MAX_CITIES: usize = 13;

/// The tour starts at the last city, and the table is over the others.
pub fn shortest_tour(graph: &Graph) -> Vec<usize> {
    let Some(home) = graph.size().checked_sub(1) else { return Vec::new() };
    let costs: Vec<Vec<Cost>> = (0..=home).map(|a| (0..=home).map(|b| graph.cost(a, b)).collect()).collect();
    // For each set and city in it: the shortest path from home through the set to that city.
    let mut shortest = vec![[0; MAX_CITIES]; 1 << home];
    let best_way_to = |shortest: &[[Cost; MAX_CITIES]], city: usize, through: usize| {
        let ways = ones(through as u64).map(|last| (shortest[through][last] + costs[city][last], last));
        ways.min().unwrap_or((costs[city][home], home))
    };
    for set in 1..1 << home {
        for city in ones(set as u64) {
            shortest[set][city] = best_way_to(&shortest, city, set ^ 1 << city).0;
        }
    }
    let (mut tour, mut city, mut set) = (vec![home], home, (1 << home) - 1);
    while set != 0 {
        city = best_way_to(&shortest, city, set).1;
        set ^= 1 << city;
        tour.push(city);
    }
    tour
}

#[cfg(test)]
mod tests {
    use super::super::cities::{Cities, Route};
    use super::*;

    fn least_of_all_orders(cities: &Cities, order: &mut [usize], fixed: usize) -> f64 {
        let lengths = (fixed..order.len()).map(|next| {
            order.swap(fixed, next);
            let length = least_of_all_orders(cities, order, fixed + 1);
            order.swap(fixed, next);
            length
        });
        lengths.reduce(f64::min).unwrap_or_else(|| cities.length(order))
    }

    #[test]
    fn no_order_of_the_cities_is_shorter() {
        for (count, side) in (0..8).flat_map(|count| [(count, 4), (count, 1000)]) {
            for route in [Route::OpenPath, Route::ClosedTour] {
                let cities = Cities::on_lattice(count, side, route, 5);
                let graph = Graph::new(&cities);
                let answer = graph.answer(shortest_tour(&graph));
                assert_eq!(answer.len(), count);
                let least = least_of_all_orders(&cities, &mut Vec::from_iter(0..count), 0);
                assert!((cities.length(&answer) - least).abs() < 1e-6);
            }
        }
    }
}
