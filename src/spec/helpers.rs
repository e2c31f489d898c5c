//! Tells the files that bots use from the bots that they lie among.

use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// How much of a file is looked at.
const TEXT_LIMIT: u64 = 1 << 20;

#[derive(Default)]
pub struct Helpers {
    /// The bots' class.
    class: String,
    imported: HashSet<String>,
    /// The parts of each string that could be a path.
    quoted: HashSet<String>,
}

pub fn is_python(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("py"))
}

fn text(path: &Path) -> String {
    let mut bytes = Vec::new();
    if path.is_file() {
        let _ = File::open(path).and_then(|file| file.take(TEXT_LIMIT).read_to_end(&mut bytes));
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

impl Helpers {
    /// Of the Python files among `files`. There are none unless one of those has the `class`.
    pub fn of<'a>(files: impl IntoIterator<Item = &'a Path>, class: &str) -> Self {
        let (mut helpers, mut has_bot) = (Self { class: class.into(), ..Self::default() }, false);
        for text in files.into_iter().filter(|file| is_python(file)).map(text) {
            has_bot |= text.contains(class);
            for line in text.lines().map(str::trim_start) {
                if line.starts_with("import ") || line.starts_with("from ") {
                    helpers.imported.extend(line.split([' ', ',', '.', ';']).map(String::from));
                }
                let strings = line.split(['"', '\'']).skip(1).step_by(2);
                helpers.quoted.extend(strings.flat_map(|string| string.split('/')).map(String::from));
            }
        }
        if has_bot { helpers } else { Self::default() }
    }

    pub fn has_class(path: &Path, class: &str) -> bool {
        text(path).contains(class)
    }

    /// Whether the bots use the file or folder at `path`, and it is no bot itself.
    pub fn contains(&self, path: &Path) -> bool {
        let [name, stem] = [path.file_name(), path.file_stem()].map(|name| name.unwrap_or_default().to_string_lossy());
        if is_python(path) {
            (stem == "__init__" || self.imported.contains(&*stem)) && !Self::has_class(path, &self.class)
        } else {
            self.quoted.contains(&*name) || (path.is_dir() && self.imported.contains(&*name))
        }
    }

    /// Whether `path` is Python that does something other than play.
    pub fn is_other_code(&self, path: &Path) -> bool {
        let text = text(path);
        is_python(path) && !text.trim().is_empty() && !text.contains(&self.class) && !text.contains("def decide")
    }
}
