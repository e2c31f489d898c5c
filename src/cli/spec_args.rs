//! The arguments of every command that reads a spec.

use std::path::{Path, PathBuf};

use super::Threads;
use crate::{Lab, Result, Spec};

#[derive(clap::Args)]
pub struct SpecArgs {
    /// The spec, a TOML file
    pub spec: PathBuf,
    /// The folder for the results [default: results/<spec name>]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Change a key of the spec, such as games=200 or mine.depth=6
    #[arg(long = "set", value_name = "KEY=VALUE")]
    pub settings: Vec<String>,
}

impl SpecArgs {
    /// The spec with its changes, and the folder for its results.
    pub fn open(&self) -> Result<(Spec, PathBuf)> {
        let spec = Spec::open(&self.spec)?.set_from_text(&self.settings)?;
        let folder = results_folder(&spec, self.out.clone());
        Ok((spec, folder))
    }
}

/// Those of a job that takes a spec, a folder and options of its own.
#[derive(clap::Args)]
pub struct JobArgs<O: clap::Args> {
    #[command(flatten)]
    spec: SpecArgs,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    options: O,
}

impl<O: clap::Args> JobArgs<O> {
    /// The spec is read first, so that Ctrl-C still ends a wait for a pipe.
    pub fn open(self) -> Result<(Lab, Spec, PathBuf, O)> {
        let (spec, folder) = self.spec.open()?;
        Ok((self.threads.interruptible_lab(), spec, folder, self.options))
    }
}

pub fn results_folder(spec: &Spec, out: Option<PathBuf>) -> PathBuf {
    out.unwrap_or_else(|| Path::new("results").join(&spec.name))
}
