//! From an experiment to a plan that is ready to play. Whatever can be wrong with the maps and the
//! bots is found here, before any game is played or any file is written.

use std::collections::hash_map::{Entry, HashMap};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;

use super::series::BUILT_IN_HASH;
use super::stage::{self, Stage};
use super::{Matchup, Plan, Point, Settings, Setup, Shard};
use crate::base::cancel;
use crate::base::digest::Digest;
use crate::base::error::{Error, ErrorKind, Result};
use crate::bridge::Bridge;
use crate::problem::budget::Budget;
use crate::problem::game::Starts;
use crate::spec::{BotSpec, Experiment};

pub const LAB_VERSION: &str = env!("CARGO_PKG_VERSION");

pub struct Prepared {
    pub plan: Arc<Plan>,
    /// About the maps, and the bots that were set aside.
    pub warnings: Vec<String>,
    pub(super) stage: Box<dyn Stage>,
}

impl Prepared {
    /// Starts each outside bot once, to see that it can.
    pub fn new(experiment: &Experiment, bridge: &Bridge) -> Result<Self> {
        let mut draft = Draft::new(experiment, bridge)?;
        draft.try_outside_bots(bridge)?;
        draft.finish()
    }

    /// The same without starting any process.
    pub fn untried(experiment: &Experiment, bridge: &Bridge) -> Result<Self> {
        Draft::new(experiment, bridge)?.finish()
    }

    /// Readies a stored plan, provided that this lab and its files would play the same games.
    pub(super) fn restore(stored: &Plan, bridge: &Bridge) -> Result<Self> {
        let mut plan = stored.clone();
        let mut stage = stage::build(&mut plan, None)?;
        (0..plan.bots.len()).try_for_each(|bot| enter(&mut *stage, &mut plan, bot, bridge))?;
        if (plan.revision, plan.identity()) != (stored.revision, stored.identity()) {
            return Err(Error::failed("the lab or a model has changed since the shards were played"));
        }
        Ok(Self { plan: Arc::new(plan), warnings: Vec::new(), stage })
    }

    /// Narrows the plan to one shard's share.
    pub fn narrow(&mut self, shard: Option<Shard>) {
        Arc::make_mut(&mut self.plan).shard = shard;
    }
}

impl Plan {
    /// Whether a clock can decide a game, so that games need not repeat.
    pub fn is_timed(&self) -> bool {
        self.setups.iter().any(|setup| setup.outside || matches!(setup.budget, Budget::Time(_)))
    }
}

/// A plan whose matchups wait for the bots that will be set aside.
struct Draft<'a> {
    experiment: &'a Experiment,
    plan: Plan,
    stage: Box<dyn Stage>,
}

impl<'a> Draft<'a> {
    fn new(experiment: &'a Experiment, bridge: &Bridge) -> Result<Self> {
        let mut plan = outline(experiment);
        let stage = stage::build(&mut plan, Some(&experiment.maps))?;
        for point in 0..plan.points.len() {
            plan.points[point].key = plan.point_key(&experiment.points[point].rules);
        }
        let mut draft = Self { experiment, plan, stage };
        for bot in 0..draft.plan.bots.len() {
            if let Err(error) = enter(&mut *draft.stage, &mut draft.plan, bot, bridge) {
                draft.set_aside(draft.plan.bots[bot].clone(), error)?;
            }
        }
        Ok(draft)
    }

    fn try_outside_bots(&mut self, bridge: &Bridge) -> Result<()> {
        let plan = &self.plan;
        let untried = |setup: &&Setup| setup.outside && !plan.set_aside.contains_key(&setup.name);
        let failure = |setup: &Setup| {
            let tried =
                cancel::check().and_then(|()| bridge.check(&plan.game, &setup.name, &setup.kind, &setup.params.0));
            Some((setup.name.clone(), tried.err()?))
        };
        let failures: Vec<_> = plan.setups.par_iter().with_max_len(1).filter(untried).filter_map(failure).collect();
        cancel::check()?;
        failures.into_iter().try_for_each(|(name, error)| self.set_aside(name, error))
    }

    /// Only a submitted bot can be set aside: for another, `error` ends the run.
    fn set_aside(&mut self, name: String, error: Error) -> Result<()> {
        if error.kind == ErrorKind::Interrupted || !self.experiment.points[0].bots[&name].submitted {
            return Err(error);
        }
        self.plan.set_aside.entry(name).or_insert(error.message);
        Ok(())
    }

