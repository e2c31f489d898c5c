//! Running a spec, and what came of it.

use std::path::PathBuf;

use pyo3::prelude::*;

use super::tables::{self, Column};
use super::work::with_lab;
use crate::lab::RunOptions;
use crate::report::plots;
use crate::{Spec, Verdict};

#[pyclass(frozen, module = "_tron_lab.native")]
pub struct Outcome(crate::Outcome);

/// A spec's file, or its name and TOML text.
#[derive(FromPyObject)]
pub enum WrittenSpec {
    Text(String, String),
    File(PathBuf),
}

#[pyfunction]
pub fn run(
    spec: WrittenSpec,
    settings: Vec<String>,
    folder: Option<PathBuf>,
    fresh: bool,
    threads: usize,
    listener: &Bound<'_, PyAny>,
) -> PyResult<Outcome> {
    with_lab(listener.py(), threads, Some(listener), |lab| {
        let spec = match spec {
            WrittenSpec::Text(name, toml) => Spec::parse(&name, &toml)?,
            WrittenSpec::File(path) => Spec::open(path)?,
        };
        let experiment = lab.experiment(spec.set_from_text(&settings)?)?;
        lab.run_with(&experiment, &RunOptions { folder, fresh, ..RunOptions::default() }).map(Outcome)
    })
}

#[pyfunction]
pub fn report(folder: PathBuf, listener: &Bound<'_, PyAny>) -> PyResult<Outcome> {
    with_lab(listener.py(), 0, Some(listener), |lab| lab.report(folder).map(Outcome))
}

#[pymethods]
impl Outcome {
    fn title(&self) -> &str {
        &self.0.document.title
    }

    fn status(&self) -> Option<&str> {
        self.0.document.status.as_deref()
    }

    fn findings(&self) -> Vec<String> {
        self.0.findings().into()
    }

    fn warnings(&self) -> Vec<String> {
        self.0.warnings().into()
    }

    fn verdict(&self) -> Option<&'static str> {
        self.0.verdict().map(Verdict::name)
    }

    fn tuned(&self) -> Option<&str> {
        self.0.tuned()
    }

    fn games(&self) -> u64 {
        self.0.games()
    }

    fn is_partial(&self) -> bool {
        self.0.is_partial()
    }

    fn table_names(&self) -> Vec<&'static str> {
        tables::names(&self.0.analysis)
    }

    fn table(&self, py: Python<'_>, name: &str) -> PyResult<Vec<(String, Column)>> {
        with_lab(py, 0, None, |lab| lab.install(|| tables::columns(&self.0.analysis, name)))
    }

    /// The name, title and SVG of each, in the order of the report.
    fn charts(&self, py: Python<'_>) -> PyResult<Vec<(String, String, String)>> {
        let analysis = &self.0.analysis;
        let plots = with_lab(py, 0, None, |lab| lab.install(|| plots::all(analysis, &analysis.plan.charts())))?;
        Ok(plots.into_iter().map(|plot| (plot.name, plot.title, plot.image.svg())).collect())
    }
}
