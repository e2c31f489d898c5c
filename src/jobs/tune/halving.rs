//! Successive halving: many candidates play a few games each, the worse half drops out, and the
//! rest play twice as many. It needs no slope, so it also chooses among lists of values.

use super::Scorer;
use super::space::SearchSpace;
use crate::{Result, Rng, Sort, Value};

pub const MIN_BATCHES: u64 = 2;
const MAX_CANDIDATES: usize = 1024;
/// With fewer games each, the first cut would be a lottery.
const FIRST_GAMES: u64 = 40;

/// `batch_games` is what one batch costs.
pub fn search(
    space: &SearchSpace,
    batches: u64,
    batch_games: u64,
    rng: &mut Rng,
    scorer: &mut impl Scorer,
) -> Result<Vec<Value>> {
    let affordable = |count: &usize| fewest_batches(*count) * FIRST_GAMES.div_ceil(batch_games) <= batches;
    let count = (2..=MAX_CANDIDATES).take_while(affordable).last().unwrap_or(2);
    let mut candidates = space.grid(count).unwrap_or_else(|| sample(space, count, rng));
    // Of candidates that score the same, the first wins, and that should be the bot as it is.
    let own = space.values(&space.start);
    candidates.order_by_key(|values| *values != own);
    Ok(best_of(candidates, batches, scorer)?.0)
}

/// The winner among `candidates`, and what is left of `batches`, which must be at least [`fewest_batches`].
pub fn best_of(candidates: Vec<Vec<Value>>, mut batches: u64, scorer: &mut impl Scorer) -> Result<(Vec<Value>, u64)> {
    let mut remaining: Vec<(Vec<Value>, f64)> = candidates.into_iter().map(|values| (values, 0.0)).collect();
    while remaining.len() > 1 {
        let each = batches / rounds(remaining.len()) / remaining.len() as u64;
        batches -= each * remaining.len() as u64;
        let candidates: Vec<Vec<Value>> = remaining.iter().map(|(values, _)| values.clone()).collect();
        // The survivors have all played the same starts, so their totals compare fairly.
        for ((_, total), mean) in remaining.iter_mut().zip(scorer.play(&candidates, each)?) {
            *total += mean * each as f64;
        }
        remaining.order_by(|a, b| b.1.total_cmp(&a.1));
        remaining.truncate(remaining.len().div_ceil(2));
    }
    Ok((remaining.swap_remove(0).0, batches))
}

pub fn fewest_batches(candidates: usize) -> u64 {
    candidates as u64 * rounds(candidates)
}

fn rounds(candidates: usize) -> u64 {
    candidates.next_power_of_two().ilog2().into()
}

/// The start, and a Latin hypercube: each key's range is covered evenly, in an order of its own.
fn sample(space: &SearchSpace, count: usize, rng: &mut Rng) -> Vec<Vec<Value>> {
    let others = count - 1;
    let column = |_| {
        let mut column: Vec<f64> = (0..others).map(|slot| (slot as f64 + rng.unit()) / others as f64).collect();
        rng.shuffle(&mut column);
        column
    };
    let columns: Vec<Vec<f64>> = space.ranges.iter().map(column).collect();
    let mut remaining = vec![space.values(&space.start)];
    for row in 0..others {
        let values = space.values(&columns.iter().map(|column| column[row]).collect::<Vec<_>>());
        if !remaining.contains(&values) {
            remaining.push(values);
        }
    }
    remaining
}
