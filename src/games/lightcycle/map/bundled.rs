//! The maps that need no file: `maps/NAME.txt` in the bundle.

use super::MAX_FILE_BYTES;
use crate::{Source, bundle};

pub fn names() -> Vec<String> {
    let name = |path: &str| Some(path.strip_prefix("maps/")?.strip_suffix(".txt")?.to_owned());
    bundle::files().iter().filter_map(|(path, _)| name(path)).filter(|name| !name.contains('/')).collect()
}

pub fn named(name: &str) -> Option<Source> {
    Source::read(name, bundle::file(&format!("maps/{name}.txt"))?, MAX_FILE_BYTES).ok()
}
