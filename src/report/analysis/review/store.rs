//! `review.jsonl`: a line with the format's version, and then a line for each thing learned.
//!
//! Lines are only ever added, and a later one replaces an earlier one about the same game. Each ends
//! in a checksum, so a line that is torn or damaged counts as missing, and its game is examined again.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader, ErrorKind};
use std::path::Path;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::finding::Finding;
use super::{Diagnosis, Loss, losses};
use crate::run::Results;
use crate::store::{AppendFile, StoreKind};
use crate::{Digest, Error, Result};

const KIND: StoreKind = StoreKind {
    file: "review.jsonl",
    noun: "a review",
    busy: "another review is using",
    format: 1,
    remedy: "move it away, and `lab review` starts over",
};

#[derive(Serialize, Deserialize)]
struct Header {
    review_format: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Entry {
    /// The bots that the latest review was asked for; none means the spec's players.
    Bots(Vec<String>),
    Game(Digest, Finding),
}

#[derive(Default)]
pub struct Store {
    pub bots: Vec<String>,
    pub findings: HashMap<Digest, Finding>,
}

impl Store {
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(KIND.file);
        let fail = |cause| Error::io("read", &path, &cause);
        let mut lines = match File::open(&path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(None),
            file => BufReader::new(file.map_err(fail)?).split(b'\n'),
        };
        let Some(header) = lines.next().transpose().map_err(fail)? else { return Ok(None) };
        let header: Header = serde_json::from_slice(&header).map_err(|_| KIND.foreign(&path).remedy(KIND.remedy))?;
        KIND.check_format(&path, header.review_format)?;
        let mut store = Self::default();
        for line in lines {
            match decode(line.map_err(fail)?.trim_ascii()) {
                Some(Entry::Bots(bots)) => store.bots = bots,
                Some(Entry::Game(key, finding)) => drop(store.findings.insert(key, finding)),
                None => {}
            }
        }
        Ok(Some(store))
    }

    pub fn diagnosis(&self, loss: &Loss) -> Option<Diagnosis> {
        self.findings.get(&loss.key).map(|finding| Diagnosis::new(loss, finding))
    }

    pub fn diagnosis_on(&self, results: &Results, game: u64) -> Result<Option<Diagnosis>> {
        Ok(losses::numbered(results, game)?.and_then(|loss| self.diagnosis(&loss)))
    }
}

/// A line is `[entry,"checksum"]`, where the checksum is of the entry's text.
fn encode(entry: &str) -> String {
    format!("[{entry},\"{:016x}\"]", xxh3_64(entry.as_bytes()))
}

fn decode(line: &[u8]) -> Option<Entry> {
    let line = str::from_utf8(line).ok()?;
    let (entry, _) = line.strip_prefix('[')?.rsplit_once(',')?;
    serde_json::from_str(entry).ok().filter(|_| encode(entry) == line)
}

/// Adds to a folder's store.
pub struct StoreWriter(AppendFile);

impl StoreWriter {
    pub fn open(folder: &Path) -> Result<Self> {
        let store = AppendFile::open(&KIND, folder)?;
        if store.length()? == 0 {
            store.append(serde_json::json!(Header { review_format: KIND.format }).to_string().as_bytes())?;
        }
        Ok(Self(store))
    }

    pub fn add(&mut self, entry: &Entry) -> Result<()> {
        // The line break comes first, so that a torn line cannot spoil the next.
        let line = format!("\n{}", encode(&serde_json::to_string(entry).expect("plain data has a JSON form")));
        self.0.append(line.as_bytes())
    }
}
