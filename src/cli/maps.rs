//! `lab maps`.

use super::Exit;
use crate::error::{Error, Result};

#[derive(clap::Args)]
pub struct Args {}

pub fn execute(_args: Args) -> Result<Exit> {
    Err(Error::failed("not available"))
}
