//! What a sweep or a tuning came to, in words. "Points" are always percentage points of win rate.

use super::gains::{change, maps_sentence, outlook};
use super::listed;
use crate::numbers;
use crate::report::analysis::{Analysis, Comparison, Versus};
use crate::run::Condition;

/// A key with more values than this is not summed up value by value.
const FEW_VALUES: usize = 4;

/// The answer for the matchup whose best setting is `best`, and then details.
pub fn findings(analysis: &Analysis, best: Condition) -> Vec<String> {
    let of_kind = |versus| analysis.compared(versus).filter(|found| found.conditions[0].matchup == best.matchup);
    let (subject, games) = (analysis.subject(best), analysis.plan.trial.words.games);
    let swept: Vec<&Comparison> = of_kind(Versus::BaselinePoint).filter(|found| !found.is_repeat).collect();
    // In a race each is compared with the baseline on as many games as the two have, so the largest gain need not be the best's.
    let winner = swept.iter().copied().find(|found| found.conditions[0] == best && analysis.dropped() > 0);
    let Some(leader) = winner.or(strongest(swept.iter().copied())) else {
        let settings = if analysis.is_tuning() { "the tuned bot and the original" } else { "all settings" };
        let sentence = |_| format!("For {subject}, {settings} played the very same {games}.");
        return of_kind(Versus::BaselinePoint).take(1).map(sentence).collect();
    };
    if analysis.is_tuning() {
        return [tuning(analysis, leader)].into_iter().chain(maps_sentence(analysis, leader)).collect();
    }
    if swept.iter().all(|found| found.difference.value == 0.0) {
        let score = analysis.format([]).value(leader.means[1]);
        let counter = counter(analysis, best.matchup).map(|counter| format!(" {counter}")).unwrap_or_default();
        return vec![format!(
            "For {subject}, the {} is {score} at every setting.{counter}",
            analysis.plan.trial.measure
        )];
    }

    let fresh = of_kind(Versus::FreshSeeds).next();
    let mut details = by_value(analysis, &swept, leader);
    let answer = answer(analysis, leader, fresh);
    let is_gain = fresh.unwrap_or(leader).is_better();
    // That a whole branch of the sweep gains nothing is part of the answer.
    let contrast = details.iter().position(|(has_gain, _)| is_gain && !has_gain).map(|at| details.remove(at).1);
    let mut findings = vec![[answer].into_iter().chain(contrast).collect::<Vec<_>>().join(" ")];
    findings.extend(maps_sentence(analysis, fresh.unwrap_or(leader)));
    findings.extend(details.into_iter().filter(|_| is_gain).map(|(_, sentence)| sentence));
    findings.extend(others(analysis, &swept));
    findings
}

/// Of equals, the first.
fn strongest<'a>(comparisons: impl DoubleEndedIterator<Item = &'a Comparison>) -> Option<&'a Comparison> {
    comparisons.rev().max_by(|a, b| a.gain.value.total_cmp(&b.gain.value))
}

fn answer(analysis: &Analysis, leader: &Comparison, fresh: Option<&Comparison>) -> String {
    let decisive = fresh.unwrap_or(leader);
    let (subject, setting, baseline) =
        (&leader.subject, analysis.point_label(decisive.subject.point), analysis.baseline_label(leader));
    let [score, baseline_score] = decisive.means.map(|mean| analysis.score_label(mean, decisive.difference));
    let (change, games) = (change(analysis, decisive), analysis.games_label(decisive.games));
    let best = format!("The best setting for {subject} is {setting}, with {score}");
    let no_gain = format!(
        "For {subject}, there is no detectable gain over the baseline, {baseline}, which has {baseline_score}."
    );
    let outlook = outlook(analysis, decisive);
    match (fresh.is_some(), decisive.is_better()) {
        (true, true) => {
            format!(
                "{best} on fresh seeds. The gain is real: in those {games}, it {change} over the baseline, {baseline}."
            )
        }
        (false, true) => {
            format!("{best}. It {change} over the baseline, {baseline}, but this is not confirmed on fresh seeds.")
        }
        (true, false) => format!("{no_gain} {setting} led the sweep, but on fresh seeds it {change}{outlook}."),
        (false, false) if decisive.is_worse() => format!(
            "The best setting for {subject} is the baseline, {baseline}, with {baseline_score}. The closest other, {setting}, {change}."
        ),
        (false, false) => format!("{no_gain} The best other setting, {setting}, {change}{outlook}."),
    }
}

fn tuning(analysis: &Analysis, found: &Comparison) -> String {
    let verdict = match (found.is_better(), found.is_worse()) {
        (true, _) => "Tuning helped",
        (_, true) => "Tuning did harm",
        _ => "Tuning made no detectable difference",
    };
    let (score, change) = (analysis.score_label(found.means[0], found.difference), change(analysis, found));
    let (subject, outlook) = (&found.subject, outlook(analysis, found));
    format!(
        "{verdict} for {subject}. On fresh seeds the tuned bot has {score}, and {change} against the original{outlook}."
    )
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
            sentences.push(match best.is_better() {
                true => (true, format!("With {with}, the best setting {change}.")),
                false => (false, format!("With {with}, no setting shows a gain: the best {change}.")),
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
    (swept.len() > 1).then(|| format!("Of {} settings that differ from the baseline, {counts}.{examples}", swept.len()))
}

/// The game's own figure that the sweep moves furthest.
fn counter(analysis: &Analysis, matchup: usize) -> Option<String> {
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
        format!("What changes most is the mean of {}: from {} to {}.", plan.counters[index], at(low), at(high))
    })
}
