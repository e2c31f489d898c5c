//! Charts of how matchups stand: side by side, by map, by rating, and on the way to an SPRT's decision.

use indexmap::{IndexMap, IndexSet};

use super::facets::{self, MOST_LINES};
use super::settings::{chosen, chosen_conditions, references};
use super::{Charts, mean_axis, no_charts, note, partial, titled};
use crate::report::analysis::Analysis;
use crate::report::chart::{Chart, ChartAxis, ChartKind, DataSeries, Spacing};
use crate::run::Condition;
use crate::spec::{ChartSettings, Matchup, POOLED, StopRule};
use crate::stats::Estimate;
use crate::{Result, Sort};

const MOST_BARS_IN_A_ROW: usize = 4;
/// A set of more maps than this is shown as a whole only.
const MOST_MAPS: usize = 30;
const MOST_ROWS: usize = 150;
/// A round robin of more matchups is better read from its ratings.
const MOST_RATED_MATCHUPS: usize = 6;
/// More are better read side by side than map by map.
const MOST_MATCHUPS_BY_MAP: usize = 24;

/// A series with a figure for each numbered row that has one.
pub(super) fn bars(name: &str, figures: impl Iterator<Item = (usize, Option<Estimate>)>) -> DataSeries {
    DataSeries::new(name, figures.filter_map(|(row, figure)| Some((row as f64, figure?))))
}

pub(super) fn intervals(
    analysis: &Analysis,
    title: &str,
    axis: &ChartAxis,
    rows: Vec<String>,
    series: Vec<DataSeries>,
) -> Chart {
    let chart = Chart::new(title, ChartAxis::new("", Spacing::Categories(rows)), axis.clone(), series);
    Chart { kind: ChartKind::Intervals, note: note(analysis, "Bars", ""), ..chart }
}

fn is_crowded_round_robin(analysis: &Analysis) -> bool {
    analysis.plan.round_robin && analysis.plan.matchups.len() > MOST_RATED_MATCHUPS
}

fn has_one_map(analysis: &Analysis) -> bool {
    analysis.plan.entries.len() == 1 && !analysis.has_sets()
}

/// Every matchup over all maps: a row for each player, best first, or for each opponent of a single player.
pub fn overview<'a>(analysis: &'a Analysis, settings: &'a ChartSettings) -> Charts<'a> {
    let plan = &*analysis.plan;
    let all_share =
        |side: fn(&Matchup) -> Option<usize>| plan.matchups.iter().all(|one| side(one) == side(&plan.matchups[0]));
    let is_in_maps = has_one_map(analysis) && (all_share(|sides| Some(sides.bot)) || all_share(|sides| sides.opponent));
    if plan.points.len() > 1 || plan.matchups.len() == 1 || plan.round_robin || is_in_maps {
        return no_charts();
    }
    let mut conditions = chosen_conditions(analysis, settings, plan.conditions().collect(), &[]);
    let mut places = vec![0; plan.bots.len()];
    (0..).zip(&analysis.standings[0]).for_each(|(place, standing)| places[standing.subject.bot] = place);
    conditions.order_by_key(|condition| places[plan.matchups[condition.matchup].bot]);
    let mut facets: Vec<_> = conditions.iter().map(|&at| facets::facets(analysis, settings, at, &[])).collect();
    let (axis, references) = (mean_axis(analysis, settings), references(analysis, settings, &conditions));
    let title = titled(&axis.title, &facets::take_shared(&mut facets));
    // Each matchup's facets are its player and its opponent.
    let by_opponent = facets.iter().all(|own| own[0] == facets[0][0]);
    let (mut rows, mut lines) = (IndexSet::new(), IndexMap::<String, Vec<_>>::new());
    for (own, condition) in facets.iter().zip(conditions) {
        let (row, line) = if by_opponent { (&own[1], &own[0]) } else { (&own[0], &own[1]) };
        lines.entry(line.clone()).or_default().push((rows.insert_full(row.clone()).0, condition));
    }
    let starts = |count: usize, most: usize| (0..count).step_by(most).map(move |start| start..count.min(start + most));
    let line_count = lines.len();
    let parts = starts(rows.len(), MOST_ROWS)
        .flat_map(move |rows| starts(line_count, MOST_LINES).map(move |lines| (rows.clone(), lines)));
    Box::new(parts.map(move |(shown, lines_shown)| {
        let series = lines[lines_shown].iter().map(|(name, own)| {
            let own = own.iter().filter(|(row, _)| shown.contains(row));
            bars(name, own.map(|&(row, condition)| (row - shown.start, analysis.pooled_mean(condition))))
        });
        let chart = intervals(analysis, &title, &axis, rows[shown.clone()].iter().cloned().collect(), series.collect());
        Ok(Chart { references: references.clone(), ..chart })
    }))
}

