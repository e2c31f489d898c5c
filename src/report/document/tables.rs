//! The tables of a report.

use super::table::{Field, Table, field};
use super::{class, grades, timing};
use crate::numbers;
use crate::report::analysis::{Analysis, Comparison, Subject, SummaryRow, Versus};
use crate::report::labels::{Format, capitalised};
use crate::run::Condition;
use crate::stats::Estimate;

/// Up to this many maps entries get a column each among the results.
const MOST_ENTRY_COLUMNS: usize = 4;
const MOST_CROSSED_BOTS: usize = 16;
const MOST_CROSS_TABLES: usize = 4;
/// With more matchups, a terminal shows a round robin's ratings in place of its results.
const FEW_MATCHUPS: usize = 6;

pub fn all(analysis: &Analysis) -> Vec<Table> {
    let format = analysis.format(analysis.plan.conditions().filter_map(|condition| analysis.pooled_mean(condition)));
    let mut tables = vec![class::table(analysis), ratings(analysis)];
    tables.extend((0..analysis.standings.len().min(MOST_CROSS_TABLES)).map(|point| cross_table(analysis, point)));
    tables.push(results(analysis, format));
    tables.push(expectations(analysis, format));
    for versus in [Versus::FreshSeeds, Versus::BaselinePoint, Versus::FirstBot] {
        tables.extend([true, false].map(|is_overall| comparisons(analysis, versus, is_overall, format)));
    }
    tables.extend([differences_by_entry(analysis), by_entry(analysis, format), timing::table(analysis, |_| true)]);
    if !analysis.grades.is_empty() {
        tables.iter_mut().for_each(|table| table.is_main = false);
        tables.retain(|table| !["verdicts.csv", "expectations.csv"].contains(&table.source));
        tables.splice(..0, grades::tables(analysis));
    }
    tables.retain(|table| !table.rows.is_empty());
    for table in &mut tables {
        table.prune();
        table.relabel(&analysis.results.charts);
    }
    tables
}

pub(super) fn settings(analysis: &Analysis, point: usize) -> Vec<Field> {
    let plan = &*analysis.plan;
    analysis.varying.iter().map(|&key| field(&plan.swept[key], plan.points[point].values[key].to_string())).collect()
}

fn identity(analysis: &Analysis, subject: &Subject) -> Vec<Field> {
    let mut fields = settings(analysis, subject.point);
    fields.push(field(capitalised(analysis.plan.trial.words.bot), subject.bot()));
    fields.push(field("Opponent", subject.opponent().unwrap_or_default()));
    fields
}

fn shown<T>(value: Option<T>, show: impl FnOnce(T) -> String) -> String {
    value.map(show).unwrap_or_default()
}

fn interval(analysis: &Analysis, estimate: Option<Estimate>, format: Format) -> Field {
    let heading = format!("{} interval", numbers::percent(analysis.plan.confidence));
    field(heading, shown(estimate, |estimate| format.range(estimate)))
}

fn games(analysis: &Analysis, count: u64) -> Field {
    field(capitalised(analysis.plan.trial.words.games), numbers::count(count))
}

fn faults(count: u64) -> Field {
    field("Faults", shown(Some(count).filter(|count| *count > 0), numbers::count))
}

/// The games, the mean and its interval.
fn measured(analysis: &Analysis, condition: Condition, row: &SummaryRow, format: Format) -> Vec<Field> {
    vec![
        games(analysis, row.games),
        field(capitalised(&analysis.plan.trial.measure), shown(row.mean, |mean| format.value(mean.value))),
        marked(analysis, &[condition], interval(analysis, row.mean, format)),
    ]
}

/// With a star if any of `conditions` stopped early.
fn marked(analysis: &Analysis, conditions: &[Condition], (heading, range): Field) -> Field {
    let stopped = conditions.iter().any(|condition| analysis.results.stopped(*condition).is_some());
    (heading, range + if stopped { " *" } else { "" })
}

fn stop_note(analysis: &Analysis) -> Option<String> {
    analysis.any_stopped().then(|| "* Stopped early on these results, so the interval is approximate.".into())
}

/// The best point of a sweep; without one, the leader among players who all met the same opponents.
fn is_best(analysis: &Analysis, condition: Condition) -> bool {
    match &analysis.standings[..] {
        [players] if players.len() > 1 && !analysis.is_rated() => {
            players[0].subject.bot == analysis.plan.matchups[condition.matchup].bot && players[1].rank > 1
        }
        _ => analysis.best.contains(&condition),
    }
}

