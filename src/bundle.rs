//! The maps, models and example specs built into the binary. They are copies of those at the top of the repository,
//! so that what a user edits or adds there causes no build, and is never shipped.

use include_dir::{Dir, DirEntry, include_dir};

static BUNDLED: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/bundled");

/// The content of a file such as `maps/empty_room.txt`.
pub fn file(path: &str) -> Option<&'static [u8]> {
    Some(BUNDLED.get_file(path)?.contents())
}

/// Every path with its content, sorted.
pub fn files() -> Vec<(String, &'static [u8])> {
    let (mut entries, mut found) = (Vec::from_iter(BUNDLED.entries()), Vec::new());
    while let Some(entry) = entries.pop() {
        entries.extend(entry.children());
        if let DirEntry::File(file) = entry {
            found.push((file.path().display().to_string(), file.contents()));
        }
    }
    found.sort();
    found
}
