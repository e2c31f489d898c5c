//! A map's row in `manifest.csv` and in `lab maps check --csv`.

use serde::Serialize;

use crate::base::Digest;
use crate::grid::generate::SymmetryGroup;
use crate::grid::map::Map;
use crate::report::csv::defuse;

/// The fields are the columns.
#[derive(Serialize)]
pub struct Facts {
    pub name: String,
    pub hash: Digest,
    pub family: String,
    pub size: String,
    pub symmetry: &'static str,
    pub free_cells: usize,
    pub start_distance: Option<u16>,
    pub chokepoints: usize,
    pub powerups: usize,
    pub mirror_win: bool,
    pub first_mover_rate: Option<f64>,
}

impl Facts {
    pub fn of(name: &str, map: &Map) -> Self {
        let topology = map.topology();
        Self {
            name: defuse(name).into_owned(),
            hash: Digest::of(map.text()),
            family: String::new(),
            size: format!("{}x{}", map.width(), map.height()),
            symmetry: SymmetryGroup::of(map).map_or("none", |group| group.name),
            free_cells: topology.free_cells,
            start_distance: topology.start_distance,
            chokepoints: topology.chokepoints,
            powerups: topology.powerups,
            mirror_win: map.mirror_win(),
            first_mover_rate: None,
        }
    }
}
