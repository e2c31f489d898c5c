//! The two kinds of model that a grid bot can load.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::learned::{self, Learned};
use super::q::{self, Q};
use crate::engine::Player;
use crate::engine::learn::{self, Network};
use crate::games::lightcycle::{GridState, Simd, Size};
use crate::{Error, Params, Result, bundle};

pub const BUNDLED_Q: &str = "q";
const LARGEST_FILE: u64 = 256 << 20;

pub use learned::About as AboutValue;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum About {
    Q(q::About),
    Value(AboutValue),
}

#[derive(Clone)]
pub enum Model {
    Q(Q),
    Value(Arc<Learned>),
}

impl Model {
    pub fn new(network: &Network, about: About) -> Result<Self> {
        let misfit =
            || Error::bad_input("its layers do not fit its description").remedy("train it again with this lab");
        match about {
            About::Q(about) => Q::new(network, about).map(Self::Q).ok_or_else(misfit),
            About::Value(about) => Learned::new(network, about).map(Arc::new).map(Self::Value),
        }
    }

    pub fn decode(bytes: &[u8]) -> Result<Self> {
        let (network, about) = learn::decode(bytes)?;
        Self::new(&network, about)
    }

    pub fn required_size(&self) -> Option<(usize, usize)> {
        if let Self::Q(q) = self { Some((q.about.width, q.about.height)) } else { None }
    }

    /// From about −1 (lost) to 1 (won).
    #[inline]
    pub fn value<S: Size>(&mut self, simd: Simd, grid: &GridState<S>, player: Player) -> f32 {
        match self {
            Self::Q(q) => q.best(simd, grid, player),
            Self::Value(learned) => learned.about.value(learned.output(None, simd, grid, player)),
        }
    }
}

/// The name and bytes of the model at the key `model`, or of the bundled model `fallback`.
pub fn read(params: &Params, fallback: &str) -> Result<(String, Vec<u8>)> {
    let params = &params.get("model").map_or_else(|| params.clone().with("model", fallback), |_| params.clone());
    let name = params.text("model");
    if let Some(bytes) = bundle::file(&format!("models/{name}.safetensors")) {
        return Ok((name.to_owned(), bytes.to_vec()));
    }
    let path = params.path("model").map_err(|error| {
        error.remedy("give a file from lab train, relative to the spec or the working directory, or a bundled model: q, tron, tron_v2, lightbike or lightbike_v2")
    })?;
    if !path.metadata().is_ok_and(|file| file.is_file() && file.len() <= LARGEST_FILE) {
        return Err(params
            .error("model", format!("{name:?} is not a model file"))
            .remedy("give a .safetensors file from lab train"));
    }
    let bytes =
        std::fs::read(&path).map_err(|cause| params.error("model", format!("cannot read {name:?}: {cause}")))?;
    Ok((name.to_owned(), bytes))
}
