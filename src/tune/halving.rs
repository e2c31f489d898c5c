//! Successive halving: many candidates play a few games each, the worse half drops out, and the
//! rest play twice as many. It needs no slope, so it also chooses among lists of values.

use super::Arena;
use super::space::Space;
use crate::base::error::Result;
use crate::base::params::Value;
use crate::base::random::Rng;

pub const MIN_HEATS: u64 = 2;
const MAX_CANDIDATES: usize = 1024;
/// With fewer games each, the first cut would be a lottery.
const FIRST_GAMES: u64 = 40;

/// `heat_games` is what one heat costs.
pub fn search(space: &Space, heats: u64, heat_games: u64, rng: &mut Rng, arena: &mut impl Arena) -> Result<Vec<Value>> {
    let affordable = |count: &usize| *count as u64 * rounds(*count) * FIRST_GAMES.div_ceil(heat_games) <= heats;
    let count = (2..=MAX_CANDIDATES).take_while(affordable).last().unwrap_or(2);
    let field = space.grid(count).unwrap_or_else(|| sample(space, count, rng));
    let mut field: Vec<(Vec<Value>, f64)> = field.into_iter().map(|values| (values, 0.0)).collect();
    let mut heats_left = heats;
    while field.len() > 1 {
        let each = heats_left / rounds(field.len()) / field.len() as u64;
        heats_left -= each * field.len() as u64;
        let candidates: Vec<Vec<Value>> = field.iter().map(|(values, _)| values.clone()).collect();
        // The survivors have all played the same starts, so their totals compare fairly.
        for ((_, total), mean) in field.iter_mut().zip(arena.play(&candidates, each)?) {
            *total += mean * each as f64;
        }
        field.sort_by(|a, b| b.1.total_cmp(&a.1));
        field.truncate(field.len().div_ceil(2));
    }
    Ok(field.swap_remove(0).0)
}

fn rounds(candidates: usize) -> u64 {
    candidates.next_power_of_two().ilog2().into()
}

/// The start, and a Latin hypercube: each key's range is covered evenly, in an order of its own.
fn sample(space: &Space, count: usize, rng: &mut Rng) -> Vec<Vec<Value>> {
    let others = count - 1;
    let column = |_| {
        let mut column: Vec<f64> = (0..others).map(|slot| (slot as f64 + rng.unit()) / others as f64).collect();
        rng.shuffle(&mut column);
        column
    };
    let columns: Vec<Vec<f64>> = space.spans.iter().map(column).collect();
    let mut field = vec![space.values(&space.start)];
    for row in 0..others {
        let values = space.values(&columns.iter().map(|column| column[row]).collect::<Vec<_>>());
        if !field.contains(&values) {
            field.push(values);
        }
    }
    field
}
