//! Whether moving first is a great help or harm on a map, found by playing a bot against itself.

use std::fmt;
use std::str::FromStr;

use super::CONFIDENCE;
use super::duel::MapGames;
use crate::engine::{Budget, Starts};
use crate::games::lightcycle::tron::Tron;
use crate::games::lightcycle::{Map, PreparedMap};
use crate::run::claims::Verdict;
use crate::run::{Entrant, batch};
use crate::spec::Bound;
use crate::stats::{Estimate, Groups, Sample};
use crate::{Digest, Result};

/// The games between two looks at the rate, at first. Later they are a quarter of those played.
const FIRST_BATCH: u32 = 8;

/// Levels of confidence. Maps are cheap and games are not, so a map is dropped on slight evidence, and kept only on strong.
const SLIGHT: f64 = 0.6;
const STRONG: f64 = 0.99;
/// After so many games, a rate outside the band is evidence enough.
const MIN_GAMES_BEFORE_DROP: u32 = 48;

/// A built-in bot with at least so many nodes takes a first look with this small a share of them.
const REDUCIBLE_NODES: u64 = 2_000;
const REDUCTION: u64 = 20;

/// First-mover rates, both ends included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Band {
    low: f64,
    high: f64,
}

impl FromStr for Band {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let ends = text.split_once("..").or_else(|| text.split_once(['-', ',', ':']));
        let band =
            ends.and_then(|(low, high)| Some(Self { low: low.trim().parse().ok()?, high: high.trim().parse().ok()? }));
        band.filter(|band| 0.0 <= band.low && band.low <= band.high && band.high <= 1.0)
            .ok_or("give two rates from 0 to 1, the lower first, such as 0.45-0.55")
    }
}

impl fmt::Display for Band {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.low, self.high)
    }
}

impl Band {
    fn contains(self, rate: f64) -> bool {
        (self.low..=self.high).contains(&rate)
    }

    /// On the two claims that a rate is at least its lower end and at most its upper one.
    fn verdict(self, rate: Estimate) -> Verdict {
        Verdict::of(Some(rate), Bound::AtLeast(self.low)).max(Verdict::of(Some(rate), Bound::AtMost(self.high)))
    }

    /// With half its width added at each end.
    fn widened(self) -> Self {
        let margin = (self.high - self.low) / 2.0;
        Self { low: self.low - margin, high: self.high + margin }
    }
}

/// A bot that plays itself.
pub struct SelfPlay {
    pub bot: Entrant<Tron>,
    pub starts: Starts,
    pub seed: u64,
    /// The most in one measurement.
    pub games: u32,
}

impl SelfPlay {
    /// The first-mover rate of `map` in all of its games.
    pub fn rate(&self, map: &Map) -> Result<Estimate> {
        let (key, map) = (Digest::of(map.text()).and_number(self.seed).and("check"), &PreparedMap::new(map.clone()));
        let is_done = |scores: &Scores| (scores.games() >= self.games).then_some(true);
        Ok(play(&self.bot, MapGames::new(map, self.starts, key), self.games, is_done)?.0)
    }

    /// The first-mover rate of `map`, and whether it is kept. Play stops as soon as that is clear, and a map that
    /// passes must do so again on fresh seeds.
    pub fn measure(&self, map: &Map, band: Band) -> Result<(Estimate, bool)> {
        let (key, map) = (Digest::of(map.text()).and_number(self.seed), &PreparedMap::new(map.clone()));
        let games = |key| MapGames::new(map, self.starts, key);
        // Most maps are lopsided, and a weaker bot finds that out for a fraction of the cost.
        if let Budget::Nodes(nodes @ REDUCIBLE_NODES..) = self.bot.budget
            && let Some(weaker) = self.bot.with_budget(Budget::Nodes(nodes / REDUCTION))
        {
            let first_look = |scores: &Scores| match band.verdict(scores.rate(SLIGHT)?) {
                Verdict::Fail => Some(false),
                _ => (scores.games() >= MIN_GAMES_BEFORE_DROP).then_some(true),
            };
            if let dropped @ (_, false) =
                play(&weaker, games(key.and("first look")), MIN_GAMES_BEFORE_DROP, first_look)?
            {
                return Ok(dropped);
            }
        }
        let in_full = |key| play(&self.bot, games(key), self.games, |scores| is_kept(band, scores, self.games));
        match in_full(key)? {
            (_, true) => in_full(key.and("confirmation")),
            dropped => Ok(dropped),
        }
    }
}

