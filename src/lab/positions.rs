//! Writing the positions of a run as training data.

use std::path::Path;

use crate::jobs::positions;
use crate::run::Results;
use crate::{Lab, Result};

/// What [`Lab::positions`] wrote.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PositionCounts {
    /// One for each move.
    pub positions: u64,
    /// The games that they are from.
    pub games: u64,
}

impl Lab {
    /// Writes the position before every move of the Tron or lightbike run in `folder` to `file`, which ends in `.npz`
    /// or `.csv`.
    pub fn positions(&self, folder: impl AsRef<Path>, file: impl AsRef<Path>) -> Result<PositionCounts> {
        let (folder, file) = (folder.as_ref(), file.as_ref());
        self.install(|| {
            let results = Results::peek(folder, &self.registry)?;
            if results.played < results.planned {
                self.note("the run is partial, so these are its games so far");
            }
            Ok(PositionCounts { positions: positions::write(&results, file, &*self.events)?, games: results.played })
        })
    }
}
