//! `lab train`: trains a model and draws its learning curve.

use super::{Exit, JobArgs};
use crate::jobs::train::MODEL_FILE;
use crate::{Result, TrainOptions};

pub fn execute(args: JobArgs<TrainOptions>) -> Result<Exit> {
    let (lab, spec, folder, options) = args.open()?;
    if let Some(last) = lab.train(spec, &folder, &options)?.last() {
        let [rate, low, high] =
            [last.win_rate, last.ci_low, last.ci_high].map(|share| format!("{:.1}%", 100.0 * share));
        say!("After {} iterations it wins {rate} of its test games ({low} to {high}).", last.iteration);
    }
    say!("Model: {}", folder.join(MODEL_FILE).display());
    say!("Learning curve: {}", folder.join("plots/learning_curve.png").display());
    Ok(Exit::Done)
}
