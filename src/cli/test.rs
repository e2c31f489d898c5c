//! `lab test`.

use std::path::{Path, PathBuf};

use super::report::show_table;
use super::{Exit, Threads, console};
use crate::engine::scene::Scene;
use crate::jobs::suite::summary::{CSV, PAGE};
use crate::report::terminal;
use crate::text::for_terminal;
use crate::{ErrorKind, Result, TestOptions};

/// Of each gallery. The page has more.
const MOST_BOARDS: usize = 2;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  lab test themes --bots bots.py
  lab test blunders.jsonl --bots old/bots.py bots.py")]
pub struct Args {
    /// A file of JSON lines, as `lab review --suite` writes it; or themes, the bundled suite
    suite: PathBuf,
    /// The folder for the results [default: results/test-<suite's name>]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    options: TestOptions,
    #[command(flatten)]
    threads: Threads,
}

pub fn execute(Args { suite, out, options, threads }: Args) -> Result<Exit> {
    let name = format!("test-{}", suite.file_stem().unwrap_or_default().display());
    let folder = out.unwrap_or_else(|| Path::new("results").join(name));
    let outcome = threads.interruptible_lab().test(&suite, &folder, &options).map_err(|error| match error.kind {
        ErrorKind::Interrupted => error.remedy("the answers so far are saved, and the same command asks for the rest"),
        _ => error,
    })?;
    for gallery in &outcome.document.galleries {
        say!("{}", for_terminal(&gallery.title));
        for figure in gallery.figures.iter().take(MOST_BOARDS) {
            let scene = Scene { caption: for_terminal(&figure.text).into(), ..figure.boards[0].clone() };
            say!("{}\n", terminal::text(&scene, console::wants_colour()));
        }
    }
    outcome.document.tables.iter().for_each(show_table);
    outcome.findings.iter().chain(&outcome.document.method).for_each(|finding| say!("{}", for_terminal(finding)));
    console::note(format_args!("wrote {} and {}", folder.join(CSV).display(), folder.join(PAGE).display()));
    Ok(Exit::Done)
}
