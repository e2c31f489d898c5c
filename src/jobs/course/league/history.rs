//! What a league keeps from round to round: `league.json`, and `league.csv`, which is made from it.
//!
//! The names of the fields are the file's format: rename one only with `serde(rename)`.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::report::analysis::Analysis;
use crate::report::csv::{self, defuse, number};
use crate::{Error, Result, Source, files};

const FILE: &str = "league.json";
const FORMAT: u32 = 1;
const FILE_LIMIT: u64 = 256 << 20;

#[derive(Serialize, Deserialize)]
pub struct History {
    format: u32,
    /// Whether the page has had aliases, and so must never show names.
    pub has_aliases: bool,
    /// The bot that each student last played with.
    pub bots: BTreeMap<String, KeptBot>,
    pub rounds: Vec<Round>,
}

/// A copy of a submission.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct KeptBot {
    /// From the league's folder. It has a hash of the files in it.
    pub path: String,
    /// The round that it first played in.
    pub since: u32,
    /// A bot that fails at most of its moves plays only for want of a better one.
    pub works: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Round {
    /// In UTC.
    pub date: String,
    pub confidence: f64,
    /// From best to worst.
    pub places: Vec<Place>,
}

#[derive(Serialize, Deserialize)]
pub struct Place {
    pub bot: String,
    pub rank: u64,
    /// The rating and its interval, where that is finite.
    pub elo: [Option<f64>; 3],
    /// Whether the gap to the next lower rating is real, if there is one.
    pub leads: Option<bool>,
    pub games: u64,
    pub win_rate: Option<f64>,
    /// The round that this version of a submitted bot first played in.
    pub since: Option<u32>,
}

impl Round {
    pub fn of(analysis: &Analysis, bots: &BTreeMap<String, KeptBot>) -> Self {
        let places = analysis.standings[0].iter().map(|standing| Place {
            bot: standing.subject.bot().into(),
            rank: standing.rank,
            elo: standing.elo().map_or([None; 3], |elo| {
                [elo.value, elo.low, elo.high].map(|figure| figure.is_finite().then_some(figure))
            }),
            leads: standing.lead().map(|lead| lead.low > 0.0),
            games: standing.games,
            win_rate: standing.mean(),
            since: bots.get(standing.subject.bot()).map(|bot| bot.since),
        });
        let date = humantime::format_rfc3339_seconds(SystemTime::now()).to_string()[.."2000-01-01".len()].into();
        Self { date, confidence: analysis.plan.confidence, places: places.collect() }
    }

    pub fn place_of(&self, bot: &str) -> Option<&Place> {
        self.places.iter().find(|place| place.bot == bot)
    }
}

impl History {
    /// An empty one if `folder` has none.
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE);
        if !path.exists() {
            return Ok(Self { format: FORMAT, has_aliases: false, bots: BTreeMap::new(), rounds: Vec::new() });
        }
        let refuse = |why: String| {
            Error::bad_input(format!("{} {why}, and was left as it is", path.display()))
                .remedy("use the lab that wrote it or a backup of it, or start another league with --out")
        };
        let damaged = |cause: serde_json::Error| refuse(format!("is damaged ({cause})"));
        let stored: serde_json::Value =
            serde_json::from_str(Source::open(&path, FILE_LIMIT)?.text()).map_err(damaged)?;
        match stored["format"].as_u64() {
            Some(format) if format > FORMAT.into() => {
                Err(refuse(format!("has format {format}, which is newer than this lab")))
            }
            _ => serde_json::from_value(stored).map_err(damaged),
        }
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        let header = ["round", "bot", "rank", "elo", "elo_low", "elo_high", "games", "win_rate", "bot_since", "date"];
        let rows = (1u32..).zip(&self.rounds).flat_map(|(count, round)| {
            round.places.iter().map(move |place| {
                let [elo, low, high] = place.elo.map(number);
                let [count, rank, games] = [count.into(), place.rank, place.games].map(|whole| whole.to_string());
                let since = number(place.since.map(f64::from));
                [
                    count,
                    defuse(&place.bot).into(),
                    rank,
                    elo,
                    low,
                    high,
                    games,
                    number(place.win_rate),
                    since,
                    round.date.clone(),
                ]
            })
        });
        files::write_whole(
            &folder.join("league.csv"),
            csv::in_memory(std::iter::once(header.map(String::from)).chain(rows)),
        )?;
        files::write_whole(
            &folder.join(FILE),
            serde_json::to_string_pretty(self).expect("plain data has a JSON form") + "\n",
        )
    }
}
