//! Comparisons in words.

use super::listed;
use crate::numbers;
use crate::report::analysis::{Analysis, Comparison};

/// How a player compares with the first one.
pub fn of_bot(analysis: &Analysis, found: &Comparison) -> String {
    let (bot, first) = (found.subject.bot(), found.baseline.bot());
    let opening = match found.subject.opponent() {
        None => format!("Compared with {first}"),
        Some(opponent) => format!("Against {opponent}, compared with {first}"),
    };
    let undecided = if found.is_better() || found.is_worse() { "," } else { ", no detectable difference:" };
    let maps = maps_sentence(analysis, found).map(|sentence| format!(" {sentence}")).unwrap_or_default();
    format!("{opening}{undecided} {bot} {}{}.{maps}", change(analysis, found), outlook(analysis, found))
}

/// `gains 3.1 points (1.0 to 5.2)`, or `differs by +0.4 points (-2.6 to 3.4)` if the interval includes 0.
pub fn change(analysis: &Analysis, found: &Comparison) -> String {
    let format = analysis.format([found.gain]);
    let (verb, size) = match (found.is_better(), found.is_worse(), analysis.plan.trial.direction > 0.0) {
        (true, _, true) => ("gains", found.gain),
        (true, _, false) => ("saves", found.gain),
        (_, true, true) => ("loses", found.gain.map(|gain| -gain)),
        (_, true, false) => ("adds", found.gain.map(|gain| -gain)),
        _ => ("differs by", found.difference),
    };
    let figure = if verb == "differs by" { format.signed(size.value) } else { format.bare(size.value) };
    let unit =
        analysis.style().difference_unit.map_or_else(|| format!("in {}", analysis.plan.trial.measure), String::from);
    format!("{verb} {figure} {unit} ({})", format.range(size))
}

/// For an undecided comparison: `; about 5,000 more games would resolve 2 points`.
pub fn outlook(analysis: &Analysis, found: &Comparison) -> String {
    let (trial, (margin, target)) = (&analysis.plan.trial, analysis.style().resolution);
    let games = trial.words.games;
    if analysis.have_same_games(found.conditions) {
        return format!("; they played the very same {games}");
    }
    let more = trial.scale.trials_to_resolve(&found.contrasts, found.confidence, margin(found.means[1]));
    match more.filter(|_| !found.is_better() && !found.is_worse()) {
        None => String::new(),
        Some(0) => format!("; these {games} already resolve {target}"),
        Some(trials) => {
            format!("; about {} more {games} would resolve {target}", numbers::count(rounded_up(trials * trial.games)))
        }
    }
}

/// Where a difference holds, if it does on some maps only.
pub fn maps_sentence(analysis: &Analysis, found: &Comparison) -> Option<String> {
    let (format, noun) = (analysis.format([found.gain]), analysis.plan.trial.words.map);
    let group = |(verdict, verb): (&str, &str)| {
        let maps = found.parts().filter(|(_, part)| part.verdict() == verdict);
        let maps = listed(maps.map(|(label, part)| format!("{label} ({})", format.signed(part.difference.value))));
        (!maps.is_empty()).then(|| format!("{verb} on {maps}"))
    };
    let groups = [("better", "better"), ("worse", "worse"), ("undecided", "not clearly different")];
    let groups = groups.into_iter().filter_map(group).collect::<Vec<_>>().join("; ");
    found.holds_on_some_maps_only().then(|| format!("That holds on some {noun}s only: it is {groups}."))
}

/// To two significant digits.
fn rounded_up(count: u64) -> u64 {
    count.next_multiple_of(10u64.pow(count.ilog10().saturating_sub(1)))
}
