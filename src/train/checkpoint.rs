//! The state of policy iteration after its last finished iteration.

use std::io::ErrorKind;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::curve::Iteration;
use crate::base::{Digest, Error, Result, files};
use crate::learn::Network;

const FILE: &str = "checkpoint.json";
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Checkpoint {
    format: u32,
    identity: Digest,
    /// The last network fitted, whether or not it was promoted.
    pub latest: Network,
    /// The most recently promoted networks, the best last.
    pub promoted: Vec<Network>,
    pub curve: Vec<Iteration>,
}

impl Checkpoint {
    pub fn new(identity: Digest, network: Network) -> Self {
        Self { format: FORMAT, identity, latest: network, promoted: Vec::new(), curve: Vec::new() }
    }

    /// What `folder` holds of this same training, or this checkpoint if it holds nothing.
    pub fn or_saved(self, folder: &Path) -> Result<Self> {
        let path = folder.join(FILE);
        let saved = match std::fs::read(&path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(self),
            read => read.map_err(|cause| Error::io("read", &path, &cause))?,
        };
        let alike = |network: &Network| network.zeroed() == self.latest.zeroed();
        let ours = |saved: &Self| {
            (saved.format, saved.identity) == (FORMAT, self.identity)
                && saved.promoted.iter().chain([&saved.latest]).all(alike)
        };
        serde_json::from_slice(&saved).ok().filter(ours).ok_or_else(|| {
            Error::bad_input(format!("{} is from another spec or another build of lab", path.display()))
                .remedy("give --fresh to start over, or another --out to keep it")
        })
    }

    pub fn save(&self, folder: &Path) -> Result<()> {
        files::write_whole(&folder.join(FILE), serde_json::to_vec(self).expect("it is plain data"))
    }
}
