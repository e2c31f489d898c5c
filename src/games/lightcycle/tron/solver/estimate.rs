//! Guesses at how hard a position is to prove won or lost. They only order the search: a bad guess
//! costs time, and never changes a result.
//!
//! Two small networks look at the [features]. One gives the log-odds that the mover wins, and the other the logarithm
//! of the nodes that a proof takes. `fit.rs` makes their weights.

use std::sync::LazyLock;

use super::cells::Word;
use super::features::{self, FEATURES, Features, RecentBounds};
use super::geometry::Geometry;
use super::plain::Plain;
use super::position::Position;
use super::search::Proof;
use crate::engine::learn::Block;
use crate::games::lightcycle::Simd;

/// The hidden units of the first network's two layers. The second has one layer, as narrow.
pub const WIDE: usize = 32;
pub const NARROW: usize = 16;

/// Each network's parameters, in the order of [`Network::parameters`](crate::engine::learn::Network::parameters).
pub type Weights = [Vec<f32>; 2];

static WEIGHTS: LazyLock<Weights> =
    LazyLock::new(|| serde_json::from_str(include_str!("weights.json")).expect("the bundled weights are valid"));

/// A cost is the nodes to this power, over the result's probability to the second. Both are far above 1, so that the
/// search stays with a promising move although it turns out harder than it looked, as nearly all do.
const NODES_POWER: f32 = 2.0;
const SURPRISE_POWER: f32 = 10.0;

/// The networks know nothing of powerups. With those their log-odds count for less, and armor adds to them.
const TRUST_WITH_POWERUPS: f32 = 0.4;
const ARMOR_LOG_ODDS: f32 = 1.0;
/// Keeps sums of costs far from overflow.
const MAX_LOG_COST: f32 = 75.0;

/// For the player who chooses.
#[derive(Clone, Copy)]
pub struct Estimate {
    pub log_odds: f32,
    pub log_nodes: f32,
}

impl Estimate {
    pub fn of<G: Geometry>(geometry: &G, bounds: &mut RecentBounds, position: &Position<G::Word>) -> Self {
        let plain = match position {
            Position::Plain(plain) => *plain,
            Position::Powered(powered) => Plain { open: powered.open, heads: powered.heads_in_turn() },
        };
        // Each copy lengthens the build, and only the smallest geometry is used much.
        let simd = if const { G::Word::BITS == 64 } { Some(Simd::best()) } else { None };
        let mut estimate = Simd::call(
            simd,
            #[inline(always)]
            || Self::from_networks(&WEIGHTS, &features::measure(geometry, bounds, &plain)),
        );
        if let Position::Powered(powered) = position {
            let [own, other] = powered.cycles_in_turn().map(|cycle| f32::from(cycle.armor));
            let log_odds = TRUST_WITH_POWERUPS * estimate.log_odds + ARMOR_LOG_ODDS * (own - other);
            estimate.log_odds = if powered.chooser() == powered.mover { log_odds } else { -log_odds };
        }
        estimate
    }

    #[inline(always)]
    pub fn from_networks([odds, nodes]: &Weights, features: &Features) -> Self {
        let (wide, odds) = layer::<FEATURES, WIDE>(odds, features);
        Self { log_odds: output(layer(odds, &wide)), log_nodes: output(layer(nodes, features)) }
    }

    #[inline(always)]
    pub fn costs(self) -> Proof {
        let cost = |log_odds: f32| {
            // Close to minus the logarithm of the probability, and cheaper.
            let surprise = 0.5 * ((log_odds * log_odds + 2.0).sqrt() - log_odds);
            let log_cost = NODES_POWER * self.log_nodes.max(0.0) + SURPRISE_POWER * surprise;
            // The bits of a float are close to its logarithm.
            f32::from_bits((log_cost.min(MAX_LOG_COST) * std::f32::consts::LOG2_E * 8_388_608.0) as u32 + (127 << 23))
        };
        Proof { win: cost(self.log_odds), loss: cost(-self.log_odds) }
    }
}

/// The units of the layer that `parameters` begin with, and the parameters that follow.
#[inline(always)]
fn layer<'a, const INPUTS: usize, const UNITS: usize>(
    parameters: &'a [f32],
    inputs: &[f32; INPUTS],
) -> ([f32; UNITS], &'a [f32]) {
    let (own, rest) = parameters.split_at((INPUTS + 1) * UNITS);
    let rows = own.as_chunks::<UNITS>().0;
    let mut sums = rows[INPUTS];
    for (row, input) in rows.iter().zip(inputs) {
        for unit in 0..UNITS {
            sums[unit] += row[unit] * input;
        }
    }
    for sum in &mut sums {
        *sum = if *sum > 0.0 { *sum } else { 0.0 };
    }
    (sums, rest)
}

#[inline(always)]
fn output((units, parameters): ([f32; NARROW], &[f32])) -> f32 {
    let (weights, bias) = parameters.split_first_chunk().expect("the last layer follows");
    Block(units).times(Block(*weights)).sum() + bias[0]
}
