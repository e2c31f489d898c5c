//! `tuning.csv`: what each candidate scored in each round.

use crate::report::csv;
use crate::spec::Measurement;

pub fn csv(keys: &[String], trace: &[Measurement]) -> Vec<u8> {
    let keys: Vec<_> = keys.iter().map(|key| csv::defuse(key)).collect();
    let rows = trace.iter().map(|Measurement { round, values, games, score, .. }| {
        (round, values.iter().map(csv::swept).collect::<Vec<_>>(), games, format!("{score:.6}"))
    });
    [csv::in_memory([("round", keys, "games", "score")]), csv::in_memory(rows)].concat()
}
