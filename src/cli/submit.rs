//! `lab submit`: sends a spec to Slurm, and follows it.

use std::collections::BTreeSet;
use std::path::Path;

use super::{Exit, SpecArgs, Threads};
use crate::jobs::cluster::{self, ArrayJob, Job, Scripts, Submitted, ranges};
use crate::lab::RunOptions;
use crate::run::Shard;
use crate::{Error, Result};

#[derive(clap::Args)]
#[command(after_help = "The folder for the results must be on a disk that the nodes share.
Example: lab submit big.toml --shards 50 --wait -- --time=2:00:00 --cpus-per-task=4")]
pub struct Args {
    #[command(flatten)]
    spec: SpecArgs,
    /// How many tasks share the games
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(Shard::MAX_COUNT)))]
    shards: u32,
    /// Run at most this many tasks at once
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    max_running: Option<u32>,
    /// Print the scripts; submit and write nothing
    #[arg(long, conflicts_with = "wait")]
    dry_run: bool,
    /// Follow the jobs, then print the results and exit as `lab run` would
    #[arg(long)]
    wait: bool,
    /// For sbatch, such as --partition=batch; both jobs get them
    #[arg(last = true, value_name = "SBATCH_OPTION")]
    options: Vec<String>,
}

pub fn execute(args: Args) -> Result<Exit> {
    cluster::user()?;
    cluster::check_options(&args.options)?;
    let (lab, (spec, out)) = (Threads::default().lab().with_threads(1), args.spec.open()?);
    let experiment = lab.experiment(spec)?;
    if !args.spec.spec.is_file() {
        return Err(Error::bad_input("the nodes cannot read a spec from a pipe").remedy("save it as a file"));
    }
    Shard::check(&experiment)?;
    // What would fail in every task is found here, once.
    let plan = lab.plan(&experiment, &RunOptions::kept_in(&out), !args.dry_run)?;
    let submission = ArrayJob {
        plan: &plan,
        events: &*lab.events,
        scripts: Scripts::new(&experiment.name, &args.spec.spec, &args.spec.settings, &out, args.shards)?,
        options: &args.options,
        max_running: args.max_running,
    };
    if args.dry_run {
        print_jobs(&submission);
        return Ok(Exit::Done);
    }
    announce(&submission.submit()?, &out);
    if !args.wait {
        return Ok(Exit::Done);
    }
    let (code, log) = submission.wait()?;
    say!("{}", log.trim_end());
    Ok([Exit::ExpectationFailed, Exit::ExpectationUndecided]
        .into_iter()
        .find(|exit| *exit as u8 == code)
        .unwrap_or(Exit::Done))
}

fn print_jobs(submission: &ArrayJob<'_>) {
    let print = |Job { file, options, script }| {
        let options = shlex::try_join(options.iter().map(String::as_str)).unwrap_or_default();
        say!("# sbatch {} {file}\n{script}", options.replace('\n', "\n# "));
    };
    let unfinished = submission.unfinished();
    let mut awaited = BTreeSet::new();
    if !unfinished.is_empty() {
        print(submission.array_job(&unfinished));
        awaited.insert("SHARDS_JOB");
    }
    print(submission.merge_job(&awaited));
}

fn announce(submitted: &Submitted, out: &Path) {
    if !submitted.queued.is_empty() {
        say!("Shards {} are in the queue already.", ranges(&submitted.queued));
    }
    if let Some((job, shards)) = &submitted.array {
        say!("Submitted shards {} as job {job}.", ranges(shards));
    }
    match submitted.merge {
        Some(job) => say!("Job {job} merges the shards into {}; the logs are in its slurm/.", out.display()),
        None => say!("Nothing to submit: the results in {} are complete.", out.display()),
    }
}
