//! The bots that a pattern of Python files stands for. In a class, each student gets a result, whatever they hand in.

use std::path::Path;

use super::archives::is_zip;
use super::helpers::{Helpers, is_python};
use super::names::printable;
use super::near_misses::{below, is_archive, near_misses, suffix};
use super::pattern::{self, Match, Pattern};
use crate::{Result, paths};

/// What the staff and their systems leave among the submissions, by the name before the dot or after it.
const STAFF_NAMES: [&str; 6] = ["index", "license", "makefile", "notes", "readme", "requirements"];
const STAFF_SUFFIXES: [&str; 10] = ["csv", "db", "ini", "json", "log", "sh", "toml", "xlsx", "yaml", "yml"];

pub struct Submission {
    pub name: String,
    /// Of its bot, as the spec would spell it.
    pub path: String,
    /// Why there is no bot at that path, if there is none.
    pub trouble: Option<String>,
}

#[derive(Default)]
pub struct Found {
    pub submissions: Vec<Submission>,
    /// The students' folders and files, as the spec would spell them.
    pub handed_in: Vec<String>,
    /// A sentence on each file that the pattern just misses.
    pub misses: Vec<String>,
}

impl Found {
    /// What the pattern `text` matches, but for the helpers of those bots, whose class is `class`.
    pub fn as_written(text: &str, base: &Path, class: &str) -> Result<Self> {
        let pattern = Pattern::new(text);
        let matches = pattern.find(base)?;
        let helpers = Helpers::of(matches.iter().map(|found| &*found.path), class);
        let mut found = Self { misses: near_misses(text, base, &matches, &helpers), ..Self::default() };
        for one in matches {
            let is_helper = match paths::locate(base, &format!("{}{}", pattern.head, one.wild)) {
                _ if pattern.tail.is_empty() => helpers.contains(&one.path),
                _ if one.path.is_file() => false,
                // Beside a spec lie its maps, its results and much else.
                folder => pattern.head.is_empty() || folder.is_some_and(|folder| helpers.contains(&folder)),
            };
            if !is_helper {
                found.add(&pattern, &one, as_matched(&pattern, &one));
            }
        }
        Ok(found)
    }

    /// One for each folder or file that lies where the pattern `text` looks, but for helpers and the staff's files.
    pub fn in_a_class(text: &str, base: &Path, class: &str) -> Result<Self> {
        let (pattern, mut found) = (Pattern::new(text), Self::default());
        let (matches, mut beside) = pattern.find_with_neighbours(base)?;
        let is_flat = pattern.tail.is_empty();
        beside.retain(|other| !pattern.head.is_empty() && (is_flat || !other.path.is_dir()) && !is_the_staffs(other));
        let helpers = Helpers::of(matches.iter().chain(&beside).map(|found| &*found.path), class);
        for one in &matches {
            if !is_flat {
                found.add(&pattern, one, in_folder(&pattern, one, base));
            } else if !helpers.contains(&one.path) {
                found.add(&pattern, one, as_matched(&pattern, one));
            }
        }
        for other in beside.iter().filter(|other| !helpers.contains(&other.path)) {
            found.add(&pattern, other, loose(&pattern, other, base));
        }
        found.drop_companions(base, class);
        Ok(found)
    }

    /// Of two with one name, such as an archive and the folder that it was unpacked to, the one that can play counts.
    fn add(&mut self, pattern: &Pattern<'_>, entry: &Match, submission: Submission) {
        self.handed_in.push(format!("{}{}", pattern.head, entry.wild));
        match self.submissions.iter_mut().find(|known| known.name == submission.name) {
            Some(known) if known.trouble.is_some() && submission.trouble.is_none() => *known = submission,
            Some(_) => {}
            None => self.submissions.push(submission),
        }
    }

    /// In Canvas's export a student's report and helpers lie beside her bot, and are no submissions of their own.
    fn drop_companions(&mut self, base: &Path, class: &str) {
        let has_class = |path: &str| paths::locate(base, path).is_some_and(|path| Helpers::has_class(&path, class));
        let is_bot = |one: &Submission| one.trouble.is_none() && has_class(&one.path);
        let with_bot = self.submissions.iter().filter_map(|one| canvas_student(&one.name).filter(|_| is_bot(one)));
        let with_bot: Vec<String> = with_bot.map(String::from).collect();
        self.submissions
            .retain(|one| canvas_student(&one.name).is_none_or(|it| !with_bot.iter().any(|s| s == it)) || is_bot(one));
    }
}

