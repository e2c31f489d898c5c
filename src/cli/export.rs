//! `lab export`.

use std::path::{Path, PathBuf};

use super::{Exit, console};
use crate::games::lightcycle::eval::model;
use crate::jobs::export;
use crate::jobs::train::MODEL_FILE;
use crate::{Params, Result};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  lab export tron --out value.py
  lab export results/train_q --out value.py")]
pub struct Args {
    /// The folder of a training, a model's file, or a bundled model: tron, tron_v2, lightbike or q
    model: String,
    /// The Python module to write
    #[arg(long, value_name = "FILE.py")]
    out: PathBuf,
}

pub fn execute(Args { model, out }: Args) -> Result<Exit> {
    let trained = Path::new(&model).join(MODEL_FILE);
    let model = if trained.is_file() { trained.to_string_lossy().into_owned() } else { model };
    let (name, bytes) = model::read(&Params::default(), &model)?;
    export::write(&name, &bytes, &out)?;
    console::note(format_args!("wrote {name} as {}, with value(board, ptm)", out.display()));
    Ok(Exit::Done)
}
