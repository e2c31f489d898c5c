//! `timing.csv` and `faults.csv`: what outside bots took, and every answer that was no usable move.

use std::io;
use std::time::Duration;

use super::{Rows, number, text, whole};
use crate::report::analysis::Analysis;

const FAULT_COLUMNS: [&str; 9] = ["game", "bot", "ply", "kind", "wall_ms", "cpu_ms", "limit_ms", "opponent", "map"];

fn millis(time: impl Into<Option<Duration>>) -> String {
    number(time.into().map(|time| time.as_micros() as f64 / 1e3))
}

pub fn timing(analysis: &Analysis, rows: &mut Rows<'_>) -> io::Result<()> {
    analysis.timings.iter().try_for_each(|(&(point, bot), timing)| {
        let row = vec![
            ("bot", text(&analysis.plan.bots[bot])),
            ("moves", whole(timing.moves)),
            ("mean_ms", millis(timing.mean())),
            ("p99_ms", millis(timing.p99())),
            ("max_ms", millis(timing.longest())),
            ("cpu_max_ms", millis(timing.most_cpu)),
            ("limit_ms", millis(analysis.plan.time_limit(point, bot))),
        ];
        rows.add(point, row)
    })
}

/// A journal of format 1 has counts of its faults, but no evidence to list.
pub fn has_faults(analysis: &Analysis) -> bool {
    analysis.plan.conditions().any(|condition| analysis.pooled(condition).details.has_answers)
}

pub fn faults(analysis: &Analysis, rows: &mut Rows<'_>) -> io::Result<()> {
    let (plan, mut written) = (&*analysis.plan, Ok(()));
    rows.head(FAULT_COLUMNS)?;
    let tallies = plan.conditions().flat_map(|condition| analysis.maps(condition));
    for ((series, first_game), tally) in analysis.results.numbered_series().zip(tallies) {
        if tally.details.bot.faults.total() + tally.details.opponent.faults.total() == 0 {
            continue;
        }
        let (point, sides) = (series.condition.point, plan.matchups[series.condition.matchup]);
        let read = analysis.results.answers((series, first_game), |game, bot, answer| {
            let Some(fault) = answer.fault.filter(|_| written.is_ok()) else { return Ok(()) };
            let opponent = if bot == sides.bot { sides.opponent } else { Some(sides.bot) };
            let cells = [
                whole(game),
                text(&plan.bots[bot]),
                answer.ply.to_string(),
                fault.name().into(),
                millis(answer.time.map(|time| time.wall)),
                millis(answer.time.map(|time| time.cpu)),
                millis(plan.time_limit(point, bot)),
                text(opponent.map_or("", |opponent| &plan.bots[opponent])),
                text(&plan.map(series).name),
            ];
            written = rows.add(point, FAULT_COLUMNS.into_iter().zip(cells).collect());
            Ok(())
        });
        read.map_err(|error| io::Error::other(error.message))?;
    }
    written
}
