//! Looks at files and hashes them, each version once however many bots share it.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use sha2::{Digest as _, Sha256};

use super::super::lock;
use crate::os::files::Stamp;
use crate::os::limits;
use crate::{Digest, Error, Result, cancel};

/// What was at a path at one moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sight {
    Nothing,
    File(Stamp),
    Folder,
    /// A pipe or a device, which has no content to compare.
    Other,
}

impl Sight {
    pub fn of(path: &Path) -> Self {
        match path.metadata() {
            Ok(file) if file.is_file() => Self::File(Stamp::of(&file)),
            Ok(folder) if folder.is_dir() => Self::Folder,
            Ok(_) => Self::Other,
            Err(_) => Self::Nothing,
        }
    }
}

#[derive(Default)]
pub struct Disk {
    hashes: Mutex<HashMap<(PathBuf, Sight), Option<Digest>>>,
    /// What any bot has opened for writing, and the folders that hold it.
    written: Mutex<HashSet<PathBuf>>,
}

impl Disk {
    pub fn note_write(&self, path: &Path) {
        lock(&self.written).extend(path.ancestors().take(2).map(Path::to_owned));
    }

    pub fn is_written(&self, path: &Path) -> bool {
        lock(&self.written).contains(path)
    }

    /// What is at `path`, with its content noted at once. Later its stamp could differ for a new link or a touch as
    /// well as for an edit, and there would be no telling which.
    pub fn look_into(&self, path: &Path) -> Sight {
        let sight = Sight::of(path);
        if matches!(sight, Sight::File(_)) && !self.is_written(path) {
            // An error shows again when the hash is needed.
            let _ = self.hash(path, sight);
        }
        sight
    }

    /// The hash of what was at `path` at `sight`, which is new or has been [looked into](Self::look_into). It has none
    /// if that cannot be read.
    pub fn hash(&self, path: &Path, sight: Sight) -> Result<Option<Digest>> {
        if let Some(&hash) = lock(&self.hashes).get(&(path.to_owned(), sight)) {
            return Ok(hash);
        }
        let hash = match sight {
            Sight::File(_) => hash_file(path),
            Sight::Folder => hash_names(path),
            Sight::Nothing | Sight::Other => return Ok(None),
        };
        cancel::check()?;
        if let Some((cause, remedy)) = hash.as_ref().err().and_then(|cause| Some((cause, limits::shortage(cause)?))) {
            return Err(Error::io("read", path, cause).remedy(remedy));
        }
        let hash = hash.ok();
        if sight != Sight::Folder {
            lock(&self.hashes).insert((path.to_owned(), sight), hash);
        }
        Ok(hash)
    }
}

fn hash_file(path: &Path) -> io::Result<Digest> {
    let (mut file, mut hasher, mut chunk) = (File::open(path)?, Sha256::new(), vec![0; 64 << 10]);
    while !cancel::requested()
        && let count @ 1.. = file.read(&mut chunk)?
    {
        hasher.update(&chunk[..count]);
    }
    Ok(Digest(hasher.finalize().into()))
}

/// Python lists every folder that it imports from, so one that holds modules has no hash.
fn hash_names(folder: &Path) -> io::Result<Digest> {
    let names = fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
    let names = names.collect::<io::Result<BTreeSet<_>>>()?;
    if names.iter().any(|name| name.ends_with(".py")) {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    Ok(names.iter().filter(|name| !name.starts_with('.')).fold(Digest::of("folder"), Digest::and))
}
