//! Map files as people save them.

use super::{Cell, MAX_SIDE, Map, Symmetry, Tile};
use crate::{Error, Result, Source};

const BLANKS: [char; 2] = [' ', '\t'];
const LEGEND: &str = "a map holds # (wall), x (barrier), spaces, the starts 1 and 2, and the powerups * @ ^ ! ?";

/// In a template, a cell that is left to the generator.
pub const UNDRAWN: char = '.';

/// A first line that reads `width height`.
struct Header<'a> {
    line: &'a str,
    width: usize,
    height: usize,
}

/// Every `&str` that it is given is a slice of the source's text, and so knows its place.
struct Reader<'a>(&'a Source);

/// The rows of a template, which are equally long. They are slices of the source's text.
pub fn template_rows(source: &Source) -> Result<Vec<&str>> {
    let reader = Reader(source);
    let lines: Vec<&str> = source.text().lines().map(|line| line.trim_end_matches(BLANKS)).collect();
    let mut rows = without_blank_ends(&lines);
    let header = rows.first().map_or(Ok(None), |first| reader.header(first))?;
    if let Some(header) = header {
        rows = reader.rows_for(&header, &rows[1..])?;
    }
    rows.iter().flat_map(|row| row.split(UNDRAWN)).try_for_each(|part| reader.check_characters(part))?;
    let width = reader.width(rows)?;
    match rows.iter().find(|row| row.len() < width) {
        Some(short) => {
            Err(reader.ragged(rows, short, width).remedy("make the rows equally long, with dots if need be"))
        }
        None if width == 0 => Err(source.error(0..0, "this template is empty").remedy(LEGEND)),
        None => Ok(rows.into()),
    }
}

impl Map {
    pub fn read(source: &Source) -> Result<Self> {
        let reader = Reader(source);
        let lines: Vec<&str> = source.text().lines().collect();
        let Some(first) = lines.iter().position(|line| !is_blank(line)) else {
            return Err(source.error(0..0, "this file holds no map: it is empty").remedy(LEGEND));
        };
        let header = reader.header(lines[first])?;
        let body = &lines[first + usize::from(header.is_some())..];
        // Characters come first: a file that is no map should not be told about its shape.
        body.iter().try_for_each(|line| reader.check_characters(line.trim_end_matches(BLANKS)))?;
        match header {
            Some(header) => reader.sized(&header, body),
            None => reader.unsized_rows(without_blank_ends(body)),
        }
    }
}

fn is_blank(line: &str) -> bool {
    drawn_width(line) == 0
}

fn drawn_width(line: &str) -> usize {
    line.trim_end_matches(BLANKS).len()
}

fn without_blank_ends<'a, 'b>(lines: &'a [&'b str]) -> &'a [&'b str] {
    let lines = &lines[lines.iter().take_while(|line| is_blank(line)).count()..];
    &lines[..lines.len() - lines.iter().rev().take_while(|line| is_blank(line)).count()]
}

impl<'a> Reader<'a> {
    fn error(&self, part: &str, message: impl Into<String>) -> Error {
        self.0.error(self.0.span_of(part), message)
    }

