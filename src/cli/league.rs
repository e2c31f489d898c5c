//! `lab league`.

use super::{Exit, SpecArgs, Threads, console, report};
use crate::jobs::course::league::PAGE;
use crate::spec::Purpose;
use crate::{Result, cancel};

#[derive(clap::Args)]
#[command(after_help = "Each call plays one round. After a kill, the same command finishes the round that was begun.")]
pub struct Args {
    #[command(flatten)]
    spec: SpecArgs,
    #[command(flatten)]
    threads: Threads,
    /// From now on, show students on the page under the names in aliases.csv
    #[arg(long)]
    aliases: bool,
}

pub fn execute(args: Args) -> Result<Exit> {
    let (lab, (spec, folder)) = (args.threads.lab(), args.spec.open()?);
    let experiment = lab.experiment(spec.with_purpose(Purpose::Class))?;
    cancel::on_interrupt();
    report::show(&lab.league(&experiment, &folder, args.aliases)?);
    console::note(format_args!("publish {}, and nothing else of that folder", folder.join(PAGE).display()));
    Ok(Exit::Done)
}
