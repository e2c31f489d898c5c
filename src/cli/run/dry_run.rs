//! What `lab run --dry-run` prints.

use std::path::Path;

use crate::report::labels::against;
use crate::run::{Origin, Plan, PlannedEntry, Results};
use crate::spec::Matchup;

/// How many items of a list are shown.
const SHOWN: usize = 12;

/// `results` are those of the plan in the journal as it is.
pub fn describe(results: &Results, folder: &Path) {
    let plan = &*results.plan;
    let unit = plan.trial.words.games;
    say!("{}: {}, seed {}", plan.name, plan.game, plan.seed);
    if !plan.swept.is_empty() {
        list("sweep points", (0..plan.points.len()).map(|point| describe_point(plan, point)));
    }
    let matchup = |it: &Matchup| against(&plan.bots[it.bot], it.opponent.map(|opponent| &*plan.bots[opponent]));
    list("matchups", plan.matchups.iter().map(matchup));
    list("maps entries", plan.entries.iter().map(|entry| describe_entry(plan, entry)));

    let bound = if plan.stop.is_some() { "at most " } else { "" };
    let share = plan.shard.map(|shard| format!(" in shard {}/{}", shard.index, shard.count)).unwrap_or_default();
    say!("total: {bound}{} {unit}{share}", results.planned);
    if results.played > 0 {
        say!("in the journal already: {}; to play: {bound}{}", results.played, results.planned - results.played);
    }
    if plan.confirm && plan.points.len() > 1 && plan.shard.is_none() {
        let games = 2 * plan.matchups.len() as u64 * plan.trials_per_condition() * plan.trial.games;
        say!("confirming the best setting on fresh seeds: up to {games} more");
    }
    say!("results would go to {}", folder.display());
}

fn list(heading: &str, items: impl ExactSizeIterator<Item = String>) {
    let count = items.len();
    say!("{heading}: {count}");
    items.take(SHOWN).for_each(|item| say!("  {item}"));
    if count > SHOWN {
        say!("  and {} more", count - SHOWN);
    }
}

fn describe_point(plan: &Plan, point: usize) -> String {
    let values = plan.swept.iter().zip(&plan.points[point].values);
    let settings: Vec<_> = values.map(|(key, value)| format!("{key} = {value}")).collect();
    format!("{}{}", settings.join(", "), if point == plan.baseline { " (baseline)" } else { "" })
}

fn describe_entry(plan: &Plan, entry: &PlannedEntry) -> String {
    let spread = match (&entry.maps[0].origin, entry.maps.len()) {
        (Origin::Fresh { .. }, _) => ", generated afresh".to_owned(),
        (_, 1) => String::new(),
        (_, maps) => format!(" over {maps} maps"),
    };
    format!("{}: {} {}{spread}", entry.label, entry.trials() * plan.trial.games, plan.trial.words.games)
}
