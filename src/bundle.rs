//! The maps, models and example specs built into the binary, by their paths in the repository.

use include_dir::{Dir, DirEntry, include_dir};

static FOLDERS: [(&str, Dir<'static>); 3] = [
    ("experiments", include_dir!("$CARGO_MANIFEST_DIR/experiments")),
    ("maps", include_dir!("$CARGO_MANIFEST_DIR/maps")),
    ("models", include_dir!("$CARGO_MANIFEST_DIR/models")),
];

/// The content of a file such as `maps/empty_room.txt`.
pub fn file(path: &str) -> Option<&'static [u8]> {
    let (top, rest) = path.split_once('/')?;
    let (_, folder) = FOLDERS.iter().find(|(name, _)| *name == top)?;
    Some(folder.get_file(rest)?.contents())
}

/// Every path with its content, sorted.
pub fn files() -> Vec<(String, &'static [u8])> {
    let mut found = Vec::new();
    for (top, folder) in &FOLDERS {
        let mut entries: Vec<&DirEntry<'static>> = folder.entries().iter().collect();
        while let Some(entry) = entries.pop() {
            entries.extend(entry.children());
            if let Some(file) = entry.as_file() {
                found.push((format!("{top}/{}", file.path().display()), file.contents()));
            }
        }
    }
    found.sort();
    found
}
