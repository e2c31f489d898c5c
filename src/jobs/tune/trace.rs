//! `tuning.csv`: what each candidate scored in each round.

use crate::report::csv;
use crate::spec::Measurement;

pub fn csv(keys: &[String], trace: &[Measurement]) -> Vec<u8> {
    let row = |first: String, cells: Vec<String>, last: [String; 2]| [&[first][..], &cells, &last].concat();
    let header = row(
        "round".into(),
        keys.iter().map(|key| csv::defuse(key).into()).collect(),
        ["games", "score"].map(Into::into),
    );
    let rows = trace.iter().map(|Measurement { round, values, games, score, .. }| {
        row(round.to_string(), values.iter().map(csv::swept).collect(), [games.to_string(), format!("{score:.6}")])
    });
    csv::in_memory([header].into_iter().chain(rows))
}
