//! `lab merge`: joins shards, and writes the outputs of the whole run.

use std::path::PathBuf;

use super::report::show_written;
use super::{Exit, Threads};
use crate::{MergeOptions, Result};

#[derive(clap::Args)]
pub struct Args {
    /// Shards, or the folder that holds them
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// The folder for the results; it may be the one that holds the shards
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    options: MergeOptions,
    #[command(flatten)]
    threads: Threads,
}

pub fn execute(Args { folders, out, options, threads }: Args) -> Result<Exit> {
    Ok(show_written(&threads.interruptible_lab().merge(&folders, &out, &options)?, &out))
}
