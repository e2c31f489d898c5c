//! A bot is what it imports, opens and runs. This follows those files, so that a changed bot never
//! reuses stored games, and no game is stored that was played while one of them was different.

mod disk;
mod listed;
mod paths;
mod record;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Instant, SystemTime};

use indexmap::IndexSet;

pub use self::disk::Disk;
use self::disk::Sight;
use self::listed::Listing;
pub use self::listed::Sources;
pub use self::paths::{SCRATCH_PREFIX, counted};
use self::record::FileState;
pub use self::record::{FileRecord, conflict, own_files};
use super::lock;
use crate::os::trace::{Access, Observer};
use crate::{Digest, Error, Result, Sort};

/// Looking at every file again takes at most one part in this many of a run's time.
const RECHECK_SHARE: u32 = 50;
/// Beyond this many files, those that a bot only asks about are not followed.
const PROBE_LIMIT: usize = 5000;

type Use = (PathBuf, Access, Sight);

/// What processes have touched. It has a lock of its own, since a bot waits while its use of a file is noted.
#[derive(Clone, Default)]
pub struct Uses {
    noted: Arc<Mutex<IndexSet<Use>>>,
    /// Whether several bots take turns in these processes. A use then counts for all, and is kept for those to come.
    is_shared: bool,
}

impl Uses {
    pub fn shared() -> Self {
        Self { is_shared: true, ..Self::default() }
    }

    /// Those that a bot has not yet taken, who has `taken` so many of the shared ones.
    fn take(&self, taken: &mut usize) -> Vec<Use> {
        let mut noted = lock(&self.noted);
        if self.is_shared {
            return noted[std::mem::replace(taken, noted.len())..].iter().cloned().collect();
        }
        noted.drain(..).collect()
    }
}

/// The files of one configured bot.
pub struct BotFiles {
    name: String,
    bot: Digest,
    root: PathBuf,
    disk: Arc<Disk>,
    /// Whether its processes are traced. If not, the listed files are all that is known.
    traced: bool,
    listed: Vec<PathBuf>,
    /// Listed only for lying in its folder, so that it may well not use them.
    guessed: HashSet<PathBuf>,
    pub(super) uses: Uses,
    known: Mutex<Known>,
}

#[derive(Default)]
struct Known {
    version: Option<Digest>,
    uses_taken: usize,
    states: HashMap<PathBuf, FileState>,
    unsaved: BTreeMap<String, FileState>,
    /// Written files that the bot also reads.
    read_back: HashSet<PathBuf>,
    next_recheck: Option<Instant>,
    /// Why no more of its games can be stored.
    failure: Option<Error>,
}

impl BotFiles {
    pub(in crate::outside) fn new(name: &str, bot: Digest, root: &Path, listing: Listing, disk: Arc<Disk>) -> Self {
        // Traced paths start from the folder's real path.
        let real_root = root.canonicalize().unwrap_or_else(|_| root.to_owned());
        let real = |path: &PathBuf| paths::tidy(&real_root.join(path.strip_prefix(root).unwrap_or(path)));
        Self {
            name: name.into(),
            bot,
            disk,
            traced: listing.traced,
            listed: listing.named.iter().chain(&listing.guessed).map(real).collect(),
            guessed: listing.guessed.iter().filter(|path| !listing.named.contains(path)).map(real).collect(),
            root: real_root,
            uses: Uses::default(),
            known: Mutex::default(),
        }
    }

    /// For one process. Of the `copied` files it has what they hold now, whenever it reads them.
    pub(super) fn observer(&self, copied: &[PathBuf]) -> Option<Observer> {
        if !self.traced {
            return None;
        }
        let (root, disk, uses) = (self.root.clone(), self.disk.clone(), self.uses.noted.clone());
        let copied: HashMap<_, _> = copied.iter().map(|path| (path.clone(), disk.look_into(path))).collect();
        Some(Arc::new(move |touched: &Path, access| {
            let Some(path) = paths::counted(touched, &root) else { return };
            if access != Access::Write {
                let look = || if access == Access::Read { disk.look_into(&path) } else { Sight::of(&path) };
                let sight = copied.get(&path).copied().unwrap_or_else(look);
                lock(&uses).insert((path, access, sight));
            } else if touched.file_name() == path.file_name() {
                disk.note_write(&path);
            }
        }))
    }

