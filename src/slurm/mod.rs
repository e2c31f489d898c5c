//! Runs an experiment's shards as a Slurm job array, followed by a job that merges them. Slurm's
//! queue and the shards' journals are the only state, so submitting again is always safe.

mod queue;
mod script;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::thread::sleep;
use std::time::Duration;

use self::queue::{State, Task};
use self::script::{MERGE_EXIT, MERGE_LOG};
pub use self::script::{Scripts, ranges};
use crate::error::{Error, Result};
use crate::files;
use crate::run::{Plan, Results, Shard};

/// How many seconds a cancelled task gets to let go of its folder.
const ENDING_PATIENCE: u32 = 90;
/// The options of `sbatch` that would undo the lab's own.
const TAKEN_OPTIONS: [(&str, Option<&str>); 8] = [
    ("--array", Some("-a")),
    ("--job-name", Some("-J")),
    ("--dependency", Some("-d")),
    ("--wait", Some("-W")),
    ("--clusters", Some("-M")),
    ("--chdir", Some("-D")),
    ("--output", Some("-o")),
    ("--wrap", None),
];

pub struct Submission<'a> {
    pub plan: &'a Plan,
    pub scripts: Scripts,
    /// Given to both jobs.
    pub options: &'a [String],
    pub max_running: Option<u32>,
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

/// What is in the queue.
pub struct Status {
    pub running: usize,
    pub waiting: usize,
    pub merging: bool,
}

pub fn check_options(options: &[String]) -> Result<()> {
    let is_taken = |option: &&String| {
        let name = option.split('=').next().unwrap_or_default();
        TAKEN_OPTIONS.iter().any(|(long, short)| name == *long || short.is_some_and(|short| name.starts_with(short)))
    };
    options.iter().find(is_taken).map_or(Ok(()), |option| {
        Err(Error::bad_input(format!("the lab sets sbatch's {option} itself"))
            .remedy("leave it out; before the --, there are --shards, --max-running, --out and --wait"))
    })
}

impl Submission<'_> {
    fn shard(&self, index: u32) -> Shard {
        Shard { index, count: self.scripts.shards }
    }

    /// What `folder` holds of this very plan.
    fn results_in(&self, folder: &Path) -> Option<Results> {
        Results::peek(folder).ok().filter(|results| results.plan.identity() == self.plan.identity())
    }

    pub fn unfinished(&self) -> Vec<u32> {
        let is_finished = |index| {
            let results = self.results_in(&self.scripts.out.join(self.shard(index).folder()));
            results.is_some_and(|results| results.played == results.planned)
        };
        (0..self.scripts.shards).filter(|&index| !is_finished(index)).collect()
    }

    /// The games that are played, and that are planned.
    pub fn progress(&self) -> Result<(u64, u64)> {
        (0..self.scripts.shards).try_fold((0, 0), |(done, total), index| {
            let (own_done, own_total) = self.shard(index).progress(self.plan, &self.scripts.out)?;
            Ok((done + own_done, total + own_total))
        })
    }

    pub fn merge_script(&self) -> String {
        self.scripts.merge(self.plan.confirm && self.plan.points.len() > 1 && self.plan.is_timed())
    }

    /// The exit code and the output of the last merge job, if it got to its end.
    pub fn merge_outcome(&self) -> Option<(u8, String)> {
        let read = |name| fs::read(self.scripts.folder().join(name)).map(|text| String::from_utf8_lossy(&text).into());
        let exit: String = read(MERGE_EXIT).ok()?;
        Some((exit.trim().parse().ok()?, read(MERGE_LOG).unwrap_or_default()))
    }

    fn is_merged(&self) -> bool {
        let succeeded = matches!(self.merge_outcome(), Some((0 | 3 | 4, _)));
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

    pub fn status(&self) -> Result<Status> {
        let (shards, merges) = self.tasks()?;
        let waiting = shards.iter().filter(|task| task.state == State::Waiting).count();
        Ok(Status { running: shards.len() - waiting, waiting, merging: !merges.is_empty() })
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

        let mut awaited: Vec<u64> = tasks.iter().map(|task| task.job).collect();
        let mut array = None;
        if !missing.is_empty() {
            let job = self.sbatch("shards.sh", &self.scripts.array(&missing, self.max_running), &[])?;
            awaited.push(job);
            array = Some((job, missing));
        }
        // An earlier merge does not wait for the new tasks.
        merges.iter().try_for_each(|merge| queue::cancel(merge.job))?;
        awaited.extend(merges.iter().map(|merge| merge.job));
        let _ = fs::remove_file(self.scripts.folder().join(MERGE_EXIT));
        Ok(Submitted { array, queued, merge: Some(self.sbatch("merge.sh", &self.merge_script(), &awaited)?) })
    }

    fn sbatch(&self, name: &str, script: &str, awaited: &[u64]) -> Result<u64> {
        let path = self.scripts.folder().join(name);
        files::write_whole(&path, script)?;
        let mut options = self.options.to_vec();
        if !awaited.is_empty() {
            // Not afterok: after a failed task that would wait for ever, where a merge names what is missing.
            let jobs: BTreeSet<String> = awaited.iter().map(|job| format!(":{job}")).collect();
            options.push(format!("--dependency=afterany{}", String::from_iter(jobs)));
        }
        queue::submit(&path, &options)
    }
}
