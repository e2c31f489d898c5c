//! The CSV files of comparisons, ratings, expectations and each bot's verdict.

use std::io;

use super::{Row, Rows, estimate, faults, number, sides, text, whole};
use crate::Sort;
use crate::report::analysis::{Analysis, Comparison, ExpectationResult, Standing, Verdict, Versus};
use crate::report::labels;
use crate::spec::POOLED;

pub fn comparisons(analysis: &Analysis, all: &[Comparison], rows: &mut Rows<'_>) -> io::Result<()> {
    all.iter().try_for_each(|found| {
        let mut row = comparison(analysis, found);
        row.push(("holds_on_some_maps_only", found.holds_on_some_maps_only().to_string()));
        row.push(("paired", found.is_paired.to_string()));
        rows.add(found.subject.point, row)
    })
}

pub fn comparisons_by_map(analysis: &Analysis, rows: &mut Rows<'_>) -> io::Result<()> {
    analysis.comparisons.iter().flat_map(Comparison::parts).try_for_each(|(label, part)| {
        let mut row = comparison(analysis, part);
        row.insert(2, ("map", text(label)));
        rows.add(part.subject.point, row)
    })
}

/// As the spec has it: `mine.model = q with mine.alpha = 0`, or the first player.
fn baseline(analysis: &Analysis, found: &Comparison) -> String {
    if found.versus == Versus::FirstBot {
        return found.baseline.bot().into();
    }
    let (keys, values) = (&analysis.plan.swept, &analysis.plan.points[found.baseline.point].values);
    labels::first_and_others(analysis.varying.iter().map(|&key| format!("{} = {}", keys[key], values[key])), "with")
}

fn claim(analysis: &Analysis, result: &ExpectationResult) -> String {
    analysis.claim_text(&analysis.plan.expectations[result.claim], str::to_owned)
}

fn comparison(analysis: &Analysis, found: &Comparison) -> Row<'static> {
    let mut row = sides(&found.subject);
    row.extend([
        ("kind", found.versus.name().into()),
        ("baseline", text(&baseline(analysis, found))),
        ("games", whole(found.games)),
        ("mean_score", number(found.means[0])),
        ("baseline_score", number(found.means[1])),
    ]);
    row.extend(estimate(["difference", "ci_low", "ci_high"], Some(found.difference)));
    row.extend([("confidence", number(found.confidence)), ("verdict", found.verdict().into())]);
    row
}

pub fn ratings(analysis: &Analysis, rows: &mut Rows<'_>) -> io::Result<()> {
    analysis.standings.iter().flatten().try_for_each(|standing| {
        let mut row = vec![("bot", text(standing.subject.bot()))];
        row.extend(placing(analysis, Some(standing)));
        row.extend(estimate(["lead", "lead_low", "lead_high"], standing.lead()));
        rows.add(standing.subject.point, row)
    })
}

fn placing(analysis: &Analysis, standing: Option<&Standing>) -> Row<'static> {
    let standing = standing.filter(|standing| standing.games > 0);
    let rating = standing.and_then(|standing| standing.rating);
    let mut row = vec![("rank", whole(standing.map(|standing| standing.rank)))];
    row.extend(estimate(["elo", "elo_low", "elo_high"], rating.map(|rating| rating.elo)));
    row.extend([
        ("capped", rating.map(|rating| rating.capped.to_string()).unwrap_or_default()),
        ("games", whole(standing.map_or(0, |standing| standing.games))),
        (analysis.style().mean_column, number(standing.and_then(Standing::mean))),
    ]);
    row
}

/// Rows and columns are in the order of the first point's standings, so that the diagonal is empty at every point.
pub fn cross_table(analysis: &Analysis, rows: &mut Rows<'_>) -> io::Result<()> {
    let plan = &analysis.plan;
    let is_column = |name: &String| ["bot", super::STATUS].contains(&&**name) || plan.swept.contains(name);
    // A bot may be called like another column. It then gets a heading that no bot has.
    let heading = |bot: &String| {
        let mut names = std::iter::successors(Some(bot.clone()), |name| Some(format!("against {name}")));
        names.find(|name| !is_column(name) && (name == bot || !plan.bots.contains(name))).unwrap_or_default()
    };
    let (bots, headings) = (&plan.bots, plan.bots.iter().map(heading).collect::<Vec<_>>());
    let place = |bot: usize| analysis.standings[0].iter().position(|standing| standing.subject.bot == bot);
    let places: Vec<_> = (0..bots.len()).map(place).collect();
    for (point, standings) in analysis.standings.iter().enumerate() {
        let mut table: Vec<_> = standings.iter().zip(analysis.cross_table(point)).collect();
        table.order_by_key(|(standing, _)| places[standing.subject.bot]);
        for (standing, rates) in table {
            let mut cells: Vec<_> = standings.iter().map(|rival| rival.subject.bot).zip(rates).collect();
            cells.order_by_key(|(rival, _)| places[*rival]);
            let cells = cells.into_iter().map(|(rival, rate)| (headings[rival].as_str(), number(rate)));
            rows.add(point, std::iter::once(("bot", text(&bots[standing.subject.bot]))).chain(cells).collect())?;
        }
    }
    Ok(())
}

pub fn expectations(analysis: &Analysis, rows: &mut Rows<'_>) -> io::Result<()> {
    analysis.expectations.iter().try_for_each(|result| {
        let mut row = sides(&result.subject);
        row.extend([
            ("expectation", claim(analysis, result)),
            ("verdict", result.verdict.name().into()),
            ("map", text(result.map.as_deref().unwrap_or(POOLED))),
        ]);
        row.extend(estimate(["mean_score", "ci_low", "ci_high"], result.estimate));
        rows.add(result.subject.point, row)
    })
}

pub fn has_verdicts(analysis: &Analysis) -> bool {
    let worth_it = |players: usize| players > 1 || !analysis.plan.set_aside.is_empty() || analysis.verdict().is_some();
    analysis.standings.first().is_some_and(|players| worth_it(players.len()))
}

pub fn verdicts(analysis: &Analysis, rows: &mut Rows<'_>) -> io::Result<()> {
    let mut add = |point: usize, bot: &str, (verdict, reason): (&str, String), place: Option<&Standing>| {
        let reason = reason.split_whitespace().collect::<Vec<_>>().join(" ");
        let mut row = vec![("bot", text(bot)), ("verdict", verdict.into()), ("reason", text(&reason))];
        row.extend(placing(analysis, place));
        row.extend(faults(place.map(Standing::faults)));
        rows.add(point, row)
    };
    for (point, standings) in analysis.standings.iter().enumerate() {
        for standing in standings {
            add(point, standing.subject.bot(), verdict(analysis, standing), Some(standing))?;
        }
        for (bot, reason) in &analysis.plan.set_aside {
            add(point, bot, ("set_aside", reason.clone()), None)?;
        }
    }
    Ok(())
}

/// The worst verdict on the bot with the claims that got it, or else whether it made faults.
pub fn verdict(analysis: &Analysis, standing: &Standing) -> (&'static str, String) {
    let own = || analysis.expectations.iter().filter(|judged| judged.subject.is(&standing.subject));
    let Some(worst) = own().map(|judged| judged.verdict).max() else {
        return (if standing.faults().total() > 0 { "faults" } else { "ok" }, String::new());
    };
    let unmet = own()
        .filter(|judged| judged.verdict == worst && worst != Verdict::Pass)
        .map(|judged| labels::against(&claim(analysis, judged), judged.subject.opponent()));
    (worst.name(), unmet.collect::<Vec<_>>().join("; "))
}
