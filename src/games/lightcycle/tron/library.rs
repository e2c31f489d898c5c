//! Writing a Tron bot or evaluation in Rust.
//!
//! Add it under a name, then hand over to [`main`](crate::main) or [`run`](crate::run): the name
//! now works in specs and on the command line like a built-in one, and in every
//! [`Lab`](crate::Lab) made afterwards. [`Lab::with_bot`](crate::Lab::with_bot) adds it to one lab only.
//!
//! ```
//! use tron_lab::tron::{self, Direction, Position, Turn};
//!
//! tron::add_eval("cramp", "1", |position, me| f64::from(position.voronoi(me) - position.space(me.other())));
//! tron::add_bot("greedy", "1", || {
//!     |position: &Position, _: &mut Turn| {
//!         let me = position.to_move();
//!         let lead = |&direction: &Direction| position.after(direction).voronoi(me);
//!         position.safe_moves().max_by_key(lead).unwrap_or(Direction::Up)
//!     }
//! });
//! let exit = tron_lab::run(["play", "--bots", "greedy", "alphabeta:eval=cramp,depth=2", "--games", "10"]);
//! assert_eq!(exit, std::process::ExitCode::SUCCESS);
//! ```

use std::sync::{Arc, LazyLock, Mutex, MutexGuard};

use super::Tron;
pub use crate::engine::game::Player;
use crate::engine::{GameResult, Registry, bot};
use crate::games::lightcycle::added::{BotFn, EvalFn};
pub use crate::games::lightcycle::direction::Direction;
use crate::games::lightcycle::{AnyGridState, Cell, GridGame, Simd, Tile, eval, sized};

/// A position of Tron-141. Rows and columns count from 0 at the top left.
#[derive(Clone)]
pub struct Position(pub(crate) AnyGridState);

impl Position {
    /// The number of columns.
    pub fn width(&self) -> usize {
        self.0.layout().width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.0.layout().height
    }

    /// The map character of a cell: `#`, `x`, a space, `1`, `2` or a powerup. Off the board is `#`.
    pub fn cell(&self, row: usize, column: usize) -> char {
        if row >= self.height() || column >= self.width() {
            return Tile::Wall.glyph();
        }
        sized!(&self.0, grid => grid.glyph(Cell::new(row, column)))
    }

    /// The row and column where `player` stands, or last stood.
    pub fn head(&self, player: Player) -> (usize, usize) {
        let cell = sized!(&self.0, grid => grid.cell(grid.status.heads[player]));
        (cell.row.into(), cell.col.into())
    }

    /// Whose turn it is. With speed, a player moves several times in a row.
    pub fn to_move(&self) -> Player {
        self.0.status().to_move
    }

    /// The winner, once the game is over.
    pub fn winner(&self) -> Option<Player> {
        if let Some(GameResult::Win(winner)) = self.0.status().result { Some(winner) } else { None }
    }

    /// Whether `player` can pass one barrier.
    pub fn has_armor(&self, player: Player) -> bool {
        self.0.status().armor[player]
    }

    /// The extra moves that `player` has left from a speed powerup.
    pub fn speed(&self, player: Player) -> u8 {
        self.0.status().speed[player]
    }

    /// The moves that lead onto no wall, barrier or player. There are none once the game is over.
    pub fn safe_moves(&self) -> impl Iterator<Item = Direction> + use<> {
        let (exits, playing) = (self.0.exits(), self.winner().is_none());
        Direction::ALL.into_iter().filter(move |&direction| playing && exits.contains(direction))
    }

    /// The position after a move, or the same one if the game is over. A trap places no barriers
    /// here, as nobody can know where they will fall.
    #[must_use]
    pub fn after(&self, direction: Direction) -> Self {
        let mut next = self.clone();
        if self.winner().is_none() {
            sized!(&mut next.0, grid => Tron::make(grid, direction));
        }
        next
    }

    /// The free cells that `player` can reach.
    pub fn space(&self, player: Player) -> i32 {
        sized!(&self.0, grid => Simd::best().space(&grid.free, grid.status.heads[player]))
    }

    /// The free cells that `player` reaches strictly first, minus the opponent's.
    pub fn voronoi(&self, player: Player) -> i32 {
        sized!(&self.0, grid => Simd::best().voronoi(&grid.free, eval::heads(grid, player)))
    }
}

/// What a bot has for one move: its budget and its random stream.
pub struct Turn<'a, 'b>(&'a mut bot::Turn<'b>);

impl Turn<'_, '_> {
    /// Counts one node. Returns `false` once the node or time budget is used up, or after Ctrl-C.
    pub fn spend(&mut self) -> bool {
        self.0.meter.spend()
    }

    /// A seeded random number below `bound`, which keeps games repeatable.
    ///
    /// # Panics
    ///
    /// If `bound` is 0.
    pub fn random(&mut self, bound: u32) -> u32 {
        assert!(bound > 0, "no number is below 0");
        self.0.rng.below(bound as usize) as u32
    }
}

/// What [`add_bot`] and [`add_eval`] have added.
pub(crate) fn added() -> MutexGuard<'static, Registry> {
    static ADDED: LazyLock<Mutex<Registry>> = LazyLock::new(|| crate::games::registry().clone().into());
    ADDED.lock().expect("no holder panics")
}

/// Adds an evaluation for the built-in searches: how good a position is for a player, in about
/// the unit of a cell.
///
/// Change `version` whenever it scores differently, or journals will reuse its old games. A
/// built-in evaluation of the same name takes precedence.
pub fn add_eval(
    name: &'static str,
    version: &'static str,
    eval: impl Fn(&Position, Player) -> f64 + Send + Sync + 'static,
) {
    added().add(name, version, eval_fn(eval));
}

pub(crate) fn eval_fn(eval: impl Fn(&Position, Player) -> f64 + Send + Sync + 'static) -> EvalFn {
    Arc::new(move |state, player| eval(&Position(state), player))
}

/// Adds a bot. `new_game` makes it afresh for each game, and a panic in it counts as a crash.
///
/// Change `version` whenever it plays differently, or journals will reuse its old games. A
/// built-in bot of the same name takes precedence.
pub fn add_bot<B>(name: &'static str, version: &'static str, new_game: impl Fn() -> B + Send + Sync + 'static)
where
    B: FnMut(&Position, &mut Turn<'_, '_>) -> Direction + Send + 'static,
{
    added().add(name, version, bot_fn(new_game));
}

pub(crate) fn bot_fn<B>(new_game: impl Fn() -> B + Send + Sync + 'static) -> BotFn
where
    B: FnMut(&Position, &mut Turn<'_, '_>) -> Direction + Send + 'static,
{
    Arc::new(move || {
        let mut bot = new_game();
        Box::new(move |state, turn| bot(&Position(state.clone()), &mut Turn(turn)))
    })
}
