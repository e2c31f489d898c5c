//! Numbers as people read them.

use std::time::Duration;

/// `1,234,567`.
pub fn count(number: u64) -> String {
    group(&number.to_string())
}

/// `1 game`, `2,000 games`.
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

/// With thousands separated, and without a sign on zero.
pub fn fixed(number: f64, decimals: usize) -> String {
    if number.is_infinite() {
        return if number > 0.0 { "∞" } else { "-∞" }.into();
    }
    let digits = format!("{:.decimals$}", number.abs());
    let (whole, fraction) = digits.split_at(digits.find('.').unwrap_or(digits.len()));
    let negative = number < 0.0 && digits.contains(|digit| ('1'..='9').contains(&digit));
    format!("{}{}{fraction}", if negative { "-" } else { "" }, group(whole))
}

/// As [`fixed`], with `+` before a positive number.
pub fn signed(number: f64, decimals: usize) -> String {
    let text = fixed(number, decimals);
    if number > 0.0 && text != fixed(0.0, decimals) { format!("+{text}") } else { text }
}

/// The decimals that show `digits` significant digits of `magnitude`.
pub fn decimals(magnitude: f64, digits: i32) -> usize {
    const MOST: i32 = 12;
    if !magnitude.is_normal() {
        return 0;
    }
    (digits - 1 - libm::log10(magnitude.abs()).floor() as i32).clamp(0, MOST) as usize
}

/// At most `digits` significant digits after the point, and no trailing zeros.
pub fn brief(number: f64, digits: i32) -> String {
    let text = fixed(number, decimals(number, digits));
    if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.').into() } else { text }
}

/// A round share such as a confidence: `95%`, `99.5%`.
pub fn percent(share: f64) -> String {
    format!("{}%", brief(100.0 * share, 8))
}

/// `0.42 ms`, `1,025 ms`.
pub fn milliseconds(time: Duration) -> String {
    format!("{} ms", brief(1e3 * time.as_secs_f64(), 3))
}

fn group(digits: &str) -> String {
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(",")
}

/// `40 seconds`, `3 minutes`, `36 hours`, `5 days`.
pub fn rough_time(time: Duration) -> String {
    let units = [(86_400.0, 3.0, "day"), (3600.0, 2.0, "hour"), (60.0, 1.5, "minute")];
    let fitting = units.into_iter().find(|(length, least, _)| time.as_secs_f64() >= length * least);
    let (length, _, unit) = fitting.unwrap_or((1.0, 0.0, "second"));
    counted((time.as_secs_f64() / length).round() as u64, unit)
}
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_grouped_and_zero_has_no_sign() {
        assert_eq!([fixed(-1234567.891, 1), fixed(-0.04, 1), signed(0.04, 1)], ["-1,234,567.9", "0.0", "0.0"]);
        assert_eq!([brief(0.1 + 0.2, 6), brief(20000.0, 3), percent(0.995)], ["0.3", "20,000", "99.5%"]);
        assert_eq!([signed(3.12, 1), counted(1, "game"), counted(1000, "game")], ["+3.1", "1 game", "1,000 games"]);
    }
}
