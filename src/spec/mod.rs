//! From TOML to a validated experiment.

mod domain;
mod expect;
mod experiment;
mod keys;
mod maps;
mod names;
mod overrides;
mod pairing;
pub mod pattern;
mod range;
mod read;
mod resolved;
mod roster;
mod schema;
mod setting;
mod stop;
mod sweep;
mod table;
mod template;
#[cfg(test)]
mod tests;
mod tuning;

use std::path::Path;

pub use self::{
    domain::*,
    expect::*,
    experiment::*,
    keys::read_budget,
    maps::{MapsReader, POOLED},
    names::experiment_name,
    range::round_to,
    schema::schema,
    stop::*,
    table::*,
    tuning::*,
};
use crate::base::error::Result;
use crate::base::source::Source;

/// Reads the spec at `path`, changed by the `KEY=VALUE` settings of `--set`.
pub fn load(path: &Path, settings: &[String]) -> Result<Experiment> {
    let (spec, base) = Table::open(path)?;
    read::experiment(&names::experiment_name(path), spec, &base, settings)
}

/// Reads a spec that is in no file. Its paths are relative to the working directory.
pub fn from_source(name: &str, source: &Source, settings: &[String]) -> Result<Experiment> {
    read::experiment(name, Table::parse(source)?, Path::new(""), settings)
}
