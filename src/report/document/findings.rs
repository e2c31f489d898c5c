//! What the results come to, in sentences.

use super::{gains, limited};
use crate::analysis::{Analysis, SummaryRow, Verdict, Versus};
use crate::base::numbers;
use crate::report::labels::Format;
use crate::run::{Condition, StopReason};
use crate::spec::StopRule;
use crate::stats::{self, Estimate, Hypothesis, Sprt};

const MOST_OF_A_KIND: usize = 12;

pub fn all(analysis: &Analysis) -> Vec<String> {
    let plan = &*analysis.plan;
    if plan.shard.is_some() {
        return Vec::new();
    }
    let some = |sentences: &mut dyn Iterator<Item = String>, rest_in| limited(sentences, MOST_OF_A_KIND, rest_in);
    let mut findings = expectations(analysis);
    findings.extend(some(&mut plan.conditions().filter_map(|condition| stop(analysis, condition)), "summary.csv"));
    findings
        .extend(some(&mut (0..plan.matchups.len()).filter_map(|at| gains::of_sweep(analysis, at)), "comparisons.csv"));
    if analysis.is_tuning() && analysis.tuned().is_none() && !analysis.results.is_partial() {
        findings.push("The tuned bot did worse than the original: keep the original settings.".into());
    }
    if plan.points.len() > 1 {
        return findings;
    }
    if analysis.is_rated() && plan.matchups.len() > 1 {
        findings.extend(leader(analysis));
    } else {
        findings
            .extend(some(&mut plan.conditions().filter_map(|condition| result(analysis, condition)), "summary.csv"));
        let between_bots = analysis.comparisons.iter().filter(|found| found.versus == Versus::FirstBot);
        findings.extend(some(&mut between_bots.map(|found| gains::of_bot(analysis, found)), "comparisons.csv"));
    }
    findings
}

fn expectations(analysis: &Analysis) -> Vec<String> {
    let plan = &*analysis.plan;
    let with = |verdict| analysis.expectations.iter().filter(move |judged| judged.verdict == verdict);
    let [passed, undecided, failed] = Verdict::ALL.map(|verdict| with(verdict).count());
    let tally = match (passed, undecided + failed) {
        (0, 0) => return Vec::new(),
        (1, 0) => "The expectation is met.".into(),
        (_, 0) => format!("All {passed} expectations are met."),
        _ => format!("Expectations: {passed} met, {failed} failed, {undecided} undecided."),
    };
    let unmet = with(Verdict::Fail).chain(with(Verdict::Undecided)).map(|judged| {
        let (who, claim) =
            (analysis.at_point(judged.subject.to_string(), judged.subject.point), analysis.claim_label(judged));
        let place = judged.map.as_ref().map(|map| format!(" on {map}")).unwrap_or_default();
        let measured = judged
            .estimate
            .map_or(format!("too few {} yet", plan.trial.words.games), |mean| analysis.format([mean]).whole(mean));
        match judged.verdict {
            Verdict::Fail => format!("Failed: {who} should score {claim}, and has {measured}{place}."),
            _ => {
                format!(
                    "Undecided: {who} should score {claim}, and has {measured}{place}; play more {}.",
                    plan.trial.words.games
                )
            }
        }
    });
    std::iter::once(tally).chain(limited(unmet, MOST_OF_A_KIND, "expectations.csv")).collect()
}

fn stop(analysis: &Analysis, condition: Condition) -> Option<String> {
    let rule = analysis.plan.stop?;
    let (who, games) =
        (analysis.condition_label(condition), analysis.games_label(analysis.games(&analysis.pooled(condition))));
    Some(match (rule, analysis.results.stopped(condition).map(|stopped| stopped.reason)) {
        (StopRule::Sprt(Sprt { elo0, elo1, .. }), Some(StopReason::Accepted(accepted))) => {
            let (chosen, other) = if accepted == Hypothesis::H1 { (elo1, elo0) } else { (elo0, elo1) };
            format!("For {who}, the SPRT accepts {accepted:?} after {games}: {chosen} Elo rather than {other}.")
        }
        (StopRule::Sprt(Sprt { elo0, elo1, .. }), _) => {
            format!("For {who}, the SPRT of {elo0} against {elo1} Elo is undecided after {games}.")
        }
        (StopRule::Width(_), Some(_)) => format!("For {who}, the interval was narrow enough to stop after {games}."),
        (StopRule::Width(_), None) => format!("For {who}, the interval is still wider than wanted after {games}."),
    })
}

fn result(analysis: &Analysis, condition: Condition) -> Option<String> {
    let SummaryRow { subject, games, mean, elo, .. } = analysis.pooled_row(condition);
    let (format, games) = (analysis.format(mean), analysis.games_label(games));
    let (bot, mean) = (subject.bot(), format.whole(mean?));
    let in_elo = |elo: Estimate| format!(", or {} Elo ({})", Format::PLAIN.signed(elo.value), Format::PLAIN.range(elo));
    let in_elo = elo.filter(|elo| elo.width().is_finite()).map(in_elo).unwrap_or_default();
    let mut finding = match subject.opponent() {
        Some(opponent) => format!("{bot} scores {mean} against {opponent} in {games}{in_elo}."),
        None => format!("{bot} scores {mean} in {} on {games}.", analysis.plan.trial.measure),
    };
    let sets = analysis.plan.entries.iter().enumerate();
    for (entry, unseen) in sets.filter_map(|(index, entry)| Some((entry, analysis.unseen(condition, index)?))).take(2) {
        let [low, high] = [unseen.low, unseen.high].map(|bound| format.value(bound));
        finding +=
            &format!(" On unseen {}s like {}, expect {low} to {high}.", analysis.plan.trial.words.map, entry.label);
    }
    Some(finding)
}

fn leader(analysis: &Analysis) -> Option<String> {
    let standings = analysis.standings.first()?;
    let rated = |rank: usize| Some((standings.get(rank)?.subject.bot(), standings[rank].rating?));
    let ((first, top), (second, next)) = (rated(0)?, rated(1)?);
    let figure = |rating: stats::Rating| {
        let capped = if rating.capped { ", capped" } else { "" };
        format!("{} Elo ({}{capped})", Format::PLAIN.signed(rating.elo.value), Format::PLAIN.range(rating.elo))
    };
    if standings[1].rank == 1 {
        let leaders =
            standings.iter().take_while(|standing| standing.rank == 1).map(|standing| standing.subject.bot().into());
        return Some(format!("{} share the highest rating, {}.", super::listed(leaders), figure(top)));
    }
    let caveat = if top.elo.low > next.elo.high { "" } else { " Their intervals overlap." };
    let field = numbers::counted(standings.len() as u64, "bot");
    Some(format!("Of {field}, {first} rates highest at {}, then {second} at {}.{caveat}", figure(top), figure(next)))
}
