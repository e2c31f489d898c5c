//! The cells of a row of `games.csv`, written without allocating.

use super::{LINE_BREAK, is_formula, number, text};
use crate::run::{GameRecord, Trial};

/// Each cell after a comma.
pub fn cells(cells: impl IntoIterator<Item = String>) -> String {
    let quoted = |cell: String| {
        if cell.contains([',', '"']) { format!(",\"{}\"", cell.replace('"', "\"\"")) } else { format!(",{cell}") }
    };
    cells.into_iter().map(quoted).collect()
}

/// Rows being written. Each method adds a comma and then its cell.
pub struct Line(pub Vec<u8>);

impl Line {
    #[inline]
    pub fn game(&mut self, trial: &Trial<'_>, record: &GameRecord<'_>) {
        // The cells that only a game between two bots has.
        let of_pair = |line: &mut Self, count| if trial.second.is_some() { line.whole(count) } else { line.plain("") };
        self.whole(trial.number.into());
        of_pair(self, record.seat.number().into());
        self.figure(record.score);
        of_pair(self, record.plies.into());
        self.plain(record.ending_name());
        self.text(trial.starts);
        self.text(trial.dealt);
        self.text(record.moves);
        self.whole(record.bot.nodes);
        of_pair(self, record.opponent.nodes);
        record.counters.iter().for_each(|counter| self.figure(counter));
    }

    #[inline]
    fn plain(&mut self, cell: &str) {
        self.0.push(b',');
        self.0.extend_from_slice(cell.as_bytes());
    }

    #[inline]
    pub fn whole(&mut self, count: u64) {
        if count < 10 {
            self.0.extend_from_slice(&[b',', b'0' + count as u8])
        } else {
            self.plain(itoa::Buffer::new().format(count))
        }
    }

    #[inline]
    fn figure(&mut self, figure: f64) {
        if f64::from(figure as u32) == figure {
            self.whole((figure as u32).into());
        } else if figure == 0.5 {
            self.plain("0.5");
        } else {
            self.plain(&number(figure));
        }
    }

    #[inline]
    pub fn text(&mut self, cell: &str) {
        if needs_quotes(cell.as_bytes()) || is_formula(cell) {
            let line = cell.trim_end_matches('\n').replace(['\n', '\r'], LINE_BREAK);
            self.0.extend_from_slice(cells([text(&line)]).as_bytes());
        } else {
            self.plain(cell);
        }
    }
}

/// Whether the cell has a comma, a quote or a control character.
#[inline]
fn needs_quotes(cell: &[u8]) -> bool {
    let special = |byte: &u8| (*byte == b',') | (*byte == b'"') | (*byte < b' ');
    // Without an early exit, a block takes a few vector instructions.
    let in_block = |block: &[u8; 16]| block.iter().fold(false, |found, byte| found | special(byte));
    match cell.last_chunk() {
        Some(last) => in_block(last) || cell.as_chunks().0.iter().any(in_block),
        None => cell.iter().any(special),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comma_anywhere_in_a_cell_of_any_length_is_found() {
        for length in 0..50 {
            let plain = vec![b'U'; length];
            assert!(!needs_quotes(&plain));
            assert!((0..length).all(|at| needs_quotes(&[&plain[..at], b",", &plain[at + 1..]].concat())));
        }
    }

    #[test]
    fn text_stays_one_cell_on_one_line() {
        let mut line = Line(Vec::new());
        ["RU[3:2]", "@*", "a = \"b\"\nc\n"].into_iter().for_each(|cell| line.text(cell));
        assert_eq!(str::from_utf8(&line.0).unwrap(), r#",RU[3:2],'@*,"a = ""b""|c""#);
    }
}
