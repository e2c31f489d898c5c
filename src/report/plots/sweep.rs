//! Charts along a sweep: means, paired differences, heat maps, nodes per move and counters.

use std::collections::BTreeMap;

use super::facets::{self, Dimension, MOST_LINES, Mark};
use super::settings::references;
use super::{Charts, mean_axis, no_charts, note, partial, titled};
use crate::report::analysis::{Analysis, Comparison, Tally, Versus};
use crate::report::chart::{Callout, CalloutShape, ChartAxis, HeatMap, HeatPanel, LineChart, Spacing};
use crate::run::Condition;
use crate::spec::{ChartSettings, POOLED};
use crate::stats::Estimate;

const MOST_PANELS: usize = 6;
const MOST_HEAT_PANELS: usize = 4;
const FRESH: &str = "Played again on fresh seeds";

/// `template` filled with the curves of `figures`, which gives a condition's figure for each named line.
/// The `callouts` of a condition go on its last line.
fn lines<'a>(
    analysis: &Analysis,
    settings: &ChartSettings,
    template: LineChart,
    figures: impl Fn(Condition) -> Vec<(String, Option<Estimate>)>,
    callouts: impl Fn(Condition, f64) -> Vec<Callout>,
) -> Charts<'a> {
    let Some(x) = Dimension::all(analysis, settings).into_iter().next() else { return no_charts() };
    let mut marks = Vec::new();
    for condition in facets::swept_conditions(analysis, settings, &[x.key]) {
        let (of_condition, x) = (facets::facets(analysis, settings, condition, &[x.key]), x.places[condition.point].1);
        let own = figures(condition).into_iter().filter_map(|(line, y)| {
            let facets = std::iter::once(line).chain(of_condition.iter().cloned()).collect();
            Some(Mark { facets, x, y: y?, callouts: Vec::new() })
        });
        let before = marks.len();
        marks.extend(own);
        if let Some(last) = marks[before..].last_mut() {
            last.callouts = callouts(condition, x);
        }
    }
    let (shared, panels) = facets::arrange(marks, settings.label(POOLED));
    let title = titled(&template.title, &shared);
    let note = if x.is_numeric() { template.note.clone() } else { template.note.replace("Bands", "Bars") };
    let template = LineChart { title, note, x: x.axis, ..template };
    Box::new(pages(panels, MOST_PANELS).map(move |(panels, part)| {
        Ok(LineChart { title: format!("{}{part}", template.title), panels, ..template.clone() }.into())
    }))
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
    format!("{limit}{} for each setting", analysis.games_label(plan.trials_per_condition() * plan.trial.games))
}

/// Over all maps, unless `lines` names some of them.
pub fn means<'a>(analysis: &'a Analysis, settings: &'a ChartSettings) -> Charts<'a> {
    let listed = listed_entries(analysis, settings);
    let is_pooled = listed.is_empty() || settings.lists("map", POOLED);
    means_on(analysis, settings, "", &listed, is_pooled)
}

pub fn means_by_map<'a>(analysis: &'a Analysis, settings: &'a ChartSettings) -> Charts<'a> {
    let entries: Vec<usize> = (0..analysis.plan.entries.len()).collect();
    if !(2..=MOST_LINES).contains(&entries.len()) || !listed_entries(analysis, settings).is_empty() {
        return no_charts();
    }
    means_on(analysis, settings, &format!(" by {}", analysis.plan.trial.words.map), &entries, true)
}

fn listed_entries(analysis: &Analysis, settings: &ChartSettings) -> Vec<usize> {
    let entries = &analysis.plan.entries;
    (0..entries.len()).filter(|&entry| entries.len() > 1 && settings.lists("map", &entries[entry].label)).collect()
}

