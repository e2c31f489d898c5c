//! `lab report`, and the printing of results for every command that has some.

use std::path::{Path, PathBuf};

use anstyle::Style;

use super::run::Threads;
use super::{Exit, console};
use crate::base::error::Result;
use crate::report::{self, Document, Table, Verdict};
use crate::run::Results;

const MOST_ROWS: usize = 60;

#[derive(clap::Args)]
pub struct Args {
    /// The folder of a run
    folder: PathBuf,
    #[command(flatten)]
    threads: Threads,
}

pub fn execute(args: Args) -> Result<Exit> {
    let results = Results::open(&args.folder)?;
    args.threads.run(|| publish(&results, &args.folder))
}

/// Writes the outputs and prints the results. The exit code is that of the expectations.
pub(super) fn publish(results: &Results, folder: &Path) -> Result<Exit> {
    let written = report::write(results, folder)?;
    show(&written.document);
    if written.abridged {
        console::note(format_args!(
            "some outputs were left out to stop in time: `lab report {}` writes them",
            folder.display()
        ));
        return Ok(Exit::Interrupted);
    }
    console::note(format_args!("the report is {}", folder.join("report.html").display()));
    Ok(match written.verdict {
        None | Some(Verdict::Pass) => Exit::Done,
        Some(Verdict::Undecided) => Exit::ExpectationUndecided,
        Some(Verdict::Fail) => Exit::ExpectationFailed,
    })
}

fn show(document: &Document) {
    document.tables.iter().filter(|table| table.is_main).for_each(|table| show_table(&table.first_rows(MOST_ROWS)));
    document.findings.iter().for_each(|finding| say!("{finding}"));
    document.warnings.iter().for_each(console::warn);
    document.status.iter().for_each(console::note);
}

fn show_table(table: &Table) {
    let (bold, caption) = (Style::new().bold(), table.caption());
    let header: Vec<&str> = table.header.iter().map(String::as_str).collect();
    say!("{bold}{}{bold:#}\n{}", table.title, console::table(&header, table.text_columns, table.rows.clone()));
    if !caption.is_empty() {
        say!("{caption}");
    }
    say!();
}
