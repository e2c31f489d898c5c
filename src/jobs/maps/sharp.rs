//! Sharp sets: maps and starts on which the better of two bots wins from both seats.

use super::duel::{self, MapGames, distinct_starts};
use super::search::MapSearch;
use super::{Facts, GeneratedMap, MapSetRequest};
use crate::engine::{Generator, Starts};
use crate::games::lightcycle::generate::MapGenerator;
use crate::games::lightcycle::tron::Tron;
use crate::games::lightcycle::{Cell, Map, PreparedMap};
use crate::run::{Entrant, batch};
use crate::stats::Sample;
use crate::{Digest, Event, EventSink, Result, Rng, Sort};

/// Pairs of bots, the better first. What is sharp for one pair is sharp only for its like, so they differ in many ways,
/// and neighbours differ most. A change here changes the set that a seed names.
const PANEL: [[&str; 2]; 16] = [
    ["alphabeta:depth=5", "alphabeta:depth=2"],
    ["alphabeta:eval=chambers,depth=3", "alphabeta:eval=chambers,depth=1"],
    ["alphabeta:budget.nodes=150", "alphabeta:budget.nodes=40"],
    ["alphabeta:depth=6", "alphabeta:depth=3"],
    ["alphabeta:eval=chambers,depth=3", "alphabeta:depth=4"],
    ["alphabeta:depth=6", "alphabeta:depth=5"],
    ["alphabeta:eval=learned,depth=2", "alphabeta:eval=chambers,depth=2"],
    ["alphabeta:depth=7", "alphabeta:depth=4"],
    ["alphabeta:eval=edges,depth=5", "alphabeta:eval=edges,depth=2"],
    ["alphabeta:budget.nodes=400", "alphabeta:budget.nodes=100"],
    ["alphabeta:eval=chambers,depth=4", "alphabeta:eval=chambers,depth=3"],
    ["alphabeta:depth=5", "alphabeta:depth=4"],
    ["alphabeta:eval=edges,depth=3", "alphabeta:depth=3"],
    ["alphabeta:depth=8", "alphabeta:depth=6"],
    ["alphabeta:depth=4", "alphabeta:depth=2"],
    ["alphabeta:eval=chambers,budget.nodes=60", "alphabeta:budget.nodes=120"],
];

const FIRST_ROUNDS: u32 = 20;
const ROUNDS_PER_MAP: u32 = 12;
/// A book has at least so many starts on each map, and in all, as far as the maps have twice as many. The default
/// 1,000 games then repeat none.
const STARTS_PER_MAP: usize = 26;
const STARTS_IN_ALL: usize = 500;

type Start = [Cell; 2];

impl MapSetRequest {
    pub fn make_sharp(&self, events: &EventSink<'_>) -> Result<Vec<GeneratedMap>> {
        let bots = PANEL.into_iter().map(duel::built_in).collect::<Result<Vec<_>>>()?;
        let duels = bots.iter().map(<[_; 2]>::each_ref).collect();
        let panel = Panel { duels, key: Digest::of("sharp").and_number(self.seed) };

        let (generator, filters) = (self.generator()?, self.filters(true)?);
        let mut search = MapSearch::new(&generator, &filters, &panel.duels, self.count, self.seed);
        search.play_rounds(FIRST_ROUNDS + ROUNDS_PER_MAP * self.count as u32, events)?;
        let mut maps = self.take_best(search.best_first(), "choose a larger size", events)?;

        let usual = games_needed(&panel.on_fresh_maps(&generator)?);
        for (index, GeneratedMap { map, facts, book }) in maps.iter_mut().enumerate() {
            *book = panel.choose_starts(map, STARTS_PER_MAP.max(STARTS_IN_ALL.div_ceil(self.count)))?;
            facts.book_starts = Some(book.len());
            facts.worth = Facts::rounded(usual / games_needed(&panel.on_book(map, book)?));
            events(Event::progress(index as u64 + 1, self.count as u64, "books", ""));
        }
        Ok(maps)
    }
}

