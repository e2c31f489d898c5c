//! Comparisons in words.

use crate::analysis::{Analysis, Comparison, Versus};
use crate::base::numbers;

/// What the sweep did for one matchup, and how many of its points did harm.
pub fn of_sweep(analysis: &Analysis, matchup: usize) -> Option<String> {
    let of_kind = |versus| {
        analysis
            .comparisons
            .iter()
            .filter(move |found| found.versus == versus && found.conditions[0].matchup == matchup)
    };
    let (same, swept): (Vec<&Comparison>, Vec<_>) =
        of_kind(Versus::BaselinePoint).partition(|found| analysis.have_same_games(found.conditions));
    if let Some(found) = same.first().filter(|_| swept.is_empty()) {
        let points = if analysis.is_tuning() { "the tuned bot and the original" } else { "all points" };
        return Some(format!(
            "For {}, {points} played the very same {}.",
            found.subject, analysis.plan.trial.words.games
        ));
    }
    let by_gain = |a: &&&Comparison, b: &&&Comparison| a.gain.value.total_cmp(&b.gain.value);
    let (best, worst) = (swept.iter().rev().max_by(by_gain)?, swept.iter().min_by(by_gain)?);
    let (who, baseline) = (&best.subject, analysis.baseline_label(best));
    let point = |found: &Comparison| analysis.point_label(found.subject.point);
    let headline = match of_kind(Versus::FreshSeeds).next() {
        Some(fresh) => {
            confirmed(analysis, fresh, swept.iter().find(|found| found.subject.point == fresh.subject.point))
        }
        None if analysis.is_tuning() => tuned(analysis, best),
        None if best.is_better() => {
            format!("{} {} over {baseline}; this is not confirmed on fresh seeds.", point(best), change(analysis, best))
        }
        None if best.is_worse() => {
            format!("{baseline} is best. The closest, {}, {}.", point(best), change(analysis, best))
        }
        None => {
            let missing = if worst.is_worse() { "gain over" } else { "difference from" };
            format!(
                "no detectable {missing} {baseline}. The best of the others, {}, {}",
                point(best),
                unresolved(analysis, best)
            )
        }
    };
    let mut finding = format!("For {who}, {headline}");
    let harmful = swept.iter().filter(|found| found.is_worse()).count();
    if worst.is_worse() && swept.len() > 1 {
        let (share, verb) =
            (format!("{harmful} of the {} other points", swept.len()), if harmful == 1 { "is" } else { "are" });
        finding += &format!(" {share} {verb} worse than the baseline; {} {}.", point(worst), change(analysis, worst));
    }
    Some(finding)
}

fn confirmed(analysis: &Analysis, fresh: &Comparison, in_sweep: Option<&&Comparison>) -> String {
    let (point, baseline) = (analysis.point_label(fresh.subject.point), analysis.baseline_label(fresh));
    let games = analysis.games_label(fresh.games);
    let lead = in_sweep.map(|found| format!(" by {}", amount(analysis, found, found.gain.value))).unwrap_or_default();
    if fresh.is_better() {
        let change = change(analysis, fresh);
        format!("{point} {change} over {baseline}, measured afresh on {games} after it led the sweep{lead}.")
    } else if fresh.is_worse() {
        format!("{point} led the sweep{lead}, but on fresh seeds it {} against {baseline}.", change(analysis, fresh))
    } else {
        let outcome = unresolved(analysis, fresh);
        format!(
            "no detectable difference from {baseline}: {point} led the sweep{lead}, but on fresh seeds it {outcome}"
        )
    }
}

fn tuned(analysis: &Analysis, found: &Comparison) -> String {
    let setting = "on fresh seeds, free of selection bias, the tuned bot";
    if found.is_better() || found.is_worse() {
        format!("{setting} {} against the original.", change(analysis, found))
    } else {
        format!("no detectable difference: {setting} {}", unresolved(analysis, found))
    }
}

/// How a player compares with the first one.
pub fn of_bot(analysis: &Analysis, found: &Comparison) -> String {
    let (bot, first) = (found.subject.bot(), found.baseline.bot());
    let opening = match found.subject.opponent() {
        None => format!("Compared with {first}"),
        Some(opponent) => format!("Against {opponent}, compared with {first}"),
    };
    if found.is_better() || found.is_worse() {
        format!("{opening}, {bot} {}.", change(analysis, found))
    } else {
        format!("{opening}, no detectable difference: {bot} {}", unresolved(analysis, found))
    }
}

/// `3.1 points`, or `3.1 in mean length`.
fn amount(analysis: &Analysis, found: &Comparison, figure: f64) -> String {
    let figure = analysis.format([found.gain]).bare(figure);
    analysis
        .style()
        .difference_unit
        .map_or_else(|| format!("{figure} in {}", analysis.plan.trial.measure), |unit| format!("{figure} {unit}"))
}

/// `gains 3.1 points (1.0 to 5.2)`.
fn change(analysis: &Analysis, found: &Comparison) -> String {
    let (verb, size) = match (found.gain.value >= 0.0, analysis.plan.trial.direction > 0.0) {
        (true, true) => ("gains", found.gain),
        (true, false) => ("saves", found.gain),
        (false, true) => ("loses", found.gain.map(|gain| -gain)),
        (false, false) => ("adds", found.gain.map(|gain| -gain)),
    };
    let range = analysis.format([found.gain]).range(size);
    format!("{verb} {} ({range})", amount(analysis, found, size.value))
}

/// `differs by +0.4 points (-2.6 to 3.4); about 5,000 more games would resolve 2 points.`
fn unresolved(analysis: &Analysis, found: &Comparison) -> String {
    let (margin, target) = analysis.style().resolution;
    let margin = margin(found.means[1]);
    let outlook = match analysis.plan.trial.scale.trials_to_resolve(&found.contrasts, found.confidence, margin) {
        _ if analysis.have_same_games(found.conditions) => {
            format!("; they played the very same {}", analysis.plan.trial.words.games)
        }
        None => String::new(),
        Some(0) => format!("; these {} already resolve {target}", analysis.plan.trial.words.games),
        Some(trials) => {
            let games = numbers::count(rounded_up(trials * analysis.plan.trial.games));
            format!("; about {games} more {} would resolve {target}", analysis.plan.trial.words.games)
        }
    };
    let sign = if found.difference.value > 0.0 { "+" } else { "" };
    let range = analysis.format([found.gain]).range(found.difference);
    format!("differs by {sign}{} ({range}){outlook}.", amount(analysis, found, found.difference.value))
}

/// To two significant digits.
fn rounded_up(count: u64) -> u64 {
    count.next_multiple_of(10u64.pow(count.ilog10().saturating_sub(1)))
}
