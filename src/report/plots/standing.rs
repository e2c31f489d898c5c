//! Charts of how matchups stand: by map, by rating, and on the way to an SPRT's decision.

use super::facets::MOST_LINES;
use super::{Charts, even, mean_axis, note, partial};
use crate::base::error::Result;
use crate::report::analysis::Analysis;
use crate::report::chart::{ChartAxis, DataSeries, IntervalChart, LineChart, Spacing};
use crate::run::Cell;
use crate::spec::POOLED;
use crate::stats::{Estimate, Pairs, Sprt};

const MOST_BARS_IN_A_ROW: usize = 4;
/// A set of more maps than this is shown as a whole only.
const MOST_MAPS: usize = 30;
const MOST_ROWS: usize = 150;
/// A round robin of more matchups is better read from its ratings.
const MOST_RATED_MATCHUPS: usize = 6;
const TRACE_POINTS: usize = 300;

/// For the baseline point, and for each point that was found best.
pub fn maps<'a>(analysis: &'a Analysis<'_>) -> Charts<'a> {
    let plan = analysis.plan;
    let mut cells: Vec<Cell> = plan.cells().filter(|cell| cell.point == plan.baseline).collect();
    cells.extend(analysis.results.confirmations.iter().map(|found| Cell::new(found.best.point, found.best.matchup)));
    cells.sort_by_key(|cell| cell.matchup);
    if plan.round_robin && plan.matchups.len() > MOST_RATED_MATCHUPS {
        cells.clear();
    }
    // On a single map, the matchups make the rows.
    let is_single = plan.entries.len() == 1 && !analysis.has_sets();
    let groups: Vec<Vec<Cell>> =
        cells.chunks(if is_single { MOST_ROWS } else { MOST_BARS_IN_A_ROW }).map(Vec::from).collect();
    Box::new(groups.into_iter().map(move |cells| {
        let axis = mean_axis(analysis);
        let place =
            if is_single { format!("on {}", plan.entries[0].label) } else { format!("by {}", analysis.map_noun()) };
        let mut chart = IntervalChart {
            title: format!("{} {place}", axis.title),
            note: note(analysis, "Bars", ""),
            axis,
            reference: even(analysis),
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
                cells.iter().map(|&cell| (analysis.cell_label(cell), analysis.mean(&analysis.pooled(cell)))).collect(),
            );
        } else {
            cells.into_iter().for_each(|cell| add(&analysis.cell_label(cell), map_rows(analysis, cell)));
        }
        Ok((chart.title.clone(), chart.draw()))
    }))
}

fn map_rows(analysis: &Analysis<'_>, cell: Cell) -> Vec<(String, Option<Estimate>)> {
    let entries = &analysis.plan.entries;
    let mut rows = Vec::new();
    for (index, entry) in entries.iter().enumerate() {
        if (2..=MOST_MAPS).contains(&entry.maps.len()) {
            let maps = entry.maps.iter().zip(analysis.maps_of(cell, index));
            rows.extend(maps.map(|(map, tally)| (map.name.clone(), analysis.mean(tally))));
        }
        rows.push((entry.label.clone(), analysis.mean(&analysis.entry(cell, index))));
        if entry.maps.len() > 1 {
            rows.push((format!("unseen, like {}", entry.label), analysis.unseen(cell, index)));
        }
    }
    rows.truncate(MOST_ROWS);
    rows.extend((entries.len() > 1).then(|| (POOLED.to_owned(), analysis.mean(&analysis.pooled(cell)))));
    rows
}

pub fn ratings<'a>(analysis: &'a Analysis<'_>) -> Charts<'a> {
    Box::new(analysis.standings.iter().enumerate().filter_map(|(point, standings)| {
        let rated = standings.iter().filter_map(|standing| Some((standing.bot, standing.rating?)));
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

pub fn sprt<'a>(analysis: &'a Analysis<'_>) -> Charts<'a> {
    let Some(sprt) = analysis.sprt() else { return Box::new(std::iter::empty()) };
    let cells: Vec<Cell> = analysis.plan.cells().collect();
    let groups: Vec<Vec<Cell>> = cells.chunks(MOST_LINES).map(Vec::from).collect();
    Box::new(groups.into_iter().map(move |cells| {
        let series = cells.into_iter().map(|cell| trace(analysis, cell, sprt)).collect::<Result<_>>()?;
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

fn trace(analysis: &Analysis<'_>, cell: Cell, sprt: Sprt) -> Result<DataSeries> {
    let played = analysis.pooled(cell).scores.count();
    let stride = played.div_ceil(TRACE_POINTS as u64);
    let (mut pairs, mut due, mut points) = (Pairs::default(), stride, vec![(0.0, 0.0)]);
    analysis.results.in_pair_order(cell, |scores| {
        scores.iter().for_each(|&score| pairs.add(score, score));
        if pairs.count() >= due.min(played) {
            points.push((2.0 * pairs.count() as f64, sprt.llr(&pairs)));
            due = pairs.count() + stride;
        }
    })?;
    Ok(DataSeries::plain(&analysis.cell_label(cell), points))
}
