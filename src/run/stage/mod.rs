//! The stage: a plan's rules, maps and bots made real. Only this folder is generic over the game;
//! the rest of the runner sees a [`Stage`].

mod maps;
mod pairs;
mod solving;

use std::collections::BTreeMap;
use std::ops::Range;

use self::maps::Supply;
use self::pairs::Pairing;
use self::solving::Solving;
use super::journal::Block;
use super::series::Streams;
use super::{Plan, Series, Setup};
use crate::base::cancel;
use crate::base::digest::Digest;
use crate::base::error::{Error, Result};
use crate::base::params::Params;
use crate::base::source::Source;
use crate::bridge::Bridge;
use crate::problem::game::{Game, Generator, Starts, WithGame};
use crate::problem::puzzle::{Puzzle, WithPuzzle};
use crate::spec::MapsEntry;
use crate::{games, puzzles};

pub trait Stage: Send + Sync {
    /// Makes the bot `setup` of `point`, checks it against the maps, and returns the files it depends on.
    fn enter(&mut self, plan: &Plan, point: usize, setup: usize, bridge: &Bridge) -> Result<Files>;
    /// What a user should know about the maps.
    fn warnings(&self, plan: &Plan) -> Vec<String>;
    fn worker<'a>(&'a self, plan: &'a Plan) -> Box<dyn Worker + 'a>;
}

/// One thread's player of trials.
pub trait Worker: Send {
    /// Adds `trials` to `block`. After an error, the block holds those that were finished.
    fn play(&mut self, series: Series, trials: Range<u32>, block: &mut Block) -> Result<()>;
}

type Files = Vec<(String, Digest)>;

/// Builds the stage of `plan`, still without bots, and fills in what the plan says about the game.
/// With `maps`, these become its entries.
pub fn build(plan: &mut Plan, maps: Option<&[MapsEntry]>) -> Result<Box<dyn Stage>> {
    let game = plan.game.clone();
    games::with_game(&game, Build { plan, maps })
        .or_else(|| puzzles::with_puzzle(&game, Build { plan, maps }))
        .unwrap_or_else(|| Err(Error::unknown("game", &game, games::NAMES.iter().chain(puzzles::NAMES))))
}

struct Build<'a> {
    plan: &'a mut Plan,
    maps: Option<&'a [MapsEntry]>,
}

impl WithGame for Build<'_> {
    type Output = Result<Box<dyn Stage>>;

    fn with<G: Game>(self) -> Self::Output {
        self.build::<Pairing<G>>()
    }
}

impl WithPuzzle for Build<'_> {
    type Output = Result<Box<dyn Stage>>;

    fn with<P: Puzzle>(self) -> Self::Output {
        self.build::<Solving<P>>()
    }
}

impl Build<'_> {
    fn build<C: Contest>(self) -> Result<Box<dyn Stage>> {
        C::describe(self.plan);
        let contests = self.plan.rules.iter().map(|rules| C::new(&rules.0)).collect::<Result<Vec<C>>>()?;
        if let Some(maps) = self.maps {
            self.plan.entries = maps::plan_entries(&contests[0], maps)?;
        }
        let venues = contests.into_iter().map(|contest| {
            cancel::check()?;
            Ok(Venue { maps: maps::supplies(&contest, self.plan)?, contest, entrants: BTreeMap::new() })
        });
        Ok(Box::new(venues.collect::<Result<Vec<_>>>()?))
    }
}

/// What games and puzzles have in common; a value holds one set of rules.
trait Contest: Sized + Send + Sync + 'static {
    /// How many of a generator's maps are drawn in advance, to find bots that cannot play on them.
    const SAMPLES: u32;

    type Map: Send + Sync;
    type ConfiguredBot: Send + Sync;
    /// What a worker keeps from block to block.
    type Kept: Default + Send;

    fn describe(plan: &mut Plan);
    fn new(rules: &Params) -> Result<Self>;
    fn read_map(&self, source: &Source) -> Result<Self::Map>;
    fn write_map(&self, map: &Self::Map) -> String;
    fn generator(&self, family: &str, options: &Params) -> Result<Box<dyn Generator<Self::Map>>>;
    fn map_warning(&self, _map: &Self::Map, _starts: Starts) -> Option<String> {
        None
    }
    fn entrant(&self, setup: &Setup, bridge: &Bridge) -> Result<(Self::ConfiguredBot, Files)>;
    fn accepts(_entrant: &Self::ConfiguredBot, _map: &Self::Map) -> Result<()> {
        Ok(())
    }
    fn play(&self, job: &Job<'_, Self>, kept: &mut Self::Kept, block: &mut Block) -> Result<()>;
}

/// The maps and bots under one set of rules.
struct Venue<C: Contest> {
    contest: C,
    /// By entry, then map.
    maps: Vec<Vec<Supply<C::Map>>>,
    /// By setup.
    entrants: BTreeMap<usize, C::ConfiguredBot>,
}

/// A block to be played.
struct Job<'a, C: Contest> {
    plan: &'a Plan,
    trials: Range<u32>,
    streams: Streams,
    supply: &'a Supply<C::Map>,
    /// The bot and the opponent.
    sides: [Side<'a, C>; 2],
}

struct Side<'a, C: Contest> {
    /// Indices of the rules and the setup: the same for the same entrant.
    id: (usize, usize),
    setup: &'a Setup,
    entrant: &'a C::ConfiguredBot,
}

/// One venue for each of [`Plan::rules`].
impl<C: Contest> Stage for Vec<Venue<C>> {
    fn enter(&mut self, plan: &Plan, point: usize, setup: usize, bridge: &Bridge) -> Result<Files> {
        let venue = &mut self[plan.points[point].rules];
        let (entrant, files) = venue.contest.entrant(&plan.setups[setup], bridge)?;
        for (name, map) in maps::samples(plan, &venue.maps) {
            C::accepts(&entrant, map).map_err(|error| refusal(error, &plan.setups[setup], name))?;
        }
        venue.entrants.insert(setup, entrant);
        Ok(files)
    }

    fn warnings(&self, plan: &Plan) -> Vec<String> {
        maps::warnings(&self[0].contest, plan, &self[0].maps)
    }

    fn worker<'a>(&'a self, plan: &'a Plan) -> Box<dyn Worker + 'a> {
        Box::new(Hand { plan, venues: self, kept: C::Kept::default() })
    }
}

fn refusal(error: Error, setup: &Setup, map: &str) -> Error {
    error.context(format_args!("{} cannot play on {map}", setup.name)).at(setup.params.0.place.as_ref())
}

struct Hand<'a, C: Contest> {
    plan: &'a Plan,
    venues: &'a [Venue<C>],
    kept: C::Kept,
}

impl<C: Contest> Worker for Hand<'_, C> {
    fn play(&mut self, series: Series, trials: Range<u32>, block: &mut Block) -> Result<()> {
        let plan = self.plan;
        let rules = plan.points[series.cell.point].rules;
        let venue = &self.venues[rules];
        let side = |setup| Side { id: (rules, setup), setup: &plan.setups[setup], entrant: &venue.entrants[&setup] };
        let (supply, sides) = (&venue.maps[series.entry][series.map], plan.sides(series.cell).map(side));
        venue.contest.play(&Job { plan, trials, streams: plan.streams(series), supply, sides }, &mut self.kept, block)
    }
}
