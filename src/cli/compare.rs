//! `lab compare`: one report over several runs.

use std::path::PathBuf;

use super::Exit;
use super::report::show_written;
use super::threads::Threads;
use crate::{CompareOptions, Result};

#[derive(clap::Args)]
pub struct Args {
    /// The folders of the runs. Each later one is compared with the first
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// The folder for the report
    #[arg(long, value_name = "DIR", default_value = "results/comparison")]
    out: PathBuf,
    #[command(flatten)]
    options: CompareOptions,
    #[command(flatten)]
    threads: Threads,
}

pub fn execute(Args { folders, out, options, threads }: Args) -> Result<Exit> {
    Ok(show_written(&threads.lab().compare(&folders, &out, &options)?, &out))
}
