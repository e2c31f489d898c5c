//! Runs side by side, in words.

use super::gains::{change, maps_sentence};
use super::{any_listed, limited};
use crate::report::analysis::{Analysis, Comparison};
use crate::run::Compared;

const MOST_IN_ANSWER: usize = 6;
const MOST_DETAILS: usize = 12;

/// The first is the answer.
pub fn findings(analysis: &Analysis, runs: &Compared) -> Vec<String> {
    let plan = &*analysis.plan;
    let name = |point: usize| {
        let name = plan.points[point].values[0].to_string();
        analysis.results.charts.value_label(&plan.swept[0], &name).map_or(name, String::from)
    };
    let has_players = plan.round_robin || plan.matchups.iter().any(|matchup| matchup.bot != plan.matchups[0].bot);
    let overall = |found: &Comparison| {
        let [own, first] = [&found.subject, &found.baseline].map(|subject| name(subject.point));
        let whose =
            if has_players { format!("For {}, ", analysis.bot_label(found.subject.bot)) } else { String::new() };
        if analysis.all_have_same_games(&found.pairs) {
            return format!("{whose}{own} played the very same {} as {first}.", plan.trial.words.games);
        }
        let relation = match found.verdict() {
            "undecided" => "is not clearly different from".into(),
            verdict => format!("is {verdict} than"),
        };
        let [mean, theirs] = found.means.map(|mean| analysis.format([found.difference]).value(mean));
        let average = if found.pairs.len() > 1 { " on average" } else { "" };
        let pairing = match (found.is_paired, plan.share_starts(found.pairs[0])) {
            (true, _) => "paired over their shared starts",
            (_, true) => "unpaired, as they played different numbers of games",
            _ => "unpaired, as they did not share their starts",
        };
        let scores =
            if plan.round_robin { String::new() } else { format!(" scores {mean}{average} against {theirs}, and") };
        format!("{whose}{own} {relation} {first}: it{scores} {}, {pairing}.", change(analysis, found))
    };
    let mut answer = limited(analysis.runs.iter().map(overall), MOST_IN_ANSWER, "comparisons.csv");
    answer.extend(answer.is_empty().then(|| format!("These {} allow no answer.", plan.trial.words.games)));
    answer.extend(analysis.results.is_partial().then(|| "A run is not finished, so this may change.".into()));

    let mut findings = vec![answer.join(" ")];
    findings.extend(runs.differences.iter().map(|(run, differences)| match &differences[..] {
        [] => format!("{run} has the same spec and files as {}.", name(0)),
        _ => {
            format!("What differs in {run}: {}.", limited(differences.clone(), MOST_DETAILS, "its run.json").join("; "))
        }
    }));
    let singles = analysis.comparisons.iter().filter(|_| analysis.runs.iter().any(|found| found.pairs.len() > 1));
    let clear = singles.filter(|found| found.is_better() || found.is_worse());
    let clear =
        clear.map(|found| format!("{} {}.", analysis.condition_label(found.pairs[0][0]), change(analysis, found)));
    findings.extend(limited(clear, MOST_DETAILS, "comparisons.csv"));
    for found in &analysis.runs {
        findings.extend(maps_sentence(analysis, found).map(|maps| format!("{}: {maps}", name(found.subject.point))));
    }
    let left_out = any_listed(runs.left_out.iter().cloned());
    findings.extend(left_out.map(|names| format!("Not in every run, and so only in summary.csv: {names}.")));
    findings
}
