//! `lab positions`.

use std::path::PathBuf;

use super::{Exit, Threads};
use crate::Result;
use crate::numbers::counted;
use crate::text::for_terminal;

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
    let written = Threads::default().interruptible_lab().with_threads(1).positions(folder, &out)?;
    let (positions, games) = (counted(written.positions, "position"), counted(written.games, "game"));
    say!("{positions} of {games} in {}", for_terminal(&out.to_string_lossy()));
    Ok(Exit::Done)
}
