//! What the lab tells its caller while it works.

use std::time::Duration;

/// News from a lab at work. It may arrive on any thread.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Event {
    /// Worth knowing, and harmless.
    Note(String),
    /// Something that may make the results other than expected.
    Warning(String),
    /// More of a long task is done.
    Progress(Progress),
    /// The task whose progress was reported has ended, complete or not.
    ProgressEnded,
}

/// How far a task has come. Threads may report slightly out of order.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// Without what earlier runs left in the journal.
    pub done: u64,
    /// A stopping rule lowers it, and confirming the best point raises it. It is 0 if it is not known.
    pub total: u64,
    /// What is counted, such as "games".
    pub unit: &'static str,
    /// What is going on, if there is more to say.
    pub detail: String,
    /// How long the rest should take, if that is better known than from `done` and `total`.
    pub time_left: Option<Duration>,
}

/// Where events go.
pub type EventSink<'a> = dyn Fn(Event) + Send + Sync + 'a;

impl Event {
    pub(crate) fn progress(done: u64, total: u64, unit: &'static str, detail: impl Into<String>) -> Self {
        Self::Progress(Progress { done, total, unit, detail: detail.into(), time_left: None })
    }
}
