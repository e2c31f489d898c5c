//! `lab train`: trains a model and draws its learning curve.

use super::Exit;
use super::SpecArgs;
use crate::cli::Threads;
use crate::jobs::train::{self, MODEL_FILE, TrainingOutput};
use crate::{Result, cancel};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    spec: SpecArgs,
    #[command(flatten)]
    threads: Threads,
    /// Discard the checkpoint that an earlier training left in the folder
    #[arg(long)]
    fresh: bool,
}

pub fn execute(args: Args) -> Result<Exit> {
    let (lab, (spec, folder)) = (args.threads.lab(), args.spec.open()?);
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
