//! What a cell of a map or a position can hold, and the character for each.

/// Bit 0 is set where a move is safe, and bit 1 where armor makes it so.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum Tile {
    /// In a position, also a player: nothing gets past either.
    Wall = 0,
    Empty = 1,
    Barrier = 2,
    Trap = 5,
    Armor = 9,
    Speed = 13,
    Bomb = 17,
    /// Becomes one of the four powerups when a game starts.
    RandomPowerup = 21,
}

impl Tile {
    pub const POWERUPS: [Self; 4] = [Self::Trap, Self::Armor, Self::Speed, Self::Bomb];

    #[inline]
    pub fn glyph(self) -> char {
        match self {
            Self::Empty => ' ',
            Self::Wall => '#',
            Self::Barrier => 'x',
            Self::Trap => '*',
            Self::Armor => '@',
            Self::Speed => '^',
            Self::Bomb => '!',
            Self::RandomPowerup => '?',
        }
    }

    #[inline]
    pub fn from_glyph(glyph: char) -> Option<Self> {
        let glyph = if glyph == 'X' { 'x' } else { glyph };
        let plain = [Self::Empty, Self::Wall, Self::Barrier, Self::RandomPowerup];
        plain.into_iter().chain(Self::POWERUPS).find(|tile| tile.glyph() == glyph)
    }

    /// Whether a move onto it is safe.
    #[inline]
    pub fn is_open(self) -> bool {
        self as u8 & 1 != 0
    }

    #[inline]
    pub fn is_powerup(self) -> bool {
        !matches!(self, Self::Wall | Self::Empty | Self::Barrier)
    }

    /// Its place among [`Self::POWERUPS`].
    #[inline]
    pub fn powerup_index(self) -> Option<usize> {
        Self::POWERUPS.iter().position(|&powerup| powerup == self)
    }
}