    /// Takes up the latest version in `records` whose files are as they were, or else begins a new one.
    /// With a new one, it says what has changed.
    pub fn resume(&self, records: &[FileRecord]) -> Result<(Digest, Option<String>)> {
        let mut known = lock(&self.known);
        if let Some(version) = known.version {
            return Ok((version, None));
        }
        let (mut tried, mut news) = (HashSet::new(), None);
        for version in records.iter().rev().map(|record| record.version).filter(|version| tried.insert(*version)) {
            let earlier = record::latest(records.iter().filter(|record| record.version == version));
            let earlier = earlier.into_iter().map(|(name, (state, record))| (record.locate(name, &self.root), state));
            let earlier: HashMap<_, _> = earlier.collect();
            let Some(change) = self.changes(&earlier)? else {
                let read_back = earlier.iter().filter(|(_, state)| matches!(state, FileState::Written(Some(_))));
                known.read_back = read_back.map(|(path, _)| path.clone()).collect();
                (known.version, known.states, news) = (Some(version), earlier, None);
                break;
            };
            news.get_or_insert(change);
        }
        let fresh = || self.bot.and(format!("{:?} {}", SystemTime::now(), std::process::id()));
        let version = *known.version.get_or_insert_with(fresh);
        for path in &self.listed {
            self.take_in(&mut known, (path.clone(), Access::Read, Sight::of(path)), false)?;
        }
        Ok((version, news))
    }

    fn changes(&self, earlier: &HashMap<PathBuf, FileState>) -> Result<Option<String>> {
        let added = self.listed.iter().filter(|path| !self.traced && !earlier.contains_key(*path));
        let mut changes: Vec<_> = added.map(|path| (path, "is new")).collect();
        // Starting the bot may have rewritten its own files already.
        for (path, &state) in earlier.iter().filter(|(path, _)| !self.disk.is_written(path)) {
            let sight = Sight::of(path);
            changes.extend(match state {
                FileState::Written(None) => None,
                FileState::Mixed => Some((path, "changed during the last run")),
                FileState::Absent => (sight != Sight::Nothing).then_some((path, "is new")),
                _ if sight == Sight::Nothing => Some((path, "is gone")),
                FileState::Present => None,
                FileState::Content(hash) | FileState::Written(Some(hash)) => {
                    (self.disk.hash(path, sight)? != Some(hash)).then_some((path, "has changed"))
                }
            });
        }
        changes.order_by_key(|(path, what)| (!path.starts_with(&self.root), *path, *what));
        let mut listed: Vec<_> = changes.iter().take(3).map(|(path, what)| format!("{} {what}", shown(path))).collect();
        listed.extend((changes.len() > 3).then(|| format!("and {} more", changes.len() - 3)));
        Ok((!listed.is_empty()).then(|| listed.join(", ")))
    }

    /// Call it before storing the bot's games. It hands what is new to `store`, or fails if a file has changed.
    /// With `is_last`, the bot's processes have ended.
    pub fn save(&self, is_last: bool, store: impl FnOnce(FileRecord) -> Result<()>) -> Result<()> {
        let mut known = lock(&self.known);
        // After an error some uses may have gone unchecked, so no other thread may store games either.
        if let Err(error) = self.update(&mut known, is_last, store) {
            known.failure.get_or_insert(error.clone());
            return Err(error);
        }
        known.failure.clone().filter(|_| !is_last).map_or(Ok(()), Err)
    }

    fn update(&self, known: &mut Known, is_last: bool, store: impl FnOnce(FileRecord) -> Result<()>) -> Result<()> {
        let Some(version) = known.version else { return Ok(()) };
        for used in self.uses.take(&mut known.uses_taken) {
            self.take_in(known, used, true)?;
        }
        let started = Instant::now();
        if is_last {
            for path in known.read_back.clone() {
                let hash = self.disk.hash(&path, Sight::of(&path))?;
                self.set(known, path, FileState::Written(hash));
            }
        } else if known.next_recheck.is_none_or(|due| started >= due) {
            // A file can be read long after it was opened.
            let read = known
                .states
                .iter()
                .filter(|(_, state)| matches!(state, FileState::Content(_) | FileState::Written(Some(_))));
            for path in read.map(|(path, _)| path.clone()).collect::<Vec<_>>() {
                let sight = Sight::of(&path);
                self.take_in(known, (path, Access::Read, sight), false)?;
            }
            known.next_recheck = Some(started + started.elapsed() * RECHECK_SHARE);
        }
        if !known.unsaved.is_empty() {
            let (root, files) = (self.root.to_string_lossy().into_owned(), std::mem::take(&mut known.unsaved));
            store(FileRecord { bot: self.bot, version, root, files })?;
        }
        Ok(())
    }

