//! Charts along a sweep: means, paired differences, heat maps, nodes per move and counters.

use std::collections::BTreeMap;

use super::facets::{self, Dimension, MOST_LINES, Mark};
use super::{Charts, mean_axis, note, partial};
use crate::analysis::{Analysis, Versus};
use crate::report::chart::{ChartAxis, HeatMap, HeatPanel, LineChart, Spacing};
use crate::run::Condition;
use crate::spec::POOLED;
use crate::stats::Estimate;

const MOST_PANELS: usize = 6;
const MOST_HEAT_PANELS: usize = 4;

/// `template` filled with the curves of `figures`, which gives a condition's figure for each named line.
fn lines<'a>(
    analysis: &Analysis,
    template: LineChart,
    figures: impl Fn(Condition) -> Vec<(String, Option<Estimate>)>,
) -> Charts<'a> {
    let Some(x) = Dimension::all(analysis).into_iter().next() else { return Box::new(std::iter::empty()) };
    let mut marks = Vec::new();
    for condition in facets::swept_conditions(analysis) {
        let of_condition = facets::facets(analysis, condition, &[x.key]);
        for (line, y) in figures(condition) {
            let facets = std::iter::once(line).chain(of_condition.iter().cloned()).collect();
            marks.extend(y.map(|y| Mark { facets, x: x.places[condition.point].1, y }));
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

fn per_point(analysis: &Analysis) -> String {
    let plan = &*analysis.plan;
    let limit = if analysis.any_stopped() || analysis.results.is_partial() { "up to " } else { "" };
    format!("{limit}{} a point", analysis.games_label(plan.trials_per_condition() * plan.trial.games))
}

pub fn means<'a>(analysis: &Analysis) -> Charts<'a> {
    let (y, entries) = (mean_axis(analysis), &analysis.plan.entries);
    let by_entry = (2..=MOST_LINES).contains(&entries.len());
    let template = LineChart {
        title: y.title.clone(),
        note: note(
            analysis,
            "Bands",
            &format!(", from {}{}", per_point(analysis), if by_entry { " in all" } else { "" }),
        ),
        references: analysis.style().even.map(|level| (level, String::new())).into_iter().collect(),
        y,
        ..LineChart::default()
    };
    lines(analysis, template, |condition| {
        let shown = entries.iter().enumerate().filter(|_| by_entry);
        let tallies = shown.map(|(index, entry)| (entry.label.clone(), analysis.entry(condition, index)));
        let pooled = (if by_entry { POOLED } else { "" }.to_owned(), analysis.pooled(condition));
        tallies.chain([pooled]).map(|(line, tally)| (line, analysis.mean(&tally))).collect()
    })
}

pub fn differences<'a>(analysis: &Analysis) -> Charts<'a> {
    let factor = analysis.style().format.factor;
    let unit = analysis.style().difference_unit.map(|unit| format!(" ({unit})")).unwrap_or_default();
    let compared = analysis.comparisons.iter().filter(|comparison| comparison.versus == Versus::BaselinePoint);
    let differences: BTreeMap<Condition, Estimate> = compared
        .flat_map(|found| {
            [
                (found.conditions[1], Estimate::exact(0.0)),
                (found.conditions[0], found.difference.map(|gap| factor * gap)),
            ]
        })
        .collect();
    let template = LineChart {
        title: format!("Change in {}", analysis.plan.trial.measure),
        note: format!(
            "{} The baseline is {}.",
            note(analysis, "Bands", " of paired differences, corrected for their number"),
            analysis.point_label(analysis.plan.baseline)
        ),
        y: ChartAxis::new(&format!("Difference in {}{unit}", analysis.plan.trial.measure), Spacing::Linear),
        references: vec![(0.0, String::new())],
        ..LineChart::default()
    };
    lines(analysis, template, |condition| vec![(String::new(), differences.get(&condition).copied())])
}

/// A figure without an interval, over all maps.
fn plain<'a>(analysis: &Analysis, y: ChartAxis, figure: impl Fn(Condition) -> Option<f64>) -> Charts<'a> {
    let note = format!("{}Means over {}.", partial(analysis), per_point(analysis));
    let template = LineChart { title: y.title.clone(), note, y, ..LineChart::default() };
    lines(analysis, template, |condition| vec![(String::new(), figure(condition).map(Estimate::exact))])
}

pub fn nodes<'a>(analysis: &Analysis) -> Charts<'a> {
    let title = format!("Nodes per {}", analysis.plan.trial.words.turn);
    plain(analysis, ChartAxis::new(&title, Spacing::Log), |condition| {
        analysis.pooled(condition).details.bot.nodes_per_move().filter(|nodes| *nodes > 0.0)
    })
}

pub fn counters<'a>(analysis: &'a Analysis) -> Charts<'a> {
    Box::new(analysis.plan.counters.iter().enumerate().flat_map(|(index, name)| {
        let axis = ChartAxis::new(&format!("Mean {name}"), Spacing::Linear);
        plain(analysis, axis, |condition| analysis.pooled(condition).details.mean_counter(index))
    }))
}

pub fn heat_maps<'a>(analysis: &Analysis) -> Charts<'a> {
    let dimensions = Dimension::all(analysis);
    let [x, y, ..] = &dimensions[..] else { return Box::new(std::iter::empty()) };
    let conditions = facets::swept_conditions(analysis).into_iter();
    let means: Vec<_> =
        conditions.filter_map(|condition| Some((condition, analysis.mean(&analysis.pooled(condition))?))).collect();
    let format = analysis.format(means.iter().map(|(_, mean)| *mean));

    let mut facets: Vec<_> =
        means.iter().map(|(condition, _)| facets::facets(analysis, *condition, &[x.key, y.key])).collect();
    let shared = facets::take_shared(&mut facets);
    let (titles, indices) = facets::distinct(facets.into_iter().map(facets::phrase));
    let mut panels: Vec<HeatPanel> = titles.into_iter().map(|title| HeatPanel { title, cells: Vec::new() }).collect();
    for ((condition, mean), panel) in means.into_iter().zip(indices) {
        panels[panel].cells.push((
            x.places[condition.point].0,
            y.places[condition.point].0,
            mean.value,
            format.bare(mean.value),
        ));
    }
    let colour = mean_axis(analysis);
    let template = HeatMap {
        title: titled(&colour.title, &shared),
        note: format!(
            "{}Over all {}s, from {}.",
            partial(analysis),
            analysis.plan.trial.words.map,
            per_point(analysis)
        ),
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