fn results(analysis: &Analysis, format: Format) -> Table {
    let plan = &*analysis.plan;
    let mut table = Table::new("Results", "summary.csv");
    table.is_main = (!analysis.is_rated() || plan.matchups.len() <= FEW_MATCHUPS) && !class::is_class(analysis);
    table.notes.extend(stop_note(analysis));
    for condition in plan.conditions() {
        let row = analysis.pooled_row(condition);
        let mut figures = measured(analysis, condition, &row, format);
        if (2..=MOST_ENTRY_COLUMNS).contains(&plan.entries.len()) {
            figures.extend(plan.entries.iter().enumerate().map(|(index, entry)| {
                field(&entry.label, shown(analysis.entry(condition, index).scores.mean(), |mean| format.value(mean)))
            }));
        }
        let nodes = shown(row.nodes_per_move.filter(|nodes| *nodes > 0.0), |nodes| {
            numbers::fixed(nodes, numbers::decimals(nodes, 2))
        });
        figures.push(field(format!("Nodes/{}", plan.trial.words.turn), nodes));
        figures
            .extend(row.counters.iter().map(|(name, mean)| field(name, shown(*mean, |mean| numbers::fixed(mean, 3)))));
        figures.push(field("Race", if analysis.results.is_dropped(condition) { "dropped" } else { "" }));
        figures.push(faults(row.faults.unwrap_or_default().total()));
        table.add_ranked(identity(analysis, &row.subject), figures, is_best(analysis, condition));
    }
    table
}

fn by_entry(analysis: &Analysis, format: Format) -> Table {
    let (plan, noun) = (&*analysis.plan, analysis.plan.trial.words.map);
    let mut table = Table::new(format!("Results by {noun}"), "summary.csv");
    table.is_main = plan.points.len() == 1 && !analysis.is_rated() && analysis.has_sets();
    if analysis.has_sets() {
        table.notes.push(format!("The unseen interval is for other {noun}s like those of the set."));
    }
    table.notes.extend(stop_note(analysis));
    for (condition, row) in
        plan.conditions().flat_map(|condition| std::iter::repeat(condition).zip(analysis.entry_rows(condition)))
    {
        let mut texts = identity(analysis, &row.subject);
        texts.push(field(capitalised(noun), &row.map));
        let mut figures = measured(analysis, condition, &row, format);
        figures.extend([
            field("Unseen", shown(row.unseen, |unseen| format.range(unseen))),
            field("Elo", shown(row.elo, |elo| Format::PLAIN.signed(elo.value))),
            field("Moving first", shown(row.duel.and_then(|duel| duel.first_win_rate), |rate| format.value(rate))),
            field("Moving second", shown(row.duel.and_then(|duel| duel.second_win_rate), |rate| format.value(rate))),
            field("W/D/L", shown(row.duel, |duel| format!("{}/{}/{}", duel.wins, duel.draws, duel.losses))),
        ]);
        table.add(texts, figures);
    }
    table
}

fn comparisons(analysis: &Analysis, versus: Versus, is_overall: bool, format: Format) -> Table {
    let all = if is_overall { &analysis.overall } else { &analysis.comparisons };
    let of_kind: Vec<&Comparison> = all.iter().filter(|found| found.versus == versus).collect();
    let title = match versus {
        Versus::FreshSeeds => "The best setting on fresh seeds",
        Versus::BaselinePoint => "Differences from the baseline",
        Versus::FirstBot => "Differences between players",
    };
    let mut table = match is_overall {
        true => Table::new(format!("{title}, over all opponents"), "comparisons_overall.csv"),
        false => Table::new(title, "comparisons.csv"),
    };
    table.notes.extend(of_kind.first().map(|first| basis(analysis, first, &of_kind)));
    let distinct = of_kind.iter().filter(|found| !found.is_repeat).count();
    if distinct > 1 {
        table.notes.push(format!("The intervals are corrected for {} comparisons.", numbers::count(distinct as u64)));
    }
    table.notes.extend(stop_note(analysis));
    let gaps = analysis.format(of_kind.iter().map(|found| found.difference));
    // Means on shared starts would be a second figure beside those of the results, where the two have other games too.
    let has_means = versus == Versus::FreshSeeds || !(analysis.any_stopped() || analysis.results.is_partial());
    for found in of_kind {
        let mean = |side: usize| shown(has_means.then_some(found.means[side]), |mean| format.value(mean));
        let figures = vec![
            games(analysis, found.games),
            field(capitalised(&analysis.plan.trial.measure), mean(0)),
            field("Baseline", mean(1)),
            field("Difference", gaps.signed(found.difference.value)),
            marked(analysis, found.pairs.as_flattened(), interval(analysis, Some(found.difference), gaps)),
            field("Verdict", verdict(analysis, found)),
        ];
        let is_best = versus == Versus::BaselinePoint && !analysis.is_tuning() && is_best(analysis, found.pairs[0][0]);
        table.add_ranked(identity(analysis, &found.subject), figures, is_best);
    }
    table
}

/// What `all` are compared with, as the `first` of them is, and how.
fn basis(analysis: &Analysis, first: &Comparison, all: &[&Comparison]) -> String {
    let how = match all.iter().filter(|found| found.is_paired).count() {
        _ if first.versus == Versus::FreshSeeds => "free of selection bias",
        0 => "unpaired, from all the games of each",
        paired if paired == all.len() => "paired on shared starts",
        _ => "paired where the two played the same starts, and else from all the games of each",
    };
    format!("Against {}, {how}.", analysis.baseline_label(first))
}

