//! Graphs and routes: lines, with dots on top.

use super::colour;
use crate::engine::scene::{GraphPicture, Ink, Point};
use crate::report::image::{Area, Font, Image, Xy, palette};

/// The lower left corner of everything in the graph, and its width and height.
fn extent(graph: &GraphPicture) -> (Point, [f64; 2]) {
    let points = || graph.lines.iter().flat_map(|line| &line.points).chain(graph.dots.iter().map(|dot| &dot.at));
    let edge = |pick: fn(f64, f64) -> f64| [0, 1].map(|axis| points().map(|at| at[axis]).reduce(pick).unwrap_or(0.0));
    let (low, high) = (edge(f64::min), edge(f64::max));
    (low, [high[0] - low[0], high[1] - low[1]])
}

/// The share of a graph's longer side that is left free at each edge.
const BORDER: f64 = 0.05;

pub fn size(graph: &GraphPicture, side: f64) -> Xy {
    let (_, spans) = extent(graph);
    let longest = spans[0].max(spans[1]).max(f64::MIN_POSITIVE);
    spans.map(|span| (side * (2.0 * BORDER + (1.0 - 2.0 * BORDER) * span / longest)).round())
}

pub fn paint(image: &mut Image, graph: &GraphPicture, area: Area) {
    let (low, spans) = extent(graph);
    let side = area.width.max(area.height);
    let inner = area.inset(BORDER * side);
    let longest = spans[0].max(spans[1]).max(f64::MIN_POSITIVE);
    let along = |offset: f64| offset / longest * inner.width.max(inner.height);
    let place = |at: &Point| [inner.left + along(at[0] - low[0]), inner.bottom() - along(at[1] - low[1])];
    // Marks shrink as the graph gets crowded.
    let radius = (0.19 * side / (graph.dots.len().max(1) as f64).sqrt()).min(13.0);
    let font = Font::new(0.95 * radius).centred();

    for line in &graph.lines {
        // Player 2's route is the narrower, so that both show on a shared edge.
        let (width, colour) = match line.ink {
            Ink::Piece(player) | Ink::Trail(player) => ([0.6, 0.3][player] * radius, colour(line.ink)),
            Ink::Empty => (0.12 * radius, palette::BARRIER),
            ink => (0.12 * radius, colour(ink)),
        };
        image.line(line.points.iter().map(place), width.max(0.8), colour);
    }
    for line in graph.lines.iter().filter(|line| !line.label.is_empty() && !line.points.is_empty()) {
        let [from, to] = [(line.points.len() - 1) / 2, line.points.len() / 2].map(|index| place(&line.points[index]));
        let middle = [(from[0] + to[0]) / 2.0, (from[1] + to[1]) / 2.0];
        image.disc(middle, 0.62 * radius, palette::WHITE);
        image.text(&line.label, middle, font, palette::MUTED);
    }
    for dot in &graph.dots {
        let (at, body) = (place(&dot.at), colour(dot.ink));
        if dot.label.is_empty() {
            let plain = matches!(dot.ink, Ink::Empty | Ink::Wall | Ink::Barrier);
            let radius = if plain { (0.35 * radius).max(0.7) } else { (0.55 * radius).max(3.5) };
            image.disc(at, radius, if dot.ink == Ink::Empty { palette::WALL } else { body });
        } else {
            image.disc(at, radius + 1.0, palette::WALL);
            image.disc(at, radius, body);
            let size = font.size * (1.8 * radius / font.width(&dot.label)).min(1.0);
            image.text(&dot.label, at, Font { size, ..font }, palette::legible_on(body));
        }
    }
}
