//! Hunting for the maps on which a bot does worst against an opponent.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::search::MapSearch;
use super::{Facts, GeneratedMap, MapSetRequest, duel};
use crate::numbers::counted;
use crate::outside::Bridge;
use crate::report::analysis::{Analysis, SummaryRow};
use crate::run::{Condition, Journal, Prepared};
use crate::spec::{Experiment, MapText, Maps, MapsEntry};
use crate::{Digest, Error, Event, EventSink, InterruptDeadline, Result, Rng, Source};

/// The share of the time that goes into the search. The rest is for measuring what it found.
const SEARCH_SHARE: f64 = 0.85;
const MOST_GAMES_PER_MAP: u64 = 1_000;

/// The work of a hunt, which with its seed names the set.
#[derive(Clone, Copy, Debug)]
pub struct HuntEffort {
    pub rounds: u32,
    /// On each map that was found.
    pub games: u64,
}

/// What [`Lab::hunt_maps`](crate::Lab::hunt_maps) came to.
#[derive(Debug)]
pub struct Hunted {
    /// The worst for the bot first.
    pub maps: Vec<GeneratedMap>,
    pub(crate) effort: HuntEffort,
    /// The bot's results on them, on seeds that the search never used.
    pub on_set: SummaryRow,
    /// Its results in as many games on fresh maps of the family.
    pub on_family: SummaryRow,
    /// What sets the maps apart from the family's others, in a sentence.
    pub in_common: String,
}

impl MapSetRequest {
    /// `experiment` has the bot as its player, and its opponent. `time` counts only without an `effort`.
    pub fn hunt(
        &self,
        experiment: &Experiment,
        bridge: &Bridge,
        effort: Option<HuntEffort>,
        time: Duration,
        events: &EventSink<'_>,
    ) -> Result<Hunted> {
        let [bot, opponent] = duel::entrants(experiment, bridge)?;
        let (generator, filters, duels) = (self.generator()?, self.filters(true)?, [[&opponent, &bot]]);
        let (mut search, begun) = (MapSearch::new(&generator, &filters, &duels, self.count, self.seed), Instant::now());
        let effort = match effort {
            None => {
                // As many games again are played on the family.
                let (mut searching, mut per_game) = (time.mul_f64(SEARCH_SHARE), Duration::ZERO);
                let measuring = |per_game: Duration| per_game * 2 * self.count as u32;
                while search.play_round(Some(begun + searching))? && begun.elapsed() < searching {
                    per_game = begun.elapsed().div_f64(search.games as f64);
                    searching = time.mul_f64(SEARCH_SHARE).min(time.saturating_sub(2 * measuring(per_game)));
                    events(Event::progress(begun.elapsed().as_secs(), searching.as_secs(), "seconds", "searching"));
                }
                events(Event::ProgressEnded);
                if search.best_first().len() < self.count && begun.elapsed() >= searching {
                    return Err(self.too_slow(time, search.games));
                }
                let affordable = time.saturating_sub(begun.elapsed()).div_duration_f64(measuring(per_game));
                HuntEffort { rounds: search.rounds, games: (affordable as u64 / 2 * 2).clamp(2, MOST_GAMES_PER_MAP) }
            }
            Some(effort) => {
                search.play_rounds(effort.rounds, events)?;
                effort
            }
        };
        let remedy = format!("give more --time than for these {}", counted(search.games, "game"));
        let mut maps = self.take_best(search.best_first(), &remedy, events)?;

        let analysis = self.measure(&maps, effort.games.div_ceil(2), experiment, bridge, events)?;
        let condition = Condition::new(0, 0);
        let [on_set, on_family] =
            analysis.entry_rows(condition).collect::<Vec<_>>().try_into().expect("it has two entries");
        for (GeneratedMap { facts, .. }, (_, row)) in maps.iter_mut().zip(analysis.map_rows(condition)) {
            let [rate, usual] = [&row, &on_family].map(|row| row.mean.expect("games were played"));
            [facts.win_rate, facts.win_rate_low, facts.win_rate_high, facts.family_win_rate] =
                [rate.value, rate.low, rate.high, usual.value].map(Facts::rounded);
        }
        Ok(Hunted { maps, effort, on_set, on_family, in_common: crate::report::document::maps::in_common(&analysis) })
    }

    fn too_slow(&self, time: Duration, games: u64) -> Error {
        let (time, count) = (humantime::format_duration(time), counted(self.count as u64, "map"));
        let played =
            if games == 0 { "not one round of games".into() } else { format!("only {}", counted(games, "game")) };
        Error::bad_input(format!("the bots are too slow to find {count} in {time}: the search finished {played}")).remedy(
"give more --time or a lower --count; if a Python bot watches the clock, name it as bots.py:time_scale=50",
)
    }

    /// An ordinary run on `maps`, and one as long on the family.
    fn measure(
        &self,
        maps: &[GeneratedMap],
        pairs_per_map: u64,
        experiment: &Experiment,
        bridge: &Bridge,
        events: &EventSink<'_>,
    ) -> Result<Analysis> {
        let text =
            |one: &GeneratedMap| MapText::new(one.facts.name.clone(), Source::new(&one.facts.name, &one.map.text()));
        let trials = pairs_per_map * maps.len() as u64;
        let entry = |label: &str, maps| MapsEntry {
            label: label.into(),
            maps,
            trials,
            starts: None,
            withheld: false,
            place: None,
        };
        let family = Maps::Fresh { family: self.family.clone(), options: self.options.clone() };
        let experiment = Experiment {
            seed: Rng::new(Digest::of("after a hunt"), self.seed).next_u64(),
            maps: vec![entry("hunted", Maps::Listed(maps.iter().map(text).collect())), entry("family", family)],
            ..experiment.clone()
        };
        let (mut prepared, journal) = (Prepared::new(&experiment, bridge, None, false)?, Arc::new(Journal::scratch()?));
        prepared.resume(&journal, true)?;
        Analysis::of(prepared.play(&journal, events)?, &InterruptDeadline::default())
    }
}
