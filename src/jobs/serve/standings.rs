//! A server's files: the list of all matches, and the standings that follow from it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::report::csv::{defuse, in_memory};
use crate::store::{AppendFile, StoreKind};
use crate::{Event, EventSink, Outputs, Result, Sort, numbers};

const KIND: StoreKind = StoreKind {
    file: "matches.csv",
    noun: "a list of matches",
    busy: "another server is writing in",
    format: 1,
    remedy: "give another folder with --out",
};
const STANDINGS: &str = "standings.csv";
const HEADER: &str = "match,team1,team2,score1,score2,steps,fault1,fault2,starts,moves\n";

/// A finished match: a row of the list.
#[derive(Clone, Serialize, Deserialize)]
pub struct Match {
    /// It is given when the match is [recorded](Standings::record).
    #[serde(rename = "match")]
    pub number: u64,
    pub team1: String,
    pub team2: String,
    pub score1: f64,
    pub score2: f64,
    pub steps: u32,
    /// How a client lost without crashing its bike, or else empty.
    pub fault1: String,
    pub fault2: String,
    pub starts: String,
    pub moves: String,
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

pub struct Standings<'a> {
    folder: PathBuf,
    matches: AppendFile,
    events: &'a EventSink<'a>,
    next_number: u64,
    teams: BTreeMap<String, TeamRecord>,
}

impl<'a> Standings<'a> {
    /// Carries on from the matches that `folder` already lists, and warns of damaged ones.
    pub fn open(folder: &Path, events: &'a EventSink<'a>) -> Result<Self> {
        let (matches, mut earlier) = (AppendFile::open(&KIND, folder)?, Vec::new());
        matches.read_at(0, matches.length()? as usize, &mut earlier)?;
        let Earlier { rows, damaged, length } = read_matches(&earlier).ok_or_else(|| KIND.foreign(&matches.path))?;
        matches.cut(length as u64)?;
        matches.append(
            earlier[..length].last().map_or(HEADER, |&last| if last == b'\n' { "" } else { "\n" }).as_bytes(),
        )?;
        if let Some(line) = damaged.first() {
            let (count, path) = (numbers::counted(damaged.len() as u64, "damaged line"), matches.path.display());
            events(Event::Warning(format!("the standings leave out {count} of {path}; the first is line {line}")));
        }
        let mut standings = Self { folder: folder.into(), matches, events, next_number: 0, teams: BTreeMap::new() };
        rows.iter().for_each(|row| standings.count(row));
        if !rows.is_empty() {
            standings.write_standings()?;
        }
        Ok(standings)
    }

    fn write_standings(&self) -> Result<()> {
        Outputs::new(&self.folder, self.events).write(STANDINGS, in_memory(self.standings()))
    }

    /// Adds `played` to both files, and returns its number.
    pub fn record(&mut self, played: &Match) -> Result<u64> {
        let [team1, team2] = [&played.team1, &played.team2].map(|team| defuse(team).into());
        let row = Match { number: self.next_number, team1, team2, ..played.clone() };
        self.matches.append(&in_memory([&row])[HEADER.len()..])?;
        self.count(&row);
        self.write_standings()?;
        Ok(row.number)
    }

    fn count(&mut self, row: &Match) {
        self.next_number = self.next_number.max(row.number.saturating_add(1));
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
        standings.order_by(|a, b| b.points.total_cmp(&a.points).then(a.games.cmp(&b.games)));
        standings
    }
}

struct Earlier {
    rows: Vec<Match>,
    /// The numbers of the lines that are no match.
    damaged: Vec<usize>,
    /// Of the file without a last line that was cut off.
    length: usize,
}

/// Reads line by line, so that damage to one cannot spread. `None` if this is some other file.
fn read_matches(bytes: &[u8]) -> Option<Earlier> {
    let fields = |line| csv::ReaderBuilder::new().has_headers(false).from_reader(line).into_records().next()?.ok();
    let mut earlier = Earlier { rows: Vec::new(), damaged: Vec::new(), length: bytes.len() };
    if HEADER.as_bytes().starts_with(bytes) {
        return Some(Earlier { length: 0, ..earlier });
    }
    let mut lines = bytes.split_inclusive(|&byte| byte == b'\n').zip(1..);
    fields(lines.next()?.0).filter(|header| header.iter().eq(HEADER.trim_end().split(',')))?;
    for (line, number) in lines.filter(|(line, _)| !line.trim_ascii().is_empty()) {
        let row = fields(line).and_then(|fields| fields.deserialize::<Match>(None).ok());
        match row.filter(|row| [row.score1, row.score2].iter().all(|score| (0.0..=1.0).contains(score))) {
            Some(row) if line.ends_with(b"\n") || row.moves.len() as u64 == 2 * u64::from(row.steps) => {
                earlier.rows.push(row)
            }
            // A match opens with its number. Any other last line is somebody's note.
            _ if line.ends_with(b"\n") || !line[0].is_ascii_digit() => earlier.damaged.push(number),
            _ => earlier.length -= line.len(),
        }
    }
    Some(earlier)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;

    fn list() -> String {
        (0..5).fold(HEADER.to_owned(), |list, number| list + &format!("{number},\"a,b\",é,1.0,0.0,2,,,1:1;2:2,UDLR\n"))
    }

    #[test]
    fn a_list_cut_off_anywhere_keeps_exactly_its_whole_matches() {
        let list = list();
        for length in 0..=list.len() {
            let kept = &list.as_bytes()[..length];
            let earlier = read_matches(kept).unwrap();
            assert_eq!(earlier.rows.len(), kept.windows(4).filter(|moves| moves == b"UDLR").count());
            assert!(earlier.damaged.is_empty() && (earlier.length == 0 || b"R\n".contains(&kept[earlier.length - 1])));
        }
    }

    #[test]
    fn a_note_on_the_last_line_is_not_taken_for_a_torn_match() {
        let list = list() + "the final is on Friday";
        let earlier = read_matches(list.as_bytes()).unwrap();
        assert_eq!((earlier.length, earlier.damaged), (list.len(), vec![7]));
    }

    #[test]
    fn a_damaged_byte_costs_at_most_two_matches() {
        let mut rng = Rng::seeded(1);
        for _ in 0..2000 {
            let mut list = list().into_bytes();
            let at = HEADER.len() + rng.below(list.len() - HEADER.len());
            list[at] = *rng.pick(b"\0\n\r\",9-\xff").unwrap();
            assert!(read_matches(&list).unwrap().rows.len() >= 3);
        }
    }
}
