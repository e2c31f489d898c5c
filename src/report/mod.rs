//! Everything that is written for people: tables, charts, pages and pictures of positions.
//!
//! It only renders: `csv`, `plots` and `document` each present what an [`Analysis`] has found.

pub mod analysis;
pub mod chart;
pub mod csv;
pub mod document;
mod folder;
pub mod image;
pub mod labels;
pub mod mark;
pub mod picture;
pub mod plots;
mod run_file;
pub mod terminal;

use std::path::Path;

use rayon::prelude::*;

pub use self::document::{Document, ReviewSummary, Table};
use self::plots::Plot;
pub use self::plots::idle_chart_settings;
use crate::outside::FAULT_LOG;
use crate::report::analysis::Analysis;
use crate::{InterruptDeadline, Result, files};

/// Writes every output into `folder`, and removes those of an earlier run that no longer apply.
pub fn write(analysis: &Analysis, document: &Document, folder: &Path, deadline: &InterruptDeadline) -> Result<()> {
    let has_games = csv::write_games(&analysis.results, &folder.join(csv::GAMES), deadline)?;
    let tables = csv::files(analysis);
    let settings = analysis.plan.charts();
    let extensions = plots::extensions(&settings);
    let plots = if deadline.is_overdue() { Vec::new() } else { plots::all(analysis, &settings)? };

    let mut names: Vec<String> = has_games.then(|| csv::GAMES.to_owned()).into_iter().collect();
    names.extend(tables.iter().map(|table| table.name.to_owned()));
    names.extend(analysis.review.iter().map(|_| csv::REVIEW.to_owned()));
    names.extend(document::FILES.map(String::from));
    names.extend(plots.iter().flat_map(|plot| extensions.iter().map(|extension| plot.file(extension))));
    folder::remove_stale(folder, &run_file::listed_files(folder), &names)?;
    write_tuned(analysis, &folder.join("tuned.toml"))?;
    run_file::write(analysis, folder, &names)?;

    match (analysis.results.fault_log(), folder.join(FAULT_LOG)) {
        _ if analysis.plan.has_unversioned_bots() => {}
        (log, path) if log.is_empty() => folder::remove(&path)?,
        (log, path) => files::write_whole(&path, log)?,
    }
    tables.iter().try_for_each(|table| table.write(analysis, folder))?;
    analysis.review.iter().try_for_each(|review| csv::write_review(review, &analysis.results, folder))?;
    let draw = |plot: &Plot| {
        extensions.iter().try_for_each(|extension| {
            let path = folder.join(plot.file(extension));
            if deadline.is_overdue() && *extension != "svg" { folder::remove(&path) } else { plot.image.write(&path) }
        })
    };
    let (written, drawn) =
        rayon::join(|| document.write(analysis, &plots, folder, deadline), || plots.par_iter().try_for_each(draw));
    written.and(drawn)
}

/// The bot's table to paste into a spec: as tuned, or as it was if tuning has not proved itself.
fn write_tuned(analysis: &Analysis, path: &Path) -> Result<()> {
    let why = if analysis.results.is_partial() { "The run is partial" } else { "The tuned bot did worse" };
    let untuned = analysis.plan.spec.get("untuned").and_then(|table| table.as_str());
    let untuned = untuned.map(|table| format!("# {why}, so these are the original settings.\n{table}"));
    analysis.tuned().map(String::from).or(untuned).map_or(Ok(()), |table| files::write_whole(path, table))
}
