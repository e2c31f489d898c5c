//! TSPLIB files of type `EUC_2D`.

use std::fmt::Write;

use super::MAX_CITIES;
use super::cities::{Cities, Route};
use super::notation::read_point;
use crate::engine::scene::Point;
use crate::games::puzzle_text::{Count, error_at_end, filled_lines, is_separator, quoted, words};
use crate::{Error, Result, Source};

const COORDINATES: &str = "NODE_COORD_SECTION";
const WEIGHT_TYPE: &str = "EDGE_WEIGHT_TYPE";
/// The keys that decide what problem a file poses, each with the one value that is supported.
const SUPPORTED: [(&str, &str); 3] = [("TYPE", "TSP"), (WEIGHT_TYPE, "EUC_2D"), ("NODE_COORD_TYPE", "TWOD_COORDS")];

/// Whether it opens with a header, where the contest's format has its count.
pub fn is_tsplib(source: &Source) -> bool {
    let is_known = |line| ["NAME", "TYPE", "DIMENSION", WEIGHT_TYPE, COORDINATES].contains(&entry(line).0.as_str());
    filled_lines(source).take_while(|line| !is_data(line)).any(is_known)
}

/// The cities of a tour file, without the marks that end them.
pub fn tour_section(source: &Source) -> Option<&str> {
    let heading =
        filled_lines(source).take_while(|line| !is_data(line)).find(|line| entry(line).0 == "TOUR_SECTION")?;
    let rest = &source.text()[source.span_of(heading).end..];
    let end = words(rest).find(|word| *word == "-1" || word.eq_ignore_ascii_case("EOF"));
    Some(end.map_or(rest, |end| &source.text()[source.span_of(heading).end..source.span_of(end).start]))
}

fn is_data(line: &str) -> bool {
    line.starts_with(|first: char| first.is_ascii_digit())
}

/// The key in capitals, and the first word of its value.
fn entry(line: &str) -> (String, &str) {
    let (key, value) = line.split_at(line.find(|c| c == ':' || is_separator(c)).unwrap_or(line.len()));
    let value = value.trim_start_matches(|c| c == ':' || is_separator(c));
    (key.to_ascii_uppercase(), words(value).next().unwrap_or(value))
}

pub fn read(source: &Source) -> Result<Cities> {
    let mut lines = filled_lines(source);
    let count = read_header(source, &mut lines)?;
    let mut nodes = Vec::new();
    for line in lines {
        if !is_data(line) && ends_data(source, line)? {
            break;
        }
        let (number, point) = line.split_at(line.find(is_separator).unwrap_or(line.len()));
        nodes.push((number, read_point(source, point.trim_start_matches(is_separator))?));
    }
    count.confirm(nodes.len())?;
    Ok(Cities::new(in_order(source, &nodes)?, Route::ClosedTour))
}

/// Reads up to the first city.
fn read_header<'a>(source: &'a Source, lines: &mut impl Iterator<Item = &'a str>) -> Result<Count<'a>> {
    let (mut count, mut has_weight_type) = (None, false);
    for line in lines {
        let (key, value) = entry(line);
        let lacks = |key| source.error(source.span_of(line), format!("no {key} comes before {COORDINATES}"));
        if let Some((_, wanted)) =
            SUPPORTED.iter().find(|(name, wanted)| *name == key && !value.eq_ignore_ascii_case(wanted))
        {
            let message = format!("unsupported TSPLIB {key} {}", quoted(value));
            return Err(source.error(source.span_of(value), message).remedy(format!("only {wanted} is supported")));
        }
        match key.as_str() {
            "DIMENSION" => count = Some(Count::read(source, value, "cities", MAX_CITIES)?),
            WEIGHT_TYPE => has_weight_type = true,
            COORDINATES if !has_weight_type => return Err(lacks(WEIGHT_TYPE).remedy("add EDGE_WEIGHT_TYPE: EUC_2D")),
            COORDINATES => {
                return count.ok_or_else(|| lacks("DIMENSION").remedy("add DIMENSION: and the number of cities"));
            }
            _ if key.ends_with("_SECTION") => return Err(unsupported_section(source, line)),
            _ => {}
        }
    }
    Err(error_at_end(source, format!("there is no {COORDINATES}")).remedy("put that line before the cities"))
}

