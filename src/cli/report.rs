//! `lab report`, and the printing of results for every command that has some.

use std::path::{Path, PathBuf};

use anstyle::Style;

use super::{Exit, console};
use crate::base::Result;
use crate::base::text::for_terminal;
use crate::cli::Threads;
use crate::report::{Document, Table};
use crate::{Outcome, Verdict};

const MOST_ROWS: usize = 60;

#[derive(clap::Args)]
pub struct Args {
    /// The folder of a run
    folder: PathBuf,
    #[command(flatten)]
    threads: Threads,
}

pub fn execute(args: Args) -> Result<Exit> {
    Ok(show_written(&args.threads.lab().report(&args.folder)?, &args.folder))
}

/// Prints an outcome whose outputs are in `folder`. The exit code is that of the expectations.
pub(super) fn show_written(outcome: &Outcome, folder: &Path) -> Exit {
    show(&outcome.document);
    if outcome.abridged {
        let folder = folder.display();
        console::note(format_args!("some outputs were left out to stop in time: `lab report {folder}` writes them"));
    } else {
        console::note(format_args!("the report is {}", folder.join("report.html").display()));
    }
    if outcome.cancelled {
        console::note("interrupted: the games so far are saved, and the same command plays the rest (without --fresh)");
        return Exit::Interrupted;
    }
    match outcome.verdict() {
        None | Some(Verdict::Pass) => Exit::Done,
        Some(Verdict::Undecided) => Exit::ExpectationUndecided,
        Some(Verdict::Fail) => Exit::ExpectationFailed,
    }
}

fn show(document: &Document) {
    document.tables.iter().filter(|table| table.is_main).for_each(|table| show_table(&table.first_rows(MOST_ROWS)));
    document.findings.iter().for_each(|finding| say!("{}", for_terminal(finding)));
    document.warnings.iter().for_each(console::warn);
    document.status.iter().for_each(console::note);
}

pub(super) fn show_table(table: &Table) {
    let (bold, caption) = (Style::new().bold(), table.caption());
    let header: Vec<&str> = table.header.iter().map(String::as_str).collect();
    say!("{bold}{}{bold:#}\n{}", table.title, console::table(&header, table.text_columns, table.rows.clone()));
    if !caption.is_empty() {
        say!("{caption}");
    }
    say!();
}
