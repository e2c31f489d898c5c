//! File patterns such as `maps/secret/*.txt`.

use std::path::{self, Path, PathBuf};

use crate::base::{Error, Result, bundle};

pub const WHERE_PATHS_LEAD: &str = "paths are relative to the spec, then to the working directory";

pub fn has_wildcard(text: &str) -> bool {
    text.contains(['*', '?', '['])
}

/// A pattern cut around its wildcards: `class/*/src/bots.py` is `class/`, `*` and `/src/bots.py`.
pub struct Pattern<'a> {
    pub head: &'a str,
    pub wild: &'a str,
    pub tail: &'a str,
}

pub struct Match {
    /// What the wildcards' part of the path stands for.
    pub wild: String,
    /// The whole path, as the spec would spell it.
    pub written: String,
    /// Where that is. With a tail, nothing need exist there.
    pub path: PathBuf,
}

impl<'a> Pattern<'a> {
    pub fn new(text: &'a str) -> Self {
        let first = text.find(['*', '?', '[']).unwrap_or(0);
        let last = text.rfind(['*', '?', '[']).unwrap_or(0);
        let start = text[..first].rfind('/').map_or(0, |slash| slash + 1);
        let end = text[last..].find('/').map_or(text.len(), |slash| last + slash);
        Self { head: &text[..start], wild: &text[start..end], tail: &text[end..] }
    }

    /// Sorted matches below `base`, or if no file is there, below the working directory.
    pub fn find(&self, base: &Path) -> Result<Vec<Match>> {
        for root in [base, Path::new("")] {
            let found = self.find_below(&root.join(self.head))?;
            if found.iter().any(|found| found.path.is_file()) {
                return Ok(found);
            }
        }
        Ok(Vec::new())
    }

    fn find_below(&self, folder: &Path) -> Result<Vec<Match>> {
        let invalid = |cause: glob::PatternError| {
            Error::bad_input(format!("{:?} is not a valid pattern: {}", self.wild, cause.msg))
                .remedy("use * for any text, ? for one character and [abc] for one of several")
        };
        // Absolute, since the library respells a relative path in what it returns.
        let root = path::absolute(folder.join(".")).map_err(|cause| Error::io("search", folder, &cause))?;
        let pattern = Path::new(&glob::Pattern::escape(&root.to_string_lossy())).join(self.wild);
        let mut found = Vec::new();
        for path in glob::glob(&pattern.to_string_lossy()).map_err(invalid)? {
            let path = path.map_err(|cause| Error::bad_input(cause.to_string()).remedy("check its permissions"))?;
            let wild = path.strip_prefix(&root).unwrap_or(&path).to_string_lossy().into_owned();
            if path.is_dir() != self.tail.is_empty() && !wild.split('/').any(is_clutter) {
                let path = folder.join(format!("{wild}{}", self.tail));
                found.push(Match { written: format!("{}{wild}{}", self.head, self.tail), wild, path });
            }
        }
        found.sort_by(|a, b| a.wild.cmp(&b.wild));
        Ok(found)
    }
}

/// What editors, archivers and interpreters leave lying around.
fn is_clutter(name: &str) -> bool {
    (name.starts_with('.') && name != "..") || name == "__MACOSX" || name == "__pycache__"
}

/// The bundled files that a path or pattern names, for use without a checkout.
pub fn find_bundled(text: &str) -> Vec<(String, &'static [u8])> {
    let options = glob::MatchOptions { require_literal_separator: true, ..glob::MatchOptions::new() };
    let pattern = glob::Pattern::new(text.trim_start_matches("../").trim_start_matches("./"));
    let matches = |path: &str| pattern.as_ref().is_ok_and(|pattern| pattern.matches_with(path, options));
    bundle::files().into_iter().filter(|(path, _)| matches(path)).collect()
}

pub fn stem(path: &str) -> &str {
    Path::new(path).file_stem().and_then(|stem| stem.to_str()).unwrap_or(path)
}
