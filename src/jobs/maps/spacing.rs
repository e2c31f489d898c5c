//! Keeps the maps of a set apart from each other and from the public ones.

use crate::Result;
use crate::games::lightcycle::map::{self, Layout, Map};

/// The maps that every student has. A longer list would change the set that a seed names.
const PUBLIC: [&str; 7] =
    ["small_room", "empty_room", "center_block", "diagonal_blocks", "vault", "crossfire", "racetrack"];

pub struct Spacing {
    cells: Option<usize>,
    taken: Vec<Layout>,
}

impl Spacing {
    pub fn new(cells: Option<usize>, excluded: &[Map]) -> Result<Self> {
        let public = PUBLIC.iter().map(|name| Ok(Map::read(&map::named(name).expect("it is bundled"))?.layout()));
        Ok(Self { cells, taken: public.chain(excluded.iter().map(|map| Ok(map.layout()))).collect::<Result<_>>()? })
    }

    /// In how many cells `map` must differ from the others: by default, a tenth of those inside its border.
    pub fn least(&self, map: &Map) -> usize {
        self.cells.unwrap_or((map.width() - 2) * (map.height() - 2) / 10)
    }

    pub fn has_room_for(&self, map: &Map) -> bool {
        map.layout().is_apart(&self.taken, self.least(map))
    }

    pub fn take(&mut self, map: &Map) {
        self.taken.push(map.layout());
    }
}
