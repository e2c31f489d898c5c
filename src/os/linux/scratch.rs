//! The folder in which a sandboxed program may write, and who else can get at a file.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::{FileExt, MetadataExt, OpenOptionsExt, PermissionsExt, lchown, symlink};
use std::path::Path;

use rustix::fs::{StatVfsMountFlags, statvfs};
use tempfile::TempDir;

use super::uses_separate_users;
use crate::os::spawn::between_spawns;

/// A new folder that no other account can look into.
pub fn scratch_folder(prefix: &str) -> io::Result<TempDir> {
    let usual = std::env::temp_dir().canonicalize()?;
    let parent = if uses_separate_users() && !is_open_to_others(&usual) { "/tmp".into() } else { usual };
    tempfile::Builder::new().prefix(prefix).permissions(Permissions::from_mode(0o700)).tempdir_in(parent)
}

/// Makes a copy that can be written. Returns false, and makes none, if the original cannot be read or is code that
/// could not run in the copy's place.
pub fn copy_file(original: &Path, copy: &Path) -> io::Result<bool> {
    let Ok(mut source) = File::open(original) else { return Ok(false) };
    let (file, mut start) = (source.metadata()?, [0; 4]);
    source.read_at(&mut start, 0)?;
    let is_program = &start == b"\x7fELF" || (start.starts_with(b"#!") && file.mode() & 0o111 != 0);
    if is_program && statvfs(copy.parent().unwrap_or(copy))?.f_flag.contains(StatVfsMountFlags::NOEXEC) {
        return Ok(false);
    }
    let mut write = || {
        let mut target = File::options().write(true).create_new(true).mode(file.mode() & 0o777 | 0o600).open(copy)?;
        io::copy(&mut source, &mut target)?;
        target.set_modified(file.modified()?)
    };
    // A program cannot be run while any process has it open for writing.
    if is_program { between_spawns(write) } else { write() }.map(|()| true)
}

pub fn link(target: &Path, link: &Path) -> io::Result<()> {
    symlink(target, link)
}

/// Whether an account with no rights of its own could read the file at `path`, or reach what is in the folder there.
pub fn is_open_to_others(path: &Path) -> bool {
    let real = path.canonicalize().unwrap_or_else(|_| path.into());
    let mut on_the_way = real.ancestors().filter_map(|path| path.metadata().ok());
    on_the_way.all(|file| file.mode() & if file.is_dir() { 0o001 } else { 0o004 } != 0)
}

/// Makes `path`, and all below it, that of `user`.
pub fn hand_over(path: &Path, user: u32) -> io::Result<()> {
    if path.symlink_metadata()?.is_dir() {
        fs::read_dir(path)?.try_for_each(|entry| hand_over(&entry?.path(), user))?;
    }
    lchown(path, Some(user), Some(user))
}
