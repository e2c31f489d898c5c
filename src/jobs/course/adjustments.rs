//! `adjustments.csv`: points that the staff add or take away, as after an appeal. The lab never writes it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::gradebook;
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

/// The names of the other specs that lie beside `file`.
fn neighbours(file: &Path) -> Vec<String> {
    let beside = std::fs::read_dir(file.with_file_name(".")).into_iter().flatten().flatten();
    let names = beside.map(|entry| entry.file_name()).filter(|name| Some(&**name) != file.file_name());
    names.filter_map(|name| Some(name.to_str()?.strip_suffix(".toml")?.into())).collect()
}

/// Those for grading `class` into `folder`. A row for an unknown bot or rubric is left out, with a warning in `rubric`.
pub fn read(rubric: &mut Experiment, class: &[String], folder: &Path) -> Result<Adjustments> {
    let Some(file) = rubric.spec_file.as_ref().map(|file| PathBuf::from(&file.path)) else {
        return Ok(Adjustments::new());
    };
    let path = file.with_file_name(FILE);
    if !path.exists() {
        let misplaced = Path::new(FILE).exists();
        rubric.warnings.extend(misplaced.then(|| format!("./{FILE} is not read: move it to {}", path.display())));
        return Ok(Adjustments::new());
    }
    let (source, others) = (Source::open(&path, FILE_LIMIT)?, neighbours(&file));
    let also_graded = others.iter().filter(|other| folder.with_file_name(other).join(gradebook::FILE).exists()).min();
    let (sheet, mut adjustments) = (Sheet::read(&source)?, Adjustments::new());
    let columns = ["bot", "points", "reason", "rubric"].map(|name| sheet.column(name));
    let [Some(bot), Some(points), reason, only_for] = columns else {
        let error = source.error(sheet.header.span, "the first line must name the columns bot and points");
        return if source.text().trim().is_empty() {
            Ok(adjustments)
        } else {
            Err(error.remedy("write bot,points,reason"))
        };
    };
    if reason.is_none() && sheet.width() > columns.iter().flatten().count() {
        rubric.warnings.push(format!("{} has no column called reason, so students are told none", source.name()));
    }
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
        match (only_for.map_or("", |column| row.cell(column).trim_end_matches(".toml")), also_graded) {
            ("", None) => {}
            ("", Some(other)) => {
                return Err(source
                    .error(row.span.clone(), format!("this row could be for {} or for {other}", rubric.name))
                    .remedy("add a column called rubric, with the name of the rubric that each row is for"));
            }
            (name, _) if name == rubric.name || file.file_stem().is_some_and(|own| own == name) => {}
            (name, _) => {
                if !others.iter().any(|other| other == name) {
                    let unknown = Error::unknown("rubric", name, others.iter().chain([&rubric.name]));
                    rubric.warnings.push(row.unmatched(&source, &unknown));
                }
                continue;
            }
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
