//! The files of a set. Its maps may be the only ones of their kind, so no other set takes their place unasked.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Command, GeneratedMap, MapSetRequest};
use crate::engine::scene::Scene;
use crate::games::lightcycle::prepared_map::write_cells;
use crate::report::csv;
use crate::report::picture::grouped_sheet;
use crate::spec::BOOK_FILE;
use crate::{Error, EventSink, Outputs, Replaces, Result, outputs};

const MANIFEST: &str = "manifest.csv";
const SCRIPT: &str = "regenerate.sh";
const SHEET: &str = "contact_sheet";
/// More would make a picture too large to open.
const MAPS_ON_SHEET: usize = 100;
const EXAMPLES_ON_SHEET: usize = 20;

pub struct MapSetFolder<'a> {
    path: PathBuf,
    force: bool,
    examples: Vec<Scene>,
    events: &'a EventSink<'a>,
    /// How many maps of this very set the folder holds already, if any.
    pub earlier: Option<usize>,
}

impl<'a> MapSetFolder<'a> {
    /// Comes before the work. Unless `force`, it refuses a folder that has another set than `command` makes, or a map
    /// that was changed.
    pub fn claim(
        path: &Path,
        request: &MapSetRequest,
        command: &Command,
        force: bool,
        events: &'a EventSink<'a>,
    ) -> Result<Self> {
        let earlier = fs::read_to_string(path.join(SCRIPT)).ok().and_then(|script| command.count_in(&script));
        let mut names: Vec<String> = request.map_files().collect();
        if earlier.is_none() {
            names.extend([MANIFEST, SCRIPT].map(String::from));
        }
        let outputs = Outputs::new(path, events);
        for (index, name) in names.iter().enumerate().filter(|_| !force) {
            // Whether a map without a record is the set's own shows only once the set is made.
            let replaces =
                if earlier.is_some_and(|count| index < count) { Replaces::Unchanged } else { Replaces::Nothing };
            outputs.check(name, replaces, None)?;
        }
        let examples = request
            .examples
            .iter()
            .take(EXAMPLES_ON_SHEET)
            .map(|(name, map)| map.scene(format!("example: {name}")))
            .collect();
        Ok(Self { path: path.into(), force, examples, events, earlier })
    }

    /// The same command may still give other maps, as when its bot has changed. Those are not thrown away, but go into
    /// a folder that the error names.
    pub fn write(&self, maps: &[GeneratedMap], command: &Command) -> Result<()> {
        let texts = maps.iter().map(|one| (format!("{}.txt", one.facts.name), one.map.text().into_bytes()));
        let book = maps.iter().any(|one| !one.book.is_empty()).then(|| (BOOK_FILE.into(), book(maps)));
        let contents: Vec<(String, Vec<u8>)> = texts.chain(book).collect();
        let write = |outputs: &Outputs<'_>| {
            // The script comes first, so that after a kill the folder is known as this set's.
            outputs.write(SCRIPT, command.for_sh())?;
            if cfg!(windows) {
                outputs.write("regenerate.cmd", command.for_cmd())?;
            }
            contents.iter().try_for_each(|(name, content)| outputs.write(name, content))?;
            let scenes: Vec<Scene> =
                maps.iter().take(MAPS_ON_SHEET).map(|one| one.map.scene(one.facts.caption())).collect();
            grouped_sheet(&[&self.examples, &scenes], if scenes.len() > 30 { 10 } else { 5 })
                .write_both(outputs, SHEET)?;
            outputs.write(MANIFEST, csv::in_memory(maps.iter().map(|one| &one.facts)))
        };
        let outputs = Outputs::new(&self.path, self.events);
        let replaces = if self.force { Replaces::Anything } else { Replaces::Nothing };
        let Err(clash) = contents.iter().try_for_each(|(name, content)| outputs.check(name, replaces, Some(content)))
        else {
            return write(&outputs);
        };
        let spare = outputs::free_path(&self.path.join("new"));
        write(&Outputs::new(&spare, self.events))?;
        Err(Error {
            message: format!("{} with other content, so the new set is in {}", clash.message, spare.display()),
            ..clash
        })
    }

    /// How many other `.txt` files lie in the folder, which a pattern would take for part of the set.
    pub fn other_text_files(&self, maps: usize) -> usize {
        let paths = fs::read_dir(&self.path).into_iter().flatten().flatten().map(|entry| entry.path());
        let texts = paths.filter(|path| path.extension().is_some_and(|extension| extension == "txt"));
        texts.count().saturating_sub(maps)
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
