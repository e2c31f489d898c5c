//! Opening a folder's journal: the lock, the header, and finding what an earlier run left.

use std::fs::File;
use std::path::Path;

use super::frame::{self, FORMAT, HEADER_LENGTH, MAGIC, Scanner};
use super::{Contents, Journal};
use crate::store::{AppendFile, StoreKind};
use crate::{Error, Result, cancel};

const KIND: StoreKind = StoreKind {
    file: Journal::FILE,
    noun: "a journal",
    busy: "another run is using",
    format: FORMAT,
    remedy: "use the lab that wrote it, or start over with --fresh",
};

impl Journal {
    pub const FILE: &str = "journal.lab";

    /// Locks the journal in `folder` for writing, and creates both if need be. With `fresh` it is emptied.
    pub fn create(folder: &Path, fresh: bool) -> Result<Self> {
        let store = AppendFile::open(&KIND, folder)?;
        if read_version(&store)?.is_none() || fresh {
            return Self::empty(store);
        }
        let journal = Self::scan(store)?;
        journal.store.cut(journal.contents().end)?;
        Ok(journal)
    }

    /// Refuses a run's folder for the outputs of another job, which have the same names.
    pub fn check_absent(folder: &Path) -> Result<()> {
        if folder.join(Self::FILE).exists() {
            return Err(Error::bad_input(format!("{} holds a run", folder.display())).remedy("choose another --out"));
        }
        Ok(())
    }

    /// A journal in no folder, which is gone when it is dropped.
    pub fn scratch() -> Result<Self> {
        let path = std::env::temp_dir();
        let file = tempfile::tempfile().map_err(|cause| Error::io("write in", &path, &cause))?;
        Self::empty(AppendFile { file, path })
    }

    /// Reads the journal in `folder` as it is now, even while a run adds to it.
    pub fn read(folder: &Path) -> Result<Self> {
        open_existing(folder, false).and_then(Self::scan)
    }

    /// The same, but a folder without a journal counts as one without games.
    pub fn read_or_empty(folder: &Path) -> Result<Self> {
        if folder.join(Self::FILE).exists() { Self::read(folder) } else { Self::scratch() }
    }

    /// Reads the journal in `folder`, and keeps runs out of the folder until it is dropped.
    pub fn read_locked(folder: &Path) -> Result<Self> {
        // NFS locks only files that are open for writing.
        let store = open_existing(folder, true).or_else(|_| open_existing(folder, false))?;
        KIND.lock(&store.file, folder)?;
        Self::scan(store)
    }

    fn empty(store: AppendFile) -> Result<Self> {
        store.cut(0)?;
        store.write_at(&frame::header(FORMAT), 0)?;
        Ok(Self { store, contents: Contents { end: HEADER_LENGTH as u64, ..Contents::default() }.into() })
    }

    fn scan(store: AppendFile) -> Result<Self> {
        KIND.check_format(&store.path, read_version(&store)?.unwrap_or(FORMAT))?;
        let fail = |cause| Error::io("read", &store.path, &cause);
        let mut contents = Contents { end: HEADER_LENGTH as u64, ..Contents::default() };
        let mut scanner = Scanner::new(&store.file).map_err(fail)?;
        while let Some(frame) = scanner.next_frame().map_err(fail)? {
            cancel::check()?;
            contents.damaged_bytes += frame.start - contents.end;
            contents.end = frame.end;
            contents.take_in(frame.kind, frame.start, frame.payload);
        }
        Ok(Self { store, contents: contents.into() })
    }
}

fn open_existing(folder: &Path, write: bool) -> Result<AppendFile> {
    let path = folder.join(Journal::FILE);
    if !path.is_file() {
        return Err(Error::bad_input(format!("there is no {} in {}", Journal::FILE, folder.display()))
            .remedy("give a folder that `lab run` wrote, such as results/alpha_sweep"));
    }
    let file = File::options().read(true).write(write).open(&path).map_err(|cause| Error::io("read", &path, &cause))?;
    Ok(AppendFile { file, path })
}

/// None for a journal that was cut off within its header.
fn read_version(store: &AppendFile) -> Result<Option<u32>> {
    let mut header = Vec::new();
    store.read_at(0, store.length()?.min(HEADER_LENGTH as u64) as usize, &mut header)?;
    match header.strip_prefix(MAGIC).and_then(<[u8]>::first_chunk) {
        Some(version) => Ok(Some(u32::from_le_bytes(*version))),
        None if (1..=FORMAT).any(|format| frame::header(format).starts_with(&header)) => Ok(None),
        None => Err(KIND.foreign(&store.path)),
    }
}
