//! Files that a pattern was surely meant to cover, and does not: students hand in what they like.

use std::collections::BTreeSet;
use std::path::Path;

use super::helpers::Helpers;
use super::names::printable;
use super::pattern::{self, Match, Pattern};
use crate::paths;

const ARCHIVES: [&str; 6] = ["zip", "tar", "gz", "tgz", "7z", "rar"];
/// How many folders too deep a file is looked for.
const DEPTH: usize = 3;

fn name(path: &str) -> String {
    path.rsplit('/').next().unwrap_or(path).to_lowercase()
}

pub fn suffix(path: &str) -> String {
    name(path).rsplit_once('.').map(|(_, suffix)| suffix.to_owned()).unwrap_or_default()
}

pub fn is_archive(path: &str) -> bool {
    ARCHIVES.contains(&&*suffix(path))
}

fn files(pattern: &str, base: &Path) -> impl Iterator<Item = Match> + use<> {
    Pattern::new(pattern).find(base).unwrap_or_default().into_iter().filter(|file| file.path.is_file())
}

/// The files in and a little below `folder`, a pattern that ends in a slash. The nearest come first, and each
/// [`Match::wild`] is the path from that folder. The file in question is `expected` so many folders deep.
pub fn below(folder: &str, base: &Path, expected: usize) -> Vec<Match> {
    let at_depth = |depth| {
        files(&format!("{folder}{}*", "*/".repeat(depth)), base).map(move |file| {
            let start = file.written.rmatch_indices('/').nth(depth).map_or(0, |(slash, _)| slash + 1);
            Match { wild: file.written[start..].into(), ..file }
        })
    };
    (expected..=expected + DEPTH).flat_map(at_depth).collect()
}

/// A sentence on each file that the pattern `text`, which has `found` these, leaves out.
pub fn near_misses(text: &str, base: &Path, found: &[Match], helpers: &Helpers) -> Vec<String> {
    if !pattern::has_wildcard(text) {
        return Vec::new();
    }
    let Pattern { head, wild, tail } = Pattern::new(text);
    let list = |text: &str| files(text, base);
    let wanted = glob::Pattern::new(&name(text)).unwrap_or_default();
    let is_code = suffix(text) == "py";

    let mut missed = BTreeSet::new();
    // Beside what it finds: a name in other capitals, an archive, or a file where a folder is expected.
    let beside = list(&format!("{head}{}", if tail.is_empty() { "*" } else { wild })).map(|file| file.written);
    let is_loose = |path: &str| !tail.is_empty() && suffix(path) == suffix(text);
    missed
        .extend(beside.filter(|path| wanted.matches(&name(path)) || (is_code && (is_archive(path) || is_loose(path)))));
    // In a folder that gave nothing: the file one level too deep, or under another name.
    for empty in found.iter().filter(|file| !file.path.is_file()) {
        let folder = format!("{head}{}/", glob::Pattern::escape(&empty.wild));
        let files: Vec<String> = below(&folder, base, 0).into_iter().map(|file| file.wild).collect();
        let like = files.iter().find(|path| wanted.matches(&name(path)));
        let other = || files.iter().find(|path| suffix(path) == suffix(text) || is_archive(path));
        missed.extend(like.or_else(other).map(|path| format!("{head}{}/{path}", empty.wild)));
    }
    // A folder where a file is expected.
    if is_code && tail.is_empty() && !wild.contains('/') && !head.is_empty() {
        missed.extend(list(&format!("{head}*/*")).map(|file| file.written).filter(|path| wanted.matches(&name(path))));
    }
    missed.retain(|path| found.iter().all(|file| file.written != *path));
    missed.retain(|path| {
        paths::locate(base, path).is_none_or(|path| !helpers.contains(&path) && !helpers.is_other_code(&path))
    });
    let sentence = |path: String| {
        format!("{} is left out, as {text} does not match it: move, rename or unpack it", printable(&path))
    };
    missed.into_iter().map(sentence).collect()
}
