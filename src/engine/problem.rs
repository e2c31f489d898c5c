//! A game or puzzle by name: its declarations, without its types.

use std::path::Path;
use std::sync::Arc;

use super::{Adapters, BuiltInGame, Puzzle, Registry, Scoring, TrialKind};
use crate::{Catalog, Error, Kind, Result, Source, paths};

const MAP_FILE_LIMIT: u64 = 1 << 20;

/// What a [`Registry`] holds under the name of a game or puzzle. The catalog depends on the bots that are added to it.
pub type Describe = Arc<dyn Fn(&Registry) -> ProblemInfo + Send + Sync>;

/// How a [`Registry`] gets at the games that it has no name for.
#[derive(Clone, Copy)]
pub struct OwnGames {
    /// The one in a Python file, which goes by this name.
    pub open: fn(&str, &Path, &Registry) -> Result<ProblemInfo>,
    /// One with this name and these keys in its rules, whose games can be shown but not played.
    pub recorded: fn(&str, &[String], &Registry) -> ProblemInfo,
}

pub struct ProblemInfo {
    pub name: &'static str,
    pub revision: u32,
    pub trial: TrialKind,
    pub has_first_mover: bool,
    /// Whether it is a game of the user's. The records of such a game hold its pictures, so that nothing needs it later.
    pub is_own: bool,
    pub counters: &'static [&'static str],
    pub catalog: Catalog,
    /// The kinds of bot that run outside the lab.
    pub outside: Vec<Kind>,
    /// A puzzle has none, as its solvers speak no protocol.
    pub adapters: Option<Adapters>,
    /// Where it was found, with the added bots of its catalog.
    pub registry: Registry,
    pub named_map: fn(&str) -> Option<Source>,
    pub file_limit: u64,
}

impl ProblemInfo {
    pub fn named(name: &str, registry: &Registry) -> Result<Self> {
        let describe = registry.get::<Describe>(name);
        let mut problem = describe.ok_or_else(|| Error::unknown("game", name, registry.names::<Describe>()))?(registry);
        // A kind that is added as such is played by its caller, as a person at the keyboard is.
        problem.catalog.bots.extend(registry.names::<Kind>().filter_map(|name| registry.get::<Kind>(name)));
        Ok(problem)
    }

    /// By its name, or by the path of its Python file from `base`.
    pub fn find(name: &str, base: &Path, registry: &Registry) -> Result<Self> {
        match registry.get::<OwnGames>("").filter(|_| name.ends_with(".py")) {
            Some(own) => {
                let missing = || Error::bad_input(format!("cannot find {name:?}")).remedy(paths::remedy(name));
                let path = paths::locate(base, name).ok_or_else(missing)?;
                (own.open)(&paths::spell(path.file_name().unwrap_or_default()), &path, registry)
            }
            None => Self::named(name, registry),
        }
    }

    pub fn all(registry: &Registry) -> Vec<Self> {
        registry.names::<Describe>().filter_map(|name| Self::named(name, registry).ok()).collect()
    }

    pub fn of_game<G: BuiltInGame>(registry: &Registry) -> Self {
        Self {
            name: G::NAME,
            revision: G::REVISION,
            trial: None.into(),
            has_first_mover: G::HAS_FIRST_MOVER,
            is_own: false,
            counters: G::COUNTERS,
            catalog: G::catalog(registry),
            outside: Vec::new(),
            adapters: Some(G::ADAPTERS),
            registry: registry.clone(),
            named_map: G::named_map,
            file_limit: MAP_FILE_LIMIT,
        }
    }

    pub fn of_puzzle<P: Puzzle>(registry: &Registry) -> Self {
        let scoring = Scoring {
            score: P::SCORE.into(),
            higher_is_better: P::HIGHER_IS_BETTER,
            is_count: P::IS_COUNT,
            tie_breaker: P::TIE_BREAKER.map(String::from),
        };
        Self {
            name: P::NAME,
            revision: P::REVISION,
            trial: Some(scoring).into(),
            has_first_mover: false,
            is_own: false,
            counters: P::COUNTERS,
            catalog: P::catalog(),
            outside: Vec::new(),
            adapters: None,
            registry: registry.clone(),
            named_map: |_| None,
            file_limit: P::FILE_LIMIT,
        }
    }

    /// Everything that a bot's `kind` can be.
    pub fn kinds(&self) -> impl Iterator<Item = &Kind> {
        self.catalog.bots.iter().chain(&self.outside)
    }

    pub fn is_built_in(&self, name: &str) -> bool {
        self.catalog.bots.iter().any(|kind| kind.name == name)
    }
}
