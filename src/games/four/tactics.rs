//! What can be proven of a position from its threats, without search. A threat is an empty cell
//! that would complete a four. Scores are exact ones, for the player to move.

use super::board::Board;
use super::cells::{self, ALL, BOTTOM, CELLS, Cells, EVEN_ROWS, ODD_ROWS};
use crate::engine::search::Position;

/// An unfinished position as the player to move sees it.
#[derive(Clone, Copy, Default)]
pub struct Tactics {
    pub own: Cells,
    pub other: Cells,
    pub own_threats: Cells,
    pub other_threats: Cells,
    /// The number of empty cells.
    pub room: i32,
}

impl Tactics {
    #[inline]
    pub fn of(board: &Board) -> Self {
        let [own, other] = [board.to_move(), board.to_move().other()].map(|player| board.stones(player));
        let [own_threats, other_threats] = [own, other].map(|stones| cells::threats(stones, ALL ^ own ^ other));
        Self { own, other, own_threats, other_threats, room: i32::from(CELLS - board.plies()) }
    }

    /// The position after a stone on `cell`, which is playable and does not win.
    #[inline(always)]
    pub fn after(&self, cell: Cells) -> Self {
        Self {
            own: self.other,
            other: self.own | cell,
            own_threats: self.other_threats & !cell,
            other_threats: cells::threats(self.own | cell, self.empty() ^ cell),
            room: self.room - 1,
        }
    }

    #[inline(always)]
    pub fn empty(&self) -> Cells {
        ALL ^ (self.own | self.other)
    }

    #[inline(always)]
    pub fn playable(&self) -> Cells {
        ((self.own | self.other) + BOTTOM) & ALL
    }

    #[inline(always)]
    pub fn winning_moves(&self) -> Cells {
        self.own_threats & self.playable()
    }

    /// The moves after which the opponent cannot win at once.
    #[inline(always)]
    pub fn sound_moves(&self) -> Cells {
        let blocks = self.playable() & self.other_threats;
        let moves = match blocks {
            0 => self.playable(),
            _ if blocks == cells::first(blocks) => blocks,
            _ => 0,
        };
        moves & !(self.other_threats >> 1)
    }

    /// The score of winning with the stone that is played `plies` from now, 1 being the next.
    #[inline(always)]
    pub fn win_in(&self, plies: i32) -> i32 {
        (self.room + 2 - plies) / 2
    }

    /// The most that the player to move, who cannot win at once, can score if the opponent does no
    /// more than follow up; `None` if that does not hold off a four.
    ///
    /// Following up means answering each stone with the one on top of it, and so claiming every
    /// second row. A claimed cell that is playable now has no cell below to pair it with, so these
    /// *loose* cells are paired with one another. (The rules are Victor Allis's claimeven and baseinverse.)
    #[inline(always)]
    pub fn follow_up_ceiling(&self) -> Option<i32> {
        let (empty, playable) = (self.empty(), self.playable());
        let mut claimed = EVEN_ROWS;
        if self.room % 2 == 1 {
            // An odd number of cells cannot be paired, unless a column ends early at a threat.
            let odd_threats = self.other_threats & ODD_ROWS & !playable;
            if odd_threats == 0 {
                return None;
            }
            claimed ^= cells::column(cells::column_of(odd_threats));
        }
        let loose = playable & claimed;
        let fatal = self.other_threats & claimed & !loose;
        let never_played = cells::above(fatal);
        let within_reach = self.own | empty & !claimed & !never_played;
        // Of a single pair of loose cells the player gets one; of more, assume all.
        let wins_with = |taken| cells::has_four(within_reach | taken);
        let first = cells::first(loose);
        if wins_with(loose) && (loose.count_ones() > 2 || wins_with(first) || wins_with(loose ^ first)) {
            return None;
        }
        if fatal == 0 {
            return Some(-i32::from(cells::has_four(self.other | empty & claimed & !loose)));
        }
        // The game ends in one of the columns with a fatal cell, and each other keeps two more cells empty.
        let fatal_columns = (fatal & !never_played).count_ones();
        Some(-((never_played.count_ones() / 2 + fatal_columns) as i32))
    }
}
