//! `lab schema`.

use super::Exit;
use crate::Result;
use crate::jobs::train;
use crate::{Lab, spec};

#[derive(clap::Args)]
#[command(after_help = "Save it as lab.schema.json, and start a spec with the line #:schema ./lab.schema.json")]
pub struct Args {}

pub fn execute(_args: Args) -> Result<Exit> {
    say!("{:#}", spec::schema(&Lab::new().registry, &train::declared_keys()));
    Ok(Exit::Done)
}
