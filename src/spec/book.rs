//! `starts = "book"`: the starts that the `starts.csv` beside each map lists for it.

use std::collections::HashMap;
use std::path::Path;

use super::Sheet;
use super::experiment::{MapText, Maps, MapsEntry};
use super::pattern;
use crate::engine::Starts;
use crate::{Error, Place, Result, Source, bundle};

pub const BOOK_FILE: &str = "starts.csv";
const FILE_LIMIT: u64 = 64 << 20;
const REMEDY: &str = "make maps with a book by `lab maps generate --sharp`, or set starts = \"random\"";

/// A row of a book.
#[derive(Clone, Debug, Default)]
pub struct BookStart {
    /// As in `games.csv`.
    pub starts: String,
    /// Of the map that it was chosen for, or empty.
    pub hash: String,
    pub place: Option<Place>,
}

/// The rows by the names of their maps.
type Book = HashMap<String, Vec<BookStart>>;

/// Gives its rows to every map that plays a book, by its entry's starts or else by `usual`. Returns a warning for each name in a book that no map beside it has.
pub(super) fn attach(entries: &mut [MapsEntry], usual: Starts) -> Result<Vec<String>> {
    let (mut books, mut warnings) = (HashMap::new(), Vec::new());
    for entry in entries.iter_mut().filter(|entry| entry.starts.unwrap_or(usual).is_book()) {
        let at = |error: Error| error.at(entry.place.as_ref());
        let Maps::Listed(maps) = &mut entry.maps else {
            return Err(at(Error::bad_input("maps that a run generates have no book of starts").remedy(REMEDY)));
        };
        for map in maps {
            let file = map.file.clone().unwrap_or_else(|| map.source.name().into());
            let (path, name) = (file.with_file_name(BOOK_FILE), file.to_string_lossy());
            if !books.contains_key(&path) {
                let beside = map.file.as_ref().map(|_| maps_beside(&path));
                books.insert(path.clone(), read(&open(map, &path).map_err(at)?, beside, &mut warnings)?);
            }
            let book: &Book = &books[&path];
            map.book = book.get(pattern::stem(&name)).cloned().ok_or_else(|| {
                at(Error::bad_input(format!("{} has no starts for {name}", path.display()))
                    .remedy("leave that map out, or make the set again with its regenerate.sh"))
            })?;
        }
    }
    Ok(warnings)
}

/// The names that a row of `book` may have, whether or not the spec plays those maps.
fn maps_beside(book: &Path) -> Vec<String> {
    let files = book.with_file_name(".").read_dir().into_iter().flatten().flatten();
    files.map(|file| pattern::stem(&file.file_name().to_string_lossy()).to_owned()).collect()
}

fn open(map: &MapText, path: &Path) -> Result<Source> {
    let name = path.to_string_lossy();
    let found = match map.file {
        Some(_) => path.exists().then(|| Source::open(path, FILE_LIMIT)),
        None => bundle::file(&name).map(|bytes| Source::read(&name, bytes, FILE_LIMIT)),
    };
    found.ok_or_else(|| {
        Error::bad_input(format!("there is no {BOOK_FILE} beside {}", map.source.name())).remedy(REMEDY)
    })?
}

/// `known` are the maps beside it, unless it is bundled.
fn read(source: &Source, known: Option<Vec<String>>, warnings: &mut Vec<String>) -> Result<Book> {
    let (sheet, mut book) = (Sheet::read(source)?, Book::new());
    let [Some(map), Some(starts), hash] = ["map", "starts", "hash"].map(|name| sheet.column(name)) else {
        return Err(source
            .error(sheet.header.span, "a book begins with the names of its columns, among them map and starts")
            .remedy("make its first line map,hash,starts"));
    };
    for row in sheet.rows {
        if row.cell(starts).is_empty() {
            return Err(source.error(row.span, "this row has no starts").remedy("give them as in 1:1;11:11"));
        }
        let name = row.cell(map).trim_end_matches(".txt").to_owned();
        if let Some(known) = known.as_ref().filter(|known| !book.contains_key(&name) && !known.contains(&name)) {
            warnings.push(row.unmatched(source, &Error::unknown("map", &name, known)));
        }
        book.entry(name).or_default().push(BookStart {
            starts: row.cell(starts).into(),
            hash: hash.map_or("", |hash| row.cell(hash)).to_ascii_lowercase(),
            place: Some(source.place(row.span)),
        });
    }
    Ok(book)
}
