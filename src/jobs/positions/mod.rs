//! The positions of a run as training data. They are replayed from the journal and written one by
//! one, so a run of any length takes little memory.

mod csv;
mod npz;
pub mod planes;
pub mod walk;

use std::path::Path;

use crate::engine::BuiltInGame;
use crate::games::lightcycle::GridGame;
use crate::games::lightcycle::lightbike::Lightbike;
use crate::games::lightcycle::tron::Tron;
use crate::run::Results;
use crate::{Error, EventSink, OutputFile, Replaces, Result};

/// Writes the position before every move to `path`, in the format that its name ends in. Returns their number.
pub fn write(results: &Results, path: &Path, events: &EventSink<'_>) -> Result<u64> {
    match &*results.plan.game {
        Tron::NAME => write_of::<Tron>(results, path, events),
        Lightbike::NAME => write_of::<Lightbike>(results, path, events),
        other => Err(Error::bad_input(format!("this is a run of {other}, which has no planes or features"))
            .remedy("give a run of tron or lightbike; `lab replay DIR --game N --json` prints any game's positions")),
    }
}

fn write_of<G: GridGame>(results: &Results, path: &Path, events: &EventSink<'_>) -> Result<u64> {
    let claim = |mark| OutputFile::claim(path, Replaces::Marked(mark), events);
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("npz") => claim(npz::MARK)?.write_with(|file| npz::write::<G>(results, file, events)),
        Some("csv") => claim(csv::MARK)?.write_with(|file| csv::write::<G>(results, file, events)),
        _ => Err(Error::bad_input(format!("cannot tell what kind of file {} should be", path.display()))
            .remedy("end the name in .npz or .csv")),
    }
}
