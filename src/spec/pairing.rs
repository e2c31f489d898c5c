//! Who plays whom.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::Experiment;
use super::roster::BotTables;
use super::tree::TomlTable;
use crate::engine::ProblemInfo;
use crate::{Digest, Params, Result, Sort};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pairing {
    /// Each player has a puzzle to itself.
    Alone,
    /// Each player meets each opponent.
    Gauntlet,
    /// The players meet each other, or this many others each.
    RoundRobin(Option<usize>),
}

/// Indices into the names of an experiment's bots.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Matchup {
    pub bot: usize,
    /// A solver has none.
    pub opponent: Option<usize>,
}

impl Matchup {
    /// The bot, and then any opponent.
    pub fn sides(self) -> impl Iterator<Item = usize> {
        std::iter::once(self.bot).chain(self.opponent)
    }
}

impl Pairing {
    /// `top` has the checked top-level keys of `spec`.
    pub(super) fn read(spec: &TomlTable, top: &Params, problem: &ProblemInfo, bots: &BotTables) -> Result<Self> {
        if !problem.trial.is_pair() {
            let mut two_player_keys = ["opponents", "opponents_each", "starts", "opening_plies"].into_iter();
            return two_player_keys.find(|key| spec.get(key).is_some()).map_or(Ok(Self::Alone), |key| {
                Err(spec
                    .error(key, format!("{} is played alone, so it has no {key}", problem.name))
                    .remedy("remove it; list every solver in players, and they get the same instances"))
            });
        }
        let each = top.get("opponents_each").map(|_| top.count("opponents_each"));
        let example = problem.catalog.bots.first().map_or("random", |kind| kind.name);
        match (&bots.players[..], bots.opponents.is_empty(), each) {
            ([only], true, _) => Err(spec
                .error("players", format!("{only:?} has nobody to play"))
                .remedy(format!("add opponents = [{example:?}], or more players for a round robin"))),
            (_, true, each) => Ok(Self::RoundRobin(each)),
            (_, false, None) => Ok(Self::Gauntlet),
            (_, false, Some(_)) => Err(spec
                .error("opponents_each", "opponents_each thins a round robin, but this spec lists opponents")
                .remedy("remove one of the two keys")),
        }
    }

    pub fn is_round_robin(self) -> bool {
        matches!(self, Self::RoundRobin(_))
    }

    /// About how many matchups it makes.
    pub(super) fn count(self, players: usize, opponents: usize) -> usize {
        match self {
            Self::RoundRobin(each) => players * (players - 1).min(each.unwrap_or(players)) / 2,
            _ => players * opponents.max(1),
        }
    }
}

impl Experiment {
    /// The matchups of each point among the bots that `can_play`. A round robin has each pair once,
    /// the player listed earlier as the bot.
    pub(crate) fn matchups(&self, can_play: impl Fn(&str) -> bool) -> Vec<Matchup> {
        let names = self.bot_names();
        let [players, opponents] = [&self.players, &self.opponents].map(|listed| {
            let playing = listed.iter().filter(|name| can_play(name));
            playing.filter_map(|name| names.iter().position(|known| known == name)).collect::<Vec<_>>()
        });
        let meet = |bot, opponent| Matchup { bot, opponent: Some(opponent) };
        let among_players = |(a, b): (usize, usize)| meet(players[a], players[b]);
        match self.pairing {
            Pairing::Alone => players.iter().map(|&bot| Matchup { bot, opponent: None }).collect(),
            Pairing::Gauntlet => {
                players.iter().flat_map(|&bot| opponents.iter().map(move |&other| meet(bot, other))).collect()
            }
            Pairing::RoundRobin(None) => all_pairs(players.len()).map(among_players).collect(),
            Pairing::RoundRobin(Some(each)) => {
                let names: Vec<&str> = players.iter().map(|&player| names[player].as_str()).collect();
                seeded_pairs(&names, each, self.seed).into_iter().map(among_players).collect()
            }
        }
    }
}

fn all_pairs(count: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..count).flat_map(move |a| (a + 1..count).map(move |b| (a, b)))
}

/// Pairs that give everyone `each` opponents, and a few players more where the numbers do not come
/// out even. They are ranked by hashes of the names, so a late entry changes few of the others' pairs.
fn seeded_pairs(names: &[&str], each: usize, seed: u64) -> BTreeSet<(usize, usize)> {
    let key = Digest::of("opponents").and_number(seed);
    let lots: Vec<Digest> = names.iter().map(|name| key.and(name)).collect();

    // A ring through everyone comes first, since ratings need the players to be connected.
    let mut ring: Vec<usize> = (0..names.len()).collect();
    ring.order_by_key(|&player| lots[player]);
    let neighbours = ring.iter().zip(ring.iter().cycle().skip(1)).filter(|(a, b)| a != b);
    let mut pairs: BTreeSet<_> = neighbours.map(|(&a, &b)| (a.min(b), a.max(b))).collect();
    let mut met = vec![names.len().saturating_sub(1).min(2); names.len()];

    let mut candidates: Vec<_> = all_pairs(names.len()).collect();
    candidates.sort_by_cached_key(|&(a, b)| lots[a].min(lots[b]).and(lots[a].max(lots[b])));
    // First pairs that both players need, then pairs that one needs and the other has room for.
    for (needed_by, most) in [(2, each), (1, each + 1), (1, usize::MAX)] {
        for &(a, b) in &candidates {
            let needing = usize::from(met[a] < each) + usize::from(met[b] < each);
            if needing >= needed_by && met[a].max(met[b]) < most && pairs.insert((a, b)) {
                met[a] += 1;
                met[b] += 1;
            }
        }
    }
    pairs
}

#[cfg(test)]
mod tests {
    use super::*;

    fn class_pairs(size: usize, each: usize) -> BTreeSet<(usize, usize)> {
        let names: Vec<String> = (0..size).map(|student| format!("student{student}")).collect();
        seeded_pairs(&names.iter().map(String::as_str).collect::<Vec<_>>(), each, 7)
    }

    #[test]
    fn everyone_gets_the_asked_number_of_opponents_or_one_more() {
        for (size, each) in [(100, 10), (31, 3), (9, 2), (6, 20), (2, 2)] {
            let pairs = class_pairs(size, each);
            let wanted = each.min(size - 1);
            for player in 0..size {
                let met = pairs.iter().filter(|(a, b)| player == *a || player == *b).count();
                assert!((wanted..=wanted + 1).contains(&met), "{met} opponents among {size}, not {each}");
            }
        }
    }

    #[test]
    fn a_late_entry_keeps_most_pairs_of_the_others() {
        let (before, after) = (class_pairs(100, 10), class_pairs(101, 10));
        assert!(before.intersection(&after).count() * 10 >= before.len() * 9);
    }
}
