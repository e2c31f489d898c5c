//! An evolutionary search for the maps on which some bots score best against others.
//!
//! Each round tries new maps, fresh from the family or mutated from the leaders, and plays more games on those
//! that may be among the best. Its scores are those of chosen maps, so they are never quoted.

use std::collections::HashSet;
use std::time::Instant;

use super::duel::{MapGames, distinct_starts};
use super::filters::Filters;
use crate::engine::Starts;
use crate::games::lightcycle::generate::{DistinctMaps, MapGenerator};
use crate::games::lightcycle::map::{Layout, Map};
use crate::games::lightcycle::prepared_map::PreparedMap;
use crate::games::lightcycle::tron::Tron;
use crate::run::{Entrant, batch};
use crate::stats::Sample;
use crate::{Digest, ErrorKind, Event, EventSink, Result, Rng, Sort, cancel};

/// Rounds start small, so that slow bots finish some, and grow to this many maps. Half of them are new.
const MAPS_PER_ROUND: usize = 48;
/// On one map: in a round, before it may have children, and in all.
const PAIRS_PER_ROUND: u32 = 4;
const PAIRS_OF_A_PARENT: u32 = 32;
const MOST_PAIRS: u32 = 96;
/// Of games. A round has one of Python's hash seeds, since another takes another process and no interval is drawn here.
const NUMBERS_PER_ROUND: u32 = 16;
/// What is expected of a map before its first game counts as so many pairs.
const PRIOR_PAIRS: f64 = 12.0;
/// The share of its parent's lead over the family that is expected of a child.
const HEREDITY: f64 = 0.65;
/// Standard errors: a map is played again for what it may score, and leads by what it surely scores.
const OPTIMISTIC: f64 = 0.3;
const PESSIMISTIC: f64 = -2.0;
/// Children of early leaders would crowd out better kinds of map, so the first maps are all fresh.
const FRESH_AT_FIRST: usize = 400;
const FRESH_SHARE: f64 = 0.3;
const MOST_CHANGES: usize = 5;

struct Candidate {
    map: Map,
    layout: Layout,
    prior: f64,
    pairs: u32,
    /// The sum of the pairs' mean scores.
    score: f64,
}

impl Candidate {
    /// Its likely score, moved by this many standard errors.
    fn estimate(&self, errors: f64) -> f64 {
        /// The standard deviation of a pair's mean score, roughly.
        const SPREAD: f64 = 0.3;
        let pairs = f64::from(self.pairs) + PRIOR_PAIRS;
        (self.score + PRIOR_PAIRS * self.prior) / pairs + errors * SPREAD / pairs.sqrt()
    }
}

/// A map that has not been played yet, with the index of its parent if it has one.
type Newcomer = (Map, Option<usize>);

pub struct MapSearch<'a> {
    generator: &'a MapGenerator,
    fresh: DistinctMaps<'a>,
    filters: &'a Filters<'a>,
    /// They take turns on each map, and the first bot of each is to score.
    duels: &'a [[&'a Entrant<Tron>; 2]],
    count: usize,
    key: Digest,
    rng: Rng,
    seen: HashSet<u128>,
    candidates: Vec<Candidate>,
    /// The first scores of fresh maps.
    family: Sample,
    pub rounds: u32,
    pub games: u64,
}