    fn header(&self, line: &'a str) -> Result<Option<Header<'a>>> {
        let words: Vec<&str> = line.split_ascii_whitespace().collect();
        let [width, height] = words[..] else { return Ok(None) };
        let only_marks = self.0.text().matches(['1', '2']).count() == 2;
        let two_players = only_marks && matches!((width, height), ("1", "2") | ("2", "1"));
        if two_players || !width.bytes().chain(height.bytes()).all(|byte| byte.is_ascii_digit()) {
            return Ok(None);
        }
        let side = |word: &str| {
            word.parse().ok().filter(|side| (1..=MAX_SIDE).contains(side)).ok_or_else(|| {
                self.error(word, format!("a map cannot be {word} cells across"))
                    .remedy(format!("give a width and a height from 1 to {MAX_SIDE}"))
            })
        };
        Ok(Some(Header { line, width: side(width)?, height: side(height)? }))
    }

    fn check_characters(&self, text: &str) -> Result<()> {
        let known = |glyph| matches!(glyph, '1' | '2') || Tile::from_glyph(glyph).is_some();
        let Some((at, glyph)) = text.char_indices().find(|&(_, glyph)| !known(glyph)) else { return Ok(()) };
        let (message, remedy) = match glyph {
            '\t' => ("a tab leaves the columns in doubt".into(), "replace it with spaces, one for each cell"),
            '3'..='9' => (format!("unknown character {glyph:?}: a map has two players"), LEGEND),
            _ if glyph.is_whitespace() => {
                (format!("unknown character U+{:04X}, which looks like a space", glyph as u32), "type a plain space")
            }
            _ => (format!("unknown character {glyph:?} in a map"), LEGEND),
        };
        Err(self.error(&text[at..at + glyph.len_utf8()], message).remedy(remedy))
    }

    /// The header settles the shape, so rows may have lost their trailing spaces.
    fn sized(&self, header: &Header<'_>, body: &[&str]) -> Result<Map> {
        let Header { width, height, .. } = *header;
        let rows = self.rows_for(header, body)?;
        if let Some(row) = rows.iter().find(|row| drawn_width(row) > width) {
            let found = drawn_width(row);
            return Err(self
                .error(&row[width..found], format!("this row has {found} cells, but the first line says {width}"))
                .remedy(format!(
                    "shorten the row, or correct the first line: it is `width height`, now {width} {height}"
                )));
        }
        self.assemble(rows, width)
    }

    /// Blank lines at either end are rows of open cells if the header's height needs them.
    fn rows_for<'b, 'c>(&self, header: &Header<'_>, body: &'b [&'c str]) -> Result<&'b [&'c str]> {
        let drawn = without_blank_ends(body);
        if drawn.len() == header.height {
            return Ok(drawn);
        }
        let fitting = || body.windows(header.height).filter(|rows| without_blank_ends(rows).len() == drawn.len());
        let spelt_out = || fitting().filter(|rows| rows.iter().all(|row| row.len() >= header.width));
        only(fitting()).or_else(|| only(spelt_out())).ok_or_else(|| {
            let message = format!("the first line says {} rows, but the map has {}", header.height, drawn.len());
            self.error(header.line, message).remedy("correct the line, which is `width height`, or remove it")
        })
    }

    /// That of the longest row.
    fn width(&self, rows: &[&str]) -> Result<usize> {
        let too_large = |part: &str, what: &str| {
            self.error(part, format!("the map has more than {MAX_SIDE} {what}"))
                .remedy(format!("the limit is {MAX_SIDE}×{MAX_SIDE}"))
        };
        if let Some(row) = rows.get(MAX_SIDE) {
            return Err(too_large(row, "rows"));
        }
        if let Some(row) = rows.iter().find(|row| drawn_width(row) > MAX_SIDE) {
            return Err(too_large(&row[MAX_SIDE..], "columns"));
        }
        Ok(rows.iter().map(|row| drawn_width(row)).max().unwrap_or(0))
    }

    fn unsized_rows(&self, rows: &[&str]) -> Result<Map> {
        let width = self.width(rows)?;
        let map = self.assemble(rows, width)?;
        // An editor may have trimmed the spaces that mirror those on the left. Then no doubt remains.
        let padding_is_mirrored = || map.keeps(Symmetry::HalfTurn) || map.keeps(Symmetry::LeftRight);
        match rows.iter().find(|row| row.len() < width) {
            Some(short) if rows.iter().any(|row| row.is_empty()) || !padding_is_mirrored() => {
                Err(self.ragged(rows, short, width))
            }
            _ => Ok(map),
        }
    }

    /// Blames the row that is out of step with most others.
    fn ragged(&self, rows: &[&str], short: &str, width: usize) -> Error {
        let remedy =
            "make the rows equally long, or put `width height` on the first line to fill short rows with spaces";
        let usual = short.len();
        let as_short = rows.iter().filter(|row| row.len() == usual).count();
        let error = match rows.iter().find(|row| drawn_width(row) == width) {
            Some(long) if usual > 0 && 2 * as_short > rows.len() => {
                self.error(&long[usual..width], format!("this row has {width} cells, but most have {usual}"))
            }
            _ if short.is_empty() => return self.error(short, "a blank line inside the map").remedy("remove it"),
            _ => self.error(
                &short[usual..],
                format!("this row is short: it has {usual} cells, and the map is {width} wide"),
            ),
        };
        error.remedy(remedy)
    }

    fn assemble(&self, rows: &[&str], width: usize) -> Result<Map> {
        let mut tiles = Vec::with_capacity(width * rows.len());
        for row in rows {
            let cells = &row[..row.len().min(width)];
            self.check_characters(cells)?;
            let glyphs = cells.chars().chain(std::iter::repeat(' ')).take(width);
            tiles.extend(glyphs.map(|glyph| Tile::from_glyph(glyph).unwrap_or(Tile::Empty)));
        }
        Ok(Map::new(width, tiles, [self.start(rows, '1')?, self.start(rows, '2')?]))
    }

    fn start(&self, rows: &[&str], player: char) -> Result<Cell> {
        let mut marks = rows
            .iter()
            .enumerate()
            .flat_map(|(row, text)| text.match_indices(player).map(move |(col, mark)| (Cell::new(row, col), mark)));
        let Some((cell, first)) = marks.next() else {
            return Err(self
                .error(&rows[0][..0], format!("the map has no player {player}"))
                .remedy(format!("write {player} on the cell where that player starts")));
        };
        let Some((_, second)) = marks.next() else { return Ok(cell) };
        let (line, column) = self.0.line_and_column(self.0.span_of(first).start);
        Err(self
            .error(second, format!("player {player} appears twice, first at line {line}, column {column}"))
            .remedy("keep one 1 and one 2"))
    }
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}
