//! `lab schema`.

use super::Exit;
use crate::jobs::train;
use crate::{Lab, Result, spec};

pub fn execute() -> Result<Exit> {
    say!("{:#}", spec::schema(&Lab::new().registry, &train::declared_keys()));
    Ok(Exit::Done)
}
