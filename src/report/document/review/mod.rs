//! A review in a few sentences and two tables: why each bot lost, and what to work on.

mod gallery;

pub(super) use self::gallery::section;
use super::table::field;
use super::{Table, limited, listed};
use crate::numbers;
use crate::outside::FAULT_LOG;
use crate::report::analysis::review::{Cause, LossCounts, Review};
use crate::report::csv;
use crate::report::labels::nonzero;
use crate::run::Plan;

const MOST_BOTS: usize = 4;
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
        let mut findings =
            limited(reviewed.iter().map(|tally| of_bot(tally, &plan.bots[tally.bot])), MOST_BOTS, "the tables");
        findings.extend(coverage(&review.tallies));
        let mut tables = vec![causes(&reviewed, plan), blunders(&reviewed, plan)];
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
    sentences.extend(advice(tally));
    sentences.join(" ")
}

fn advice(tally: &LossCounts) -> Option<String> {
    let blunders = tally.count(Cause::Blunder);
    if tally.count(Cause::LostStart) > blunders.max(tally.reviewed() / 2) {
        return Some("No move saves a lost start, so look at the maps and starts before you change the bot.".into());
    }
    let kinds = [
        (
            tally.separated,
            "came after the players were separated: work on filling its own room, leaving no cell behind",
        ),
        (
            tally.in_contact,
            "came while the players could still meet: search deeper, or judge better who reaches which cells first",
        ),
        (tally.crashes, "were crashes although it had a safe move: check how it finds the safe moves"),
    ];
    let (count, advice) = kinds.into_iter().max_by_key(|(count, _)| *count).filter(|_| blunders > 0)?;
    Some(format!("{} of its blunders {advice}.", share(count, blunders)))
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
        add_shares(&mut table, &plan.bots[tally.bot], ("Losses", tally.reviewed()), &counts);
    }
    table
}

fn blunders(tallies: &[&LossCounts], plan: &Plan) -> Table {
    let mut table = Table::new("When the blunders came", csv::REVIEW);
    table.notes.push("Early, middle and late are thirds of the game. In contact, the players can still meet.".into());
    for tally in tallies.iter().filter(|tally| tally.count(Cause::Blunder) > 0) {
        let [early, middle, late] = tally.by_third;
        let counts = [
            ("Early", early),
            ("Middle", middle),
            ("Late", late),
            ("In contact", tally.in_contact),
            ("Separated", tally.separated),
            ("Crash", tally.crashes),
        ];
        add_shares(&mut table, &plan.bots[tally.bot], ("Blunders", tally.count(Cause::Blunder)), &counts);
    }
    table
}

fn add_shares(table: &mut Table, bot: &str, (heading, whole): (&str, u64), counts: &[(&str, u64)]) {
    let shares = counts.iter().map(|&(heading, count)| field(heading, share(count, whole)));
    table.add(vec![field("Bot", bot)], [field(heading, numbers::count(whole))].into_iter().chain(shares).collect());
}
