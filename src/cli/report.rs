//! `lab report`, and the printing of results for every command that has some.

use std::path::{Path, PathBuf};

use anstyle::Style;

use super::spec_args::results_folder;
use super::{Exit, Threads, console};
use crate::report::{Document, Table};
use crate::text::for_terminal;
use crate::{Error, Outcome, Result, Spec, Verdict};

pub(super) const MOST_ROWS: usize = 60;

#[derive(clap::Args)]
pub struct Args {
    /// The folder of a run; or its spec, for the [charts] in it
    #[arg(value_name = "FOLDER|SPEC")]
    run: PathBuf,
    /// With a spec, the folder of its results [default: results/<spec name>]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Change a key of [charts], such as charts.width=3.2, for this and later reports
    #[arg(long = "set", value_name = "charts.KEY=VALUE")]
    settings: Vec<String>,
    #[command(flatten)]
    threads: Threads,
}

pub fn execute(args: Args) -> Result<Exit> {
    let is_spec = !args.run.is_dir() && args.run.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"));
    let spec = is_spec.then(|| Spec::open(&args.run)).transpose()?;
    let folder = match (&spec, args.out) {
        (Some(spec), out) => results_folder(spec, out),
        (None, None) => args.run,
        (None, Some(_)) => {
            return Err(Error::bad_input("--out goes with a spec, and a folder's report is written into that folder")
                .remedy("leave out --out; for a second report, copy the folder first"));
        }
    };
    Ok(show_written(&args.threads.lab().redraw(&folder, spec, &args.settings)?, &folder))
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

pub(super) fn show(document: &Document) {
    document.tables.iter().filter(|table| table.is_main).for_each(|table| show_table(&table.first_rows(MOST_ROWS)));
    document.findings.iter().for_each(|finding| say!("{}", for_terminal(finding)));
    document.warnings.iter().for_each(console::warn);
    document.status.iter().for_each(console::note);
}

pub(super) fn show_table(table: &Table) {
    let (bold, caption) = (Style::new().bold(), table.caption());
    say!("{bold}{}{bold:#}\n{}", table.title, console::table(&table.header, table.text_columns, table.rows.clone()));
    if !caption.is_empty() {
        say!("{caption}");
    }
    say!();
}
