//! What a journal keeps of a user's game: each move's name, and how it changed the picture. That is enough to replay it.

use std::fmt::Write;

use crate::engine::scene::{GridPicture, Ink, Picture, PlayerNames, Scene, Square};
use crate::engine::{GameResult, Player};
use crate::{Error, Result};

/// ASCII's separators of records and of fields, which [`plain`] text never holds.
const END: char = '\x1e';
const NEXT: char = '\x1f';
/// Who is to move, or how it has ended.
const STATUSES: [(&str, Player, Option<GameResult>); 5] = [
    ("1", Player::One, None),
    ("2", Player::Two, None),
    ("W", Player::One, Some(GameResult::Win(Player::One))),
    ("L", Player::One, Some(GameResult::Win(Player::Two))),
    ("D", Player::One, Some(GameResult::Draw)),
];
/// A larger picture is cut off.
const MOST_SIDE: usize = 128;
/// Changes that are closer than this are written as one.
const GAP: usize = 6;

/// A position as people see it.
#[derive(Clone, Debug, PartialEq)]
pub struct Shown {
    pub picture: String,
    pub to_move: Player,
    pub result: Option<GameResult>,
    /// Empty at the start.
    pub last_move: String,
}

/// Without colours and other control characters, and no larger than a picture may be.
pub fn plain(text: &str) -> String {
    let text = console::strip_ansi_codes(text);
    let line = |line: &str| line.chars().take(2 * MOST_SIDE).map(|it| if it.is_control() { ' ' } else { it }).collect();
    text.lines().take(MOST_SIDE).map(line).collect::<Vec<String>>().join("\n")
}

/// Those in the move text of a game, with spaces between.
pub fn move_names(moves: &str) -> String {
    moves.split_terminator(END).filter_map(|ply| ply.split(NEXT).nth(1)).collect::<Vec<_>>().join(" ")
}

impl Shown {
    /// Appends its status, the move, the picture's length, and each changed part after its offset.
    pub fn write_after(&self, before: &str, text: &mut String) {
        let [old, new] = [before, &self.picture].map(|picture| picture.chars().collect::<Vec<_>>());
        let is_it = |(_, player, result): &&(_, Player, _)| {
            *result == self.result && (self.result.is_some() || *player == self.to_move)
        };
        let status = STATUSES.iter().find(is_it).expect("each has one").0;
        let _ = write!(text, "{status}{NEXT}{}{NEXT}{}", self.last_move, new.len());
        let changed: Vec<usize> = (0..new.len()).filter(|&at| old.get(at) != new.get(at)).collect();
        for run in changed.chunk_by(|a, b| b - a < GAP) {
            let _ = write!(text, "{NEXT}{}{NEXT}{}", run[0], String::from_iter(&new[run[0]..=run[run.len() - 1]]));
        }
        text.push(END);
    }

    /// The first in `text`, and the rest of that.
    pub fn read_after<'a>(before: &str, text: &'a str) -> Result<(Self, &'a str)> {
        let read = || {
            let (ply, rest) = text.split_once(END)?;
            let [status, last_move, length, ref changes @ ..] = ply.split(NEXT).collect::<Vec<_>>()[..] else {
                return None;
            };
            let &(_, to_move, result) = STATUSES.iter().find(|(name, ..)| *name == status)?;
            let mut picture: Vec<char> = before.chars().collect();
            picture.resize(length.parse().ok().filter(|length| *length <= 3 * MOST_SIDE * MOST_SIDE)?, ' ');
            for [offset, part] in changes.as_chunks().0 {
                picture.get_mut(offset.parse().ok()?..)?.iter_mut().zip(part.chars()).for_each(|(old, new)| *old = new);
            }
            Some((Self { picture: String::from_iter(picture), to_move, result, last_move: last_move.into() }, rest))
        };
        read().ok_or_else(|| {
            Error::bad_input("a game of your own is replayed only from a run").remedy("give its folder and --game N")
        })
    }

    /// Its text on a grid that never shrinks, where what the last move has changed stands out.
    pub fn scene(&self, previous: Option<&Scene>, names: &PlayerNames) -> Scene {
        let mut rows: Vec<Vec<char>> = self.picture.lines().map(|line| line.trim_end().chars().collect()).collect();
        // Boards are often printed with a space between cells, to look square.
        if let Some(gaps) =
            (0..2).rev().find(|&first| rows.iter().all(|row| row.iter().skip(first).step_by(2).all(|it| *it == ' ')))
        {
            rows.iter_mut().for_each(|row| *row = row.iter().skip(1 - gaps).step_by(2).copied().collect());
        }
        let before =
            previous.and_then(|scene| if let Picture::Grid(grid) = &scene.picture { Some(grid) } else { None });
        let [least_width, least_height] = before.map_or([1, 1], |grid| [grid.width, grid.squares.len() / grid.width]);
        let width = rows.iter().map(Vec::len).fold(least_width, usize::max).min(MOST_SIDE);
        let square = |index: usize| {
            let (row, column) = (index / width, index % width);
            let glyph = rows.get(row).and_then(|row| row.get(column)).copied().unwrap_or(' ');
            let old = before.and_then(|grid| Some(grid.squares[grid.index([column as f64, row as f64])?].glyph));
            let ink = match glyph {
                '#' => Ink::Wall,
                ' ' => Ink::Empty,
                _ if old.is_some_and(|old| old != glyph) => Ink::Item(0),
                _ => Ink::Empty,
            };
            Square { is_text: true, ..Square::new(glyph, ink) }
        };
        let squares = (0..width * rows.len().max(least_height)).map(square).collect();
        let moved =
            if self.last_move.is_empty() { String::new() } else { format!("The move was {}. ", self.last_move) };
        let next = match self.result {
            None => format!("{} is to move.", names[self.to_move]),
            Some(GameResult::Win(winner)) => format!("{} wins.", names[winner]),
            Some(GameResult::Draw) => "It is a draw.".into(),
        };
        Scene { caption: moved + &next, picture: Picture::Grid(GridPicture::new(width, squares)), key: Vec::new() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;

    #[test]
    fn any_run_of_pictures_is_read_back_as_it_was_written() {
        let (mut rng, mut text, mut all) = (Rng::seeded(1), String::new(), Vec::<Shown>::new());
        for _ in 0..300 {
            let picture: String =
                (0..rng.below(40)).map(|_| *rng.pick(&['.', '.', 'é', ' ', '\n', END, '7']).unwrap()).collect();
            let &(_, to_move, result) = rng.pick(&STATUSES).unwrap();
            let shown = Shown { picture: plain(&picture), to_move, result, last_move: "a 1".into() };
            shown.write_after(all.last().map_or("", |last| &last.picture), &mut text);
            all.push(shown);
        }
        let (mut before, mut rest) = (String::new(), &*text);
        for shown in &all {
            let read;
            (read, rest) = Shown::read_after(&before, rest).unwrap();
            assert_eq!(read, *shown);
            before = read.picture;
        }
        assert_eq!(move_names(&text), ["a 1"; 300].join(" "));
    }
}
