//! Training a model.

use std::path::Path;

use crate::jobs::train::{self, Iteration, TrainingJob};
use crate::{Lab, Result, Spec};

/// The options of [`Lab::train`].
#[derive(Clone, Debug, Default, clap::Args)]
pub struct TrainOptions {
    /// Discard the checkpoint that an earlier training left in the folder
    #[arg(long)]
    pub fresh: bool,
}

impl Lab {
    /// Trains `model.safetensors` in `folder`, from the checkpoint there if there is one. Returns the learning curve.
    pub fn train(&self, spec: Spec, folder: impl AsRef<Path>, options: &TrainOptions) -> Result<Vec<Iteration>> {
        let (folder, events) = (folder.as_ref(), &*self.events);
        let job = TrainingJob { spec: &spec, registry: &self.registry, folder, fresh: options.fresh, events };
        self.install(|| train::train(&job))
    }
}
