//! Guesses at how hard a position is to prove won or lost. They only order the search: a bad guess
//! costs time, and never changes a result.
//!
//! Three small networks look at the Voronoi territories. One gives the log-odds that the mover wins,
//! and the others the logarithm of the nodes that prove a win, or a loss. `fit.rs` makes their weights.

use std::sync::LazyLock;

use super::cells::{Cells, Word};
use super::chambers;
use super::geometry::Geometry;
use super::plain::Plain;
use super::position::Position;
use super::search::Proof;

pub const FEATURES: usize = 19;
pub type Features = [f32; FEATURES];
/// The hidden units of each network.
pub const WIDTHS: [usize; 3] = [16, 8, 8];

/// Each network's parameters, in the order of [`Network::parameters`](crate::engine::learn::Network::parameters).
pub type Weights = [Vec<f32>; 3];

pub static WEIGHTS: LazyLock<Weights> =
    LazyLock::new(|| serde_json::from_str(include_str!("weights.json")).expect("the bundled weights are valid"));

/// How strongly an unlikely result raises the cost of proving it.
const SURPRISE_WEIGHT: f32 = 2.0;

/// The networks know nothing of powerups. With those their log-odds count for less, and armor adds to them.
const TRUST_WITH_POWERUPS: f32 = 0.4;
const ARMOR_LOG_ODDS: f32 = 1.0;
/// Keeps sums of costs far from overflow.
const MAX_LOG_COST: f32 = 25.0;

pub fn proof<G: Geometry>(geometry: &G, position: &Position<G::Word>) -> Proof {
    if position.choices(geometry).is_empty() {
        return Proof::LOST;
    }
    match position {
        Position::Plain(plain) => costs(outputs(&WEIGHTS, &features(geometry, plain))),
        Position::Powered(powered) => {
            let cycles = powered.cycles_in_turn();
            let plain = Plain::new(geometry, powered.open, cycles.map(|cycle| cycle.head));
            let [log_odds, win, loss] = outputs(&WEIGHTS, &features(geometry, &plain));
            let armor = f32::from(cycles[0].armor) - f32::from(cycles[1].armor);
            let proof = costs([TRUST_WITH_POWERUPS * log_odds + ARMOR_LOG_ODDS * armor, win, loss]);
            proof.for_parent(powered.chooser() == powered.mover)
        }
    }
}

#[inline(always)]
fn costs([log_odds, win, loss]: [f32; 3]) -> Proof {
    let cost = |log_nodes: f32, log_odds: f32| {
        // Close to minus the logarithm of the probability, and cheaper.
        let surprise = 0.5 * ((log_odds * log_odds + 2.0).sqrt() - log_odds);
        let log_cost = log_nodes.max(0.0) + SURPRISE_WEIGHT * surprise;
        (4.0 * libm::expf(log_cost.min(MAX_LOG_COST))) as u64
    };
    Proof { win: cost(win, log_odds), loss: cost(loss, -log_odds) }
}

#[inline(always)]
pub fn outputs(weights: &Weights, features: &Features) -> [f32; 3] {
    [
        output::<{ WIDTHS[0] }>(&weights[0], features),
        output::<{ WIDTHS[1] }>(&weights[1], features),
        output::<{ WIDTHS[2] }>(&weights[2], features),
    ]
}

#[inline(always)]
fn output<const WIDTH: usize>(parameters: &[f32], features: &Features) -> f32 {
    let (rows, bias) = parameters.as_chunks::<WIDTH>();
    let (mut hidden, last) = (rows[FEATURES], rows[FEATURES + 1]);
    for (row, feature) in rows.iter().zip(features) {
        hidden = std::array::from_fn(|unit| hidden[unit] + row[unit] * feature);
    }
    bias[0] + hidden.iter().zip(last).map(|(unit, weight)| unit.max(0.0) * weight).sum::<f32>()
}

#[inline(always)]
pub fn features<G: Geometry>(geometry: &G, position: &Plain<G::Word>) -> Features {
    let Plain { open, heads: [head, opponent] } = *position;
    let [own, other] = position.territories(geometry);
    let own_front = geometry.neighbours(other.with(opponent)) & own;
    let measure = |cells: Cells<G::Word>, front: Cells<G::Word>, head| {
        [
            cells.count(),
            chambers::bound(geometry, cells, head),
            geometry.edges(cells),
            geometry.narrows(cells.with(head)).count(),
            front.count(),
            geometry.exits(open, head).count(),
        ]
    };
    let sides = [measure(own, own_front, head), measure(other, geometry.neighbours(own) & other, opponent)];
    let [cells, path, edges, narrows, front, exits] = std::array::from_fn(|kind| sides[0][kind] - sides[1][kind]);
    let [all_cells, all_paths, all_edges, all_narrows, all_fronts, all_exits] =
        std::array::from_fn(|kind| sides[0][kind] + sides[1][kind]);

    let (mut seen, mut unseen_front) = (Cells::single(head), own_front);
    let (mut distance, mut nearest, mut farthest, mut stretches) = (0, 0, 0, 0);
    while !unseen_front.is_empty() {
        (seen, distance) = (seen | geometry.neighbours(seen) & own, distance + 1);
        if seen.meets(unseen_front) {
            stretches += i32::from(farthest == 0 || distance > farthest + 1);
            nearest = if nearest == 0 { distance } else { nearest };
            (farthest, unseen_front) = (distance, unseen_front - seen);
        }
    }
    let (at, other_at) = (geometry.coord(head), geometry.coord(opponent));

    // The mover's leads, then totals, then distances. Each is about centred, and has the size that counts as 1.
    let counts = [
        (cells, 8),
        (path, 8),
        (edges - 3 * cells / 2, 4),
        (narrows, 4),
        (front, 2),
        (exits, 1),
        (all_cells - 60, 20),
        (all_paths - all_cells + 10, 8),
        (all_edges - 5 * all_cells / 4, 8),
        (all_narrows - 16, 8),
        (all_fronts - 4, 4),
        (all_exits - 4, 1),
        (path.clamp(-3, 4), 3),
        ((at.0 - other_at.0).abs() + (at.1 - other_at.1).abs() - 8, 4),
        ((head.colour() ^ opponent.colour()) as i32, 1),
        (nearest - 4, 4),
        (farthest - 8, 4),
        (stretches - 1, 1),
        (i32::from(own_front.is_empty()), 1),
    ];
    counts.map(|(count, unit)| count as f32 * (1.0 / unit as f32))
}
