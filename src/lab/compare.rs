//! One report over several runs.

use std::path::{Path, PathBuf};

use super::{Lab, Outcome};
use crate::report::analysis::Analysis;
use crate::report::{self, Document};
use crate::run::{Journal, Results, side_by_side};
use crate::spec::Spec;
use crate::{Error, InterruptDeadline, Outputs, Result};

const MOST_RUNS: usize = 100;

/// The options of [`Lab::compare`].
#[derive(Clone, Debug, Default, clap::Args)]
pub struct CompareOptions {
    /// Take [charts] from this file, and not from the first run
    #[arg(long, value_name = "SPEC")]
    pub charts: Option<PathBuf>,
    /// Change a key of [charts], such as charts.width=3.2
    #[arg(long = "set", value_name = "charts.KEY=VALUE")]
    pub settings: Vec<String>,
}

impl Lab {
    /// Holds each of the runs in `folders` against the first, as `lab compare` does, and writes the report into `out`.
    /// The outcome is that of a sweep whose first key is `run`.
    pub fn compare(
        &self,
        folders: &[impl AsRef<Path>],
        out: impl AsRef<Path>,
        options: &CompareOptions,
    ) -> Result<Outcome> {
        let (folders, out): (Vec<&Path>, _) = (folders.iter().map(AsRef::as_ref).collect(), out.as_ref());
        let names = names(&folders)?;
        Journal::check_absent(out)?;
        Outputs::check_folder(out, options.charts.as_slice(), report::is_output)?;
        self.install(|| {
            let deadline = InterruptDeadline::default();
            let open = |folder: &&Path| match Results::peek(folder, &self.registry)? {
                results if results.plan.shard.is_none() => Analysis::of(results, &deadline),
                _ => {
                    Err(Error::bad_input(format!("{} is a shard", folder.display())).remedy("join it with `lab merge`"))
                }
            };
            let runs = folders.iter().map(open).collect::<Result<Vec<_>>>()?;
            let mut stored = runs[0].plan.written_charts();
            // What is said of the first run's own charts is not said of these.
            if let Some(crate::Value::Table(charts)) = &mut stored {
                charts.retain(|key, _| !["first", "title", "titles", "x", "lines"].contains(&&**key));
            }
            let spec = options.charts.as_ref().map_or_else(|| Ok(Spec::of_charts(stored.as_ref())), Spec::open)?;
            let charts = spec.set_from_text(&options.settings)?.charts(&runs[0].plan.trial)?;

            let named: Vec<_> = names.iter().cloned().zip(runs.iter().map(|run| &run.results)).collect();
            let analysis = Analysis::of(side_by_side(&named, charts.as_ref())?, &deadline)?;
            if options.charts.is_some() || !options.settings.is_empty() {
                self.warn(report::idle_chart_settings(&analysis.plan));
            }
            let mut document = Document::new(&analysis);
            document
                .method
                .splice(..0, names.iter().zip(&runs).map(|(name, run)| report::document::run_method(name, run)));
            report::write_comparison(&analysis, &document, names.iter().zip(&runs), &self.outputs(out))?;
            Ok(Outcome { analysis, document, cancelled: false, abridged: deadline.was_overdue() })
        })
    }
}

/// The fewest last parts of their paths that tell `folders` apart.
fn names(folders: &[&Path]) -> Result<Vec<String>> {
    if !(2..=MOST_RUNS).contains(&folders.len()) {
        return Err(Error::bad_input(format!("a comparison takes from 2 to {MOST_RUNS} runs"))
            .remedy("give their folders, the baseline first"));
    }
    let real: Vec<PathBuf> =
        folders.iter().map(|folder| folder.canonicalize().unwrap_or_else(|_| folder.into())).collect();
    let ending = |path: &PathBuf, parts: usize| {
        let names = path.iter().skip(path.iter().count().saturating_sub(parts)).map(crate::paths::spell);
        names.collect::<Vec<_>>().join("/").replace(char::is_control, " ")
    };
    let deepest = real.iter().map(|path| path.iter().count()).max().unwrap_or(0);
    let mut tried = (1..=deepest).map(|parts| real.iter().map(|path| ending(path, parts)).collect::<Vec<_>>());
    let distinct = tried.find(|names| (1..names.len()).all(|at| !names[..at].contains(&names[at])));
    distinct.ok_or_else(|| Error::bad_input("a run is listed twice").remedy("give each folder once"))
}
