//! Which charts a run gets, and what goes into each.

mod facets;
mod matchups;
mod sweep;

use super::chart::ChartAxis;
use super::image::Image;
use super::labels;
use crate::analysis::Analysis;
use crate::base::{Result, numbers};

const FOLDER: &str = "plots/";
/// Charts of one kind beyond this many would be more than anyone looks at; the CSV files have everything.
const MOST_OF_A_KIND: usize = 12;

/// Every kind, in the order of the report. Files are named after these and never after a user's text.
const KINDS: [&str; 8] = ["sweep", "differences", "heat_map", "ratings", "sprt", "maps", "nodes", "counters"];

pub struct Plot {
    /// `sweep`, `sweep-2` and so on.
    name: String,
    pub title: String,
    pub image: Image,
}

/// Charts with their titles, drawn on demand.
type Charts<'a> = Box<dyn Iterator<Item = Result<(String, Image)>> + 'a>;

impl Plot {
    /// Its path within the run's folder.
    pub fn file(&self, extension: &str) -> String {
        format!("{FOLDER}{}.{extension}", self.name)
    }
}

pub fn all(analysis: &Analysis) -> Result<Vec<Plot>> {
    if analysis.plan.shard.is_some() || analysis.results.played == 0 {
        return Ok(Vec::new());
    }
    let charts: [Charts<'_>; KINDS.len()] = [
        sweep::means(analysis),
        sweep::differences(analysis),
        sweep::heat_maps(analysis),
        matchups::ratings(analysis),
        matchups::sprt(analysis),
        matchups::maps(analysis),
        sweep::nodes(analysis),
        sweep::counters(analysis),
    ];
    let named = KINDS.into_iter().zip(charts).flat_map(|(kind, charts)| {
        let names = (1..=MOST_OF_A_KIND).map(move |number| name(kind, number));
        names.zip(charts).map(|(name, chart)| chart.map(|(title, image)| Plot { name, title, image }))
    });
    named.collect()
}

fn name(kind: &str, number: usize) -> String {
    if number == 1 { kind.into() } else { format!("{kind}-{number}") }
}

pub fn is_output(file: &str) -> bool {
    let stem = file.strip_prefix(FOLDER).and_then(|file| file.strip_suffix(".svg").or(file.strip_suffix(".png")));
    stem.is_some_and(|stem| KINDS.iter().any(|kind| (1..=MOST_OF_A_KIND).any(|number| name(kind, number) == stem)))
}

/// The axis of win rates or of mean scores.
fn mean_axis(analysis: &Analysis) -> ChartAxis {
    ChartAxis::new(&labels::capitalised(&analysis.plan.trial.measure), analysis.style().spacing.clone())
}

/// A sentence that says what the `marks` of a chart, such as its bands, stand for, and one for anything that limits them.
fn note(analysis: &Analysis, marks: &str, what: &str) -> String {
    let confidence = numbers::percent(analysis.plan.confidence);
    let stopped = if analysis.any_stopped() { " Stopped early, so the intervals are approximate." } else { "" };
    format!("{}{marks} are {confidence} intervals{what}.{stopped}", partial(analysis))
}

fn partial(analysis: &Analysis) -> &'static str {
    if analysis.results.is_partial() { "Partial run. " } else { "" }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_names_of_charts_are_outputs() {
        assert!(is_output("plots/sweep.svg") && is_output("plots/heat_map-12.png"));
        assert!(!["plots/mine.png", "plots/../sweep.svg", "sweep.svg", "plots/sweep-x.svg"].into_iter().any(is_output));
    }
}
