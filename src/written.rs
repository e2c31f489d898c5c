//! A folder's record of what the lab wrote there: a line for each file, with its checksum and its name.
//!
//! A file that the record lacks is kept, never lost. So damage to the record is harmless, and a failure to write it
//! stops nothing.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

const FILE: &str = ".lab-outputs";

/// By name. While a file is being replaced it has two checksums.
type Checksums = BTreeMap<String, Vec<u128>>;

pub struct Written {
    path: PathBuf,
    earlier: Checksums,
    /// Of the files that were written or removed since.
    changes: Mutex<Checksums>,
}

impl Written {
    pub fn read(folder: &Path) -> Self {
        let path = folder.join(FILE);
        let earlier = open(&path, false).and_then(|mut file| parse(&mut file)).unwrap_or_default();
        Self { path, earlier, changes: Mutex::default() }
    }

    pub fn checksums(&self, name: &Path) -> Vec<u128> {
        let (key, changes) = (key(name), self.changes.lock().expect("no holder panics"));
        changes.get(&key).or(self.earlier.get(&key)).cloned().unwrap_or_default()
    }

    /// Notes what `name` is about to become. After a kill the record then knows the file, be it the old or the new one.
    pub fn announce(&self, name: &Path, checksum: u128) {
        let _ = open(&self.path, true).and_then(|mut file| {
            file.seek(io::SeekFrom::End(0))?;
            file.write_all(line(&key(name), checksum).as_bytes())
        });
    }

    /// Notes what `name` has become, or that it is gone.
    pub fn set(&self, name: &Path, checksum: Option<u128>) {
        self.changes.lock().expect("no holder panics").insert(key(name), Vec::from_iter(checksum));
    }

    /// Drops the lines that no longer hold, and keeps those that other commands have added meanwhile.
    fn tidy(&self, changes: Checksums) -> io::Result<()> {
        let mut file = open(&self.path, true)?;
        let mut all = parse(&mut file)?;
        all.extend(changes);
        let lines = all.iter().flat_map(|(key, checksums)| checksums.iter().map(|&checksum| line(key, checksum)));
        let text: String = lines.collect();
        file.rewind()?;
        file.write_all(text.as_bytes())?;
        file.set_len(text.len() as u64)
    }
}

impl Drop for Written {
    fn drop(&mut self) {
        let changes = std::mem::take(self.changes.get_mut().expect("no holder panics"));
        if !changes.is_empty() {
            let _ = self.tidy(changes);
        }
    }
}

/// Waits for other commands that write in the same folder.
fn open(path: &Path, write: bool) -> io::Result<File> {
    if path.symlink_metadata().is_ok_and(|found| !found.is_file()) {
        return Err(io::ErrorKind::InvalidInput.into());
    }
    let file = File::options().read(true).write(write).create(write).truncate(false).open(path)?;
    // It fails only where there are no locks.
    let _ = if write { file.lock() } else { file.lock_shared() };
    Ok(file)
}

/// The same on every system, and on one line.
fn key(name: &Path) -> String {
    serde_json::Value::from(name.iter().map(crate::paths::spell).collect::<Vec<_>>().join("/")).to_string()
}

fn line(key: &str, checksum: u128) -> String {
    format!("{checksum:032x} {key}\n")
}

fn parse(file: &mut File) -> io::Result<Checksums> {
    let (mut bytes, mut all) = (Vec::new(), Checksums::new());
    file.read_to_end(&mut bytes)?;
    for (checksum, key) in String::from_utf8_lossy(&bytes).lines().filter_map(|line| line.split_once(' ')) {
        all.entry(key.into()).or_default().extend(u128::from_str_radix(checksum, 16));
    }
    Ok(all)
}
