//! The part of `lab run` for a spec with `[tune]`: the search, and then its confirmation.

use std::path::Path;
use std::sync::Arc;

use super::play_and_publish;
use super::progress::Display;
use crate::base::error::{ErrorKind, Result};
use crate::bridge::Bridge;
use crate::cli::{Exit, console};
use crate::run::{Journal, Prepared, Progress};
use crate::tune::Search;

pub fn tune(search: &Search<'_>, journal: &Arc<Journal>, folder: &Path, bridge: &Bridge) -> Result<Exit> {
    console::note(search.describe());
    let (display, total) = (Display::new(search.unit()), search.games());
    let tuned = search.run(bridge, journal, folder, &|done| display.show(Progress { done, total, confirming: false }));
    display.finish();
    let tuned = tuned.map_err(|error| match error.kind {
        ErrorKind::Interrupted => error.remedy("the rounds so far are saved, and the same command goes on from there"),
        _ => error,
    })?;

    let prepared = Prepared::untried(&tuned.confirmation, bridge)?;
    journal.adopt(&prepared.plan)?;
    let exit = play_and_publish(&prepared, journal, folder, bridge)?;
    say!("\n# The tuned bot, to paste into a spec:\n{}", tuned.bot_table.trim_end());
    Ok(exit)
}