/// A line for each of `entries`, and one for all of the maps together if `is_pooled`.
fn means_on<'a>(
    analysis: &Analysis,
    settings: &ChartSettings,
    suffix: &str,
    entries: &[usize],
    is_pooled: bool,
) -> Charts<'a> {
    let (y, plan) = (mean_axis(analysis, settings), &*analysis.plan);
    let all_maps =
        if plan.entries.len() > 1 { format!(" on all {}s together", plan.trial.words.map) } else { String::new() };
    let template = LineChart {
        title: format!("{}{suffix}", y.title),
        note: note(analysis, "Bands", &format!(", from {}{all_maps}", per_point(analysis))),
        references: references(analysis, settings, &facets::swept_conditions(analysis, settings, &[])),

        y,
        ..LineChart::default()
    };
    let figures = |condition| {
        let tallies = entries.iter().map(|&entry| (&*plan.entries[entry].label, analysis.entry(condition, entry)));
        let pooled = is_pooled.then(|| (if entries.is_empty() { "" } else { POOLED }, analysis.pooled(condition)));
        tallies.chain(pooled).map(|(line, tally)| (settings.label(line).into(), analysis.mean(&tally))).collect()
    };
    let callouts = |condition, x| {
        let all = [
            best(analysis, settings, condition, x),
            dropped(analysis, condition, x),
            fresh_mean(analysis, condition, x),
        ];
        all.into_iter().flatten().filter(|_| is_pooled && suffix.is_empty()).collect()
    };
    lines(analysis, settings, template, figures, callouts)
}

fn best(analysis: &Analysis, settings: &ChartSettings, condition: Condition, x: f64) -> Option<Callout> {
    if !analysis.best.contains(&condition) || analysis.is_tuning() {
        return None;
    }
    let y = analysis.mean(&analysis.pooled(condition))?;
    let (name, text) = if analysis.best.len() == 1 {
        (
            format!("Best: {}", facets::point_label(analysis, settings, condition.point)),
            analysis.format([y]).value(y.value),
        )
    } else {
        ("The best settings".into(), String::new())
    };
    Some(Callout { shape: CalloutShape::Ring, name, x, y, text })
}

fn dropped(analysis: &Analysis, condition: Condition, x: f64) -> Option<Callout> {
    let y =
        Estimate::exact(analysis.pooled(condition).scores.mean().filter(|_| analysis.results.is_dropped(condition))?);
    Some(Callout { shape: CalloutShape::Square, name: "Dropped from the race".into(), x, y, text: String::new() })
}

/// The comparison on fresh seeds that `condition` had a part in, and its twin there.
fn confirmation(analysis: &Analysis, condition: Condition) -> Option<(&Comparison, Condition)> {
    let twin = Condition { confirmation: true, ..condition };
    let has_part = analysis.best.contains(&condition) || condition.point == analysis.plan.baseline;
    let mut fresh = analysis.comparisons.iter().filter(|found| found.versus == Versus::FreshSeeds);
    has_part.then(|| fresh.find(|found| found.conditions.contains(&twin)))?.map(|found| (found, twin))
}

fn fresh_mean(analysis: &Analysis, condition: Condition, x: f64) -> Option<Callout> {
    let series = analysis.plan.series(confirmation(analysis, condition)?.1);
    let tallies: Vec<Tally> =
        series.map(|series| Tally::of_scores(&analysis.results, series).ok()).collect::<Option<_>>()?;
    Some(fresh(x, analysis.mean(&tallies.iter().sum())?))
}

fn fresh(x: f64, y: Estimate) -> Callout {
    Callout { shape: CalloutShape::Bar, name: FRESH.into(), x, y, text: String::new() }
}

pub fn differences<'a>(analysis: &'a Analysis, settings: &'a ChartSettings) -> Charts<'a> {
    let factor = analysis.style().format.factor;
    let shown = |found: &Comparison| found.difference.map(|gap| factor * gap);
    let unit = analysis.style().difference_unit.map(|unit| format!(" ({unit})")).unwrap_or_default();
    let compared = analysis.comparisons.iter().filter(|comparison| comparison.versus == Versus::BaselinePoint);
    let differences: BTreeMap<Condition, Estimate> = compared
        .flat_map(|found| [(found.conditions[1], Estimate::exact(0.0)), (found.conditions[0], shown(found))])
        .collect();
    let template = LineChart {
        title: format!("Change in {}", settings.label(&analysis.plan.trial.measure)),
        note: format!(
            "{} The baseline is {}.",
            note(analysis, "Bands", " of paired differences, corrected for their number"),
            facets::point_label(analysis, settings, analysis.plan.baseline)
        ),
        y: ChartAxis::new(&format!("Difference{unit}"), Spacing::Linear),
        references: vec![(0.0, String::new())],
        ..LineChart::default()
    };
    let callouts = |condition, x| {
        let own = confirmation(analysis, condition).filter(|(found, twin)| found.conditions[0] == *twin);
        own.map(|(found, _)| fresh(x, shown(found))).into_iter().collect()
    };
    let figures = |condition| vec![(String::new(), differences.get(&condition).copied())];
    lines(analysis, settings, template, figures, callouts)
}

