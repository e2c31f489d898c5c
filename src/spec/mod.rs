//! From TOML to a validated experiment.

mod expect;
mod experiment;
mod pairing;
mod stop;
mod table;
mod tuning;

use std::path::Path;

pub use self::{expect::*, experiment::*, stop::*, table::*, tuning::*};
use crate::error::{Error, Result};
use crate::source::Source;

/// Reads the spec at `path`, changed by the `KEY=VALUE` settings of `--set`.
pub fn load(_path: &Path, _settings: &[String]) -> Result<Experiment> {
    Err(Error::failed("not available"))
}

/// Reads a spec that is in no file. Its paths are relative to the working directory.
pub fn from_source(_name: &str, _source: &Source, _settings: &[String]) -> Result<Experiment> {
    Err(Error::failed("not available"))
}
