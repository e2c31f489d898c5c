//! What a reader should know before trusting the figures, each with its remedy.

use super::{any_listed, listed};
use crate::engine::Starts;
use crate::numbers;
use crate::outside::FAULT_LOG;
use crate::report::analysis::Analysis;
use crate::report::labels::fault_kinds;

/// Fewer starts than this say little of how much a start matters.
const FEW_STARTS: u64 = 10;

pub fn status(analysis: &Analysis) -> Option<String> {
    let (results, plan) = (&analysis.results, &*analysis.plan);
    let progress = format!("{} of {}", numbers::count(results.played), analysis.games_label(results.planned));
    let partial = results.is_partial().then(|| {
        let missing = if results.played < results.planned { "" } else { ", but not the confirmation on fresh seeds" };
        format!("Partial run: {progress} are played{missing}. Run the spec again to finish it.")
    });
    let shard = plan.shard.map(|shard| {
        format!(
            "This is shard {} of {}: lab merge joins the shards and draws the conclusions.",
            shard.index, shard.count
        )
    });
    [partial, shard].into_iter().flatten().reduce(|partial, shard| format!("{partial} {shard}"))
}

pub fn all(analysis: &Analysis) -> Vec<String> {
    [
        idle_keys(analysis),
        duplicates(analysis),
        few_starts(analysis),
        short_book(analysis),
        super::timing::late_by_scale(analysis),
        faults(analysis),
        set_aside(analysis),
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn idle_keys(analysis: &Analysis) -> Option<String> {
    let keys = analysis.idle_keys().filter(|_| !analysis.is_tuning()).map(|key| analysis.label(key).into());
    let (keys, games) = (any_listed(keys)?, analysis.plan.trial.words.games);
    Some(format!(
        "Every value of {keys} played the very same {games}. Check that the bot reads the key, and that its budget lets it matter."
    ))
}

fn duplicates(analysis: &Analysis) -> Option<String> {
    let plan = &*analysis.plan;
    let rows = plan.conditions().flat_map(|condition| (0..plan.entries.len()).map(move |entry| (condition, entry)));
    let counted = rows.map(|(condition, entry)| (condition, entry, analysis.entry(condition, entry).details));
    let repetitive: Vec<_> = counted.filter(|(_, _, found)| found.mostly_repeats()).collect();
    let (condition, entry, worst) =
        repetitive.iter().min_by_key(|(_, _, found)| (found.distinct << 20) / found.games)?;
    let others = match repetitive.len() as u64 - 1 {
        0 => String::new(),
        others => format!(" (likewise in {})", numbers::counted(others, "other row")),
    };
    let remedy = analysis.style().variety[usize::from(plan.starts(*entry) != Starts::Map)];
    Some(format!(
        "Most {unit} are duplicates: of {} by {} on {}, only {} distinct{others}. The figures describe just those few. {remedy}",
        numbers::count(worst.games),
        analysis.condition_label(*condition),
        analysis.label(&plan.entries[*entry].label),
        if worst.distinct == 1 { "1 is".into() } else { format!("{} are", numbers::count(worst.distinct)) },
        unit = plan.trial.words.games,
    ))
}

fn few_starts(analysis: &Analysis) -> Option<String> {
    let starts = analysis.plan.trials_per_condition();
    (analysis.is_rated() && analysis.plan.matchups.len() > 1 && starts < FEW_STARTS).then(|| {
        let starts = numbers::counted(starts, "start");
        format!("All matchups share the same {starts}, so the ratings may not carry over to others. Raise games.")
    })
}

fn short_book(analysis: &Analysis) -> Option<String> {
    let plan = &*analysis.plan;
    let tallies = |condition| plan.series(condition).zip(analysis.maps(condition));
    let mut played = plan.conditions().flat_map(tallies).filter(|(series, _)| plan.starts(series.entry).is_book());
    let (series, tally) =
        played.find(|(series, tally)| tally.scores.count() > plan.map(*series).book().len() as u64)?;
    Some(format!(
        "The book has {} on {}, and {} pairs were played there, so its starts repeat. More games then say more about \
         these very starts only. For a closer look, generate a sharp set with a larger --count.",
        numbers::counted(plan.map(series).book().len() as u64, "start"),
        analysis.label(&plan.map(series).name),
        numbers::count(tally.scores.count())
    ))
}

fn faults(analysis: &Analysis) -> Option<String> {
    let (plan, totals) = (&*analysis.plan, analysis.totals());
    let faulty: Vec<usize> = (0..totals.len()).filter(|&bot| totals[bot].faults.total() > 0).collect();
    let described =
        faulty.iter().map(|&bot| format!("{} ({})", analysis.bot_label(bot), listed(fault_kinds(totals[bot].faults))));
    let outside = faulty.iter().any(|&bot| plan.bot(0, bot).spec.outside);
    let remedy = if outside {
        format!("A run lists them in faults.csv, and keeps the first tracebacks in {FAULT_LOG}")
    } else {
        "Give them a larger budget".into()
    };
    Some(format!("Some answers were faults, by {}. {remedy}.", any_listed(described)?))
}

fn set_aside(analysis: &Analysis) -> Option<String> {
    let bots = any_listed(analysis.plan.set_aside.keys().cloned())?;
    Some(format!("Set aside, as they cannot start: {bots}. verdicts.csv has the reasons."))
}
