//! The log of each bot's first faults, with their tracebacks, at a bounded size.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use super::program::Program;
use crate::base::{Digest, Error, cancel, files};
use crate::problem::Fault;

/// The log's name in a run's folder.
pub const FAULT_LOG: &str = "faults.log";

const ENTRIES_PER_BOT_AND_FAULT: usize = 3;
const DETAIL_LIMIT: usize = 3000;
const LOG_LIMIT: usize = 1 << 20;
const EXCERPT_CHARS: usize = 60;

/// An entry is a heading, `== bot [version] fault: summary`, and indented lines.
const HEADING: &str = "== ";

#[derive(Debug, PartialEq)]
pub struct FaultDetail {
    pub fault: Fault,
    pub summary: String,
    /// A traceback, or the end of stderr.
    pub detail: String,
}

impl FaultDetail {
    pub fn new(fault: Fault, summary: impl Into<String>) -> Self {
        Self { fault, summary: summary.into(), detail: String::new() }
    }

    pub fn of(fault: Fault, error: Error) -> Self {
        Self::new(fault, error.message).with(error.remedy.unwrap_or_default())
    }

    #[must_use]
    pub fn with(self, detail: String) -> Self {
        Self { detail, ..self }
    }
}

/// The start of a bot's text, in quotes, for a message.
pub fn excerpt(text: &str) -> String {
    let start: String = text.chars().take(EXCERPT_CHARS).collect();
    format!("{start:?}{}", if start.len() < text.len() { "..." } else { "" })
}

#[derive(Default)]
pub struct FaultLog(Mutex<Inner>);

#[derive(Default)]
struct Inner {
    entries: Vec<String>,
    bytes: usize,
    /// The tags of the bots in this run.
    versions: HashSet<String>,
    path: Option<PathBuf>,
    failure: Option<Error>,
}

impl FaultLog {
    fn lock(&self) -> MutexGuard<'_, Inner> {
        self.0.lock().expect("no holder panics")
    }

    /// Announces a bot of this run.
    pub fn expect(&self, version: Digest) {
        self.lock().versions.insert(tag(version));
    }

    pub fn keep_in(&self, path: &Path) {
        let earlier = format!("\n{}", fs::read_to_string(path).unwrap_or_default());
        let mut inner = self.lock();
        for entry in earlier.split(&format!("\n{HEADING}")).skip(1) {
            let heading = entry.lines().next().unwrap_or_default();
            if inner.versions.iter().any(|tag| heading.contains(tag)) {
                inner.add(format!("{HEADING}{}\n\n", entry.trim_end()));
            }
        }
        inner.path = Some(path.to_owned());
        inner.save();
    }

    /// Adds `incident`, unless there are enough of its kind. `context` says what the bot was asked.
    pub fn record(&self, program: &Program, incident: &FaultDetail, context: impl FnOnce() -> String) {
        let fault = match incident.fault {
            Fault::Timeout => "timeout",
            Fault::Crash => "crash",
            Fault::Illegal => "illegal",
        };
        let bot = format!("{HEADING}{} [", printable(&program.name));
        let kind = format!("] {fault}: ");
        let mut inner = self.lock();
        let alike = |entry: &&String| {
            entry
                .strip_prefix(&bot)
                .is_some_and(|rest| rest.trim_start_matches(char::is_alphanumeric).starts_with(&kind))
        };
        if cancel::requested() || inner.entries.iter().filter(alike).count() >= ENTRIES_PER_BOT_AND_FAULT {
            return;
        }
        let summary = printable(ending(&incident.summary));
        let heading = format!("{HEADING}{} {} {fault}: {summary}\n", printable(&program.name), tag(program.version));
        let context = Some(context()).filter(|context| context.len() <= DETAIL_LIMIT).unwrap_or_default();
        let lines = context.lines().chain(ending(&incident.detail).lines());
        if inner.add(lines.fold(heading, |entry, line| format!("{entry}    {}\n", printable(line))) + "\n") {
            inner.save();
        }
    }

    pub fn text(&self) -> String {
        self.lock().entries.concat()
    }

    pub fn warning(&self) -> Option<String> {
        let inner = self.lock();
        let path = inner.path.as_ref().filter(|_| !inner.entries.is_empty());
        let pointer = path.map(|path| format!("outside bots had faults; the first of each are in {}", path.display()));
        inner.failure.as_ref().map(Error::to_string).or(pointer)
    }
}

impl Inner {
    fn add(&mut self, entry: String) -> bool {
        let fits = self.bytes + entry.len() <= LOG_LIMIT && !self.entries.contains(&entry);
        if fits {
            self.bytes += entry.len();
            self.entries.push(entry);
        }
        fits
    }

    /// A log that cannot be written is worth a warning, not the run.
    fn save(&mut self) {
        let Some(path) = &self.path else { return };
        if self.entries.is_empty() {
            let _ = fs::remove_file(path);
        } else {
            self.failure = files::write_whole(path, self.entries.concat()).err();
        }
    }
}

fn tag(version: Digest) -> String {
    format!("[{version:.12}]")
}

/// The end of a traceback names the cause.
fn ending(text: &str) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(DETAIL_LIMIT))..]
}

/// Without control characters, which could forge a heading or drive the reader's terminal.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
