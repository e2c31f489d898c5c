//! The bots and evaluations that a program adds to the built-in ones.

use std::any::{Any, TypeId};
use std::collections::BTreeMap;
use std::sync::Arc;

use crate::Digest;

/// Items by type and name, each with a version. A game asks for the types that it knows.
#[derive(Clone)]
pub struct Registry(BTreeMap<(TypeId, &'static str), (&'static str, Item)>);

type Item = Arc<dyn Any + Send + Sync>;

impl Registry {
    pub const EMPTY: Self = Self(BTreeMap::new());

    pub fn add<T: Any + Send + Sync>(&mut self, name: &'static str, version: &'static str, item: T) {
        self.0.insert((TypeId::of::<T>(), name), (version, Arc::new(item)));
    }

    pub fn names<T: Any>(&self) -> impl Iterator<Item = &'static str> {
        self.0.keys().filter(|(of, _)| *of == TypeId::of::<T>()).map(|(_, name)| *name)
    }

    pub fn get<T: Any + Clone>(&self, name: &str) -> Option<T> {
        self.named(name).find_map(|(_, item)| item.downcast_ref().cloned())
    }

    /// The versions of what is called `name`, as part of a bot's identity.
    pub fn identity(&self, name: &str) -> Vec<(String, Digest)> {
        let mut versions: Vec<_> = self.named(name).map(|(version, _)| (name.into(), Digest::of(version))).collect();
        // The order of types may differ from build to build.
        versions.sort();
        versions
    }

    fn named(&self, name: &str) -> impl Iterator<Item = &(&'static str, Arc<dyn Any + Send + Sync>)> {
        self.0.iter().filter(move |((_, own), _)| *own == name).map(|(_, entry)| entry)
    }
}
