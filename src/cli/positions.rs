//! `lab positions`.

use std::path::PathBuf;

use super::{Exit, Threads, console};
use crate::jobs::positions;
use crate::numbers::counted;
use crate::run::Results;
use crate::text::for_terminal;
use crate::{Result, cancel};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  lab positions results/baselines --out positions.npz
  lab positions results/baselines --out positions.csv")]
pub struct Args {
    /// The folder of a Tron or lightbike run
    folder: PathBuf,
    /// A .npz file for planes and features, or a .csv file for boards and features
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

pub fn execute(Args { folder, out }: Args) -> Result<Exit> {
    cancel::on_interrupt();
    let lab = Threads::default().lab().with_threads(1);
    let results = lab.install(|| Results::peek(&folder, &lab.registry))?;
    let written = lab.install(|| positions::write(&results, &out, &*lab.events))?;
    let (positions, games) = (counted(written, "position"), counted(results.played, "game"));
    say!("{positions} of {games} in {}", for_terminal(&out.to_string_lossy()));
    if results.played < results.planned {
        console::note("the run is partial, so these are its games so far");
    }
    Ok(Exit::Done)
}
