//! Sets of generated maps: choosing them, and the folder that holds them.

mod balance;
mod command;
mod duel;
mod facts;
mod filters;
mod folder;
mod hunt;
mod mirror;
mod proof;
mod search;
mod sharp;
mod spacing;

pub use balance::{Band, SelfPlay};
pub use command::Command;
pub use duel::entrants;
pub use facts::Facts;
pub use folder::MapSetFolder;
pub use hunt::{HuntEffort, Hunted};
pub use mirror::MirrorTest;
pub use proof::ProvenStarts;

use self::filters::Filters;
use self::spacing::Spacing;
use crate::games::lightcycle::generate::{DistinctMaps, MapGenerator};
use crate::games::lightcycle::map::{Cell, Map};
use crate::numbers::counted;
use crate::{Error, ErrorKind, Event, EventSink, Params, Result};

/// Of the intervals in a manifest.
const CONFIDENCE: f64 = 0.95;

pub struct MapSetRequest {
    pub family: String,
    pub options: Params,
    pub count: usize,
    pub seed: u64,
    /// Those of `--like`, with their names.
    pub examples: Vec<(String, Map)>,
    pub exclude: Vec<Map>,
    pub min_distance: Option<usize>,
    pub mirror_games: Option<u32>,
    pub max_mirror_rate: Option<f64>,
    pub balance: Option<(Band, SelfPlay)>,
}

/// A map of a set, or one that was checked.
#[derive(Debug)]
pub struct GeneratedMap {
    pub(crate) map: Map,
    /// Its name, and what was measured.
    pub facts: Facts,
    /// Empty unless the set is sharp.
    pub(crate) book: Vec<[Cell; 2]>,
}

impl GeneratedMap {
    /// The content of its file.
    pub fn text(&self) -> String {
        self.map.text()
    }
}

impl MapSetRequest {
    /// The first maps of the family that pass the filters.
    pub fn make(&self, events: &EventSink<'_>) -> Result<Vec<GeneratedMap>> {
        let generator = self.generator()?;
        let mut distinct = DistinctMaps::new(&generator, self.seed);
        distinct.check_count(self.count)?;
        self.exclude.iter().for_each(|map| distinct.exclude(map));
        let used_up = |error: Error| match (error.kind, self.min_distance) {
            (ErrorKind::BadInput, Some(_)) => error.remedy("lower --min-distance or --count, or choose a larger size"),
            _ => error,
        };
        // A distance that is asked for takes the place of the one that maps from examples keep.
        let draw = |kept| distinct.draw(if self.min_distance.is_some() { 0 } else { kept }).map_err(used_up);
        self.take(draw, self.filters(false)?, events)
    }

    /// Of a fixed width, since a larger count must not rename the maps.
    fn map_name(&self, index: usize) -> String {
        format!("{}_{index:04}", self.family)
    }

    pub fn map_files(&self) -> impl Iterator<Item = String> {
        (0..self.count).map(|index| self.map_name(index) + ".txt")
    }

    fn generator(&self) -> Result<MapGenerator> {
        let mut options = self.options.clone();
        if self.balance.is_some() {
            options.set("mirror_wins", false);
        }
        MapGenerator::new(&self.family, &options)
    }

    /// Without a distance, a search would fill the set with near copies of its best map.
    fn filters(&self, is_search: bool) -> Result<Filters<'_>> {
        let is_spaced = is_search || self.min_distance.is_some();
        Ok(Filters {
            spacing: is_spaced.then(|| Spacing::new(self.min_distance, &self.exclude)).transpose()?,
            mirror: MirrorTest::new(self.mirror_games)?,
            max_mirror_rate: self.max_mirror_rate,
            balance: self.balance.as_ref(),
        })
    }

    /// The first of a search's maps that pass the filters. `remedy` says how to get more.
    fn take_best(&self, ranked: Vec<Map>, remedy: &str, events: &EventSink<'_>) -> Result<Vec<GeneratedMap>> {
        let too_few = Error::bad_input(format!(
            "the search tried {}, too few to choose {} that differ and pass the filters",
            counted(ranked.len() as u64, "map"),
            self.count
        ))
        .remedy(format!("lower --count or --min-distance, or {remedy}"));
        let mut ranked = ranked.into_iter();
        self.take(|_| ranked.next().ok_or_else(|| too_few.clone()), self.filters(true)?, events)
    }

    /// `candidates` is told how many maps the set has so far.
    fn take(
        &self,
        mut candidates: impl FnMut(usize) -> Result<Map>,
        mut filters: Filters<'_>,
        events: &EventSink<'_>,
    ) -> Result<Vec<GeneratedMap>> {
        let generator = self.generator()?;
        let mut tried = 0;
        let generated = |index: usize| {
            let (map, facts) = filters.next(index, || {
                let detail = if tried > index { format!("of {tried} tried") } else { String::new() };
                events(Event::progress(index as u64, self.count as u64, "maps", detail));
                tried += 1;
                candidates(index)
            })?;
            let symmetry = generator.symmetry(&map).name;
            let facts = Facts { name: self.map_name(index), family: self.family.clone(), symmetry, ..facts };
            Ok(GeneratedMap { map, facts, book: Vec::new() })
        };
        let maps = (0..self.count).map(generated).collect();
        events(Event::ProgressEnded);
        maps
    }
}
