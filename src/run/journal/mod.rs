//! The journal: an append-only file of finished trials, from which every output derives.

mod block;
mod frame;
mod index;
mod notes;
mod open;

use std::collections::HashMap;
use std::io;
use std::ops::Range;
use std::sync::{Mutex, MutexGuard};

use serde::Serialize;

pub use self::block::Block;
use self::frame::{Kind, Scanner};
use self::index::{Index, Location};
pub use self::notes::Note;
use self::notes::Notes;
use super::record::Reader;
use super::{Plan, RunTiming, SeriesKey, Trial};
use crate::store::AppendFile;
use crate::{Error, Result, cancel};

/// How many scores are in memory at once.
pub const CHUNK: u32 = 1 << 16;

pub struct Journal {
    store: AppendFile,
    contents: Mutex<Contents>,
}

#[derive(Default)]
struct Contents {
    /// Of the last intact frame.
    end: u64,
    /// Between intact frames. A torn tail is not counted.
    damaged_bytes: u64,
    /// Since it was opened.
    has_grown: bool,
    index: Index,
    plan: Option<Vec<u8>>,
    timings: Vec<RunTiming>,
    notes: Notes,
}

impl Contents {
    /// Notes the frame at `offset`.
    fn take_in(&mut self, kind: Kind, offset: u64, payload: &[u8]) {
        match kind {
            Kind::Plan => self.plan = Some(payload.to_vec()),
            Kind::Timing => self.timings.extend(serde_json::from_slice(payload).ok()),
            Kind::Note => serde_json::from_slice(payload).into_iter().for_each(|note| self.notes.take_in(note)),
            Kind::Block => {
                if let Some((key, trials)) = block::read_head(payload) {
                    let offset = frame::payload_offset(offset);
                    self.index.insert(key, &Location { offset, length: payload.len() as u32, trials });
                }
            }
        }
    }
}

