//! What came of a run.

use pyo3::prelude::*;

use super::tables::{self, Table};
use super::work::with_lab;
use crate::Verdict;
use crate::report::plots;

#[pyclass(frozen, module = "_tron_lab.native")]
pub struct Outcome(pub crate::Outcome);

#[derive(IntoPyObject)]
struct Overview<'a> {
    title: &'a str,
    status: Option<&'a str>,
    findings: &'a [String],
    warnings: &'a [String],
    verdict: Option<&'static str>,
    tuned: Option<&'a str>,
    games: u64,
    is_partial: bool,
    table_names: Vec<&'static str>,
}

#[pymethods]
impl Outcome {
    fn overview(&self) -> Overview<'_> {
        Overview {
            title: &self.0.document.title,
            status: self.0.document.status.as_deref(),
            findings: self.0.findings(),
            warnings: self.0.warnings(),
            verdict: self.0.verdict().map(Verdict::name),
            tuned: self.0.tuned(),
            games: self.0.games(),
            is_partial: self.0.is_partial(),
            table_names: tables::names(&self.0.analysis),
        }
    }

    fn table(&self, py: Python<'_>, name: &str) -> PyResult<Table> {
        with_lab(py, 0, None, |lab| lab.install(|| tables::of_run(&self.0.analysis, name)))
    }

    /// The name, title and SVG of each, in the order of the report.
    fn charts(&self, py: Python<'_>) -> PyResult<Vec<(String, String, String)>> {
        let analysis = &self.0.analysis;
        let plots = with_lab(py, 0, None, |lab| lab.install(|| plots::all(analysis, &analysis.plan.charts())))?;
        Ok(plots.into_iter().map(|plot| (plot.name, plot.title, plot.image.svg())).collect())
    }
}
