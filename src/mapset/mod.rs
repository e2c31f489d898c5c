//! Sets of generated maps: choosing them, and the folder that holds them.

mod balance;
mod facts;
mod find;
mod folder;

pub use balance::{Balance, Band};
pub use facts::{Facts, to_csv};
pub use find::find;
pub use folder::Folder;

use crate::base::error::Result;
use crate::base::params::Params;
use crate::grid::generate::{DistinctMaps, MapGenerator};
use crate::grid::map::Map;

pub struct Request {
    pub family: String,
    pub options: Params,
    pub count: usize,
    pub seed: u64,
    pub exclude: Vec<Map>,
    pub balance: Option<Balance>,
}

pub struct Member {
    pub map: Map,
    pub facts: Facts,
}

impl Request {
    /// Calls `progress` for each map that it keeps.
    pub fn make(&self, progress: impl Fn()) -> Result<Vec<Member>> {
        let mut options = self.options.clone();
        if self.balance.is_some() {
            options.set("mirror_wins", false);
        }
        let recipe = MapGenerator::new(&self.family, &options)?;
        let mut distinct = DistinctMaps::new(&recipe, self.seed);
        self.exclude.iter().for_each(|map| distinct.exclude(map));
        let member = |number: usize| {
            let (map, first_mover_rate) = match &self.balance {
                Some(balance) => balance.next(&mut distinct, self.seed).map(|(map, rate)| (map, Some(rate)))?,
                None => (distinct.draw()?, None),
            };
            // A fixed width, since a larger count must not rename the maps.
            let name = format!("{}_{number:04}", self.family);
            let (family, symmetry) = (self.family.clone(), recipe.symmetry().name);
            let facts = Facts { family, symmetry, first_mover_rate, ..Facts::of(&name, &map) };
            progress();
            Ok(Member { map, facts })
        };
        (0..self.count).map(member).collect()
    }
}
