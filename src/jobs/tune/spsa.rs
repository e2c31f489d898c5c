//! Simultaneous perturbation stochastic approximation (Spall): each round nudges every parameter at
//! once, plays the nudge against its opposite on the same starts, and steps towards the better.

use super::space::{self, SearchSpace};
use super::{Scorer, halving};
use crate::spec::TunedRange;
use crate::{Result, Rng, Value};

pub const MIN_BATCHES: u64 = 2 * 10;
const MAX_ROUNDS: u64 = 200;
/// The first nudge, as a share of each range.
const NUDGE: f64 = 0.2;
/// Divided by the root of the number of rounds, the first step. Noise alone then drifts about a
/// third of a range, however many rounds there are.
const STEP: f64 = 0.7;
/// Spall's exponents for the decay of nudges and steps.
const NUDGE_DECAY: f64 = 0.101;
const STEP_DECAY: f64 = 0.602;
/// The share of the rounds over which steps stay large.
const STABILITY: f64 = 0.1;
/// How fast the typical size of a difference forgets old rounds.
const FORGETTING: f64 = 0.1;

pub fn search(space: &SearchSpace, mut batches: u64, rng: &mut Rng, scorer: &mut impl Scorer) -> Result<Vec<Value>> {
    // A few whole numbers need have no slope: an even depth may be worse than both its neighbours.
    // So each such key first has all its values tried, in its share of the games, and then stays fixed.
    let (mut space, share) = (space.clone(), (batches - MIN_BATCHES) / space.ranges.len() as u64);
    for key in 0..space.ranges.len() {
        let Some(values) =
            space.ranges[key].few_values().filter(|values| halving::fewest_batches(values.len()) <= share)
        else {
            continue;
        };
        let start = space.values(&space.start);
        let with = |value: Value| [&start[..key], &[value], &start[key + 1..]].concat();
        let (best, left) = halving::best_of(values.into_iter().map(with).collect(), share, scorer)?;
        space.ranges[key] = TunedRange::Choices(vec![best[key].clone()]);
        batches -= share - left;
    }
    climb(&space, batches, rng, scorer)
}

/// The mean position of the second half of the rounds, which averages their noise away.
fn climb(space: &SearchSpace, batches: u64, rng: &mut Rng, scorer: &mut impl Scorer) -> Result<Vec<Value>> {
    let rounds = (batches / 2).min(MAX_ROUNDS);
    let mut centre = space.start.clone();
    let mut settled = vec![0.0; centre.len()];
    let mut mean_square = 0.0;
    for round in 0..rounds {
        let time = round as f64;
        let signs: Vec<f64> = centre.iter().map(|_| if rng.chance(0.5) { 1.0 } else { -1.0 }).collect();
        let nudge = NUDGE / libm::pow(time + 1.0, NUDGE_DECAY);
        let sides = [1.0, -1.0].map(|side| nudged(space, &centre, &signs, side * nudge));
        let share = (batches / 2 + round) / rounds;
        let scores = scorer.play(&sides, share)?;
        scorer.note_centre(space.values(&centre));

        // Measured against their own size, win rates and route lengths take the same steps.
        let difference = scores[0] - scores[1];
        mean_square += (difference * difference - mean_square) * FORGETTING.max(1.0 / (time + 1.0));
        let slope = if mean_square > 0.0 { difference / mean_square.sqrt() } else { 0.0 };
        let step = STEP / (rounds as f64).sqrt() / libm::pow(1.0 + time / (STABILITY * rounds as f64), STEP_DECAY);
        for ((at, sign), mean) in centre.iter_mut().zip(&signs).zip(&mut settled) {
            *at = (*at + step * slope * sign).clamp(0.0, 1.0);
            if round >= rounds / 2 {
                *mean += *at / rounds.div_ceil(2) as f64;
            }
        }
    }
    Ok(space.values(&settled))
}

/// A whole number is nudged far enough to become another.
fn nudged(space: &SearchSpace, centre: &[f64], signs: &[f64], nudge: f64) -> Vec<Value> {
    let reach = |range, at| nudge.abs().max(0.6 * space::whole_step(range, at)).copysign(nudge);
    let axes = space.ranges.iter().zip(centre).zip(signs);
    space.values(&axes.map(|((range, &at), sign)| at + sign * reach(range, at)).collect::<Vec<_>>())
}
