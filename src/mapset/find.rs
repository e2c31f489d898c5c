//! The maps that a command line names.

use std::path::Path;

use crate::base::error::{Error, Result};
use crate::base::source::Source;
use crate::grid::map::{self, MAX_FILE_BYTES};
use crate::spec::pattern::{self, Pattern};

/// `text` is a file, a bundled map's name, a folder or a pattern. A file that cannot be read is an
/// error of its own in the list, which is never empty.
pub fn find(text: &str) -> Vec<Result<Source>> {
    let path = Path::new(text);
    if path.exists() && !path.is_dir() {
        return vec![Source::open(path, MAX_FILE_BYTES)];
    }
    if let Some(source) = map::named(text) {
        return vec![Ok(source)];
    }
    let in_folder = format!("{}/*.txt", glob::Pattern::escape(text.trim_end_matches('/')));
    let on_disk = if path.is_dir() { &in_folder } else { text };
    let found = match pattern::has_wildcard(on_disk).then(|| Pattern::new(on_disk).find(Path::new(""))) {
        Some(Err(error)) => return vec![Err(error)],
        Some(Ok(found)) => found,
        None => Vec::new(),
    };
    let files = found.iter().filter(|found| found.path.is_file());
    let mut sources: Vec<_> = files.map(|found| Source::open(&found.path, MAX_FILE_BYTES)).collect();
    if sources.is_empty() && !path.is_dir() {
        let bundled = [text, &in_folder].into_iter().flat_map(pattern::find_bundled);
        let maps = bundled.filter(|(path, _)| path.ends_with(".txt"));
        sources.extend(maps.map(|(path, bytes)| Source::read(&path, bytes, MAX_FILE_BYTES)));
    }
    if sources.is_empty() { vec![Err(missing(text))] } else { sources }
}

fn missing(text: &str) -> Error {
    if Path::new(text).is_dir() {
        Error::bad_input(format!("the folder {text:?} holds no .txt file")).remedy("name the map files themselves")
    } else if text.contains(['/', '.']) || pattern::has_wildcard(text) {
        Error::bad_input(format!("cannot find a map at {text:?}")).remedy("check the path")
    } else {
        Error::unknown("map", text, map::names())
    }
}
