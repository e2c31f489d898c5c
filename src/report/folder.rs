//! Clearing away the outputs of an earlier run, which would mislead beside those of this one.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use super::{csv, plots};
use crate::{Error, Result};

/// Removes each of `earlier` that is not `current`. The list comes from a file that anyone may have
/// edited, so only names that the lab gives count.
pub fn remove_stale(folder: &Path, earlier: &[String], current: &[String]) -> Result<()> {
    let stale = earlier.iter().filter(|name| !current.contains(name));
    stale.filter(|name| csv::is_output(name) || plots::is_output(name)).try_for_each(|name| remove(&folder.join(name)))
}

pub fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(cause) if cause.kind() != ErrorKind::NotFound => Err(Error::io("remove", path, &cause)),
        _ => Ok(()),
    }
}
