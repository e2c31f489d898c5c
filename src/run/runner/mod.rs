//! A plan's rules, maps and bots as the types of its game. The scheduler sees only a [`TrialRunner`].

mod maps;
mod pairs;
mod singles;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use self::maps::LoadedEntry;
pub use self::singles::PuzzleRules;
use super::journal::Block;
use super::series::StreamKeys;
use super::{Condition, Plan, PlannedEntry, PlannedPoint, Series};
use crate::engine::{Generator, ProblemInfo, Starts};
use crate::outside::{Bridge, Files};
use crate::spec::{BotSpec, MapsEntry};
use crate::{Digest, Error, Params, Result, Source, cancel};

const REHEARSED_ENTRIES: usize = 4;

pub trait TrialRunner: Send + Sync {
    /// What [`Game::verify`](crate::engine::Game::verify) says under each set of rules.
    fn verify(&self) -> Result<Vec<Option<Digest>>>;
    /// Reads or generates a spec's maps, and gives them their canonical text and their keys. The run has so many `lists` of them.
    fn plan_entries(&self, entries: &[MapsEntry], starts: Starts, lists: usize) -> Result<Vec<PlannedEntry>>;
    /// Adds the next of [`Plan::all_entries`].
    fn load_maps(&mut self, entries: &[PlannedEntry], seed: u64) -> Result<()>;
    /// Makes bot number `index` under the rules number `rules`, checks it against the maps, and
    /// returns the files it depends on.
    fn add_bot(&mut self, rules: usize, index: usize, bot: &BotSpec, bridge: &Bridge) -> Result<Files>;
    /// About how often each side is asked in a trial of `condition`.
    fn answers_per_trial(&self, plan: &Plan, condition: Condition) -> Result<f64>;
    /// What a user should know about the maps, given the starts of each entry.
    fn warnings(&self, starts: &[Starts]) -> Vec<String>;
    fn worker<'a>(&'a self, plan: &'a Plan) -> TrialWorker<'a>;
}

/// One thread's way to add the trials of a series to a block. After an error, the block holds those that were finished.
pub type TrialWorker<'a> = Box<dyn FnMut(Series, Range<u32>, &mut Block) -> Result<()> + Send + 'a>;

/// A runner under each of `rules`, still without maps and bots.
pub fn new<R: Rules>(
    problem: &Arc<ProblemInfo>,
    rules: impl Iterator<Item = Result<R>>,
) -> Result<Box<dyn TrialRunner>> {
    let setup = |rules: Result<R>| Ok(RuleSetup { rules: rules?, entries: Vec::new(), bots: BTreeMap::new() });
    Ok(Box::new(Runner { setups: rules.map(setup).collect::<Result<_>>()?, problem: problem.clone() }))
}

/// What games and puzzles have in common; a value holds one set of rules.
pub trait Rules: Sized + Send + Sync + 'static {
    /// How many of a generator's maps are drawn in advance, to find bots that cannot play on them.
    const SAMPLES: u32;

    type Map: Send + Sync;
    type Bot: Send + Sync;
    /// What a worker keeps from block to block.
    type Cache: Default + Send;

    fn verify(&self) -> Result<Option<Digest>> {
        Ok(None)
    }
    fn read(&self, source: &Source) -> Result<Self::Map>;
    fn write(&self, map: &Self::Map) -> String;
    fn family(&self, family: &str, options: &Params) -> Result<Box<dyn Generator<Self::Map>>>;
    fn add_start(_map: &mut Self::Map, _starts: &str) -> Result<()> {
        Err(Error::bad_input("a puzzle has no starts").remedy("leave out starts = \"book\""))
    }
    fn warning(&self, _map: &Self::Map, _starts: Starts) -> Option<String> {
        None
    }
    fn configure(&self, bot: &BotSpec, problem: &ProblemInfo, bridge: &Bridge) -> Result<(Self::Bot, Files)>;
    fn accepts(_bot: &Self::Bot, _map: &Self::Map) -> Result<()> {
        Ok(())
    }
    fn answers_per_trial(
        &self,
        _bots: [&Self::Bot; 2],
        _map: &Self::Map,
        _plan: &Plan,
        _problem: &ProblemInfo,
    ) -> Result<f64> {
        Ok(1.0)
    }

    fn play_block(&self, job: &BlockJob<'_, Self>, cache: &mut Self::Cache, block: &mut Block) -> Result<()>;
}

