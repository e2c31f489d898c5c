//! The rules, and positions written as the columns played.

use arrayvec::ArrayVec;

use super::cells::{self, ALL, BOTTOM, CELLS, COLUMNS, Cells};
use crate::engine::search::Position;
use crate::engine::{GameResult, Player};
use crate::{Error, Result};

/// How the board is written before any move.
pub const NO_MOVES: &str = "-";
const CENTRE_FIRST: [u8; COLUMNS as usize] = [3, 2, 4, 1, 5, 0, 6];

/// Counted from 0, and written from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Column(pub u8);

impl Column {
    pub fn digit(self) -> char {
        char::from(b'1' + self.0)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Board {
    stones: [Cells; 2],
    plies: u8,
    /// Whether the last move made a four.
    won: bool,
}

impl Board {
    /// The unfinished position after `moves`, or else what is wrong and at which byte.
    pub fn parse(moves: &str) -> Result<Self, (usize, Error)> {
        let mut board = Self::default();
        for (offset, digit) in moves.char_indices().filter(|_| moves != NO_MOVES) {
            board.play_digit(digit).map_err(|error| (offset, error))?;
            if let Some(result) = board.result() {
                let result = match result {
                    GameResult::Win(winner) => format!("player {} has four in a row", winner.number()),
                    GameResult::Draw => "the board is full".into(),
                };
                let error = Error::bad_input(format!("the game is over after move {}: {result}", board.plies));
                return Err((offset, error.remedy("stop before that move")));
            }
        }
        Ok(board)
    }

    pub fn play_digit(&mut self, digit: char) -> Result<()> {
        let Some(column) = (0..COLUMNS).map(Column).find(|column| column.digit() == digit) else {
            return Err(Error::bad_input(format!("{digit:?} is not a column"))
                .remedy("write the moves as digits from 1 to 7 with nothing between them, such as 4453"));
        };
        if self.result().is_some() {
            return Err(Error::bad_input("the game is already over").remedy("remove the moves after its end"));
        }
        if self.playable() & cells::column(column.0) == 0 {
            return Err(Error::bad_input(format!("column {digit} is full")).remedy("a column holds six stones"));
        }
        self.play(column);
        Ok(())
    }

    /// `column` is not full.
    #[inline]
    pub fn play(&mut self, column: Column) {
        let (mover, cell) = (self.to_move(), self.playable() & cells::column(column.0));
        self.stones[mover] |= cell;
        self.won = cells::has_four(self.stones[mover]);
        self.plies += 1;
    }

    #[inline]
    pub fn stones(&self, player: Player) -> Cells {
        self.stones[player]
    }

    #[inline]
    pub fn plies(&self) -> u8 {
        self.plies
    }

    pub fn owner(&self, cell: Cells) -> Option<Player> {
        Player::BOTH.into_iter().find(|&player| self.stones[player] & cell != 0)
    }

    /// The lowest empty cell of each column.
    #[inline]
    pub fn playable(&self) -> Cells {
        ((self.stones[0] | self.stones[1]) + BOTTOM) & ALL
    }
}

/// The columns that hold one of `cells`, from the centre outwards.
#[inline]
pub fn columns(cells: Cells) -> ArrayVec<Column, { COLUMNS as usize }> {
    CENTRE_FIRST.into_iter().filter(|&column| cells & cells::column(column) != 0).map(Column).collect()
}

impl Position for Board {
    type Move = Column;
    type Moves = ArrayVec<Column, { COLUMNS as usize }>;
    type Undo = Self;

    #[inline]
    fn to_move(&self) -> Player {
        Player::BOTH[usize::from(self.plies % 2)]
    }

    #[inline]
    fn result(&self) -> Option<GameResult> {
        if self.won {
            Some(GameResult::Win(self.to_move().other()))
        } else {
            (self.plies == CELLS).then_some(GameResult::Draw)
        }
    }

    #[inline]
    fn moves(&self) -> Self::Moves {
        columns(self.playable())
    }

    #[inline]
    fn make(&mut self, column: Column) -> Self {
        let before = *self;
        self.play(column);
        before
    }

    #[inline]
    fn unmake(&mut self, before: Self) {
        *self = before;
    }

    #[inline]
    fn hash(&self) -> u64 {
        xxhash_rust::xxh3::xxh3_64(&cells::key(self.stones[0], self.stones[1]).to_le_bytes())
    }

    #[inline]
    fn move_key(&self, column: Column) -> usize {
        (self.playable() & cells::column(column.0)).trailing_zeros() as usize
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    fn played(moves: &str) -> Board {
        let mut board = Board::default();
        moves.chars().for_each(|digit| board.play_digit(digit).unwrap());
        board
    }

    #[test]
    fn distinct_positions_by_ply_match_the_known_counts_and_have_distinct_hashes() {
        let mut boards = HashSet::from([Board::default()]);
        for count in [7, 49, 238, 1120, 4263, 16422, 54859, 184_275, 558_186] {
            let unfinished = boards.iter().filter(|board| board.result().is_none());
            let children = unfinished.flat_map(|&board| {
                board.moves().into_iter().map(move |column| {
                    let mut child = board;
                    child.play(column);
                    child
                })
            });
            boards = children.collect();
            assert_eq!(boards.len(), count);
        }
        assert_eq!(boards.iter().map(Position::hash).collect::<HashSet<_>>().len(), boards.len());
    }

    #[test]
    fn four_in_any_direction_wins() {
        for moves in ["1212121", "4455667", "12233434474", "76655454414"] {
            assert_eq!(played(moves).result(), Some(GameResult::Win(Player::One)), "{moves}");
        }
    }

    #[test]
    fn a_line_does_not_run_from_the_top_of_a_column_into_the_next() {
        let board = played("21717117171");
        assert_eq!(board.stones(Player::One) & (cells::column(0) | cells::column(1)), 0b1_0011_1000);
        assert_eq!(board.result(), None);
    }

    #[test]
    fn a_full_board_draws() {
        assert_eq!(played("121212212121343434434343565656656565777777").result(), Some(GameResult::Draw));
    }

    #[test]
    fn parsing_names_the_first_bad_move() {
        let mistakes = [
            ("448", 2, "'8' is not a column"),
            ("40", 1, "'0' is not a column"),
            ("4é", 1, "'é' is not a column"),
            ("44444441", 6, "column 4 is full"),
            ("121212133", 6, "the game is over after move 7: player 1 has four in a row"),
        ];
        for (moves, offset, message) in mistakes {
            let (at, error) = Board::parse(moves).unwrap_err();
            assert_eq!((at, error.message.as_str()), (offset, message));
        }
    }
}
