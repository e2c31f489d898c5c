//! What a journal holds about outside bots beside their games: their files, faults, warnings and checks.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::frame::Kind;
use super::{Journal, to_json};
use crate::outside::{ENTRIES_PER_BOT_AND_FAULT, FaultEntry, FileRecord};
use crate::run::BotVersion;
use crate::run::series::SeriesKey;
use crate::{Digest, Result, Sort};

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Note {
    Files(FileRecord),
    Fault {
        series: [u8; 16],
        trial: u32,
        entry: FaultEntry,
    },
    Warning {
        version: Digest,
        text: String,
    },
    /// Whether a trial had the same moves under another of Python's hash seeds.
    OrderCheck {
        series: [u8; 16],
        trial: u32,
        is_same: bool,
    },
}

#[derive(Default)]
pub(super) struct Notes {
    /// By bot.
    files: HashMap<Digest, Vec<FileRecord>>,
    faults: HashMap<SeriesKey, Vec<(u32, FaultEntry)>>,
    /// The latest of each version.
    warnings: HashMap<Digest, String>,
    order_checks: HashMap<SeriesKey, BTreeMap<u32, bool>>,
}

impl Notes {
    pub fn take_in(&mut self, note: Note) {
        match note {
            Note::Files(record) => self.files.entry(record.bot).or_default().push(record),
            Note::Fault { series, trial, entry } => {
                self.faults.entry(SeriesKey(series)).or_default().push((trial, entry))
            }
            Note::Warning { version, text } => _ = self.warnings.insert(version, text),
            Note::OrderCheck { series, trial, is_same } => {
                *self.order_checks.entry(SeriesKey(series)).or_default().entry(trial).or_insert(true) &= is_same;
            }
        }
    }

    /// A series keeps only the faults that could be among its first.
    fn is_needed(&self, note: &Note) -> bool {
        match note {
            Note::Files(_) | Note::OrderCheck { .. } => true,
            Note::Warning { version, text } => self.warnings.get(version) != Some(text),
            Note::Fault { series, trial, entry } => {
                let earlier = self.faults.get(&SeriesKey(*series)).into_iter().flatten();
                let alike: Vec<_> = earlier.filter(|(other, known)| other <= trial && known.is_like(entry)).collect();
                alike.len() < ENTRIES_PER_BOT_AND_FAULT && alike.iter().all(|(_, known)| known != entry)
            }
        }
    }
}

impl Journal {
    pub fn add_note(&self, note: &Note) -> Result<()> {
        let is_needed = self.contents().notes.is_needed(note);
        if is_needed { self.append(Kind::Note, &[&to_json(note)]) } else { Ok(()) }
    }

    /// Those of every version of a bot.
    pub fn file_records(&self, bot: Digest) -> Vec<FileRecord> {
        self.contents().notes.files.get(&bot).cloned().unwrap_or_default()
    }

    pub fn files_of(&self, version: BotVersion) -> Vec<FileRecord> {
        self.file_records(version.bot).into_iter().filter(|record| record.version == version.id).collect()
    }

    pub fn warning_of(&self, version: BotVersion) -> Option<String> {
        self.contents().notes.warnings.get(&version.id).cloned()
    }

    /// Each of `trials` that was checked, and whether it had the same moves.
    pub fn order_checks(&self, series: SeriesKey, trials: Range<u32>) -> Vec<(u32, bool)> {
        let contents = self.contents();
        let checks = contents.notes.order_checks.get(&series).into_iter().flatten();
        checks.filter(|(trial, _)| trials.contains(trial)).map(|(trial, is_same)| (*trial, *is_same)).collect()
    }

    pub fn has_faults(&self) -> bool {
        !self.contents().notes.faults.is_empty()
    }

    /// In the order of their trials.
    pub fn faults(&self, series: SeriesKey) -> Vec<(u32, FaultEntry)> {
        let mut faults = self.contents().notes.faults.get(&series).cloned().unwrap_or_default();
        faults.order_by_key(|(trial, _)| *trial);
        faults
    }

    /// A scratch journal has none.
    pub fn folder(&self) -> Option<&Path> {
        self.store.path.parent().filter(|_| self.store.path.ends_with(Self::FILE))
    }
}