/// The first mover's.
#[derive(Default)]
struct Scores {
    all: Sample,
    groups: Groups,
}

impl Scores {
    fn games(&self) -> u32 {
        self.all.count() as u32
    }

    fn rate(&self, confidence: f64) -> Option<Estimate> {
        self.groups.widen(&self.all, confidence).rate(confidence)
    }
}

/// Plays until `is_kept` can tell. Every game has a start of its own: swapping a bot with itself would tell nothing new.
fn play(
    bot: &Entrant<Tron>,
    games: MapGames<'_>,
    most: u32,
    is_kept: impl Fn(&Scores) -> Option<bool>,
) -> Result<(Estimate, bool)> {
    let mut scores = Scores::default();
    loop {
        let numbers = scores.games()..most.min(scores.games() + FIRST_BATCH.max(scores.games() / 4));
        let played = batch::play(numbers.clone(), |number| games.first_mover_score([bot; 2], number))?;
        for (number, score) in numbers.zip(played) {
            scores.all.add(score);
            if bot.is_grouped() {
                scores.groups.add((games.group)(number), score);
            }
        }
        if let Some(is_kept) = is_kept(&scores) {
            return Ok((scores.rate(CONFIDENCE).expect("games were played"), is_kept));
        }
    }
}

/// Whether to keep a map, once that can be told from `scores`.
fn is_kept(band: Band, scores: &Scores, most_games: u32) -> Option<bool> {
    let is_inside = band.contains(scores.all.mean()?);
    if scores.games() >= most_games {
        Some(is_inside)
    } else if band.verdict(scores.rate(SLIGHT)?) == Verdict::Fail
        || (scores.games() >= MIN_GAMES_BEFORE_DROP && !is_inside)
    {
        Some(false)
    } else {
        (is_inside && band.widened().verdict(scores.rate(STRONG)?) == Verdict::Pass).then_some(true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;

    /// The share of maps with this true rate that are kept, and the mean number of games that one takes.
    fn simulate(rate: f64) -> (f64, f64) {
        let (band, mut rng, mut games) = (Band { low: 0.4, high: 0.6 }, Rng::seeded(1), 0);
        let mut measure = || {
            let mut scores = Scores::default();
            loop {
                let batch = u64::from(FIRST_BATCH).max(scores.all.count() / 4);
                (0..batch).for_each(|_| scores.all.add(f64::from(rng.chance(rate))));
                games += batch;
                if let Some(is_kept) = is_kept(band, &scores, 400) {
                    return is_kept;
                }
            }
        };
        let kept = (0..2000).filter(|_| (0..2).all(|_| measure())).count();
        (kept as f64 / 2000.0, games as f64 / 2000.0)
    }

    #[test]
    fn games_that_differ_by_hash_seed_are_weaker_evidence() {
        // The first mover wins every game of the even groups, and none of the others.
        let (band, mut scores) = (Band { low: 0.4, high: 0.6 }, Scores::default());
        let groups = (0..200).map(|number| crate::run::hash_groups::group_of(0, number));
        groups.clone().for_each(|group| scores.all.add(f64::from(group % 2)));
        assert_eq!(is_kept(band, &scores, 400), Some(true));
        groups.for_each(|group| scores.groups.add(group, f64::from(group % 2)));
        assert_eq!(is_kept(band, &scores, 400), None);
    }

    #[test]
    fn the_sequential_rule_keeps_even_maps_and_soon_drops_lopsided_ones() {
        let [even, edge, lopsided] = [0.5, 0.7, 0.9].map(simulate);
        assert!(even.0 > 0.4 && even.1 < 130.0, "{even:?}");
        assert!(edge.0 < 0.005, "{edge:?}");
        assert!(lopsided.0 == 0.0 && lopsided.1 < 12.0, "{lopsided:?}");
    }
}