/// A figure without an interval, over all maps.
fn plain<'a>(
    analysis: &Analysis,
    settings: &ChartSettings,
    y: ChartAxis,
    figure: impl Fn(Condition) -> Option<f64>,
) -> Charts<'a> {
    let note = format!("{}Means over {}.", partial(analysis), per_point(analysis));
    let template = LineChart { title: y.title.clone(), note, y, ..LineChart::default() };
    let figures = |condition| vec![(String::new(), figure(condition).map(Estimate::exact))];
    lines(analysis, settings, template, figures, |_, _| Vec::new())
}

pub fn nodes<'a>(analysis: &'a Analysis, settings: &'a ChartSettings) -> Charts<'a> {
    let title = format!("Nodes per {}", analysis.plan.trial.words.turn);
    plain(analysis, settings, ChartAxis::new(&title, Spacing::Log), |condition| {
        analysis.pooled(condition).details.bot.nodes_per_move().filter(|nodes| *nodes > 0.0)
    })
}

pub fn counters<'a>(analysis: &'a Analysis, settings: &'a ChartSettings) -> Charts<'a> {
    Box::new(analysis.plan.counters.iter().enumerate().flat_map(|(index, name)| {
        let title = settings.labels.get(name).cloned().unwrap_or_else(|| format!("Mean {name}"));
        let axis = ChartAxis::new(&title, Spacing::Linear);
        plain(analysis, settings, axis, |condition| analysis.pooled(condition).details.mean_counter(index))
    }))
}

pub fn heat_maps<'a>(analysis: &'a Analysis, settings: &'a ChartSettings) -> Charts<'a> {
    let dimensions = Dimension::all(analysis, settings);
    let [x, y, ..] = &dimensions[..] else { return no_charts() };
    let conditions = facets::swept_conditions(analysis, settings, &[x.key, y.key]).into_iter();
    let means: Vec<_> =
        conditions.filter_map(|condition| Some((condition, analysis.mean(&analysis.pooled(condition))?))).collect();
    let format = analysis.format(means.iter().map(|(_, mean)| *mean));

    let mut facets: Vec<_> =
        means.iter().map(|(condition, _)| facets::facets(analysis, settings, *condition, &[x.key, y.key])).collect();
    let shared = facets::take_shared(&mut facets);
    let (titles, indices) = facets::distinct(facets.into_iter().map(facets::phrase));
    let mut panels: Vec<HeatPanel> = titles.into_iter().map(|title| HeatPanel { title, cells: Vec::new() }).collect();
    for ((condition, mean), panel) in means.into_iter().zip(indices) {
        panels[panel].cells.push((
            x.places[condition.point].0,
            y.places[condition.point].0,
            mean.value,
            if analysis.results.is_dropped(condition) {
                format!("({})", format.bare(mean.value))
            } else {
                format.bare(mean.value)
            },
        ));
    }
    let colour = mean_axis(analysis, settings);
    let template = HeatMap {
        title: titled(&colour.title, &shared),
        note: format!(
            "{}Over all {}s, from {}.{}",
            partial(analysis),
            analysis.plan.trial.words.map,
            per_point(analysis),
            if analysis.dropped() > 0 { " Those in brackets were dropped from the race." } else { "" }
        ),
        x_title: settings.label(&analysis.plan.swept[x.key]).into(),
        y_title: settings.label(&analysis.plan.swept[y.key]).into(),
        columns: x.names.clone(),
        rows: y.names.clone(),
        colour,
        panels: Vec::new(),
    };
    Box::new(pages(panels, MOST_HEAT_PANELS).map(move |(panels, part)| {
        Ok(HeatMap { title: format!("{}{part}", template.title), panels, ..template.clone() }.into())
    }))
}
