//! The tables of a report.

use super::table::{Field, Table, field};
use crate::base::numbers;
use crate::report::analysis::{Analysis, Comparison, Tally, Versus};
use crate::report::labels::{Format, capitalised};
use crate::run::Cell;
use crate::stats::{self, Estimate, Scale};

/// Up to this many maps entries get a column each among the results.
const MOST_ENTRY_COLUMNS: usize = 4;
const MOST_CROSSED_BOTS: usize = 16;
const MOST_CROSS_TABLES: usize = 4;
/// With more matchups, a terminal shows a round robin's ratings in place of its results.
const FEW_MATCHUPS: usize = 6;

pub fn all(analysis: &Analysis<'_>) -> Vec<Table> {
    let format =
        Format::fitting(analysis.scale, analysis.plan.cells().filter_map(|cell| analysis.mean(&analysis.pooled(cell))));
    let mut tables = vec![ratings(analysis)];
    tables.extend((0..analysis.standings.len().min(MOST_CROSS_TABLES)).map(|point| cross_table(analysis, point)));
    tables.push(results(analysis, format));
    tables.push(expectations(analysis, format));
    tables.extend(
        [Versus::FreshSeeds, Versus::BaselinePoint, Versus::FirstBot].map(|kind| comparisons(analysis, kind, format)),
    );
    tables.extend([by_entry(analysis, format), set_aside(analysis)]);
    tables.retain(|table| !table.rows.is_empty());
    tables.iter_mut().for_each(Table::prune);
    tables
}

fn settings(analysis: &Analysis<'_>, point: usize) -> Vec<Field> {
    let plan = analysis.plan;
    analysis.varying.iter().map(|&key| field(&plan.swept[key], plan.points[point].values[key].to_string())).collect()
}

fn sides(analysis: &Analysis<'_>, bot: &str, opponent: &str) -> [Field; 2] {
    [field(if analysis.scale == Scale::Rate { "Bot" } else { "Solver" }, bot), field("Opponent", opponent)]
}

fn identity(analysis: &Analysis<'_>, cell: Cell) -> Vec<Field> {
    let mut fields = settings(analysis, cell.point);
    fields.extend(sides(analysis, analysis.bot_name(cell.matchup), analysis.opponent_name(cell.matchup)));
    fields
}

fn shown<T>(value: Option<T>, show: impl FnOnce(T) -> String) -> String {
    value.map(show).unwrap_or_default()
}

fn interval(analysis: &Analysis<'_>, estimate: Option<Estimate>, format: Format) -> Field {
    let heading = format!("{} interval", numbers::percent(analysis.plan.confidence));
    field(heading, shown(estimate, |estimate| format.range(estimate)))
}

fn games(analysis: &Analysis<'_>, count: u64) -> Field {
    field(capitalised(analysis.plan.unit()), numbers::count(count))
}

fn faults(count: u64) -> Field {
    field("Faults", shown(Some(count).filter(|count| *count > 0), numbers::count))
}

/// The games, the mean and its interval.
fn outcome(analysis: &Analysis<'_>, cell: Cell, tally: &Tally, format: Format) -> Vec<Field> {
    let mean = analysis.mean(tally);
    vec![
        games(analysis, analysis.games(tally)),
        field(capitalised(&analysis.measure()), shown(mean, |mean| format.value(mean.value))),
        marked(analysis, &[cell], interval(analysis, mean, format)),
    ]
}

/// With a star if any of `cells` stopped early.
fn marked(analysis: &Analysis<'_>, cells: &[Cell], (heading, range): Field) -> Field {
    let stopped = cells.iter().any(|cell| analysis.results.stopped(*cell).is_some());
    (heading, range + if stopped { " *" } else { "" })
}

fn stop_note(analysis: &Analysis<'_>) -> Option<String> {
    analysis.any_stopped().then(|| "* Stopped early on these results, so the interval is approximate.".into())
}

