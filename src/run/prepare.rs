//! From an experiment to a plan that is ready to play. Whatever can be wrong with the maps and the
//! bots is found here, before any game is played or any file is written.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use indexmap::IndexMap;
use rayon::prelude::*;

use super::planned::{is_swept, point_key};
use super::runner::TrialRunner;
use super::{Journal, LAB_VERSION, Plan, PlannedBot, PlannedPoint, Results, Shard, driver};
use crate::engine::{ProblemInfo, Starts};
use crate::outside::{self, Bridge, Program};
use crate::spec::{BotSpec, Experiment, Matchup, Purpose, StopRule};
use crate::{Error, ErrorKind, Params, Result, cancel};

pub struct Prepared {
    pub plan: Arc<Plan>,
    /// About the maps, and the bots that were set aside.
    pub warnings: Vec<String>,
    /// Why each of those cannot start.
    pub set_aside: BTreeMap<String, Error>,
    pub time_limit: Option<super::TimeLimit>,
    problem: Arc<ProblemInfo>,
    pub(super) runner: Box<dyn TrialRunner>,
    /// For each of [`Plan::configured`] that is an outside bot and plays.
    pub(super) programs: Vec<Option<Arc<Program>>>,
}

impl Prepared {
    /// With `start_bots`, each outside bot is started once, to see that it can play.
    pub fn new(experiment: &Experiment, bridge: &Bridge, shard: Option<Shard>, start_bots: bool) -> Result<Self> {
        let (problem, names) = (&experiment.problem, experiment.bot_names());
        let (mut points, rules, specs) = number_points(experiment, &names);
        let mut runner = driver::of(problem).runner(problem, &rules)?;
        let files = runner.verify()?;
        for point in &mut points {
            point.key = files[point.rules].map_or(point.key, |files| point.key.and(files));
        }
        let lists: Vec<_> = std::iter::once(&experiment.maps).chain(&experiment.other_maps).collect();
        let plan_entries = |maps: &&Vec<_>| runner.plan_entries(maps, experiment.starts, lists.len());
        let mut entries = lists.iter().map(plan_entries).collect::<Result<Vec<_>>>()?;
        entries.iter().try_for_each(|entries| runner.load_maps(entries, experiment.seed))?;
        // Points on other maps play other games, even if the sweep leaves their bots alone.
        for point in points.iter_mut().filter(|_| entries.len() > 1) {
            point.key =
                entries[point.maps].iter().flat_map(|entry| &entry.maps).fold(point.key, |key, map| key.and(map.key));
        }

        specs.iter().filter(|bot| bot.outside).try_for_each(|bot| outside::check_sandbox(&bot.params))?;
        let unusable = experiment.class.unusable.iter().map(|(bot, why)| (bot.clone(), Error::bad_input(why)));
        let (mut files, mut set_aside) = (vec![Vec::new(); specs.len()], unusable.collect::<BTreeMap<_, _>>());
        for (bot, rules) in bots_with_rules(&points) {
            match runner.add_bot(rules, bot, &specs[bot], bridge) {
                Ok(found) => files[bot] = found,
                Err(error) => put_aside(&mut set_aside, &specs[bot], error)?,
            }
        }
        let to_start = |bot: &&BotSpec| start_bots && bot.outside && !set_aside.contains_key(&bot.name);
        let start =
            |bot: &BotSpec| cancel::check().and_then(|()| bridge.check(problem, &bot.name, &bot.kind, &bot.params));
        let started: Vec<_> = specs.par_iter().with_max_len(1).filter(to_start).map(|bot| (bot, start(bot))).collect();
        cancel::check()?;
        for (bot, started) in started {
            started.or_else(|error| put_aside(&mut set_aside, bot, error))?;
        }

        let mut warnings: Vec<_> =
            set_aside.iter().map(|(bot, error)| format!("{bot} is set aside: {}", error.message)).collect();
        let round_robin = experiment.pairing.is_round_robin();
        let mut matchups = experiment.matchups(|bot| !set_aside.contains_key(bot));
        if matchups.is_empty() && (round_robin || experiment.class.purpose == Purpose::Run) {
            let error = Error::bad_input(format!("too few bots can start to play a game\n{}", warnings.join("\n")));
            return Err(error.remedy("mend the bots, or check the pattern in players"));
        }
        // Comparisons and confirmations speak for the bot, so that is the side for a swept player.
        for Matchup { bot, opponent } in matchups.iter_mut().filter(|_| round_robin) {
            if let Some(opponent) =
                opponent.as_mut().filter(|other| is_swept(&points, **other) && !is_swept(&points, *bot))
            {
                std::mem::swap(bot, opponent);
            }
        }
        warnings.extend(runner.warnings(&experiment.entry_starts()));

        warnings.extend(bridge.take_warnings());
        let program = |bot: &BotSpec| {
            let plays = bot.outside && !set_aside.contains_key(&bot.name);
            plays.then(|| bridge.program(problem, &bot.name, &bot.kind, &bot.params)).transpose()
        };
        let programs = specs.iter().map(program).collect::<Result<_>>()?;

        let planned = |(spec, files)| PlannedBot::new(spec, files, experiment.move_timeout);
        let plan = Plan {
            name: experiment.name.clone(),
            title: experiment.title.clone(),
            lab_version: LAB_VERSION.into(),

            game: problem.name.into(),
            revision: problem.revision,
            is_own_game: problem.is_own,
            trial: problem.trial.clone(),
            counters: problem.counters.iter().map(|&name| name.into()).collect(),
            seed: experiment.seed,
            random_starts: experiment.starts == Starts::Random,
            opening_plies: experiment.opening_plies,
            keeps_seats: experiment.keeps_seats,
            move_timeout: experiment.move_timeout,
            confidence: experiment.confidence,
            excused: excused(experiment),
            grading: None,
            bots: names,
            round_robin,
            matchups,
            set_aside: set_aside.iter().map(|(bot, error)| (bot.clone(), error.message.clone())).collect(),
            entries: entries.remove(0),
            other_entries: entries,
            swept: experiment.swept.clone(),
            points,
            baseline: experiment.baseline,
            rules,
            configured: specs.into_iter().zip(files).map(planned).collect(),
            confirm: experiment.confirm,
            pools_opponents: true,
            stop: experiment.stop,
            expectations: experiment.expectations.clone(),
            shard,
            spec: experiment.resolved.clone(),
            spec_file: experiment.spec_file.clone(),
            search: experiment.search.clone(),
            repeat: experiment.repeat.clone(),
            compared: None,
        };
        Ok(Self { warnings, set_aside, programs, ..Self::of_built_in_bots(plan.into(), problem.clone(), runner) })
    }

