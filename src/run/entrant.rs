//! A bot that is ready to play, whether it is built in or runs outside.

use std::sync::Arc;

use super::referee::Contestant;
use crate::engine::{BotFactory, Budget, Game, ProblemInfo};
use crate::outside::{Bridge, Files, HashSeeds, Program};
use crate::spec::BotSpec;
use crate::{Digest, Result};

pub struct Entrant<G: Game> {
    factory: Arc<dyn BotFactory<G>>,
    pub budget: Budget,
    /// Of an outside bot.
    program: Option<Arc<Program>>,
}

impl<G: Game> Entrant<G> {
    /// Nothing is started. It also returns what shapes its play beside its table and an outside bot's own files.
    pub fn configure(game: &G, bot: &BotSpec, problem: &ProblemInfo, bridge: &Bridge) -> Result<(Self, Files)> {
        if !bot.outside {
            let configured = game.bot(&bot.kind, &bot.params, &problem.registry)?;
            return Ok((Self::built_in(configured.factory, bot.budget), configured.files));
        }
        let program = bridge.program(problem, &bot.name, &bot.kind, &bot.params)?;
        let factory = Arc::new(bridge.bot(program.clone()));
        let revision = problem.adapters.map(|adapters| adapters.revision).filter(|&revision| revision > 0);
        let mark = revision.map(|revision| ("protocol".into(), Digest::of(revision.to_le_bytes())));
        Ok((Self { factory, budget: bot.budget, program: Some(program) }, Vec::from_iter(mark)))
    }

    /// An outside bot is started once, to see that it can play.
    pub fn checked(game: &G, bot: &BotSpec, problem: &ProblemInfo, bridge: &Bridge) -> Result<Self> {
        if bot.outside {
            bridge.check(problem, &bot.name, &bot.kind, &bot.params)?;
        }
        Ok(Self::configure(game, bot, problem, bridge)?.0)
    }

    pub fn built_in(factory: Box<dyn BotFactory<G>>, budget: Budget) -> Self {
        Self { factory: factory.into(), budget, program: None }
    }

    /// The same bot with another budget, unless it runs outside.
    pub fn with_budget(&self, budget: Budget) -> Option<Self> {
        self.program.is_none().then(|| Self { factory: self.factory.clone(), budget, program: None })
    }

    /// Whether its games come in [groups](super::hash_groups), for which an interval must allow.
    pub fn is_grouped(&self) -> bool {
        self.program.as_ref().is_some_and(|program| program.hash_seeds == HashSeeds::PerGroup)
    }

    pub fn accepts(&self, map: &G::Map) -> Result<()> {
        self.factory.accepts(map)
    }

    /// A new instance.
    pub fn contestant(&self) -> Result<Contestant<'static, G>> {
        Ok(Contestant { bot: self.factory.make()?, budget: self.budget, outside: self.program.is_some() })
    }

    /// The same, if it can play on `map`.
    pub fn contestant_on(&self, map: &G::Map) -> Result<Contestant<'static, G>> {
        self.accepts(map).and_then(|()| self.contestant())
    }
}
