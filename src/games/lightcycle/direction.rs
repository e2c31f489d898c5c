//! The four moves, and short lists of them.

use std::ops::{Deref, DerefMut};

/// A move on the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// Towards row 0.
    Up,
    /// Away from row 0.
    Down,
    /// Towards column 0.
    Left,
    /// Away from column 0.
    Right,
}

impl Direction {
    /// All four.
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    /// `U`, `D`, `L` or `R`.
    #[inline]
    pub fn letter(self) -> char {
        char::from(b"UDLR"[self as usize] & 0x7f)
    }

    /// The first move of move text, and the rest of the text.
    pub(crate) fn read(text: &str) -> crate::error::Result<(Self, &str)> {
        let mut rest = text.trim_start().chars();
        let letter = rest.next().unwrap_or(' ');
        let direction = Self::ALL.into_iter().find(|direction| direction.letter() == letter.to_ascii_uppercase());
        let error = || crate::error::Error::bad_input(format!("{letter:?} is not a move")).remedy("use U, D, L or R");
        Ok((direction.ok_or_else(error)?, rest.as_str().trim_start()))
    }
}

/// A set of directions, one bit each in the order of [`Direction::ALL`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exits(pub u8);

impl Exits {
    #[inline]
    pub fn contains(self, direction: Direction) -> bool {
        self.0 >> direction as u8 & 1 != 0
    }

    #[inline]
    pub fn count(self) -> usize {
        self.moves().len()
    }

    #[inline]
    pub fn moves(self) -> Moves {
        const LISTS: [Moves; 16] = {
            let mut lists = [Moves { directions: [Direction::Up; 4], len: 0 }; 16];
            let mut index = 0;
            while index < 16 * 4 {
                let (set, direction) = (index / 4, index % 4);
                if set >> direction & 1 != 0 {
                    lists[set].directions[lists[set].len as usize] = Direction::ALL[direction];
                    lists[set].len += 1;
                }
                index += 1;
            }
            lists
        };
        LISTS[usize::from(self.0 & 15)]
    }
}

#[derive(Clone, Copy, Debug)]
#[repr(align(8))]
pub struct Moves {
    directions: [Direction; 4],
    len: u32,
}

impl Deref for Moves {
    type Target = [Direction];

    #[inline]
    fn deref(&self) -> &[Direction] {
        &self.directions[..self.len as usize]
    }
}

impl DerefMut for Moves {
    #[inline]
    fn deref_mut(&mut self) -> &mut [Direction] {
        &mut self.directions[..self.len as usize]
    }
}