impl<'a> MapSearch<'a> {
    pub fn new(
        generator: &'a MapGenerator,
        filters: &'a Filters<'a>,
        duels: &'a [[&'a Entrant<Tron>; 2]],
        count: usize,
        seed: u64,
    ) -> Self {
        let (key, fresh) = (Digest::of("map search").and_number(seed), DistinctMaps::new(generator, seed));
        let (rng, seen, candidates, family) = (Rng::new(key, 0), HashSet::new(), Vec::new(), Sample::default());
        Self { generator, fresh, filters, duels, count, key, rng, seen, candidates, family, rounds: 0, games: 0 }
    }

    pub fn play_rounds(&mut self, rounds: u32, events: &EventSink<'_>) -> Result<()> {
        while self.rounds < rounds && self.play_round(None)? {
            events(Event::progress(self.rounds.into(), rounds.into(), "rounds", "searching"));
        }
        events(Event::ProgressEnded);
        Ok(())
    }

    /// Returns whether to go on: not if there was no map to play, nor if `deadline` has passed, which voids the round.
    pub fn play_round(&mut self, deadline: Option<Instant>) -> Result<bool> {
        let size = MAPS_PER_ROUND.min(4 + self.rounds as usize);
        let newcomers = self.newcomers(if self.candidates.len() < self.count { size } else { size / 2 })?;
        let mut again = self.ranking(OPTIMISTIC);
        again.retain(|&index| self.candidates[index].pairs < MOST_PAIRS);
        again.truncate(size - newcomers.len());

        let old = again.iter().map(|&index| (&self.candidates[index].map, self.candidates[index].pairs));
        let maps: Vec<(&Map, u32)> = old.chain(newcomers.iter().map(|(map, _)| (map, 0))).collect();
        let scores = batch::play(maps, |(map, played)| self.score(map, played, deadline))?;
        let scores: Option<Vec<f64>> = scores.into_iter().collect();
        let Some(scores) = scores.filter(|scores| !scores.is_empty()) else { return Ok(false) };

        for (&index, score) in again.iter().zip(&scores) {
            self.candidates[index].pairs += PAIRS_PER_ROUND;
            self.candidates[index].score += score;
        }
        for ((map, parent), &score) in newcomers.into_iter().zip(&scores[again.len()..]) {
            let usual = self.family.mean().unwrap_or(0.5);
            let prior = usual + parent.map_or(0.0, |parent| HEREDITY * (self.candidates[parent].estimate(0.0) - usual));
            self.candidates.push(Candidate { layout: map.layout(), map, prior, pairs: PAIRS_PER_ROUND, score });
            if parent.is_none() {
                self.family.add(score / f64::from(PAIRS_PER_ROUND));
            }
        }
        self.rounds += 1;
        self.games += 2 * u64::from(PAIRS_PER_ROUND) * scores.len() as u64;
        Ok(true)
    }

    /// Every map that was tried, the surest of a high score first.
    pub fn best_first(&self) -> Vec<Map> {
        self.ranking(PESSIMISTIC).into_iter().map(|index| self.candidates[index].map.clone()).collect()
    }

    fn ranking(&self, errors: f64) -> Vec<usize> {
        let estimates: Vec<f64> = self.candidates.iter().map(|candidate| candidate.estimate(errors)).collect();
        let mut ranking: Vec<usize> = (0..estimates.len()).collect();
        ranking.order_by(|&one, &two| estimates[two].total_cmp(&estimates[one]));
        ranking
    }

    /// The set as it would be chosen now.
    fn leaders(&self) -> Vec<usize> {
        let mut leaders: Vec<usize> = Vec::new();
        for index in self.ranking(PESSIMISTIC) {
            let Candidate { map, layout, .. } = &self.candidates[index];
            let others = leaders.iter().map(|&leader| &self.candidates[leader].layout);
            if layout.is_apart(others, self.filters.min_distance(map)) {
                leaders.push(index);
            }
            if leaders.len() == self.count {
                break;
            }
        }
        leaders
    }

    /// Fewer than `wanted` only if they are hard to find, as on a small board.
    fn newcomers(&mut self, wanted: usize) -> Result<Vec<Newcomer>> {
        const ATTEMPTS: usize = 10;
        let (mut parents, mut found) = (self.leaders(), Vec::new());
        parents.retain(|&index| self.candidates[index].pairs >= PAIRS_OF_A_PARENT);
        for attempt in 0..ATTEMPTS {
            let is_early = self.candidates.len() < FRESH_AT_FIRST && attempt < ATTEMPTS / 2;
            let proposed = (found.len()..wanted).map(|_| self.propose(if is_early { &[] } else { &parents }));
            let proposed: Vec<Newcomer> = proposed.filter_map(Result::transpose).collect::<Result<_>>()?;
            let usable = batch::play(&proposed, |(map, _)| self.filters.may_pass(map))?;
            found.extend(proposed.into_iter().zip(usable).filter_map(|(newcomer, usable)| usable.then_some(newcomer)));
        }
        Ok(found)
    }

    fn propose(&mut self, parents: &[usize]) -> Result<Option<Newcomer>> {
        let is_fresh = self.rng.chance(FRESH_SHARE);
        let newcomer = match self.rng.pick(parents).filter(|_| !is_fresh) {
            Some(&parent) => {
                let changes = self.rng.between(1, MOST_CHANGES);
                self.generator
                    .mutate(&self.candidates[parent].map, changes, &mut self.rng)
                    .map(|map| (map, Some(parent)))
            }
            None => match self.fresh.draw(0) {
                // The family is used up.
                Err(error) if error.kind == ErrorKind::BadInput => None,
                drawn => Some((drawn?, None)),
            },
        };
        Ok(newcomer.filter(|(map, _)| self.seen.insert(map.canonical_key())))
    }

    /// The sum for the next pairs on a map that has had `played`.
    fn score(&self, map: &Map, played: u32, deadline: Option<Instant>) -> Result<Option<f64>> {
        // Starts that take turns tell more than starts that are drawn.
        let key = self.key.and(map.text());
        let map = &PreparedMap::new(map.clone()).with_book(distinct_starts(map, key));
        let first = self.rounds * NUMBERS_PER_ROUND;
        let games = MapGames {
            map,
            starts: Starts::Book(played.wrapping_sub(first)),
            key,
            group: |number| number / NUMBERS_PER_ROUND,
        };
        let score = |pair: u32| {
            let duel = self.duels[(played + pair) as usize % self.duels.len()];
            match cancel::at(deadline, || games.pair_score(duel, first + pair)) {
                Err(error) if error.kind == ErrorKind::Interrupted && !cancel::requested() => Ok(None),
                score => score.map(Some),
            }
        };
        (0..PAIRS_PER_ROUND).map(score).sum()
    }
}
