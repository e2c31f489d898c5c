//! `adjustments.csv`: points that the staff add or take away, as after an appeal. The lab never writes it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::report::csv::restore;
use crate::spec::{Experiment, Sheet};
use crate::{Error, Result, Source};

const FILE: &str = "adjustments.csv";
const FILE_LIMIT: u64 = 16 << 20;
const MOST_POINTS: f64 = 1e6;

/// For each bot, its points with their reasons.
pub type Adjustments = BTreeMap<String, Vec<(f64, String)>>;

/// Beside the rubric, if that is a file.
pub fn path(rubric: &Experiment) -> Option<PathBuf> {
    rubric.spec_file.as_ref().map(|file| Path::new(&file.path).with_file_name(FILE))
}

/// A row for a bot that is not in `class` is left out, with a warning in `rubric`.
pub fn read(rubric: &mut Experiment, class: &[String]) -> Result<Adjustments> {
    let Some(path) = path(rubric).filter(|path| path.exists()) else { return Ok(Adjustments::new()) };
    let source = Source::open(&path, FILE_LIMIT)?;
    let (sheet, mut adjustments) = (Sheet::read(&source), Adjustments::new());
    let [Some(bot), Some(points), reason] = ["bot", "points", "reason"].map(|name| sheet.column(name)) else {
        let error = source.error(sheet.header.span, "the first line must name the columns bot and points");
        return if source.text().trim().is_empty() {
            Ok(adjustments)
        } else {
            Err(error.remedy("write bot,points,reason"))
        };
    };
    for row in &sheet.rows {
        let number = row.cell(points).trim_start_matches('\'').replace(',', ".").replace('\u{2212}', "-");
        let Some(points) = number.parse::<f64>().ok().filter(|points| points.abs() <= MOST_POINTS) else {
            return Err(source
                .error(row.span.clone(), format!("{:?} is no number of points", row.cell(points)))
                .remedy("give the points to add, such as 5 or -2.5"));
        };
        if sheet.has_stray_cells(row) {
            return Err(source
                .error(row.span.clone(), "this row has more cells than there are columns")
                .remedy("put quotes around a cell that has a comma in it"));
        }
        let (bot, reason) = (restore(row.cell(bot)).to_owned(), reason.map_or("", |reason| restore(row.cell(reason))));
        if class.contains(&bot) {
            adjustments.entry(bot).or_default().push((points, reason.into()));
        } else {
            rubric.warnings.push(row.unmatched(&source, &Error::unknown("submission", &bot, class)));
        }
    }
    Ok(adjustments)
}
