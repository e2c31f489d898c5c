//! What the referee needs from those who play a game.

use super::budget::{Budget, Meter, MoveTime};
use super::game::{Game, GameResult, Player};
use crate::{Digest, Result, Rng};

/// Why a bot gave no usable move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Timeout,
    Crash,
    Illegal,
}

impl Fault {
    /// As the CSV files spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Timeout => "timeout",
            Self::Crash => "crash",
            Self::Illegal => "illegal",
        }
    }
}

/// What a bot has for one move.
pub struct Turn<'a> {
    pub budget: Budget,
    /// Started on `budget`; its nodes are reported as the bot's.
    pub meter: Meter,
    /// The bot's own stream for this game.
    pub rng: &'a mut Rng,
    /// A bot that keeps its own clock reports here.
    pub took: Option<MoveTime>,
}

impl<'a> Turn<'a> {
    #[inline]
    pub fn new(budget: Budget, rng: &'a mut Rng) -> Self {
        Self { budget, meter: Meter::new(budget), rng, took: None }
    }
}

/// One worker's instance of a bot. It plays many games, one at a time.
pub trait Bot<G: Game>: Send {
    /// Called with the position after any opening plies. A built-in bot forgets everything here.
    fn begin(&mut self, _state: &G::State, _seat: Player, _rng: &mut Rng) {}
    /// A legal move for the player to move in `state`, which has no outcome yet.
    fn choose(&mut self, state: &G::State, turn: &mut Turn<'_>) -> Result<G::Move, Fault>;
    fn end(&mut self, _outcome: GameResult) {}
}

/// Makes the instances of one configured bot.
pub trait BotFactory<G: Game>: Send + Sync {
    fn make(&self) -> Result<Box<dyn Bot<G>>>;

    /// Refuses, before any game, a map the bot cannot play on.
    fn accepts(&self, _map: &G::Map) -> Result<()> {
        Ok(())
    }
}

impl<G: Game, F: Fn() -> Box<dyn Bot<G>> + Send + Sync> BotFactory<G> for F {
    fn make(&self) -> Result<Box<dyn Bot<G>>> {
        Ok(self())
    }
}

/// A configured bot.
pub struct ConfiguredBot<G: Game> {
    pub factory: Box<dyn BotFactory<G>>,
    /// The files that shape its play, such as a model, by name. With its kind and parameters they
    /// are its identity.
    pub files: Vec<(String, Digest)>,
}

impl<G: Game> ConfiguredBot<G> {
    /// A bot whose instances are copies of `bot`.
    pub fn of(bot: impl Bot<G> + Clone + Sync + 'static) -> Self {
        Self { factory: Box::new(move || Box::new(bot.clone()) as Box<dyn Bot<G>>), files: Vec::new() }
    }

    /// A bot that keeps nothing from move to move. With `None` it has no legal move.
    pub fn memoryless(
        choose: impl Fn(&G::State, &mut Turn<'_>) -> Option<G::Move> + Clone + Send + Sync + 'static,
    ) -> Self {
        Self::remembering((), |()| (), move |(), state, turn| choose(state, turn))
    }

    /// A bot that keeps `memory` during a game, and calls `forget` before the next.
    pub fn remembering<M: Clone + Send + Sync + 'static>(
        memory: M,
        forget: fn(&mut M),
        choose: impl FnMut(&mut M, &G::State, &mut Turn<'_>) -> Option<G::Move> + Clone + Send + Sync + 'static,
    ) -> Self {
        Self::of(FnBot { memory, forget, choose })
    }
}

#[derive(Clone)]
struct FnBot<M, F> {
    memory: M,
    forget: fn(&mut M),
    choose: F,
}

impl<G: Game, M: Send, F: FnMut(&mut M, &G::State, &mut Turn<'_>) -> Option<G::Move> + Send> Bot<G> for FnBot<M, F> {
    fn begin(&mut self, _: &G::State, _: Player, _: &mut Rng) {
        (self.forget)(&mut self.memory);
    }

    fn choose(&mut self, state: &G::State, turn: &mut Turn<'_>) -> Result<G::Move, Fault> {
        (self.choose)(&mut self.memory, state, turn).ok_or(Fault::Illegal)
    }
}
