//! Writing a model as a Python module, and a network from elsewhere as a model.

use std::path::Path;

use crate::engine::learn::{self, Dense, Network};
use crate::games::lightcycle::eval::features;
use crate::games::lightcycle::eval::model::{self, About, AboutValue, Model};
use crate::jobs::export;
use crate::jobs::train::MODEL_FILE;
use crate::{Error, Lab, OutputFile, Params, Replaces, Result};

impl Lab {
    /// Writes `model` to `file` as a Python module with `value(board, ptm)`. The model is the folder of a training,
    /// a model's file, or the name of a bundled one.
    pub fn export(&self, model: impl AsRef<Path>, file: impl AsRef<Path>) -> Result<()> {
        let trained = model.as_ref().join(MODEL_FILE);
        let model = if trained.is_file() { &trained } else { model.as_ref() };
        let (name, bytes) = model::read(&Params::default(), &model.to_string_lossy())?;
        export::write(&name, &bytes, file.as_ref(), &*self.events)
    }

    /// Writes a network of your own as a model for `eval = "learned"`. Each of `layers` is its weights, a row for each
    /// input, and its bias. The first takes `features`, and all but the last are followed by a ReLU. `turns` is false
    /// for lightbike. The value is the `tanh` of the output, or else the output cut off at ±1.
    pub fn save_model(
        &self,
        file: impl AsRef<Path>,
        layers: &[(Vec<f32>, Vec<f32>)],
        features: &[String],
        turns: bool,
        tanh: bool,
    ) -> Result<()> {
        let trunk = layers.iter().cloned().map(|(weights, bias)| Dense { weights, bias }).collect();
        let network = Network { branches: Vec::new(), trunk };
        let is_whole =
            |(weights, bias): &(Vec<f32>, Vec<f32>)| !weights.is_empty() && weights.len().is_multiple_of(bias.len());
        if !layers.iter().all(is_whole)
            || !network.is_consistent()
            || !network.parameters().all(|parameter| parameter.is_finite())
        {
            return Err(Error::bad_input("the layers do not fit together, or some weights are not finite")
                .remedy("each layer takes the outputs of the one before, and the last has one output"));
        }
        let chambers = features.iter().any(|name| features::OF_CHAMBERS.contains(&&**name));
        let about = About::Value(AboutValue { features: features.into(), chambers, turns, tanh });
        Model::new(&network, about.clone()).map_err(|error| error.context("the model"))?;
        OutputFile::claim(file.as_ref(), Replaces::Unchanged, &*self.events)?.write(learn::encode(&network, &about))
    }
}
