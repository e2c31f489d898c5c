//! What the results come to, in sentences.

use super::{gains, grades, limited, listed, sweep};
use crate::numbers;
use crate::report::analysis::{Analysis, Standing, SummaryRow, Verdict, Versus};
use crate::report::labels::{Format, nonzero};
use crate::run::{Condition, StopReason};
use crate::spec::StopRule;
use crate::stats::{Estimate, Hypothesis, Sprt};

const MOST_OF_A_KIND: usize = 12;
const ON_A_BOOK: &str = "The games began from a book of chosen starts. A win rate on a book is not the one on random \
                         starts: a sharp book makes a gap look larger, in Elo too.";

pub fn all(analysis: &Analysis) -> Vec<String> {
    let plan = &*analysis.plan;
    if plan.shard.is_some() {
        return Vec::new();
    } else if !analysis.grades.is_empty() {
        return grades::findings(analysis);
    }
    let some = |sentences: &mut dyn Iterator<Item = String>, rest_in| limited(sentences, MOST_OF_A_KIND, rest_in);
    let mut findings = expectations(analysis);
    findings.extend(some(&mut plan.conditions().filter_map(|condition| stop(analysis, condition)), "summary.csv"));
    let mut sweeps: Vec<_> =
        analysis.best.iter().take(MOST_OF_A_KIND + 1).map(|&best| sweep::findings(analysis, best)).collect();
    if analysis.is_tuning() && analysis.tuned().is_none() && !analysis.results.is_partial() {
        let advice = " It did worse overall, so keep the original settings.";
        sweeps.iter_mut().flatten().take(1).for_each(|answer| *answer += advice);
    }
    findings.extend(some(&mut sweeps.into_iter().flatten(), "comparisons.csv"));
    if plan.points.len() > 1 {
        findings.extend(race(analysis));
        findings.extend(
            analysis
                .best
                .first()
                .and_then(|&best| Some(format!("{} {}", analysis.condition_label(best), by_order(analysis, best)?))),
        );
    } else if analysis.is_rated() && plan.matchups.len() > 1 {
        findings.extend(ranking(analysis));
    } else {
        findings.extend(overview(analysis));
        findings
            .extend(some(&mut plan.conditions().filter_map(|condition| result(analysis, condition)), "summary.csv"));
        let between_bots = analysis.compared(Versus::FirstBot);
        findings.extend(some(&mut between_bots.map(|found| gains::of_bot(analysis, found)), "comparisons.csv"));
    }
    findings.extend(plan.starts().is_book().then(|| ON_A_BOOK.into()));
    findings
}

/// Several results in one sentence: a player's against each opponent, or each player's over all of them.
fn overview(analysis: &Analysis) -> Option<String> {
    let (plan, standings) = (&analysis.plan, analysis.standings.first()?);
    let rows: Vec<_> = plan.conditions().map(|condition| analysis.pooled_row(condition)).collect();
    let format = analysis.format(rows.iter().filter_map(|row| row.mean));
    let [best, others @ ..] = &standings[..] else { return None };
    if others.is_empty() {
        let against =
            |row: &SummaryRow| Some(format!("{} against {}", format.value(row.mean?.value), row.subject.opponent()?));
        return (rows.len() > 1)
            .then(|| format!("{} scores {}.", best.subject.bot(), listed(rows.iter().filter_map(against))));
    }
    let with_mean =
        |standing: &Standing| Some(format!("{} ({})", standing.subject.bot(), format.value(standing.mean()?)));
    let order = listed(standings.iter().filter_map(with_mean));
    let ties = plan.trial.tie_breaker().map(|counter| format!(", and then by lower {counter}")).unwrap_or_default();
    (rows.len() > 1).then(|| format!("From best to worst by {}{ties}: {order}.", plan.trial.measure))
}

/// A sentence without its subject.
fn by_order(analysis: &Analysis, condition: Condition) -> Option<String> {
    let duel = analysis.pooled_row(condition).duel?;
    let [first, second] = [duel.first_win_rate?, duel.second_win_rate?].map(|rate| Format::PERCENT.value(rate));
    Some(format!("scores {first} when it moves first, and {second} when it moves second."))
}

fn expectations(analysis: &Analysis) -> Vec<String> {
    let plan = &*analysis.plan;
    let with = |verdict| analysis.expectations.iter().filter(move |judged| judged.verdict == verdict);
    let [passed, undecided, failed] = Verdict::ALL.map(|verdict| with(verdict).count() as u64);
    let Some(worst) = analysis.verdict() else { return Vec::new() };
    let mut by_bot = std::collections::BTreeMap::new();
    for judged in &analysis.expectations {
        let verdict = by_bot.entry(judged.subject.bot).or_insert(Verdict::Pass);
        *verdict = judged.verdict.max(*verdict);
    }
    let (bots, set_aside) = (by_bot.len() + plan.set_aside.len(), plan.set_aside.len());
    let bot = analysis.expectations[0].subject.bot();
    let tally = match (bots, worst, passed) {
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
    };
    let unmet = with(Verdict::Fail).chain(with(Verdict::Undecided)).map(|judged| {
        let (who, claim) =
            (analysis.at_point(judged.subject.to_string(), judged.subject.point), analysis.claim_label(judged));
        let place = judged.map.as_ref().map(|map| format!(" on {map}")).unwrap_or_default();
        let measured = judged
            .estimate
            .map_or(format!("too few {} yet", plan.trial.words.games), |mean| analysis.format([mean]).whole(mean));
        let shortfall = format!("{who} should score {claim}, and has {measured}{place}");
        match judged.verdict {
            Verdict::Fail => format!("Failed: {shortfall}."),
            _ => format!("Undecided: {shortfall}; play more {}.", plan.trial.words.games),
        }
    });
    std::iter::once(tally).chain(limited(unmet, MOST_OF_A_KIND, "expectations.csv")).collect()
}

