//! Which of the paths that a bot touches can shape its play, and their names in a journal.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

pub use crate::paths::relative as name;

/// The system's own files. Counting them would replay every game after each update.
const SYSTEM: [&str; 17] = [
    "/bin",
    "/dev",
    "/etc",
    "/lib",
    "/lib64",
    "/proc",
    "/run",
    "/sbin",
    "/sys",
    "/usr/bin",
    "/usr/lib",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/sbin",
    "/usr/share",
    "/var/cache",
    "/var/lib",
];
const PACKAGE_FOLDERS: [&str; 3] = ["site-packages", "dist-packages", "node_modules"];
/// How the name of the lab's scratch folder starts.
pub const SCRATCH_PREFIX: &str = "tron-lab-scratch-";

/// Without `.` and `..`. Other links stay, so that one that is pointed elsewhere is noticed.
pub fn tidy(path: &Path) -> PathBuf {
    let above = path.ancestors().find(|folder| folder.ends_with(".."));
    let resolved = above.and_then(|folder| Some(folder.canonicalize().ok()?.join(path.strip_prefix(folder).ok()?)));
    resolved.as_deref().unwrap_or(path).components().collect()
}

/// The path that counts when the bot in `root` touches `path`, if any does.
pub fn counted(path: &Path, root: &Path) -> Option<PathBuf> {
    let path = tidy(path);
    let is_system = SYSTEM.iter().any(|folder| path.starts_with(folder) && !root.starts_with(folder));
    let text = path.to_string_lossy();
    let is_package = PACKAGE_FOLDERS.iter().any(|name| text.contains(name));
    if text.contains(SCRATCH_PREFIX) || (!is_package && (is_system || text.contains("/lib/python3"))) {
        return None;
    }
    // Python reads cached bytecode in place of the source.
    let cache = path.parent().filter(|folder| folder.ends_with("__pycache__"));
    match cache.zip(path.file_name().and_then(OsStr::to_str)) {
        Some((_, name)) if !name.ends_with(".pyc") => None,
        Some((cache, name)) => Some(cache.with_file_name(format!("{}.py", name.split('.').next()?))),
        None => Some(path),
    }
}

/// Whether the file called `name` belongs to a package or a tool rather than to the bot's author.
pub fn is_installed(name: &str) -> bool {
    name.split('/')
        .any(|part| PACKAGE_FOLDERS.contains(&part) || (part.starts_with('.') && part != ".." && !name.ends_with(part)))
}

/// The inverse of [`name`], by which a journal knows a file.
pub fn resolve(root: &Path, name: &str) -> PathBuf {
    name.split('/').filter(|part| !part.is_empty()).fold(root.to_owned(), |mut path, part| {
        if part == ".." {
            _ = path.pop()
        } else {
            path.push(part)
        }
        path
    })
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use crate::Rng;

    #[test]
    fn a_name_leads_back_to_its_path() {
        let mut rng = Rng::seeded(1);
        let mut path =
            || (0..rng.below(5)).fold(PathBuf::from("/"), |path, _| path.join(rng.pick(&["a", "b c", ".é"]).unwrap()));
        for _ in 0..2000 {
            let (file, root) = (path(), path());
            assert_eq!(resolve(&root, &name(&file, &root)), file);
        }
    }

    #[test]
    fn packages_and_sources_count_but_the_system_and_the_standard_library_do_not() {
        let counts =
            |path: &str| counted(path.as_ref(), "/home/ada/bot".as_ref()).map(|path| path.display().to_string());
        assert_eq!(counts("/srv/lib/python/__pycache__/a.cpython-311.pyc").unwrap(), "/srv/lib/python/a.py");
        assert!(counts("/opt/env/lib/python3.11/site-packages/numpy/core.so").is_some());
        assert!(counts("/usr/lib/python3/dist-packages/numpy/core.so").is_some());
        assert_eq!([counts("/opt/env/lib/python3.11/random.py"), counts("/usr/lib/libc.so.6")], [None, None]);
    }
}
