//! The contest's text formats: a sequence of pieces, and an answer with the checks it must pass.

use super::MAX_PIECES;
use super::piece::{Move, Piece, TURNS};
use crate::games::puzzle_text::{Count, error_at_end, filled_lines, is_separator, quoted, words};
use crate::{Result, Source};

pub fn read_pieces(source: &Source) -> Result<Vec<Piece>> {
    let text = source.text().trim_start_matches(is_separator);
    let (word, letters) =
        text.split_at(text.find(|c: char| is_separator(c) || c.is_alphabetic()).unwrap_or(text.len()));
    let count = Count::read(source, word, "pieces", MAX_PIECES)?;
    let read = |letter: &str| {
        letter.chars().find_map(Piece::from_letter).ok_or_else(|| {
            let message = format!("unknown piece {letter:?}");
            source.error(source.span_of(letter), message).remedy("the pieces are I, J, L, O, S, Z and T")
        })
    };
    let pieces: Vec<Piece> = letters.matches(|c| !is_separator(c)).map(read).collect::<Result<_>>()?;
    count.confirm(pieces.len())?;
    Ok(pieces)
}

/// The letters stand apart, so that a program can read them as words or as characters.
pub fn write_pieces(pieces: &[Piece]) -> String {
    let letters: String = pieces.iter().flat_map(|piece| [' ', piece.letter()]).skip(1).collect();
    format!("{}\n{letters}\n", pieces.len())
}

pub fn read_moves(pieces: &[Piece], source: &Source) -> Result<Vec<Move>> {
    const ONE_EACH: &str = "give one line for each piece";
    let mut moves = Vec::with_capacity(pieces.len());
    for line in filled_lines(source) {
        let number = moves.len() + 1;
        let Some(&piece) = pieces.get(moves.len()) else {
            let message = format!("move {number} has no piece: the sequence ends after {}", pieces.len());
            return Err(source.error(source.span_of(line), message).remedy(ONE_EACH));
        };
        moves.push(read_move(source, line, piece).map_err(|error| error.context(format!("move {number}")))?);
    }
    if moves.len() < pieces.len() {
        let message = format!("move {} of {} is missing", moves.len() + 1, pieces.len());
        return Err(error_at_end(source, message).remedy(ONE_EACH));
    }
    Ok(moves)
}

fn read_move(source: &Source, line: &str, piece: Piece) -> Result<Move> {
    let refuse = |part: &str, message: String| source.error(source.span_of(part), message);
    let mut words = words(line);
    let (Some(turns_word), Some(column_word), None) = (words.next(), words.next(), words.next()) else {
        return Err(refuse(line, format!("{} is not a move", quoted(line))).remedy("write: rotations column"));
    };
    let turns = turns_word.parse().ok().filter(|&turns| usize::from(turns) < TURNS).ok_or_else(|| {
        refuse(turns_word, format!("{} is not a rotation", quoted(turns_word)))
            .remedy("give 0 to 3 clockwise quarter turns")
    })?;
    let last = piece.orientation(turns).last_column();
    let column = column_word.parse().ok().filter(|&column| usize::from(column) <= last).ok_or_else(|| {
        let (letter, column) = (piece.letter(), quoted(column_word));
        refuse(column_word, format!("{letter} with rotation {turns} is outside the well at column {column}"))
            .remedy(format!("give a column from 0 to {last}"))
    })?;
    Ok(Move { turns, column })
}

pub fn write_moves(moves: &[Move]) -> String {
    moves.iter().flat_map(|mv| [b'0' + mv.turns, b' ', b'0' + mv.column, b'\n']).map(char::from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pieces(text: &str) -> Result<Vec<Piece>> {
        read_pieces(&Source::new("in", text))
    }

    #[test]
    fn pieces_read_the_same_however_they_are_laid_out() {
        for text in ["3\nI O T\n", "\u{feff}3\r\n\r\ni\to\r\nt", "3 IOT", "\n 3\nI,O,T\n\n", "3IOT"] {
            assert_eq!(write_pieces(&pieces(text).unwrap()), "3\nI O T\n", "{text:?}");
        }
        assert_eq!(pieces(&write_pieces(&[])).unwrap(), []);
    }

    #[test]
    fn a_bad_sequence_is_refused_with_its_place() {
        for (text, error) in [
            ("", "in:1:1: expected the number of pieces"),
            ("IOT", "in:1:1: expected the number of pieces"),
            ("-1\n", "in:1:1: expected the number of pieces"),
            ("3\nI O\nÄ", "in:3:1: unknown piece \"Ä\""),
            ("\n3\nIO", "in:2:1: the count is 3, but the pieces that follow number 2"),
            ("1\nIO", "in:1:1: the count is 1"),
            ("1000001\nI", "in:1:1: more pieces than the limit of 1000000"),
            ("99999999999999999999999\nI", "in:1:1: more pieces than the limit"),
        ] {
            let message = pieces(text).unwrap_err().to_string();
            assert!(message.starts_with(error), "{message}");
        }
    }

    #[test]
    fn the_first_illegal_move_is_named() {
        for (text, error) in [
            ("0 4\n\n0 7\n9 9", "out:3:3: move 2: O with rotation 0 is outside the well at column \"7\""),
            ("1 -1\n0 0", "out:1:3: move 1: I with rotation 1 is outside"),
            ("4 0\n0 0", "out:1:1: move 1: \"4\" is not a rotation"),
            ("0 0 0\n", "out:1:1: move 1: \"0 0 0\" is not a move"),
            ("1 7\n", "out:1:4: move 2 of 2 is missing"),
            ("0 0\n0 0\n0 0\n", "out:3:1: move 3 has no piece"),
        ] {
            let message = read_moves(&[Piece::I, Piece::O], &Source::new("out", text)).unwrap_err().to_string();
            assert!(message.starts_with(error), "{message}");
        }
    }
}
