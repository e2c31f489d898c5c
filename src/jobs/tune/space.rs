//! The tuned keys as a unit cube, so that the methods need not know their ranges or types.

use crate::Value;
use crate::spec::{TunedRange, round_to};

/// No affordable number of games resolves more, and the values are for people to paste.
const DIGITS: usize = 4;

#[derive(Clone)]
pub struct SearchSpace {
    pub ranges: Vec<TunedRange>,
    /// Where the search starts: the bot's own values where it has them, else the middle.
    pub start: Vec<f64>,
}

impl SearchSpace {
    pub fn new<'a>(keys: impl IntoIterator<Item = (&'a TunedRange, Option<&'a Value>)>) -> Self {
        let start = |range, written: Option<&Value>| written.and_then(|value| position(range, value)).unwrap_or(0.5);
        let (ranges, start) = keys.into_iter().map(|(range, written)| (range.clone(), start(range, written))).unzip();
        Self { ranges, start }
    }

    /// A position outside the cube counts as the nearest one inside.
    pub fn values(&self, position: &[f64]) -> Vec<Value> {
        self.ranges.iter().zip(position).map(|(range, at)| value(range, at.clamp(0.0, 1.0))).collect()
    }

    /// Every combination of values, if there are at most `limit`.
    pub fn grid(&self, limit: usize) -> Option<Vec<Vec<Value>>> {
        self.ranges.iter().try_fold(vec![Vec::new()], |rows, range| {
            let values: Vec<Value> = match *range {
                TunedRange::Choices(ref values) => values.clone(),
                TunedRange::Numbers { from, to, whole: true, .. } => {
                    (from as i64..=to as i64).take(limit + 1).map(Value::Int).collect()
                }
                TunedRange::Numbers { .. } => return None,
            };
            let extend =
                |row: Vec<Value>| values.iter().map(move |value| [&row[..], std::slice::from_ref(value)].concat());
            (rows.len() * values.len() <= limit).then(|| rows.into_iter().flat_map(extend).collect())
        })
    }
}

/// The distance from `at` to the next whole number; 0 for a continuous range.
pub fn whole_step(range: &TunedRange, at: f64) -> f64 {
    let TunedRange::Numbers { from, to, whole: true, .. } = *range else { return 0.0 };
    let lower = value(range, at).as_float().unwrap_or(from).min(to - 1.0);
    let [low, high] = [lower, lower + 1.0].map(|number| position(range, &number.into()).unwrap_or(0.0));
    high - low
}

fn value(range: &TunedRange, at: f64) -> Value {
    match *range {
        TunedRange::Choices(ref values) => values[((at * values.len() as f64) as usize).min(values.len() - 1)].clone(),
        TunedRange::Numbers { from, to, whole, log } => {
            let number = if log { from * libm::pow(to / from, at) } else { from + at * (to - from) };
            if whole {
                return Value::Int(number.round() as i64);
            }
            // A narrow range far from 0 needs more digits to tell its values apart.
            let leading = libm::log10(number.abs() / (to - from)).max(0.0).ceil() as usize;
            Value::Float(round_to(number, DIGITS + leading).clamp(from, to))
        }
    }
}

fn position(range: &TunedRange, value: &Value) -> Option<f64> {
    match *range {
        TunedRange::Choices(ref values) => {
            let index = values.iter().position(|choice| choice.to_string() == value.to_string())?;
            Some((index as f64 + 0.5) / values.len() as f64)
        }
        TunedRange::Numbers { from, to, log, .. } => {
            let number = value.as_float().filter(|number| !number.is_nan())?.clamp(from, to);
            Some(if log { libm::log(number / from) / libm::log(to / from) } else { (number - from) / (to - from) })
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_search_starts_from_the_written_values_or_the_middle() {
        let ranges = [
            TunedRange::Numbers { from: 0.0, to: 1.0, whole: false, log: false },
            TunedRange::Numbers { from: 1.0, to: 100.0, whole: true, log: true },
            TunedRange::Numbers { from: 1000.0, to: 1000.1, whole: false, log: false },
            TunedRange::Choices(vec!["a".into(), "b".into(), "c".into()]),
        ];
        let written = [Some(0.3.into()), None, Some(1000.025.into()), Some("c".into())];
        let space = SearchSpace::new(ranges.iter().zip(written.iter().map(Option::as_ref)));
        assert_eq!(Value::List(space.values(&space.start)).to_toml(), r#"[0.3, 10, 1000.025, "c"]"#);
        assert_eq!(Value::List(space.values(&[-1.0, 2.0, 1.0, 0.0])).to_toml(), r#"[0.0, 100, 1000.1, "a"]"#);
    }
}
