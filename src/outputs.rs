//! The one rule for every output: the lab replaces or removes only what it wrote itself and nobody has changed since.
//!
//! Each folder has a [record](Written) of what the lab wrote there, and [`Outputs::decide`] holds a file against it.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use crate::written::Written;
use crate::{Error, Event, EventSink, PendingFile, Result, files, numbers};

/// Takes what was in an output's way. In a folder of its own, no pattern such as `plots/*.svg` picks it up.
const KEPT: &str = "kept";
/// A mark lies within so many bytes of the start.
const MARK_REACH: u64 = 256;

/// Which files an output may take the place of. Any other is refused.
#[derive(Clone, Copy)]
pub enum Replaces {
    /// For a name that the lab chose, and wherever the user gave `--force`.
    Anything,
    /// For a name that the user chose: an unchanged output that opens with this mark. The mark also tells an output of an
    /// earlier release, or a copy of one, from a file that has nothing to do with the lab.
    Marked(&'static [u8]),
    /// For a file of the very work that is done again: any that is not known to have been changed.
    Unchanged,
    /// For what cannot be made again, such as a map.
    Nothing,
}

enum Decision {
    Replace,
    /// It may hold a person's work, so it moves to [`KEPT`] first.
    Keep {
        is_changed: bool,
    },
}

/// A folder that is being written. Names are relative to it.
pub struct Outputs<'a> {
    folder: PathBuf,
    written: Written,
    events: &'a EventSink<'a>,
    /// The files without a record that were moved, and where to. An old folder has dozens, so they share one note.
    kept: Mutex<BTreeMap<PathBuf, PathBuf>>,
}

impl<'a> Outputs<'a> {
    /// `events` hears of the files that are moved out of the way.
    pub fn new(folder: &Path, events: &'a EventSink<'a>) -> Self {
        Self { folder: folder.into(), written: Written::read(folder), events, kept: Mutex::default() }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Refuses, before the work, a folder that cannot be written, or in which one of the `inputs` is an output.
    pub fn check_folder(folder: &Path, inputs: &[PathBuf], is_output: impl Fn(&str) -> bool) -> Result<()> {
        files::check_folder(folder)?;
        let name = |input: &Path| {
            let (input, folder) = (input.canonicalize().ok()?, folder.join(".").canonicalize().ok()?);
            Some(input.strip_prefix(folder).ok()?.to_str()?.replace('\\', "/"))
        };
        match inputs.iter().find(|input| name(input).is_some_and(|name| is_output(&name))) {
            Some(input) => Err(Error::bad_input(format!("{} is an input, and would be written over", input.display()))
                .remedy("choose another --out, or read a copy of that file")),
            None => Ok(()),
        }
    }

    /// Refuses `name` if what has that name may not be replaced. A file with the `content` to come always may.
    pub fn check(&self, name: impl AsRef<Path>, replaces: Replaces, content: Option<&[u8]>) -> Result<()> {
        self.decide(name.as_ref(), replaces, content.map(xxhash_rust::xxh3::xxh3_128)).map(drop)
    }

    /// What happens to the file `name`, when content with the checksum `new` is to take its place.
    fn decide(&self, name: &Path, replaces: Replaces, new: Option<u128>) -> Result<Decision> {
        let path = self.folder.join(name);
        let Ok(found) = path.symlink_metadata() else { return Ok(Decision::Replace) };
        // The lab makes no links, and no folders of an output's name.
        let old = if found.is_file() { files::checksum(&path).ok() } else { None };
        if old.is_some() && old == new {
            return Ok(Decision::Replace);
        }
        let recorded = self.written.checksums(name);
        let is_own = old.is_some_and(|old| recorded.contains(&old));
        let is_changed = !is_own && !recorded.is_empty();
        let is_allowed = match replaces {
            Replaces::Anything => true,
            Replaces::Marked(mark) => !is_changed && found.is_file() && has_mark(&path, mark),

            Replaces::Unchanged => !is_changed,
            Replaces::Nothing => false,
        };
        if is_allowed {
            return Ok(if is_own { Decision::Replace } else { Decision::Keep { is_changed } });
        }
        let why = if is_changed { ", and was changed after the lab wrote it" } else { "" };
        Err(Error::bad_input(format!("{} already exists{why}", path.display())).remedy(match replaces {
            Replaces::Marked(_) => {
                "only an unchanged output of this command is replaced: choose another name, or move it away"
            }
            _ => "choose another --out, or overwrite with --force",
        }))
    }

    /// A draft of `name`, for [`Self::commit`].
    pub fn create(&self, name: impl AsRef<Path>) -> Result<PendingFile> {
        PendingFile::create(&self.folder.join(name))
    }

    pub fn commit(&self, mut file: PendingFile) -> Result<()> {
        let checksum = file.checksum()?;
        let name = file.path().strip_prefix(&self.folder).expect("it was created in this folder").to_owned();
        self.make_way(&name, Some(checksum))?;
        self.written.announce(&name, checksum);
        file.commit().map(|()| self.written.set(&name, Some(checksum)))
    }

    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> Result<()> {
        self.write_with(name, |file| file.write_all(content.as_ref()))
    }

    /// As [`Self::write`], for content that `fill` writes bit by bit.
    pub fn write_with(
        &self,
        name: impl AsRef<Path>,
        fill: impl FnOnce(&mut PendingFile) -> io::Result<()>,
    ) -> Result<()> {
        let mut file = self.create(name)?;
        fill(&mut file).map_err(|cause| file.error(&cause))?;
        self.commit(file)
    }

    /// Clears away an output that no longer applies.
    pub fn remove(&self, name: impl AsRef<Path>) -> Result<()> {
        let (name, path) = (name.as_ref(), self.folder.join(&name));
        self.make_way(name, None)?;
        match fs::remove_file(&path) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Err(Error::io("remove", &path, &cause)),
            _ => self.written.set(name, None),
        }
        Ok(())
    }

