//! What no bot in a sandbox may read, even where it lies in the bot's own folder or in its interpreter's.

use std::collections::BTreeSet;
use std::fs;
use std::ops::Bound;
use std::path::{Path, PathBuf};

use crate::os;
use crate::outside::launch::absolute;

/// The spec, its results, its withheld maps and every outside bot's files, by their real paths.
#[derive(Default)]
pub struct PrivatePaths {
    all: BTreeSet<PathBuf>,
    /// Those that are private only because a program's command names them.
    of_programs: BTreeSet<PathBuf>,
    /// The students' folders.
    submissions: BTreeSet<PathBuf>,
}

/// Without links, as far as it exists. Its last part stays as it is if it is `a_file`, which a student may have made a link.
pub(super) fn real(path: &Path, a_file: bool) -> PathBuf {
    let path = absolute(path);
    let found = path
        .ancestors()
        .skip(a_file.into())
        .find_map(|above| Some(above.canonicalize().ok()?.join(path.strip_prefix(above).ok()?).components().collect()));
    found.unwrap_or(path)
}

/// Each path both as a link and as what that leads to.
fn spellings(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> BTreeSet<PathBuf> {
    paths.into_iter().flat_map(|path| [false, true].map(|a_file| real(path.as_ref(), a_file))).collect()
}

impl PrivatePaths {
    pub fn new(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        Self { all: spellings(paths), ..Self::default() }
    }

    /// Adds the students' `folders`, each of which is open to the bots in it, and what the commands of `programs` name.
    #[must_use]
    pub fn with_owned(mut self, folders: &[PathBuf], programs: &[PathBuf]) -> Self {
        self.submissions = folders.iter().map(|folder| real(folder, false)).collect();
        self.all.extend(spellings(folders));
        self.of_programs = &spellings(programs) - &self.all;
        self.all.extend(self.of_programs.clone());
        self
    }

    /// The whole submission of the bot that runs in `folder`.
    pub fn home(&self, folder: &Path) -> PathBuf {
        let folder = real(folder, false);
        folder.ancestors().find(|above| self.submissions.contains(*above)).unwrap_or(&folder).into()
    }

    /// What a program may open for having `named` it: first its working folder, and then what is in its command. Of a
    /// folder there it has the whole. No command opens the spec or its results by mentioning them.
    pub(super) fn claimed(&self, named: &[PathBuf]) -> Vec<PathBuf> {
        let named: Vec<PathBuf> = named.iter().map(|path| real(path, true)).collect();
        let is_last = |path: &&PathBuf| named.iter().all(|other| other == *path || !other.starts_with(path));
        let whole: Vec<_> = named.iter().skip(1).filter(is_last).collect();
        let is_claimed = |path: &&PathBuf| named.contains(path) || whole.iter().any(|folder| path.starts_with(folder));
        self.of_programs.iter().filter(is_claimed).cloned().collect()
    }

    /// What was handed in beside `file` under its name, such as `ann.npy` or `ann/` with `ann.py`.
    pub(super) fn namesakes(&self, file: &Path) -> Vec<PathBuf> {
        let name = real(file, true).with_extension("");
        let is_namesake = |path: &&PathBuf| **path == name || (path.with_extension("") == name && path.is_file());
        self.submissions.iter().filter(is_namesake).cloned().collect()
    }

    /// One that every account on the machine can get at.
    pub(super) fn exposed(&self) -> Option<&PathBuf> {
        self.all.iter().find(|path| os::sandbox::is_open_to_others(path))
    }

    /// The largest parts of `root` that hold nothing private but `own`: as a rule, just `root`.
    pub fn open_parts(&self, root: &Path, own: &[PathBuf]) -> Vec<PathBuf> {
        let own: Vec<PathBuf> = own.iter().map(|path| real(path, true)).collect();
        let (mut open, mut to_split) = (Vec::new(), Vec::from_iter(root.canonicalize()));
        while let Some(path) = to_split.pop() {
            let after = self.all.range::<Path, _>((Bound::Excluded(&*path), Bound::Unbounded));
            if after.take_while(|private| private.starts_with(&path)).all(|private| own.contains(private)) {
                open.push(path);
                continue;
            }
            // A link may lead anywhere, and a hidden folder such as `.git` may hold copies.
            let entries =
                fs::read_dir(&path).into_iter().flatten().flatten().filter(|entry| {
                    !entry.file_name().as_encoded_bytes().starts_with(b".") && !entry.path().is_symlink()
                });
            to_split.extend(
                entries.map(|entry| entry.path()).filter(|part| !self.all.contains(part) || own.contains(part)),
            );
        }
        open
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::write_new;

    #[test]
    fn a_folder_is_split_only_as_far_as_it_holds_what_is_private() {
        let folder = tempfile::tempdir().unwrap();
        let top = folder.path().canonicalize().unwrap();
        for file in ["ann.py", "bob.py", "lib/a.py", "maps/open.txt", "maps/secret/a.txt", ".git/HEAD", "cy/bots.py"] {
            write_new(&top.join(file), "").unwrap();
        }
        let private = ["ann.py", "bob.py", "maps/secret", "cy", "cy/bots.py", "results/not-yet"];
        let private = PrivatePaths::new(private.map(|path| top.join(path)));
        let open = |root: &str, own: &str| BTreeSet::from_iter(private.open_parts(&top.join(root), &[top.join(own)]));
        assert_eq!(open("", "ann.py"), ["ann.py", "lib", "maps/open.txt"].map(|path| top.join(path)).into());
        assert_eq!(open("cy", "cy/bots.py"), [top.join("cy")].into());
    }
}