    fn of_built_in_bots(plan: Arc<Plan>, problem: Arc<ProblemInfo>, runner: Box<dyn TrialRunner>) -> Self {
        let (warnings, set_aside, programs) = Default::default();
        Self { plan, problem, runner, warnings, set_aside, programs, time_limit: None }
    }

    /// What `journal` holds of its plan.
    pub fn results(&self, journal: &Arc<Journal>) -> Result<Results> {
        Results::new(self.problem.clone(), self.plan.clone(), journal.clone())
    }

    /// Readies a merged plan for its confirmation, which no shard could choose, provided that this
    /// lab and its files would play the same games. Games with a clock may take hours, and a
    /// journal's commands are not for a merge to run, so those are refused.
    pub fn restore(results: &Results, bridge: &Bridge) -> Result<Self> {
        let (plan, problem) = (results.plan.clone(), &results.problem);
        if plan.is_timed() {
            return Err(Error::failed("it has outside bots or time budgets"));
        }

        let changed = || Error::failed("the lab or a model has changed since the shards were played");

        if problem.revision != plan.revision {
            return Err(changed());
        } else if plan.is_own_game {
            return Err(Error::failed("it is a game of your own"));
        }
        let mut runner = driver::of(problem).runner(problem, &plan.rules)?;
        plan.all_entries().try_for_each(|entries| runner.load_maps(entries, plan.seed))?;
        for (bot, rules) in bots_with_rules(&plan.points) {
            let PlannedBot { spec, files, .. } = &plan.configured[bot];
            let kind = problem.kinds().find(|kind| kind.name == spec.kind).ok_or_else(changed)?;
            let spec = BotSpec { params: spec.params.checked(&kind.params)?, ..spec.clone() };
            if runner.add_bot(rules, bot, &spec, bridge)? != *files {
                return Err(changed());
            }
        }
        Ok(Self::of_built_in_bots(plan, problem.clone(), runner))
    }
}

/// Only a submitted bot can be set aside, and only for a fault of its own. Otherwise `error` ends the run.
fn put_aside(set_aside: &mut BTreeMap<String, Error>, bot: &BotSpec, error: Error) -> Result<()> {
    if error.kind != ErrorKind::BadInput || !bot.submitted {
        return Err(error);
    }
    set_aside.entry(bot.name.clone()).or_insert(error);
    Ok(())
}

fn excused(experiment: &Experiment) -> BTreeSet<(usize, usize)> {
    let mut excused = BTreeSet::new();
    for (entry, listed) in experiment.maps.iter().enumerate().filter(|_| experiment.stop == Some(StopRule::Claims)) {
        let claims: Vec<_> = experiment.expectations.iter().filter(|claim| claim.covers(&listed.label)).collect();
        let is_excused = |bot: &str| !claims.is_empty() && !claims.iter().any(|claim| claim.is_about(bot, None));
        excused.extend(
            experiment.players.iter().enumerate().filter(|(_, bot)| is_excused(bot)).map(|(bot, _)| (bot, entry)),
        );
    }
    excused
}

/// Each configured bot with each set of rules that it plays under.
fn bots_with_rules(points: &[PlannedPoint]) -> BTreeSet<(usize, usize)> {
    points.iter().flat_map(|point| point.configured.iter().map(|&bot| (bot, point.rules))).collect()
}

/// The points, with the distinct rules and bots that they refer to.
fn number_points(experiment: &Experiment, names: &[String]) -> (Vec<PlannedPoint>, Vec<Params>, Vec<BotSpec>) {
    fn number<T: Clone>(known: &mut IndexMap<String, T>, key: String, item: &T) -> usize {
        known.get_index_of(&key).unwrap_or_else(|| known.insert_full(key, item.clone()).0)
    }
    let (mut points, mut rules, mut bots) = (Vec::new(), IndexMap::new(), IndexMap::new());
    for point in &experiment.points {
        let key = |bot: &BotSpec| format!("{:?}", (&bot.name, &bot.kind, bot.params.canonical(), bot.budget));
        let specs = names.iter().map(|name| &*point.bots[name]);
        points.push(PlannedPoint {
            values: point.values.clone(),
            maps: point.maps,
            rules: number(&mut rules, point.rules.canonical(), &*point.rules),
            configured: specs.map(|bot| number(&mut bots, key(bot), bot)).collect(),
            key: point_key(experiment, &point.rules),
        });
    }
    (points, rules.into_values().collect(), bots.into_values().collect())
}
