//! `summary.csv` and `by_map.csv`.

use std::io;

use super::{Row, Rows, estimate, faults, number, text, whole};
use crate::report::analysis::{Analysis, Details, Tally};
use crate::run::Cell;
use crate::spec::POOLED;
use crate::stats::{self, Estimate, Scale};

pub fn by_entry(analysis: &Analysis<'_>, rows: &mut Rows<'_>) -> io::Result<()> {
    for cell in analysis.plan.cells() {
        let status = analysis.status(cell);
        for (index, entry) in analysis.plan.entries.iter().enumerate() {
            let (tally, unseen) = (analysis.entry(cell, index), analysis.unseen(cell, index));
            rows.add(cell.point, row(analysis, cell, &entry.label, &tally, unseen, status))?;
        }
        rows.add(cell.point, row(analysis, cell, POOLED, &analysis.pooled(cell), None, status))?;
    }
    Ok(())
}

pub fn by_map(analysis: &Analysis<'_>, rows: &mut Rows<'_>) -> io::Result<()> {
    let plan = analysis.plan;
    for cell in plan.cells() {
        let status = analysis.status(cell);
        for (series, tally) in plan.series(cell).zip(analysis.maps(cell)) {
            let mut row = row(analysis, cell, &plan.map(series).name, tally, None, status);
            row.retain(|(name, _)| !name.starts_with("unseen_"));
            row.push(("entry", text(&plan.entries[series.entry].label)));
            rows.add(cell.point, row)?;
        }
    }
    Ok(())
}

fn row<'a>(
    analysis: &Analysis<'a>,
    cell: Cell,
    map: &str,
    tally: &Tally,
    unseen: Option<Estimate>,
    status: &str,
) -> Row<'a> {
    let is_game = analysis.scale == Scale::Rate;
    let (mean, details) = (analysis.mean(tally), tally.known_details());
    let (rate, of_game) = (mean.filter(|_| is_game), details.filter(|_| is_game));
    let outcome = |index: usize| whole(of_game.map(|details| details.outcomes[index]));
    let mut row = vec![
        ("bot", text(analysis.bot_name(cell.matchup))),
        ("opponent", text(analysis.opponent_name(cell.matchup))),
        ("map", text(map)),
        ("games", whole(analysis.games(tally))),
        ("wins", outcome(2)),
        ("draws", outcome(1)),
        ("losses", outcome(0)),
        ("win_rate", number(rate.map(|rate| rate.value))),
        ("ci_low", number(mean.map(|mean| mean.low))),
        ("ci_high", number(mean.map(|mean| mean.high))),
    ];
    row.extend(estimate(["elo", "elo_low", "elo_high"], rate.map(|rate| rate.map(stats::elo))));
    row.push(("distinct_games", whole(details.map(|details| details.distinct))));
    row.extend(faults(details.map(|details| details.bot.faults)));
    let mean_plies = |details: &Details| details.plies as f64 / details.games as f64;
    row.extend([
        ("unseen_low", number(unseen.map(|unseen| unseen.low))),
        ("unseen_high", number(unseen.map(|unseen| unseen.high))),
        ("mean_score", number(mean.map(|mean| mean.value))),
        ("mean_plies", number(of_game.map(mean_plies))),
        ("nodes_per_move", number(details.and_then(|details| details.bot.nodes_per_move()))),
        ("opponent_nodes_per_move", number(of_game.and_then(|details| details.opponent.nodes_per_move()))),
        ("opponent_faults", whole(of_game.map(|details| details.opponent.fault_count()))),
        ("status", status.into()),
    ]);
    let counters = analysis.plan.counters.iter().enumerate();
    row.extend(counters.map(|(index, name)| (name.as_str(), number(tally.details.mean_counter(index)))));
    row
}
