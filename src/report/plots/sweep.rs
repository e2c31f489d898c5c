//! Charts along a sweep: means, paired differences, heat maps, nodes per move and counters.

use std::collections::BTreeMap;

use super::facets::{self, Dimension, MOST_LINES, Mark};
use super::{Charts, even, mean_axis, note, partial};
use crate::report::analysis::{Analysis, Versus};
use crate::report::chart::{ChartAxis, HeatMap, HeatPanel, LineChart, Spacing};
use crate::report::labels::Format;
use crate::run::Cell;
use crate::spec::POOLED;
use crate::stats::{Estimate, Scale};

const MOST_PANELS: usize = 6;
const MOST_HEAT_PANELS: usize = 4;

/// `template` filled with the curves of `figures`, which gives a cell's figure for each named line.
fn lines<'a>(
    analysis: &Analysis<'_>,
    template: LineChart,
    figures: impl Fn(Cell) -> Vec<(String, Option<Estimate>)>,
) -> Charts<'a> {
    let Some(x) = Dimension::all(analysis).into_iter().next() else { return Box::new(std::iter::empty()) };
    let mut marks = Vec::new();
    for cell in facets::swept_cells(analysis) {
        let of_cell = facets::facets(analysis, cell, &[x.key]);
        for (line, y) in figures(cell) {
            let facets = std::iter::once(line).chain(of_cell.iter().cloned()).collect();
            marks.extend(y.map(|y| Mark { facets, x: x.places[cell.point].1, y }));
        }
    }
    let (shared, panels) = facets::arrange(marks);
    let title = titled(&template.title, &shared);
    let note = if x.is_numeric() { template.note.clone() } else { template.note.replace("Bands", "Bars") };
    let template = LineChart { title, note, x: x.axis, ..template };
    Box::new(pages(panels, MOST_PANELS).map(move |(panels, part)| {
        let chart = LineChart { title: format!("{}{part}", template.title), panels, ..template.clone() };
        Ok((chart.title.clone(), chart.draw()))
    }))
}

fn titled(what: &str, shared: &str) -> String {
    match shared {
        "" => what.into(),
        _ if shared.starts_with("against ") => format!("{what} {shared}"),
        _ => format!("{what}: {shared}"),
    }
}

/// Even shares of `panels`, each with ` (2 of 3)` for its title if there are several.
fn pages<T: Clone>(panels: Vec<T>, most: usize) -> impl Iterator<Item = (Vec<T>, String)> {
    let count = panels.len().div_ceil(most);
    (0..count).map(move |page| {
        let part = if count > 1 { format!(" ({} of {count})", page + 1) } else { String::new() };
        (panels[page * panels.len() / count..(page + 1) * panels.len() / count].to_vec(), part)
    })
}

fn per_point(analysis: &Analysis<'_>) -> String {
    let plan = analysis.plan;
    let limit = if analysis.any_stopped() || analysis.results.is_partial() { "up to " } else { "" };
    format!("{limit}{} a point", analysis.games_label(plan.trials_per_cell() * plan.games_per_trial()))
}

pub fn means<'a>(analysis: &Analysis<'_>) -> Charts<'a> {
    let (y, entries) = (mean_axis(analysis), &analysis.plan.entries);
    let by_entry = (2..=MOST_LINES).contains(&entries.len());
    let template = LineChart {
        title: y.title.clone(),
        note: note(
            analysis,
            "Bands",
            &format!(", from {}{}", per_point(analysis), if by_entry { " in all" } else { "" }),
        ),
        references: even(analysis).map(|level| (level, String::new())).into_iter().collect(),
        y,
        ..LineChart::default()
    };
    lines(analysis, template, |cell| {
        let shown = entries.iter().enumerate().filter(|_| by_entry);
        let tallies = shown.map(|(index, entry)| (entry.label.clone(), analysis.entry(cell, index)));
        let pooled = (if by_entry { POOLED } else { "" }.to_owned(), analysis.pooled(cell));
        tallies.chain([pooled]).map(|(line, tally)| (line, analysis.mean(&tally))).collect()
    })
}

