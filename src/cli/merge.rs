//! `lab merge`: joins shards, and writes the outputs of the whole run.

use std::path::PathBuf;
use std::sync::Arc;

use super::report::publish;
use super::run::{Threads, play_and_publish};
use super::{Exit, console};
use crate::base::cancel;
use crate::base::error::{Error, Result};
use crate::bridge::Bridge;
use crate::run::{Journal, Shards};

#[derive(clap::Args)]
pub struct Args {
    /// Shards, or the folder that holds them
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// The folder for the results; it may be the one that holds the shards
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Merge even if shards are missing or unfinished, and mark the outputs as partial
    #[arg(long)]
    partial: bool,
    /// Discard the games that earlier merges or runs left in the folder
    #[arg(long)]
    fresh: bool,
    #[command(flatten)]
    threads: Threads,
}

pub fn execute(args: Args) -> Result<Exit> {
    let shards = Shards::gather(&args.folders)?;
    shards.warnings.iter().for_each(console::warn);
    match shards.check_complete() {
        Err(lack) if args.partial => console::warn(lack.message),
        complete => complete?,
    }
    if args.fresh && shards.includes(&args.out) {
        return Err(Error::bad_input(format!("--fresh would empty {}, which is being merged", args.out.display()))
            .remedy("choose another --out"));
    }
    cancel::on_interrupt();
    args.threads.run(|| merge(shards, &args))
}

fn merge(shards: Shards, args: &Args) -> Result<Exit> {
    let journal = Arc::new(Journal::create(&args.out, args.fresh)?);
    let results = shards.join(&journal, &args.out)?;
    if results.confirmations.iter().any(|confirmation| !confirmation.complete) {
        let bridge = Bridge::new(results.plan.seed, results.plan.move_timeout);
        match results.prepare_confirmation(&bridge) {
            Ok(prepared) => return play_and_publish(&prepared, &journal, &args.out, &bridge),
            Err(error) => console::warn(format_args!(
                "the best point is not yet confirmed on fresh seeds, as {}: `lab run SPEC --out {}` plays just those games",
                error.message,
                args.out.display()
            )),
        }
    }
    let exit = publish(&results, &args.out)?;
    Ok(if cancel::requested() { Exit::Interrupted } else { exit })
}
