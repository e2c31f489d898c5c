//! A review in a few sentences and two tables: why each bot lost, and what to work on.

mod gallery;

use indexmap::IndexSet;

pub(super) use self::gallery::section;
pub use self::gallery::{Figure, Gallery};
use super::table::field;
use super::{Table, listed};
use crate::numbers;
use crate::outside::FAULT_LOG;
use crate::report::analysis::review::finding::Change;
use crate::report::analysis::review::{Advice, Cause, LossCounts, Review};
use crate::report::labels::{capitalised, nonzero};
use crate::report::{csv, mark};
use crate::run::Plan;

const MOST_BOTS: usize = 4;
/// For each bot. The table has every change.
const MOST_ADVICE: usize = 3;
/// How much more time to suggest. The cost of a proof grows quickly with each ply.
const MORE_TIME: u32 = 10;

/// No text in it is escaped.
pub struct ReviewSummary {
    pub findings: Vec<String>,
    pub tables: Vec<Table>,
    /// The game and the ply of the clearest blunder.
    pub clearest: Option<(u64, u32)>,
}

impl ReviewSummary {
    pub fn new(review: &Review, plan: &Plan) -> Self {
        let reviewed: Vec<_> = review.tallies.iter().filter(|tally| tally.reviewed() > 0).collect();
        let mut findings = Vec::new();
        for tally in reviewed.iter().take(MOST_BOTS) {
            findings.push(of_bot(tally, &plan.bots[tally.bot]));
            let advice = tally.advice();
            findings.extend((1..=MOST_ADVICE).zip(&advice).map(|(rank, advice)| advise(rank, advice, tally, plan)));
        }
        if reviewed.len() > MOST_BOTS {
            findings.push("The others are in the tables.".into());
        }
        findings.extend(coverage(&review.tallies));
        let mut tables = vec![causes(&reviewed, plan), changes(&reviewed, plan)];
        tables.retain(|table| !table.rows.is_empty());
        let clearest = review.examples().first().map(|example| (example.loss.number, example.mistake.ply));
        Self { findings, tables, clearest }
    }
}

fn share(part: u64, whole: u64) -> String {
    // Rounding must not turn some into none or all.
    let percent = (100.0 * part as f64 / whole as f64).round();
    format!("{}%", if part == 0 || part == whole { percent } else { percent.clamp(1.0, 99.0) })
}

fn of_bot(tally: &LossCounts, name: &str) -> String {
    let causes = [
        (tally.count(Cause::Blunder), "by a blunder"),
        (tally.count(Cause::Fault), "by a fault"),
        (tally.count(Cause::LostStart), "from the start"),
        (tally.by_chance, "to the luck of a trap"),
        (tally.count(Cause::Unknown) - tally.by_chance, "for no reason that was found"),
    ];
    let parts = listed(nonzero(causes));
    let mut sentences = vec![format!("{name} lost {}: {parts}.", numbers::counted(tally.reviewed(), "reviewed game"))];
    if tally.with_faults > 0 {
        let games = numbers::count(tally.with_faults);
        sentences.push(format!(
            "In {games} it was late, crashed or made an illegal move: mend that first (see {FAULT_LOG})."
        ));
    }
    if tally.count(Cause::LostStart) > tally.count(Cause::Blunder).max(tally.reviewed() / 2) {
        sentences.push("Against perfect play no move saves a lost start, so look at the maps and starts too.".into());
    }
    sentences.join(" ")
}

fn advise(rank: usize, advice: &Advice, tally: &LossCounts, plan: &Plan) -> String {
    let (name, total) = (&plan.bots[tally.bot], advice.total());
    let mut text = format!("Advice {rank} for {name}: {}", mark::advice(advice.change));
    text.extend(setting(advice.change).map(|setting| format!(" (in a built-in search, {setting})")));
    let all = numbers::count(tally.reviewed());
    let gain = if matches!(advice.change, Change::Mirror | Change::Fill) { "won" } else { "avoided the blunder in" };
    text += &format!(". That would have {gain} {} of its {all} lost games", numbers::count(total));
    if advice.change == Change::Mirror {
        let place = |(&(entry, seat), &losses): (&(usize, u8), &u64)| {
            format!("{} as player {seat} on {}", numbers::count(losses), plan.entries[entry].label)
        };
        let places = listed(advice.losses.iter().map(place));
        text += &format!(": {places}. There it came to a position that mirroring wins");
    }
    text + "."
}

