//! Who plays whom.

use std::collections::BTreeSet;

use super::{Experiment, Matchup};
use crate::base::digest::Digest;

impl Experiment {
    pub fn is_round_robin(&self) -> bool {
        !self.is_puzzle && self.opponents.is_empty()
    }

    /// The matchups of each point, leaving out the bots named in `set_aside`. A round robin has
    /// each pair once, the player listed earlier as the bot.
    pub fn matchups(&self, set_aside: &[String]) -> Vec<Matchup> {
        let [players, opponents] = [&self.players, &self.opponents]
            .map(|names| names.iter().filter(|name| !set_aside.contains(name)).map(String::as_str).collect::<Vec<_>>());
        let meet = |bot: &str, opponent: Option<&str>| Matchup { bot: bot.into(), opponent: opponent.map(Into::into) };
        if self.is_puzzle {
            players.iter().map(|solver| meet(solver, None)).collect()
        } else if self.is_round_robin() {
            let pairs = match self.opponents_each {
                Some(each) => seeded_pairs(&players, each, self.seed),
                None => all_pairs(players.len()).collect(),
            };
            pairs.into_iter().map(|(a, b)| meet(players[a], Some(players[b]))).collect()
        } else {
            players.iter().flat_map(|bot| opponents.iter().map(|opponent| meet(bot, Some(opponent)))).collect()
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
    ring.sort_by_key(|&player| lots[player]);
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
