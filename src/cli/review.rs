//! `lab review`.

use std::path::PathBuf;

use super::report::{MOST_ROWS, show_table};
use super::{Exit, Threads, console};
use crate::report::csv;
use crate::text::for_terminal;
use crate::{Result, ReviewOptions, cancel};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  lab review results/grading
  lab review results/baselines --bot ta1 --time 5s
  lab review results/grading --suite blunders.jsonl")]
pub struct Args {
    /// The folder of a Tron run
    folder: PathBuf,
    #[command(flatten)]
    options: ReviewOptions,
    #[command(flatten)]
    threads: Threads,
}

pub fn execute(Args { folder, options, threads }: Args) -> Result<Exit> {
    let summary = threads.interruptible_lab().review(&folder, &options)?;
    summary.tables.iter().for_each(|table| show_table(&table.first_rows(MOST_ROWS)));
    summary.findings.iter().for_each(|finding| say!("{}", for_terminal(finding)));
    let name = folder.to_string_lossy();
    let word = shlex::try_quote(&name).unwrap_or_else(|_| name.clone());
    if let Some((game, ply)) = summary.clearest {
        let position = for_terminal(&format!("{word} --game {game} --ply {ply}")).into_owned();
        say!("\nSee the clearest blunder:  lab replay {position}");
        say!("Try again from there:      lab play {position} --bots human champion");
    }
    let table = folder.join(csv::REVIEW);
    if cancel::requested() {
        console::note(format_args!(
            "interrupted: the games so far are in {}; the same command reviews the rest, and `lab report {word}` puts them in the report",
            table.display()
        ));
        return Ok(Exit::Interrupted);
    }
    console::note(format_args!("wrote {} and {}", table.display(), folder.join("report.html").display()));
    Ok(Exit::Done)
}
