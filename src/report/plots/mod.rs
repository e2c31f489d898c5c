//! Which charts a run gets, and what goes into each.

mod facets;
mod maps;
mod matchups;
mod settings;
mod sweep;
mod tuning;

use rayon::prelude::*;

pub use self::settings::idle_chart_settings;
use super::chart::{Chart, ChartAxis, PAGE_WIDTH, PHONE_WIDTH};
use super::image::Image;
use super::labels;
use crate::report::analysis::Analysis;
use crate::spec::ChartSettings;
use crate::{Result, Sort, numbers};

const FOLDER: &str = "plots/";
const EXTENSIONS: [&str; 3] = ["svg", "png", "pdf"];
/// Charts of one kind beyond this many would be more than anyone looks at; the CSV files have everything.
const MOST_OF_A_KIND: usize = 12;

/// Charts that are made on demand.
type Charts<'a> = Box<dyn Iterator<Item = Result<Chart>> + 'a>;
type Kind = for<'a> fn(&'a Analysis, &'a ChartSettings) -> Charts<'a>;

/// In the order of the report, whose first chart should show the answer. Files are named after these and
/// never after a user's text.
const KINDS: [(&str, Kind); 13] = [
    ("sweep", sweep::means),
    ("tuning", tuning::search),
    ("sweep_by_map", sweep::means_by_map),
    ("differences", sweep::differences),
    ("heat_map", sweep::heat_maps),
    ("sprt", matchups::sprt),
    ("ratings", matchups::ratings),
    ("matchups", matchups::overview),
    ("maps", matchups::maps),
    ("properties", maps::properties),
    ("counters", sweep::counters),
    ("nodes", sweep::nodes),
    ("times", sweep::times),
];

pub struct Plot {
    /// `sweep`, `sweep-2` and so on.
    pub name: String,
    /// Its own, even where the picture shows none.
    pub title: String,
    pub image: Image,
    /// A sheet of maps has none.
    chart: Option<Chart>,
}

impl Plot {
    /// For a page that is no run's report.
    pub fn new(name: &str, chart: Chart) -> Self {
        Self { name: name.into(), title: chart.title.clone(), image: chart.draw(PAGE_WIDTH, None), chart: Some(chart) }
    }

    /// Its path within the run's folder.
    pub fn file(&self, extension: &str) -> String {
        format!("{FOLDER}{}.{extension}", self.name)
    }

    /// Laid out anew, if shrinking it to a phone's width would leave its text too small.
    pub fn for_phone(&self) -> Option<Image> {
        self.chart
            .as_ref()
            .filter(|_| self.image.size[0] > 1.15 * PHONE_WIDTH)
            .map(|chart| chart.draw(PHONE_WIDTH, None))
    }
}

pub fn all(analysis: &Analysis, settings: &ChartSettings) -> Result<Vec<Plot>> {
    if analysis.plan.shard.is_some() || analysis.results.played == 0 {
        return Ok(Vec::new());
    }
    let named = KINDS.into_iter().flat_map(|(kind, charts)| {
        let informative = charts(analysis, settings).filter(|chart| !chart.as_ref().is_ok_and(Chart::is_flat));
        names(kind).zip(informative).map(|(name, chart)| Ok((name, chart?)))
    });
    let mut named: Vec<(String, Chart)> = named.collect::<Result<_>>()?;
    named.order_by_key(|(name, _)| settings.first.as_ref() != Some(name));
    let plots = named.into_par_iter().enumerate().map(|(index, (name, mut chart))| {
        let given = settings.title.as_ref().filter(|_| index == 0).or(settings.titles.get(&name));
        let title = given.filter(|title| !title.is_empty()).unwrap_or(&chart.title).clone();
        chart.title = given.unwrap_or(&chart.title).clone();
        if !settings.notes {
            // A chart may end up anywhere, and must not pass for final there.
            chart.note = partial(analysis).into();
        }
        Plot { name, title, image: settings::draw(&chart, settings), chart: Some(chart) }
    });
    let mut plots: Vec<Plot> = plots.collect();
    plots.extend(maps::extremes(analysis)?);
    Ok(plots)
}

fn names(kind: &str) -> impl Iterator<Item = String> {
    (1..=MOST_OF_A_KIND).map(move |number| if number == 1 { kind.into() } else { format!("{kind}-{number}") })
}

fn is_name(name: &str) -> bool {
    name == maps::EXTREMES || KINDS.iter().any(|(kind, _)| names(kind).any(|known| known == name))
}

/// Of the files that each chart is written to.
pub fn extensions(settings: &ChartSettings) -> &'static [&'static str] {
    &EXTENSIONS[..if settings.pdf { 3 } else { 2 }]
}

pub fn is_output(file: &str) -> bool {
    let parts = file.strip_prefix(FOLDER).and_then(|file| file.rsplit_once('.'));
    parts.is_some_and(|(name, extension)| is_name(name) && EXTENSIONS.contains(&extension))
}

/// The axis of win rates or of mean scores.
fn mean_axis(analysis: &Analysis, settings: &ChartSettings) -> ChartAxis {
    let title = labels::capitalised(&analysis.plan.trial.measure);
    ChartAxis::new(settings.label(&title), analysis.style().spacing.clone())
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

fn titled(what: &str, shared: &str) -> String {
    match shared {
        "" => what.into(),
        _ if shared.starts_with("against ") => format!("{what} {shared}"),
        _ => format!("{what}: {shared}"),
    }
}

fn no_charts<'a>() -> Charts<'a> {
    Box::new(std::iter::empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_names_of_charts_are_outputs() {
        assert!(["plots/sweep.svg", "plots/heat_map-12.png", "plots/tuning.pdf"].into_iter().all(is_output));
        assert!(!["plots/mine.png", "plots/../sweep.svg", "sweep.svg", "plots/sweep-x.svg"].into_iter().any(is_output));
    }
}
