//! `lab solve four`: a line of moves in, a line with its score out, each as soon as it can be.

use std::collections::VecDeque;
use std::io::{BufRead, Read};
use std::time::Duration;

use super::board::Board;
use super::solver::Solver;
use crate::base::error::{Error, Result};
use crate::base::source::Source;
use crate::problem::budget::{Budget, Meter};

/// 64 MB.
const TABLE_BITS: u32 = 22;
/// For one line, or for all of an input that cannot be split at its line feeds.
const CHUNK_LIMIT: u64 = 64 << 20;

/// Yields `moves score` or an error for each line that is not blank or a comment.
pub struct Scores<R> {
    name: String,
    /// `None` once it has ended or failed.
    reader: Option<R>,
    pending: VecDeque<String>,
    line_number: usize,
    budget: Budget,
    solver: Solver,
}

impl<R: BufRead> Scores<R> {
    /// `name` is for errors, and `time` limits each position.
    pub fn new(name: &str, reader: R, time: Option<Duration>) -> Self {
        Self {
            name: name.to_owned(),
            reader: Some(reader),
            pending: VecDeque::new(),
            line_number: 0,
            budget: time.map_or(Budget::UNLIMITED, Budget::Time),
            solver: Solver::new(TABLE_BITS),
        }
    }

    /// Reads at least one more line, unless the input has ended.
    fn refill(&mut self, mut reader: R) -> Result<()> {
        let mut chunk = Vec::new();
        let read = reader.by_ref().take(CHUNK_LIMIT + 1).read_until(b'\n', &mut chunk);
        read.map_err(|cause| Error::bad_input(format!("cannot read {}: {cause}", self.name)))?;
        // UTF-16 is decoded as a whole.
        let wide = self.line_number == 0 && (chunk.contains(&0) || chunk.starts_with(&[0xff, 0xfe]));
        let text = if wide {
            Source::read(&self.name, chunk.as_slice().chain(reader), CHUNK_LIMIT)?.text().to_owned()
        } else {
            self.reader = (chunk.ends_with(b"\n")).then_some(reader);
            if chunk.len() as u64 > CHUNK_LIMIT {
                let message = format!("{}:{}: this line is far too long", self.name, self.line_number + 1);
                return Err(Error::bad_input(message).remedy("check that it is the file you meant"));
            }
            Source::new(&self.name, &String::from_utf8_lossy(&chunk)).text().to_owned()
        };
        self.pending.extend(text.lines().map(str::to_owned));
        Ok(())
    }

    fn score(&mut self, line: &str) -> Option<Result<String>> {
        let indent = line.chars().take_while(|character| character.is_whitespace()).count();
        let content = line.split('#').next().map(str::trim).filter(|content| !content.is_empty())?;
        // Its own output is good input: a score after the moves is passed over.
        let scored = content.split_once(char::is_whitespace).filter(|(_, score)| score.trim().parse::<i8>().is_ok());
        let moves = scored.map_or(content, |(moves, _)| moves);
        let place = |offset: usize| format!("{}:{}:{}", self.name, self.line_number, indent + offset + 1);
        let board = Board::parse(moves).map_err(|(offset, error)| error.context(place(offset)));
        Some(board.and_then(|board| {
            let solution = self.solver.solve(&board, &mut Meter::new(self.budget));
            solution.exact().map(|score| format!("{moves} {score}")).ok_or_else(|| {
                let (low, high) = (solution.score.low, solution.score.high);
                Error::failed(format!("not solved in {}: the score is from {low} to {high}", self.budget))
                    .context(place(0))
                    .remedy("raise --time, or leave it out")
            })
        }))
    }
}

impl<R: BufRead> Iterator for Scores<R> {
    type Item = Result<String>;

    fn next(&mut self) -> Option<Result<String>> {
        loop {
            if let Some(line) = self.pending.pop_front() {
                self.line_number += 1;
                if let Some(result) = self.score(&line) {
                    return Some(result);
                }
            } else if let Err(error) = self.reader.take().map(|reader| self.refill(reader))? {
                return Some(Err(error));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scores(input: &[u8]) -> Vec<String> {
        Scores::new("in", input, None).map(|line| line.unwrap_or_else(|error| error.message)).collect()
    }

    #[test]
    fn bad_lines_are_named_and_the_others_still_solved() {
        let lines = scores(b"121212\n\n# a comment\n  129\n1212121\n4 4 5\n44553 -7 # scored\n");
        assert_eq!(lines[0], "121212 18");
        assert_eq!(lines[1], "in:4:5: '9' is not a column");
        assert!(lines[2].starts_with("in:5:7: the game is over"));
        assert_eq!(lines[3..], ["in:6:2: ' ' is not a column", "44553 -18"]);
    }

    #[test]
    fn every_encoding_and_line_ending_gives_the_same_scores() {
        let windows = "\u{feff}\r\n121212\r\n44553\r\n";
        let saved: [Vec<u8>; 5] = [
            windows.into(),
            windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            "\u{feff}\n121212\n44553".encode_utf16().flat_map(u16::to_le_bytes).collect(),
            "121212\r44553".into(),
        ];
        for bytes in saved {
            assert_eq!(scores(&bytes), ["121212 18", "44553 -18"]);
        }
    }
}
