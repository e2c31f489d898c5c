//! `lab grade`.

use std::time::Duration;

use super::{Exit, SpecArgs, Threads, console, report};
use crate::jobs::course::{feedback, gradebook};
use crate::lab::RunOptions;
use crate::spec::Purpose;
use crate::{Result, cancel, parse_duration};

#[derive(clap::Args)]
#[command(after_help = "Run it again after a resubmission: only that student's games are played.

Examples:
  lab grade experiments/rubric.toml
  lab grade experiments/rubric.toml --regrade ann")]
pub struct Args {
    #[command(flatten)]
    spec: SpecArgs,
    #[command(flatten)]
    threads: Threads,
    /// Play this student's games again although nothing has changed; it may be repeated
    #[arg(long, value_name = "BOT")]
    regrade: Vec<String>,
    /// Stop playing after this long, and grade by the games so far
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    time_limit: Option<Duration>,
    /// Discard the games that earlier runs left in the folder
    #[arg(long)]
    fresh: bool,
}

pub fn execute(args: Args) -> Result<Exit> {
    let (lab, (spec, folder)) = (args.threads.lab(), args.spec.open()?);
    let experiment = lab.experiment(spec.with_purpose(Purpose::Class))?;
    let options =
        RunOptions { folder: Some(folder.clone()), fresh: args.fresh, again: args.regrade, ..RunOptions::default() };
    cancel::on_interrupt();
    let outcome = lab.grade(&experiment, &options, args.time_limit)?;
    if outcome.cancelled {
        console::note(
            "interrupted: no grade is written, the games so far are saved, and the same command goes on (without --fresh or --regrade)",
        );
        return Ok(Exit::Interrupted);
    }
    report::show(&outcome.document);
    let [grades, feedback] = [gradebook::FILE, feedback::FOLDER].map(|name| folder.join(name));
    console::note(format_args!(
        "the gradebook is {}; give each student their own folder in {}, and nothing else",
        grades.display(),
        feedback.display()
    ));
    Ok(Exit::Done)
}
