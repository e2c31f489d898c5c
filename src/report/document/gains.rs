//! Comparisons in words.

use crate::base::numbers;
use crate::report::analysis::{Analysis, Comparison, Versus};
use crate::report::labels::Format;
use crate::stats::Scale;

/// The difference that an undecided comparison is said to be short of resolving: in win rate, and
/// as a share of a baseline's score.
const RESOLVED_RATE: f64 = 0.02;
const RESOLVED_SHARE: f64 = 0.01;

/// What the sweep did for one matchup, and how many of its points did harm.
pub fn of_sweep(analysis: &Analysis<'_>, matchup: usize) -> Option<String> {
    let of_kind = |versus| {
        analysis.comparisons.iter().filter(move |found| found.versus == versus && found.cell.matchup == matchup)
    };
    let swept: Vec<&Comparison> = of_kind(Versus::BaselinePoint).collect();
    let by_gain = |a: &&&Comparison, b: &&&Comparison| a.gain.value.total_cmp(&b.gain.value);
    let (best, worst) = (swept.iter().rev().max_by(by_gain)?, swept.iter().min_by(by_gain)?);
    let (who, baseline) = (analysis.matchup_label(matchup), analysis.baseline_label(best));
    let point = |found: &Comparison| analysis.point_label(found.cell.point);
    let headline = match of_kind(Versus::FreshSeeds).next() {
        Some(fresh) => confirmed(analysis, fresh, swept.iter().find(|found| found.cell.point == fresh.cell.point)),
        None if analysis.tuned().is_some() => tuned(analysis, best),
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

fn confirmed(analysis: &Analysis<'_>, fresh: &Comparison, in_sweep: Option<&&Comparison>) -> String {
    let (point, baseline) = (analysis.point_label(fresh.cell.point), analysis.baseline_label(fresh));
    let games = analysis.games_label(fresh.contrasts.count() * analysis.plan.games_per_trial());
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

fn tuned(analysis: &Analysis<'_>, found: &Comparison) -> String {
    let setting = "on fresh seeds, free of selection bias, the tuned bot";
    if found.is_better() || found.is_worse() {
        format!("{setting} {} against the original.", change(analysis, found))
    } else {
        format!("no detectable difference: {setting} {}", unresolved(analysis, found))
    }
}

/// How a player compares with the first one.
pub fn of_bot(analysis: &Analysis<'_>, found: &Comparison) -> String {
    let (bot, first) = (analysis.bot_name(found.cell.matchup), analysis.baseline_label(found));
    let opening = match analysis.opponent_name(found.cell.matchup) {
        "" => format!("Compared with {first}"),
        opponent => format!("Against {opponent}, compared with {first}"),
    };
    if found.is_better() || found.is_worse() {
        format!("{opening}, {bot} {}.", change(analysis, found))
    } else {
        format!("{opening}, no detectable difference: {bot} {}", unresolved(analysis, found))
    }
}

/// `3.1 points`, or `3.1 in mean length`.
fn amount(analysis: &Analysis<'_>, found: &Comparison, figure: f64) -> String {
    let figure = Format::fitting(analysis.scale, [found.gain]).bare(figure);
    if analysis.scale == Scale::Rate { figure + " points" } else { format!("{figure} in {}", analysis.measure()) }
}

/// `gains 3.1 points (1.0 to 5.2)`.
fn change(analysis: &Analysis<'_>, found: &Comparison) -> String {
    let (verb, size) = match (found.gain.value >= 0.0, analysis.direction() > 0.0) {
        (true, true) => ("gains", found.gain),
        (true, false) => ("saves", found.gain),
        (false, true) => ("loses", found.gain.map(|gain| -gain)),
        (false, false) => ("adds", found.gain.map(|gain| -gain)),
    };
    let range = Format::fitting(analysis.scale, [found.gain]).range(size);
    format!("{verb} {} ({range})", amount(analysis, found, size.value))
}

/// `differs by +0.4 points (-2.6 to 3.4); about 5,000 more games would resolve 2 points.`
fn unresolved(analysis: &Analysis<'_>, found: &Comparison) -> String {
    let (margin, target) = match analysis.scale {
        Scale::Rate => (RESOLVED_RATE, format!("{} points", 100.0 * RESOLVED_RATE)),
        Scale::Score => {
            (RESOLVED_SHARE * found.means[1].abs(), format!("{} of the score", numbers::percent(RESOLVED_SHARE)))
        }
    };
    let outlook = match analysis.scale.trials_to_resolve(&found.contrasts, found.confidence, margin) {
        None => String::new(),
        Some(0) => format!("; these {} already resolve {target}", analysis.plan.unit()),
        Some(trials) => {
            let games = numbers::count(rounded_up(trials * analysis.plan.games_per_trial()));
            format!("; about {games} more {} would resolve {target}", analysis.plan.unit())
        }
    };
    let sign = if found.difference.value > 0.0 { "+" } else { "" };
    let range = Format::fitting(analysis.scale, [found.gain]).range(found.difference);
    format!("differs by {sign}{} ({range}){outlook}.", amount(analysis, found, found.difference.value))
}

/// To two significant digits.
fn rounded_up(count: u64) -> u64 {
    count.next_multiple_of(10u64.pow(count.ilog10().saturating_sub(1)))
}
