//! Submissions that are zip files. Each is unpacked beside it, under a name that its content fixes, and is then a folder
//! like any other.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::{Error, Result, Sort, files, paths};

/// Patterns pass over a hidden folder.
const FOLDER: &str = ".unpacked";
const MOST_BYTES: u64 = 200 << 20;
const MOST_FILES: usize = 5_000;

pub fn is_zip(path: &str) -> bool {
    path.to_lowercase().ends_with(".zip")
}

/// The file of a Python bot, given its keys `module` and `function`, and the game's module for functions.
pub fn usual_file(module: Option<&str>, is_function: bool, of_functions: Option<&str>) -> String {
    module.or(of_functions.filter(|_| is_function)).map_or(super::COURSE_FILE.into(), |module| format!("{module}.py"))
}

pub struct Unpacked {
    /// As the spec would spell it.
    pub folder: String,
    archive: String,
    files: Vec<String>,
}

impl Unpacked {
    /// The file that matches `wanted`, or else `usual`.
    pub fn find(&self, wanted: &str, usual: &str) -> Result<String, String> {
        let found = nearest(self.files.clone(), wanted, usual).map_err(|why| format!("{} {why}", self.archive))?;
        Ok(format!("{}/{found}", self.folder))
    }

    /// The innermost folder that holds every file.
    pub fn top(&self) -> String {
        let first = self.files.first().map_or("", String::as_str);
        let mut folders = first.rmatch_indices('/').map(|(end, _)| &first[..=end]);
        let common = folders.find(|folder| self.files.iter().all(|file| file.starts_with(folder)));
        format!("{}/{}", self.folder, common.unwrap_or(""))
    }
}

/// The archive that the spec calls `written`. The inner error says what is wrong with it, and the outer one with the machine.
pub fn unpack(written: &str, base: &Path) -> Result<Result<Unpacked, String>> {
    let Some(path) = paths::locate(base, written).filter(|path| path.is_file()) else {
        return Ok(Err(format!("cannot find {written}")));
    };
    let (beside, file) = written.split_at(written.rfind('/').map_or(0, |slash| slash + 1));
    let name = format!("{FOLDER}/{:032x}", files::checksum(&path).map_err(|cause| Error::io("read", &path, &cause))?);
    let folder = path.with_file_name(&name);
    let failed = |cause: io::Error| Error::io("unpack into", &folder, &cause);
    let mut archive = match File::open(&path).map(zip::ZipArchive::new).map_err(failed)? {
        Ok(archive) if archive.len() > MOST_FILES => {
            return Ok(Err(format!("{file} holds more than {MOST_FILES} files")));
        }
        Ok(archive) => archive,
        Err(cause) => return Ok(Err(format!("{file} cannot be unpacked: {cause}"))),
    };
    if !folder.exists() {
        let top = path.with_file_name(FOLDER);
        let draft = fs::create_dir_all(&top).and_then(|()| tempfile::tempdir_in(&top)).map_err(failed)?;
        let _ = fs::write(top.join(".gitignore"), "*\n");
        let inner = draft.path().join("files");
        match extract(&mut archive, &inner) {
            Err(cause) if matches!(cause.kind(), io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded) => {
                return Err(failed(cause));
            }
            Err(cause) => return Ok(Err(format!("{file} cannot be unpacked: {cause}"))),
            // Another shard may have been quicker.
            Ok(()) => {
                fs::rename(inner, &folder).or_else(|cause| if folder.exists() { Ok(()) } else { Err(failed(cause)) })?
            }
        }
    }
    let names: Vec<PathBuf> =
        (0..archive.len()).filter_map(|index| archive.by_index_raw(index).ok()?.enclosed_name()).collect();
    let names = names
        .iter()
        .map(|name| name.to_string_lossy().replace('\\', "/"))
        .filter(|name| !name.starts_with("__MACOSX") && folder.join(name).is_file());
    Ok(Ok(Unpacked { folder: format!("{beside}{name}"), archive: file.into(), files: names.collect() }))
}

/// Links are left out, and a name that leads out of the folder is refused.
fn extract(archive: &mut zip::ZipArchive<File>, folder: &Path) -> io::Result<()> {
    let mut room = MOST_BYTES;
    fs::create_dir(folder)?;
    for index in 0..archive.len() {
        let entry = archive.by_index(index)?;
        let path =
            folder.join(entry.enclosed_name().ok_or_else(|| io::Error::other("a name in it leads out of its folder"))?);
        if entry.is_file() {
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            // The sizes that an archive declares may be lies.
            let is_executable = entry.unix_mode().is_some_and(|mode| mode & 0o100 != 0);
            let written = io::copy(&mut entry.take(room + 1), &mut File::create(&path)?)?;
            is_executable.then(|| crate::os::files::make_executable(&path)).transpose()?;
            room = room
                .checked_sub(written)
                .ok_or_else(|| io::Error::other(format!("it holds more than {} MB", MOST_BYTES >> 20)))?;
        }
    }
    Ok(())
}

/// Of the files whose last parts match, in any capitals, the only one at the least depth.
fn nearest(mut names: Vec<String>, wanted: &str, usual: &str) -> Result<String, String> {
    let ends_in = |name: &str, wanted: &str| {
        let parts = wanted.rsplit('/').zip(name.rsplit('/').map(Some).chain([None]));
        parts.into_iter().all(|(wanted, part)| part.is_some_and(|part| super::submissions::matches(wanted, part)))
    };
    let wanted = if is_zip(wanted) || (ends_in(usual, wanted) && names.iter().any(|name| ends_in(name, usual))) {
        usual
    } else {
        wanted
    };
    names.retain(|name| ends_in(name, wanted));
    names.order_by_key(|name| name.matches('/').count());
    match &names[..] {
        [] => Err(format!("holds no {wanted}")),
        [one, other, ..] if one.matches('/').count() == other.matches('/').count() => {
            Err(format!("holds both {one} and {other}: hand in only one"))
        }
        [nearest, ..] => Ok(nearest.clone()),
    }
}