/// The same change to a built-in search.
fn setting(change: Change) -> Option<String> {
    Some(match change {
        Change::SafeMoves => return None,
        Change::Mirror => "mirror = true".into(),
        Change::Fill => "endgame = true".into(),
        Change::Armor | Change::Speed => "eval = \"weighted\" with w_powerups = 1".into(),
        Change::Territory => "eval = \"voronoi\"".into(),
        Change::Depth(plies) => format!("depth = {plies} with eval = \"voronoi\""),
        Change::Edges | Change::Chambers => format!("eval = {:?}", change.name()),
    })
}

/// How much of the run is reviewed, and how much of that proven.
fn coverage(tallies: &[LossCounts]) -> Vec<String> {
    let sum = |figure: fn(&LossCounts) -> u64| tallies.iter().map(figure).sum::<u64>();
    let (losses, reviewed, proven) = (sum(|tally| tally.losses), sum(LossCounts::reviewed), sum(|tally| tally.proven));
    if losses == 0 {
        return vec!["No game was lost, so there is nothing to review. With --bot you can review an opponent.".into()];
    }
    let mut sentences = Vec::new();
    if reviewed > 0 {
        let mut sentence = format!("The cause is proven for {} of the reviewed games.", share(proven, reviewed));
        if proven < reviewed {
            sentence += " For the others it is an estimate.";
        }
        if let Some(time) = tallies.iter().map(|tally| tally.out_of_time.1).max().filter(|time| !time.is_zero()) {
            let more = humantime::format_duration(time.saturating_mul(MORE_TIME)).to_string().replace(' ', "");
            let games = numbers::count(sum(|tally| tally.out_of_time.0));
            sentence += &format!(" With --time {more}, lab review tries again on the {games} that ran out of time.");
        }
        sentences.push(sentence);
    }
    if reviewed < losses {
        let (left, all) = (numbers::count(losses - reviewed), numbers::counted(losses, "lost game"));
        sentences.push(format!("lab review has yet to examine {left} of the {all}."));
    }
    sentences
}

fn causes(tallies: &[&LossCounts], plan: &Plan) -> Table {
    let mut table = Table::new("Losses by cause", csv::REVIEW);
    table.notes.push("A blunder is the last move that turned a won position into a lost one.".into());
    for tally in tallies {
        let counts = [
            ("Blunder", tally.count(Cause::Blunder)),
            ("Lost start", tally.count(Cause::LostStart)),
            ("Fault", tally.count(Cause::Fault)),
            ("Unknown", tally.count(Cause::Unknown)),
            ("Proven", tally.proven),
        ];
        let shares = counts.map(|(heading, count)| field(heading, share(count, tally.reviewed())));
        let losses = field("Losses", numbers::count(tally.reviewed()));
        table.add(vec![field("Bot", &plan.bots[tally.bot])], [losses].into_iter().chain(shares).collect());
    }
    table
}

fn changes(tallies: &[&LossCounts], plan: &Plan) -> Table {
    let mut table = Table::new("Losses that a change would have avoided", csv::CHANGES);
    table.notes.push("Each loss counts once, under the smallest change that would have avoided it. In the order of the advice, one that \
 takes a larger search (over 3 plies, edges or chambers) counts a third, as that game is then still to be won.".into());
    let all: Vec<_> = tallies.iter().map(|tally| tally.advice()).collect();
    let names: IndexSet<_> = all.iter().flatten().map(|advice| advice.change.name()).collect();
    for (tally, advice) in tallies.iter().zip(&all).filter(|(_, advice)| !advice.is_empty()) {
        for (place @ (entry, seat), losses) in &tally.by_place {
            let avoided = names.iter().map(|&name| {
                let found = advice.iter().find(|advice| advice.change.name() == name);
                let losses = found.and_then(|advice| advice.losses.get(place)).copied().unwrap_or(0);
                field(capitalised(&name.replace('_', " ")), numbers::count(losses))
            });
            let (bot, map) = (&plan.bots[tally.bot], &plan.entries[*entry].label);
            let texts = vec![field("Bot", bot), field("Map", map), field("Seat", seat.to_string())];
            table.add(texts, [field("Losses", numbers::count(*losses))].into_iter().chain(avoided).collect());
        }
    }
    table
}
