//! An outside bot as it is in a git revision. Its repository's files are copied out, and the working tree stays as it is.
//!
//! Only commands that print objects are used. A checkout or an archive would run the filters that a repository
//! configures, and a submission's repository is not to be trusted.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::{Component, Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Mutex;

use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use super::{PYTHON, command, launch, lock, sandbox};
use crate::{Error, Params, Result, Sort, Value, cancel, os, paths};

pub const REVISION: &str = "revision";
/// In place of a revision, the files as they are now. No name in git is spelt so.
pub const WORKING_TREE: &str = ".";

const MOST_BYTES: u64 = 2 << 30;
const MOST_FILES: usize = 100_000;
const TITLE_LENGTH: usize = 30;

/// What a revision stood for when the spec was read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Commit {
    /// As the spec has it.
    pub revision: String,
    pub id: String,
    /// Git's hash of all its files.
    pub tree: String,
    /// A tag, or else the start of its subject in quotes.
    pub title: String,
}

impl Commit {
    /// The one that `name` stands for in the repository of the bot with these `params`, if it holds that bot.
    pub fn find(kind: &str, params: &Params, name: &str) -> Result<Self> {
        let repository = Repository::of(kind, params)?;
        let id = repository.object(name, "commit")?;
        repository.check_files(&id)?;
        let format = ["log", "-1", "--no-show-signature", "--decorate-refs=refs/tags", "--format=%T%n%D%n%s", &id];
        let printed = repository.print(&format)?;
        let mut lines = printed.lines();
        let [tree, tags, subject] = [(); 3].map(|()| lines.next().unwrap_or_default());
        let mut tags = tags.split(", ").filter_map(|tag| tag.strip_prefix("tag: "));
        let title = match tags.clone().find(|tag| *tag == name).or_else(|| tags.next()) {
            Some(tag) => tag.into(),
            None => format!("“{}”", console::truncate_str(&subject.replace(char::is_control, " "), TITLE_LENGTH, "…")),
        };
        Ok(Self { revision: params.text(REVISION).into(), id, tree: tree.into(), title })
    }
}

/// The copies that a run has made, by their trees.
#[derive(Default)]
pub struct Checkouts(Mutex<HashMap<String, TempDir>>);

impl Checkouts {
    /// `params` with their paths in a copy of their revision, if they name one.
    pub fn relocate(&self, kind: &str, params: &Params) -> Result<Params> {
        let Some(name) = params.get(REVISION).and_then(Value::as_text) else { return Ok(params.clone()) };
        let repository = Repository::of(kind, params)?;
        let tree = repository.object(name, "tree")?;
        repository.check_files(&tree)?;
        let mut copies = lock(&self.0);
        if !copies.contains_key(&tree) {
            copies.insert(tree.clone(), repository.copy(&tree)?);
        }
        let moved = |path: &Path| {
            let path = repository.inside(path).map_or(path.into(), |inside| copies[&tree].path().join(inside));
            Value::from(&*path.to_string_lossy())
        };
        if kind == PYTHON {
            return Ok(params.clone().with("path", moved(&repository.files[0])));
        }
        let (folder, filled) = command::folder_and_words(params)?;
        let word = |(written, filled): (String, String)| match real(&folder.join(filled)) {
            path if repository.files.contains(&path) => moved(&path),
            path if path.is_file() => launch::absolute(&folder.join(&written)).to_string_lossy().into_owned().into(),
            _ => written.into(),
        };
        let words: Vec<Value> = launch::words(params, "command")?.into_iter().zip(filled).map(word).collect();
        let in_copy = moved(&folder);
        // A folder without tracked files is in no revision.
        let _ = fs::create_dir_all(in_copy.to_string());
        Ok(params.clone().with("command", words).with("folder", in_copy))
    }
}

struct Repository<'a> {
    top: PathBuf,
    /// The bot's own that its table names.
    files: Vec<PathBuf>,
    params: &'a Params,
}

impl<'a> Repository<'a> {
    fn of(kind: &str, params: &'a Params) -> Result<Self> {
        let (folder, mut files) = if kind == PYTHON {
            let path = params.get("path").map(Value::to_string).unwrap_or_default();
            // The working tree need not have it any more.
            let path = real(&paths::locate(&params.base, &path).unwrap_or_else(|| params.base.join(path)));
            (path.clone(), vec![path])
        } else {
            let (folder, words) = command::folder_and_words(params)?;
            let named = words.iter().map(|word| folder.join(word)).filter(|path| path.is_file());
            (real(&folder), named.map(|path| real(&path)).collect())
        };
        let top_of = |path: &PathBuf| {
            let folder = path.ancestors().find(|folder| folder.is_dir())?;
            match git(folder).args(["rev-parse", "--show-toplevel"]).output() {
                Ok(found) if !found.status.success() => None,
                answered => Some(answered),
            }
        };
        let top = match files.iter().rev().chain([&folder]).find_map(top_of) {
            Some(Ok(found)) => real(String::from_utf8_lossy(&found.stdout).trim_end_matches('\n').as_ref()),
            Some(Err(cause)) => return Err(Error::failed(format!("cannot run git: {cause}")).remedy("install git")),
            None => {
                let error = params.error(REVISION, format!("{} is in no git repository", folder.display()));
                return Err(
                    error.remedy("commit the bot first, or leave out the revision; `git status` there tells more")
                );
            }
        };
        let is_installed = |file: &Path| file.ancestors().take_while(|part| *part != top).any(sandbox::is_environment);
        files.retain(|file| kind == PYTHON || (file.starts_with(&top) && !is_installed(file)));
        Ok(Self { top, files, params })
    }

