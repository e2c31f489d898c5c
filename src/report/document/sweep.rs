//! The details of a sweep in words.

use super::gains::{change, maps_sentence};
use super::listed;
use crate::numbers;
use crate::report::analysis::{Analysis, Choice, Comparison, Decision, Versus, strongest};
use crate::run::Condition;

/// A key with more values than this is not summed up value by value.
const FEW_VALUES: usize = 4;

/// A sentence that belongs to the answer, if a whole branch of the sweep gains nothing; and the details.
pub fn findings(analysis: &Analysis, choice: &Choice) -> (Option<String>, Vec<String>) {
    let matchups: Vec<usize> = choice.conditions.iter().map(|condition| condition.matchup).collect();
    let swept: Vec<_> = analysis.over(Versus::BaselinePoint, &matchups).filter(|found| !found.is_repeat).collect();
    let mut details = Vec::from_iter(maps_sentence(analysis, &choice.comparison));
    // What a race has dropped has too few games to be summed up.
    if analysis.dropped() > 0 || choice.decision == Decision::Alike {
        return (None, details);
    }
    let is_gain = matches!(choice.decision, Decision::Confirmed | Decision::Clear);
    let mut branches = if is_gain { by_value(analysis, &swept, &choice.comparison) } else { Vec::new() };
    let contrast = branches.iter().position(|(has_gain, _)| !has_gain).map(|at| branches.remove(at).1);
    details.extend(branches.into_iter().map(|(_, sentence)| sentence).chain(others(analysis, &swept)));
    (contrast, details)
}

/// For each key that chooses among a few things, such as models: whether each of the others gains at any setting.
fn by_value(analysis: &Analysis, swept: &[&Comparison], leader: &Comparison) -> Vec<(bool, String)> {
    let (plan, mut sentences) = (&analysis.plan, Vec::new());
    for &key in analysis.varying.iter().filter(|_| analysis.varying.len() > 1) {
        let value = |found: &Comparison| plan.points[found.subject.point].values[key].to_string();
        let mut values: Vec<String> = swept.iter().map(|found| value(found)).collect();
        values.sort();
        values.dedup();
        if values.len() > FEW_VALUES || plan.points[0].values[key].as_float().is_some() {
            continue;
        }
        for other in values.iter().filter(|other| **other != value(leader)) {
            let Some(best) = strongest(swept.iter().copied().filter(|found| value(found) == *other)) else { continue };
            let (with, change) = (analysis.setting_label(best.subject.point, key), change(analysis, best));
            let overall = if best.pairs.len() > 1 { " over all opponents" } else { "" };
            sentences.push(match best.is_better() {
                true => (true, format!("With {with}, the best setting {change}{overall}.")),
                false => (false, format!("With {with}, no setting shows a gain{overall}: the best {change}.")),
            });
        }
    }
    sentences
}

/// How the other settings fare, with the least of the real gains and the greatest loss.
fn others(analysis: &Analysis, swept: &[&Comparison]) -> Option<String> {
    let count = |test: fn(&Comparison) -> bool| swept.iter().filter(|found| test(found)).count();
    let (better, worse) = (count(Comparison::is_better), count(Comparison::is_worse));
    let counts = [(better, "better"), (worse, "worse"), (swept.len() - better - worse, "not clearly different")];
    let counts = counts.into_iter().filter(|(count, _)| *count > 0);
    let counts = listed(counts.map(|(count, how)| format!("{count} {} {how}", if count == 1 { "is" } else { "are" })));
    let worst = swept.iter().min_by(|a, b| a.gain.value.total_cmp(&b.gain.value)).filter(|worst| worst.is_worse());
    let example = |what: &str, found: &&Comparison| {
        format!(" {what}, {}, {}.", analysis.point_label(found.subject.point), change(analysis, found))
    };
    let first_gain = swept
        .iter()
        .find(|found| found.is_better())
        .filter(|_| better > 1)
        .map(|found| example("The first that is better", found));
    let examples: String = first_gain.into_iter().chain(worst.map(|found| example("The worst", found))).collect();
    let first = swept.first().filter(|_| swept.len() > 1)?;
    let owner = if analysis.choices.len() > 1 {
        format!(" of {}", analysis.subject_label(&first.subject))
    } else {
        String::new()
    };
    let overall = if first.pairs.len() > 1 { " over all opponents" } else { "" };
    Some(format!("Of {} settings{owner} that differ from the baseline, {counts}{overall}.{examples}", swept.len()))
}

/// The game's own figure that the sweep moves furthest.
pub fn counter(analysis: &Analysis, matchup: usize) -> Option<String> {
    let plan = &analysis.plan;
    let rows: Vec<_> =
        (0..plan.points.len()).map(|point| analysis.pooled_row(Condition::new(point, matchup))).collect();
    let ends = |index: usize| {
        let means = || rows.iter().filter_map(|row| Some((row.counters[index].1?, row.subject.point)));
        Some((index, means().min_by(|a, b| a.0.total_cmp(&b.0))?, means().max_by(|a, b| a.0.total_cmp(&b.0))?))
    };
    let (index, low, high) =
        (0..plan.counters.len()).filter_map(ends).max_by(|a, b| (a.2.0 - a.1.0).total_cmp(&(b.2.0 - b.1.0)))?;
    let at = |(mean, point)| format!("{} at {}", numbers::brief(mean, 2), analysis.point_label(point));
    (high.0 > low.0).then(|| {
        format!(
            "What changes most is the mean of {}: from {} to {}.",
            analysis.label(&plan.counters[index]),
            at(low),
            at(high)
        )
    })
}