    /// Compares one use of a file with what is known of it. `by_bot` is false when only the lab looked.
    fn take_in(&self, known: &mut Known, (path, access, sight): Use, by_bot: bool) -> Result<()> {
        use FileState::{Absent, Content, Mixed, Present, Written};
        let (name, before) = (paths::name(&path, &self.root), known.states.get(&path).copied());
        let is_read = access == Access::Read && sight != Sight::Nothing;
        let is_minor = paths::is_installed(&name) || (before.is_none() && known.states.len() >= PROBE_LIMIT);
        let is_followed = match sight {
            Sight::Other => false,
            Sight::Folder => before == Some(Absent) || (is_read && !is_minor && !self.root.starts_with(&path)),
            Sight::File(_) | Sight::Nothing => is_read || !is_minor,
        };
        if !is_followed || before == Some(Mixed) || name.contains(char::REPLACEMENT_CHARACTER) {
            return Ok(());
        }
        if self.disk.is_written(&path) {
            if is_read && by_bot && sight != Sight::Folder {
                known.read_back.insert(path.clone());
            }
            self.set(known, path, Written(None));
            return Ok(());
        }
        let hash = if is_read { self.disk.hash(&path, sight)? } else { None };
        let now = match hash {
            Some(hash) => Content(hash),
            None if sight == Sight::Nothing => Absent,
            None if is_read && Sight::of(&path) != sight => Mixed,
            None if sight == Sight::Folder && before.is_none() => return Ok(()),
            None => Present,
        };
        match (before, now) {
            (Some(Content(_) | Written(Some(_))), Present) | (Some(Written(None)), Present | Absent) => {}
            (Some(Written(Some(old))), Content(new)) if old == new => {}
            (None | Some(Present | Written(None)), Content(_)) | (None, Present | Absent) => self.set(known, path, now),
            _ if before == Some(now) => {}
            _ => {
                let was_read = matches!(before, Some(Content(_) | Written(_))) || is_read;
                if was_read && sight != Sight::Folder && !is_minor && !self.guessed.contains(&path) {
                    let message = format!("{} changed while {} was playing", shown(&path), self.name);
                    known.failure.get_or_insert(Error::failed(message).remedy(
                        "run it again once the file stays as it is; if it cannot affect play, list those that can in files",
                    ));
                } else {
                    self.set(known, path, Mixed);
                }
            }
        }
        Ok(())
    }

    fn set(&self, known: &mut Known, path: PathBuf, state: FileState) {
        if known.states.get(&path) != Some(&state) {
            known.unsaved.insert(paths::name(&path, &self.root), state);
            known.states.insert(path, state);
        }
    }

    pub fn version(&self) -> Option<Digest> {
        lock(&self.known).version
    }

    /// About a change that did not stop the run, as it may not have mattered.
    pub fn warning(&self) -> Option<String> {
        let known = lock(&self.known);
        let path = known.states.iter().filter(|(_, state)| **state == FileState::Mixed).map(|(path, _)| path).min()?;
        Some(format!("{} changed while {} was playing, so the next run plays its games again", shown(path), self.name))
    }
}

/// Whether the files in the records of one version are still as they were.
pub fn is_current(records: &[FileRecord]) -> bool {
    records.last().is_none_or(|last| {
        let files = BotFiles::new("", last.bot, last.root.as_ref(), Listing::default(), Arc::default());
        files.resume(records).is_ok_and(|(_, change)| change.is_none())
    })
}

/// From the working directory, if it lies below.
fn shown(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    super::faults::printable(&path.strip_prefix(here).unwrap_or(path).to_string_lossy())
}
