//! Charts along a sweep: means, paired differences, heat maps, nodes, times and counters.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use indexmap::IndexMap;

use super::facets::{self, Dimension, MOST_LINES};
use super::settings::references;
use super::{Charts, mean_axis, no_charts, note, partial, titled};
use crate::numbers::milliseconds;
use crate::report::analysis::{Analysis, Comparison, Versus};
use crate::report::chart::{Callout, CalloutShape, Chart, ChartAxis, ChartKind, DataSeries, Panel, Spacing};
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
    template: Chart,
    figures: &dyn Fn(Condition) -> Vec<(String, Option<Estimate>)>,
    callouts: &dyn Fn(Condition, f64) -> Vec<Callout>,
) -> Charts<'a> {
    let Some(x) = Dimension::all(analysis, settings).into_iter().next() else { return no_charts() };
    let mut curves = IndexMap::<Vec<String>, DataSeries>::new();
    for condition in facets::swept_conditions(analysis, settings, &[x.key]) {
        let (of_condition, x) = (facets::facets(analysis, settings, condition, &[x.key]), x.places[condition.point].1);
        let mut own = figures(condition).into_iter().filter_map(|(line, y)| Some((line, y?))).peekable();
        while let Some((line, y)) = own.next() {
            let curve = curves.entry([&[line], &of_condition[..]].concat()).or_default();
            curve.points.push((x, y));
            if own.peek().is_none() {
                curve.callouts.extend(callouts(condition, x));
            }
        }
    }
    let (shared, panels) = facets::arrange(curves, settings.label(POOLED));
    let note = if x.is_numeric() { template.note.clone() } else { template.note.replace("Bands", "Bars") };
    pages(Chart { title: titled(&template.title, &shared), note, x: x.axis, ..template }, panels, MOST_PANELS)
}

/// `template` with even shares of `panels`, each with ` (2 of 3)` after its title if there are several.
fn pages<'a>(template: Chart, panels: Vec<Panel>, most: usize) -> Charts<'a> {
    let count = panels.len().div_ceil(most);
    Box::new((0..count).map(move |page| {
        let part = if count > 1 { format!(" ({} of {count})", page + 1) } else { String::new() };
        let panels = panels[page * panels.len() / count..(page + 1) * panels.len() / count].to_vec();
        Ok(Chart { title: format!("{}{part}", template.title), panels, ..template.clone() })
    }))
}

fn per_point(analysis: &Analysis) -> String {
    let plan = &*analysis.plan;
    let games = || plan.conditions().map(|condition| analysis.games(&analysis.pooled(condition)));
    let limit = if games().min() < games().max() { "up to " } else { "" };
    let unit = if plan.compared.is_some() && plan.swept.len() == 1 { "run" } else { "setting" };
    format!("{limit}{} for each {unit}", analysis.games_label(games().max().unwrap_or(0)))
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
    let template = Chart {
        title: format!("{}{suffix}", y.title),
        note: note(analysis, "Bands", &format!(", from {}{all_maps}", per_point(analysis))),
        references: references(analysis, settings, &facets::swept_conditions(analysis, settings, &[])),
        y,
        ..Chart::default()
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
    lines(analysis, settings, template, &figures, &callouts)
}

fn best(analysis: &Analysis, settings: &ChartSettings, condition: Condition, x: f64) -> Option<Callout> {
    if !analysis.best.contains(&condition) || analysis.is_tuning() {
        return None;
    }
    let y = analysis.pooled_mean(condition)?;
    let name = match analysis.choices.len() {
        1 => format!("Best: {}", facets::point_label(analysis, settings, condition.point)),
        _ => "The best settings".into(),
    };
    let text = if analysis.best.len() == 1 { analysis.format([y]).value(y.value) } else { String::new() };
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
    let mut fresh = analysis.compared(Versus::FreshSeeds);
    has_part.then(|| fresh.find(|found| found.pairs[0].contains(&twin)))?.map(|found| (found, twin))
}

fn fresh_mean(analysis: &Analysis, condition: Condition, x: f64) -> Option<Callout> {
    let (_, twin) = confirmation(analysis, condition)?;
    Some(fresh(x, analysis.mean(&analysis.scores(twin).iter().sum())?))
}

fn fresh(x: f64, y: Estimate) -> Callout {
    Callout { shape: CalloutShape::Bar, name: FRESH.into(), x, y, text: String::new() }
}

pub fn differences<'a>(analysis: &'a Analysis, settings: &'a ChartSettings) -> Charts<'a> {
    let factor = analysis.style().format.factor;
    let shown = |found: &Comparison| found.difference.map(|gap| factor * gap);
    let unit = analysis.style().difference_unit.map(|unit| format!(" ({unit})")).unwrap_or_default();
    let compared = analysis.compared(Versus::BaselinePoint);
    let differences: BTreeMap<Condition, Estimate> = compared
        .flat_map(|found| [(found.pairs[0][1], Estimate::exact(0.0)), (found.pairs[0][0], shown(found))])
        .collect();
    let template = Chart {
        title: format!("Change in {}", settings.label(&analysis.plan.trial.measure)),
        note: format!(
            "{} The baseline is {}.",
            note(analysis, "Bands", " of the differences, corrected for their number"),
            match analysis.plan.compared {
                Some(_) => "the first run".into(),
                None => facets::point_label(analysis, settings, analysis.plan.baseline),
            }
        ),
        y: ChartAxis::new(&format!("Difference{unit}"), Spacing::Linear),
        references: vec![(0.0, String::new())],
        ..Chart::default()
    };
    let callouts = |condition, x| {
        let own = confirmation(analysis, condition).filter(|(found, twin)| found.pairs[0][0] == *twin);
        own.map(|(found, _)| fresh(x, shown(found))).into_iter().collect()
    };
    let figures = |condition| vec![(String::new(), differences.get(&condition).copied())];
    lines(analysis, settings, template, &figures, &callouts)
}

/// A figure without an interval, over all maps.
fn plain<'a>(
    analysis: &Analysis,
    settings: &ChartSettings,
    y: ChartAxis,
    figure: impl Fn(Condition) -> Option<f64>,
) -> Charts<'a> {
    let note = format!("{}Means over {}.", partial(analysis), per_point(analysis));
    let template = Chart { title: y.title.clone(), note, y, ..Chart::default() };
    let figures = |condition| vec![(String::new(), figure(condition).map(Estimate::exact))];
    lines(analysis, settings, template, &figures, &|_, _| Vec::new())
}

