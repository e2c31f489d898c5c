//! Runs an experiment's shards as a Slurm job array, followed by a job that merges them. Slurm's
//! queue and the shards' journals are the only state, so submitting again is always safe.

mod options;
mod queue;
mod script;
mod wait;

use std::collections::BTreeSet;
use std::fmt::Display;
use std::fs;
use std::path::Path;
use std::thread::sleep;
use std::time::Duration;

pub use self::options::check_options;
pub use self::queue::user;
use self::queue::{State, Task};
use self::script::{MERGE_EXIT, MERGE_LOG, SHARD_LOG};
pub use self::script::{Scripts, ranges};
use crate::run::{Plan, Results, Shard};
use crate::{Error, EventSink, Outputs, Result};

/// How many seconds a cancelled task gets to let go of its folder.
const ENDING_PATIENCE: u32 = 90;

const ARRAY_REMEDY: &str =
    "lower --shards to the cluster's MaxArraySize, which is 1001 unless `scontrol show config` says otherwise";

pub struct ArrayJob<'a> {
    pub plan: &'a Plan,
    pub scripts: Scripts,
    /// Given to both jobs.
    pub options: &'a [String],
    pub max_running: Option<u32>,
    pub events: &'a EventSink<'a>,
}

/// One call of `sbatch`.
pub struct Job {
    pub file: &'static str,
    pub options: Vec<String>,
    pub script: String,
}

#[derive(Default)]
pub struct Submitted {
    /// The new array's number, and its shards.
    pub array: Option<(u64, Vec<u32>)>,
    /// Shards that an earlier submission still has in the queue.
    pub queued: Vec<u32>,
    /// Absent if the run is merged already.
    pub merge: Option<u64>,
}

impl ArrayJob<'_> {
    /// What `folder` holds of this very plan.
    fn results_in(&self, folder: &Path) -> Option<Results> {
        Results::peek(folder, crate::games::registry())
            .ok()
            .filter(|results| results.plan.identity() == self.plan.identity() && results.is_current())
    }

    fn shards(&self) -> impl Iterator<Item = Shard> {
        (0..self.scripts.shards).map(|index| Shard { index, count: self.scripts.shards })
    }

    pub fn unfinished(&self) -> Vec<u32> {
        let is_unfinished = |shard: &Shard| {
            self.results_in(&self.scripts.out.join(shard.folder())).is_none_or(|it| it.played != it.planned)
        };
        self.shards().filter(is_unfinished).map(|shard| shard.index).collect()
    }

    /// The games that are played, and that are planned.
    fn progress(&self) -> Result<(u64, u64)> {
        self.shards().try_fold((0, 0), |(done, total), shard| {
            let (own_done, own_total) = shard.progress(self.plan, crate::games::registry(), &self.scripts.out)?;
            Ok((done + own_done, total + own_total))
        })
    }

    pub fn array_job(&self, shards: &[u32]) -> Job {
        let options = [self.options, &[self.scripts.output_option(SHARD_LOG)]].concat();
        Job { file: "shards.sh", options, script: self.scripts.array(shards, self.max_running) }
    }

    /// The merge, which starts when the `awaited` jobs have ended.
    pub fn merge_job(&self, awaited: &BTreeSet<impl Display>) -> Job {
        let mut options = [self.options, &[self.scripts.output_option(MERGE_LOG)]].concat();
        if !awaited.is_empty() {
            // Not afterok: after a failed task that would wait for ever, where a merge names what is missing.
            let jobs: Vec<String> = awaited.iter().map(ToString::to_string).collect();
            options.push(format!("--dependency=afterany:{}", jobs.join(":")));
        }
        let then_run = self.plan.confirm && self.plan.points.len() > 1 && self.plan.is_timed();
        Job { file: "merge.sh", options, script: self.scripts.merge(then_run) }
    }

    /// The exit code and the output of the last merge job, if it got to its end.
    pub fn merge_result(&self) -> Option<(u8, String)> {
        let read = |name| fs::read(self.scripts.folder().join(name)).map(|text| String::from_utf8_lossy(&text).into());
        let exit: String = read(MERGE_EXIT).ok()?;
        Some((exit.trim().parse().ok()?, read(MERGE_LOG).unwrap_or_default()))
    }

    fn is_merged(&self) -> bool {
        let succeeded = matches!(self.merge_result(), Some((0 | 3 | 4, _)));
        succeeded && self.results_in(&self.scripts.out).is_some_and(|results| !results.is_partial())
    }

    /// The array's tasks, and the merge jobs.
    fn tasks(&self) -> Result<(Vec<Task>, Vec<Task>)> {
        let Scripts { array_name, merge_name, .. } = &self.scripts;
        Ok(queue::tasks(&[array_name, merge_name])?.into_iter().partition(|task| task.name == *array_name))
    }

    fn settled_tasks(&self) -> Result<(Vec<Task>, Vec<Task>)> {
        for _ in 0..ENDING_PATIENCE {
            let (shards, merges) = self.tasks()?;
            if shards.iter().chain(&merges).all(|task| task.state != State::Ending) {
                return Ok((shards, merges));
            }
            sleep(Duration::from_secs(1));
        }
        Err(Error::failed("an earlier job of this run is still ending")
            .remedy("submit again once squeue has dropped it"))
    }

    /// Submits whatever is neither finished nor in the queue.
    pub fn submit(&self) -> Result<Submitted> {
        // The queue is read first: a task that ends in between is then in one of the two.
        let (tasks, merges) = self.settled_tasks()?;
        if tasks.is_empty() && merges.is_empty() && self.is_merged() {
            return Ok(Submitted::default());
        }
        let is_queued = |index: &u32| tasks.iter().any(|task| task.index == Some(*index));
        let (queued, missing): (Vec<u32>, Vec<u32>) = self.unfinished().into_iter().partition(is_queued);
        if let (Some(merge), true) = (merges.first(), missing.is_empty()) {
            return Ok(Submitted { array: None, queued, merge: Some(merge.job) });
        }

        let mut awaited: BTreeSet<u64> = tasks.iter().chain(&merges).map(|task| task.job).collect();
        let mut array = None;
        if !missing.is_empty() {
            let job = self.sbatch(&self.array_job(&missing)).map_err(|error| {
                let is_too_large = error.message.contains("Invalid job array specification");
                if is_too_large { error.remedy(ARRAY_REMEDY) } else { error }
            })?;
            awaited.insert(job);
            array = Some((job, missing));
        }
        // An earlier merge does not wait for the new tasks.
        merges.iter().try_for_each(|merge| queue::cancel(merge.job))?;
        let _ = fs::remove_file(self.scripts.folder().join(MERGE_EXIT));
        Ok(Submitted { array, queued, merge: Some(self.sbatch(&self.merge_job(&awaited))?) })
    }

    fn sbatch(&self, job: &Job) -> Result<u64> {
        let folder = self.scripts.folder();
        Outputs::new(&folder, self.events).write(job.file, &job.script)?;
        queue::submit(&folder.join(job.file), &job.options)
    }
}
