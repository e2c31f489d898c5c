//! Fits the networks of [`estimate`] to the solver's own results. To make new weights:
//!
//! ```text
//! LAB_SOLVER_FIT_MAPS=2000 cargo test --release --lib solver::fit -- --ignored
//! ```
//!
//! The samples are positions that a search on a generated map looked at, each solved again from nothing.

use super::estimate::{self, FEATURES, Features, WIDTHS, Weights};
use super::extract::Extract;
use super::plain::Plain;
use super::position::Position;
use super::rectangle::Small;
use super::search::{Node, Search, Tables};
use crate::engine::learn::{Activations, Adam, Network};
use crate::engine::{Budget, Generator, Meter};
use crate::games::lightcycle::{generate, samples};
use crate::{Params, Rng};

const NODES: u64 = 20_000;
const TABLE_BYTES: usize = 64 << 20;
const BATCH: usize = 128;
const EPOCHS: usize = 40;
const RATE: f32 = 0.01;

pub struct Sample {
    pub features: Features,
    /// `None` if it was not solved.
    pub won: Option<bool>,
    pub log_nodes: f32,
}

/// Plays one game from `position` as a search would: the likely winner takes its cheapest move, and
/// the likely loser any. Each position that either could have chosen is a sample.
pub fn sample_game(mut position: Position<u64>, rng: &mut Rng, samples: &mut Vec<Sample>) {
    let (geometry, guide) = (Small::new(), Tables::new(TABLE_BYTES));
    loop {
        Search::new(&geometry, &guide, None, &mut Meter::new(Budget::Nodes(NODES / 10))).prove(&position);
        let proof = |position: &Position<u64>| Node::new(&geometry, &guide, *position).proof;
        let children: Vec<_> = position.choices(&geometry).iter().map(|to| position.after(&geometry, to).0).collect();
        let solved: Vec<_> = children.iter().filter_map(|child| sample(&geometry, child)).collect();
        let trivial = solved.iter().all(|sample| sample.log_nodes < 1.0);
        samples.extend(solved.into_iter().filter(|sample| sample.won.is_some() || rng.chance(0.3)));
        let winning = proof(&position).win < proof(&position).loss;
        let cheapest = children.iter().min_by_key(|child| proof(child).loss);
        match if winning && rng.chance(0.8) { cheapest } else { rng.pick(&children) } {
            Some(&next) if !trivial => position = next,
            _ => return,
        }
    }
}

fn sample(geometry: &Small, position: &Position<u64>) -> Option<Sample> {
    let Position::Plain(plain @ Plain { .. }) = position else { return None };
    let mut meter = Meter::new(Budget::Nodes(NODES));
    let won = Search::new(geometry, &Tables::new(TABLE_BYTES), None, &mut meter).prove(position);
    // An unsolved position would have taken a few times the budget.
    let log_nodes = libm::logf(meter.nodes() as f32) + f32::from(won.is_none());
    (meter.nodes() > 0).then(|| Sample { features: estimate::features(geometry, plain), won, log_nodes })
}

pub fn fit(samples: &[Sample], rng: &mut Rng) -> Weights {
    std::array::from_fn(|output| {
        let relevant = |sample: &&Sample| output == 0 || sample.won != Some(output == 2);
        let mut samples: Vec<&Sample> = samples.iter().filter(relevant).collect();
        let mut network = Network::new(FEATURES, &[], &[WIDTHS[output]], rng);
        let (mut adam, mut gradient) = (Adam::new(&network, RATE), network.zeroed());
        let mut activations = Activations::default();
        for epoch in 0..EPOCHS {
            adam.rate = RATE * (1.0 - epoch as f32 / EPOCHS as f32);
            rng.shuffle(&mut samples);
            for batch in samples.chunks(BATCH) {
                for sample in batch {
                    let guess = network.forward(&sample.features, &mut activations);
                    let chance = 1.0 / (1.0 + libm::expf(-guess));
                    let slope = match (output, sample.won) {
                        (0, Some(won)) => chance - f32::from(won),
                        // What is hard to solve is probably close.
                        (0, None) => 0.5 * (chance - 0.5),
                        (_, Some(_)) => guess - sample.log_nodes,
                        (_, None) => 0.5 * (guess - sample.log_nodes),
                    };
                    network.backward(&activations, slope / BATCH as f32, &mut gradient);
                }
                adam.step(&mut network, &mut gradient);
            }
        }
        network.parameters().map(|parameter| (parameter * 1e4).round() / 1e4).collect()
    })
}

#[test]
#[ignore = "takes a minute"]
fn fitted_networks_predict_the_winners_of_other_maps() {
    let asked = std::env::var("LAB_SOLVER_FIT_MAPS").ok().map(|count| count.parse().unwrap());
    let generator = generate::MapGenerator::new("secret", &Params::default().with("powerups", 0)).unwrap();
    let (mut rng, mut all) = (Rng::seeded(1), Vec::new());
    for map in generator.set(5, asked.unwrap_or(60)).unwrap() {
        let (geometry, extract) = (Small::new(), Extract::new(&samples::start(map)));
        let start = extract.position(&geometry, extract.origin(Small::CORNER).unwrap());
        sample_game(start.simplified(&geometry), &mut rng, &mut all);
    }
    let (training, held_out) = all.split_at(all.len() * 9 / 10);
    let weights = fit(training, &mut rng);
    let right = |sample: &Sample| Some(sample.won? == (estimate::outputs(&weights, &sample.features)[0] > 0.0));
    let right: Vec<bool> = held_out.iter().filter_map(right).collect();
    assert!(right.iter().filter(|&&right| right).count() * 4 > right.len() * 3);
    if asked.is_some() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/src/games/lightcycle/tron/solver/weights.json");
        std::fs::write(path, serde_json::to_string(&weights).unwrap() + "\n").unwrap();
    }
}