pub fn nodes<'a>(analysis: &'a Analysis, settings: &'a ChartSettings) -> Charts<'a> {
    let title = format!("Nodes per {}", analysis.plan.trial.words.turn);
    plain(analysis, settings, ChartAxis::new(&title, Spacing::Log), |condition| {
        analysis.pooled(condition).details.bot.nodes_per_move().filter(|nodes| *nodes > 0.0)
    })
}

/// Of outside bots, beside their limits.
pub fn times<'a>(analysis: &'a Analysis, settings: &'a ChartSettings) -> Charts<'a> {
    let (plan, millis) = (&*analysis.plan, |time: Duration| 1e3 * time.as_secs_f64());
    let limits: BTreeSet<_> = analysis.timings.keys().filter_map(|&(point, bot)| plan.time_limit(point, bot)).collect();
    let line = |limit: Duration| (millis(limit), format!("Limit: {}", milliseconds(limit)));
    let title = format!("Slowest {}", plan.trial.words.turn);
    let template = Chart {
        y: ChartAxis::new(&format!("{title} (ms)"), Spacing::Log),
        title,
        note: format!("{}The slowest of {}.", partial(analysis), per_point(analysis)),
        references: limits.into_iter().map(line).collect(),
        ..Chart::default()
    };
    let figures = |Condition { point, matchup, .. }| {
        let timing = analysis.timings.get(&(point, plan.matchups[matchup].bot));
        let longest = timing.and_then(|timing| timing.longest_in.get(&matchup)).filter(|time| !time.is_zero());
        vec![(String::new(), longest.map(|&time| Estimate::exact(millis(time))))]
    };
    lines(analysis, settings, template, &figures, &|_, _| Vec::new())
}

pub fn counters<'a>(analysis: &'a Analysis, settings: &'a ChartSettings) -> Charts<'a> {
    Box::new(analysis.plan.counters.iter().enumerate().flat_map(|(index, name)| {
        let title = settings.given_label(name).map_or_else(|| format!("Mean {name}"), String::from);
        let axis = ChartAxis::new(&title, Spacing::Linear);
        plain(analysis, settings, axis, |condition| analysis.pooled(condition).details.mean_counter(index))
    }))
}

pub fn heat_maps<'a>(analysis: &'a Analysis, settings: &'a ChartSettings) -> Charts<'a> {
    let dimensions = Dimension::all(analysis, settings);
    let [x, y, ..] = &dimensions[..] else { return no_charts() };
    let conditions = facets::swept_conditions(analysis, settings, &[x.key, y.key]).into_iter();
    let means: Vec<_> =
        conditions.filter_map(|condition| Some((condition, analysis.pooled_mean(condition)?))).collect();
    let format = analysis.format(means.iter().map(|(_, mean)| *mean));

    let mut facets: Vec<_> =
        means.iter().map(|(condition, _)| facets::facets(analysis, settings, *condition, &[x.key, y.key])).collect();
    let shared = facets::take_shared(&mut facets);
    let mut panels = IndexMap::<String, Vec<_>>::new();
    for ((condition, mean), facets) in means.into_iter().zip(facets) {
        let text = format.bare(mean.value);
        let text = if analysis.results.is_dropped(condition) { format!("({text})") } else { text };
        let [column, row] = [x, y].map(|dimension| dimension.places[condition.point].0);
        panels.entry(facets::phrase(facets)).or_default().push((column, row, mean.value, text));
    }
    let [columns, rows] = [x, y].map(|Dimension { key, names, .. }| {
        ChartAxis::new(settings.label(&analysis.plan.swept[*key]), Spacing::Categories(names.clone()))
    });
    let colour = mean_axis(analysis, settings);
    let template = Chart {
        kind: ChartKind::Heat(rows),
        title: titled(&colour.title, &shared),
        note: format!(
            "{}Over all {}s, from {}.{}",
            partial(analysis),
            analysis.plan.trial.words.map,
            per_point(analysis),
            if analysis.dropped() > 0 { " Those in brackets were dropped from the race." } else { "" }
        ),
        x: columns,
        y: colour,
        ..Chart::default()
    };
    let panels = panels.into_iter().map(|(title, cells)| Panel { title, cells, ..Panel::default() });
    pages(template, panels.collect(), MOST_HEAT_PANELS)
}
