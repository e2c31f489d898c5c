//! Opening a folder's journal: the lock, the header, and finding what an earlier run left.

use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use super::frame::{self, FIRST_FORMAT, HEADER_LENGTH, MAGIC, SECOND_FORMAT, Scanner};
use super::{Contents, Journal};
use crate::{Error, Result, cancel};

impl Journal {
    pub const FILE: &str = "journal.lab";

    /// Locks the journal in `folder` for writing, and creates both if need be. With `fresh` it is emptied.
    pub fn create(folder: &Path, fresh: bool) -> Result<Self> {
        let path = folder.join(Self::FILE);
        if folder.exists() && !folder.is_dir() {
            return Err(
                Error::bad_input(format!("{} is not a folder", folder.display())).remedy("choose another --out")
            );
        }
        if path.symlink_metadata().is_ok() && !path.is_file() {
            return Err(foreign(&path));
        }
        let fail = |cause| Error::io("write", &path, &cause);
        fs::create_dir_all(folder).map_err(fail)?;
        let file = File::options().read(true).write(true).create(true).truncate(false).open(&path).map_err(fail)?;
        lock(&file, folder)?;
        if read_version(&file, &path)?.is_none() || fresh {
            return Self::empty(file, path);
        }
        let journal = Self::scan(file, path)?;
        let end = journal.contents().end;
        journal.file.set_len(end).map_err(|cause| Error::io("write", &journal.path, &cause))?;
        Ok(journal)
    }

    /// A journal in no folder, which is gone when it is dropped.
    pub fn scratch() -> Result<Self> {
        let path = std::env::temp_dir();
        Self::empty(tempfile::tempfile().map_err(|cause| Error::io("write in", &path, &cause))?, path)
    }

    /// Reads the journal in `folder` as it is now, even while a run adds to it.
    pub fn read(folder: &Path) -> Result<Self> {
        open_existing(folder, false).and_then(|(file, path)| Self::scan(file, path))
    }

    /// The same, but a folder without a journal counts as one without games.
    pub fn read_or_empty(folder: &Path) -> Result<Self> {
        if folder.join(Self::FILE).exists() { Self::read(folder) } else { Self::scratch() }
    }

    /// Reads the journal in `folder`, and keeps runs out of the folder until it is dropped.
    pub fn read_locked(folder: &Path) -> Result<Self> {
        // NFS locks only files that are open for writing.
        let (file, path) = open_existing(folder, true).or_else(|_| open_existing(folder, false))?;
        lock(&file, folder)?;
        Self::scan(file, path)
    }

    fn empty(file: File, path: PathBuf) -> Result<Self> {
        file.set_len(0).map_err(|cause| Error::io("write", &path, &cause))?;
        let journal = Self { file, path, contents: Contents::default().into() };
        journal.write(&mut journal.contents(), &frame::header(FIRST_FORMAT))?;
        Ok(journal)
    }

    fn scan(file: File, path: PathBuf) -> Result<Self> {
        if let Some(version) =
            read_version(&file, &path)?.filter(|version| !(FIRST_FORMAT..=SECOND_FORMAT).contains(version))
        {
            let message =
                format!("{} has format {version}, and this lab reads up to format {SECOND_FORMAT}", path.display());
            return Err(Error::bad_input(message).remedy("use the lab that wrote it, or start over with --fresh"));
        }
        let fail = |cause| Error::io("read", &path, &cause);
        let mut contents = Contents { end: HEADER_LENGTH as u64, ..Contents::default() };
        let mut scanner = Scanner::new(&file).map_err(fail)?;
        while let Some(frame) = scanner.next_frame().map_err(fail)? {
            cancel::check()?;
            contents.damaged_bytes += frame.start - contents.end;
            contents.end = frame.end;
            contents.take_in(frame.kind, frame.start, frame.payload, frame.payload.len());
        }
        Ok(Self { file, path, contents: contents.into() })
    }
}

fn open_existing(folder: &Path, write: bool) -> Result<(File, PathBuf)> {
    let path = folder.join(Journal::FILE);
    if !path.is_file() {
        return Err(Error::bad_input(format!("there is no {} in {}", Journal::FILE, folder.display()))
            .remedy("give a folder that `lab run` wrote, such as results/alpha_sweep"));
    }
    let file = File::options().read(true).write(write).open(&path).map_err(|cause| Error::io("read", &path, &cause))?;
    Ok((file, path))
}

fn lock(file: &File, folder: &Path) -> Result<()> {
    if crate::os::files::try_lock(file) {
        return Ok(());
    }
    Err(Error::failed(format!("another run is using {}", folder.display()))
        .remedy("wait for it to end, or choose another folder with --out"))
}

/// None for a journal that was cut off within its header.
pub(super) fn read_version(mut file: &File, path: &Path) -> Result<Option<u32>> {
    let mut header = Vec::new();
    let fail = |cause: io::Error| Error::io("read", path, &cause);
    file.rewind().map_err(fail)?;
    file.take(HEADER_LENGTH as u64).read_to_end(&mut header).map_err(fail)?;
    match header.strip_prefix(MAGIC).and_then(<[u8]>::first_chunk) {
        Some(version) => Ok(Some(u32::from_le_bytes(*version))),
        None if [FIRST_FORMAT, SECOND_FORMAT].iter().any(|&format| frame::header(format).starts_with(&header)) => {
            Ok(None)
        }
        None => Err(foreign(path)),
    }
}

fn foreign(path: &Path) -> Error {
    Error::bad_input(format!("{} is not a journal of this lab, and was left as it is", path.display()))
        .remedy("move it away, or choose another folder")
}
