//! `lab run`: plays what a spec's folder lacks, and writes the outputs.

mod dry_run;

use super::SpecArgs;
use super::report::show_written;
use super::{Exit, Threads};
use crate::lab::RunOptions;
use crate::run::Shard;
use crate::{Result, cancel};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    spec: SpecArgs,
    #[command(flatten)]
    threads: Threads,
    /// Check the spec and show what would be played; write nothing
    #[arg(long)]
    dry_run: bool,
    /// Discard the games that earlier runs left in the folder
    #[arg(long)]
    fresh: bool,
    /// Play share I (from 0) of N, into shard-I-of-N below the folder
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

pub fn execute(args: Args) -> Result<Exit> {
    let (lab, (spec, mut folder)) = (args.threads.lab(), args.spec.open()?);
    folder.extend(args.shard.map(Shard::folder));
    let experiment = lab.experiment(spec)?;
    let options =
        RunOptions { folder: Some(folder.clone()), fresh: args.fresh, shard: args.shard, ..RunOptions::default() };
    cancel::on_interrupt();
    if args.dry_run {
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
