//! Charts of the way that a tuning took.

use indexmap::IndexSet;

use super::facets::MOST_LINES;
use super::{Charts, mean_axis, no_charts};
use crate::report::analysis::Analysis;
use crate::report::chart::{Chart, ChartAxis, DataSeries, Spacing};
use crate::spec::{ChartSettings, Measurement, SearchTrace};
use crate::{Sort, Value};

/// The scores of single rounds are mostly noise, so they are averaged in about this many groups.
const GROUPS: usize = 10;
const MOST_CANDIDATES: usize = 32;
const FLATTERY: &str = "The search chose by these scores, so quote the final comparison.";

pub fn search<'a>(analysis: &'a Analysis, settings: &'a ChartSettings) -> Charts<'a> {
    let Some(trace) = &analysis.plan.search else { return no_charts() };
    let score = mean_axis(analysis, settings);
    let charts = if trace.is_halving {
        vec![candidates(trace, score)]
    } else {
        values(trace, settings).into_iter().chain([scores(trace, score)]).collect()
    };
    Box::new(charts.into_iter().map(Ok))
}

fn by_round(title: &str, note: &str, y: ChartAxis, series: Vec<DataSeries>) -> Chart {
    Chart { note: note.into(), ..Chart::new(title, ChartAxis::new("Round", Spacing::Linear), y, series) }
}

fn mean(measurements: &[Measurement], figure: impl Fn(&Measurement) -> f64) -> f64 {
    measurements.iter().map(figure).sum::<f64>() / measurements.len() as f64
}

/// Where the key with this index stood in each round.
fn path(trace: &SearchTrace, key: usize) -> Vec<(f64, f64)> {
    let value = |values: &[Value]| values[key].as_float().unwrap_or(f64::NAN);
    let centre = |round: &[Measurement]| {
        let noted = round.iter().find_map(|measured| measured.centre.as_deref());
        noted.map_or_else(|| mean(round, |measured| value(&measured.values)), value)
    };
    trace.measurements.chunk_by(|a, b| a.round == b.round).map(|round| (round[0].round as f64, centre(round))).collect()
}

/// A line for each key. Keys of another order of size get a chart of their own.
fn values(trace: &SearchTrace, settings: &ChartSettings) -> Vec<Chart> {
    let line = |(index, (key, best))| {
        let points = path(trace, index);
        let size = points.iter().fold(0.0, |size, (_, value)| value.abs().max(size));
        (size, DataSeries::plain(&format!("{} → {best}", settings.label(key)), points))
    };
    let mut groups: Vec<(f64, Vec<DataSeries>)> = Vec::new();
    for (size, series) in (0..).zip(trace.keys.iter().map(String::as_str).zip(&trace.best)).map(line) {
        let fits =
            |(first, lines): &&mut (f64, Vec<_>)| (0.1..10.0).contains(&(size / *first)) && lines.len() < MOST_LINES;
        match groups.iter_mut().find(fits) {
            Some((_, lines)) => lines.push(series),
            None => groups.push((size, vec![series])),
        }
    }
    let note = "Each round tries a nudge to either side of the line. The legend has the tuned values.";
    let chart = |(_, lines)| by_round("The search", note, ChartAxis::new("Value", Spacing::Linear), lines);
    groups.into_iter().map(chart).collect()
}

fn scores(trace: &SearchTrace, axis: ChartAxis) -> Chart {
    let groups = trace.measurements.chunks(trace.measurements.len().div_ceil(GROUPS).max(1));
    let points = groups.map(|group| (mean(group, |at| at.round as f64), mean(group, |at| at.score)));
    let (title, note) = (format!("{} during the search", axis.title), format!("Means over nearby rounds. {FLATTERY}"));
    by_round(&title, &note, axis, vec![DataSeries::plain("", points)])
}

/// A line for each of the candidates that lasted longest, which ends where it dropped out.
fn candidates(trace: &SearchTrace, axis: ChartAxis) -> Chart {
    let spelt = |measured: &Measurement| measured.values.iter().map(ToString::to_string).collect::<Vec<_>>();
    let mut all = IndexSet::new();
    let indices: Vec<usize> =
        trace.measurements.iter().rev().map(|measured| all.insert_full(spelt(measured)).0).collect();
    let best: Vec<String> = trace.best.iter().map(ToString::to_string).collect();
    let line = |(candidate, values): (usize, &Vec<String>)| {
        let own = trace.measurements.iter().rev().zip(&indices).filter(|(_, index)| **index == candidate);
        let points = own.map(|(measured, _)| (measured.round as f64, measured.score));
        let strong = *values == best;
        DataSeries { strong, ..DataSeries::plain(if strong { "The winner" } else { "Dropped" }, points) }
    };
    let mut lines: Vec<DataSeries> = all.iter().enumerate().take(MOST_CANDIDATES).map(line).collect();
    lines.order_by_key(|line| line.strong);
    let note = format!("The best {} of {} candidates; each round drops half. {FLATTERY}", lines.len(), all.len());
    by_round("The search", &note, axis, lines)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_line_is_where_the_search_stood_even_at_the_end_of_a_range() {
        let nudge =
            |value: f64, centre| Measurement { round: 0, values: vec![value.into()], games: 2, score: 0.5, centre };
        let measurements = vec![nudge(0.0, None), nudge(6.0, Some(vec![0.5.into()]))];
        let trace = SearchTrace { keys: vec!["w".into()], is_halving: false, measurements, best: vec![0.5.into()] };
        assert_eq!(path(&trace, 0), [(0.0, 0.5)]);
    }
}
