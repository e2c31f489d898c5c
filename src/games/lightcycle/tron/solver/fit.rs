//! Fits the networks of [`Estimate`] to the solver's own results. To make new weights:
//!
//! ```text
//! LAB_SOLVER_FIT_MAPS=2500 cargo test --release --lib solver::fit -- --ignored
//! ```
//!
//! The samples are positions that a search on a generated map looked at, each solved again from nothing.

use super::cells::Vertex;
use super::estimate::{Estimate, NARROW, WIDE, Weights};
use super::features::{self, FEATURES, Features, RecentBounds};
use super::memory::Tables;
use super::plain::Plain;
use super::position::Position;
use super::rectangle::Small;
use super::search::{Proof, Search};
use crate::Rng;
use crate::engine::learn::{Activations, Adam, Network};
use crate::engine::{Budget, Meter};

const NODES: u64 = 50_000;
const TABLE_BYTES: usize = 64 << 20;
/// The samples from one search, by the logarithm of their estimated nodes. Hard ones take long, and teach most.
const SAMPLES: [usize; 11] = [20, 40, 50, 50, 40, 30, 20, 12, 8, 5, 8];
const BATCH: usize = 256;
const EPOCHS: usize = 25;
const RATE: f32 = 0.006;

pub struct Sample {
    pub position: Plain<u64>,
    /// That the mover wins.
    pub chance: f32,
    pub log_nodes: f32,
}

fn search(tables: &Tables<u64>, position: &Position<u64>, nodes: u64) -> (Proof, u64) {
    let (geometry, mut meter) = (Small::new(), Meter::new(Budget::Nodes(nodes)));
    Search::new(&geometry, tables, None, &mut meter).prove(position);
    (Proof::of(&geometry, tables, position), meter.nodes())
}

/// Plays some likely moves from two opposite cells of `map`, and samples a search from there.
pub fn sample_map(map: Plain<u64>, rng: &mut Rng, samples: &mut Vec<Sample>) {
    let (geometry, tables) = (Small::new(), Tables::new(TABLE_BYTES));
    let cells = map.open.with(map.heads[0]).with(map.heads[1]);
    let head = *rng.pick(&cells.iter().filter(|cell| cell.0 < 60).collect::<Vec<_>>()).unwrap();
    let heads = [head, Vertex(120 - head.0)];
    let mut position = Position::Plain(Plain::new(&geometry, cells.without(heads[0]).without(heads[1]), heads));
    for _ in 0..rng.below(24) {
        if search(&tables, &position, NODES / 16).0.result().is_some() {
            break;
        }
        let children = position.choices(&geometry).iter().map(|to| {
            let (next, same_player) = position.after(&geometry, to);
            let proof = Proof::of(&geometry, &tables, &next).for_parent(same_player);
            (libm::logf(proof.win / proof.loss) + 15.0 * rng.unit() as f32, next)
        });
        position = children.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap().1;
    }
    search(&tables, &position, NODES);

    let (mut seen, mut wanted) = (tables.plain_positions(), SAMPLES);
    rng.shuffle(&mut seen);
    for plain in seen.into_iter().take(4000) {
        let position = Position::Plain(plain);
        let guess = Estimate::of(&geometry, &mut RecentBounds::default(), &position).log_nodes;
        let wanted = &mut wanted[(guess as usize).min(SAMPLES.len() - 1)];
        if *wanted > 0 {
            *wanted -= 1;
            let (proof, nodes) = search(&Tables::new(TABLE_BYTES), &position, NODES);
            let mut sample =
                Sample { position: plain, chance: f32::from(proof.win == 0.0), log_nodes: libm::logf(nodes as f32) };
            if proof.result().is_none() {
                // What the search has found so far stands in for the result.
                let [win, loss] = [proof.win, proof.loss].map(libm::logf);
                sample.chance = 1.0 / (1.0 + libm::expf(0.15 * (win - loss)));
                sample.log_nodes = (0.45 * win.min(loss)).max(sample.log_nodes + 0.7);
            }
            samples.push(sample);
        }
    }
}

pub fn features(sample: &Sample) -> Features {
    features::measure(&Small::new(), &mut RecentBounds::default(), &sample.position)
}

pub fn fit(samples: &[Sample], rng: &mut Rng) -> Weights {
    let mut samples: Vec<_> = samples.iter().map(|sample| (features(sample), sample)).collect();
    [(true, &[WIDE, NARROW][..]), (false, &[NARROW])].map(|(is_odds, widths)| {
        let mut network = Network::new(FEATURES, &[], widths, rng);
        let (mut adam, mut gradient) = (Adam::new(&network, RATE), network.zeroed());
        let mut activations = Activations::default();
        for epoch in 0..EPOCHS {
            adam.rate = RATE * (1.0 - epoch as f32 / EPOCHS as f32);
            rng.shuffle(&mut samples);
            for batch in samples.chunks(BATCH) {
                for (features, sample) in batch {
                    let guess = network.forward(features, &mut activations);
                    let slope = if is_odds {
                        1.0 / (1.0 + libm::expf(-guess)) - sample.chance
                    } else {
                        guess - sample.log_nodes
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
#[ignore = "takes a while"]
fn fitted_networks_predict_the_winners_of_other_maps() {
    use super::extract::Extract;
    use crate::Params;
    use crate::engine::Generator;
    use crate::games::lightcycle::{generate, samples};

    let asked = std::env::var("LAB_SOLVER_FIT_MAPS").ok().map(|count| count.parse().unwrap());
    let maps = |family, params: Params, count| {
        generate::MapGenerator::new(family, &params.with("powerups", 0)).unwrap().set(5, count).unwrap()
    };
    let (mut rng, mut all, count) = (Rng::seeded(1), Vec::new(), asked.unwrap_or(30));
    let open = maps("scatter", Params::default().with("density", 0.03), count / 3);
    for map in open.into_iter().chain(maps("secret", Params::default(), count - count / 3)) {
        let (geometry, extract) = (Small::new(), Extract::new(&samples::start(map)));
        if let Position::Plain(plain) =
            extract.position(&geometry, extract.origin(Small::CORNER).unwrap()).simplified(&geometry)
        {
            sample_map(plain, &mut rng, &mut all);
        }
    }
    let (training, held_out) = all.split_at(all.len() * 9 / 10);
    let weights = fit(training, &mut rng);
    let is_right = |sample: &&Sample| {
        (sample.chance > 0.5) == (Estimate::from_networks(&weights, &features(sample)).log_odds > 0.0)
    };
    assert!(held_out.iter().filter(is_right).count() * 4 > held_out.len() * 3);
    if asked.is_some() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/src/games/lightcycle/tron/solver/weights.json");
        std::fs::write(path, serde_json::to_string(&weights).unwrap() + "\n").unwrap();
    }
}
