//! Neutral drawing data. Games emit it; `report` renders it to a terminal, an image or a page.

use crate::engine::Player;

#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    /// What the last move did, and who moves next or has won.
    pub caption: String,
    pub picture: Picture,
    /// What the pieces and items stand for.
    pub key: Vec<(Square, String)>,
}

/// What captions and keys call the two players.
#[derive(Clone, Debug)]
pub struct PlayerNames([String; 2]);

impl PlayerNames {
    /// The names of the bots, unless they would not tell the players apart.
    pub fn new(bots: [&str; 2]) -> Self {
        if bots[0] == bots[1] { Self::default() } else { Self(bots.map(String::from)) }
    }
}

impl Default for PlayerNames {
    fn default() -> Self {
        Self(Player::BOTH.map(|player| format!("Player {}", player.number())))
    }
}

impl std::ops::Index<Player> for PlayerNames {
    type Output = String;

    fn index(&self, player: Player) -> &String {
        &self.0[player]
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Picture {
    Grid(GridPicture),
    Graph(GraphPicture),
}

/// What a thing is; renderers choose its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Square {
    /// What a terminal shows.
    pub glyph: char,
    /// What pictures write on a piece or an item, unless it is `#`.
    pub label: char,
    pub ink: Ink,
    /// Whether pictures write the label even on an empty square, whatever character it is.
    pub is_text: bool,
    /// Whose territory it is, for the optional overlay.
    pub owner: Option<Player>,
    /// Through which of the [`Self::SIDES`] a trail leaves the square.
    pub links: [bool; 4],
}

impl Square {
    /// The step to the square above, below, to the left and to the right.
    pub const SIDES: [Point; 4] = [[0.0, -1.0], [0.0, 1.0], [-1.0, 0.0], [1.0, 0.0]];

    pub fn new(glyph: char, ink: Ink) -> Self {
        Self { glyph, label: glyph, ink, is_text: false, owner: None, links: [false; 4] }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct GridPicture {
    pub width: usize,
    /// Row by row from the top left.
    pub squares: Vec<Square>,
    /// Drawn on top, in order. A terminal leaves them out.
    pub annotations: Vec<Annotation>,
}

impl GridPicture {
    pub fn new(width: usize, squares: Vec<Square>) -> Self {
        Self { width, squares, annotations: Vec::new() }
    }

    /// The middle of a square: its column and its row.
    pub fn point(&self, index: usize) -> Point {
        [(index % self.width) as f64, (index / self.width) as f64]
    }

    /// How many squares each player owns, if any has one.
    pub fn territory(&self) -> Option<[usize; 2]> {
        let owned = |player| self.squares.iter().filter(|square| square.owner == Some(player)).count();
        Some(Player::BOTH.map(owned)).filter(|counts| *counts != [0; 2])
    }

    /// The square whose middle is at `point`, if that is on the board.
    pub fn index(&self, [column, row]: Point) -> Option<usize> {
        let index = row as usize * self.width + column as usize;
        (row >= 0.0 && (0.0..self.width as f64).contains(&column) && index < self.squares.len()).then_some(index)
    }
}

/// A mark that draws the eye to a part of a board.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Annotation {
    /// A move of the piece at `from`.
    Arrow { from: Point, to: Point, ink: Ink },
    /// A crash.
    Cross(Point),
    /// Around a piece.
    Ring(Point),
    /// Through a line of pieces.
    Stroke(Point, Point),
}

/// A remark on one position of a game, with the moves that it is about.
#[derive(Clone, Debug)]
pub struct Mark {
    /// The moves made before the position.
    pub ply: usize,
    pub text: String,
    pub player: Player,
    /// From the player's piece, each through one of the [`Square::SIDES`]. One in another ink than the piece's gets a ring.
    pub arrows: Vec<(usize, Ink)>,
}

impl Mark {
    pub fn on(&self, scene: &Scene) -> Scene {
        let (mut marked, piece) = (scene.clone(), Ink::Piece(self.player));
        marked.caption = format!("{} {}", scene.caption, self.text);
        if let Picture::Grid(grid) = &mut marked.picture
            && let Some(head) = grid.squares.iter().position(|square| square.ink == piece)
        {
            let from = grid.point(head);
            for &(side, ink) in &self.arrows {
                let along = |distance: f64| [0, 1].map(|axis| from[axis] + distance * Square::SIDES[side][axis]);
                grid.annotations.extend((ink != piece).then(|| Annotation::Ring(along(1.0))));
                grid.annotations.push(Annotation::Arrow { from, to: along(1.22), ink });
            }
        }
        marked
    }
}

/// x, then y. On a board they count columns and rows from the top left; in a graph y points up, at any scale.
pub type Point = [f64; 2];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct GraphPicture {
    /// Drawn first, in order.
    pub lines: Vec<Polyline>,
    pub dots: Vec<Dot>,
    /// What a terminal shows instead.
    pub text: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Polyline {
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
