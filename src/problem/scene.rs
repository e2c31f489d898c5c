//! Neutral drawing data. Games emit it; `report` renders it to a terminal, an image or a page.

use crate::problem::Player;

#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    /// One line about the position: who moves, who won.
    pub caption: String,
    pub picture: Picture,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Picture {
    Grid(Grid),
    Graph(Graph),
}

/// What a thing is; renderers choose its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ink {
    Empty,
    Wall,
    Barrier,
    /// A player's head, stone or marker.
    Piece(Player),
    Trail(Player),
    /// A powerup, a goal or a kind of tetromino: colour number 0 to 6.
    Item(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Square {
    /// What a terminal shows. Pictures write it on pieces and items unless it is `#`.
    pub glyph: char,
    pub ink: Ink,
    /// Whose territory it is, for the optional overlay.
    pub owner: Option<Player>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    pub width: usize,
    /// Row by row from the top left.
    pub squares: Vec<Square>,
}

/// x to the right and y upwards, at any scale.
pub type Point = [f64; 2];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Graph {
    /// Drawn first, in order.
    pub lines: Vec<Line>,
    pub dots: Vec<Dot>,
    /// What a terminal shows instead.
    pub text: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub points: Vec<Point>,
    pub ink: Ink,
    pub label: String,
}

/// One without a label is drawn small.
#[derive(Clone, Debug, PartialEq)]
pub struct Dot {
    pub at: Point,
    pub ink: Ink,
    pub label: String,
}
