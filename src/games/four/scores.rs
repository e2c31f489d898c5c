//! `lab solve four`: a line of moves in, a line with its score out, each as soon as it can be.

use std::io::Read;
use std::time::Duration;

use super::board::Board;
use super::solver::Solver;
use crate::engine::{Budget, Meter};
use crate::{Error, Result, source};

/// 64 MB.
const TABLE_BITS: u32 = 22;

/// `moves score` or an error for each line that is not blank or a comment. `name` is for errors,
/// and `time` limits each position.
pub fn scores(name: &str, reader: impl Read, time: Option<Duration>) -> impl Iterator<Item = Result<String>> {
    let (mut solver, budget) = (Solver::new(TABLE_BITS), time.map_or(Budget::UNLIMITED, Budget::Time));
    let mut score = move |number: usize, line: String| {
        let indent = line.chars().take_while(|character| character.is_whitespace()).count();
        let content = line.split('#').next().map(str::trim).filter(|content| !content.is_empty())?;
        // Its own output is good input: a score after the moves is passed over.
        let scored = content.split_once(char::is_whitespace).filter(|(_, score)| score.trim().parse::<i8>().is_ok());
        let moves = scored.map_or(content, |(moves, _)| moves);
        let place = |offset: usize| format!("{name}:{number}:{}", indent + offset + 1);
        let board = Board::parse(moves).map_err(|(offset, error)| error.context(place(offset)));
        Some(board.and_then(|board| {
            let solution = solver.solve(&board, &mut Meter::new(budget));
            solution.exact().map(|score| format!("{moves} {score}")).ok_or_else(|| {
                let (low, high) = (solution.score.low, solution.score.high);
                let unsolved = Error::failed(format!("not solved in {budget}: the score is from {low} to {high}"));
                unsolved.context(place(0)).remedy("raise --time, or leave it out")
            })
        }))
    };
    (1..)
        .zip(source::lines(name, reader))
        .filter_map(move |(number, line)| line.map_or_else(|error| Some(Err(error)), |line| score(number, line)))
}

#[cfg(test)]
mod tests {
    fn scores(input: &[u8]) -> Vec<String> {
        super::scores("in", input, None).map(|line| line.unwrap_or_else(|error| error.message)).collect()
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
