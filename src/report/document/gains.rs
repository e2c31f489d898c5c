//! Comparisons in words.

use super::any_listed;
use crate::report::analysis::{Analysis, Comparison};

/// How a player compares with the first one.
pub fn of_bot(analysis: &Analysis, found: &Comparison) -> String {
    let (bot, first) = (analysis.label(found.subject.bot()), analysis.baseline_label(found));
    let opening = match analysis.opponent_label(found.pairs[0][0]) {
        None => format!("Compared with {first}"),
        Some(opponent) => format!("Against {opponent}, compared with {first}"),
    };
    if analysis.all_have_same_games(&found.pairs) {
        return format!("{opening}, {bot} played the very same {}.", analysis.plan.trial.words.games);
    }
    let undecided = if found.is_better() || found.is_worse() { "," } else { ", no detectable difference:" };
    let maps = maps_sentence(analysis, found).map(|sentence| format!(" {sentence}")).unwrap_or_default();
    format!("{opening}{undecided} {bot} {}.{maps}", change(analysis, found))
}

/// `27 points` and `24 to 30`, for a difference in either direction.
pub fn size(analysis: &Analysis, found: &Comparison) -> (String, String) {
    let size = found.difference.map(|difference| difference * found.difference.value.signum());
    let format = analysis.format([size]).rough(size);
    let (figure, unit) = (format.bare(size.value), analysis.style().difference_unit.unwrap_or_default());
    let amount = format!("{figure} {}", if figure == "1" { unit.trim_end_matches('s') } else { unit });
    (amount.trim_end().into(), format.range(size))
}

/// `27 points more than plain Voronoi (24 to 30)`.
pub fn margin(analysis: &Analysis, found: &Comparison, baseline: &str) -> String {
    let (amount, range) = size(analysis, found);
    format!(
        "{amount} {} than {baseline} ({range})",
        if found.difference.value.is_sign_negative() { "less" } else { "more" }
    )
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
    let unit = analysis.style().difference_unit.map_or_else(|| format!("in {}", analysis.measure()), String::from);
    format!("{verb} {figure} {unit} ({})", format.range(size))
}

/// Where a difference holds, if it does on some maps only.
pub fn maps_sentence(analysis: &Analysis, found: &Comparison) -> Option<String> {
    let (format, noun) = (analysis.format([found.gain]), analysis.plan.trial.words.map);
    let group = |(verdict, verb): (&str, &str)| {
        let maps = found.parts().filter(|(_, part)| part.verdict() == verdict);
        let maps =
            maps.map(|(label, part)| format!("{} ({})", analysis.label(label), format.signed(part.difference.value)));
        Some(format!("{verb} on {}", any_listed(maps)?))
    };
    let groups = [("better", "better"), ("worse", "worse"), ("undecided", "not clearly different")];
    let groups = groups.into_iter().filter_map(group).collect::<Vec<_>>().join("; ");
    found.holds_on_some_maps_only().then(|| format!("That holds on some {noun}s only: it is {groups}."))
}
