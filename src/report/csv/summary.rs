//! `summary.csv` and `by_map.csv`.

use std::io;

use super::{Row, Rows, estimate, faults, number, sides, text, whole};
use crate::report::analysis::map_study::Group;
use crate::report::analysis::{Analysis, SummaryRow};

pub fn by_entry(analysis: &Analysis, rows: &mut Rows<'_>) -> io::Result<()> {
    for condition in analysis.plan.conditions() {
        let status = analysis.status(condition);
        for figures in analysis.entry_rows(condition).chain([analysis.pooled_row(condition)]) {
            rows.add(condition.point, [row(&figures, status), by_order(&figures)].concat())?;
        }
    }
    Ok(())
}

pub fn by_map(analysis: &Analysis, rows: &mut Rows<'_>) -> io::Result<()> {
    for condition in analysis.plan.conditions() {
        let status = analysis.status(condition);
        for (series, figures) in analysis.map_rows(condition) {
            let mut row = row(&figures, status);
            row.retain(|(name, _)| !name.starts_with("unseen_"));
            row.push(("entry", text(&analysis.plan.entries[series.entry].label)));
            row.extend(by_order(&figures));
            let properties = analysis.map_study.figures(analysis.plan.map(series));
            row.extend(properties.map(|(name, figure)| (name, number(figure))));
            rows.add(condition.point, row)?;
        }
    }
    Ok(())
}

/// It is over all the points of a sweep, so it has no columns for their keys.
pub fn by_property(analysis: &Analysis, rows: &mut Rows<'_>) -> io::Result<()> {
    let header = [
        "measure",
        "bot",
        "property",
        "from",
        "to",
        "maps",
        "mean_score",
        "ci_low",
        "ci_high",
        "correlation",
        "matters",
    ];
    rows.writer.write_record(header)?;
    for effect in &analysis.map_study.effects {
        let (measure, bot) = effect.bot.map_or(("first_mover_rate", ""), |bot| ("win_rate", &analysis.plan.bots[bot]));
        for Group { range: [from, to], maps, mean } in &effect.groups {
            let figures = [*from, *to, *maps as f64, mean.value, mean.low, mean.high, effect.correlation].map(number);
            let names = [measure.into(), text(bot), effect.property.name.into()];
            rows.writer.write_record(names.into_iter().chain(figures).chain([effect.matters.to_string()]))?;
        }
    }
    Ok(())
}

fn by_order(figures: &SummaryRow) -> Row<'static> {
    let [first, second] = figures.duel.map_or([None; 2], |duel| [duel.first_win_rate, duel.second_win_rate]);
    vec![("first_win_rate", number(first)), ("second_win_rate", number(second))]
}

fn row<'a>(figures: &'a SummaryRow, status: &str) -> Row<'a> {
    let SummaryRow { mean, unseen, elo, duel, .. } = *figures;
    let mut row = sides(&figures.subject);
    row.extend([
        ("map", text(&figures.map)),
        ("games", whole(figures.games)),
        ("wins", whole(duel.map(|duel| duel.wins))),
        ("draws", whole(duel.map(|duel| duel.draws))),
        ("losses", whole(duel.map(|duel| duel.losses))),
        ("win_rate", number(elo.and(mean).map(|rate| rate.value))),
        ("ci_low", number(mean.map(|mean| mean.low))),
        ("ci_high", number(mean.map(|mean| mean.high))),
    ]);
    row.extend(estimate(["elo", "elo_low", "elo_high"], elo));
    row.push(("distinct_games", whole(figures.distinct_games)));
    row.extend(faults(figures.faults));
    row.extend([
        ("unseen_low", number(unseen.map(|unseen| unseen.low))),
        ("unseen_high", number(unseen.map(|unseen| unseen.high))),
        ("mean_score", number(mean.map(|mean| mean.value))),
        ("mean_plies", number(duel.and_then(|duel| duel.mean_plies))),
        ("nodes_per_move", number(figures.nodes_per_move)),
        ("opponent_nodes_per_move", number(duel.and_then(|duel| duel.opponent_nodes_per_move))),
        ("opponent_faults", whole(duel.map(|duel| duel.opponent_faults.total()))),
        ("status", status.into()),
    ]);
    row.extend(figures.counters.iter().map(|(name, mean)| (name.as_str(), number(*mean))));
    row
}
