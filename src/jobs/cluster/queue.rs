//! Slurm's own commands: `sbatch`, `squeue` and `scancel`.

use std::io::ErrorKind;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::{Error, Result};

/// A job, or one task of an array, that has not ended.
#[derive(Debug, PartialEq, Eq)]
pub struct Task {
    pub name: String,
    /// Of the whole array, for one of its tasks.
    pub job: u64,
    pub index: Option<u32>,
    pub state: State,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Waiting,
    Running,
    /// Finished or cancelled, with processes that may still hold its folder.
    Ending,
}

/// Submits `script`, and returns the job's number.
pub fn submit(script: &Path, options: &[String]) -> Result<u64> {
    let mut sbatch = Command::new("sbatch");
    sbatch.arg("--parsable").args(options);
    let answer = output(sbatch.arg(script))?;
    // A site's plugins may print lines of their own, and a federation adds ";cluster".
    let number = answer.lines().rev().find_map(|line| line.split(';').next()?.trim().parse().ok());
    number.ok_or_else(|| Error::failed(format!("sbatch gave no job number: {:?}", answer.trim())))
}

pub fn user() -> Result<u32> {
    crate::os::process::user_id().ok_or_else(|| {
        Error::bad_input("Slurm does not run on Windows").remedy("log in to the cluster, and run lab submit there")
    })
}

/// This user's tasks with one of these job names.
pub fn tasks(names: &[&str]) -> Result<Vec<Task>> {
    let user = user()?;
    let mut squeue = Command::new("squeue");
    squeue.args(["--noheader", "--all", "--array", "--format=%j %F %K %T"]);
    let listing = output(squeue.arg(format!("--user={user}")).arg(format!("--name={}", names.join(","))))?;
    Ok(listing.lines().filter_map(read_task).collect())
}

fn read_task(line: &str) -> Option<Task> {
    let [name, job, index, state] = line.split_whitespace().collect::<Vec<_>>()[..] else { return None };
    let state = match state {
        "RUNNING" => State::Running,
        "COMPLETING" => State::Ending,
        _ => State::Waiting,
    };
    Some(Task { name: name.into(), job: job.parse().ok()?, index: index.parse().ok(), state })
}

pub fn cancel(job: u64) -> Result<()> {
    output(Command::new("scancel").arg("--quiet").arg(job.to_string())).map(drop)
}

fn output(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    for (variable, _) in std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(super::options::is_harmful)) {
        command.env_remove(variable);
    }
    let output = command.stdin(Stdio::null()).output().map_err(|cause| match cause.kind() {
        ErrorKind::NotFound => Error::failed(format!("cannot find Slurm's {program}"))
            .remedy("submit from the cluster's login node; --dry-run shows the scripts without Slurm"),
        _ => Error::failed(format!("cannot start {program}: {cause}")),
    })?;
    if !output.status.success() {
        return Err(Error::failed(format!("{program} failed: {}", String::from_utf8_lossy(&output.stderr).trim())));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
