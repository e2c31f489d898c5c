//! What the results come to, in sentences.

use super::{gains, limited};
use crate::base::numbers;
use crate::report::analysis::{Analysis, Verdict, Versus};
use crate::report::labels::{Format, against};
use crate::run::{Cell, Reason};
use crate::spec::Stop;
use crate::stats::{self, Hypothesis, Scale};

const MOST_OF_A_KIND: usize = 12;

pub fn all(analysis: &Analysis<'_>) -> Vec<String> {
    let plan = analysis.plan;
    if plan.shard.is_some() {
        return Vec::new();
    }
    let some = |sentences: &mut dyn Iterator<Item = String>, rest_in| limited(sentences, MOST_OF_A_KIND, rest_in);
    let mut findings = expectations(analysis);
    findings.extend(some(&mut plan.cells().filter_map(|cell| stop(analysis, cell)), "summary.csv"));
    findings
        .extend(some(&mut (0..plan.matchups.len()).filter_map(|at| gains::of_sweep(analysis, at)), "comparisons.csv"));
    if plan.points.len() > 1 {
        return findings;
    }
    if analysis.is_rated() && plan.matchups.len() > 1 {
        findings.extend(leader(analysis));
    } else {
        findings.extend(some(&mut plan.cells().filter_map(|cell| result(analysis, cell)), "summary.csv"));
        let between_bots = analysis.comparisons.iter().filter(|found| found.versus == Versus::FirstBot);
        findings.extend(some(&mut between_bots.map(|found| gains::of_bot(analysis, found)), "comparisons.csv"));
    }
    findings
}

fn expectations(analysis: &Analysis<'_>) -> Vec<String> {
    let plan = analysis.plan;
    let with = |verdict| analysis.judgements.iter().filter(move |judged| judged.verdict == verdict);
    let [passed, undecided, failed] = Verdict::ALL.map(|verdict| with(verdict).count());
    let tally = match (passed, undecided + failed) {
        (0, 0) => return Vec::new(),
        (1, 0) => "The expectation is met.".into(),
        (_, 0) => format!("All {passed} expectations are met."),
        _ => format!("Expectations: {passed} met, {failed} failed, {undecided} undecided."),
    };
    let unmet = with(Verdict::Fail).chain(with(Verdict::Undecided)).map(|judged| {
        let who = against(&plan.bots[judged.bot], judged.opponent.map_or("", |opponent| &plan.bots[opponent]));
        let (who, claim) =
            (analysis.at_point(who, judged.point), analysis.claim_label(&plan.expectations[judged.claim]));
        let place = judged.map.map(|series| format!(" on {}", plan.map(series).name)).unwrap_or_default();
        let measured = judged
            .estimate
            .map_or(format!("too few {} yet", plan.unit()), |mean| Format::fitting(analysis.scale, [mean]).whole(mean));
        match judged.verdict {
            Verdict::Fail => format!("Failed: {who} should score {claim}, and has {measured}{place}."),
            _ => {
                format!("Undecided: {who} should score {claim}, and has {measured}{place}; play more {}.", plan.unit())
            }
        }
    });
    std::iter::once(tally).chain(limited(unmet, MOST_OF_A_KIND, "expectations.csv")).collect()
}

fn stop(analysis: &Analysis<'_>, cell: Cell) -> Option<String> {
    let rule = analysis.plan.stop?;
    let (who, games) = (analysis.cell_label(cell), analysis.games_label(analysis.games(&analysis.pooled(cell))));
    Some(match (rule, analysis.results.stopped(cell).map(|stopped| stopped.reason)) {
        (Stop::Sprt { elo0, elo1, .. }, Some(Reason::Accepted(accepted))) => {
            let (chosen, other) = if accepted == Hypothesis::H1 { (elo1, elo0) } else { (elo0, elo1) };
            format!("For {who}, the SPRT accepts {accepted:?} after {games}: {chosen} Elo rather than {other}.")
        }
        (Stop::Sprt { elo0, elo1, .. }, _) => {
            format!("For {who}, the SPRT of {elo0} against {elo1} Elo is undecided after {games}.")
        }
        (Stop::Width(_), Some(_)) => format!("For {who}, the interval was narrow enough to stop after {games}."),
        (Stop::Width(_), None) => format!("For {who}, the interval is still wider than wanted after {games}."),
    })
}

fn result(analysis: &Analysis<'_>, cell: Cell) -> Option<String> {
    let tally = analysis.pooled(cell);
    let mean = analysis.mean(&tally)?;
    let format = Format::fitting(analysis.scale, [mean]);
    let (bot, games) = (analysis.bot_name(cell.matchup), analysis.games_label(analysis.games(&tally)));
    let mut finding = if analysis.scale == Scale::Rate {
        let (opponent, elo) = (analysis.opponent_name(cell.matchup), mean.map(stats::elo));
        let in_elo = format!(", or {} Elo ({})", Format::ELO.signed(elo.value), Format::ELO.range(elo));
        let in_elo = if elo.width().is_finite() { &in_elo } else { "" };
        format!("{bot} scores {} against {opponent} in {games}{in_elo}.", format.whole(mean))
    } else {
        format!("{bot} scores {} in {} on {games}.", format.whole(mean), analysis.measure())
    };
    let sets = analysis.plan.entries.iter().enumerate();
    for (entry, unseen) in sets.filter_map(|(index, entry)| Some((entry, analysis.unseen(cell, index)?))).take(2) {
        let [low, high] = [unseen.low, unseen.high].map(|bound| format.value(bound));
        finding += &format!(" On unseen {}s like {}, expect {low} to {high}.", analysis.map_noun(), entry.label);
    }
    Some(finding)
}

fn leader(analysis: &Analysis<'_>) -> Option<String> {
    let standings = analysis.standings.first()?;
    let rated = |rank: usize| Some((&analysis.plan.bots[standings.get(rank)?.bot], standings[rank].rating?));
    let ((first, top), (second, next)) = (rated(0)?, rated(1)?);
    let figure = |rating: stats::Rating| {
        let capped = if rating.capped { ", capped" } else { "" };
        format!("{} Elo ({}{capped})", Format::ELO.signed(rating.elo.value), Format::ELO.range(rating.elo))
    };
    let caveat = if top.elo.low > next.elo.high { "" } else { " Their intervals overlap." };
    let field = numbers::counted(standings.len() as u64, "bot");
    Some(format!("Of {field}, {first} rates highest at {}, then {second} at {}.{caveat}", figure(top), figure(next)))
}
