//! What the referee needs from a two-player game.

use std::borrow::Cow;
use std::ops::{Index, IndexMut};

use crate::engine::scene::{PlayerNames, Scene};
use crate::engine::{Adapters, ConfiguredBot, Registry};
use crate::{Catalog, Digest, Error, Params, Result, Rng, Source, cancel};

/// One of the two seats. Player 1 moves first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Player {
    /// The `1` of a map.
    One,
    /// The `2` of a map.
    Two,
}

impl Player {
    /// Both, in order.
    pub const BOTH: [Self; 2] = [Self::One, Self::Two];

    /// The opponent.
    #[inline]
    #[must_use]
    pub fn other(self) -> Self {
        match self {
            Self::One => Self::Two,
            Self::Two => Self::One,
        }
    }

    /// 1 or 2.
    pub fn number(self) -> u8 {
        self as u8 + 1
    }
}

impl<T> Index<Player> for [T; 2] {
    type Output = T;

    #[inline]
    fn index(&self, player: Player) -> &T {
        &self[player as usize]
    }
}

impl<T> IndexMut<Player> for [T; 2] {
    #[inline]
    fn index_mut(&mut self, player: Player) -> &mut T {
        &mut self[player as usize]
    }
}

/// How a game has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameResult {
    /// This player has won.
    Win(Player),
    /// Neither has.
    Draw,
}

impl GameResult {
    /// 1, ½ or 0.
    #[inline]
    pub fn score(self, player: Player) -> f64 {
        match self {
            Self::Win(winner) => f64::from(winner == player),
            Self::Draw => 0.5,
        }
    }
}

/// A spec's `starts`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Starts {
    Random,
    Map,
    /// Those of the map's book take turns, and it is this one's.
    Book(u32),
}

impl Starts {
    pub const NAMES: [&str; 3] = ["random", "map", "book"];

    /// `name` has been checked.
    pub fn named(name: &str) -> Self {
        match name {
            "map" => Self::Map,
            "book" => Self::Book(0),
            _ => Self::Random,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Random => "random",
            Self::Map => "map",
            Self::Book(_) => "book",
        }
    }

    pub fn is_book(self) -> bool {
        matches!(self, Self::Book(_))
    }
}

/// What tells one start on a map from another, as `games.csv` has it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StartText {
    /// Where the players stand.
    pub starts: String,
    /// What chance put on the map before the first move.
    pub dealt: String,
}

/// Something that maps have more or less of. A map that has no figure for it has NaN.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Property {
    /// Its column.
    pub name: &'static str,
    /// What a sentence calls it, if it is worth looking at beside the others.
    pub words: Option<&'static str>,
}