/// Canvas puts the student's name and number, and then the file's number, before its name: `ann_11` of `ann_11_501_bots.py`.
fn canvas_student(name: &str) -> Option<&str> {
    let is_number = |field: &str| !field.is_empty() && field.bytes().all(|byte| byte.is_ascii_digit());
    let fields: Vec<&str> = name.split('_').collect();
    let number = fields.windows(3).skip(1).position(|three| is_number(three[0]) && is_number(three[1]))? + 1;
    name.match_indices('_').nth(number).map(|(end, _)| &name[..end])
}

fn is_the_staffs(entry: &Match) -> bool {
    let stem = pattern::stem(&entry.wild).to_lowercase();
    let is_usual = STAFF_NAMES.contains(&&*stem) || STAFF_SUFFIXES.contains(&&*suffix(&entry.wild));
    is_usual && canvas_student(&entry.wild).is_none()
}

fn as_matched(pattern: &Pattern<'_>, Match { wild, written, .. }: &Match) -> Submission {
    let name = if pattern.tail.is_empty() { wild.trim_end_matches(".py").trim_end_matches(".zip") } else { wild };
    Submission { name: name.into(), path: written.clone(), trouble: None }
}

/// What the pattern does not match, although it lies where that looks.
fn loose(pattern: &Pattern<'_>, entry: &Match, base: &Path) -> Submission {
    let Pattern { head, wild, tail } = pattern;
    if entry.path.is_dir() && is_zip(wild) {
        return Submission { name: entry.wild.clone(), path: entry.written.clone(), trouble: None };
    } else if entry.path.is_dir() {
        return in_folder(pattern, entry, base);
    }
    let stem = pattern::stem(&entry.wild);
    let name = [".tar", ".py"].iter().find_map(|inner| stem.strip_suffix(inner)).unwrap_or(stem);
    // Where a pattern names a folder of each student's, a file outside it could be for anything.
    let fits =
        if tail.is_empty() { matches(wild, &entry.wild) } else { tail.rfind('/') == Some(0) && matches(wild, name) };
    let trouble = match &entry.wild {
        _ if fits && is_python(&entry.path) => None,
        file if is_archive(file) => Some(format!("{file} is an archive: unpack it")),
        file if is_python(&entry.path) => Some(format!("{head}{wild}{tail} does not match {file}: move or rename it")),
        file => Some(format!("{file} is no Python file: hand in one whose name ends in .py")),
    };
    Submission { name: name.into(), path: entry.written.clone(), trouble: trouble.as_deref().map(printable) }
}

/// In any capitals.
pub fn matches(wanted: &str, name: &str) -> bool {
    glob::Pattern::new(&wanted.to_lowercase()).is_ok_and(|wanted| wanted.matches(&name.to_lowercase()))
}

