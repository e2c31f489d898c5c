//! Each outside bot's slowest moves beside its limit.

use super::table::{Table, field};
use super::tables::settings;
use crate::numbers::{self, milliseconds};
use crate::report::analysis::{Analysis, Timing};
use crate::report::labels::{capitalised, joined};

/// Of the bots that `is_shown`. Those closest to their limits come first.
pub fn table(analysis: &Analysis, is_shown: impl Fn(usize) -> bool) -> Table {
    let (plan, turn) = (&*analysis.plan, analysis.plan.trial.words.turn);
    let mut table = Table::new(format!("Time for each {turn}"), "timing.csv");
    table.notes.push("Times leave out waits for a processor, and CPU time includes helper processes.".into());
    let limit = |&(point, bot): &(usize, usize)| plan.time_limit(point, bot).unwrap_or_default();
    let share = |(key, timing): &(&(usize, usize), &Timing)| timing.longest().div_duration_f64(limit(key));
    let mut timings: Vec<_> = analysis.timings.iter().filter(|((_, bot), _)| is_shown(*bot)).collect();
    timings.sort_by(|a, b| share(b).total_cmp(&share(a)));
    for (key @ &(point, bot), timing) in timings {
        let mut texts = settings(analysis, point);
        texts.push(field(capitalised(plan.trial.words.bot), &plan.bots[bot]));
        let slowest = timing.slowest[0];
        let figures = vec![
            field("Limit", milliseconds(limit(key))),
            field("Slowest", milliseconds(slowest.time.wall)),
            field("Its CPU time", milliseconds(slowest.time.cpu)),
            field("At", format!("game {}, ply {}", slowest.game, slowest.ply)),
            field("Next slowest", joined(timing.slowest[1..].iter().map(|slow| milliseconds(slow.time.wall)))),
            field("99% within", milliseconds(timing.p99())),
            field("Mean", milliseconds(timing.mean())),
            field(capitalised(turn) + "s", numbers::count(timing.moves)),
        ];
        table.add(texts, figures);
    }
    table
}
