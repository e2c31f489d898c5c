//! `lab merge`: joins shards, and writes the outputs of the whole run.

use std::path::{Path, PathBuf};

use super::report::show_written;
use super::{Exit, Threads};
use crate::lab::MergeOptions;
use crate::{Result, cancel};

#[derive(clap::Args)]
pub struct Args {
    /// Shards, or the folder that holds them
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// The folder for the results; it may be the one that holds the shards
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Merge even if shards are missing or unfinished, and mark the outputs as partial
    #[arg(long)]
    partial: bool,
    /// Discard the games that earlier merges or runs left in the folder
    #[arg(long)]
    fresh: bool,
    #[command(flatten)]
    threads: Threads,
}

pub fn execute(args: Args) -> Result<Exit> {
    cancel::on_interrupt();
    let folders: Vec<PathBuf> = args.folders.iter().flat_map(|folder| expand(folder)).collect();
    let options = MergeOptions { partial: args.partial, fresh: args.fresh };
    Ok(show_written(&args.threads.lab().merge(&folders, &args.out, &options)?, &args.out))
}

/// Windows' shells leave patterns to the program.
fn expand(folder: &Path) -> Vec<PathBuf> {
    let pattern = folder.to_str().filter(|_| !folder.exists()).and_then(|text| glob::glob(text).ok());
    Some(pattern.into_iter().flatten().flatten().collect::<Vec<_>>())
        .filter(|found| !found.is_empty())
        .unwrap_or(vec![folder.into()])
}