impl Journal {
    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.contents.lock().expect("no holder panics")
    }

    /// The plan of the latest run.
    pub fn plan(&self) -> Result<Plan> {
        let remedy = "run the spec again with `lab run`, which keeps the games that are there";
        let refuse = |what: &str| Error::bad_input(format!("{} {what}", self.store.path.display())).remedy(remedy);
        let contents = self.contents();
        let json = contents.plan.as_ref().ok_or_else(|| refuse("holds no finished run"))?;
        serde_json::from_slice(json).map_err(|_| refuse("was written by another version of the lab"))
    }

    pub(super) fn unlock(&self) {
        // It fails only where there are no locks.
        let _ = self.store.file.unlock();
    }

    /// Whether no run has got as far as storing its plan.
    pub(super) fn is_blank(&self) -> bool {
        self.contents().plan.is_none()
    }

    pub fn timings(&self) -> Vec<RunTiming> {
        self.contents().timings.clone()
    }

    /// What a user should know about the state of the file.
    pub fn warning(&self) -> Option<String> {
        let damaged = self.contents().damaged_bytes;
        (damaged > 0).then(|| {
            format!(
                "{damaged} bytes of {} are damaged; `lab run` replays the games they held",
                self.store.path.display()
            )
        })
    }

    /// Makes `plan` the one that outputs are rebuilt from.
    pub fn adopt(&self, plan: &Plan) -> Result<()> {
        let json = to_json(plan);
        let known = self.contents().plan.as_ref() == Some(&json);
        if known { Ok(()) } else { self.append(Kind::Plan, &[&json]) }
    }

    pub fn add_timing(&self, timing: &RunTiming) -> Result<()> {
        let known = self.contents().timings.contains(timing);
        if known { Ok(()) } else { self.append(Kind::Timing, &[&to_json(timing)]) }
    }

    pub(super) fn add_block(&self, block: &Block) -> Result<()> {
        block.with_payload(|parts| self.append(Kind::Block, parts))
    }

    /// Copies what `other` holds and this does not, apart from its plan and its notes. `renamed` has the keys of the
    /// series that are known here by another, and the order checks of those come along.
    pub(super) fn absorb(&self, other: &Self, renamed: &HashMap<SeriesKey, SeriesKey>) -> Result<()> {
        let fail = |cause| Error::io("read", &other.store.path, &cause);

        let mut scanner = Scanner::new(&other.store.file).map_err(fail)?;
        while let Some(frame) = scanner.next_frame().map_err(fail)? {
            cancel::check()?;
            let head = block::read_head(frame.payload).filter(|_| frame.kind == Kind::Block);
            let head = head.map(|(key, trials)| (*renamed.get(&key).unwrap_or(&key), trials));
            if let Some((key, _)) = head.filter(|(key, trials)| !self.missing(*key, trials.clone()).is_empty()) {
                self.append(Kind::Block, &[&key.0, &frame.payload[key.0.len()..]])?;
            }
        }
        other.timings().iter().try_for_each(|timing| self.add_timing(timing))?;
        for (theirs, ours) in renamed {
            for (trial, is_same) in other.order_checks(*theirs, 0..u32::MAX) {
                self.add_note(&Note::OrderCheck { series: ours.0, trial, is_same })?;
            }
        }
        Ok(())
    }

    fn append(&self, kind: Kind, parts: &[&[u8]]) -> Result<()> {
        let frame = frame::frame(kind, parts).map_err(|cause| Error::io("write", &self.store.path, &cause))?;
        let mut contents = self.contents();
        // An older lab must refuse the file, and not take what comes next for damage.
        if !contents.has_grown {
            self.store.write_at(&frame::header(frame::FORMAT), 0)?;
            contents.has_grown = true;
        }
        // A write that fails leaves a torn tail, which the next one overwrites.
        let offset = contents.end;
        self.store.write_at(&frame, offset)?;
        contents.end += frame.len() as u64;
        contents.take_in(kind, offset, frame::payload(&frame));
        Ok(())
    }

    /// The parts of `wanted` that are still to be played.
    pub(super) fn missing(&self, key: SeriesKey, wanted: Range<u32>) -> Vec<Range<u32>> {
        self.contents().index.missing(key, wanted)
    }

    fn held(&self, key: SeriesKey, wanted: Range<u32>) -> Vec<(Range<u32>, Location)> {
        self.contents().index.held(key, wanted).map(|(part, block)| (part, block.clone())).collect()
    }

    /// Visits the number and score of each trial of `wanted` that is held, in order.
    pub(super) fn scores(&self, key: SeriesKey, wanted: Range<u32>, mut visit: impl FnMut(u32, f64)) -> Result<()> {
        let mut bytes = Vec::new();
        for (part, block) in self.held(key, wanted) {
            let skipped = block::HEAD_LENGTH + (part.start - block.trials.start) as usize * block::SCORE_LENGTH;
            self.store.read_at(block.offset + skipped as u64, part.len() * block::SCORE_LENGTH, &mut bytes)?;
            part.zip(bytes.as_chunks().0).for_each(|(number, score)| visit(number, f64::from_le_bytes(*score)));
        }
        Ok(())
    }

    /// Visits the number and the two scores of each trial of `wanted` that is held under both `keys`, in order.
    pub(super) fn shared_scores(
        &self,
        [own, other]: [SeriesKey; 2],
        wanted: Range<u32>,
        mut visit: impl FnMut(u32, f64, f64),
    ) -> Result<()> {
        for start in wanted.clone().step_by(CHUNK as usize) {
            let part = start..wanted.end.min(start + CHUNK);
            let mut scores = vec![None; part.len()];
            self.scores(own, part.clone(), |number, score| scores[(number - start) as usize] = Some(score))?;
            self.scores(other, part, |number, theirs| {
                scores[(number - start) as usize].into_iter().for_each(|own| visit(number, own, theirs));
            })?;
        }
        Ok(())
    }

    /// Visits each trial of `wanted` that is held, in order.
    pub(super) fn trials(
        &self,
        key: SeriesKey,
        wanted: Range<u32>,
        visit: &mut dyn FnMut(&Trial<'_>) -> Result<()>,
    ) -> Result<()> {
        let mut bytes = Vec::new();
        for (part, block) in self.held(key, wanted) {
            self.store.read_at(block.offset, block.length as usize, &mut bytes)?;
            let encoded = bytes.get(block::HEAD_LENGTH + block.trials.len() * block::SCORE_LENGTH..);
            let mut input = Reader(encoded.unwrap_or_default());
            for number in block.trials.start..part.end {
                let Some(trial) = Trial::decode(number, &mut input) else {
                    return Err(Error::io("read", &self.store.path, &io::ErrorKind::InvalidData.into()));
                };
                if number >= part.start {
                    visit(&trial)?;
                }
            }
        }
        Ok(())
    }
}

fn to_json(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("plain data has a JSON form")
}

#[cfg(test)]
mod tests;
