//! How a game or puzzle enters a [`Registry`]. All that needs its types is done through a [`Driver`], so nothing
//! else in a run knows which games there are.

use std::marker::PhantomData;
use std::sync::Arc;

use super::live::LiveMatch;
use super::replay::{self, Recording, Visitor};
use super::runner::{self, PuzzleRules, TrialRunner};
use crate::engine::problem::Describe;
use crate::engine::{Game, ProblemInfo, Property, Puzzle, Registry};
use crate::{Error, Params, Result, Source, outside};

pub(super) trait Driver: Send + Sync {
    fn runner(&self, problem: &Arc<ProblemInfo>, rules: &[Params]) -> Result<Box<dyn TrialRunner>>;

    /// Visits the positions of `recording`, and counts them.
    fn walk(&self, recording: &Recording, visitor: Visitor<'_>) -> Result<usize>;

    fn properties(&self, _rules: &Params, _map: &Source, _starts: &[String]) -> Result<Vec<(Property, f64)>> {
        Ok(Vec::new())
    }

    fn watch(&self, _live: &LiveMatch<'_>) -> Result<bool> {
        Err(Error::bad_input("a puzzle has no games to watch"))
    }
}

pub(super) fn of(problem: &ProblemInfo) -> Arc<dyn Driver> {
    problem.registry.get(problem.name).expect("a game is added with its driver")
}

/// `new` makes the game under checked rules. Both functions may hold what is known only at run time.
pub fn add_game<G: Game>(
    registry: &mut Registry,
    name: &'static str,
    describe: impl Fn(&Registry) -> ProblemInfo + Send + Sync + 'static,
    new: impl Fn(&Params) -> Result<G> + Send + Sync + 'static,
) {
    add(registry, name, Arc::new(describe), Arc::new(GameDriver(new)));
}

pub fn add_puzzle<P: Puzzle>(registry: &mut Registry) {
    add(registry, P::NAME, Arc::new(ProblemInfo::of_puzzle::<P>), Arc::new(PuzzleRules::<P>(PhantomData)));
}

fn add(registry: &mut Registry, name: &'static str, describe: Describe, driver: Arc<dyn Driver>) {
    let with_outside_kinds = move |registry: &Registry| {
        let problem = describe(registry);
        ProblemInfo { outside: outside::kinds(problem.adapters), ..problem }
    };
    registry.add::<Describe>(name, "", Arc::new(with_outside_kinds));
    registry.add(name, "", driver);
}

struct GameDriver<F>(F);

impl<G: Game, F: Fn(&Params) -> Result<G> + Send + Sync> Driver for GameDriver<F> {
    fn runner(&self, problem: &Arc<ProblemInfo>, rules: &[Params]) -> Result<Box<dyn TrialRunner>> {
        runner::new(problem, rules.iter().map(&self.0))
    }

    fn walk(&self, recording: &Recording, visitor: Visitor<'_>) -> Result<usize> {
        replay::walk_game(&self.0(&recording.checked_rules()?)?, recording, visitor)
    }

    fn properties(&self, rules: &Params, map: &Source, starts: &[String]) -> Result<Vec<(Property, f64)>> {
        Ok(G::properties(&self.0(rules)?.read_map(map)?, starts))
    }

    fn watch(&self, live: &LiveMatch<'_>) -> Result<bool> {
        let game = self.0(&live.rules()?)?;
        game.verify().and_then(|_| live.play_as(&game))
    }
}

impl<P: Puzzle> Driver for PuzzleRules<P> {
    fn runner(&self, problem: &Arc<ProblemInfo>, rules: &[Params]) -> Result<Box<dyn TrialRunner>> {
        runner::new(problem, rules.iter().map(|_| Ok(Self(PhantomData))))
    }

    fn walk(&self, recording: &Recording, visitor: Visitor<'_>) -> Result<usize> {
        replay::walk_puzzle::<P>(recording, visitor)
    }
}
