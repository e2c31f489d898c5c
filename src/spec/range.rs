//! A sweep's `{ from, to, step }`, computed in decimal so that 0.1 + 0.2 is 0.3.

use super::keys::MAX_POINTS;
use super::tree::TomlTable;
use crate::{Error, Param, Params, Result, Value};

/// What is left of a geometric series' values, which have no exact decimal form.
const SIGNIFICANT_DIGITS: usize = 12;

pub fn number(name: &'static str, help: &'static str) -> Param {
    Param::float(name, -1e15..=1e15, help)
}

pub fn declared() -> Vec<Param> {
    vec![
        number("from", "The first value"),
        number("to", "The last value, included"),
        number("step", "Added each time; 1 if the ends are whole numbers"),
        number("factor", "Multiplies each time, instead of a step"),
    ]
}

/// A checked range's `from` and `to`.
pub fn ends(range: &Params) -> Result<[f64; 2]> {
    match ["from", "to"].into_iter().find(|end| range.get(end).is_none()) {
        Some(end) => Err(range.error(end, format!("this range has no `{end}`")).remedy("give both from and to")),
        None => Ok([range.float("from"), range.float("to")]),
    }
}

/// Whether these keys are all written without a decimal point, where they are given.
pub fn is_whole(range: &TomlTable, keys: &[&str]) -> bool {
    keys.iter().filter_map(|key| range.get(key)).all(|node| matches!(node.to_value(), Value::Int(_)))
}

pub fn values(table: &TomlTable) -> Result<Vec<Value>> {
    let range = table.checked(&declared(), "".as_ref())?;
    let [from, to] = ends(&range)?;
    let whole = is_whole(table, &["from", "to", "step"]);
    let numbers = match ["step", "factor"].map(|key| range.get(key).and_then(Value::as_float)) {
        [Some(step), None] => arithmetic(from, to, step),
        [None, None] if whole => arithmetic(from, to, 1.0),
        [None, Some(factor)] => geometric(from, to, factor),
        _ => Err(Error::bad_input("a range needs either a step or a factor")
            .remedy("for example { from = 0.0, to = 1.0, step = 0.1 }")),
    };
    let numbers = numbers.map_err(|error| error.at(table.place.as_ref()))?;
    let as_value = |number: f64| if whole { Value::Int(number.round() as i64) } else { Value::Float(number) };
    let mut values: Vec<Value> = numbers.into_iter().map(as_value).collect();
    values.dedup();
    Ok(values)
}

pub fn too_many_points() -> Error {
    Error::bad_input(format!("the sweep has more points than the limit of {MAX_POINTS}"))
        .remedy("take larger steps, or search with [tune]")
}

fn arithmetic(from: f64, to: f64, step: f64) -> Result<Vec<f64>> {
    if step == 0.0 || (to != from && (to > from) != (step > 0.0)) {
        return Err(Error::bad_input(format!("steps of {step} never get from {from} to {to}"))
            .remedy("give a positive step, and from below to"));
    }
    if (to - from) / step > 2.0 * MAX_POINTS as f64 {
        return Err(too_many_points());
    }
    let decimals = [from, to, step].map(decimal);
    let exponent = decimals.iter().map(|(_, exponent)| *exponent).min().unwrap_or(0);
    let scaled = |(digits, own): (i128, i32)| {
        digits.checked_mul(10i128.checked_pow((own - exponent).unsigned_abs())?).filter(|n| n.abs() < i128::MAX / 2)
    };
    let [Some(from), Some(to), Some(step)] = decimals.map(scaled) else {
        return Err(Error::bad_input("this range spans too many digits").remedy("list its values instead"));
    };
    let number = |index| format!("{}e{exponent}", from + index * step).parse().expect("it is written as a float");
    Ok((0..=(to - from) / step).map(number).collect())
}

/// The shortest digits and power of ten that read back as `number`, which is how it was typed.
fn decimal(number: f64) -> (i128, i32) {
    let text = format!("{number:e}");
    let (digits, exponent) = text.split_once('e').expect("a finite number has an exponent");
    let decimals = digits.split_once('.').map_or(0, |(_, fraction)| fraction.len() as i32);
    let parsed = digits.replace('.', "").parse().ok().zip(exponent.parse::<i32>().ok());
    parsed.map(|(digits, exponent)| (digits, exponent - decimals)).expect("both parts are integers")
}

fn geometric(from: f64, to: f64, factor: f64) -> Result<Vec<f64>> {
    if from <= 0.0 || to < from || factor <= 1.0 {
        return Err(Error::bad_input(format!("a factor of {factor} never gets from {from} to {to}"))
            .remedy("give a factor above 1, and 0 < from ≤ to"));
    }
    let powers = (0..=MAX_POINTS).map(|power| round_to(from * libm::pow(factor, power as f64), SIGNIFICANT_DIGITS));
    let numbers: Vec<f64> = powers.take_while(|number| *number <= round_to(to, SIGNIFICANT_DIGITS)).collect();
    if numbers.len() > MAX_POINTS { Err(too_many_points()) } else { Ok(numbers) }
}

/// `number` with this many significant decimal digits.
pub fn round_to(number: f64, digits: usize) -> f64 {
    format!("{number:.*e}", digits - 1).parse().expect("it is written as a float")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Source;

    fn listed(range: &str) -> Result<String> {
        let table = TomlTable::parse(&Source::new("range", &range.replace(", ", "\n")))?;
        Ok(Value::List(values(&table)?).to_toml())
    }

    #[test]
    fn steps_are_exact_decimals_and_include_the_end() {
        assert_eq!(listed("from = 0, to = 0.4, step = 0.1").unwrap(), "[0.0, 0.1, 0.2, 0.3, 0.4]");
        assert_eq!(listed("from = 0.35, to = -0.4, step = -0.35").unwrap(), "[0.35, 0.0, -0.35]");
        assert_eq!(listed("from = 8, to = 11").unwrap(), "[8, 9, 10, 11]");
    }

    #[test]
    fn a_factor_multiplies() {
        assert_eq!(listed("from = 10, to = 1000, factor = 10").unwrap(), "[10, 100, 1000]");
        assert_eq!(listed("from = 0.1, to = 0.9, factor = 3").unwrap(), "[0.1, 0.3, 0.9]");
    }

    #[test]
    fn ranges_that_never_end_are_refused_at_once() {
        let endless = ["step = 0", "step = -1", "step = 1e-300", "step = nan", "factor = 1", "factor = 1.0000001"];
        for rest in endless {
            assert!(listed(&format!("from = 1, to = 2, {rest}")).is_err(), "{rest}");
        }
        assert!(listed("from = 1e-300, to = 1e15, step = 1e14").is_err());
    }
}
