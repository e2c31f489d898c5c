//! Whether moving first is a great help or harm on a map, found by playing a bot against itself.

use std::fmt;
use std::str::FromStr;

use rayon::prelude::*;

use super::CONFIDENCE;
use super::duel::{Contender, MapGames};
use crate::engine::Starts;
use crate::games::lightcycle::map::Map;
use crate::games::lightcycle::prepared_map::PreparedMap;
use crate::stats::{Estimate, Sample};
use crate::{Digest, Result};

/// The games between two looks at the rate, at first. Later they are a quarter of those played.
const FIRST_BATCH: u32 = 8;
/// Levels of confidence. This one is so sure that the remaining games would not bring the rate back.
const CERTAIN: f64 = 1.0 - 1e-9;
/// Maps are cheap and games are not, so a map is dropped on slight evidence, and kept only on strong.
const SLIGHT: f64 = 0.6;
const STRONG: f64 = 0.99;
/// After so many games, a rate outside the band is evidence enough.
const GAMES_OF_GRACE: u32 = 48;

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

    fn excludes(self, rate: Estimate) -> bool {
        rate.high < self.low || self.high < rate.low
    }

    /// Whether `rate` is in the band, and its interval at most half the band's width outside.
    fn surely_contains(self, rate: Estimate) -> bool {
        let margin = (self.high - self.low) / 2.0;
        self.contains(rate.value) && self.low - margin <= rate.low && rate.high <= self.high + margin
    }
}

pub struct Balance {
    pub band: Band,
    pub bot: Contender,
    pub starts: Starts,
    pub seed: u64,
    /// The most in one measurement.
    pub games: u32,
    /// Whether to stop as soon as the answer is clear, and confirm it on fresh seeds. Otherwise the rate in all the
    /// games decides.
    pub is_sequential: bool,
}

impl Balance {
    /// The first-mover rate of `map`, and whether it is kept.
    pub fn measure(&self, map: &Map) -> Result<(Estimate, bool)> {
        let (key, map) = (Digest::of(map.text()).and_number(self.seed), &PreparedMap::new(map.clone()));
        let games = |key| MapGames { map, starts: self.starts, key };
        let in_full = |key| {
            self.play(&self.bot, games(key), self.games, |scores| {
                verdict(self.band, scores, self.games, self.is_sequential)
            })
        };
        if !self.is_sequential {
            return in_full(key);
        }
        // Most maps are lopsided, and a hurried bot finds that out for a fraction of the cost.
        if let Some(hurried) = self.bot.hurried() {
            let first_look = |scores: &Sample| match self.band.excludes(scores.rate(SLIGHT)?) {
                true => Some(false),
                false => (scores.count() >= GAMES_OF_GRACE.into()).then_some(true),
            };
            if let dropped @ (_, false) =
                self.play(&hurried, games(key.and("first look")), GAMES_OF_GRACE, first_look)?
            {
                return Ok(dropped);
            }
        }
        match in_full(key)? {
            (_, true) => in_full(key.and("confirmation")),
            dropped => Ok(dropped),
        }
    }

    /// Plays until there is a `verdict`. Every game has a start of its own: swapping a bot with itself would tell nothing new.
    fn play(
        &self,
        bot: &Contender,
        games: MapGames<'_>,
        most: u32,
        verdict: impl Fn(&Sample) -> Option<bool>,
    ) -> Result<(Estimate, bool)> {
        let (mut scores, mut played) = (Sample::default(), 0);
        loop {
            let batch = played..most.min(played + FIRST_BATCH.max(played / 4));
            played = batch.end;
            let batch = batch.into_par_iter().with_max_len(1).map(|game| games.first_mover_score([bot; 2], game));
            batch.collect::<Result<Vec<_>>>()?.into_iter().for_each(|score| scores.add(score));
            if let Some(is_kept) = verdict(&scores) {
                return Ok((scores.rate(CONFIDENCE).expect("games were played"), is_kept));
            }
        }
    }
}

/// Whether to keep a map, once that can be told from `scores`.
fn verdict(band: Band, scores: &Sample, most_games: u32, is_sequential: bool) -> Option<bool> {
    let (rate, at) = (scores.mean()?, |confidence| scores.rate(confidence));
    if scores.count() >= most_games.into() {
        Some(band.contains(rate))
    } else if !is_sequential {
        band.excludes(at(CERTAIN)?).then_some(false)
    } else if band.excludes(at(SLIGHT)?) || (scores.count() >= GAMES_OF_GRACE.into() && !band.contains(rate)) {
        Some(false)
    } else {
        band.surely_contains(at(STRONG)?).then_some(true)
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
            let mut scores = Sample::default();
            loop {
                let batch = u64::from(FIRST_BATCH).max(scores.count() / 4);
                (0..batch).for_each(|_| scores.add(f64::from(rng.chance(rate))));
                games += batch;
                if let Some(is_kept) = verdict(band, &scores, 400, true) {
                    return is_kept;
                }
            }
        };
        let kept = (0..2000).filter(|_| (0..2).all(|_| measure())).count();
        (kept as f64 / 2000.0, games as f64 / 2000.0)
    }

    #[test]
    fn the_sequential_rule_keeps_even_maps_and_soon_drops_lopsided_ones() {
        let [even, edge, lopsided] = [0.5, 0.7, 0.9].map(simulate);
        assert!(even.0 > 0.4 && even.1 < 130.0, "{even:?}");
        assert!(edge.0 < 0.005, "{edge:?}");
        assert!(lopsided.0 == 0.0 && lopsided.1 < 12.0, "{lopsided:?}");
    }
}
