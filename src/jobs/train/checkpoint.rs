//! The state of policy iteration after its last finished iteration.

use std::io::ErrorKind;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::curve::Iteration;
use crate::engine::learn::Network;
use crate::{Digest, Error, Result, files};

const FILE: &str = "checkpoint.json";
const FORMAT: u32 = 2;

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
        Self { format: FORMAT, checksum: None, identity, latest: network, promoted: Vec::new(), curve: Vec::new() }
    }

    /// What `folder` holds of this same training, or this checkpoint if it holds nothing.
    pub fn or_saved(self, folder: &Path) -> Result<Self> {
        let path = folder.join(FILE);
        let saved = match std::fs::read(&path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(self),
            read => read.map_err(|cause| Error::io("read", &path, &cause))?,
        };
        let refuse = |cause: &str| {
            Error::bad_input(format!("{} {cause}", path.display()))
                .remedy("give --fresh to start over, or another --out to keep it")
        };
        let saved: Self = serde_json::from_slice(&saved).map_err(|_| refuse("is damaged"))?;
        let alike = |network: &Network| network.zeroed() == self.latest.zeroed();
        match saved.format {
            1 if saved.checksum.is_none() => {}
            FORMAT if saved.checksum == Some(saved.digest()) => {}
            1..=FORMAT => return Err(refuse("is damaged")),
            _ => return Err(refuse("is from a later version of lab")),
        }
        let is_ours = saved.identity == self.identity && saved.promoted.iter().chain([&saved.latest]).all(alike);
        if is_ours { Ok(saved) } else { Err(refuse("is from another spec")) }
    }

    fn digest(&self) -> Digest {
        let content = (self.identity, &self.latest, &self.promoted, &self.curve);
        Digest::of(serde_json::to_vec(&content).expect("it is plain data"))
    }

    pub fn save(&mut self, folder: &Path) -> Result<()> {
        (self.format, self.checksum) = (FORMAT, Some(self.digest()));
        files::write_whole(&folder.join(FILE), serde_json::to_vec(self).expect("it is plain data"))
    }
}
