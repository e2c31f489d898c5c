//! Paths as users write them, on any system.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

/// The remedy for a path such as `"C:\new"`, in which TOML has found a line break.
pub const ESCAPES: &str =
    "in \"double quotes\" a backslash starts an escape such as \\n: write paths with / or put them in 'single quotes'";

/// Where a path written in a spec points: below the spec's folder `base` if it exists there,
/// else below the working directory.
pub fn locate(base: &Path, path: &str) -> Option<PathBuf> {
    locate_exactly(base, path).or_else(|| locate_exactly(base, &path.replace('\\', "/")))
}

fn locate_exactly(base: &Path, path: &str) -> Option<PathBuf> {
    [base, Path::new("")].into_iter().map(|root| join_spelt(root, path)).find(|candidate| candidate.exists())
}

/// `path` with `/` between its parts, as results spell it on every system. A backslash stays only if it is part of a
/// file's name.
pub fn with_slashes(base: &Path, path: &str) -> String {
    if !cfg!(windows) && locate_exactly(base, path).is_some() { path.into() } else { path.replace('\\', "/") }
}

/// `path` as seen from `root`. Both are absolute.
pub fn relative(path: &Path, root: &Path) -> String {
    let shared = path.components().zip(root.components()).take_while(|(a, b)| a == b).count();
    let up = root.components().skip(shared).map(|_| std::path::Component::ParentDir);
    let parts: Vec<_> =
        up.chain(path.components().skip(shared)).map(|part| part.as_os_str().to_string_lossy()).collect();
    parts.join("/")
}

/// Whether `text` has folders, and so is no mere name.
pub fn is_path(text: &str) -> bool {
    text.contains(['/', '\\'])
}

/// The remedy for a `path` that leads nowhere.
pub fn remedy(path: &str) -> &'static str {
    if path.contains(char::is_control) {
        ESCAPES
    } else {
        "paths are relative to the spec, then to the working directory"
    }
}

/// A file's name as text. Bytes that are not UTF-8, as old archives leave them, are spelt like `%E9`.
pub fn spell(name: &OsStr) -> String {
    name.as_encoded_bytes().utf8_chunks().fold(String::new(), |text, chunk| {
        chunk.invalid().iter().fold(text + chunk.valid(), |text, byte| format!("{text}%{byte:02X}"))
    })
}

/// `path` below `root`, where its parts may be [spelt](spell).
pub fn join_spelt(root: &Path, path: &str) -> PathBuf {
    if !path.contains('%') {
        return root.join(path);
    }
    Path::new(path).iter().fold(root.to_owned(), |folder, part| {
        let mut names = fs::read_dir(folder.join(".")).into_iter().flatten().flatten().map(|entry| entry.file_name());
        folder.join(names.find(|name| *part == *spell(name)).as_deref().unwrap_or(part))
    })
}
