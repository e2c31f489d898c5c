//! The tuned keys as a unit cube, so that the methods need not know their ranges or types.

use crate::base::params::Value;
use crate::spec::{Span, round_to};

/// No affordable number of games resolves more, and the values are for people to paste.
const DIGITS: usize = 4;

pub struct Space {
    pub spans: Vec<Span>,
    /// Where the search starts: the bot's own values where it has them, else the middle.
    pub start: Vec<f64>,
}

impl Space {
    pub fn new<'a>(knobs: impl IntoIterator<Item = (&'a Span, Option<&'a Value>)>) -> Self {
        let start = |span, written: Option<&Value>| written.and_then(|value| position(span, value)).unwrap_or(0.5);
        let (spans, start) = knobs.into_iter().map(|(span, written)| (span.clone(), start(span, written))).unzip();
        Self { spans, start }
    }

    /// A position outside the cube counts as the nearest one inside.
    pub fn values(&self, position: &[f64]) -> Vec<Value> {
        self.spans.iter().zip(position).map(|(span, at)| value(span, at.clamp(0.0, 1.0))).collect()
    }

    /// Every combination of values, if there are at most `limit`.
    pub fn grid(&self, limit: usize) -> Option<Vec<Vec<Value>>> {
        self.spans.iter().try_fold(vec![Vec::new()], |rows, span| {
            let values: Vec<Value> = match *span {
                Span::Choices(ref values) => values.clone(),
                Span::Numbers { from, to, whole: true, .. } => {
                    (from as i64..=to as i64).take(limit + 1).map(Value::Int).collect()
                }
                Span::Numbers { .. } => return None,
            };
            let extend =
                |row: Vec<Value>| values.iter().map(move |value| [&row[..], std::slice::from_ref(value)].concat());
            (rows.len() * values.len() <= limit).then(|| rows.into_iter().flat_map(extend).collect())
        })
    }
}

/// The distance from `at` to the next whole number; 0 for a continuous range.
pub fn grain(span: &Span, at: f64) -> f64 {
    let Span::Numbers { from, to, whole: true, .. } = *span else { return 0.0 };
    let lower = value(span, at).as_float().unwrap_or(from).min(to - 1.0);
    let [low, high] = [lower, lower + 1.0].map(|number| position(span, &number.into()).unwrap_or(0.0));
    high - low
}

fn value(span: &Span, at: f64) -> Value {
    match *span {
        Span::Choices(ref values) => values[((at * values.len() as f64) as usize).min(values.len() - 1)].clone(),
        Span::Numbers { from, to, whole, log } => {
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

fn position(span: &Span, value: &Value) -> Option<f64> {
    match *span {
        Span::Choices(ref values) => {
            let index = values.iter().position(|choice| choice.to_string() == value.to_string())?;
            Some((index as f64 + 0.5) / values.len() as f64)
        }
        Span::Numbers { from, to, log, .. } => {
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
        let spans = [
            Span::Numbers { from: 0.0, to: 1.0, whole: false, log: false },
            Span::Numbers { from: 1.0, to: 100.0, whole: true, log: true },
            Span::Numbers { from: 1000.0, to: 1000.1, whole: false, log: false },
            Span::Choices(vec!["a".into(), "b".into(), "c".into()]),
        ];
        let written = [Some(0.3.into()), None, Some(1000.025.into()), Some("c".into())];
        let space = Space::new(spans.iter().zip(written.iter().map(Option::as_ref)));
        assert_eq!(Value::List(space.values(&space.start)).to_toml(), r#"[0.3, 10, 1000.025, "c"]"#);
        assert_eq!(Value::List(space.values(&[-1.0, 2.0, 1.0, 0.0])).to_toml(), r#"[0.0, 100, 1000.1, "a"]"#);
    }
}
