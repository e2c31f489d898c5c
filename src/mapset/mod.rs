//! Sets of generated maps: choosing them, and the folder that holds them.

mod balance;
mod facts;
mod folder;
mod proof;

pub use balance::{Balance, Band};
pub use facts::Facts;
pub use folder::MapSetFolder;
pub use proof::ProvenStarts;

use crate::base::{Event, EventSink, Params, Result};
use crate::grid::generate::{DistinctMaps, MapGenerator};
use crate::grid::map::Map;

pub struct MapSetRequest {
    pub family: String,
    pub options: Params,
    pub count: usize,
    pub seed: u64,
    pub exclude: Vec<Map>,
    pub balance: Option<Balance>,
}

pub struct GeneratedMap {
    pub map: Map,
    pub facts: Facts,
}

impl MapSetRequest {
    pub fn make(&self, events: &EventSink<'_>) -> Result<Vec<GeneratedMap>> {
        let mut options = self.options.clone();
        if self.balance.is_some() {
            options.set("mirror_wins", false);
        }
        let generator = MapGenerator::new(&self.family, &options)?;
        let mut distinct = DistinctMaps::new(&generator, self.seed);
        self.exclude.iter().for_each(|map| distinct.exclude(map));
        let generated = |number: usize| {
            let (map, first_mover_rate) = match &self.balance {
                Some(balance) => balance.next(&mut distinct, self.seed).map(|(map, rate)| (map, Some(rate)))?,
                None => (distinct.draw()?, None),
            };
            // A fixed width, since a larger count must not rename the maps.
            let name = format!("{}_{number:04}", self.family);
            let (family, symmetry) = (self.family.clone(), generator.symmetry().name);
            let facts = Facts { family, symmetry, first_mover_rate, ..Facts::of(&name, &map) };
            events(Event::progress(number as u64 + 1, self.count as u64, "maps", ""));
            Ok(GeneratedMap { map, facts })
        };
        (0..self.count).map(generated).collect()
    }
}
