//! The state of policy iteration after its last finished iteration.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::curve::Iteration;
use crate::engine::learn::Network;
use crate::store::StoreKind;
use crate::{Digest, Outputs, Result};

pub const KIND: StoreKind = StoreKind {
    file: "checkpoint.json",
    noun: "a checkpoint",
    busy: "another training is using",
    format: 2,
    remedy: "give --fresh to start over, or another --out to keep it",
};

#[derive(Serialize, Deserialize)]
pub struct Checkpoint {
    format: u32,
    /// Of all that follows. Format 1 has none.
    checksum: Option<Digest>,
    identity: Digest,
    /// The last network fitted, whether or not it was promoted.
    pub latest: Network,
    /// The most recently promoted networks, the best last.
    pub promoted: Vec<Network>,
    pub curve: Vec<Iteration>,
}

impl Checkpoint {
    pub fn new(identity: Digest, network: Network) -> Self {
        Self { format: KIND.format, checksum: None, identity, latest: network, promoted: Vec::new(), curve: Vec::new() }
    }

    /// What `folder` holds of this same training, or this checkpoint if it holds nothing.
    pub fn or_saved(self, folder: &Path) -> Result<Self> {
        let Some(saved) = KIND.read_state::<Self>(folder)? else { return Ok(self) };
        let refuse = |why| KIND.refuse(&folder.join(KIND.file), why);
        if saved.checksum != (saved.format > 1).then(|| saved.digest()) {
            return Err(refuse("is damaged"));
        }
        let alike = |network: &Network| network.zeroed() == self.latest.zeroed();
        let is_ours = saved.identity == self.identity && saved.promoted.iter().chain([&saved.latest]).all(alike);
        if is_ours { Ok(saved) } else { Err(refuse("is from another spec")) }
    }

    fn digest(&self) -> Digest {
        let content = (self.identity, &self.latest, &self.promoted, &self.curve);
        Digest::of(serde_json::to_vec(&content).expect("it is plain data"))
    }

    pub fn save(&mut self, outputs: &Outputs<'_>) -> Result<()> {
        (self.format, self.checksum) = (KIND.format, Some(self.digest()));
        outputs.write(KIND.file, serde_json::to_vec(self).expect("it is plain data"))
    }
}
