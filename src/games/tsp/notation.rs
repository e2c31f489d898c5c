//! The contest's text formats: a list of cities, and an answer with the checks it must pass.

use std::fmt::Write;

use super::MAX_CITIES;
use super::cities::{Cities, Route};
use crate::engine::scene::Point;
use crate::games::puzzle_text::{Count, error_at_end, filled_lines, quoted, words};
use crate::{Result, Source};

/// Any route's length then stays exact to the unit.
const MAX_COORDINATE: f64 = 1e10;

pub fn read_cities(source: &Source) -> Result<Cities> {
    let mut lines = filled_lines(source);
    let count = Count::read(source, lines.next().unwrap_or(&source.text()[..0]), "cities", MAX_CITIES)?;
    let points: Vec<Point> = lines.map(|line| read_point(source, line)).collect::<Result<_>>()?;
    count.confirm(points.len())?;
    Ok(Cities::new(points, Route::OpenPath))
}

/// Two numbers. A comma may stand between them, but is never taken for a decimal mark.
pub fn read_point(source: &Source, text: &str) -> Result<Point> {
    let mut numbers = words(text);
    if let (Some(x), Some(y), None) = (numbers.next(), numbers.next(), numbers.next()) {
        return Ok([read_coordinate(source, x)?, read_coordinate(source, y)?]);
    }
    let comma_in_number = |around: &[u8]| matches!(around, [b'0'..=b'9', b',', b'0'..=b'9']);
    Err(match text.as_bytes().windows(3).position(comma_in_number) {
        Some(before) => source
            .error(source.span_of(&text[before + 1..][..1]), format!("ambiguous comma in {}", quoted(text)))
            .remedy("give two numbers, with a point as the decimal mark and no thousands separator: 1500.5 20.25"),
        None => source
            .error(source.span_of(text), format!("expected two coordinates, not {}", quoted(text)))
            .remedy("give each city a line of its own, with its x and y"),
    })
}

fn read_coordinate(source: &Source, word: &str) -> Result<f64> {
    match word.parse::<f64>() {
        // Adding zero turns -0 into 0, so that equal points have equal bits.
        Ok(number) if number.abs() <= MAX_COORDINATE => Ok(number + 0.0),
        _ => Err(source
            .error(source.span_of(word), format!("{} is not a coordinate", quoted(word)))
            .remedy(format!("give a number from -{MAX_COORDINATE:e} to {MAX_COORDINATE:e}"))),
    }
}

pub fn write_cities(cities: &Cities) -> String {
    let mut text = format!("{}\n", cities.points.len());
    for [x, y] in &cities.points {
        let _ = writeln!(text, "{x} {y}");
    }
    text
}

/// Indices from 0, or a TSPLIB tour, whose cities count from 1.
pub fn read_order(cities: usize, source: &Source) -> Result<Vec<usize>> {
    let tour = super::tsplib::tour_section(source);
    let (text, first) = tour.map_or((source.text(), 0), |tour| (tour, 1));
    let remedy = || match cities.checked_sub(1) {
        Some(last) => format!("give each index from {first} to {} once", first + last),
        None => "there are no cities, so give an empty answer".to_owned(),
    };
    let first_missing = || {
        let mut given: Vec<usize> = words(text).filter_map(|word| word.parse().ok()).collect();
        given.sort_unstable();
        let missing = (first..first + cities).find(|index| given.binary_search(index).is_err());
        missing.map(|index| format!("index {index} is missing"))
    };
    let (mut order, mut seen) = (Vec::with_capacity(cities), vec![false; cities]);
    for word in words(text) {
        let fault = match word.parse::<usize>() {
            Ok(index) if !(first..first + cities).contains(&index) => format!("index {index} is out of range"),
            Ok(index) if seen[index - first] => format!("index {index} is repeated"),
            Ok(index) => {
                seen[index - first] = true;
                order.push(index - first);
                continue;
            }
            Err(_) => format!("{} is not an index", quoted(word)),
        };
        let message = [fault].into_iter().chain(first_missing()).collect::<Vec<_>>().join(", and ");
        return Err(source.error(source.span_of(word), message).remedy(remedy()));
    }
    first_missing().map_or(Ok(order), |missing| Err(error_at_end(source, missing).remedy(remedy())))
}

pub fn write_order(order: &[usize]) -> String {
    order.iter().map(usize::to_string).collect::<Vec<_>>().join(" ") + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cities(text: &str) -> Result<Cities> {
        read_cities(&Source::new("in", text))
    }

    #[test]
    fn cities_read_the_same_however_they_are_laid_out() {
        for text in [
            "2\n1.5 -2\n30 4\n",
            "\u{feff}\r\n2\r\n\r\n 1.5\t-2 \r\n3e1  +4.",
            "2,\n1.5,-2\n30, 4\n,\n",
            "\"2\";\n\"1.5\";\"-2\"\n30;4\n",
        ] {
            assert_eq!(write_cities(&cities(text).unwrap()), "2\n1.5 -2\n30 4\n", "{text:?}");
        }
    }

    #[test]
    fn bad_cities_are_refused_with_their_place() {
        for (text, error) in [
            ("", "in:1:1: expected the number of cities"),
            ("1 2\n3 4\n", "in:1:1: expected the number of cities"),
            ("3\n1 2\n3 4\n", "in:1:1: the count is 3, but the cities that follow number 2"),
            ("100001\n", "in:1:1: more cities than the limit of 100000"),
            ("1\n\n1 NaN\n", "in:3:3: \"NaN\" is not a coordinate"),
            ("1\n1e300 1\n", "in:2:1: \"1e300\" is not a coordinate"),
            ("1\n1,5 2,5\n", "in:2:2: ambiguous comma"),
            ("1\n7 2,5\n", "in:2:4: ambiguous comma"),
            ("1\n1,5,2,5\n", "in:2:2: ambiguous comma"),
            ("1\n1 2 3\n", "in:2:1: expected two coordinates"),
        ] {
            let message = cities(text).unwrap_err().to_string();
            assert!(message.starts_with(error), "{message}");
        }
    }

    #[test]
    fn a_tsplib_tour_counts_from_one_and_may_end_in_several_ways() {
        for end in ["\n-1\nEOF\n", " -1 -1", "\nEOF", ""] {
            let tour = format!("NAME : 3.opt.tour\nTYPE : TOUR\nDIMENSION : 3\nTOUR_SECTION\n1\n3 2{end}");
            assert_eq!(read_order(3, &Source::new("out", &tour)).unwrap(), [0, 2, 1]);
        }
        let error = read_order(3, &Source::new("out", "tour_section:\n0 1 2\n")).unwrap_err();
        assert!(error.to_string().starts_with("out:2:1: index 0 is out of range, and index 3 is missing"), "{error}");
    }

    #[test]
    fn the_missing_or_repeated_index_is_named() {
        for (text, error) in [
            ("2 0\n", "out:1:4: index 1 is missing"),
            ("2 0 2", "out:1:5: index 2 is repeated, and index 1 is missing"),
            ("0 1 2 0", "out:1:7: index 0 is repeated ("),
            ("1 2 3", "out:1:5: index 3 is out of range, and index 0 is missing"),
            ("0\n-1 1 2", "out:2:1: \"-1\" is not an index"),
        ] {
            let message = read_order(3, &Source::new("out", text)).unwrap_err().to_string();
            assert!(message.starts_with(error), "{message}");
        }
    }
}
