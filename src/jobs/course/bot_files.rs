//! A bot's own files, to be copied elsewhere.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::outside::PrivatePaths;
use crate::run::Journal;
use crate::{Error, Result, Sort, cancel, files};

const MOST_FILES: usize = 5000;
const MOST_MB: u64 = 200;
/// A folder that holds one of these is no part of a bot.
const FOREIGN_MARKS: [&str; 3] = ["pyvenv.cfg", Journal::FILE, "league.json"];

/// One file, by its path from the bot's folder.
pub struct BotFile {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    pub is_executable: bool,
}

impl BotFile {
    pub fn new(path: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { path: path.into(), bytes: bytes.into(), is_executable: false }
    }

    pub fn write_below(&self, folder: &Path) -> Result<()> {
        let path = folder.join(&self.path);
        files::write_new(&path, &self.bytes)?;
        let made = self.is_executable.then(|| crate::os::files::make_executable(&path));
        made.transpose().map(drop).map_err(|cause| Error::io("write", &path, &cause))
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|_| !path.is_dir()).unwrap_or(path)
}

/// Where the bot at `path` lies among the files that [`read`] returns.
pub fn inner_path(path: &Path, private: &PrivatePaths) -> PathBuf {
    let folder = folder_of(path).join(".").canonicalize().unwrap_or_default();
    let inner = folder.strip_prefix(private.home(&folder)).unwrap_or(Path::new(""));
    inner.join(path.file_name().filter(|_| !path.is_dir()).unwrap_or_default())
}

/// What a sandbox would let the bot at `path` read of its submission, in order. Links, hidden files, caches, virtual
/// environments and the lab's results are left out. An error is bad input if the bot's files are at fault.
pub fn read(path: &Path, private: &PrivatePaths) -> Result<Vec<BotFile>> {
    let folder = private.home(folder_of(path));
    let own: Vec<PathBuf> = folder.join(inner_path(path, private)).ancestors().map(Path::to_owned).collect();
    let (mut waiting, mut found, mut bytes) = (private.open_parts(&folder, &own), Vec::new(), 0);
    while let Some(path) = waiting.pop() {
        cancel::check()?;
        let unreadable = |cause: io::Error| Error::bad_input(format!("cannot read {}: {cause}", path.display()));
        let (file, name) = (path.symlink_metadata().map_err(unreadable)?, path.strip_prefix(&folder).unwrap_or(&path));
        let is_hidden = name.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        let is_foreign = path != folder && FOREIGN_MARKS.iter().any(|mark| path.join(mark).exists());
        if is_hidden || is_foreign || name.ends_with("__pycache__") || name.ends_with("__MACOSX") {
            continue;
        } else if file.is_dir() {
            waiting.extend(fs::read_dir(&path).map_err(unreadable)?.flatten().map(|entry| entry.path()));
        } else if file.is_file() {
            bytes += file.len();
            if found.len() == MOST_FILES || bytes > MOST_MB << 20 {
                return Err(Error::bad_input(format!(
                    "{} holds more than {MOST_FILES} files or {MOST_MB} MB",
                    folder.display()
                ))
                .remedy("give the bot a folder of its own, with only what it needs"));
            }
            let is_executable = crate::os::process::executable(&path).is_some();
            found.push(BotFile { is_executable, ..BotFile::new(name, fs::read(&path).map_err(unreadable)?) });
        }
    }
    found.order_by(|a, b| a.path.cmp(&b.path));
    Ok(found)
}