    fn finish(self) -> Result<Prepared> {
        let Self { experiment, mut plan, stage } = self;
        let set_aside = plan.set_aside.iter().map(|(name, reason)| format!("{name} is set aside: {reason}"));
        let mut warnings: Vec<_> = set_aside.collect();
        plan.matchups = matchups(experiment, &plan);
        if plan.matchups.is_empty() {
            let error = Error::bad_input(format!("too few bots can start to play a game\n{}", warnings.join("\n")));
            return Err(error.remedy("mend the bots, or check the pattern in players"));
        }
        warnings.extend(stage.warnings(&plan));
        Ok(Prepared { plan: Arc::new(plan), warnings, stage })
    }
}

/// Puts `bot` on the stage as each point configures it.
fn enter(stage: &mut dyn Stage, plan: &mut Plan, bot: usize, bridge: &Bridge) -> Result<()> {
    let mut entered = BTreeSet::new();
    for point in 0..plan.points.len() {
        let setup = plan.points[point].setups[bot];
        if entered.insert((plan.points[point].rules, setup)) {
            cancel::check()?;
            let files = stage.enter(plan, point, setup, bridge)?;
            plan.setups[setup].identify(files, plan.move_timeout);
        }
    }
    Ok(())
}

fn matchups(experiment: &Experiment, plan: &Plan) -> Vec<Matchup> {
    let index: HashMap<&str, usize> = plan.bots.iter().map(String::as_str).zip(0..).collect();
    let swept = |bot: usize| plan.points.iter().any(|point| point.setups[bot] != plan.points[0].setups[bot]);
    let set_aside: Vec<String> = plan.set_aside.keys().cloned().collect();
    let listed = experiment.matchups(&set_aside).into_iter();
    let matchup = |(bot, opponent)| match opponent {
        // Comparisons and confirmations speak for the bot, so that is the side for a swept player.
        Some(opponent) if plan.round_robin && swept(opponent) && !swept(bot) => {
            Matchup { bot: opponent, opponent: Some(bot) }
        }
        _ => Matchup { bot, opponent },
    };
    listed.map(|named| (index[&*named.bot], named.opponent.map(|name| index[&*name]))).map(matchup).collect()
}

/// What the experiment alone says. The game, the maps and the bots' files fill in the rest.
fn outline(experiment: &Experiment) -> Plan {
    let mut bots = Distinct::default();
    for name in experiment.players.iter().chain(&experiment.opponents) {
        bots.index(name.clone(), || name.clone());
    }
    let (mut rules, mut setups) = (Distinct::default(), Distinct::default());
    let points = experiment.points.iter().map(|point| Point {
        values: point.values.clone(),
        rules: rules.index(point.rules.canonical(), || Settings((*point.rules).clone())),
        setups: (bots.items.iter().map(|name| &point.bots[name]))
            .map(|bot| {
                setups.index(format!("{:?}", (&bot.name, bot.kind, bot.params.canonical(), bot.budget)), || setup(bot))
            })
            .collect(),
        key: UNKNOWN,
    });
    Plan {
        points: points.collect(),
        name: experiment.name.clone(),
        title: experiment.title.clone(),
        lab_version: LAB_VERSION.into(),
        built_in_hash: BUILT_IN_HASH.into(),
        game: experiment.game.into(),
        revision: 0,
        puzzle: None,
        counters: Vec::new(),
        seed: experiment.seed,
        random_starts: experiment.starts == Starts::Random,
        opening_plies: experiment.opening_plies,
        move_timeout: experiment.move_timeout,
        confidence: experiment.confidence,
        bots: bots.items,
        round_robin: experiment.is_round_robin(),
        matchups: Vec::new(),
        set_aside: BTreeMap::new(),
        entries: Vec::new(),
        swept: experiment.swept.clone(),
        baseline: experiment.baseline,
        rules: rules.items,
        setups: setups.items,
        confirm: experiment.confirm,
        stop: experiment.stop,
        expectations: experiment.expectations.clone(),
        shard: None,
        spec: experiment.resolved.clone(),
    }
}

/// A key that is yet to be worked out.
const UNKNOWN: Digest = Digest([0; 32]);

fn setup(bot: &BotSpec) -> Setup {
    Setup {
        name: bot.name.clone(),
        kind: bot.kind.into(),
        params: Settings(bot.params.clone()),
        budget: bot.budget,
        outside: bot.outside,
        files: Vec::new(),
        key: UNKNOWN,
    }
}

/// A list without repeats.
struct Distinct<T> {
    items: Vec<T>,
    indices: HashMap<String, usize>,
}

impl<T> Default for Distinct<T> {
    fn default() -> Self {
        Self { items: Vec::new(), indices: HashMap::new() }
    }
}

impl<T> Distinct<T> {
    /// The index of the item that `key` stands for, which is made if it is new.
    fn index(&mut self, key: String, make: impl FnOnce() -> T) -> usize {
        match self.indices.entry(key) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(unknown) => {
                self.items.push(make());
                *unknown.insert(self.items.len() - 1)
            }
        }
    }
}
