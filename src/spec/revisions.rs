//! The git revisions that a spec names. Each is looked up once, and a bot then has the hash of its files in its place.
//! So its games are kept while `HEAD~1` becomes `HEAD~2`, and never outlive what `HEAD~1` meant.

use std::collections::BTreeMap;
use std::sync::Mutex;

use indexmap::IndexMap;

use super::tree::TomlTable;
use crate::outside::{Commit, REVISION, WORKING_TREE};
use crate::{Params, Value};

/// The spec's table of what its revisions stand for.
pub const COMMITS: &str = "commits";

#[derive(Default)]
pub struct Revisions {
    pinned: TomlTable,
    /// By the revision, with the keys that say where the bot is.
    found: Mutex<IndexMap<String, Option<Commit>>>,
}

impl Revisions {
    pub fn new(pinned: TomlTable) -> Self {
        Self { pinned, ..Self::default() }
    }

    /// A revision that cannot be found stays as it is written. Its bot then fails to start, and only that bot.
    pub fn resolve(&self, kind: &str, params: &mut Params) {
        let Some(written) = params.get(REVISION).map(Value::to_string) else { return };
        if written == WORKING_TREE {
            return drop(params.remove(REVISION));
        }
        let name = self.pinned.get(&written).map_or(written, |commit| commit.to_value().to_string());
        let key = format!("{:?}", [REVISION, "path", "folder", "command"].map(|key| params.get(key)));
        let mut found = self.found.lock().expect("no holder panics");
        if let Some(commit) = found.entry(key).or_insert_with(|| Commit::find(kind, params, &name).ok()) {
            params.set(REVISION, &*commit.tree);
        }
    }

    /// Two that would have one title get the start of their hashes too.
    pub fn commits(&self) -> Vec<Commit> {
        let all: Vec<Commit> = self.found.lock().expect("no holder panics").values().flatten().cloned().collect();
        let told_apart = |commit: &Commit| {
            let is_shared = all.iter().any(|other| other.title == commit.title && other.id != commit.id);
            let title = if is_shared { format!("{} {:.7}", commit.title, commit.id) } else { commit.title.clone() };
            Commit { title, ..commit.clone() }
        };
        all.iter().map(told_apart).collect()
    }

    /// What [`COMMITS`] must hold for the spec to mean the same later. A name that several repositories have is left open.
    pub fn pins(&self) -> BTreeMap<String, Value> {
        let all = self.commits();
        let is_clear =
            |commit: &&Commit| all.iter().all(|other| other.revision != commit.revision || other.id == commit.id);
        all.iter().filter(is_clear).map(|commit| (commit.revision.clone(), commit.id.clone().into())).collect()
    }
}

/// `bots.py@HEAD~1` as the bot and its revision. Paths and revisions may both hold an `@`, so `is_bot` has to say.
pub fn split(text: &str, is_bot: impl Fn(&str) -> bool) -> (&str, Option<&str>) {
    let at = text.match_indices('@').map(|(at, _)| at).find(|&at| is_bot(&text[..at])).filter(|_| !is_bot(text));
    at.map_or((text, None), |at| (&text[..at], Some(&text[at + 1..])))
}
