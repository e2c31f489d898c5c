//! The bots and evaluations that a program adds through the library.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::direction::Direction;
use super::field::AnyField;
use crate::digest::Digest;
use crate::game::{Player, Turn};

pub type EvalFn = dyn Fn(AnyField, Player) -> f64 + Send + Sync;
pub type ChooseFn = dyn FnMut(&AnyField, &mut Turn<'_>) -> Direction + Send;
/// Makes the bot for one game.
pub type BotFn = dyn Fn() -> Box<ChooseFn> + Send + Sync;

type Registry<T> = Mutex<BTreeMap<&'static str, (&'static str, Arc<T>)>>;

static EVALS: Registry<EvalFn> = Mutex::new(BTreeMap::new());
static BOTS: Registry<BotFn> = Mutex::new(BTreeMap::new());

fn lock<T>(registry: &Mutex<T>) -> MutexGuard<'_, T> {
    registry.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn add_eval(name: &'static str, version: &'static str, eval: Arc<EvalFn>) {
    lock(&EVALS).insert(name, (version, eval));
}

pub fn add_bot(name: &'static str, version: &'static str, bot: Arc<BotFn>) {
    lock(&BOTS).insert(name, (version, bot));
}

pub fn eval_names() -> Vec<&'static str> {
    lock(&EVALS).keys().copied().collect()
}

pub fn bot_names() -> Vec<&'static str> {
    lock(&BOTS).keys().copied().collect()
}

/// `name` is one of [`eval_names`].
pub fn eval(name: &str) -> Arc<EvalFn> {
    lock(&EVALS)[name].1.clone()
}

pub fn bot(name: &str) -> Option<Arc<BotFn>> {
    lock(&BOTS).get(name).map(|(_, bot)| bot.clone())
}

/// The version of the added bot or evaluation `name`, as part of a bot's identity.
pub fn identity(name: &str) -> Vec<(String, Digest)> {
    let versions = [lock(&BOTS).get(name).map(|entry| entry.0), lock(&EVALS).get(name).map(|entry| entry.0)];
    versions.into_iter().flatten().map(|version| (name.to_owned(), Digest::of(version))).collect()
}
