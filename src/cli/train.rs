//! `lab train`: trains a model and draws its learning curve.

use std::path::PathBuf;

use super::Exit;
use crate::base::cancel;
use crate::base::error::Result;
use crate::cli::Threads;
use crate::spec::Spec;
use crate::train::{self, MODEL_FILE, TrainingOutput};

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

pub fn execute(args: Args) -> Result<Exit> {
    let (lab, spec) = (args.threads.lab(), Spec::open(&args.spec)?.set_from_text(&args.settings)?);
    let folder = super::run::folder(args.out, &spec);
    cancel::on_interrupt();
    let output = TrainingOutput { folder: &folder, fresh: args.fresh, events: &*lab.events };
    if let Some(last) = lab.install(|| train::train(&spec, &lab.registry, &output))?.last() {
        let [rate, low, high] =
            [last.win_rate, last.ci_low, last.ci_high].map(|share| format!("{:.1}%", 100.0 * share));
        say!("After {} iterations it wins {rate} of its test games ({low} to {high}).", last.iteration);
    }
    say!("Model: {}", folder.join(MODEL_FILE).display());
    say!("Learning curve: {}", folder.join("plots/learning_curve.png").display());
    Ok(Exit::Done)
}
