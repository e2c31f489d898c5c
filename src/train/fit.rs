//! Fitting a value function to targets.

use super::targets::Sample;
use crate::catalog::Param;
use crate::error::Result;
use crate::grid::eval::features;
use crate::interrupt;
use crate::learn::{Adam, LeastSquares, Network, Tape};
use crate::params::Params;
use crate::random::Rng;

pub fn keys() -> Vec<Param> {
    vec![
        Param::choice("by", &["adam", "least_squares"], "Adam on a network, or least squares on the features")
            .or("adam"),
        Param::float("lambda", 0.0..=1.0, "0 is TD(0) and 1 is Monte Carlo").or(0.9),
        Param::int("epochs", 1..=10_000, "adam: passes over each iteration's positions").or(2),
        Param::int("batch", 1..=100_000, "adam: positions in a minibatch").or(256),
        Param::float("rate", 0.0..=1.0, "adam: the learning rate, which falls to zero in each iteration").or(0.005),
        Param::float("ridge", 1e-9..=1e3, "least_squares: the penalty on squared weights").or(1e-4),
    ]
}

pub fn by_adam(fit: &Params) -> bool {
    fit.text("by") == "adam"
}

/// Fits `network`, and returns the mean squared error of the last pass.
pub fn fit(network: &mut Network, samples: &[Sample], fit: &Params, rng: &mut Rng) -> Result<f64> {
    let squares = if by_adam(fit) { descend(network, samples, fit, rng)? } else { solve(network, samples, fit) };
    check_finite(network, fit)?;
    Ok(squares / samples.len().max(1) as f64)
}

pub fn check_finite(network: &Network, fit: &Params) -> Result<()> {
    if network.parameters().all(|parameter| parameter.is_finite()) {
        return Ok(());
    }
    Err(fit.error("rate", "the network's weights grew without bound").remedy("lower the rate"))
}

fn solve(network: &mut Network, samples: &[Sample], fit: &Params) -> f64 {
    let mut equations = LeastSquares::new(features::NAMES.len());
    samples.iter().for_each(|sample| equations.add(&sample.features, sample.target));
    *network = equations.solve(fit.float("ridge"));
    let mut tape = Tape::default();
    let errors = samples.iter().map(|sample| f64::from(network.forward(&sample.features, &mut tape) - sample.target));
    errors.map(|error| error * error).sum()
}

/// The loss is cross-entropy. Its slope is the plain error, which unlike that of squared error does
/// not vanish where the network is sure and wrong.
fn descend(network: &mut Network, samples: &[Sample], fit: &Params, rng: &mut Rng) -> Result<f64> {
    let (epochs, batch, rate) = (fit.count("epochs"), fit.count("batch"), fit.float("rate") as f32);
    let (mut adam, mut gradient, mut tape) = (Adam::new(network, rate), network.zeroed(), Tape::default());
    let mut order: Vec<&Sample> = samples.iter().collect();
    let steps = epochs * samples.len().div_ceil(batch);
    let (mut steps_left, mut squares) = (steps, 0.0);
    for _ in 0..epochs {
        rng.shuffle(&mut order);
        squares = 0.0;
        for minibatch in order.chunks(batch) {
            interrupt::check()?;
            for sample in minibatch {
                let error = libm::tanhf(network.forward(&sample.features, &mut tape)) - sample.target;
                network.backward(&tape, error / batch as f32, &mut gradient);
                squares += f64::from(error * error);
            }
            adam.rate = rate * steps_left as f32 / steps as f32;
            adam.step(network, &mut gradient);
            steps_left -= 1;
        }
    }
    Ok(squares)
}
