//! What a journal remembers of a bot's files.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::paths;
use crate::Digest;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FileState {
    /// The bot read or ran it. For a folder that it listed, this covers the names.
    Content(Digest),
    /// The bot only asked whether it is there.
    Present,
    Absent,
    /// The bot writes it. If it reads it too, this is how the last run left it.
    Written(Option<Digest>),
    /// It changed while games were played, so no later state matches.
    Mixed,
}

/// Files that the games of one version of a bot depend on. Later records add to earlier ones.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileRecord {
    /// Stands for the bot's name and table.
    pub bot: Digest,
    /// Part of the key of these games, and different whenever their files are.
    pub version: Digest,
    /// The bot's folder, which the names start from.
    pub root: String,
    pub files: BTreeMap<String, FileState>,
}

impl FileRecord {
    /// Where `name` lies for a bot whose folder is now `root`. A file that did not move along is where it was.
    pub(super) fn locate(&self, name: &str, root: &std::path::Path) -> PathBuf {
        let moved = paths::resolve(root, name);
        let stayed = self.files[name] != FileState::Absent && !moved.exists();
        Some(paths::resolve(self.root.as_ref(), name))
            .filter(|old| stayed && name.starts_with("..") && old.exists())
            .unwrap_or(moved)
    }
}

/// The latest state of each file in `records`.
pub fn latest<'a>(records: impl IntoIterator<Item = &'a FileRecord>) -> BTreeMap<&'a str, (FileState, &'a FileRecord)> {
    let files = records
        .into_iter()
        .flat_map(|record| record.files.iter().map(move |(name, state)| (&**name, (*state, record))));
    files.collect()
}

/// The bot's own code and data, with their hashes. Installed packages are left out.
pub fn own_files(records: &[FileRecord]) -> Vec<(String, Digest)> {
    let own = latest(records).into_iter().filter(|(name, _)| !paths::is_installed(name));
    own.filter_map(
        |(name, (state, _))| if let FileState::Content(hash) = state { Some((name.into(), hash)) } else { None },
    )
    .collect()
}

/// A file of its own on which two runs of a bot disagree. Machines may differ in what is installed.
pub fn conflict(first: &[FileRecord], second: &[FileRecord]) -> Option<String> {
    use FileState::{Absent, Content, Present};
    let theirs = latest(second);
    let differs = |name: &str, state| match (state, theirs.get(name).map(|(state, _)| *state)) {
        (Content(one), Some(Content(other))) => one != other,
        (Content(_) | Present, Some(Absent)) | (Absent, Some(Content(_) | Present)) => true,
        _ => false,
    };
    let mut files = latest(first).into_iter();
    files.find(|(name, (state, _))| !paths::is_installed(name) && differs(name, *state)).map(|(name, _)| name.into())
}