fn verdict(analysis: &Analysis, found: &Comparison) -> String {
    match found.holds_on_some_maps_only() {
        _ if analysis.all_have_same_games(&found.pairs) => format!("same {}", analysis.plan.trial.words.games),
        true if found.is_better() || found.is_worse() => {
            format!("{} on some {}s", found.verdict(), analysis.plan.trial.words.map)
        }
        true => format!("depends on the {}", analysis.plan.trial.words.map),
        false => found.verdict().into(),
    }
}

/// Of each matchup's best setting, on fresh seeds if it was played on them, or else of each player.
fn differences_by_entry(analysis: &Analysis) -> Table {
    let noun = analysis.plan.trial.words.map;
    let mut table = Table::new(format!("Differences by {noun}"), "comparisons_by_map.csv");
    let has = |versus: &Versus| analysis.compared(*versus).next().is_some();
    let versus = [Versus::FreshSeeds, Versus::BaselinePoint].into_iter().find(has).unwrap_or(Versus::FirstBot);
    let is_shown = |found: &&Comparison| versus != Versus::BaselinePoint || analysis.best.contains(&found.pairs[0][0]);
    for found in analysis.compared(versus).filter(is_shown) {
        let gaps = analysis.format([found.difference]);
        for (label, part) in found.parts() {
            let mut texts = identity(analysis, &part.subject);
            texts.push(field(capitalised(noun), label));
            let difference = field("Difference", gaps.signed(part.difference.value));
            table.add(
                texts,
                vec![difference, interval(analysis, Some(part.difference), gaps), field("Verdict", part.verdict())],
            );
        }
        table.notes = vec![basis(analysis, found, &[found])];
    }
    table
}

fn ratings(analysis: &Analysis) -> Table {
    let mut table = Table::new("Ratings", "ratings.csv");
    table.is_main = true;
    let mut ratings = analysis.standings.iter().flatten().filter_map(|standing| standing.rating);
    if ratings.any(|rating| rating.capped) {
        table.notes.push("† Capped: clean sweeps put the true figure at infinity.".into());
    }
    let (format, is_rated) = (Format::PERCENT, analysis.is_rated());
    for standing in analysis.standings.iter().flatten().filter(|_| is_rated) {
        let mut texts = settings(analysis, standing.subject.point);
        texts.extend([field("Rank", numbers::count(standing.rank)), field("Bot", standing.subject.bot())]);
        let mark = if standing.rating.is_some_and(|rating| rating.capped) { "† " } else { "" };
        let elo = standing.rating.map(|rating| rating.elo);
        let figures = vec![
            field("Elo", shown(elo, |elo| mark.to_owned() + &Format::PLAIN.signed(elo.value))),
            interval(analysis, elo, Format::PLAIN),
            games(analysis, standing.games),
            field("Lead", shown(standing.lead(), |lead| if lead.low > 0.0 { "real" } else { "unclear" }.into())),
            field("Win rate", shown(standing.mean(), |mean| format.value(mean))),
            faults(standing.faults().total()),
        ];
        table.add_ranked(texts, figures, standing.rank == 1);
    }
    table
}

fn cross_table(analysis: &Analysis, point: usize) -> Table {
    let mut table = Table::new(analysis.at_point("Cross table".into(), point), "cross_table.csv");
    let standings = &analysis.standings[point];
    if !analysis.is_rated() || !(3..=MOST_CROSSED_BOTS).contains(&standings.len()) {
        return table;
    }
    table.is_main = analysis.standings.len() == 1;
    table
        .notes
        .push(format!("The {} in percent of each row's bot against the bot of each number.", analysis.measure()));
    let format = Format::PERCENT;
    for ((number, standing), rates) in (1..).zip(standings).zip(analysis.cross_table(point)) {
        let texts = vec![field("No.", numbers::count(number)), field("Bot", standing.subject.bot())];
        let figures =
            (1..).zip(rates).map(|(number, rate)| field(numbers::count(number), shown(rate, |rate| format.bare(rate))));
        table.add(texts, figures.collect());
    }
    table
}

fn expectations(analysis: &Analysis, format: Format) -> Table {
    let mut table = Table::new("Expectations", "expectations.csv");
    table.is_main = !class::is_class(analysis) || analysis.plan.points.len() > 1;
    for judged in &analysis.expectations {
        let mut texts = vec![field("Verdict", judged.verdict.name())];
        texts.extend(identity(analysis, &judged.subject));
        texts.push(field("Expected", analysis.claim_label(judged)));
        texts.push(field("Decided on", judged.map.clone().unwrap_or_default()));
        let mean =
            field(capitalised(&analysis.plan.trial.measure), shown(judged.estimate, |mean| format.value(mean.value)));
        table.add(texts, vec![mean, interval(analysis, judged.estimate, format)]);
    }
    table
}
