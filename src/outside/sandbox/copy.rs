//! The throwaway copy that a sandboxed process runs in, so that it can write beside its code.
//!
//! Each file has its real path below the copy's top, so a relative path leads where it always did. What is not the
//! bot's own, and what is too much to copy for each process, is a link to the original, which it can only read.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::os::sandbox::{copy_file, link, uses_separate_users};

const MOST_ENTRIES: usize = 500;
const MOST_BYTES: u64 = 64 << 20;
/// Folders that tools fill.
const NEVER_COPIED: [&str; 2] = [".git", "__pycache__"];

/// What a copy is made from, by real paths.
pub struct Original {
    /// Where the bot runs.
    pub folder: PathBuf,
    /// The whole submission, which may start above that.
    home: PathBuf,
    own: Vec<PathBuf>,
    /// What the bot may read, but for the system's files. None lies in another.
    parts: Vec<PathBuf>,
}

/// Where `original` lies in the copy at `top`.
pub fn below(top: &Path, original: &Path) -> PathBuf {
    top.join(original.strip_prefix("/").unwrap_or(original))
}

impl Original {
    pub fn new(folder: PathBuf, home: PathBuf, own: Vec<PathBuf>, mut parts: Vec<PathBuf>) -> Self {
        // So nothing is ever made behind a link, among the originals.
        parts.sort();
        parts.dedup_by(|part, earlier| part.starts_with(earlier));
        Self { folder, home, own, parts }
    }

    /// Returns the files that were copied, and not linked.
    pub fn copy_to(&self, top: &Path) -> io::Result<Vec<PathBuf>> {
        fs::create_dir_all(below(top, &self.folder))?;
        let mut waiting: BinaryHeap<_> = self.parts.iter().map(|part| self.ranked(part.clone())).collect();
        let (mut copied, mut entries, mut bytes) = (Vec::new(), 0, 0);
        while let Some((.., path)) = waiting.pop() {
            let Ok(file) = path.symlink_metadata() else { continue };
            let (place, is_own) = (below(top, &path), path.starts_with(&self.home));
            fs::create_dir_all(place.parent().unwrap_or(top))?;
            entries += usize::from(is_own);
            let size = if file.is_file() { file.len() } else { 0 };
            // A separate user cannot follow a link to the original.
            let is_wanted =
                is_own && (uses_separate_users() || (entries <= MOST_ENTRIES && bytes + size <= MOST_BYTES));
            let is_on_the_way = self.own.iter().chain([&self.folder]).any(|own| own.starts_with(&path));
            if file.is_dir()
                && (is_on_the_way || (is_wanted && !is_filled_by_a_tool(&path)))
                && let Ok(inside) = fs::read_dir(&path)
            {
                fs::create_dir_all(&place)?;
                waiting.extend(inside.flatten().map(|entry| self.ranked(entry.path())));
            } else if file.is_file() && is_wanted && copy_file(&path, &place)? {
                bytes += size;
                copied.push(path);
            } else if !place.exists() {
                link(&fs::read_link(&path).ok().filter(|_| is_own).unwrap_or(path), &place)?;
            }
        }
        Ok(copied)
    }

    /// What lies closest to the bot's code comes first, and of that the smallest.
    fn ranked(&self, path: PathBuf) -> (Option<usize>, Reverse<(usize, u64)>, PathBuf) {
        let depth = |path: &PathBuf| path.components().count();
        let closest = self.own.iter().filter(|own| path.starts_with(own)).map(depth).max();
        (closest, Reverse((depth(&path), path.symlink_metadata().map_or(0, |file| file.len()))), path)
    }
}

fn is_filled_by_a_tool(folder: &Path) -> bool {
    NEVER_COPIED.iter().any(|name| folder.ends_with(name)) || super::installation::is_environment(folder)
}
