//! An instance as the solvers see it: always a closed tour, with whole-number costs so that no
//! search can cycle on rounding errors.
//!
//! An open path is a tour through one more city, the *joint*, which is at no distance from any other.

use super::cities::{Cities, Route, squared_distance};
use super::exact;
use super::kd_tree::{BoundingBox, KdTree};
use crate::engine::scene::Point;

pub type Cost = i64;

/// The side of an open path's map in units of cost: twelve digits, and room to add up any route.
const RESOLUTION: f64 = (1u64 << 40) as f64;

pub struct Graph {
    /// Its points are the cities other than the joint, in units of cost.
    pub tree: KdTree,
    pub route: Route,
    /// Units of cost in one of length.
    pub scale: f64,
    /// The instance's indices behind each city. Duplicates are merged, as they would crowd out every true neighbour.
    merged: Vec<Vec<usize>>,
}

impl Graph {
    pub fn new(cities: &Cities) -> Self {
        let bounds = BoundingBox::around(cities.points.iter().copied());
        let scale = match cities.route {
            Route::OpenPath => RESOLUTION / bounds.side(0).max(bounds.side(1)).max(f64::EPSILON),
            Route::ClosedTour => 1.0,
        };
        let mut indices: Vec<usize> = (0..cities.points.len()).collect();
        indices.sort_by_key(|&index| cities.points[index].map(f64::to_bits));
        // With rounded edges, a second call at one point can pay, and the exact solver should find that.
        let merges = indices.len() > exact::MAX_CITIES;
        let groups = indices.chunk_by(|&a, &b| merges && cities.points[a] == cities.points[b]);
        let mut items: Vec<_> =
            groups.map(|group| (cities.points[group[0]].map(|x| x * scale), group.to_vec())).collect();
        let tree = KdTree::arrange(&mut items);
        Self { tree, route: cities.route, scale, merged: items.into_iter().map(|item| item.1).collect() }
    }

    /// The cities other than the joint. They are numbered first.
    #[inline]
    pub fn places(&self) -> usize {
        self.tree.points.len()
    }

    #[inline]
    pub fn joint(&self) -> Option<usize> {
        (self.route == Route::OpenPath).then_some(self.places())
    }

    pub fn size(&self) -> usize {
        self.places() + usize::from(self.joint().is_some())
    }

    #[inline]
    pub fn cost(&self, a: usize, b: usize) -> Cost {
        match (self.tree.points.get(a), self.tree.points.get(b)) {
            (Some(&a), Some(&b)) => cost_of(squared_distance(a, b)),
            _ => 0,
        }
    }

    #[inline]
    pub fn point(&self, place: usize) -> Point {
        self.tree.points[place]
    }

    /// The place of the instance's city 0.
    pub fn first_city(&self) -> usize {
        self.merged.iter().position(|indices| indices.contains(&0)).expect("there is a city")
    }

    pub fn length(&self, tour: &[usize]) -> Cost {
        tour.iter().zip(tour.iter().cycle().skip(1)).map(|(&a, &b)| self.cost(a, b)).sum()
    }

    /// The instance's indices along `tour`, which is cut open at the joint.
    pub fn answer(&self, mut tour: Vec<usize>) -> Vec<usize> {
        if let Some(joint) = tour.iter().position(|&city| Some(city) == self.joint()) {
            tour.rotate_left(joint + 1);
            tour.pop();
        }
        tour.iter().flat_map(|&place| &self.merged[place]).copied().collect()
    }
}

#[inline]
pub fn cost_of(squared_distance: f64) -> Cost {
    (squared_distance.sqrt() + 0.5) as Cost
}
