//! `[[expect]]` in words.

use super::listed;
use crate::report::analysis::{Analysis, Choice, ExpectationResult, Verdict};
use crate::report::labels::nonzero;

/// How many are met, or by how many bots.
pub fn tally(analysis: &Analysis) -> Option<String> {
    let plan = &*analysis.plan;
    let with = |verdict| analysis.expectations.iter().filter(move |judged| judged.verdict == verdict);
    let [passed, undecided, failed] = Verdict::ALL.map(|verdict| with(verdict).count() as u64);
    let worst = analysis.verdict()?;
    let mut by_bot = std::collections::BTreeMap::new();
    for judged in &analysis.expectations {
        let verdict = by_bot.entry(judged.subject.bot).or_insert(Verdict::Pass);
        *verdict = judged.verdict.max(*verdict);
    }
    let (bots, set_aside) = (by_bot.len() + plan.set_aside.len(), plan.set_aside.len());
    let bot = analysis.bot_label(analysis.expectations[0].subject.bot);
    Some(match (bots, worst, passed) {
        (1, Verdict::Pass, 1) => format!("{bot} meets the expectation."),
        (1, Verdict::Pass, _) => format!("{bot} meets all {passed} expectations."),
        (1, ..) => {
            let verdict = if worst == Verdict::Fail { "does not meet" } else { "is not yet shown to meet" };
            let counts = listed(nonzero([(passed, "met"), (failed, "failed"), (undecided, "undecided")]));
            format!("{bot} {verdict} every expectation: {counts}.")
        }
        _ => {
            let [met, open, missed] =
                Verdict::ALL.map(|verdict| by_bot.values().filter(|&&own| own == verdict).count() as u64);
            let counts = nonzero([
                (met, "met every expectation"),
                (missed, "failed an expectation"),
                (open, "stayed undecided"),
                (set_aside as u64, "could not start"),
            ]);
            format!("Of {bots} {}s, {}.", plan.trial.words.bot, listed(counts))
        }
    })
}

/// How a sweep's leader fares, and which setting meets them all if it does not.
pub fn at_leader(analysis: &Analysis, choice: &Choice) -> Option<String> {
    let mut worst = std::collections::BTreeMap::new();
    for judged in analysis.expectations.iter().filter(|judged| judged.subject.bot == choice.leader.bot) {
        let verdict = worst.entry(judged.subject.point).or_insert(Verdict::Pass);
        *verdict = judged.verdict.max(*verdict);
    }
    let passing: Vec<usize> = worst.iter().filter(|(_, own)| **own == Verdict::Pass).map(|(point, _)| *point).collect();
    let verdict = match worst.get(&choice.leader.point)? {
        Verdict::Pass if passing.len() == worst.len() => return Some("Every setting meets every expectation.".into()),
        Verdict::Pass => "meets",
        Verdict::Undecided => "is not yet shown to meet",
        Verdict::Fail => "does not meet",
    };
    let others = match passing.first() {
        _ if verdict == "meets" => ", unlike some other settings".into(),
        Some(&point) => format!(", but at {} it does", analysis.short_point_label(point)),
        None => String::new(),
    };
    let (bot, setting) = (analysis.bot_label(choice.leader.bot), analysis.short_point_label(choice.leader.point));
    Some(format!("At {setting}, {bot} {verdict} every expectation{others}."))
}

/// A sentence for each that is not met, failures first.
pub fn unmet(analysis: &Analysis) -> impl Iterator<Item = String> {
    let with = |verdict| analysis.expectations.iter().filter(move |judged| judged.verdict == verdict);
    let sentence = move |judged: &ExpectationResult| {
        let who = analysis.at_point(analysis.subject_label(&judged.subject), judged.subject.point);
        let (claim, games) = (analysis.claim_label(judged), analysis.plan.trial.words.games);
        let place = judged.map.as_ref().map(|map| format!(" on {}", analysis.label(map))).unwrap_or_default();
        let measured =
            judged.estimate.map_or(format!("too few {games} yet"), |mean| analysis.format([mean]).whole(mean));
        let shortfall = format!("{who} should score {claim}, and has {measured}{place}");
        // More games would not undo a failure of the same bot, and a partial run has yet to play its own.
        let is_moot =
            || analysis.results.is_partial() || with(Verdict::Fail).any(|failed| failed.subject.is(&judged.subject));
        match judged.verdict {
            Verdict::Fail => format!("Failed: {shortfall}."),
            _ if is_moot() => format!("Undecided: {shortfall}."),
            _ => format!("Undecided: {shortfall}; play more {games}."),
        }
    };
    with(Verdict::Fail).chain(with(Verdict::Undecided)).map(sentence)
}
