//! A game or puzzle by name: its declarations, without its types.

use crate::engine::{Game, Puzzle, Registry, Scoring, TrialKind, WithGame, WithPuzzle};
use crate::{Catalog, Error, Kind, Result, Source};
use crate::{games, outside};

pub const DEFAULT_GAME: &str = "tron";
const MAP_FILE_LIMIT: u64 = 1 << 20;

pub struct ProblemInfo {
    pub name: &'static str,
    pub revision: u32,
    pub trial: TrialKind,
    pub has_first_mover: bool,
    pub counters: &'static [&'static str],
    pub catalog: Catalog,
    /// The kinds that run outside the lab.
    pub outside: Vec<Kind>,
    /// Where the catalog's added bots come from.
    pub added: Registry,
    pub named_map: fn(&str) -> Option<Source>,
    pub file_limit: u64,
}

/// Calls `job` with the game or the puzzle called `name`.
pub fn with_problem<T, J>(name: &str, job: J) -> Result<T>
where
    J: WithGame<Output = Result<T>> + WithPuzzle<Output = Result<T>>,
{
    let done = if games::NAMES.contains(&name) { games::with_game(name, job) } else { games::with_puzzle(name, job) };
    done.unwrap_or_else(|| Err(Error::unknown("game", name, ProblemInfo::names())))
}

impl ProblemInfo {
    pub fn names() -> Vec<&'static str> {
        [games::NAMES, games::PUZZLES].concat()
    }

    pub fn all(added: &Registry) -> Vec<Self> {
        Self::names().into_iter().filter_map(|name| Self::named(name, added).ok()).collect()
    }

    pub fn named(name: &str, added: &Registry) -> Result<Self> {
        let mut problem = with_problem(name, Describe(added))?;
        // A kind that is added as such is played by its caller, as a person at the keyboard is.
        problem.catalog.bots.extend(added.names::<Kind>().filter_map(|name| added.get::<Kind>(name)));
        Ok(problem)
    }

    /// Everything that a bot's `kind` can be.
    pub fn kinds(&self) -> impl Iterator<Item = &Kind> {
        self.catalog.bots.iter().chain(&self.outside)
    }

    pub fn is_built_in(&self, name: &str) -> bool {
        self.catalog.bots.iter().any(|kind| kind.name == name)
    }
}

struct Describe<'a>(&'a Registry);

impl WithGame for Describe<'_> {
    type Output = Result<ProblemInfo>;

    fn with<G: Game>(self) -> Result<ProblemInfo> {
        Ok(ProblemInfo {
            name: G::NAME,
            revision: G::REVISION,
            trial: None.into(),
            has_first_mover: G::HAS_FIRST_MOVER,
            counters: G::COUNTERS,
            catalog: G::catalog(self.0),
            outside: outside::kinds(G::NAME),
            added: self.0.clone(),
            named_map: G::named_map,
            file_limit: MAP_FILE_LIMIT,
        })
    }
}

impl WithPuzzle for Describe<'_> {
    type Output = Result<ProblemInfo>;

    fn with<P: Puzzle>(self) -> Result<ProblemInfo> {
        Ok(ProblemInfo {
            name: P::NAME,
            revision: P::REVISION,
            trial: Some(Scoring {
                score: P::SCORE.into(),
                higher_is_better: P::HIGHER_IS_BETTER,
                is_count: P::IS_COUNT,
            })
            .into(),
            has_first_mover: false,
            counters: P::COUNTERS,
            catalog: P::catalog(),
            outside: outside::kinds(P::NAME),
            added: self.0.clone(),
            named_map: |_| None,
            file_limit: P::FILE_LIMIT,
        })
    }
}