/// A game; a value of the type holds the settings of `[rules]`.
///
/// Simultaneous moves are played one after the other: the state keeps the first one pending,
/// and [`Self::view`] hides it from the second player.
pub trait Game: Sized + Send + Sync + 'static {
    /// What a game is played on: a board, a world.
    type Map: Send + Sync;
    type State: Clone + Send;
    type Move: Copy + Eq + std::fmt::Debug;

    fn bot(&self, kind: &str, params: &Params, added: &Registry) -> Result<ConfiguredBot<Self>>;

    /// Tries the rules out before the first real game. It returns a hash of the user's files that they come from, if any.
    fn verify(&self) -> Result<Option<Digest>> {
        Ok(None)
    }
    /// Fails if the game itself has broken down on the way to `state`. That is no bot's fault, and ends the run.
    #[inline]
    fn check(_state: &Self::State) -> Result<()> {
        Ok(())
    }

    fn read_map(&self, source: &Source) -> Result<Self::Map>;
    /// Canonical text for [`Self::read_map`]; its hash is the map's identity.
    fn write_map(&self, map: &Self::Map) -> String;
    fn generator(&self, family: &str, options: &Params) -> Result<Box<dyn Generator<Self::Map>>>;
    /// What a user should know before playing on `map`, with the remedy.
    fn map_warning(&self, _map: &Self::Map, _starts: Starts) -> Option<String> {
        None
    }

    /// The figures of `map` that may decide games on it, given some of the `starts` that they had.
    fn properties(_map: &Self::Map, _starts: &[String]) -> Vec<(Property, f64)> {
        Vec::new()
    }

    /// Adds a start, written as in [`StartText::starts`], to the map's book.
    fn add_to_book(_map: &mut Self::Map, _starts: &str) -> Result<()> {
        Err(Error::bad_input("this game has no books of starts").remedy("leave out starts = \"book\""))
    }

    /// Draws a start, and appends what reproduces it to `text`.
    fn start(&self, map: &Self::Map, starts: Starts, rng: &mut Rng, text: &mut StartText) -> Self::State;
    /// The start that `text` describes; empty text is the map's own.
    fn restart(&self, map: &Self::Map, text: &StartText, first: Player) -> Result<Self::State>;

    fn to_move(state: &Self::State) -> Player;
    /// Makes it `player`'s turn in a game under way, if the rules make sense of that. Returns whether they do.
    fn give_turn(state: &mut Self::State, player: Player) -> bool {
        Self::to_move(state) == player
    }
    fn result(state: &Self::State) -> Option<GameResult>;
    /// What the player to move may know. Bots see nothing else.
    fn view(state: &Self::State) -> Cow<'_, Self::State> {
        Cow::Borrowed(state)
    }
    /// Whether both players move at once here, and neither has yet.
    fn awaits_both(_state: &Self::State) -> bool {
        false
    }
    /// Every move the rules accept. There is one as long as there is no result.
    fn legal_moves(state: &Self::State) -> Vec<Self::Move>;
    /// The legal moves that do not lose at once.
    fn safe_moves(state: &Self::State) -> Vec<Self::Move> {
        Self::legal_moves(state)
    }
    /// The moves that `opening_plies` draws from: the safe ones that do not end the game either.
    fn opening_moves(state: &Self::State) -> Vec<Self::Move> {
        Self::safe_moves(state)
    }
    /// What is played for a bot at fault; with `None` it loses at once.
    fn fault_move() -> Option<Self::Move> {
        None
    }
    /// Plays a legal move, and appends it and any chance outcome to the move text `log`.
    fn play(state: &mut Self::State, mv: Self::Move, chance: &mut Rng, log: &mut String);
    /// Plays the first ply of move text, and returns the rest. An impossible move is bad input.
    fn replay<'a>(state: &mut Self::State, moves: &'a str) -> Result<&'a str>;
    /// One value for each of the game's [counters](super::ProblemInfo::counters).
    fn counters(_end: &Self::State) -> Vec<f64> {
        Vec::new()
    }

    /// How people and outside bots spell a move.
    fn move_name(mv: Self::Move) -> String;
    /// The position as `lab replay --json` prints it.
    fn json(state: &Self::State) -> serde_json::Value;
    /// What an outside bot is told: [`Self::json`], and whatever else it takes to play.
    fn observation(state: &Self::State) -> serde_json::Value {
        Self::json(state)
    }
    /// `previous` is the scene one ply earlier, from which trails and routes carry over. After a ply
    /// that shows nothing, such as the first of two simultaneous moves, the scene equals `previous`.
    fn scene(state: &Self::State, previous: Option<&Scene>, names: &PlayerNames) -> Scene;
}

/// A game that is declared in its code. One that is defined at run time is a [`Game`] alone, and has its
/// [`ProblemInfo`](super::ProblemInfo) filled in by whoever defines it.
pub trait BuiltInGame: Game {
    const NAME: &'static str;
    /// Raised whenever the rules, a generator or a built-in bot plays differently, so that no
    /// journal's games are reused across the change.
    const REVISION: u32;
    /// Whether one of the players moves first, as none does when they move at once.
    const HAS_FIRST_MOVER: bool = true;
    /// Figures recorded at the end of each game and averaged in summaries.
    const COUNTERS: &'static [&'static str] = &[];
    const ADAPTERS: Adapters = Adapters::NONE;

    /// `added` has the bots that a program brings, for a game that takes any.
    fn catalog(added: &Registry) -> Catalog;

    /// `rules` has been checked against the catalog, as have all `Params` that a game gets.
    fn new(rules: &Params) -> Result<Self>;

    /// The text of one of the catalog's maps.
    fn named_map(name: &str) -> Option<Source>;
}

/// A family of maps or instances with its options set.
pub trait Generator<M>: Send + Sync {
    fn draw(&self, rng: &mut Rng) -> Result<M>;

    /// The first `count` of the set that `seed` names; a larger count extends it.
    fn set(&self, seed: u64, count: usize) -> Result<Vec<M>> {
        let mut rng = Rng::seeded(seed);
        (0..count).map(|_| cancel::check().and_then(|()| self.draw(&mut rng))).collect()
    }
}
