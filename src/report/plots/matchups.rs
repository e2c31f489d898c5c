//! Charts of how matchups stand: by map, by rating, and on the way to an SPRT's decision.

use super::facets::MOST_LINES;
use super::{Charts, mean_axis, note, partial};
use crate::analysis::Analysis;
use crate::base::Result;
use crate::report::chart::{ChartAxis, DataSeries, IntervalChart, LineChart, Spacing};
use crate::run::Condition;
use crate::spec::POOLED;
use crate::stats::Estimate;

const MOST_BARS_IN_A_ROW: usize = 4;
/// A set of more maps than this is shown as a whole only.
const MOST_MAPS: usize = 30;
const MOST_ROWS: usize = 150;
/// A round robin of more matchups is better read from its ratings.
const MOST_RATED_MATCHUPS: usize = 6;

/// For the baseline point, and for each point that was found best.
pub fn maps<'a>(analysis: &'a Analysis) -> Charts<'a> {
    let plan = &*analysis.plan;
    let mut conditions: Vec<Condition> =
        plan.conditions().filter(|condition| condition.point == plan.baseline).collect();
    conditions.extend(
        analysis.results.confirmations.iter().map(|found| Condition::new(found.best.point, found.best.matchup)),
    );
    conditions.sort_by_key(|condition| condition.matchup);
    if plan.round_robin && plan.matchups.len() > MOST_RATED_MATCHUPS {
        conditions.clear();
    }
    // On a single map, the matchups make the rows.
    let is_single = plan.entries.len() == 1 && !analysis.has_sets();
    let groups: Vec<Vec<Condition>> =
        conditions.chunks(if is_single { MOST_ROWS } else { MOST_BARS_IN_A_ROW }).map(Vec::from).collect();
    Box::new(groups.into_iter().map(move |conditions| {
        let axis = mean_axis(analysis);
        let place = if is_single {
            format!("on {}", plan.entries[0].label)
        } else {
            format!("by {}", analysis.plan.trial.words.map)
        };
        let mut chart = IntervalChart {
            title: format!("{} {place}", axis.title),
            note: note(analysis, "Bars", ""),
            axis,
            reference: analysis.style().even,
            ..IntervalChart::default()
        };
        let mut add = |name: &str, rows: Vec<(String, Option<Estimate>)>| {
            let (names, means): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
            chart
                .series
                .push(DataSeries::new(name, (0..).zip(means).filter_map(|(row, mean)| Some((f64::from(row), mean?)))));
            chart.rows = names;
        };
        if is_single {
            add(
                "",
                conditions
                    .iter()
                    .map(|&condition| (analysis.condition_label(condition), analysis.mean(&analysis.pooled(condition))))
                    .collect(),
            );
        } else {
            conditions
                .into_iter()
                .for_each(|condition| add(&analysis.condition_label(condition), map_rows(analysis, condition)));
        }
        Ok((chart.title.clone(), chart.draw()))
    }))
}

fn map_rows(analysis: &Analysis, condition: Condition) -> Vec<(String, Option<Estimate>)> {
    let entries = &analysis.plan.entries;
    let mut rows = Vec::new();
    for (index, entry) in entries.iter().enumerate() {
        if (2..=MOST_MAPS).contains(&entry.maps.len()) {
            let maps = entry.maps.iter().zip(analysis.maps_of(condition, index));
            rows.extend(maps.map(|(map, tally)| (map.name.clone(), analysis.mean(tally))));
        }
        rows.push((entry.label.clone(), analysis.mean(&analysis.entry(condition, index))));
        if entry.maps.len() > 1 {
            rows.push((format!("unseen, like {}", entry.label), analysis.unseen(condition, index)));
        }
    }
    rows.truncate(MOST_ROWS);
    rows.extend((entries.len() > 1).then(|| (POOLED.to_owned(), analysis.mean(&analysis.pooled(condition)))));
    rows
}

pub fn ratings<'a>(analysis: &'a Analysis) -> Charts<'a> {
    Box::new(analysis.standings.iter().enumerate().filter_map(|(point, standings)| {
        let rated = standings.iter().filter_map(|standing| Some((standing.subject.bot, standing.rating?)));
        let rated: Vec<_> = rated.take(MOST_ROWS).collect();
        let capped = rated.iter().any(|(_, rating)| rating.capped);
        let caveat = if capped { " † Capped: clean sweeps put the true figure at infinity." } else { "" };
        let name = |bot: usize, capped: bool| format!("{}{}", analysis.plan.bots[bot], if capped { " †" } else { "" });
        let chart = IntervalChart {
            title: analysis.at_point("Ratings".into(), point),
            note: note(analysis, "Bars", "") + caveat,
            axis: ChartAxis::new("Elo, about a mean of 0", Spacing::Linear),
            reference: Some(0.0),
            rows: rated.iter().map(|(bot, rating)| name(*bot, rating.capped)).collect(),
            series: vec![DataSeries::new("", (0..).zip(&rated).map(|(row, (_, rating))| (f64::from(row), rating.elo)))],
        };
        (!rated.is_empty()).then(|| Ok((chart.title.clone(), chart.draw())))
    }))
}

pub fn sprt<'a>(analysis: &'a Analysis) -> Charts<'a> {
    let Some(sprt) = analysis.sprt() else { return Box::new(std::iter::empty()) };
    let conditions: Vec<Condition> = analysis.plan.conditions().collect();
    let groups: Vec<Vec<Condition>> = conditions.chunks(MOST_LINES).map(Vec::from).collect();
    Box::new(groups.into_iter().map(move |conditions| {
        let trace = |condition| {
            Ok(DataSeries::plain(&analysis.condition_label(condition), analysis.sprt_trace(condition, sprt)?))
        };
        let series = conditions.into_iter().map(trace).collect::<Result<_>>()?;
        let [x, y] = ["Games", "Log-likelihood ratio"].map(|title| ChartAxis::new(title, Spacing::Linear));
        let (lower, upper) = sprt.bounds();
        let chart = LineChart {
            note: format!("{}Error rates α = {} and β = {}.", partial(analysis), sprt.alpha, sprt.beta),
            references: vec![
                (upper, format!("accept H1: {} Elo", sprt.elo1)),
                (lower, format!("accept H0: {} Elo", sprt.elo0)),
            ],
            ..LineChart::new("Sequential probability ratio test", x, y, series)
        };
        Ok((chart.title.clone(), chart.draw()))
    }))
}
