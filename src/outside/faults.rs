//! Each bot's first faults, with their tracebacks, at a bounded size.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::program::Program;
use crate::Error;
use crate::engine::Fault;

/// The log's name in a run's folder.
pub const FAULT_LOG: &str = "faults.log";

pub const ENTRIES_PER_BOT_AND_FAULT: usize = 3;
const DETAIL_LIMIT: usize = 3000;
const LOG_LIMIT: usize = 1 << 20;
const EXCERPT_CHARS: usize = 60;
const TRACEBACK: &str = "Traceback (most recent call last):\n";

#[derive(Debug, PartialEq)]
pub struct FaultDetail {
    pub fault: Fault,
    pub summary: String,
    /// A traceback, or the end of stderr.
    pub output: String,
    /// Whether the bot had a move that would have kept it in the game.
    pub had_safe_move: bool,
}

impl FaultDetail {
    pub fn new(fault: Fault, summary: impl Into<String>) -> Self {
        Self { fault, summary: summary.into(), output: String::new(), had_safe_move: false }
    }

    pub fn late(allowance: Duration) -> Self {
        Self::new(Fault::Timeout, format!("no move within {}", humantime::format_duration(allowance)))
    }

    pub fn failed_start(error: Error) -> Self {
        Self::new(Fault::Crash, error.message).with(error.remedy.unwrap_or_default())
    }

    #[must_use]
    pub fn with(self, output: String) -> Self {
        Self { output, ..self }
    }
}

/// The start of a bot's text, in quotes, for a message.
pub fn excerpt(text: &str) -> String {
    let start: String = text.chars().take(EXCERPT_CHARS).collect();
    format!("{start:?}{}", if start.len() < text.len() { "..." } else { "" })
}

/// A fault as the log and the journal have it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FaultEntry {
    bot: String,
    kind: String,
    /// A heading, `== bot [settings] kind: summary`, and indented lines.
    text: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub had_safe_move: bool,
    /// The number of the bot's seat, and the ply. Older journals lack it, as does an error after the game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<(u8, u32)>,
    /// In `games.csv`, once that is known.
    #[serde(skip)]
    pub game: Option<u64>,
}

impl FaultEntry {
    /// `question` says what the bot was asked.
    pub(super) fn new(program: &Program, detail: &FaultDetail, question: &str) -> Self {
        let kind = detail.fault.name();
        let (bot, summary) = (printable(&program.name), printable(ending(&detail.summary)));
        let heading = format!("== {bot} [{:.12}] {kind}: {summary}\n", program.id);
        let lines = question.lines().filter(|_| question.len() <= DETAIL_LIMIT).chain(ending(&detail.output).lines());
        let text = lines.fold(heading, |text, line| format!("{text}    {}\n", printable(line))) + "\n";
        Self { bot, kind: kind.into(), text, had_safe_move: detail.had_safe_move, place: None, game: None }
    }

    pub fn is_by(&self, bot: &str) -> bool {
        self.bot == printable(bot)
    }

    /// What happened, and the traceback or the output that came with it.
    pub fn summary_and_output(&self) -> (&str, String) {
        let (heading, rest) = self.text.split_once('\n').unwrap_or_default();
        let summary = heading.split_once(&format!("] {}: ", self.kind)).map_or(heading, |(_, summary)| summary);
        let lines = rest.lines().filter_map(|line| line.strip_prefix("    "));
        (summary, lines.filter(|line| !line.starts_with("position: ")).collect::<Vec<_>>().join("\n"))
    }

    /// The same, but a Python error's own line is the cause, such as `ZeroDivisionError: division by zero`.
    pub fn cause_and_detail(&self) -> (String, String) {
        let (summary, output) = self.summary_and_output();
        split_traceback(&output).filter(|_| self.is_crash()).unwrap_or((summary.into(), output))
    }

    /// Whether it is a crash in the middle of a game.
    pub fn is_crash(&self) -> bool {
        self.kind == Fault::Crash.name() && !self.summary_and_output().0.contains("cleanup()")
    }

    /// Whether it is the same kind of fault by the same bot.
    pub fn is_like(&self, other: &Self) -> bool {
        (&self.bot, &self.kind) == (&other.bot, &other.kind)
    }

    /// Adds it, unless it is a repeat or `log` has enough of its kind.
    pub fn add_to(&self, log: &mut Vec<Self>) {
        let alike = log.iter().filter(|entry| self.is_like(entry)).count();
        if alike < ENTRIES_PER_BOT_AND_FAULT && log.iter().all(|entry| entry.text != self.text) {
            log.push(self.clone());
        }
    }
}

pub fn log_text(log: &[FaultEntry]) -> String {
    let mut text = String::new();
    for entry in log {
        let game = entry.game.map(|game| format!("game {game}, ")).unwrap_or_default();
        let place = entry.place.map(|(_, ply)| format!("    {game}ply {ply}\n")).unwrap_or_default();
        let entry = entry.text.replacen('\n', &format!("\n{place}"), 1);
        if text.len() + entry.len() <= LOG_LIMIT {
            text += &entry;
        }
    }
    text
}

/// The end of a traceback names the cause.
fn ending(text: &str) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(DETAIL_LIMIT))..]
}

/// Without control characters, which could forge a heading or drive the reader's terminal.
pub(super) fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// The line of a Python traceback that names the error, and all the others.
pub fn split_traceback(traceback: &str) -> Option<(String, String)> {
    let mut lines: Vec<&str> = traceback.strip_prefix(TRACEBACK)?.lines().collect();
    let cause = lines.remove(lines.iter().position(|line| !line.starts_with(' '))?);
    Some((cause.into(), lines.join("\n")))
}
