//! Both methods on a noisy hill whose top is known.

use super::*;
use crate::spec::TunedRange;

const TOP: [f64; 3] = [0.7, 3.0, 20.0];
const BATCHES: u64 = 50_000;

/// A win rate of 70% at the top and about 40% at the start, measured with the noise of real pairs.
struct Hill {
    scale: f64,
    noise: Rng,
    batches: u64,
}

fn height(values: &[Value]) -> f64 {
    let [share, depth, weight] = [0, 1, 2].map(|index| values[index].as_float().unwrap());
    let distances = [share - TOP[0], (depth - TOP[1]) / 8.0, libm::log10(weight / TOP[2]) / 4.0];
    0.7 - 0.3 * distances.iter().map(|distance| distance * distance).sum::<f64>()
}

impl Scorer for Hill {
    fn play(&mut self, candidates: &[Vec<Value>], batches: u64) -> Result<Vec<f64>> {
        assert!(batches > 0);
        self.batches += batches * candidates.len() as u64;
        let mut measure = |values| height(values) + 0.35 * self.noise.normal() / (batches as f64).sqrt();
        Ok(candidates.iter().map(|values| self.scale * measure(values)).collect())
    }
}

fn climb(method: TuneMethod, batches: u64, scale: f64, seed: u64) -> f64 {
    let ranges = [
        TunedRange::Numbers { from: 0.0, to: 1.0, whole: false, log: false },
        TunedRange::Numbers { from: 1.0, to: 9.0, whole: true, log: false },
        TunedRange::Numbers { from: 0.01, to: 100.0, whole: false, log: true },
    ];
    let start: [Value; 3] = [0.1.into(), 8.into(), 0.1.into()];
    let space = SearchSpace::new(ranges.iter().zip(start.iter().map(Some)));
    let mut hill = Hill { scale, noise: Rng::seeded(seed), batches: 0 };
    let best = run_method(method, &space, batches, 2, seed, &mut hill).unwrap();
    assert!(hill.batches <= batches && hill.batches + 2 >= batches, "{} of {batches} batches", hill.batches);
    height(&best)
}

#[test]
fn both_methods_climb_to_within_two_points_of_the_top_at_any_scale() {
    for (method, scale) in [(TuneMethod::Spsa, 1.0), (TuneMethod::Spsa, 1e5), (TuneMethod::Halving, 1.0)] {
        let mean = (0..20).map(|seed| climb(method, BATCHES, scale, seed)).sum::<f64>() / 20.0;
        assert!(mean > 0.68, "{method:?} reached {mean}");
    }
}

#[test]
fn every_budget_from_the_least_is_used_and_never_exceeded() {
    for extra in 0..500 {
        climb(TuneMethod::Spsa, spsa::MIN_BATCHES + extra, 1.0, extra);
        climb(TuneMethod::Halving, halving::MIN_BATCHES + extra, 1.0, extra);
    }
}

/// Depth 1 beats depth 2, and depth 3 beats both.
struct EvenDepthsAreWeak;

impl Scorer for EvenDepthsAreWeak {
    fn play(&mut self, candidates: &[Vec<Value>], _batches: u64) -> Result<Vec<f64>> {
        let score = |values: &Vec<Value>| {
            [0.4, 0.3, 0.6, 0.5][values[0].as_int().unwrap() as usize - 1] + values[1].as_float().unwrap() / 10.0
        };
        Ok(candidates.iter().map(score).collect())
    }
}

#[test]
fn spsa_tries_every_value_of_a_small_whole_range_and_climbs_the_others() {
    let ranges = [(1.0, 4.0, true), (0.0, 1.0, false)].map(|(from, to, whole)| TunedRange::Numbers {
        from,
        to,
        whole,
        log: false,
    });
    let start: [Value; 2] = [1.into(), 0.2.into()];
    let space = SearchSpace::new(ranges.iter().zip(start.iter().map(Some)));
    let best = run_method(TuneMethod::Spsa, &space, 1000, 2, 0, &mut EvenDepthsAreWeak).unwrap();
    assert!(best[0] == Value::Int(3) && best[1].as_float().unwrap() > 0.8, "{best:?}");
}
