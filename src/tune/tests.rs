//! Both methods on a noisy hill whose top is known.

use super::*;
use crate::spec::Span;

const TOP: [f64; 3] = [0.7, 3.0, 20.0];
const HEATS: u64 = 50_000;

/// A win rate of 70% at the top and about 40% at the start, measured with the noise of real pairs.
struct Hill {
    scale: f64,
    noise: Rng,
    heats: u64,
}

fn height(values: &[Value]) -> f64 {
    let [share, depth, weight] = [0, 1, 2].map(|index| values[index].as_float().unwrap());
    let distances = [share - TOP[0], (depth - TOP[1]) / 8.0, libm::log10(weight / TOP[2]) / 4.0];
    0.7 - 0.3 * distances.iter().map(|distance| distance * distance).sum::<f64>()
}

impl Arena for Hill {
    fn play(&mut self, candidates: &[Vec<Value>], heats: u64) -> Result<Vec<f64>> {
        assert!(heats > 0);
        self.heats += heats * candidates.len() as u64;
        let mut measure = |values| height(values) + 0.35 * self.noise.normal() / (heats as f64).sqrt();
        Ok(candidates.iter().map(|values| self.scale * measure(values)).collect())
    }
}

fn climb(method: Method, heats: u64, scale: f64, seed: u64) -> f64 {
    let spans = [
        Span::Numbers { from: 0.0, to: 1.0, whole: false, log: false },
        Span::Numbers { from: 1.0, to: 9.0, whole: true, log: false },
        Span::Numbers { from: 0.01, to: 100.0, whole: false, log: true },
    ];
    let start: [Value; 3] = [0.1.into(), 8.into(), 0.1.into()];
    let space = Space::new(spans.iter().zip(start.iter().map(Some)));
    let mut hill = Hill { scale, noise: Rng::seeded(seed), heats: 0 };
    let best = run_method(method, &space, heats, 2, seed, &mut hill).unwrap();
    assert!(hill.heats <= heats && hill.heats + 2 >= heats, "{} of {heats} heats", hill.heats);
    height(&best)
}

#[test]
fn both_methods_climb_to_within_two_points_of_the_top_at_any_scale() {
    for (method, scale) in [(Method::Spsa, 1.0), (Method::Spsa, 1e5), (Method::Halving, 1.0)] {
        let mean = (0..20).map(|seed| climb(method, HEATS, scale, seed)).sum::<f64>() / 20.0;
        assert!(mean > 0.68, "{method:?} reached {mean}");
    }
}

#[test]
fn every_budget_from_the_least_is_used_and_never_exceeded() {
    for extra in 0..500 {
        climb(Method::Spsa, spsa::MIN_HEATS + extra, 1.0, extra);
        climb(Method::Halving, halving::MIN_HEATS + extra, 1.0, extra);
    }
}
