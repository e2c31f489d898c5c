//! The jobs of a [`crate::Lab`], each under its own name.

use std::path::PathBuf;

use pyo3::prelude::*;

use super::options::{Keywords, read};
use super::outcome::Outcome;
use super::tables::{self, Table};
use super::work::with_lab;
use crate::lab::RunOptions;
use crate::{GeneratedMap, Hunted, Result, Spec};

#[pyclass(frozen, module = "_tron_lab.native")]
pub struct Lab {
    threads: usize,
    listener: Py<PyAny>,
}

/// A spec's name and TOML text, or its file; then the changes to make, as for `--set`.
#[derive(FromPyObject)]
enum WrittenSpec {
    Text(String, String, Vec<String>),
    File(PathBuf, Vec<String>),
}

impl WrittenSpec {
    fn open(self) -> Result<Spec> {
        match self {
            Self::Text(name, toml, settings) => Spec::parse(&name, &toml)?.set_from_text(&settings),
            Self::File(path, settings) => Spec::open(path)?.set_from_text(&settings),
        }
    }
}

/// The text of each map, and the manifest.
type MapSet = (Vec<String>, Table);
/// The findings, the losses by cause, the advice and the clearest blunder.
type Review = (Vec<String>, Table, Table, Option<(u64, u32)>);

fn map_set(maps: &[GeneratedMap]) -> Result<MapSet> {
    Ok((maps.iter().map(GeneratedMap::text).collect(), tables::of_rows(maps.iter().map(|map| &map.facts))?))
}

impl Lab {
    fn work<T: Send>(&self, job: impl FnOnce(&crate::Lab) -> Result<T> + Send) -> PyResult<T> {
        Python::attach(|py| with_lab(py, self.threads, Some(self.listener.bind(py)), job))
    }
}

#[pymethods]
impl Lab {
    #[new]
    fn new(threads: usize, listener: Py<PyAny>) -> Self {
        Self { threads, listener }
    }

    fn run(
        &self,
        spec: WrittenSpec,
        folder: Option<PathBuf>,
        fresh: bool,
        time_limit: Option<&str>,
    ) -> PyResult<Outcome> {
        let time_limit = time_limit.map(crate::parse_duration).transpose()?;
        let options = RunOptions { folder, fresh, ..RunOptions::default() }.within(time_limit)?;
        self.work(|lab| lab.run_with(&lab.experiment(spec.open()?)?, &options).map(Outcome))
    }

    fn report(&self, folder: PathBuf) -> PyResult<Outcome> {
        self.work(|lab| lab.report(folder).map(Outcome))
    }

    fn compare(&self, folders: Vec<PathBuf>, out: PathBuf, options: Keywords) -> PyResult<Outcome> {
        self.work(|lab| lab.compare(&folders, out, &read(options)?).map(Outcome))
    }

    fn merge(&self, shards: Vec<PathBuf>, out: PathBuf, options: Keywords) -> PyResult<Outcome> {
        self.work(|lab| lab.merge(&shards, out, &read(options)?).map(Outcome))
    }

    fn grade(&self, spec: WrittenSpec, folder: PathBuf, options: Keywords) -> PyResult<Outcome> {
        self.work(|lab| Ok(Outcome(lab.grade(spec.open()?, folder, &read(options)?)?.outcome)))
    }

    fn league(&self, spec: WrittenSpec, folder: PathBuf, options: Keywords) -> PyResult<Outcome> {
        self.work(|lab| lab.league(spec.open()?, folder, &read(options)?).map(Outcome))
    }

    fn review(&self, folder: PathBuf, options: Keywords) -> PyResult<Review> {
        let review = self.work(|lab| lab.review(folder, &read(options)?))?;
        Ok((review.findings, tables::of_rows(review.bots)?, tables::of_rows(review.advice)?, review.clearest))
    }

    fn test(&self, suite: PathBuf, folder: PathBuf, options: Keywords) -> PyResult<(Vec<String>, Table)> {
        let test = self.work(|lab| lab.test(suite, folder, &read(options)?))?;
        Ok((test.findings, tables::of_rows(test.bots)?))
    }

    fn train(&self, spec: WrittenSpec, folder: PathBuf, options: Keywords) -> PyResult<Table> {
        self.work(|lab| tables::of_rows(lab.train(spec.open()?, folder, &read(options)?)?))
    }

    fn positions(&self, folder: PathBuf, file: PathBuf) -> PyResult<u64> {
        self.work(|lab| Ok(lab.positions(folder, file)?.positions))
    }

    fn export(&self, model: PathBuf, file: PathBuf) -> PyResult<()> {
        self.work(|lab| lab.export(model, file))
    }

    /// Each of `layers` is its weights, a row for each input, and its bias.
    fn save_model(
        &self,
        file: PathBuf,
        layers: Vec<(Vec<f32>, Vec<f32>)>,
        features: Vec<String>,
        turns: bool,
        tanh: bool,
    ) -> PyResult<()> {
        self.work(|lab| lab.save_model(file, &layers, &features, turns, tanh))
    }

    fn generate_maps(&self, options: Keywords) -> PyResult<MapSet> {
        self.work(|lab| map_set(&lab.generate_maps(&read(options)?)?))
    }

    fn check_maps(&self, maps: Vec<String>, options: Keywords) -> PyResult<MapSet> {
        self.work(|lab| map_set(&lab.check_maps(&maps, &read(options)?)?.into_iter().collect::<Result<Vec<_>>>()?))
    }

    /// With the win rate and its interval on the set, and on the family.
    fn hunt_maps(&self, bot: &str, options: Keywords) -> PyResult<(MapSet, [[f64; 3]; 2], String)> {
        let Hunted { maps, on_set, on_family, in_common, .. } = self.work(|lab| lab.hunt_maps(bot, &read(options)?))?;
        let rates = [on_set, on_family].map(|row| row.mean.expect("games were played"));
        Ok((map_set(&maps)?, rates.map(|rate| [rate.value, rate.low, rate.high]), in_common))
    }
}
