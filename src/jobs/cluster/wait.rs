//! Following a submission to its end.

use std::thread::sleep;
use std::time::{Duration, Instant};

use super::queue::{State, Task};
use super::{ArrayJob, ranges};
use crate::{Error, Event, Result};

/// Between looks at the queue lies a tenth of the wait so far, within these bounds, to spare the
/// controller and the shared disk.
const POLL_SHARE: u32 = 10;
const POLL_BOUNDS: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(30)];
/// A busy controller fails to answer now and then.
const POLL_ATTEMPTS: u32 = 5;

impl ArrayJob<'_> {
    /// Waits until its jobs have left the queue, and returns the exit code and the output of a merge that succeeded.
    pub fn wait(&self) -> Result<(u8, String)> {
        let started = Instant::now();
        loop {
            let (shards, merges) = self.tasks_with_retries()?;
            if shards.is_empty() && merges.is_empty() {
                break;
            }
            let waiting = shards.iter().filter(|task| task.state == State::Waiting).count();
            let jobs = format!("{} running, {waiting} waiting", shards.len() - waiting);
            let (done, total) = self.progress()?;
            let detail = if shards.is_empty() { "merging" } else { &jobs };
            (self.events)(Event::progress(done, total, self.plan.trial.words.games, detail));
            sleep((started.elapsed() / POLL_SHARE).clamp(POLL_BOUNDS[0], POLL_BOUNDS[1]));
        }
        (self.events)(Event::ProgressEnded);
        let cause = match (self.merge_result(), self.unfinished()) {
            (Some(merged @ (0 | 3 | 4, _)), _) => return Ok(merged),
            (_, unfinished) if !unfinished.is_empty() => format!("shards {} did not finish", ranges(&unfinished)),
            (failed, _) => format!("the merge did not finish\n{}", failed.unwrap_or_default().1),
        };
        Err(Error::failed(cause.trim_end()).remedy(format!(
            "the logs are in {}; the same command submits what is left",
            self.scripts.folder().display()
        )))
    }

    fn tasks_with_retries(&self) -> Result<(Vec<Task>, Vec<Task>)> {
        (1..POLL_ATTEMPTS).fold(self.tasks(), |tasks, attempt| {
            tasks.or_else(|_| {
                sleep(POLL_BOUNDS[0] * attempt);
                self.tasks()
            })
        })
    }
}
