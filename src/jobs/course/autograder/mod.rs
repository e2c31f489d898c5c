//! A zip file for Gradescope: two scripts, the lab, and a rubric with all that it needs.

mod needs;
mod program;
mod spec;

use std::io::Write;
use std::path::Path;

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

pub use self::needs::{Needs, rehearsal};
use super::bot_files::BotFile;
use crate::report::document::listed;
use crate::run::Results;
use crate::{PendingFile, Replaces, Result, paths};

pub const SPEC_FILE: &str = "rubric.toml";
/// The lab dates its entries 1 January 1980, as no archiver does.
pub const REPLACES: Replaces = Replaces::Marked(b"\0\0\0\x21\0");
/// A bot may load such a file only late in a game.
const CODE: [&str; 5] = ["py", "class", "jar", "js", "so"];

#[derive(Default)]
pub struct Package {
    files: Vec<BotFile>,
    /// The opponents whose folder is the course's too, each with its folder in the package.
    beside_rubric: Vec<(String, String)>,
    /// About what could not be taken along.
    pub warnings: Vec<String>,
}

impl Package {
    pub fn add_scripts(&mut self, run_autograder: String) {
        self.add_program("run_autograder", run_autograder);
        self.add_program("setup.sh", include_str!("setup.sh"));
    }

    /// The rubric's folder may hold anything of the course's. An opponent that lies in it keeps only its code, and
    /// the files that it has used in the `rehearsal`.
    pub fn leave_out_unused(&mut self, rehearsal: &Results) {
        for (name, folder) in &self.beside_rubric {
            let bot = rehearsal.plan.configured.iter().filter(|bot| bot.spec.name == *name);
            let used: Vec<_> = bot.flat_map(|bot| rehearsal.files_of(bot)).map(|(file, _)| file).collect();
            let is_needed = |file: &Path| {
                used.iter().any(|used| file == Path::new(used))
                    || CODE.iter().any(|it| file.extension() == Some(it.as_ref()))
            };
            let unused =
                self.files.extract_if(.., |file| file.path.strip_prefix(folder).is_ok_and(|it| !is_needed(it)));
            let unused =
                listed(unused.filter_map(|file| Some(file.path.strip_prefix(folder).ok()?.display().to_string())));
            if !unused.is_empty() {
                self.warnings.push(format!(
                    "{name} lies beside the rubric, so what it did not use in a few games is left out: {unused}. If it \
                     needs more, give it a folder of its own"
                ));
            }
        }
    }

    fn add_program(&mut self, path: &str, bytes: impl Into<Vec<u8>>) {
        self.files.push(BotFile { is_executable: true, ..BotFile::new(path, bytes) });
    }

    pub fn unpack(&self, folder: &Path) -> Result<()> {
        self.files.iter().try_for_each(|file| file.write_below(folder))
    }

    pub fn zip(&self, out: &mut PendingFile) -> std::io::Result<()> {
        let mut archive = ZipWriter::new(out);
        let options =
            SimpleFileOptions::default().compression_method(CompressionMethod::Deflated).compression_level(Some(1));
        for file in &self.files {
            let name = file.path.iter().map(paths::spell).collect::<Vec<_>>().join("/");
            archive.start_file(name, options.unix_permissions(if file.is_executable { 0o755 } else { 0o644 }))?;
            archive.write_all(&file.bytes)?;
        }
        Ok(archive.finish().map(drop)?)
    }
}
