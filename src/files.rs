//! Writing files so that they appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crate::{Error, Result};

/// A file that takes its name on [`Self::commit`]; dropped before that, it leaves nothing.
pub struct PendingFile {
    path: PathBuf,
    draft: PathBuf,
    writer: BufWriter<File>,
}

impl PendingFile {
    /// Creates the folders above `path` too.
    pub fn create(path: &Path) -> Result<Self> {
        let fail = |cause: io::Error| Error::io("write", path, &cause);
        fs::create_dir_all(path.parent().unwrap_or(Path::new(""))).map_err(fail)?;
        // A fixed name, so that the next run clears away the draft of a killed one.
        let draft = path.with_file_name(format!(".{}.lab-draft", path.file_name().unwrap_or_default().display()));
        let _ = fs::remove_file(&draft);
        let file = File::create_new(&draft).map_err(fail)?;
        Ok(Self { path: path.to_owned(), draft, writer: BufWriter::with_capacity(1 << 16, file) })
    }

    /// The error to report for a failed write.
    pub fn error(&self, cause: &io::Error) -> Error {
        Error::io("write", &self.path, cause)
    }

    pub fn commit(mut self) -> Result<()> {
        self.writer.flush().map_err(|cause| self.error(&cause))?;
        fs::rename(&self.draft, &self.path).map_err(|cause| match crate::os::files::is_held_open(&cause) {
            true => self.error(&cause).remedy(
                "if it is open in Excel or another program, close it and run the same command again; games that were \
                 played are kept",
            ),
            false => self.error(&cause),
        })
    }
}

impl Write for PendingFile {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

impl Seek for PendingFile {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.writer.seek(to)
    }
}

impl Drop for PendingFile {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.draft);
    }
}

pub fn write_whole(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    write_with(path, |file| file.write_all(content.as_ref()))
}

/// As [`write_whole`], for content that `fill` writes bit by bit.
pub fn write_with(path: &Path, fill: impl FnOnce(&mut PendingFile) -> io::Result<()>) -> Result<()> {
    let mut file = PendingFile::create(path)?;
    fill(&mut file).map_err(|cause| file.error(&cause))?;
    file.commit()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_abandoned_file_leaves_the_old_content_and_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("plots/a.svg");
        write_whole(&path, "old").unwrap();
        PendingFile::create(&path).unwrap().write_all(b"new").unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
    }
}
