//! Boards as drawing data.

use super::{Map, Tile};
use crate::problem::Player;
use crate::problem::scene::{Grid, Ink, Picture, Scene, Square};

/// The colour after those of the four powerups.
const RANDOM_POWERUP_COLOUR: u8 = 4;

/// `rows` are in map characters, `width` to a row.
pub fn scene(width: usize, rows: &[String], caption: impl Into<String>) -> Scene {
    let glyphs = rows.iter().flat_map(|row| row.chars());
    let squares = glyphs.map(|glyph| Square { glyph, ink: ink(glyph), owner: None }).collect();
    Scene { caption: caption.into(), picture: Picture::Grid(Grid { width, squares }) }
}

fn ink(glyph: char) -> Ink {
    match (glyph, Tile::from_glyph(glyph)) {
        ('1', _) => Ink::Piece(Player::One),
        ('2', _) => Ink::Piece(Player::Two),
        (_, Some(Tile::Wall)) => Ink::Wall,
        (_, Some(Tile::Barrier)) => Ink::Barrier,
        (_, Some(Tile::Powerup(powerup))) => Ink::Item(powerup as u8),
        (_, Some(Tile::RandomPowerup)) => Ink::Item(RANDOM_POWERUP_COLOUR),
        (_, Some(Tile::Empty) | None) => Ink::Empty,
    }
}

impl Map {
    pub fn scene(&self, caption: impl Into<String>) -> Scene {
        scene(self.width, &self.rows(), caption)
    }
}
