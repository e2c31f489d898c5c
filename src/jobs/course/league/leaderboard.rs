//! The leaderboard. It is made from the history alone, which has no map, seed, path or output of a bot.

use super::history::{History, Place, Round};
use crate::report::chart::{Chart, ChartAxis, DataSeries, Spacing};
use crate::report::document::{field, listed};
use crate::report::labels::Format;
use crate::report::plots::Plot;
use crate::report::{Document, Table};
use crate::stats::Estimate;
use crate::{Result, Sort, numbers};

const ROUNDS_PER_TABLE: usize = 12;
const CHARTED_BOTS: usize = 6;

/// Gives the name to show for a bot.
type Naming<'a> = &'a dyn Fn(&str) -> String;

/// The latest round's places with their names. Equals are in the order of those, which tells nothing of the real ones.
fn named<'a>(history: &'a History, name: Naming<'_>) -> Vec<(String, &'a Place)> {
    let mut places: Vec<_> =
        history.rounds.last().iter().flat_map(|round| &round.places).map(|place| (name(&place.bot), place)).collect();
    places.order_by(|(one, first), (other, second)| (first.rank, one).cmp(&(second.rank, other)));
    places
}

/// `3`, or `3=` if it is shared.
fn rank(round: &Round, place: &Place) -> String {
    let is_shared = round.places.iter().filter(|other| other.rank == place.rank).count() > 1;
    format!("{}{}", place.rank, if is_shared { "=" } else { "" })
}

fn movement(earlier: &[Round], place: &Place) -> String {
    match earlier.last().map(|round| round.place_of(&place.bot)) {
        None => String::new(),
        Some(None) if earlier.iter().any(|round| round.place_of(&place.bot).is_some()) => "back".into(),
        Some(None) => "new".into(),
        Some(Some(before)) if before.rank > place.rank => format!("▲ {}", before.rank - place.rank),
        Some(Some(before)) if before.rank < place.rank => format!("▼ {}", place.rank - before.rank),
        Some(Some(_)) => "–".into(),
    }
}

pub fn document(history: &History, title: &str, name: Naming<'_>) -> Document {
    let (round, earlier) = history.rounds.split_last().expect("a round has been played");
    let (places, count) = (named(history, name), history.rounds.len());
    let mut table = Table::new(format!("Round {count}, {}", round.date), "league.csv");
    (table.is_main, table.is_roster) = (true, true);
    table
        .notes
        .push("= marks a tie. Where the lead over the next rank is unclear, more games could turn it round.".into());
    for (name, place) in &places {
        let leads = round.places.iter().filter(|other| other.rank == place.rank).filter_map(|other| other.leads).max();
        let range = if let [Some(value), Some(low), Some(high)] = place.elo {
            Some(Estimate { value, low, high })
        } else {
            None
        };
        let figures = [
            ("Elo".into(), place.elo[0].map(|elo| Format::PLAIN.signed(elo))),
            (format!("{} interval", numbers::percent(round.confidence)), range.map(|range| Format::PLAIN.range(range))),
            ("Lead".into(), leads.map(|is_real| if is_real { "real" } else { "unclear" }.into())),
            ("Win rate".into(), place.win_rate.map(|rate| Format::PERCENT.value(rate))),
            ("Games".into(), Some(numbers::count(place.games))),
            ("Bot of round".into(), place.since.map(|since| since.to_string())),
        ];
        let texts =
            vec![field("Rank", rank(round, place)), field("Change", movement(earlier, place)), field("Bot", name)];
        table.add(texts, figures.into_iter().map(|(heading, cell)| (heading, cell.unwrap_or_default())).collect());
    }
    table.prune();
    let leaders: Vec<_> = places.iter().filter(|(_, place)| place.rank == 1).map(|(name, _)| name.clone()).collect();
    let verb = match leaders.len() {
        1 if places[0].1.leads == Some(true) => "leads",
        1 => "leads, though not yet clearly",
        _ => "share the lead",
    };
    let mut document = Document::titled(title.into());
    document.findings = vec![format!("In round {count}, {} {verb}.", listed(leaders))];
    let mut refused: Vec<_> = round.refused.iter().map(|(bot, why)| (name(bot), why, round.place_of(bot))).collect();
    refused.order_by(|(one, ..), (other, ..)| one.cmp(other));
    let mut refusals = Table::new("Submissions that were refused", "refused.csv");
    (refusals.is_main, refusals.is_roster) = (true, true);
    for (name, why, place) in refused {
        let instead =
            place.and_then(|place| place.since).map_or("nothing".into(), |it| format!("the bot of round {it}"));
        refusals.add(
            vec![field("Bot", name), field("The submission", why), field("In its place plays", instead)],
            Vec::new(),
        );
    }
    document.tables = vec![table, refusals];
    document.tables.retain(|table| !table.rows.is_empty());
    document.method = vec![
        "Each round is played on new starts, in pairs of games with the seats swapped, and is rated on its own. Ratings \
         are on the Elo scale about a mean of 0, so they also move when others improve or join."
            .into(),
        "If a new submission cannot start, or fails at most of its moves, its author's last working bot plays on.".into(),
    ];
    document
}

pub fn page(history: &History, title: &str, name: Naming<'_>) -> Result<String> {
    let (mut document, places) = (document(history, title, name), named(history, name));
    if history.rounds.len() == 1 {
        return document.page(&[], Vec::new());
    }
    let rounds: Vec<(usize, &Round)> = (1..).zip(&history.rounds).collect();
    for (index, part) in rounds.rchunks(ROUNDS_PER_TABLE).enumerate() {
        let mut table =
            Table::new(format!("Ranks in rounds {} to {}", part[0].0, part[part.len() - 1].0), "league.csv");
        table.is_roster = index == 0;
        for (name, Place { bot, .. }) in &places {
            let cell = |round: &Round| round.place_of(bot).map(|place| rank(round, place)).unwrap_or_default();
            table.add(
                vec![field("Bot", name)],
                part.iter().map(|(count, round)| field(count.to_string(), cell(round))).collect(),
            );
        }
        document.tables.push(table);
    }
    let line = |(name, Place { bot, .. }): &(String, &Place)| {
        DataSeries::plain(
            name,
            rounds.iter().filter_map(|(count, round)| Some((*count as f64, round.place_of(bot)?.elo[0]?))),
        )
    };
    let [x, y] = ["Round", "Elo"].map(|title| ChartAxis::new(title, Spacing::Linear));
    let chart = Chart::new("The leaders' ratings by round", x, y, places.iter().take(CHARTED_BOTS).map(line).collect());
    document.page(&[Plot::new("history", chart)], Vec::new())
}
