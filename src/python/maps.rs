//! Maps as text.

use pyo3::prelude::*;

use super::work::with_lab;
use crate::Spec;
use crate::engine::Game;
use crate::games::lightcycle::tron::Tron;
use crate::run::MapSource;

/// The fixed maps of the first entry of the Tron spec `toml`.
#[pyfunction]
pub fn read_maps(py: Python<'_>, name: &str, toml: &str) -> PyResult<Vec<String>> {
    with_lab(py, 1, None, |lab| {
        let experiment = lab.experiment(Spec::parse(name, toml)?)?;
        let entry = &experiment.maps[0];
        let maps =
            lab.install(|| MapSource::load(&Tron, &entry.maps)).map_err(|error| error.at(entry.place.as_ref()))?;
        Ok(maps.fixed().iter().map(|map| Tron.write_map(map)).collect())
    })
}
