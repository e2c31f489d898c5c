//! The files that count for a bot before it has run: those that its table names, and, where its
//! processes cannot be traced, whatever lies in its folder.

use std::collections::{BTreeSet, HashSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};

use crate::outside::launch;
use crate::{Error, Params, Result, Source};

/// A folder with more files than this holds more than a bot.
const FILE_LIMIT: usize = 2000;
const SPEC_LIMIT: u64 = 1 << 20;

const SKIPPED_FOLDERS: [&str; 4] = ["__pycache__", "node_modules", "logs", "results"];
/// Files that show their folder to be a run's outputs, a virtual environment or a build cache.
const SKIPPED_MARKERS: [&str; 4] = ["run.json", "journal.lab", "pyvenv.cfg", "CACHEDIR.TAG"];
/// Logs and write-ups.
const SKIPPED_EXTENSIONS: [&str; 8] = ["log", "out", "err", "md", "pdf", "tex", "svg", "html"];

/// Where a bot's code and data are.
pub struct Sources {
    /// Names are relative to it, so that moving a project changes nothing.
    pub root: PathBuf,
    /// These count whatever their names.
    pub files: Vec<PathBuf>,
    pub folders: Vec<PathBuf>,
}

#[derive(Default)]
pub struct Listing {
    /// Whether the files that it uses are found by tracing.
    pub traced: bool,
    pub named: Vec<PathBuf>,
    /// Those that merely share its folder.
    pub guessed: Vec<PathBuf>,
    pub warning: Option<String>,
}

impl Sources {
    pub fn at(root: &Path) -> Self {
        Self { root: root.to_owned(), files: Vec::new(), folders: Vec::new() }
    }

    /// The `files` key of `params` takes the place of both tracing and the folders.
    pub fn list(&self, params: &Params, can_be_traced: bool) -> Result<Listing> {
        let traced = can_be_traced && params.get("files").is_none();
        let mut listing = Listing { traced, named: self.files.clone(), ..Listing::default() };
        let roots = match params.get("files") {
            Some(_) => matches(&self.root, params)?,
            None if traced => Vec::new(),
            None => self.folders.clone(),
        };
        for root in roots {
            if !root.is_dir() {
                listing.named.push(root);
                continue;
            }
            let found = list(&root);
            if found.len() >= FILE_LIMIT {
                listing.warning = Some(format!(
                    "only the first {FILE_LIMIT} files in {} are watched for changes: give the bot a folder of its \
                     own, or list its files with files = [...]",
                    root.display()
                ));
            }
            listing.guessed.extend(found);
        }
        Ok(listing)
    }
}

fn matches(root: &Path, params: &Params) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for pattern in launch::words(params, "files")? {
        let full = Path::new(&glob::Pattern::escape(&root.to_string_lossy())).join(&pattern);
        let refuse = |why: String| -> Error {
            params
                .error("files", format!("{pattern:?} {why}"))
                .remedy(format!("patterns start from {}", root.display()))
        };
        let paths =
            glob::glob(&full.to_string_lossy()).map_err(|cause| refuse(format!("is no pattern: {}", cause.msg)))?;
        let before = found.len();
        found.extend(paths.flatten().filter(|path| path.is_file() || path.is_dir()));
        if found.len() == before {
            return Err(refuse("matches no file".into()));
        }
    }
    Ok(found)
}

/// The files that count, the nearest first.
fn list(top: &Path) -> Vec<PathBuf> {
    let (mut files, mut folders, mut visited) = (Vec::new(), VecDeque::from([top.to_owned()]), HashSet::new());
    while let Some(folder) = folders.pop_front().filter(|_| files.len() < FILE_LIMIT) {
        // Links are followed, so they may lead in a circle.
        if !folder.canonicalize().is_ok_and(|real| visited.insert(real)) {
            continue;
        }
        let entries = fs::read_dir(&folder).into_iter().flatten().flatten();
        let paths: BTreeSet<PathBuf> = entries.map(|entry| entry.path()).filter(|path| counts(path)).collect();
        let (inner, plain): (Vec<_>, Vec<_>) = paths.into_iter().partition(|path| path.is_dir());
        folders.extend(inner);
        files.extend(plain);
    }
    files.truncate(FILE_LIMIT);
    files
}

fn counts(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    if name.starts_with('.') || name.ends_with('~') {
        false
    } else if path.is_dir() {
        !SKIPPED_FOLDERS.contains(&&*name) && !SKIPPED_MARKERS.iter().any(|marker| path.join(marker).exists())
    } else {
        path.is_file() && !SKIPPED_EXTENSIONS.contains(&&*extension) && !(extension == "toml" && is_spec(path))
    }
}

/// Other TOML files may be a bot's settings.
fn is_spec(path: &Path) -> bool {
    let table = Source::open(path, SPEC_LIMIT).ok().and_then(|source| source.text().parse::<toml::Table>().ok());
    table.is_some_and(|table| table.contains_key("players"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Value;
    use crate::files::write_new;

    fn names(params: &Params) -> Vec<String> {
        let folder = tempfile::tempdir().unwrap();
        let kept = ["bots.py", "lib/search.py", "weights.npy", "settings.toml"];
        let skipped = ["__pycache__/bots.pyc", ".git/HEAD", "debug.log", "results/a/games.csv", "out/run.json"];
        for name in kept.iter().chain(&skipped) {
            write_new(&folder.path().join(name), "depth = 1").unwrap();
        }
        write_new(&folder.path().join("spec.toml"), "players = ['a']").unwrap();
        #[cfg(unix)]
        std::os::unix::fs::symlink(folder.path(), folder.path().join("lib/circle")).unwrap();
        let sources = Sources { folders: vec![folder.path().to_owned()], ..Sources::at(folder.path()) };
        let Listing { named, guessed, .. } = sources.list(params, false).unwrap();
        let names = named
            .iter()
            .chain(&guessed)
            .map(|path| path.strip_prefix(folder.path()).unwrap().to_string_lossy().replace('\\', "/"));
        names.collect::<BTreeSet<_>>().into_iter().collect()
    }

    #[test]
    fn code_and_data_count_but_caches_logs_specs_and_results_do_not() {
        assert_eq!(names(&Params::default()), ["bots.py", "lib/search.py", "settings.toml", "weights.npy"]);
    }

    #[test]
    fn listed_files_take_the_place_of_the_folder() {
        let patterns = vec![Value::from("*.py"), "debug.log".into()];
        assert_eq!(names(&Params::default().with("files", patterns)), ["bots.py", "debug.log"]);
    }
}