/// For the baseline point, and for each point that was found best.
pub fn maps<'a>(analysis: &'a Analysis, settings: &'a ChartSettings) -> Charts<'a> {
    let plan = &*analysis.plan;
    let mut conditions: Vec<Condition> =
        plan.conditions().filter(|condition| condition.point == plan.baseline).collect();
    let confirmed = analysis.results.confirmations.iter();
    conditions.extend(confirmed.map(|found| Condition { confirmation: false, ..found.best }));
    let later_runs = plan.conditions().filter(|_| plan.compared.is_some());
    conditions.extend(later_runs.filter(|condition| plan.baseline_of(condition.point) == Some(plan.baseline)));
    // Its rows are maps, which other points may not have.
    conditions
        .retain(|&condition| !analysis.has_sets() || plan.share_starts([condition, Condition::new(plan.baseline, 0)]));
    conditions.order_by_key(|condition| condition.matchup);
    let conditions = chosen_conditions(analysis, settings, conditions, &analysis.varying);
    // On a single map, the matchups make the rows.
    let is_single = has_one_map(analysis);
    let is_in_sweep = is_single && conditions.len() == 1 && plan.points.len() > 1;
    if is_in_sweep || is_crowded_round_robin(analysis) || !is_single && conditions.len() > MOST_MATCHUPS_BY_MAP {
        return no_charts();
    }
    let groups: Vec<Vec<Condition>> =
        conditions.chunks(if is_single { MOST_ROWS } else { MOST_BARS_IN_A_ROW }).map(Vec::from).collect();
    Box::new(groups.into_iter().map(move |conditions| {
        let place = if is_single {
            format!("on {}", settings.label(&plan.entries[0].label))
        } else {
            format!("by {}", plan.trial.words.map)
        };
        let mut facets: Vec<_> = conditions.iter().map(|&at| facets::facets(analysis, settings, at, &[])).collect();
        let (axis, references) = (mean_axis(analysis, settings), references(analysis, settings, &conditions));
        let title = titled(&format!("{} {place}", axis.title), &facets::take_shared(&mut facets));
        let names = facets.into_iter().map(facets::phrase);
        let (mut rows, mut series) = (Vec::new(), Vec::new());
        if is_single {
            rows.extend(names);
            series.push(bars("", conditions.iter().map(|&condition| analysis.pooled_mean(condition)).enumerate()));
        } else {
            for (name, condition) in names.zip(conditions) {
                let means: Vec<_>;
                (rows, means) = map_rows(analysis, settings, condition).into_iter().unzip();
                series.push(bars(&name, means.into_iter().enumerate()));
            }
        }
        Ok(Chart { references, ..intervals(analysis, &title, &axis, rows, series) })
    }))
}

fn map_rows(analysis: &Analysis, settings: &ChartSettings, condition: Condition) -> Vec<(String, Option<Estimate>)> {
    let entries = analysis.plan.entries_at(condition.point);
    let mut rows = Vec::new();
    for (index, entry) in chosen(entries.iter().enumerate().collect(), |at| vec![settings.lists("map", &at.1.label)]) {
        if (2..=MOST_MAPS).contains(&entry.maps.len()) {
            let maps = entry.maps.iter().zip(analysis.maps_of(condition, index));
            rows.extend(maps.map(|(map, tally)| (settings.label(&map.name).to_owned(), analysis.mean(tally))));
        }
        let label = settings.label(&entry.label);
        rows.push((label.to_owned(), analysis.mean(&analysis.entry(condition, index))));
        if entry.maps.len() > 1 {
            rows.push((format!("unseen, like {label}"), analysis.unseen(condition, index)));
        }
    }
    rows.truncate(MOST_ROWS);
    let pooled = || (settings.label(POOLED).to_owned(), analysis.pooled_mean(condition));
    rows.extend((entries.len() > 1).then(pooled));
    rows
}

pub fn ratings<'a>(analysis: &'a Analysis, settings: &'a ChartSettings) -> Charts<'a> {
    Box::new(analysis.standings.iter().enumerate().filter_map(move |(point, standings)| {
        let rated = standings.iter().filter_map(|standing| Some((standing.subject.bot(), standing.rating?)));
        let mut rated = chosen(rated.collect(), |(bot, _)| vec![settings.lists("bot", bot)]);
        rated.truncate(MOST_ROWS);
        let capped = rated.iter().any(|(_, rating)| rating.capped);
        let caveat = if capped { " † Capped: clean sweeps put the true figure at infinity." } else { "" };
        let name = |bot: &str, capped: bool| format!("{}{}", settings.label(bot), if capped { " †" } else { "" });
        let rows = rated.iter().map(|(bot, rating)| name(bot, rating.capped)).collect();
        let series = bars("", rated.iter().map(|(_, rating)| Some(rating.elo)).enumerate());
        let title = titled("Ratings", &analysis.point_label(point));
        let axis = ChartAxis::new("Elo, about a mean of 0", Spacing::Linear);
        let mut chart = intervals(analysis, &title, &axis, rows, vec![series]);
        chart.note += caveat;
        chart.references.push((0.0, String::new()));
        (!rated.is_empty()).then_some(Ok(chart))
    }))
}

pub fn sprt<'a>(analysis: &'a Analysis, settings: &'a ChartSettings) -> Charts<'a> {
    let Some(StopRule::Sprt(sprt)) = analysis.plan.stop else { return no_charts() };
    let conditions = chosen_conditions(analysis, settings, analysis.plan.conditions().collect(), &[]);
    let groups: Vec<Vec<Condition>> = conditions.chunks(MOST_LINES).map(Vec::from).collect();
    Box::new(groups.into_iter().map(move |conditions| {
        let trace = |condition| {
            let name = facets::phrase(facets::facets(analysis, settings, condition, &[]));
            Ok(DataSeries::plain(&name, analysis.sprt_trace(condition, sprt)?))
        };
        let series = conditions.into_iter().map(trace).collect::<Result<_>>()?;
        let [x, y] = ["Games", "Log-likelihood ratio"].map(|title| ChartAxis::new(title, Spacing::Linear));
        let (lower, upper) = sprt.bounds();
        let rates = format!("Error rates α = {} and β = {}.", sprt.alpha, sprt.beta);
        Ok(Chart {
            note: format!("{}Play stops when the evidence reaches a dashed line. {rates}", partial(analysis)),
            references: vec![
                (upper, format!("accept H1: {} Elo", sprt.elo1)),
                (lower, format!("accept H0: {} Elo", sprt.elo0)),
            ],
            ..Chart::new("Sequential probability ratio test", x, y, series)
        })
    }))
}
