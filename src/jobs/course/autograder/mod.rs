//! A zip file for Gradescope: two scripts, the lab, and a rubric with all that it needs.

mod program;
mod spec;

use std::io::Write;
use std::path::Path;
use std::time::Duration;

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::bot_files::BotFile;
use crate::spec::Experiment;
use crate::{Error, OutputFile, Replaces, Result, paths};

pub const SPEC_FILE: &str = "rubric.toml";
/// The lab dates its entries 1 January 1980, as no archiver does.
pub const REPLACES: Replaces = Replaces::Marked(b"\0\0\0\x21\0");
const SHORTEST_LIMIT: Duration = Duration::from_secs(20);
/// The shares of the time limit after which play stops, and after which the lab is killed.
const PLAYING: f64 = 0.8;
const RUNNING: f64 = 0.93;

#[derive(Default)]
pub struct Package {
    files: Vec<BotFile>,
    /// About what could not be taken along.
    pub warnings: Vec<String>,
}

impl Package {
    /// Still without the lab.
    pub fn of(experiment: &Experiment, time_limit: Duration) -> Result<Self> {
        if time_limit < SHORTEST_LIMIT {
            return Err(Error::bad_input("the time limit leaves no time to grade").remedy("give at least 20s"));
        }
        let mut package = Self::default();
        package.add_spec(experiment)?;
        let seconds = |share: f64| time_limit.mul_f64(share).as_secs().to_string();
        let run = include_str!("run_autograder")
            .replace("@PLAYING@", &seconds(PLAYING))
            .replace("@RUNNING@", &seconds(RUNNING));
        package.add_program("run_autograder", run);
        package.add_program("setup.sh", include_str!("setup.sh"));
        Ok(package)
    }

    fn add_program(&mut self, path: &str, bytes: impl Into<Vec<u8>>) {
        self.files.push(BotFile { is_executable: true, ..BotFile::new(path, bytes) });
    }

    pub fn unpack(&self, folder: &Path) -> Result<()> {
        self.files.iter().try_for_each(|file| file.write_below(folder))
    }

    pub fn zip(&self, out: OutputFile<'_>) -> Result<()> {
        out.write_with(|file| self.write_zip(file).map_err(|cause| file.error(&cause)))
    }

    fn write_zip(&self, out: &mut crate::PendingFile) -> std::io::Result<()> {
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
