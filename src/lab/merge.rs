//! Joining shards into one run, with its confirmation and its outputs.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::run::conclude;
use super::{Lab, Outcome};
use crate::outside::Bridge;
use crate::run::{Journal, Prepared, Shards};
use crate::{Error, Result};

pub struct MergeOptions {
    /// Whether shards may be missing or unfinished.
    pub partial: bool,
    /// Whether to discard the games that are in the folder for the results.
    pub fresh: bool,
}

impl Lab {
    /// Joins `folders`, each a shard or a folder of shards, into `out`.
    pub(crate) fn merge(&self, folders: &[PathBuf], out: &Path, options: &MergeOptions) -> Result<Outcome> {
        self.install(|| {
            let shards = Shards::gather(folders, &self.registry)?;
            self.warn(&shards.warnings);
            match shards.check_complete() {
                Err(lack) if options.partial => self.warn([lack.message]),
                complete => complete?,
            }
            if options.fresh && shards.includes(out) {
                return Err(Error::bad_input(format!("--fresh would empty {}, which is being merged", out.display()))
                    .remedy("choose another --out"));
            }
            let journal = Arc::new(Journal::create(out, options.fresh)?);
            let mut results = shards.join(&journal, out)?;
            if results.confirmations.iter().any(|confirmation| !confirmation.complete) {
                let bridge = Bridge::new(results.plan.seed, results.plan.move_timeout);
                match Prepared::restore(&results, &bridge) {
                    Ok(prepared) => results = self.play(&prepared, &journal, &bridge)?,
                    Err(error) => self.warn([format!(
                        "the best setting is not yet confirmed on fresh seeds, as {}: `lab run SPEC --out {}` plays just those games",
                        error.message,
                        out.display()
                    )]),
                }
            }
            conclude(results, Some(out))
        })
    }
}
