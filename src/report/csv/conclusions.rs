//! The CSV files of comparisons, ratings, expectations and each bot's verdict.

use std::io;

use super::{Row, Rows, estimate, faults, number, text, whole};
use crate::report::analysis::{Analysis, Standing, Verdict};
use crate::report::labels;
use crate::spec::POOLED;

const ELO: [&str; 3] = ["elo", "elo_low", "elo_high"];

pub fn comparisons(analysis: &Analysis<'_>, rows: &mut Rows<'_>) -> io::Result<()> {
    analysis.comparisons.iter().try_for_each(|comparison| {
        let cell = comparison.cell;
        let mut row = vec![
            ("bot", text(analysis.bot_name(cell.matchup))),
            ("opponent", text(analysis.opponent_name(cell.matchup))),
            ("kind", comparison.versus.name().into()),
            ("baseline", text(&analysis.baseline_label(comparison))),
            ("games", whole(comparison.contrasts.count() * analysis.plan.games_per_trial())),
            ("mean_score", number(comparison.means[0])),
            ("baseline_score", number(comparison.means[1])),
        ];
        row.extend(estimate(["difference", "ci_low", "ci_high"], Some(comparison.difference)));
        row.extend([("confidence", number(comparison.confidence)), ("verdict", comparison.verdict().into())]);
        rows.add(cell.point, row)
    })
}

pub fn ratings(analysis: &Analysis<'_>, rows: &mut Rows<'_>) -> io::Result<()> {
    for (point, standings) in analysis.standings.iter().enumerate() {
        for (rank, standing) in (1..).zip(standings) {
            let mut row = vec![("bot", text(&analysis.plan.bots[standing.bot]))];
            row.extend(placing(analysis, Some((rank, standing))));
            rows.add(point, row)?;
        }
    }
    Ok(())
}

fn placing(analysis: &Analysis<'_>, place: Option<(u64, &Standing)>) -> Row<'static> {
    let (rank, standing) = place.filter(|(_, standing)| standing.games > 0).unzip();
    let rating = standing.and_then(|standing| standing.rating);
    let mut row = vec![("rank", whole(rank))];
    row.extend(estimate(ELO, rating.map(|rating| rating.elo)));
    row.extend([
        ("capped", rating.map(|rating| rating.capped.to_string()).unwrap_or_default()),
        ("games", whole(standing.map_or(0, |standing| standing.games))),
        (
            if analysis.plan.puzzle.is_some() { "mean_score" } else { "win_rate" },
            number(standing.and_then(Standing::mean)),
        ),
    ]);
    row
}

/// The columns keep the order of the spec, so that they hold for every point.
pub fn cross_table(analysis: &Analysis<'_>, rows: &mut Rows<'_>) -> io::Result<()> {
    let bots = &analysis.plan.bots;
    for (point, standings) in analysis.standings.iter().enumerate() {
        for (standing, rates) in standings.iter().zip(analysis.cross_table(point)) {
            let mut cells: Vec<_> = standings.iter().map(|rival| rival.bot).zip(rates).collect();
            cells.sort_by_key(|(rival, _)| *rival);
            let cells = cells.into_iter().map(|(rival, rate)| (bots[rival].as_str(), number(rate)));
            rows.add(point, std::iter::once(("bot", text(&bots[standing.bot]))).chain(cells).collect())?;
        }
    }
    Ok(())
}

pub fn expectations(analysis: &Analysis<'_>, rows: &mut Rows<'_>) -> io::Result<()> {
    let plan = analysis.plan;
    analysis.judgements.iter().try_for_each(|judgement| {
        let mut row = vec![
            ("bot", text(&plan.bots[judgement.bot])),
            ("opponent", text(judgement.opponent.map_or("", |opponent| &plan.bots[opponent]))),
            ("expectation", analysis.claim_label(&plan.expectations[judgement.claim])),
            ("verdict", judgement.verdict.name().into()),
            ("map", text(judgement.map.map_or(POOLED, |series| &plan.map(series).name))),
        ];
        row.extend(estimate(["mean_score", "ci_low", "ci_high"], judgement.estimate));
        rows.add(judgement.point, row)
    })
}

pub fn has_verdicts(analysis: &Analysis<'_>) -> bool {
    let worth_it = |players: usize| players > 1 || !analysis.plan.set_aside.is_empty() || analysis.verdict().is_some();
    analysis.standings.first().is_some_and(|players| worth_it(players.len()))
}

pub fn verdicts(analysis: &Analysis<'_>, rows: &mut Rows<'_>) -> io::Result<()> {
    let mut add = |point: usize, bot: &str, (verdict, reason): (&str, String), place: Option<(u64, &Standing)>| {
        let reason = reason.split_whitespace().collect::<Vec<_>>().join(" ");
        let mut row = vec![("bot", text(bot)), ("verdict", verdict.into()), ("reason", text(&reason))];
        row.extend(placing(analysis, place));
        row.extend(faults(place.map(|(_, standing)| standing.work.faults)));
        rows.add(point, row)
    };
    for (point, standings) in analysis.standings.iter().enumerate() {
        for (rank, standing) in (1..).zip(standings) {
            add(point, &analysis.plan.bots[standing.bot], verdict(analysis, point, standing), Some((rank, standing)))?;
        }
        for (bot, reason) in &analysis.plan.set_aside {
            add(point, bot, ("set_aside", reason.clone()), None)?;
        }
    }
    Ok(())
}

/// The worst verdict on the bot with the claims that got it, or else whether it made faults.
fn verdict(analysis: &Analysis<'_>, point: usize, standing: &Standing) -> (&'static str, String) {
    let plan = analysis.plan;
    let own = || analysis.judgements.iter().filter(|judged| judged.point == point && judged.bot == standing.bot);
    let Some(worst) = own().map(|judged| judged.verdict).max() else {
        return (if standing.work.fault_count() > 0 { "faults" } else { "ok" }, String::new());
    };
    let unmet = own().filter(|judged| judged.verdict == worst && worst != Verdict::Pass).map(|judged| {
        let opponent = judged.opponent.map_or("", |opponent| &plan.bots[opponent]);
        labels::against(&analysis.claim_label(&plan.expectations[judged.claim]), opponent)
    });
    (worst.name(), unmet.collect::<Vec<_>>().join("; "))
}
