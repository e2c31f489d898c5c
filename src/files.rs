//! Writing files so that they appear whole or not at all. Whether one may take another's place is for
//! [`outputs`](crate::outputs) to decide.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::Xxh3Default;

use crate::{Error, Result};

const BUFFER: usize = 1 << 16;

/// A file that takes its name on [`Self::commit`]; dropped before that, it leaves nothing.
pub struct PendingFile {
    path: PathBuf,
    draft: PathBuf,
    writer: BufWriter<File>,
    /// Of what is written, as long as that is written in order.
    hasher: Option<Xxh3Default>,
}

impl PendingFile {
    /// Creates the folders above `path` too.
    pub fn create(path: &Path) -> Result<Self> {
        let fail = |cause: io::Error| Error::io("write", path, &cause);
        fs::create_dir_all(path.parent().unwrap_or(Path::new(""))).map_err(fail)?;
        // A fixed name, so that the next run clears away the draft of a killed one.
        let draft = path.with_file_name(format!(".{}.lab-draft", path.file_name().unwrap_or_default().display()));
        let _ = fs::remove_file(&draft);
        let writer = BufWriter::with_capacity(BUFFER, File::create_new(&draft).map_err(fail)?);
        Ok(Self { path: path.to_owned(), draft, writer, hasher: Some(Xxh3Default::new()) })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The error to report for a failed write.
    pub fn error(&self, cause: &io::Error) -> Error {
        Error::io("write", &self.path, cause)
    }

    /// The [`checksum`] of what is written.
    pub fn checksum(&mut self) -> Result<u128> {
        self.writer.flush().map_err(|cause| self.error(&cause))?;
        let known = self.hasher.as_ref().map(Xxh3Default::digest128);
        known.map_or_else(|| checksum(&self.draft), Ok).map_err(|cause| self.error(&cause))
    }

    /// Takes the place of whatever has its name.
    pub fn commit(mut self) -> Result<()> {
        self.writer.flush().map_err(|cause| self.error(&cause))?;
        rename(&self.draft, &self.path).map_err(|cause| cause.context(format!("cannot write {}", self.path.display())))
    }
}

impl Write for PendingFile {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.writer.write(bytes)?;
        if let Some(hasher) = &mut self.hasher {
            hasher.update(&bytes[..count]);
        }
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

impl Seek for PendingFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.hasher = None;
        self.writer.seek(to)
    }
}

impl Drop for PendingFile {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.draft);
    }
}

pub fn rename(from: &Path, to: &Path) -> Result<()> {
    fs::rename(from, to).map_err(|cause| match crate::os::files::is_held_open(&cause) {
        true => Error::failed(cause.to_string()).remedy(
            "if it is open in Excel or another program, close it and run the same command again; games that were \
             played are kept",
        ),
        false => Error::failed(cause.to_string()),
    })
}

/// The XXH3 of a file's bytes.
pub fn checksum(path: &Path) -> io::Result<u128> {
    let (mut file, mut hasher, mut chunk) = (File::open(path)?, Xxh3Default::new(), vec![0; BUFFER]);
    while let length @ 1.. = file.read(&mut chunk)? {
        hasher.update(&chunk[..length]);
    }
    Ok(hasher.digest128())
}

/// Writes `path` unless something has that name already, and returns whether it did.
pub fn write_new(path: &Path, content: impl AsRef<[u8]>) -> Result<bool> {
    if path.symlink_metadata().is_ok() {
        return Ok(false);
    }
    let mut file = PendingFile::create(path)?;
    file.write_all(content.as_ref()).map_err(|cause| file.error(&cause))?;
    file.commit().map(|()| true)
}

/// Refuses a folder that cannot be made or written in. It leaves nothing behind.
pub fn check_folder(folder: &Path) -> Result<()> {
    let existing = folder.ancestors().find(|above| above.exists()).unwrap_or(Path::new("."));
    if !existing.is_dir() {
        return Err(Error::bad_input(format!("{} is not a folder", existing.display())).remedy("give a folder"));
    }
    tempfile::tempfile_in(existing).map(drop).map_err(|cause| Error::io("write in", existing, &cause.kind().into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_abandoned_file_leaves_the_old_content_and_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("plots/a.svg");
        assert_eq!(["old", "new"].map(|content| write_new(&path, content).unwrap()), [true, false]);
        PendingFile::create(&path).unwrap().write_all(b"new").unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
    }
}
