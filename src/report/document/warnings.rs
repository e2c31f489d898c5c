//! What a reader should know before trusting the figures, each with its remedy.

use super::listed;
use crate::base::numbers;
use crate::bridge::FAULT_LOG;
use crate::report::analysis::Analysis;
use crate::stats::Scale;

/// Fewer games than this repeat too easily to be worth a warning.
const FEW_GAMES: u64 = 10;
/// Fewer starts than this say little of how much a start matters.
const FEW_STARTS: u64 = 10;

pub fn status(analysis: &Analysis<'_>) -> Option<String> {
    let (results, plan) = (analysis.results, analysis.plan);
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

pub fn all(analysis: &Analysis<'_>) -> Vec<String> {
    [duplicates(analysis), few_starts(analysis), faults(analysis), set_aside(analysis)].into_iter().flatten().collect()
}

fn duplicates(analysis: &Analysis<'_>) -> Option<String> {
    let plan = analysis.plan;
    let rows = plan.cells().flat_map(|cell| (0..plan.entries.len()).map(move |entry| (cell, entry)));
    let counted = rows.map(|(cell, entry)| (cell, entry, analysis.entry(cell, entry).details));
    let repetitive: Vec<_> =
        counted.filter(|(_, _, found)| found.games >= FEW_GAMES && 2 * found.distinct < found.games).collect();
    let (cell, entry, worst) = repetitive.iter().min_by_key(|(_, _, found)| (found.distinct << 20) / found.games)?;
    let others = match repetitive.len() as u64 - 1 {
        0 => String::new(),
        others => format!(" (likewise in {})", numbers::counted(others, "other row")),
    };
    let remedy = match (analysis.scale, plan.random_starts) {
        (Scale::Score, _) => "Play fewer, or add instances or a generator.",
        (Scale::Rate, true) => "For more variety, raise opening_plies, or add maps or a generator.",
        (Scale::Rate, false) => {
            "For more variety, set starts = \"random\" or opening_plies, or add maps or a generator."
        }
    };
    Some(format!(
        "Most {unit} are duplicates: of {} by {} on {}, only {} distinct{others}. The figures describe just those few. {remedy}",
        numbers::count(worst.games),
        analysis.cell_label(*cell),
        plan.entries[*entry].label,
        if worst.distinct == 1 { "1 is".into() } else { format!("{} are", numbers::count(worst.distinct)) },
        unit = plan.unit(),
    ))
}

fn few_starts(analysis: &Analysis<'_>) -> Option<String> {
    let starts = analysis.plan.trials_per_cell();
    (analysis.is_rated() && analysis.plan.matchups.len() > 1 && starts < FEW_STARTS).then(|| {
        let starts = numbers::counted(starts, "start");
        format!("All matchups share the same {starts}, so the ratings may not carry over to others. Raise games.")
    })
}

fn faults(analysis: &Analysis<'_>) -> Option<String> {
    let plan = analysis.plan;
    let mut counts = vec![[0; 3]; plan.bots.len()];
    for cell in plan.cells() {
        let (sides, details) = (plan.matchups[cell.matchup], analysis.pooled(cell).details);
        for (bot, work) in std::iter::once((sides.bot, details.bot)).chain(sides.opponent.zip(Some(details.opponent))) {
            counts[bot].iter_mut().zip(work.faults).for_each(|(count, more)| *count += more);
        }
    }
    let faulty: Vec<usize> = (0..counts.len()).filter(|&bot| counts[bot] != [0; 3]).collect();
    let described = faulty.iter().map(|&bot| {
        let kinds = counts[bot].into_iter().zip(["late", "crashed", "illegal"]).filter(|(count, _)| *count > 0);
        format!(
            "{} ({})",
            plan.bots[bot],
            listed(kinds.map(|(count, kind)| format!("{} {kind}", numbers::count(count))))
        )
    });
    let outside = faulty.iter().any(|&bot| plan.setup(0, bot).outside);
    let remedy =
        if outside { format!("{FAULT_LOG} has the first of them") } else { "Give them a larger budget".into() };
    (!faulty.is_empty()).then(|| format!("Some answers were faults, by {}. {remedy}.", listed(described)))
}

fn set_aside(analysis: &Analysis<'_>) -> Option<String> {
    let bots = &analysis.plan.set_aside;
    (!bots.is_empty()).then(|| {
        format!("Set aside, as they cannot start: {}. verdicts.csv has the reasons.", listed(bots.keys().cloned()))
    })
}
