//! `review.jsonl`: a line for each thing learned. A later one replaces an earlier one about the same game, and the game
//! of a damaged one is examined again.

use std::collections::HashMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::finding::Finding;
use super::{Diagnosis, Loss, losses};
use crate::run::Results;
use crate::store::StoreKind;
use crate::{Digest, Result};

/// Format 2 added [lessons](super::finding::Lesson).
pub const KIND: StoreKind = StoreKind {
    file: "review.jsonl",
    noun: "a review",
    busy: "another review is using",
    format: 2,
    remedy: "move it away, and `lab review` starts over",
};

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
        let mut store = Self::default();
        let exists = KIND.read_lines(folder, |entry| match entry {
            Entry::Bots(bots) => store.bots = bots,
            Entry::Game(key, finding) => drop(store.findings.insert(key, finding)),
        })?;
        Ok(exists.then_some(store))
    }

    pub fn diagnosis(&self, loss: &Loss) -> Option<Diagnosis> {
        self.findings.get(&loss.key).map(|finding| Diagnosis::new(loss, finding))
    }

    /// On the game with this number in `games.csv`, if it is reviewed.
    pub fn diagnosis_on(&self, results: &Results, game: u64) -> Result<Option<Diagnosis>> {
        Ok(losses::numbered(results, game)?.and_then(|loss| self.diagnosis(&loss)))
    }
}