/// A file that is too deep, or in other capitals, counts if it is the only one at its depth. It must lie in the folder
/// that the pattern names: the student's others may hold other assignments.
fn in_folder(pattern: &Pattern<'_>, entry: &Match, base: &Path) -> Submission {
    let Match { wild, written, path } = entry;
    let student = format!("{}{wild}/", pattern.head);
    let real = paths::locate(base, &student).and_then(|folder| folder.canonicalize().ok()).unwrap_or_default();
    // A link could lead to a classmate's.
    let is_own = |path: &Path| path.canonicalize().is_ok_and(|path| path.starts_with(&real));
    if path.is_file() && path.parent().is_some_and(is_own) {
        return as_matched(pattern, entry);
    }
    let wanted = pattern.tail.strip_prefix('/').unwrap_or(pattern.wild);
    let (inner, file) = wanted.split_at(wanted.rfind('/').map_or(0, |slash| slash + 1));
    let mut files =
        below(&format!("{}{}/", pattern.head, glob::Pattern::escape(wild)), base, inner.matches('/').count());
    files.retain(|found| is_own(&found.path) && found.wild.to_lowercase().starts_with(&inner.to_lowercase()));
    let is_named = |found: &&Match| found.wild.rsplit('/').next().is_some_and(|name| matches(file, name));
    let depth = |found: &Match| found.wild.matches('/').count();
    let trouble = match files.iter().filter(is_named).collect::<Vec<_>>()[..] {
        [one, other, ..] if depth(one) == depth(other) => {
            format!("it holds both {} and {}: hand in only one", one.wild, other.wild)
        }
        [nearest, ..] => return Submission { path: student + &nearest.wild, name: wild.clone(), trouble: None },
        [] => match files.iter().find(|found| is_archive(&found.wild) || is_python(&found.path)) {
            Some(zip) if is_zip(&zip.wild) && files.iter().filter(|found| is_zip(&found.wild)).count() == 1 => {
                return Submission { path: student + &zip.wild, name: wild.clone(), trouble: None };
            }
            Some(other) => format!("it holds no {wanted}: unpack or rename {}", other.wild),
            None => format!("it holds no {wanted}"),
        },
    };
    Submission { name: wild.clone(), path: written.clone(), trouble: Some(printable(&trouble)) }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BOT: &str = "import support\nfrom lib.search import *\nopen('book.bin')\nclass StudentBot: pass";

    /// Each row as its name and its bot's file, and then the first word of each miss. A file is a bot unless it ends in `!`.
    fn rows(find: fn(&str, &Path, &str) -> Result<Found>, pattern: &str, files: &str) -> Vec<String> {
        let folder = tempfile::tempdir().unwrap();
        for file in files.split_whitespace() {
            let (file, text) = file.strip_suffix('!').map_or((file, BOT), |file| (file, "x = 1"));
            crate::files::write_new(&folder.path().join(file), text).unwrap();
        }
        let found = find(pattern, folder.path(), "StudentBot").unwrap();
        let row = |one: Submission| format!("{} {}", one.name, one.trouble.map_or(one.path, |_| "-".into()));
        let misses = found.misses.iter().map(|miss| miss.split(' ').next().unwrap().to_owned());
        found.submissions.into_iter().map(row).chain(misses).collect()
    }

    #[test]
    fn nothing_outside_the_patterns_own_folder_is_taken() {
        let files = "s/a/hw1/bots.py s/b/hw1/bots.py s/b/HW2/up/bots.py s/c/bots.py s/c/hw22/bots.py s/d.py";
        assert_eq!(rows(Found::in_a_class, "s/*/hw2/bots.py", files), ["a -", "b s/b/HW2/up/bots.py", "c -", "d -"]);
        assert_eq!(rows(Found::in_a_class, "s/*_2.py", "s/a_2.py s/b_1.py"), ["a_2 s/a_2.py", "b_1 -"]);
    }

    #[test]
    fn whatever_a_student_hands_in_gets_a_row() {
        let files =
            "s/a.py s/a.zip s/b.PY s/c.py.txt s/d.ipynb s/e/tron/bots.py s/f.pdf! s/g.py! s/README.md! s/roster.csv!";
        let expected = ["a s/a.py", "g s/g.py", "b s/b.PY", "c -", "d -", "f -", "e s/e/tron/bots.py"];
        assert_eq!(rows(Found::in_a_class, "s/*.py", files), expected);
    }

    #[test]
    fn in_canvass_export_a_student_with_a_bot_gets_no_row_for_her_other_files() {
        let files = "s/a_LATE_1_5_bots.py s/a_LATE_1_6_util.py! s/a_LATE_1_7_notes.pdf! s/b_2_8_scores.csv!";
        let expected = ["a_LATE_1_5_bots s/a_LATE_1_5_bots.py", "b_2_8_scores -"];
        assert_eq!(rows(Found::in_a_class, "s/*/bots.py", files), expected);
    }

    #[test]
    fn helpers_get_neither_a_row_nor_a_complaint() {
        let helpers = "s/support.py! s/__init__.py! s/lib/search.py! s/book.bin!";
        for find in [Found::as_written, Found::in_a_class] {
            assert_eq!(rows(find, "s/*.py", &format!("s/a.py {helpers}")), ["a s/a.py"]);
        }
        assert_eq!(
            rows(Found::as_written, "s/*/bots.py", &format!("s/a/bots.py s/plot.py! {helpers}")),
            ["a s/a/bots.py"]
        );
        assert_eq!(
            rows(Found::as_written, "*/bots.py", "a/bots.py plot.py! maps/a.txt! b/Bots.py"),
            ["a a/bots.py", "b/Bots.py"]
        );
    }
}
