//! What a league keeps from round to round: `league.json`, and `league.csv`, which is made from it.
//!
//! The names of the fields are the file's format: rename one only with `serde(rename)`.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::Entrants;
use crate::report::analysis::Analysis;
use crate::report::csv::{self, defuse, number};
use crate::store::StoreKind;
use crate::{Error, Outputs, Result};

pub const KIND: StoreKind = StoreKind {
    file: "league.json",
    noun: "a league",
    busy: "a round is being played in",
    format: 1,
    remedy: "use the lab that wrote it or a backup of it, or start another league with --out",
};
const TABLE: &str = "league.csv";

#[derive(Default, Serialize, Deserialize)]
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
    /// Why the submissions of the day that did not play were refused, in a few words of the lab's own.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub refused: BTreeMap<String, String>,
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
    pub fn of(analysis: &Analysis, entrants: &Entrants<'_>) -> Self {
        let refused = entrants.refused.iter().map(|(bot, refusal)| (bot.clone(), refusal.why.into())).collect();
        let places = analysis.standings[0].iter().map(|standing| Place {
            bot: standing.subject.bot().into(),
            rank: standing.rank,
            elo: standing.elo().map_or([None; 3], |elo| {
                [elo.value, elo.low, elo.high].map(|figure| figure.is_finite().then_some(figure))
            }),
            leads: standing.lead().map(|lead| lead.low > 0.0),
            games: standing.games,
            win_rate: standing.mean(),
            since: entrants.playing.get(standing.subject.bot()).map(|bot| bot.since),
        });
        let date = humantime::format_rfc3339_seconds(SystemTime::now()).to_string()[.."2000-01-01".len()].into();
        Self { date, confidence: analysis.plan.confidence, places: places.collect(), refused }
    }

    pub fn place_of(&self, bot: &str) -> Option<&Place> {
        self.places.iter().find(|place| place.bot == bot)
    }
}

impl History {
    /// An empty one if `folder` has no league. It refuses one that has lost rounds, as the next would be played over them.
    pub fn read(folder: &Path) -> Result<Self> {
        let stored: Option<Self> = KIND.read_state(folder)?;
        let (sign, fault) = match &stored {
            Some(history) => (round_folder(history.rounds.len() as u32 + 2), "is out of date"),
            None if folder.join(TABLE).exists() => (TABLE.into(), "is missing"),
            None => (round_folder(2), "is missing"),
        };
        let (path, sign) = (folder.join(KIND.file), folder.join(sign));
        if sign.exists() {
            return Err(Error::bad_input(format!(
                "{} {fault}: {} shows that more rounds were played",
                path.display(),
                sign.display()
            ))
            .remedy("put the latest copy of it back, or start another league with --out"));
        }
        Ok(stored.unwrap_or(Self { format: KIND.format, ..Self::default() }))
    }

    pub fn save(&self, outputs: &Outputs<'_>) -> Result<()> {
        outputs.write(KIND.file, serde_json::to_string_pretty(self).expect("plain data has a JSON form") + "\n")
    }

    pub fn write_table(&self, outputs: &Outputs<'_>) -> Result<()> {
        let header = ["round", "bot", "rank", "elo", "elo_low", "elo_high", "games", "win_rate", "bot_since", "date"];
        let rows = (1u32..).zip(&self.rounds).flat_map(|(count, round)| {
            round.places.iter().map(move |Place { bot, rank, elo, games, win_rate, since, .. }| {
                (count, defuse(bot), rank, elo.map(number), games, number(*win_rate), since, &round.date)
            })
        });
        outputs.write(TABLE, [csv::in_memory([header]), csv::in_memory(rows)].concat())
    }
}

/// The name of a round's folder. They count from 1.
pub fn round_folder(round: u32) -> String {
    format!("round-{round:03}")
}
