//! Random cities on the contest's map.

use super::MAX_CITIES;
use super::cities::{Cities, Route};
use crate::engine::Generator;
use crate::engine::scene::Point;
use crate::{Kind, Param, Params, Result, Rng};

/// Coordinates are below this.
const SIDE: f64 = 30_000.0;
/// They have four decimals, so that instances are short as text.
const STEPS_PER_UNIT: f64 = 1e4;

pub fn families() -> Vec<Kind> {
    let shared = [
        Param::int("cities", 0..=MAX_CITIES as i64, "Number of cities").or(1000),
        Param::flag("closed", "A closed tour with rounded edges, as in TSPLIB, in place of an open path").or(false),
    ];
    let clustered = [
        Param::int("clusters", 1..=MAX_CITIES as i64, "Number of clusters").or(10),
        Param::float("spread", 0.0..=1.0, "Standard deviation of a cluster, as a share of the map's side").or(0.03),
    ];
    vec![
        Kind::new("uniform", "Cities anywhere on the map", shared.clone()),
        Kind::new("clustered", "Cities around random centres", [shared, clustered].concat()),
    ]
}

pub struct CityGenerator {
    cities: usize,
    route: Route,
    /// 0 for uniform cities.
    clusters: usize,
    spread: f64,
}

impl CityGenerator {
    pub fn new(family: &str, options: &Params) -> Result<Self> {
        let (clusters, spread) = match Kind::find(&families(), "family", family)?.name {
            "uniform" => (0, 0.0),
            _ => (options.count("clusters"), options.float("spread")),
        };
        let route = if options.flag("closed") { Route::ClosedTour } else { Route::OpenPath };
        Ok(Self { cities: options.count("cities"), route, clusters, spread })
    }

    /// Drawn again while it is off the map, so that no cities pile up along the border.
    fn around(&self, centre: f64, rng: &mut Rng) -> f64 {
        loop {
            let share = centre + self.spread * rng.normal();
            if (0.0..1.0).contains(&share) {
                return share;
            }
        }
    }
}

impl Generator<Cities> for CityGenerator {
    fn draw(&self, rng: &mut Rng) -> Result<Cities> {
        let anywhere = |rng: &mut Rng| [rng.unit(), rng.unit()];
        let centres: Vec<Point> = (0..self.clusters).map(|_| anywhere(rng)).collect();
        let shares = (0..self.cities).map(|_| match rng.pick(&centres) {
            Some(centre) => centre.map(|centre| self.around(centre, rng)),
            None => anywhere(rng),
        });
        let points = shares.map(|point| point.map(|share| (share * SIDE * STEPS_PER_UNIT).floor() / STEPS_PER_UNIT));
        Ok(Cities::new(points.collect(), self.route))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn cities_stay_on_the_map_and_clusters_leave_most_of_it_empty() {
        let tiles_used = |clusters, spread| {
            let scatter = CityGenerator { cities: 2000, route: Route::OpenPath, clusters, spread };
            let points = scatter.draw(&mut Rng::seeded(1)).unwrap().points;
            assert!(points.as_flattened().iter().all(|x| (0.0..SIDE).contains(x)));
            points.iter().map(|point| point.map(|x| (10.0 * x / SIDE) as u8)).collect::<BTreeSet<_>>().len()
        };
        assert_eq!((tiles_used(0, 0.0), tiles_used(3, 1.0)), (100, 100));
        assert!(tiles_used(3, 0.03) < 30);
    }
}
