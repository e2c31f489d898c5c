//! File patterns such as `maps/secret/*.txt`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::{Error, Result, Sort, bundle, paths};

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
        Ok(self.search(base)?.map(|(_, found)| found).unwrap_or_default())
    }

    /// As [`Self::find`], but also if no folder that it matches has the file. With the matches come the files and
    /// folders beside them, if their names start as the pattern does.
    pub fn find_with_neighbours(&self, base: &Path) -> Result<(Vec<Match>, Vec<Match>)> {
        let folder = self.search(base)?.map_or_else(|| base.join(self.head), |(folder, _)| folder);
        let (found, mut beside) = (self.find_below(&folder)?, Vec::new());
        let wild = format!("{}*", self.wild.split(['*', '?', '[']).next().unwrap_or_default());
        for tail in ["", "/"].into_iter().filter(|_| !self.wild.contains('/')) {
            beside.extend(Pattern { head: self.head, wild: &wild, tail }.find_below(&folder)?);
        }
        let matched: HashSet<&str> = found.iter().map(|found| &*found.wild).collect();
        beside.retain(|other| !matched.contains(&*other.wild));
        Ok((found, beside))
    }

    /// The first folder in which it finds a file, and its matches there.
    fn search(&self, base: &Path) -> Result<Option<(PathBuf, Vec<Match>)>> {
        for folder in [base, Path::new("")].map(|root| root.join(self.head)) {
            let found = self.find_below(&folder)?;
            if found.iter().any(|found| found.path.is_file() || self.tail == "/") {
                return Ok(Some((folder, found)));
            }
        }
        Ok(None)
    }

    fn find_below(&self, folder: &Path) -> Result<Vec<Match>> {
        let invalid = |cause: glob::PatternError| {
            Error::bad_input(format!("{:?} is not a valid pattern: {}", self.wild, cause.msg))
                .remedy("use * for any text, ? for one character and [abc] for one of several")
        };
        let parts = self.wild.split('/').filter(|part| !part.is_empty()).map(glob::Pattern::new);
        let mut found = Vec::new();
        walk(folder, "", &parts.collect::<Result<Vec<_>, _>>().map_err(invalid)?, &mut |wild, path| {
            if path.is_dir() != self.tail.is_empty() && !wild.is_empty() {
                let path = paths::join_spelt(folder, &format!("{wild}{}", self.tail));
                found.push(Match { written: format!("{}{wild}{}", self.head, self.tail), wild: wild.into(), path });
            }
        })?;
        found.order_by(|a, b| a.wild.cmp(&b.wild));
        Ok(found)
    }
}

/// Visits what `parts` match below `path`, which is spelt `wild`. The glob crate's own walk would skip
/// every name that is not UTF-8.
fn walk(path: &Path, wild: &str, parts: &[glob::Pattern], visit: &mut dyn FnMut(&str, &Path)) -> Result<()> {
    let Some((part, rest)) = parts.split_first() else {
        visit(wild, path);
        return Ok(());
    };
    let below = |name: &str| if wild.is_empty() { name.to_owned() } else { format!("{wild}/{name}") };
    let is_recursive = part.as_str() == "**";
    if !path.join(".").is_dir() {
        return Ok(());
    } else if is_recursive {
        walk(path, wild, rest, visit)?;
    } else if part.as_str() == ".." {
        return walk(&path.join(".."), &below(".."), rest, visit);
    }
    let unreadable =
        |cause| Error::bad_input(format!("cannot search {}: {cause}", path.display())).remedy("check its permissions");
    for entry in std::fs::read_dir(path.join(".")).map_err(unreadable)? {
        let file = entry.map_err(unreadable)?.file_name();
        let name = paths::spell(&file);
        if !is_clutter(&name) && (is_recursive || part.matches(&name)) {
            walk(&path.join(file), &below(&name), if is_recursive { parts } else { rest }, visit)?;
        }
    }
    Ok(())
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
