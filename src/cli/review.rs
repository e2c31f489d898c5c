//! `lab review`.

use std::path::PathBuf;
use std::time::Duration;

use super::report::show_table;
use super::solve::parse_time;
use super::{Exit, Threads, console};
use crate::jobs::review::Options;
use crate::report::csv;
use crate::text::for_terminal;
use crate::{Result, cancel};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  lab review results/grading
  lab review results/baselines --bot ta1 --time 5s")]
#[command(mut_arg("threads", |threads| threads.help("How many games to review at once [default: one for each core]")))]
pub struct Args {
    /// The folder of a Tron run
    folder: PathBuf,
    /// Review this bot's losses; it may be repeated [default: the spec's players]
    #[arg(long = "bot", value_name = "B")]
    bots: Vec<String>,
    /// Processor time for each game's proof, such as 200ms; a bare number is seconds
    #[arg(long, value_name = "T", default_value = "1s", value_parser = parse_time)]
    time: Duration,
    #[command(flatten)]
    threads: Threads,
}

pub fn execute(Args { folder, bots, time, threads }: Args) -> Result<Exit> {
    cancel::on_interrupt();
    let summary = threads.lab().review(&folder, &Options { bots, time })?;
    summary.tables.iter().for_each(show_table);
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