fn results(analysis: &Analysis<'_>, format: Format) -> Table {
    let plan = analysis.plan;
    let mut table = Table::new("Results", "summary.csv");
    table.is_main = !analysis.is_rated() || plan.matchups.len() <= FEW_MATCHUPS;
    table.notes.extend(stop_note(analysis));
    for cell in plan.cells() {
        let tally = analysis.pooled(cell);
        let mut figures = outcome(analysis, cell, &tally, format);
        if (2..=MOST_ENTRY_COLUMNS).contains(&plan.entries.len()) {
            figures.extend(plan.entries.iter().enumerate().map(|(index, entry)| {
                field(&entry.label, shown(analysis.entry(cell, index).scores.mean(), |mean| format.value(mean)))
            }));
        }
        let nodes = tally.details.bot.nodes_per_move().filter(|nodes| *nodes > 0.0);
        let heading = if analysis.scale == Scale::Rate { "Nodes/move" } else { "Nodes" };
        figures.push(field(heading, shown(nodes, |nodes| numbers::fixed(nodes, numbers::decimals(nodes, 2)))));
        figures.extend(plan.counters.iter().enumerate().map(|(index, name)| {
            field(name, shown(tally.details.mean_counter(index), |mean| numbers::fixed(mean, 3)))
        }));
        figures.push(faults(tally.details.bot.fault_count()));
        table.add(identity(analysis, cell), figures);
    }
    table
}

fn by_entry(analysis: &Analysis<'_>, format: Format) -> Table {
    let (plan, noun) = (analysis.plan, analysis.map_noun());
    let mut table = Table::new(format!("Results by {noun}"), "summary.csv");
    table.is_main = plan.points.len() == 1 && !analysis.is_rated() && analysis.has_sets();
    if analysis.has_sets() {
        table.notes.push(format!("The unseen interval is for other {noun}s like those of the set."));
    }
    table.notes.extend(stop_note(analysis));
    let is_game = analysis.scale == Scale::Rate;
    for (cell, (index, entry)) in
        plan.cells().flat_map(|cell| std::iter::repeat(cell).zip(plan.entries.iter().enumerate()))
    {
        let tally = analysis.entry(cell, index);
        let mut texts = identity(analysis, cell);
        texts.push(field(if is_game { "Map" } else { "Entry" }, &entry.label));
        let mut figures = outcome(analysis, cell, &tally, format);
        let (details, rate) = (tally.known_details().filter(|_| is_game), tally.scores.mean().filter(|_| is_game));
        figures.extend([
            field("Unseen", shown(analysis.unseen(cell, index), |unseen| format.range(unseen))),
            field("Elo", shown(rate, |rate| Format::ELO.signed(stats::elo(rate)))),
            field("W/D/L", shown(details, |details| [2, 1, 0].map(|at| details.outcomes[at].to_string()).join("/"))),
        ]);
        table.add(texts, figures);
    }
    table
}

fn comparisons(analysis: &Analysis<'_>, versus: Versus, format: Format) -> Table {
    let of_kind: Vec<&Comparison> = analysis.comparisons.iter().filter(|found| found.versus == versus).collect();
    let baseline = analysis.point_label(analysis.plan.baseline);
    let (title, note) = match versus {
        Versus::FreshSeeds => ("The best point on fresh seeds", format!("Against {baseline}, free of selection bias.")),
        Versus::BaselinePoint => ("Differences from the baseline", format!("Against {baseline}, on shared starts.")),
        Versus::FirstBot => ("Differences between players", "Against the first player, on shared starts.".into()),
    };
    let mut table = Table::new(title, "comparisons.csv");
    table.notes.push(note);
    if of_kind.len() > 1 {
        table
            .notes
            .push(format!("The intervals are corrected for {} comparisons.", numbers::count(of_kind.len() as u64)));
    }
    table.notes.extend(stop_note(analysis));
    let gaps = Format::fitting(analysis.scale, of_kind.iter().map(|found| found.difference));
    for found in of_kind {
        let figures = vec![
            games(analysis, found.contrasts.count() * analysis.plan.games_per_trial()),
            field(capitalised(&analysis.measure()), format.value(found.means[0])),
            field("Baseline", format.value(found.means[1])),
            field("Difference", gaps.signed(found.difference.value)),
            marked(analysis, &[found.cell, found.baseline], interval(analysis, Some(found.difference), gaps)),
            field("Verdict", found.verdict()),
        ];
        table.add(identity(analysis, found.cell), figures);
    }
    table
}

