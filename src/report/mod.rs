//! Everything that is written for people: tables, charts, pages and pictures of positions.
//!
//! One pass over the journal writes `games.csv` and tallies the games. `analysis` draws conclusions
//! from the tallies, and `csv`, `plots` and `document` each present them.

mod analysis;
pub mod chart;
pub mod csv;
mod document;
mod folder;
mod haste;
pub mod image;
mod labels;
pub mod picture;
mod plots;
pub mod replay;
mod run_file;
pub mod terminal;

use std::path::Path;

use rayon::prelude::*;

use self::analysis::Analysis;
pub use self::analysis::Verdict;
pub use self::document::{Document, Table};
use self::haste::Haste;
use self::plots::Plot;
use crate::base::error::Result;
use crate::base::files;
use crate::run::Results;

/// What a command has to tell of the outputs.
pub struct Written {
    pub document: Document,
    /// The worst among the expectations, if any were judged.
    pub verdict: Option<Verdict>,
    /// Whether an interruption left no time for some of the outputs.
    pub abridged: bool,
}

/// Writes every output of `results` into `folder`, and removes those of an earlier run that no longer apply.
pub fn write(results: &Results, folder: &Path) -> Result<Written> {
    let haste = Haste::default();
    let details = csv::write_games(results, &folder.join(csv::GAMES), &haste)?;
    let mut names: Vec<String> = details.iter().map(|_| csv::GAMES.to_owned()).collect();
    let analysis = Analysis::new(results, details)?;
    let sheets = csv::sheets(&analysis);
    let plots = if haste.is_overdue() { Vec::new() } else { plots::all(&analysis)? };
    let document = Document::new(&analysis);

    names.extend(sheets.iter().map(|sheet| sheet.name.to_owned()));
    names.extend(document::FILES.map(String::from));
    names.extend(plots.iter().flat_map(|plot| [plot.file("svg"), plot.file("png")]));
    folder::remove_stale(folder, &run_file::listed_files(folder), &names)?;
    run_file::write(&analysis, folder, &names)?;

    sheets.iter().try_for_each(|sheet| sheet.write(&analysis, folder))?;
    let draw = |plot: &Plot| {
        files::write_whole(&folder.join(plot.file("svg")), plot.image.svg())?;
        let png = folder.join(plot.file("png"));
        if haste.is_overdue() { folder::remove(&png) } else { plot.image.write(&png) }
    };
    let (written, drawn) =
        rayon::join(|| document.write(&analysis, &plots, folder, &haste), || plots.par_iter().try_for_each(draw));
    written.and(drawn)?;
    Ok(Written { verdict: analysis.verdict(), abridged: haste.was_overdue(), document })
}