fn ends_data(source: &Source, line: &str) -> Result<bool> {
    match entry(line).0.as_str() {
        key if key.ends_with("_SECTION") => Err(unsupported_section(source, line)),
        key => Ok(key == "EOF"),
    }
}

fn unsupported_section(source: &Source, line: &str) -> Error {
    let message = format!("unsupported TSPLIB section {}", quoted(line));
    source.error(source.span_of(line), message).remedy(format!("only one {COORDINATES} is supported"))
}

/// By their numbers, which run from 1, or in some programs' files from 0.
fn in_order(source: &Source, nodes: &[(&str, Point)]) -> Result<Vec<Point>> {
    let first = usize::from(nodes.iter().all(|(number, _)| number.parse() != Ok(0)));
    let mut points = vec![None; nodes.len()];
    for &(number, point) in nodes {
        let slot = number.parse::<usize>().ok().and_then(|number| points.get_mut(number.checked_sub(first)?));
        *slot.filter(|slot| slot.is_none()).ok_or_else(|| {
            source
                .error(source.span_of(number), format!("node number {} is repeated or out of range", quoted(number)))
                .remedy(format!("number the cities from 1 to {}, each once", nodes.len()))
        })? = Some(point);
    }
    Ok(points.into_iter().flatten().collect())
}

pub fn write(cities: &Cities) -> String {
    let count = cities.points.len();
    let mut text = format!("NAME: cities\nTYPE: TSP\nDIMENSION: {count}\n{WEIGHT_TYPE}: EUC_2D\n{COORDINATES}\n");
    for (index, [x, y]) in cities.points.iter().enumerate() {
        let _ = writeln!(text, "{} {x} {y}", index + 1);
    }
    text + "EOF\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILE: &str = "NAME : three\nCOMMENT: a: b\nTYPE: TSP (by hand)\nDIMENSION:3\nEDGE_WEIGHT_TYPE : EUC_2D\n\
                        NODE_COORD_SECTION\n  2 -1.5e+01 4\n  1 0 0\n  3 0 0\n";

    #[test]
    fn cities_are_ordered_by_their_numbers_and_survive_being_written() {
        let source = Source::new("in", FILE);
        assert!(is_tsplib(&source));
        let cities = read(&source).unwrap();
        assert_eq!(cities.points, [[0.0, 0.0], [-15.0, 4.0], [0.0, 0.0]]);
        assert_eq!(read(&Source::new("in", &write(&cities))).unwrap().points, cities.points);
    }

    #[test]
    fn what_would_change_the_problem_is_refused_with_its_place() {
        for (old, new, error) in [
            ("EUC_2D", "GEO", "in:5:20: unsupported TSPLIB EDGE_WEIGHT_TYPE \"GEO\""),
            ("TSP (", "ATSP (", "in:3:7: unsupported TSPLIB TYPE \"ATSP\""),
            ("EDGE_WEIGHT_TYPE", "COMMENT", "in:6:1: no EDGE_WEIGHT_TYPE"),
            ("DIMENSION:3", "", "in:6:1: no DIMENSION"),
            ("DIMENSION:3", "DIMENSION:4", "in:4:11: the count is 4"),
            ("NODE_COORD_SECTION", "", "in:9:8: there is no NODE_COORD_SECTION"),
            ("3 0 0", "3 0 0\nFIXED_EDGES_SECTION\n1 2", "in:10:1: unsupported TSPLIB section"),
            ("3 0 0", "2 0 0", "in:9:3: node number \"2\" is repeated"),
            ("3 0 0", "3 0", "in:9:5: expected two coordinates"),
        ] {
            let message = read(&Source::new("in", &FILE.replace(old, new))).unwrap_err().to_string();
            assert!(message.starts_with(error), "{message}");
        }
    }
}
