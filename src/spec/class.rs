//! A spec that is read for a class: students hand in what they like, and each must get a result.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::experiment::{BotSpec, Experiment, Maps};
use super::names::printable;
use super::near_misses::{below, is_archive};
use super::pattern::{self, Match, Pattern};
use super::roster::BotTables;
use crate::{Result, paths};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Purpose {
    #[default]
    Run,
    /// Outside bots get a sandbox, and no player that is one can stop the others.
    Class,
    /// The same, but there need be no submission yet.
    Autograder,
}

/// What an experiment knows of the people behind its bots.
#[derive(Clone, Debug, Default)]
pub struct Class {
    pub purpose: Purpose,
    /// Submissions that hold no bot, each with the reason.
    pub unusable: BTreeMap<String, String>,
    /// The bots that play in the spec as written, but not after `--set`.
    pub left_out: BTreeSet<String>,
    /// What is kept from every sandbox but its owner's: the spec, withheld maps and Python bots.
    pub private: Vec<PathBuf>,
}

pub struct Submission {
    pub name: String,
    /// Of its bot, as the spec would spell it.
    pub path: String,
    /// Why there is no bot at that path, if there is none.
    pub trouble: Option<String>,
}

impl Submission {
    pub fn as_found(pattern: &Pattern<'_>, Match { wild, written, .. }: Match) -> Self {
        let name = if pattern.tail.is_empty() { wild.trim_end_matches(".py") } else { &wild };
        Self { name: name.into(), path: written, trouble: None }
    }
}

/// One for each folder, Python file or archive that lies where the pattern `text` looks.
pub fn submissions(text: &str, base: &Path) -> Result<Vec<Submission>> {
    let pattern @ Pattern { head, wild, tail } = Pattern::new(text);
    let mut found: Vec<_> =
        pattern.find_all(base)?.into_iter().map(|found| submission(&pattern, found, base)).collect();
    let beside = Pattern::new(&format!("{head}{}", if tail.is_empty() { "*" } else { wild })).find(base)?;
    for Match { wild, written, .. } in beside.into_iter().filter(|_| !head.is_empty() && !wild.contains('/')) {
        let name = pattern::stem(&wild).trim_end_matches(".tar").to_owned();
        let trouble = is_archive(&written).then(|| format!("{} is an archive: unpack it", printable(&wild)));
        let is_loose = !tail.is_empty() && written.ends_with(".py");
        if (trouble.is_some() || is_loose) && found.iter().all(|known| known.name != name) {
            found.push(Submission { name, path: written, trouble });
        }
    }
    Ok(found)
}

/// A file that is too deep, or in other capitals, counts if it is the only one at its depth.
fn submission(pattern: &Pattern<'_>, found: Match, base: &Path) -> Submission {
    if found.path.is_file() {
        return Submission::as_found(pattern, found);
    }
    let Match { wild, written, .. } = found;
    let (folder, file) = (format!("{}{wild}/", pattern.head), pattern.tail.rsplit('/').next().unwrap_or_default());
    let real = paths::locate(base, &folder).and_then(|folder| folder.canonicalize().ok()).unwrap_or_default();
    let mut files = below(&format!("{}{}/", pattern.head, glob::Pattern::escape(&wild)), base);
    // A link could lead to a classmate's.
    files.retain(|found| found.path.canonicalize().is_ok_and(|path| path.starts_with(&real)));
    let is_named = |found: &&Match| found.wild.rsplit('/').next().is_some_and(|name| name.eq_ignore_ascii_case(file));
    let depth = |found: &Match| found.wild.matches('/').count();
    let trouble = match files.iter().filter(is_named).collect::<Vec<_>>()[..] {
        [one, other, ..] if depth(one) == depth(other) => {
            format!("it holds both {} and {}: hand in only one", one.wild, other.wild)
        }
        [nearest, ..] => return Submission { path: folder + &nearest.wild, name: wild, trouble: None },
        [] => match files.iter().find(|found| is_archive(&found.wild) || found.wild.ends_with(".py")) {
            Some(other) => format!("it holds no {file}: unpack or rename {}", other.wild),
            None => format!("it holds no {file}"),
        },
    };
    Submission { name: wild, path: written, trouble: Some(printable(&trouble)) }
}

/// The file of each Python bot in `tables`, and its folder.
pub(super) fn python_paths(tables: &BotTables, base: &Path) -> Vec<PathBuf> {
    let files = tables.tables.values().filter_map(|table| paths::locate(base, table.get("path")?.as_text()?));
    let submitted = tables.folders.iter().filter_map(|folder| paths::locate(base, folder));
    files.flat_map(with_folder).chain(submitted).collect()
}

fn with_folder(path: PathBuf) -> impl Iterator<Item = PathBuf> {
    path.parent().filter(|_| path.is_file()).map(Path::to_owned).into_iter().chain([path])
}

impl BotSpec {
    /// Whether this Python bot's folder holds a file called `name`, in any capitals, and with or without `.txt`.
    pub(super) fn has_file(&self, name: &str) -> bool {
        let plain = |name: &str| name.to_lowercase().trim_end_matches(".txt").to_owned();
        let path = self.params.get("path").and_then(|_| self.params.path("path").ok());
        let folder = path.and_then(|path| with_folder(path).next());
        let mut files = folder.into_iter().flat_map(|folder| folder.join(".").read_dir()).flatten().flatten();
        files.any(|file| plain(&file.file_name().to_string_lossy()) == plain(name))
    }
}

impl Experiment {
    /// Each file of a withheld map, and its folder, where its seed may be written down.
    pub(super) fn withheld_paths(&self) -> Vec<PathBuf> {
        let listed = self.maps.iter().filter(|entry| entry.withheld).filter_map(|entry| match &entry.maps {
            Maps::Listed(maps) => Some(maps),
            _ => None,
        });
        listed.flatten().filter_map(|map| map.file.clone()).flat_map(with_folder).collect()
    }

    /// About what could give a submission more than it should have.
    pub(super) fn class_warnings(&self) -> Vec<String> {
        const GUESSABLE: u64 = 1_000_000_000;
        let is_open = |bot: &BotSpec| ["sandbox", "wrapper"].iter().all(|key| bot.params.get(key).is_none());
        let open = self.points[0].bots.values().any(|bot| bot.submitted && is_open(bot)).then(|| {
            "the submissions have no sandbox, so each can read, change and send whatever you can: set sandbox = true, \
             or sandbox = false if you trust them"
                .into()
        });
        let guessable = self.maps.iter().filter(|entry| entry.withheld).find(|entry| match entry.maps {
            Maps::Listed(_) => false,
            Maps::Set { seed, .. } => seed < GUESSABLE,
            Maps::Fresh { .. } => self.seed < GUESSABLE,
        });
        let guessable = guessable.map(|entry| {
            format!("whoever guesses the seed can generate the withheld {}: choose one of 15 digits or so", entry.label)
        });
        open.into_iter().chain(guessable).collect()
    }

    /// Calls `change` for each bot at each point.
    pub(crate) fn change_bots(&mut self, mut change: impl FnMut(&mut BotSpec)) {
        let bots = self.points.iter_mut().flat_map(|point| point.bots.values_mut());
        bots.for_each(|bot| change(std::sync::Arc::make_mut(bot)));
    }
}
