//! What a lab knows by name: its games and puzzles, and the bots and evaluations that a program adds.

use std::any::Any;
use std::sync::Arc;

use crate::Digest;

/// Items by type and name, in the order of their adding. Each reader asks for the types that it knows.
#[derive(Clone)]
pub struct Registry(Vec<Item>);

#[derive(Clone)]
struct Item {
    name: &'static str,
    version: &'static str,
    value: Arc<dyn Any + Send + Sync>,
}

impl Registry {
    pub const EMPTY: Self = Self(Vec::new());

    /// It replaces an item of the same type and name.
    pub fn add<T: Any + Send + Sync>(&mut self, name: &'static str, version: &'static str, value: T) {
        self.0.retain(|item| item.name != name || !item.value.is::<T>());
        self.0.push(Item { name, version, value: Arc::new(value) });
    }

    pub fn names<T: Any>(&self) -> impl Iterator<Item = &'static str> {
        self.0.iter().filter(|item| item.value.is::<T>()).map(|item| item.name)
    }

    pub fn get<T: Any + Clone>(&self, name: &str) -> Option<T> {
        self.named(name).find_map(|item| item.value.downcast_ref().cloned())
    }

    /// The versions of what is called `name`, as part of a bot's identity.
    pub fn identity(&self, name: &str) -> Vec<(String, Digest)> {
        let mut versions: Vec<_> = self.named(name).map(|item| (name.into(), Digest::of(item.version))).collect();
        versions.sort();
        versions
    }

    fn named(&self, name: &str) -> impl Iterator<Item = &Item> {
        self.0.iter().filter(move |item| item.name == name)
    }
}
