//! `lab run`: plays what a spec's folder lacks, and writes the outputs.

mod dry_run;

use super::report::show_written;
use super::{Exit, JobArgs};
use crate::Result;
use crate::lab::RunOptions;
use crate::run::Shard;

#[derive(clap::Args)]
pub struct Options {
    /// Check the spec and show what would be played; write nothing
    #[arg(long)]
    dry_run: bool,
    /// Discard the games that earlier runs left in the folder
    #[arg(long)]
    fresh: bool,
    /// Play share I (from 0) of N, into shard-I-of-N below the folder
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Play only what fits into this time, such as 10m, evenly over all conditions
    #[arg(long, value_name = "TIME", value_parser = crate::parse_time)]
    time_limit: Option<std::time::Duration>,
}

pub fn execute(args: JobArgs<Options>) -> Result<Exit> {
    let (lab, spec, mut folder, Options { dry_run, fresh, shard, time_limit }) = args.open()?;
    folder.extend(shard.map(Shard::folder));
    let experiment = lab.experiment(spec)?;
    let options = RunOptions { fresh, shard, ..RunOptions::kept_in(&folder) }.within(time_limit)?;
    if dry_run {
        let (results, tuning) = lab.dry_run(&experiment, &options)?;
        dry_run::describe(&results, &folder);
        tuning.inspect(|tuning| say!("before that: {tuning}; each of the two plays the total above"));
        return Ok(Exit::Done);
    }
    let outcome = lab.run_with(&experiment, &options)?;
    let exit = show_written(&outcome, &folder);
    outcome.tuned().inspect(|table| say!("\n# The tuned bot, to paste into a spec:\n{}", table.trim_end()));
    Ok(exit)
}
