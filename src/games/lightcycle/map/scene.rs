//! Boards as drawing data.

use super::{Map, Tile};
use crate::engine::Player;
use crate::engine::scene::{GridPicture, Ink, Picture, Scene, Square};

/// The colour after those of the four powerups.
const RANDOM_POWERUP_COLOUR: u8 = 4;

/// `rows` are in map characters, `width` to a row.
pub fn picture(width: usize, rows: &[String]) -> GridPicture {
    GridPicture::new(width, rows.iter().flat_map(|row| row.chars()).map(square).collect())
}

/// The name of each of [`Tile::POWERUPS`], and what it does.
pub const POWERUP_WORDS: [(&str, &str); 4] = [
    ("trap", "puts 3 barriers near the opponent"),
    ("armor", "breaks through one barrier"),
    ("speed boost", "gives 4 extra moves"),
    ("bomb", "clears the barriers within 4 cells"),
];

/// An entry for each kind of powerup on the board.
pub fn key(grid: &GridPicture) -> Vec<(Square, String)> {
    let known = Tile::POWERUPS.into_iter().zip(POWERUP_WORDS.map(|(name, effect)| format!("{name}: {effect}")));
    let entries = known.chain([(Tile::RandomPowerup, "a random powerup".into())]);
    let present = entries.filter(|(tile, _)| grid.squares.iter().any(|square| square.glyph == tile.glyph()));
    present.map(|(tile, text)| (square(tile.glyph()), text)).collect()
}

fn square(glyph: char) -> Square {
    Square::new(glyph, ink(glyph))
}

fn ink(glyph: char) -> Ink {
    match (glyph, Tile::from_glyph(glyph)) {
        ('1', _) => Ink::Piece(Player::One),
        ('2', _) => Ink::Piece(Player::Two),
        (_, Some(Tile::Wall)) => Ink::Wall,
        (_, Some(Tile::Barrier)) => Ink::Barrier,
        (_, Some(Tile::RandomPowerup)) => Ink::Item(RANDOM_POWERUP_COLOUR),
        (_, tile) => tile.and_then(Tile::powerup_index).map_or(Ink::Empty, |index| Ink::Item(index as u8)),
    }
}

impl Map {
    pub fn scene(&self, caption: impl Into<String>) -> Scene {
        let grid = picture(self.width, &self.rows());
        Scene { caption: caption.into(), key: key(&grid), picture: Picture::Grid(grid) }
    }
}