fn ratings(analysis: &Analysis<'_>) -> Table {
    let mut table = Table::new("Ratings", "ratings.csv");
    table.is_main = true;
    let mut ratings = analysis.standings.iter().flatten().filter_map(|standing| standing.rating);
    if ratings.any(|rating| rating.capped) {
        table.notes.push("† Capped: clean sweeps put the true figure at infinity.".into());
    }
    let format = Format::fitting(Scale::Rate, []);
    for (point, standings) in analysis.standings.iter().enumerate().filter(|_| analysis.is_rated()) {
        for (rank, standing) in (1..).zip(standings) {
            let mut texts = settings(analysis, point);
            texts.extend([field("Rank", numbers::count(rank)), field("Bot", &analysis.plan.bots[standing.bot])]);
            let mark = if standing.rating.is_some_and(|rating| rating.capped) { "† " } else { "" };
            let elo = standing.rating.map(|rating| rating.elo);
            let figures = vec![
                field("Elo", shown(elo, |elo| mark.to_owned() + &Format::ELO.signed(elo.value))),
                interval(analysis, elo, Format::ELO),
                games(analysis, standing.games),
                field("Win rate", shown(standing.mean(), |mean| format.value(mean))),
                faults(standing.work.fault_count()),
            ];
            table.add(texts, figures);
        }
    }
    table
}

fn cross_table(analysis: &Analysis<'_>, point: usize) -> Table {
    let mut table = Table::new(analysis.at_point("Cross table".into(), point), "cross_table.csv");
    let standings = &analysis.standings[point];
    if !analysis.is_rated() || !(3..=MOST_CROSSED_BOTS).contains(&standings.len()) {
        return table;
    }
    table.is_main = analysis.standings.len() == 1;
    table.notes.push("The win rate in percent of each row's bot against the bot of each rank.".into());
    let format = Format::fitting(Scale::Rate, []);
    for ((rank, standing), rates) in (1..).zip(standings).zip(analysis.cross_table(point)) {
        let texts = vec![field("Rank", numbers::count(rank)), field("Bot", &analysis.plan.bots[standing.bot])];
        let figures =
            (1..).zip(rates).map(|(rank, rate)| field(numbers::count(rank), shown(rate, |rate| format.bare(rate))));
        table.add(texts, figures.collect());
    }
    table
}

fn expectations(analysis: &Analysis<'_>, format: Format) -> Table {
    let plan = analysis.plan;
    let mut table = Table::new("Expectations", "expectations.csv");
    table.is_main = true;
    for judged in &analysis.judgements {
        let mut texts = vec![field("Verdict", judged.verdict.name())];
        texts.extend(settings(analysis, judged.point));
        texts.extend(sides(analysis, &plan.bots[judged.bot], judged.opponent.map_or("", |bot| &plan.bots[bot])));
        texts.push(field("Expected", analysis.claim_label(&plan.expectations[judged.claim])));
        texts.push(field("Decided on", judged.map.map_or("", |series| &plan.map(series).name)));
        let mean = field(capitalised(&analysis.measure()), shown(judged.estimate, |mean| format.value(mean.value)));
        table.add(texts, vec![mean, interval(analysis, judged.estimate, format)]);
    }
    table
}

fn set_aside(analysis: &Analysis<'_>) -> Table {
    let mut table = Table::new("Set aside", "verdicts.csv");
    for (bot, reason) in &analysis.plan.set_aside {
        table.add(vec![field("Bot", bot), field("Reason", reason)], Vec::new());
    }
    table
}
