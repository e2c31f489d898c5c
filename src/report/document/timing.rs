//! Each outside bot's slowest moves beside its limit, and what a scaled clock means.

use std::collections::BTreeSet;
use std::time::Duration;

use super::table::{Table, field};
use super::tables::settings;
use super::{any_listed, listed};
use crate::Sort;
use crate::numbers::{self, milliseconds};
use crate::outside::time_scale;
use crate::report::analysis::{Analysis, Timing};
use crate::report::labels::{capitalised, joined};

/// In a class, the table has the others.
const MOST_SENTENCES: usize = 3;
/// A bot that watches its clock is late less often than this.
const LATE_SHARE: f64 = 0.01;

/// By sweep point and bot. Those closest to their limits come first.
fn by_closeness(analysis: &Analysis) -> Vec<(usize, usize, &Timing, Duration)> {
    let limit = |point, bot| analysis.plan.time_limit(point, bot).unwrap_or_default();
    let mut all: Vec<_> =
        analysis.timings.iter().map(|(&(point, bot), timing)| (point, bot, timing, limit(point, bot))).collect();
    let share = |&(.., timing, limit): &(usize, usize, &Timing, Duration)| timing.longest().div_duration_f64(limit);
    all.order_by(|a, b| share(b).total_cmp(&share(a)));
    all
}

pub fn slowest(analysis: &Analysis) -> Vec<String> {
    let (plan, mut seen) = (&*analysis.plan, BTreeSet::new());
    let sentence = |(point, bot, timing, limit): (usize, usize, &Timing, Duration)| {
        let [took, limit] = [timing.longest(), limit].map(milliseconds);
        let at = if plan.points.len() > 1 { format!(", at {}", analysis.point_label(point)) } else { String::new() };
        format!("The slowest {} of {} took {took} of its {limit}{at}.", plan.trial.words.turn, analysis.bot_label(bot))
    };
    by_closeness(analysis)
        .into_iter()
        .filter(|(_, bot, ..)| seen.insert(*bot))
        .take(MOST_SENTENCES)
        .map(sentence)
        .collect()
}

/// What the results of bots with a `time_scale` stand for.
pub fn scaled(analysis: &Analysis) -> Option<String> {
    let scales = analysis.plan.configured.iter().map(|bot| (&bot.spec.name, time_scale(&bot.spec.params)));
    let (names, mut scales): (BTreeSet<_>, Vec<_>) = scales.filter(|(_, scale)| *scale > 1.0).unzip();
    scales.sort_by(f64::total_cmp);
    scales.dedup();
    let times = match scales[..] {
        [] => return None,
        [scale] => scale.to_string(),
        [least, .., most] => format!("{least} to {most}"),
    };
    let names = listed(names.into_iter().cloned());
    Some(format!("With time_scale, these are the results of {names} on a machine {times} times slower than this one."))
}

/// About the bots that a `time_scale` only makes late.
pub fn late_by_scale(analysis: &Analysis) -> Option<String> {
    let (plan, mut late) = (&*analysis.plan, BTreeSet::new());
    for condition in plan.conditions() {
        let details = analysis.pooled(condition).details;
        for (bot, totals) in plan.matchups[condition.matchup].sides().zip([details.bot, details.opponent]) {
            if time_scale(&plan.bot(condition.point, bot).spec.params) > 1.0 && totals.late_share() > LATE_SHARE {
                late.insert(plan.bots[bot].clone());
            }
        }
    }
    Some(format!(
        "time_scale makes {} late, so these results are too low. A bot of fixed depth does not think less when its \
         clocks run faster: play it without time_scale. One that watches the clock has to look more often, or needs \
         a lower scale.",
        any_listed(late)?
    ))
}

/// Of the bots that `is_shown`.
pub fn table(analysis: &Analysis, is_shown: impl Fn(usize) -> bool) -> Table {
    let (plan, turn) = (&*analysis.plan, analysis.plan.trial.words.turn);
    let mut table = Table::new(format!("Time for each {turn}"), "timing.csv");
    table.notes.push("Times leave out waits for a processor, and CPU time includes helper processes.".into());
    for (point, bot, timing, limit) in by_closeness(analysis).into_iter().filter(|(_, bot, ..)| is_shown(*bot)) {
        let mut texts = settings(analysis, point);
        texts.push(field(capitalised(plan.trial.words.bot), &plan.bots[bot]));
        let slowest = timing.slowest[0];
        let figures = vec![
            field("Limit", milliseconds(limit)),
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