struct Runner<R: Rules> {
    /// One for each of [`Plan::rules`].
    setups: Vec<RuleSetup<R>>,
    problem: Arc<ProblemInfo>,
}

/// The maps and bots under one set of rules.
struct RuleSetup<R: Rules> {
    rules: R,
    /// For each of [`Plan::all_entries`].
    entries: Vec<Vec<LoadedEntry<R::Map>>>,
    /// By their index in [`Plan::configured`].
    bots: BTreeMap<usize, R::Bot>,
}

/// A block to be played.
pub struct BlockJob<'a, R: Rules> {
    plan: &'a Plan,
    series: Series,
    trials: Range<u32>,
    keys: StreamKeys,
    entry: &'a LoadedEntry<R::Map>,
    /// The bot and the opponent.
    sides: [Side<'a, R>; 2],
}

struct Side<'a, R: Rules> {
    /// The numbers of its rules and of its configuration.
    id: (usize, usize),
    spec: &'a BotSpec,
    bot: &'a R::Bot,
}

impl<R: Rules> TrialRunner for Runner<R> {
    fn verify(&self) -> Result<Vec<Option<Digest>>> {
        self.setups.iter().map(|setup| setup.rules.verify()).collect()
    }

    fn plan_entries(&self, entries: &[MapsEntry], starts: Starts, lists: usize) -> Result<Vec<PlannedEntry>> {
        maps::plan_entries(&self.setups[0].rules, entries, starts, lists * self.setups.len())
    }

    fn load_maps(&mut self, entries: &[PlannedEntry], seed: u64) -> Result<()> {
        for setup in &mut self.setups {
            let loaded = entries.iter().map(|entry| LoadedEntry::new(&setup.rules, entry, seed));
            setup.entries.push(loaded.collect::<Result<_>>()?);
        }
        Ok(())
    }

    fn add_bot(&mut self, rules: usize, index: usize, spec: &BotSpec, bridge: &Bridge) -> Result<Files> {
        cancel::check()?;
        let setup = &mut self.setups[rules];
        let (bot, files) = setup.rules.configure(spec, &self.problem, bridge)?;
        for (name, map) in setup.entries.iter().flatten().flat_map(LoadedEntry::samples) {
            R::accepts(&bot, map).map_err(|error| refusal(error, spec, name))?;
        }
        setup.bots.insert(index, bot);
        Ok(files)
    }

    fn warnings(&self, starts: &[Starts]) -> Vec<String> {
        let RuleSetup { rules, entries, .. } = &self.setups[0];
        let samples = entries
            .iter()
            .flat_map(|list| list.iter().zip(starts))
            .flat_map(|(entry, &starts)| entry.samples().map(move |sample| (sample, starts)));
        maps::grouped(samples.filter_map(|((name, map), starts)| Some((name, rules.warning(map, starts)?))))
    }

    fn answers_per_trial(&self, plan: &Plan, condition: Condition) -> Result<f64> {
        let RuleSetup { rules, entries, bots } = &self.setups[plan.points[condition.point].rules];
        let bots = plan.sides(condition).map(|side| &bots[&side]);
        let maps = entries[plan.points[condition.point].maps]
            .iter()
            .filter_map(|entry| entry.samples().next())
            .take(REHEARSED_ENTRIES);
        let answers =
            maps.map(|(_, map)| rules.answers_per_trial(bots, map, plan, &self.problem)).collect::<Result<Vec<_>>>()?;
        Ok(answers.iter().sum::<f64>() / answers.len() as f64)
    }

    fn worker<'a>(&'a self, plan: &'a Plan) -> TrialWorker<'a> {
        let mut cache = R::Cache::default();
        Box::new(move |series, trials, block| {
            let PlannedPoint { rules, maps, .. } = plan.points[series.condition.point];
            let setup = &self.setups[rules];
            let side = |bot| Side { id: (rules, bot), spec: &plan.configured[bot].spec, bot: &setup.bots[&bot] };
            let (entry, sides) = (&setup.entries[maps][series.entry], plan.sides(series.condition).map(side));
            let job = BlockJob { plan, series, trials, keys: plan.stream_keys(series), entry, sides };
            setup.rules.play_block(&job, &mut cache, block)
        })
    }
}

fn refusal(error: Error, bot: &BotSpec, map: &str) -> Error {
    error.context(format_args!("{} cannot play on {map}", bot.name)).at(bot.params.place.as_ref())
}
