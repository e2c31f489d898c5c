//! Writing a model as a Python module.

use std::path::Path;

use crate::games::lightcycle::eval::model;
use crate::jobs::export;
use crate::jobs::train::MODEL_FILE;
use crate::{Lab, Params, Result};

impl Lab {
    /// Writes `model` to `file` as a Python module with `value(board, ptm)`. The model is the folder of a training,
    /// a model's file, or the name of a bundled one.
    pub fn export(&self, model: impl AsRef<Path>, file: impl AsRef<Path>) -> Result<()> {
        let trained = model.as_ref().join(MODEL_FILE);
        let model = if trained.is_file() { &trained } else { model.as_ref() };
        let (name, bytes) = model::read(&Params::default(), &model.to_string_lossy())?;
        export::write(&name, &bytes, file.as_ref(), &*self.events)
    }
}
