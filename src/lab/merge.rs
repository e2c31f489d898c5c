//! Joining shards into one run, with its confirmation and its outputs.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Lab, Outcome};
use crate::outside::Bridge;
use crate::run::{Journal, Prepared, Shards};
use crate::{Error, Result};

/// The options of [`Lab::merge`].
#[derive(Clone, Debug, Default, clap::Args)]
pub struct MergeOptions {
    /// Merge even if shards are missing or unfinished, and mark the outputs as partial
    #[arg(long)]
    pub partial: bool,
    /// Discard the games that earlier merges or runs left in the folder
    #[arg(long)]
    pub fresh: bool,
}

/// The folders that match `folder`, if it is a pattern that no shell has expanded.
fn expand(folder: &Path) -> Vec<PathBuf> {
    let pattern = folder.to_str().filter(|_| !folder.exists()).and_then(|text| glob::glob(text).ok());
    let found: Vec<PathBuf> = pattern.into_iter().flatten().flatten().collect();
    if found.is_empty() { vec![folder.into()] } else { found }
}

impl Lab {
    /// Joins `shards` into one run in `out`, as `lab merge` does. Each is a shard, a folder of shards or a pattern.
    pub fn merge(&self, shards: &[impl AsRef<Path>], out: impl AsRef<Path>, options: &MergeOptions) -> Result<Outcome> {
        let (folders, out): (Vec<_>, _) =
            (shards.iter().flat_map(|shard| expand(shard.as_ref())).collect(), out.as_ref());
        if folders.is_empty() {
            return Err(Error::bad_input("there is nothing to merge").remedy("give the folder that holds the shards"));
        }
        self.install(|| {
            let shards = Shards::gather(&folders, &self.registry)?;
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
            let mut results = shards.join(&journal, &self.outputs(out))?;
            if results.confirmations.iter().any(|confirmation| !confirmation.complete) {
                let bridge = Bridge::new(results.plan.seed, results.plan.move_timeout);
                match Prepared::restore(&results, &bridge) {
                    Ok(prepared) => results = self.play(&prepared, &journal, &bridge)?,
                    Err(error) => self.warn([format!(
                        "the best setting is not yet confirmed on fresh seeds, as {}: `lab run SPEC --out {}` plays those games, and again those of any bot that has changed",
                        error.message,
                        out.display()
                    )]),
                }
            }
            self.conclude(results, Some(out))
        })
    }
}
