//! The types under which a program's own Tron bots and evaluations are kept in a registry.

use std::sync::Arc;

use super::direction::Direction;
use super::state::AnyGridState;
use crate::engine::{Player, Turn};

pub type EvalFn = Arc<dyn Fn(AnyGridState, Player) -> f64 + Send + Sync>;
pub type ChooseFn = Box<dyn FnMut(&AnyGridState, &mut Turn<'_>) -> Direction + Send>;
/// Makes the bot for one game.
pub type BotFn = Arc<dyn Fn() -> ChooseFn + Send + Sync>;