    fn inside<'p>(&self, path: &'p Path) -> Option<&'p Path> {
        path.strip_prefix(&self.top).ok()
    }

    fn print(&self, arguments: &[&str]) -> Result<String> {
        let output = git(&self.top).args(arguments).output().map_err(|cause| Error::io("read", &self.top, &cause))?;
        let [printed, complaint] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
        if output.status.success() {
            return Ok(printed.into());
        }
        Err(self.params.error(REVISION, format!("git cannot read {}: {}", self.top.display(), complaint.trim())))
    }

    /// The hash of the commit or the tree that `name` stands for.
    fn object(&self, name: &str, kind: &str) -> Result<String> {
        let id = self.print(&["rev-parse", "--verify", "--end-of-options", &format!("{name}^{{{kind}}}")]);
        id.map(|id| id.trim().into()).map_err(|_| {
            let error = self.params.error(REVISION, format!("{} has no revision {name:?}", self.top.display()));
            error.remedy("give a tag, a branch, a hash from `git log`, or HEAD~1 for the commit before the last")
        })
    }

    fn check_files(&self, id: &str) -> Result<()> {
        let mut names =
            self.files.iter().filter_map(|file| Some(self.inside(file)?.to_string_lossy().replace('\\', "/")));
        names.find(|name| self.print(&["cat-file", "-e", &format!("{id}:{name}")]).is_err()).map_or(Ok(()), |name| {
            let message = format!("the revision {} has no {name}", self.params.text(REVISION));
            Err(self.params.error(REVISION, message).remedy("choose one in which that file is committed"))
        })
    }

    fn copy(&self, tree: &str) -> Result<TempDir> {
        let listing = self.print(&["ls-tree", "-r", "-l", "-z", "--full-tree", tree])?;
        let mut blobs: Vec<Blob<'_>> = listing.split('\0').filter_map(Blob::read).collect();
        if blobs.len() > MOST_FILES || blobs.iter().map(|blob| blob.size).sum::<u64>() > MOST_BYTES {
            let message =
                format!("a revision may have {MOST_FILES} files and {} GB, and this has more", MOST_BYTES >> 30);
            return Err(self
                .params
                .error(REVISION, message)
                .remedy("use `git worktree add`, and give the bot's path there"));
        }
        // Links come last, so that nothing is written through one.
        blobs.order_by_key(|blob| blob.mode == LINK);
        let copied =
            TempDir::with_prefix("tron-lab-revision-").and_then(|copy| self.write(&blobs, copy.path()).map(|()| copy));
        cancel::check()?;
        copied.map_err(|cause| Error::io("copy a revision of", &self.top, &cause))
    }

    fn write(&self, blobs: &[Blob<'_>], folder: &Path) -> io::Result<()> {
        let mut wanted = tempfile::tempfile()?;
        wanted.write_all(blobs.iter().flat_map(|blob| [blob.id, "\n"]).collect::<String>().as_bytes())?;
        wanted.rewind()?;
        let mut printer = git(&self.top).args(["cat-file", "--batch"]).stdin(wanted).stdout(Stdio::piped()).spawn()?;
        let mut printed = BufReader::new(printer.stdout.take().expect("it is piped"));
        let written = blobs.iter().take_while(|_| !cancel::requested()).try_for_each(|blob| {
            printed.skip_until(b'\n')?;
            blob.write(&mut printed.by_ref().take(blob.size), folder)?;
            printed.read_exact(&mut [0])
        });
        drop(printed);
        printer.wait().and(written)
    }
}

const LINK: &str = "120000";
const EXECUTABLE: &str = "100755";

struct Blob<'a> {
    mode: &'a str,
    id: &'a str,
    size: u64,
    path: &'a Path,
}

impl<'a> Blob<'a> {
    /// From a line of `git ls-tree`. A submodule is none, nor is a path that would leave the folder.
    fn read(line: &'a str) -> Option<Self> {
        let (about, path) = line.split_once('\t')?;
        let [mode, "blob", id, size] = about.split_whitespace().collect::<Vec<_>>()[..] else { return None };
        let path =
            Some(Path::new(path)).filter(|path| path.components().all(|part| matches!(part, Component::Normal(_))));
        Some(Self { mode, id, size: size.parse().ok()?, path: path? })
    }

    fn write(&self, content: &mut impl Read, folder: &Path) -> io::Result<()> {
        let path = folder.join(self.path);
        if path.ancestors().take_while(|part| *part != folder).any(Path::is_symlink) {
            return Err(io::ErrorKind::InvalidData.into());
        }
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        if self.mode == LINK {
            return os::files::link(&io::read_to_string(content)?, &path);
        }
        io::copy(content, &mut File::create(&path)?)?;
        if self.mode == EXECUTABLE { os::files::make_executable(&path) } else { Ok(()) }
    }
}

fn git(folder: &Path) -> Command {
    let mut git = Command::new("git");
    // A hook that runs the lab has these set for its own repository.
    git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "");
    git.current_dir(folder).stdin(Stdio::null());
    git
}

/// Without links among its folders, as far as they exist.
fn real(path: &Path) -> PathBuf {
    let path = launch::absolute(path);
    let mut folders = path.ancestors().filter(|folder| folder.is_dir());
    let resolved = |folder: &Path| {
        Some(folder.canonicalize().ok()?.components().chain(path.strip_prefix(folder).ok()?.components()).collect())
    };
    folders.find_map(resolved).unwrap_or(path)
}
