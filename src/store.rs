//! The files that work resumes from. Each has one writer at a time, and one that cannot be read is left as it is.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

use crate::{Error, Result, Source, files};

const STATE_LIMIT: u64 = 1 << 30;

/// A kind of store, and how messages speak of it.
pub struct StoreKind {
    pub file: &'static str,
    /// Such as "a journal".
    pub noun: &'static str,
    /// Comes before the folder that is locked, such as "another run is using".
    pub busy: &'static str,
    /// The newest that this lab reads. The first is 1.
    pub format: u32,
    /// For a file that cannot be read.
    pub remedy: &'static str,
}

impl StoreKind {
    /// `why` goes on from the file's name, such as "is damaged".
    pub fn refuse(&self, path: &Path, why: &str) -> Error {
        Error::bad_input(format!("{} {why}, and was left as it is", path.display())).remedy(self.remedy)
    }

    pub fn foreign(&self, path: &Path) -> Error {
        self.refuse(path, &format!("is not {} of this lab", self.noun)).remedy("move it away, or choose another folder")
    }

    pub fn check_format(&self, path: &Path, format: u32) -> Result<()> {
        match format {
            0 => Err(self.refuse(path, "is damaged")),
            known if known <= self.format => Ok(()),
            _ => Err(self.refuse(path, &format!("has format {format}, which is newer than this lab"))),
        }
    }

    pub fn lock(&self, file: &File, folder: &Path) -> Result<()> {
        if crate::os::files::try_lock(file) {
            return Ok(());
        }
        Err(Error::failed(format!("{} {}", self.busy, folder.display()))
            .remedy("wait for it to end, or choose another folder"))
    }

    /// Locks `name` in `folder`, and creates both if need be.
    fn open_locked(&self, folder: &Path, name: &str) -> Result<File> {
        let path = folder.join(name);
        files::check_folder(folder)?;
        if path.symlink_metadata().is_ok() && !path.is_file() {
            return Err(self.foreign(&path));
        }
        let fail = |cause| Error::io("write", &path, &cause);
        fs::create_dir_all(folder).map_err(fail)?;
        let file = File::options().read(true).write(true).create(true).truncate(false).open(&path).map_err(fail)?;
        self.lock(&file, folder).map(|()| file)
    }

    /// Keeps other writers of this kind out of `folder`, until the file is dropped.
    pub fn lock_folder(&self, folder: &Path) -> Result<File> {
        self.open_locked(folder, ".lock")
    }

    /// Reads a store that is written whole, as JSON with its `format` in it, if `folder` has one.
    pub fn read_state<T: DeserializeOwned>(&self, folder: &Path) -> Result<Option<T>> {
        #[derive(serde::Deserialize)]
        struct Head {
            format: u32,
        }
        let path = folder.join(self.file);
        if !path.exists() {
            return Ok(None);
        }
        let source = Source::open(&path, STATE_LIMIT).map_err(|error| error.remedy(self.remedy))?;
        let damaged = |cause| self.refuse(&path, &format!("is damaged ({cause})"));
        self.check_format(&path, serde_json::from_str::<Head>(source.text()).map_err(damaged)?.format)?;
        serde_json::from_str(source.text()).map_err(damaged)
    }

    /// Reads a [`LineFile`], if `folder` has one, and returns whether it has.
    pub fn read_lines<T: DeserializeOwned>(&self, folder: &Path, mut take_in: impl FnMut(T)) -> Result<bool> {
        let path = folder.join(self.file);
        let fail = |cause| Error::io("read", &path, &cause);
        let mut lines = match File::open(&path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(false),
            file => BufReader::new(file.map_err(fail)?).split(b'\n'),
        };
        let Some(header) = lines.next().transpose().map_err(fail)? else { return Ok(false) };
        let header: serde_json::Value = serde_json::from_slice(&header).unwrap_or_default();
        let format = header[self.format_key()].as_u64().ok_or_else(|| self.foreign(&path).remedy(self.remedy))?;
        self.check_format(&path, format.try_into().unwrap_or(u32::MAX))?;
        for line in lines {
            decode(line.map_err(fail)?.trim_ascii()).into_iter().for_each(&mut take_in);
        }
        Ok(true)
    }

    fn format_key(&self) -> String {
        self.file.replace(".jsonl", "_format")
    }
}

/// A store of JSON lines: one with the format's version, and then one for each entry. Each of those ends in a checksum,
/// so a line that is torn or damaged counts as missing.
pub struct LineFile(Mutex<AppendFile>);

impl LineFile {
    /// Call it once the store has been read. One of an older format takes the present version.
    pub fn open(kind: &StoreKind, folder: &Path) -> Result<Self> {
        let store = AppendFile::open(kind, folder)?;
        store.write_at(serde_json::json!({ kind.format_key(): kind.format }).to_string().as_bytes(), 0)?;
        Ok(Self(store.into()))
    }

    pub fn add(&self, entry: &impl Serialize) -> Result<()> {
        // The line break comes first, so that a torn line cannot spoil the next.
        let line = format!("\n{}", encode(&serde_json::to_string(entry).expect("plain data has a JSON form")));
        self.0.lock().expect("no holder panics").append(line.as_bytes())
    }
}

/// A line is `[entry,"checksum"]`, where the checksum is of the entry's text.
fn encode(entry: &str) -> String {
    format!("[{entry},\"{:016x}\"]", xxh3_64(entry.as_bytes()))
}

fn decode<T: DeserializeOwned>(line: &[u8]) -> Option<T> {
    let line = str::from_utf8(line).ok()?;
    let (entry, _) = line.strip_prefix('[')?.rsplit_once(',')?;
    serde_json::from_str(entry).ok().filter(|_| encode(entry) == line)
}

/// A store that only grows. Its reader finds the torn tail that a kill may have left, and [cuts](Self::cut) it off.
pub struct AppendFile {
    pub file: File,
    pub path: PathBuf,
}

impl AppendFile {
    /// It stays locked until it is dropped.
    pub fn open(kind: &StoreKind, folder: &Path) -> Result<Self> {
        Ok(Self { file: kind.open_locked(folder, kind.file)?, path: folder.join(kind.file) })
    }

    pub fn length(&self) -> Result<u64> {
        Ok(self.file.metadata().map_err(|cause| Error::io("read", &self.path, &cause))?.len())
    }

    pub fn cut(&self, length: u64) -> Result<()> {
        self.file.set_len(length).map_err(|cause| Error::io("write", &self.path, &cause))
    }

    /// A write that fails is taken back, so that it leaves no half of an entry.
    pub fn append(&self, bytes: &[u8]) -> Result<()> {
        let end = self.length()?;
        self.write_at(bytes, end).inspect_err(|_| drop(self.cut(end)))
    }

    pub fn write_at(&self, bytes: &[u8], offset: u64) -> Result<()> {
        crate::os::files::write_at(&self.file, bytes, offset).map_err(|cause| {
            Error::io("write", &self.path, &cause).remedy("make room and run it again: the games so far are kept")
        })
    }

    pub fn read_at(&self, offset: u64, length: usize, bytes: &mut Vec<u8>) -> Result<()> {
        bytes.resize(length, 0);
        crate::os::files::read_at(&self.file, bytes, offset).map_err(|cause| Error::io("read", &self.path, &cause))
    }
}
