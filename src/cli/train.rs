//! `lab train`: trains a model and draws its learning curve.

use std::path::{Path, PathBuf};

use super::run::Threads;
use super::{Exit, console};
use crate::base::cancel;
use crate::base::error::Result;
use crate::spec::{self, Table};
use crate::train::{self, Desk, MODEL_FILE, Point};

#[derive(clap::Args)]
pub struct Args {
    /// The training, a TOML file
    spec: PathBuf,
    /// The folder for the model and its learning curve [default: results/<spec name>]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    threads: Threads,
    /// Change a key of the spec, such as iterations=20 or network.hidden=64
    #[arg(long = "set", value_name = "KEY=VALUE")]
    settings: Vec<String>,
    /// Discard the checkpoint that an earlier training left in the folder
    #[arg(long)]
    fresh: bool,
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

pub fn execute(args: Args) -> Result<Exit> {
    let (mut table, base) = Table::open(&args.spec)?;
    args.settings.iter().try_for_each(|setting| table.set(setting))?;
    let folder = args.out.unwrap_or_else(|| Path::new("results").join(spec::experiment_name(&args.spec)));
    cancel::on_interrupt();
    args.threads.run(|| {
        let bar = console::progress(0, "iterations");
        let report = |point: &Point, iterations: usize| {
            bar.set_length(iterations as u64);
            bar.set_position(point.iteration as u64);
            bar.set_message(format!("(winning {})", percent(point.win_rate)));
        };
        let curve = train::train(table, &base, &Desk { folder: &folder, fresh: args.fresh, report: &report });
        bar.finish_and_clear();
        if let Some(last) = curve?.last() {
            let [rate, low, high] = [last.win_rate, last.ci_low, last.ci_high].map(percent);
            say!("After {} iterations it wins {rate} of its test games ({low} to {high}).", last.iteration);
        }
        say!("Model: {}", folder.join(MODEL_FILE).display());
        say!("Learning curve: {}", folder.join("plots/learning_curve.png").display());
        Ok(Exit::Done)
    })
}
