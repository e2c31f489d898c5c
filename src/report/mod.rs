//! Everything that is written for people: tables, charts, pages and pictures of positions.
//!
//! It only renders: `csv`, `plots` and `document` each present what an [`Analysis`] has found.

pub mod analysis;
pub mod chart;
pub mod csv;
pub mod document;
pub mod image;
pub mod labels;
pub mod mark;
pub mod picture;
pub mod plots;
mod run_file;
pub mod terminal;

use std::path::Path;

use rayon::prelude::*;

pub use self::document::{Document, ReviewSummary, Table, timing_sentences};
use self::plots::Plot;
pub use self::plots::idle_chart_settings;
use crate::outputs::Replaces;
use crate::outside::FAULT_LOG;
use crate::report::analysis::Analysis;
use crate::run::Plan;
use crate::spec::Spec;
use crate::{InterruptDeadline, Outputs, Result};

pub const TUNED: &str = "tuned.toml";
const SPEC_MARK: &str = "# The experiment as tron-lab ran it. `lab run` takes this file as it is.";

/// Whether a run may write or remove a file of this name, apart from [`TUNED`].
pub fn is_output(name: &str) -> bool {
    csv::is_output(name)
        || plots::is_output(name)
        || document::FILES.contains(&name)
        || [run_file::NAME, FAULT_LOG].contains(&name)
}

/// Writes every output, and removes those of an earlier run that no longer apply.
pub fn write(
    analysis: &Analysis,
    document: &Document,
    outputs: &Outputs<'_>,
    deadline: &InterruptDeadline,
) -> Result<()> {
    let mut games = outputs.create(csv::GAMES)?;
    let has_games = csv::write_games(&analysis.results, &mut games, deadline)?;
    if has_games {
        outputs.commit(games)?
    } else {
        outputs.remove(csv::GAMES)?
    }
    write_tuned(analysis, outputs)?;
    match analysis.results.fault_log() {
        _ if analysis.plan.has_unversioned_bots() => {}
        log if log.is_empty() => outputs.remove(FAULT_LOG)?,
        log => outputs.write(FAULT_LOG, log)?,
    }
    let repeat = analysis.plan.repeat.as_ref().filter(|_| has_own_spec(&analysis.plan, outputs));
    let text = repeat.map(|repeat| repeat.text(analysis.plan.written_charts().as_ref(), outputs.folder()));
    text.iter().try_for_each(|text| outputs.write(Spec::FILE, format!("{SPEC_MARK}\n{text}")))?;
    let written = [has_games.then_some(csv::GAMES), text.map(|_| Spec::FILE)].into_iter().flatten();
    write_conclusions(analysis, document, csv::files(analysis), written.map(String::from).collect(), outputs, deadline)
}

/// Whether the folder's `spec.toml` is the lab's to write. One that the user wrote is not, nor one that they edit and run.
pub fn has_own_spec(plan: &Plan, outputs: &Outputs<'_>) -> bool {
    let path = outputs.folder().join(Spec::FILE);
    let is_run = plan
        .spec_file
        .as_ref()
        .is_some_and(|file| Path::new(&file.path).canonicalize().ok() == path.canonicalize().ok());
    let is_marked = std::fs::read(&path).is_ok_and(|text| text.starts_with(SPEC_MARK.as_bytes()));
    let is_unchanged = outputs.check(Spec::FILE, Replaces::Marked(SPEC_MARK.as_bytes()), None).is_ok();
    plan.repeat.is_some() && plan.shard.is_none() && (is_unchanged || (is_marked && !is_run))
}

/// The outputs of `runs` side by side, whose `summary.csv` has all their own rows.
pub fn write_comparison<'a>(
    analysis: &Analysis,
    document: &Document,
    runs: impl Iterator<Item = (&'a String, &'a Analysis)>,
    outputs: &Outputs<'_>,
) -> Result<()> {
    let mut tables = csv::files(analysis);
    tables.retain(|table| table.name.starts_with("comparisons") || table.name == "ratings.csv");
    outputs.write(csv::SUMMARY, csv::joined_summaries(runs))?;
    write_conclusions(analysis, document, tables, vec![csv::SUMMARY.into()], outputs, &InterruptDeadline::default())
}

/// `names` are those of the outputs that are written already.
fn write_conclusions(
    analysis: &Analysis,
    document: &Document,
    tables: Vec<csv::CsvFile>,
    mut names: Vec<String>,
    outputs: &Outputs<'_>,
    deadline: &InterruptDeadline,
) -> Result<()> {
    let extensions = plots::extensions(&analysis.results.charts);
    let plots = if deadline.is_overdue() { Vec::new() } else { plots::all(analysis, &analysis.results.charts)? };
    names.extend(tables.iter().map(|table| table.name.to_owned()));
    names.extend(analysis.review.iter().flat_map(|_| [csv::REVIEW, csv::CHANGES].map(String::from)));
    names.extend(document::FILES.map(String::from));
    names.extend(plots.iter().flat_map(|plot| extensions.iter().map(|extension| plot.file(extension))));
    // Stale outputs would mislead beside the new ones. Anyone may have edited the list, so only the lab's names count.
    let earlier = run_file::listed_files(outputs.folder());
    earlier.iter().filter(|name| is_output(name) && !names.contains(name)).try_for_each(|name| outputs.remove(name))?;
    run_file::write(analysis, outputs, &names)?;

    tables.iter().try_for_each(|table| table.write(analysis, outputs))?;
    analysis.review.iter().try_for_each(|review| csv::write_review(review, &analysis.results, outputs))?;
    let draw = |plot: &Plot| {
        extensions.iter().try_for_each(|extension| {
            let name = plot.file(extension);
            if deadline.is_overdue() && *extension != "svg" {
                outputs.remove(name)
            } else {
                plot.image.write_in(outputs, &name)
            }
        })
    };
    let (written, drawn) =
        rayon::join(|| document.write(analysis, &plots, outputs, deadline), || plots.par_iter().try_for_each(draw));
    written.and(drawn)
}

/// The bot's table to paste into a spec: as tuned, or as it was if tuning has not proved itself.
fn write_tuned(analysis: &Analysis, outputs: &Outputs<'_>) -> Result<()> {
    let why = if analysis.results.is_partial() { "The run is partial" } else { "The tuned bot did worse" };
    let untuned = analysis.plan.spec.get("untuned").and_then(|table| table.as_str());
    let untuned = untuned.map(|table| format!("# {why}, so these are the original settings.\n{table}"));
    analysis.tuned().map(String::from).or(untuned).map_or(Ok(()), |table| outputs.write(TUNED, table))
}
