//! What every game, puzzle and bot implements, and the searches and networks that any game gets. Nothing here names one.

pub mod adapters;
pub mod bot;
pub mod budget;
pub mod game;
pub mod learn;
pub mod problem;
pub mod puzzle;
pub mod registry;
pub mod scene;
pub mod search;
pub mod trial;

pub use self::adapters::{Adapters, TextProtocol};
pub use self::bot::{Bot, BotFactory, ConfiguredBot, Fault, Turn};
pub use self::budget::{Budget, Meter, MoveTime, TIME_MARGIN};
pub use self::game::{BuiltInGame, Game, GameResult, Generator, Player, Property, StartText, Starts};
pub use self::problem::ProblemInfo;
pub use self::puzzle::{Puzzle, Solver};
pub use self::registry::Registry;
pub use self::trial::{Scoring, TrialKind};