/// It is proportional to the games that show the better bot's lead with any given confidence.
fn games_needed(pair_scores: &Sample) -> f64 {
    let lead = (pair_scores.mean().expect("games were played") - 0.5).max(f64::EPSILON);
    // Pairs that all end alike would otherwise be worth infinitely much.
    (pair_scores.variance() + 0.25 / pair_scores.count() as f64) / (lead * lead)
}

struct Panel<'a> {
    duels: Vec<[&'a Entrant<Tron>; 2]>,
    key: Digest,
}

impl Panel<'_> {
    /// The duels take turns.
    fn duel(&self, number: u32) -> [&Entrant<Tron>; 2] {
        self.duels[number as usize % self.duels.len()]
    }

    /// The better bots' scores from the starts of `book`, on seeds that chose nothing.
    fn on_book(&self, map: &Map, book: &[Start]) -> Result<Sample> {
        let (key, map) = (self.key.and(map.text()).and("worth"), &PreparedMap::new(map.clone()).with_book(book.into()));
        // Each duel moves on by one start in each of its turns.
        let games = |number: u32| MapGames::new(map, Starts::Book(number / PANEL.len() as u32), key);
        sample(12 * PANEL.len() as u32, |number| games(number).pair_score(self.duel(number), number))
    }

    /// The same from random starts, with a fresh map for each pair.
    fn on_fresh_maps(&self, generator: &MapGenerator) -> Result<Sample> {
        let key = self.key.and("family");
        sample(150 * PANEL.len() as u32, |number| {
            let map = &PreparedMap::new(generator.draw(&mut Rng::new(key, number.into()))?);
            MapGames::new(map, Starts::Random, key).pair_score(self.duel(number), number)
        })
    }

    /// In random order. Stage by stage, the next duels play the starts that are left, and the dullest are dropped.
    fn choose_starts(&self, map: &Map, wanted: usize) -> Result<Vec<Start>> {
        const STAGES: u32 = 4;
        const PAIRS: u32 = 6;
        const MOST_TRIED: usize = 100;
        /// A start that favours a seat is worth less than its score says, since other bots will use the seat better.
        const SEAT_PENALTY: f64 = 0.4;
        let merit = |[first, second]: [f64; 2]| first.midpoint(second) - SEAT_PENALTY * (first - second).abs();

        let key = self.key.and(map.text());
        let mut starts: Vec<_> =
            distinct_starts(map, key).into_iter().take(MOST_TRIED).map(|start| (start, [0.0; 2])).collect();
        let (tried, kept) = (starts.len() as f64, wanted.min(starts.len()).div_ceil(2) as f64);
        for stage in 0..STAGES {
            batch::play(&mut starts, |(start, totals)| {
                let map = &PreparedMap::new(map.clone()).with_book(vec![*start]);
                let games = MapGames::new(map, Starts::Book(0), key.and([start[0].row, start[0].col]));
                (stage * PAIRS..(stage + 1) * PAIRS).try_for_each(|number| {
                    let scores = games.pair(self.duel(number), number);
                    scores.map(|[first, second]| *totals = [totals[0] + first, totals[1] + second])
                })
            })?;
            starts.order_by(|one, two| merit(two.1).total_cmp(&merit(one.1)));
            starts
                .truncate((tried * libm::pow(kept / tried, f64::from(stage + 1) / f64::from(STAGES))).round() as usize);
        }
        let mut book: Vec<_> = starts.into_iter().flat_map(|([one, two], _)| [[one, two], [two, one]]).collect();
        Rng::new(key, 1).shuffle(&mut book);
        Ok(book)
    }
}

fn sample(pairs: u32, score: impl Fn(u32) -> Result<f64> + Send + Sync) -> Result<Sample> {
    Ok(batch::play(0..pairs, score)?.into_iter().collect())
}
