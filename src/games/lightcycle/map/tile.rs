//! What a cell of a map can hold, and the character for each.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Powerup {
    Trap,
    Armor,
    Speed,
    Bomb,
}

impl Powerup {
    pub const ALL: [Self; 4] = [Self::Trap, Self::Armor, Self::Speed, Self::Bomb];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tile {
    Empty,
    Wall,
    Barrier,
    Powerup(Powerup),
    /// Becomes one of the four powerups when a game starts.
    RandomPowerup,
}

impl Tile {
    #[inline]
    pub fn glyph(self) -> char {
        match self {
            Self::Empty => ' ',
            Self::Wall => '#',
            Self::Barrier => 'x',
            Self::Powerup(Powerup::Trap) => '*',
            Self::Powerup(Powerup::Armor) => '@',
            Self::Powerup(Powerup::Speed) => '^',
            Self::Powerup(Powerup::Bomb) => '!',
            Self::RandomPowerup => '?',
        }
    }

    #[inline]
    pub fn from_glyph(glyph: char) -> Option<Self> {
        let glyph = if glyph == 'X' { 'x' } else { glyph };
        let plain = [Self::Empty, Self::Wall, Self::Barrier, Self::RandomPowerup];
        plain.into_iter().chain(Powerup::ALL.map(Self::Powerup)).find(|tile| tile.glyph() == glyph)
    }

    /// Whether a move onto it is safe.
    #[inline]
    pub fn is_open(self) -> bool {
        !matches!(self, Self::Wall | Self::Barrier)
    }

    #[inline]
    pub fn is_powerup(self) -> bool {
        matches!(self, Self::Powerup(_) | Self::RandomPowerup)
    }
}