pub fn differences<'a>(analysis: &Analysis<'_>) -> Charts<'a> {
    let factor = if analysis.scale == Scale::Rate { 100.0 } else { 1.0 };
    let compared = analysis.comparisons.iter().filter(|comparison| comparison.versus == Versus::BaselinePoint);
    let differences: BTreeMap<Cell, Estimate> = compared
        .flat_map(|found| {
            [(found.baseline, Estimate::exact(0.0)), (found.cell, found.difference.map(|gap| factor * gap))]
        })
        .collect();
    let template = LineChart {
        title: format!("Change in {}", analysis.measure()),
        note: format!(
            "{} The baseline is {}.",
            note(analysis, "Bands", " of paired differences, corrected for their number"),
            analysis.point_label(analysis.plan.baseline)
        ),
        y: ChartAxis::new(&format!("Difference in {}", analysis.difference_title()), Spacing::Linear),
        references: vec![(0.0, String::new())],
        ..LineChart::default()
    };
    lines(analysis, template, |cell| vec![(String::new(), differences.get(&cell).copied())])
}

/// A figure without an interval, over all maps.
fn plain<'a>(analysis: &Analysis<'_>, y: ChartAxis, figure: impl Fn(Cell) -> Option<f64>) -> Charts<'a> {
    let note = format!("{}Means over {}.", partial(analysis), per_point(analysis));
    let template = LineChart { title: y.title.clone(), note, y, ..LineChart::default() };
    lines(analysis, template, |cell| vec![(String::new(), figure(cell).map(Estimate::exact))])
}

pub fn nodes<'a>(analysis: &Analysis<'_>) -> Charts<'a> {
    let title = if analysis.scale == Scale::Rate { "Nodes per move" } else { "Nodes per instance" };
    plain(analysis, ChartAxis::new(title, Spacing::Log), |cell| {
        analysis.pooled(cell).details.bot.nodes_per_move().filter(|nodes| *nodes > 0.0)
    })
}

pub fn counters<'a>(analysis: &'a Analysis<'_>) -> Charts<'a> {
    Box::new(analysis.plan.counters.iter().enumerate().flat_map(|(index, name)| {
        let axis = ChartAxis::new(&format!("Mean {name}"), Spacing::Linear);
        plain(analysis, axis, |cell| analysis.pooled(cell).details.mean_counter(index))
    }))
}

pub fn heat_maps<'a>(analysis: &Analysis<'_>) -> Charts<'a> {
    let dimensions = Dimension::all(analysis);
    let [x, y, ..] = &dimensions[..] else { return Box::new(std::iter::empty()) };
    let cells = facets::swept_cells(analysis).into_iter();
    let means: Vec<_> = cells.filter_map(|cell| Some((cell, analysis.mean(&analysis.pooled(cell))?))).collect();
    let format = Format::fitting(analysis.scale, means.iter().map(|(_, mean)| *mean));

    let mut facets: Vec<_> = means.iter().map(|(cell, _)| facets::facets(analysis, *cell, &[x.key, y.key])).collect();
    let shared = facets::take_shared(&mut facets);
    let (titles, indices) = facets::distinct(facets.into_iter().map(facets::phrase));
    let mut panels: Vec<HeatPanel> = titles.into_iter().map(|title| HeatPanel { title, cells: Vec::new() }).collect();
    for ((cell, mean), panel) in means.into_iter().zip(indices) {
        panels[panel].cells.push((x.places[cell.point].0, y.places[cell.point].0, mean.value, format.bare(mean.value)));
    }
    let colour = mean_axis(analysis);
    let template = HeatMap {
        title: titled(&colour.title, &shared),
        note: format!("{}Over all {}s, from {}.", partial(analysis), analysis.map_noun(), per_point(analysis)),
        x_title: analysis.plan.swept[x.key].clone(),
        y_title: analysis.plan.swept[y.key].clone(),
        columns: x.names.clone(),
        rows: y.names.clone(),
        colour,
        panels: Vec::new(),
    };
    Box::new(pages(panels, MOST_HEAT_PANELS).map(move |(panels, part)| {
        let chart = HeatMap { title: format!("{}{part}", template.title), panels, ..template.clone() };
        Ok((chart.title.clone(), chart.draw()))
    }))
}
