//! The plot of a route.

use super::cities::{Cities, Route};
use crate::engine::Player;
use crate::engine::scene::{Dot, GraphPicture, Ink, Picture, Polyline, Scene};

/// More dots than this would hide the route.
const MOST_DOTS: usize = 2000;
/// Indices that a terminal shows.
const LISTED: usize = 20;

pub fn route(cities: &Cities, order: &[usize]) -> Scene {
    let dot = |city: &usize, ink, label| Dot { at: cities.points[*city], ink, label };
    let marked = if order.len() <= MOST_DOTS { order } else { &[] };
    let mut dots: Vec<Dot> = marked.iter().map(|city| dot(city, Ink::Wall, String::new())).collect();
    if cities.route == Route::OpenPath {
        let ends = [("A", order.first()), ("B", order.last())].into_iter();
        dots.extend(ends.filter_map(|(label, city)| Some(dot(city?, Ink::Piece(Player::Two), label.into()))));
    }
    let line = Polyline { points: cities.stops(order).collect(), ink: Ink::Piece(Player::One), label: String::new() };
    let listed = order.iter().take(LISTED).map(usize::to_string).chain((order.len() > LISTED).then(|| "...".into()));
    let what = if cities.route == Route::OpenPath { "path" } else { "tour" };
    Scene {
        caption: format!("{what} through {} cities: length {}", order.len(), cities.length_text(order)),
        key: Vec::new(),
        picture: Picture::Graph(GraphPicture {
            lines: vec![line],
            dots,
            text: vec![listed.collect::<Vec<_>>().join(" ")],
        }),
    }
}
