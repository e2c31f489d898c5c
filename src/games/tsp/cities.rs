//! An instance, and the length of a route through it as the checker measures it.

use std::sync::OnceLock;

use crate::engine::scene::Point;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// In real Euclidean length, from any city to any other.
    OpenPath,
    /// With each edge rounded to the nearest whole number.
    ClosedTour,
}

#[derive(Debug)]
pub struct Cities {
    pub points: Vec<Point>,
    pub route: Route,
    /// Worked out once for all the answers that are compared with it.
    pub lower_bound: OnceLock<f64>,
}

impl Cities {
    pub fn new(points: Vec<Point>, route: Route) -> Self {
        Self { points, route, lower_bound: OnceLock::new() }
    }

    /// The points along `order`; a tour ends where it began.
    pub fn stops<'a>(&'a self, order: &'a [usize]) -> impl Iterator<Item = Point> + 'a {
        let home = order.first().filter(|_| self.route == Route::ClosedTour);
        order.iter().chain(home).map(|&city| self.points[city])
    }

    pub fn length(&self, order: &[usize]) -> f64 {
        let edges = self.stops(order).zip(self.stops(order).skip(1)).map(|(a, b)| squared_distance(a, b).sqrt());
        edges.fold(0.0, |sum, edge| sum + if self.route == Route::ClosedTour { (edge + 0.5).floor() } else { edge })
    }

    pub fn length_text(&self, order: &[usize]) -> String {
        let decimals = if self.route == Route::ClosedTour { 0 } else { 6 };
        format!("{:.decimals$}", self.length(order))
    }
}

#[inline]
pub fn squared_distance(a: Point, b: Point) -> f64 {
    let (dx, dy) = (a[0] - b[0], a[1] - b[1]);
    dx * dx + dy * dy
}

#[cfg(test)]
impl Cities {
    /// Uniform on a `side` by `side` lattice: a small one gives ties, duplicates and lines.
    pub fn on_lattice(count: usize, side: usize, route: Route, seed: u64) -> Self {
        let mut rng = crate::random::Rng::seeded(seed);
        Self::new((0..count).map(|_| [rng.below(side) as f64, rng.below(side) as f64]).collect(), route)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_open_and_real_and_a_tour_closed_and_rounded() {
        let length = |route| Cities::new(vec![[0.0, 0.0], [2.5, 0.0], [2.5, 1.25]], route).length_text(&[0, 1, 2]);
        assert_eq!(length(Route::OpenPath), "3.750000");
        assert_eq!(length(Route::ClosedTour), "7");
        assert_eq!(Cities::new(Vec::new(), Route::ClosedTour).length_text(&[]), "0");
    }
}
