//! `lab export`.

use std::path::PathBuf;

use super::{Exit, console};
use crate::Result;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  lab export tron --out value.py
  lab export results/train_q --out value.py")]
pub struct Args {
    /// The folder of a training, a model's file, or a bundled model: tron, tron_v2, lightbike, lightbike_v2 or q
    model: String,
    /// The Python module to write
    #[arg(long, value_name = "FILE.py")]
    out: PathBuf,
}

pub fn execute(Args { model, out }: Args) -> Result<Exit> {
    super::Threads::default().lab().export(&model, &out)?;
    console::note(format_args!("wrote {model} as {}, with value(board, ptm)", out.display()));
    Ok(Exit::Done)
}
