//! The files of a set, and writing them without harm to what is already there.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Command, GeneratedMap};
use crate::engine::scene::Scene;
use crate::games::lightcycle::prepared_map::write_cells;
use crate::report::csv;
use crate::report::picture::contact_sheet;
use crate::spec::BOOK_FILE;
use crate::{Error, Result, files};

const MANIFEST: &str = "manifest.csv";
/// More would make a picture too large to open.
const MAPS_ON_SHEET: usize = 100;

struct File {
    path: PathBuf,
    content: Vec<u8>,
}

impl File {
    /// Whether writing it would destroy something.
    fn clashes(&self) -> bool {
        self.path.symlink_metadata().is_ok() && !self.is_written()
    }

    fn is_written(&self) -> bool {
        self.path.is_file() && fs::read(&self.path).is_ok_and(|old| old == self.content)
    }
}

pub struct MapSetFolder {
    path: PathBuf,
    /// The maps, and the book if there is one.
    contents: Vec<File>,
    /// What describes the maps. The manifest is last.
    descriptions: Vec<File>,
    maps: usize,
}

impl MapSetFolder {
    pub fn new(path: &Path, maps: &[GeneratedMap], command: &Command) -> Result<Self> {
        let file = |name: &str, content: Vec<u8>| File { path: path.join(name), content };
        let scenes: Vec<Scene> =
            maps.iter().take(MAPS_ON_SHEET).map(|one| one.map.scene(one.facts.caption())).collect();
        let sheet = contact_sheet(&scenes, if scenes.len() > 30 { 10 } else { 5 });
        let for_windows = cfg!(windows).then(|| file("regenerate.cmd", command.for_cmd().into()));
        let texts = maps.iter().map(|one| file(&format!("{}.txt", one.facts.name), one.map.text().into()));
        let book = maps.iter().any(|one| !one.book.is_empty()).then(|| file(BOOK_FILE, book(maps)));
        Ok(Self {
            path: path.to_owned(),
            contents: texts.chain(book).collect(),
            descriptions: for_windows
                .into_iter()
                .chain([
                    file("contact_sheet.svg", sheet.svg().into()),
                    file("contact_sheet.png", sheet.png()?),
                    file("regenerate.sh", command.for_sh().into()),
                    file(MANIFEST, csv::in_memory(maps.iter().map(|one| &one.facts))),
                ])
                .collect(),
            maps: maps.len(),
        })
    }

    /// Refuses a place where no set can be written, before the work of making one.
    pub fn check_place(path: &Path) -> Result<()> {
        match path.ancestors().find(|above| above.exists()) {
            Some(file) if !file.is_dir() => {
                Err(Error::bad_input(format!("{} is not a folder", file.display())).remedy("choose another --out"))
            }
            _ => Ok(()),
        }
    }

    /// How many maps of this very set the folder's manifest lists, if it lists no others.
    pub fn maps_listed(&self) -> Option<usize> {
        let manifest = self.descriptions.last()?;
        let (old, new) = (fs::read_to_string(&manifest.path).ok()?, String::from_utf8_lossy(&manifest.content));
        // An older lab wrote only the first columns.
        let is_alike = old.lines().zip(new.lines()).all(|(old, new)| new.starts_with(old));
        old.lines().count().checked_sub(1).filter(|rows| is_alike && (1..=self.maps).contains(rows))
    }

    /// Writes nothing if a file with other content is in the way, unless `force`. The manifest,
    /// sheets and command of [the same maps](Self::maps_listed), or of the first of them, give way.
    pub fn write(&self, force: bool) -> Result<()> {
        let all = || self.contents.iter().chain(&self.descriptions);
        let guarded = all().take(if self.maps_listed().is_some() { self.contents.len() } else { usize::MAX });
        let in_the_way: Vec<&File> = guarded.filter(|file| !force && file.clashes()).collect();
        if let [first, others @ ..] = &in_the_way[..] {
            let others = if others.is_empty() { String::new() } else { format!(" (and {} more)", others.len()) };
            return Err(Error::bad_input(format!(
                "{} already exists with other content{others}",
                first.path.display()
            ))
            .remedy("choose another --out, or overwrite with --force"));
        }
        all().filter(|file| !file.is_written()).try_for_each(|file| files::write_whole(&file.path, &file.content))
    }

    /// How many other `.txt` files lie in the folder, which a pattern would take for part of the set.
    pub fn other_text_files(&self) -> usize {
        let paths = fs::read_dir(&self.path).into_iter().flatten().flatten().map(|entry| entry.path());
        let texts = paths.filter(|path| path.extension().is_some_and(|extension| extension == "txt"));
        texts.count().saturating_sub(self.maps)
    }
}

fn book(maps: &[GeneratedMap]) -> Vec<u8> {
    let rows = maps.iter().flat_map(|one| one.book.iter().map(move |cells| (one, cells))).map(|(one, cells)| {
        let mut starts = String::new();
        write_cells(cells, &mut starts);
        [one.facts.name.clone(), one.facts.hash.to_string(), starts]
    });
    csv::in_memory(std::iter::once(["map", "hash", "starts"].map(String::from)).chain(rows))
}