    fn make_way(&self, name: &Path, new: Option<u128>) -> Result<()> {
        let Decision::Keep { is_changed } = self.decide(name, Replaces::Anything, new)? else { return Ok(()) };
        let (path, kept) = (self.folder.join(name), free_path(&self.folder.join(KEPT).join(name)));
        let folder = kept.parent().expect("it is in a folder");
        fs::create_dir_all(folder).map_err(|cause| Error::io("write in", folder, &cause))?;
        files::rename(&path, &kept).map_err(|cause| cause.context(format!("cannot move {}", path.display())))?;
        if is_changed {
            (self.events)(Event::Warning(format!(
                "{} was changed after the lab wrote it, so that version is now {}",
                path.display(),
                kept.display()
            )));
        } else {
            self.kept.lock().expect("no holder panics").insert(path, kept);
        }
        Ok(())
    }
}

impl Drop for Outputs<'_> {
    fn drop(&mut self) {
        let kept = self.kept.get_mut().expect("no holder panics");
        let Some((path, moved)) = kept.pop_first() else { return };
        let (path, others) = (path.display(), numbers::counted(kept.len() as u64, "other file"));
        (self.events)(Event::Note(match kept.len() {
            0 => format!("the lab has no record of writing the earlier {path}, so it is now {}", moved.display()),
            _ => format!(
                "the lab has no record of writing the earlier {path} and {others}, so they are now in {}",
                self.folder.join(KEPT).display()
            ),
        }));
    }
}

/// A single output, whose name the user chose.
pub struct OutputFile<'a> {
    outputs: Outputs<'a>,
    name: PathBuf,
}

impl<'a> OutputFile<'a> {
    /// Comes before the work, and refuses a `path` that may not be written.
    pub fn claim(path: &Path, replaces: Replaces, events: &'a EventSink<'a>) -> Result<Self> {
        let Some((folder, name)) = path.parent().zip(path.file_name()).filter(|_| !path.is_dir()) else {
            return Err(Error::bad_input(format!("{} is a folder", path.display())).remedy("give a file's name"));
        };
        files::check_folder(folder)?;
        let outputs = Outputs::new(folder, events);
        outputs.check(name, replaces, None)?;
        Ok(Self { outputs, name: name.into() })
    }

    pub fn path(&self) -> PathBuf {
        self.outputs.folder.join(&self.name)
    }

    pub fn write(self, content: impl AsRef<[u8]>) -> Result<()> {
        self.outputs.write(&self.name, content)
    }

    /// For content that `fill` writes bit by bit.
    pub fn write_with<T>(self, fill: impl FnOnce(&mut PendingFile) -> Result<T>) -> Result<T> {
        let mut file = self.outputs.create(&self.name)?;
        let filled = fill(&mut file)?;
        self.outputs.commit(file).map(|()| filled)
    }
}

fn has_mark(path: &Path, mark: &[u8]) -> bool {
    let mut bytes = Vec::new();
    let read = fs::File::open(path).and_then(|file| file.take(MARK_REACH).read_to_end(&mut bytes));
    read.is_ok() && bytes.windows(mark.len()).any(|part| part == mark)
}

/// `path`, or if that is taken the first free one of `name-2.csv`, `name-3.csv` and so on.
pub fn free_path(path: &Path) -> PathBuf {
    let (stem, extension) = (path.file_stem().unwrap_or_default().display(), path.extension().unwrap_or_default());
    let numbered = (2..).map(|number| path.with_file_name(format!("{stem}-{number}")).with_added_extension(extension));
    std::iter::once(path.into()).chain(numbered).find(|path| path.symlink_metadata().is_err()).expect("numbers go on")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kill_on_either_side_of_the_renaming_leaves_a_file_that_is_known() {
        for survivor in ["old", "new"] {
            let folder = tempfile::tempdir().unwrap();
            Outputs::new(folder.path(), &drop).write("a.csv", "old").unwrap();
            Written::read(folder.path()).announce("a.csv".as_ref(), xxhash_rust::xxh3::xxh3_128(b"new"));
            fs::write(folder.path().join("a.csv"), survivor).unwrap();
            Outputs::new(folder.path(), &|event| panic!("{event:?}")).write("a.csv", "newer").unwrap();
            assert!(!folder.path().join(KEPT).exists());
        }
    }

    #[test]
    fn commands_that_write_in_one_folder_at_once_keep_each_others_records() {
        let folder = tempfile::tempdir().unwrap();
        let write_often =
            |name: &str| (0..20).try_for_each(|round| Outputs::new(folder.path(), &drop).write(name, [round]));
        std::thread::scope(|scope| {
            for name in ["a", "b c", "é"] {
                scope.spawn(move || write_often(name).unwrap());
            }
        });
        assert_eq!(fs::read_to_string(folder.path().join(".lab-outputs")).unwrap().lines().count(), 3);
        assert!(!folder.path().join(KEPT).exists());
    }
}
