//! `tuning.csv`: what each candidate scored in each round.

use crate::base::params::Value;
use crate::report::csv::defuse;

pub struct Measurement {
    pub round: u64,
    pub values: Vec<Value>,
    pub games: u64,
    pub score: f64,
}

pub fn csv(keys: &[String], trace: &[Measurement]) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let mut write = |first: String, conditions: Vec<String>, last: [String; 2]| {
        writer.write_record([&[first][..], &conditions, &last].concat()).expect("rows are alike, and go to memory");
    };
    write("round".into(), keys.iter().map(|key| defuse(key).into()).collect(), ["games".into(), "score".into()]);
    for Measurement { round, values, games, score } in trace {
        let condition = |value: &Value| value.as_text().map_or_else(|| value.to_string(), |text| defuse(text).into());
        write(round.to_string(), values.iter().map(condition).collect(), [games.to_string(), format!("{score:.6}")]);
    }
    writer.into_inner().expect("memory takes every write")
}