fn stop(analysis: &Analysis, condition: Condition) -> Option<String> {
    let (rule, subject) = (analysis.plan.stop?, analysis.subject(condition));
    let (bot, opponent) =
        (analysis.at_point(subject.bot().into(), condition.point), subject.opponent().unwrap_or_default());
    let (who, games) =
        (analysis.condition_label(condition), analysis.games_label(analysis.games(&analysis.pooled(condition))));
    Some(match (rule, analysis.results.stopped(condition).map(|stopped| stopped.reason)) {
        (StopRule::Sprt(Sprt { elo0, elo1, .. }), Some(StopReason::Accepted(accepted))) => {
            let (chosen, other) = if accepted == Hypothesis::H1 { (elo1, elo0) } else { (elo0, elo1) };
            let relation = match accepted {
                Hypothesis::H1 if elo0 >= 0.0 => "is better than".into(),
                Hypothesis::H1 => format!("is not {} Elo worse than", -elo0),
                Hypothesis::H0 if elo1 <= 0.0 => "is worse than".into(),
                Hypothesis::H0 if elo0 > 0.0 => format!("is not {elo1} Elo better than"),
                Hypothesis::H0 => "is not better than".into(),
            };
            format!(
                "{bot} {relation} {opponent}. After {games}, the SPRT accepts {accepted:?}: {chosen} Elo rather than {other}."
            )
        }
        (StopRule::Sprt(Sprt { elo0, elo1, .. }), _) => {
            format!(
                "It is open whether {bot} is better than {opponent}. After {games}, the SPRT of {elo0} against {elo1} Elo is undecided: raise games."
            )
        }
        (StopRule::Width(_), Some(_)) => format!("For {who}, the interval was narrow enough to stop after {games}."),
        (StopRule::Width(_), None) => format!("For {who}, the interval is still wider than wanted after {games}."),
        (StopRule::Claims | StopRule::Decided | StopRule::Race, _) => return None,
    })
}

fn race(analysis: &Analysis) -> Option<String> {
    let (plan, dropped) = (&*analysis.plan, analysis.dropped());
    let conditions = plan.conditions().count() as u64;
    (dropped > 0).then(|| {
        format!(
            "The race dropped {dropped} of {conditions} {} that could not be the best, and played {} in place of {}.",
            if plan.matchups.len() > 1 { "settings and matchups" } else { "settings" },
            analysis.games_label(analysis.results.played),
            numbers::count(conditions * plan.trials_per_condition() * plan.trial.games)
        )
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
    finding.extend(by_order(analysis, condition).map(|sentence| format!(" It {sentence}")));
    let sets = analysis.plan.entries.iter().enumerate();
    for (entry, unseen) in sets.filter_map(|(index, entry)| Some((entry, analysis.unseen(condition, index)?))).take(2) {
        let [low, high] = [unseen.low, unseen.high].map(|bound| format.value(bound));
        finding +=
            &format!(" On unseen {}s like {}, expect {low} to {high}.", analysis.plan.trial.words.map, entry.label);
    }
    Some(finding)
}

/// Who leads, and which gaps between neighbours are real.
fn ranking(analysis: &Analysis) -> Option<String> {
    let standings = analysis.standings.first()?;
    let top = standings.first()?.rating?;
    let capped = if top.capped { ", capped" } else { "" };
    let figure = format!("{} Elo ({}{capped})", Format::PLAIN.signed(top.elo.value), Format::PLAIN.range(top.elo));
    let names = |standings: &[Standing]| listed(standings.iter().map(|standing| standing.subject.bot().into()));
    let leader = match &standings[..standings.partition_point(|standing| standing.rank == 1)] {
        [only] => format!(
            "Of {}, {} rates highest, at {figure}.",
            numbers::counted(standings.len() as u64, "bot"),
            only.subject.bot()
        ),
        leaders => format!("{} share the highest rating, {figure}.", names(leaders)),
    };
    let is_real = |standing: &Standing| standing.lead().is_some_and(|lead| lead.low > 0.0);
    let groups: Vec<&[Standing]> =
        standings.chunk_by(|above, below| above.rank == below.rank || !is_real(above)).collect();
    let close: Vec<String> = groups.iter().filter(|group| group.len() > 1).map(|group| names(group)).collect();
    let gaps = match (groups.len(), close.len()) {
        (1, _) => "No gap between neighbours in the ranking is larger than its uncertainty.".into(),
        (_, 0) => "Every gap between neighbours in the ranking is real.".into(),
        (_, 1..=4) => {
            format!("The gaps between neighbours in the ranking are real, except among {}.", close.join("; among "))
        }
        _ => {
            let above = groups[..groups.len() - 1].iter().filter_map(|group| Some(group.last()?.subject.bot().into()));
            format!("The only real gaps between neighbours in the ranking are those below {}.", listed(above))
        }
    };
    Some(format!("{leader} {gaps}"))
}
