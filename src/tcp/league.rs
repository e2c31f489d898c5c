//! A server's files: the list of all matches, and the standings that follow from it.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::server::{ClientFault, Match};
use crate::base::{Error, Result, files};
use crate::problem::Player;

const MATCHES: &str = "matches.csv";
const STANDINGS: &str = "standings.csv";
const HEADER: &str = "match,team1,team2,score1,score2,steps,fault1,fault2,starts,moves\n";

#[derive(Serialize, Deserialize)]
struct Row {
    #[serde(rename = "match")]
    number: u64,
    team1: String,
    team2: String,
    score1: f64,
    score2: f64,
    steps: u32,
    fault1: String,
    fault2: String,
    starts: String,
    moves: String,
}

#[derive(Clone, Default, Serialize)]
pub struct TeamRecord {
    pub team: String,
    pub games: u64,
    pub wins: u64,
    pub ties: u64,
    pub losses: u64,
    /// 1 for a win and ½ for a tie.
    pub points: f64,
}

pub struct League {
    folder: PathBuf,
    /// Locked, and open for appending.
    matches: File,
    next_number: u64,
    teams: BTreeMap<String, TeamRecord>,
}

impl League {
    /// Carries on from the matches that `folder` already lists.
    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join(MATCHES);
        let fail = |cause: io::Error| Error::io("write", &path, &cause);
        let elsewhere = "give another folder with --out";
        fs::create_dir_all(folder).map_err(fail)?;
        let mut matches = File::options().read(true).append(true).create(true).open(&path).map_err(fail)?;
        if !crate::os::files::try_lock(&matches) {
            return Err(Error::failed(format!("another server is writing {}", path.display())).remedy(elsewhere));
        }
        let mut earlier = Vec::new();
        matches.read_to_end(&mut earlier).map_err(fail)?;
        let mut league = Self { folder: folder.to_owned(), matches, next_number: 0, teams: BTreeMap::new() };
        let foreign = |why: String| {
            Error::bad_input(format!("{} is not a list of matches: {why}", path.display())).remedy(elsewhere)
        };
        let mut reader = csv::Reader::from_reader(&earlier[..]);
        if !earlier.is_empty() && !reader.headers().is_ok_and(|header| header.iter().eq(HEADER.trim_end().split(','))) {
            return Err(foreign("it has other columns".into()));
        }
        for row in reader.deserialize() {
            league.count(&row.map_err(|cause| foreign(cause.to_string()))?);
        }
        let lead_in = earlier.last().map_or(HEADER, |&last| if last == b'\n' { "" } else { "\n" });
        league.matches.write_all(lead_in.as_bytes()).map_err(fail)?;
        Ok(league)
    }

    /// Adds `played` to both files, and returns its number. `as_text` keeps a name from being a formula.
    pub fn record(&mut self, played: &Match, as_text: impl Fn(&str) -> String) -> Result<u64> {
        let [team1, team2] = played.teams.each_ref().map(|team| as_text(team));
        let [score1, score2] = Player::BOTH.map(|player| played.result.score(player));
        let [fault1, fault2] = played.faults.map(|fault| fault.map_or("", ClientFault::word).to_owned());
        let (number, steps, starts, moves) =
            (self.next_number, played.steps, played.starts.clone(), played.moves.clone());
        let row = Row { number, team1, team2, score1, score2, steps, fault1, fault2, starts, moves };
        // One write, so that a kill leaves no half of a row.
        let appended = self.matches.write_all(&csv_text(false, [&row]));
        appended.map_err(|cause| Error::io("write", &self.folder.join(MATCHES), &cause))?;
        self.count(&row);
        files::write_whole(&self.folder.join(STANDINGS), csv_text(true, self.standings()))?;
        Ok(number)
    }

    fn count(&mut self, row: &Row) {
        self.next_number = row.number.saturating_add(1);
        for (team, score) in [(&row.team1, row.score1), (&row.team2, row.score2)] {
            let fresh = || TeamRecord { team: team.clone(), ..TeamRecord::default() };
            let standing = self.teams.entry(team.clone()).or_insert_with(fresh);
            standing.games += 1;
            standing.wins += u64::from(score > 0.5);
            standing.ties += u64::from(score == 0.5);
            standing.losses += u64::from(score < 0.5);
            standing.points += score;
        }
    }

    /// The most points first, then the fewest games.
    pub fn standings(&self) -> Vec<TeamRecord> {
        let mut standings: Vec<TeamRecord> = self.teams.values().cloned().collect();
        standings.sort_by(|a, b| b.points.total_cmp(&a.points).then(a.games.cmp(&b.games)));
        standings
    }
}

fn csv_text(header: bool, rows: impl IntoIterator<Item = impl Serialize>) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new().has_headers(header).from_writer(Vec::new());
    rows.into_iter().for_each(|row| writer.serialize(row).expect("a row is flat"));
    writer.into_inner().expect("memory takes every write")
}
