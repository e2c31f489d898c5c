//! `lab submit`: sends a spec to Slurm, and follows it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::Duration;

use super::{Exit, console};
use crate::base::error::{Error, Result};
use crate::bridge::Bridge;
use crate::run::{self, Prepared, Shard};
use crate::slurm::{self, Job, Scripts, Status, Submission, Submitted, ranges};
use crate::spec::{self, Experiment};

/// Between looks at the queue lies a tenth of the wait so far, within these bounds, to spare the
/// controller and the shared disk.
const POLL_SHARE: u32 = 10;
const POLL_BOUNDS: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(30)];
/// A busy controller fails to answer now and then.
const POLL_ATTEMPTS: u32 = 5;

#[derive(clap::Args)]
#[command(after_help = "Example: lab submit big.toml --shards 50 --wait -- --time=2:00:00 --cpus-per-task=4")]
pub struct Args {
    /// The experiment, a TOML file
    spec: PathBuf,
    /// How many tasks share the games
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(Shard::MAX_COUNT)))]
    shards: u32,
    /// The folder for the results, on a disk that the nodes share [default: results/<spec name>]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Change a key of the spec, such as games=200 or mine.depth=6
    #[arg(long = "set", value_name = "KEY=VALUE")]
    settings: Vec<String>,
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
    slurm::check_options(&args.options)?;
    let experiment = spec::load(&args.spec, &args.settings)?;
    if !args.spec.is_file() {
        return Err(Error::bad_input("the nodes cannot read a spec from a pipe").remedy("save it as a file"));
    }
    Shard::check(&experiment)?;
    let prepared = prepare(&experiment, args.dry_run)?;
    let out = args.out.clone().unwrap_or_else(|| Path::new("results").join(&experiment.name));
    let submission = Submission {
        plan: &prepared.plan,
        scripts: Scripts::new(&experiment.name, &args.spec, &args.settings, &out, args.shards)?,
        options: &args.options,
        max_running: args.max_running,
    };
    if args.dry_run {
        print_jobs(&submission);
        return Ok(Exit::Done);
    }
    announce(&submission.submit()?, &out);
    if args.wait { wait(&submission) } else { Ok(Exit::Done) }
}

/// Finds here, once, what would otherwise fail in every task.
fn prepare(experiment: &Experiment, dry_run: bool) -> Result<Prepared> {
    let bridge = Bridge::new(experiment.seed, experiment.move_timeout);
    let prepare = if dry_run { Prepared::untried } else { Prepared::new };
    let prepared = run::with_threads(Some(1), || prepare(experiment, &bridge));
    bridge.finish();
    let prepared = prepared?;
    experiment.notes.iter().for_each(console::note);
    experiment.warnings.iter().chain(&prepared.warnings).for_each(console::warn);
    Ok(prepared)
}

fn print_jobs(submission: &Submission<'_>) {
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

fn wait(submission: &Submission<'_>) -> Result<Exit> {
    let bar = console::progress(0, submission.plan.unit());
    let mut last_line = String::new();
    loop {
        let Status { running, waiting, merging } = status(submission)?;
        if running + waiting == 0 && !merging {
            break;
        }
        let (done, total) = submission.progress()?;
        let jobs =
            if running + waiting == 0 { "merging".into() } else { format!("{running} running, {waiting} waiting") };
        let line = format!("{done} of {total} {}; {jobs}", submission.plan.unit());
        if bar.is_hidden() && line != last_line {
            console::note(&line);
        }
        bar.set_length(total);
        bar.set_position(done);
        bar.set_message(format!("({jobs})"));
        last_line = line;
        sleep((bar.elapsed() / POLL_SHARE).clamp(POLL_BOUNDS[0], POLL_BOUNDS[1]));
    }
    bar.finish_and_clear();
    conclude(submission)
}

fn status(submission: &Submission<'_>) -> Result<Status> {
    (1..POLL_ATTEMPTS).fold(submission.status(), |status, attempt| {
        status.or_else(|_| {
            sleep(POLL_BOUNDS[0] * attempt);
            submission.status()
        })
    })
}

fn conclude(submission: &Submission<'_>) -> Result<Exit> {
    let outcome = submission.merge_outcome();
    let verdicts = [Exit::Done, Exit::ExpectationFailed, Exit::ExpectationUndecided];
    let verdict = outcome.as_ref().and_then(|(code, _)| verdicts.into_iter().find(|exit| *exit as u8 == *code));
    let log = outcome.map(|(_, log)| log).unwrap_or_default();
    if let Some(exit) = verdict {
        say!("{}", log.trim_end());
        return Ok(exit);
    }
    let unfinished = submission.unfinished();
    let cause = if unfinished.is_empty() {
        format!("the merge did not finish\n{log}")
    } else {
        format!("shards {} did not finish", ranges(&unfinished))
    };
    let logs = submission.scripts.folder();
    Err(Error::failed(cause.trim_end())
        .remedy(format!("the logs are in {}; the same command submits what is left", logs.display())))
}
