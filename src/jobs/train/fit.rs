//! Fitting a value function to targets.

use rayon::prelude::*;

use super::targets::{GameSamples, examples};
use crate::engine::learn::{Activations, Adam, LeastSquares, Network};
use crate::games::lightcycle::eval::model::AboutValue;
use crate::games::lightcycle::eval::{Learned, features};
use crate::{Param, Params, Result, Rng, cancel};

/// How often in each pass the targets are made anew from the values so far. With λ below 1, a
/// game's result travels only a few plies towards its start each time.
const TARGET_UPDATES: usize = 6;

pub fn keys() -> Vec<Param> {
    vec![
        Param::choice("by", &["adam", "least_squares"], "Adam on a network, or least squares on the features")
            .or("adam"),
        Param::float("lambda", 0.0..=1.0, "0 is TD(0) and 1 is Monte Carlo").or(0.9),
        Param::int("epochs", 1..=10_000, "Passes over each iteration's positions").or(2),
        Param::int("batch", 1..=100_000, "adam: positions in a minibatch").or(256),
        Param::float("rate", 0.0..=1.0, "adam: the learning rate, which falls to zero in each iteration").or(0.005),
        Param::float("ridge", 1e-9..=1e3, "least_squares: the penalty on squared weights").or(1e-4),
    ]
}

pub fn by_adam(fit: &Params) -> bool {
    fit.text("by") == "adam"
}

pub fn check_finite(network: &Network, fit: &Params) -> Result<()> {
    if network.parameters().all(|parameter| parameter.is_finite()) {
        return Ok(());
    }
    Err(fit.error("rate", "the network's weights grew without bound").remedy("lower the rate"))
}

pub struct Fitting<'a> {
    pub network: &'a mut Network,
    pub about: &'a AboutValue,
    pub games: &'a mut [GameSamples],
    pub fit: &'a Params,
}

impl Fitting<'_> {
    /// Fits the network, and returns the mean squared error of the last pass.
    pub fn run(mut self, rng: &mut Rng) -> Result<f64> {
        let squares = if by_adam(self.fit) { self.descend(rng)? } else { self.solve()? };
        check_finite(self.network, self.fit)?;
        Ok(squares / examples(self.games).count().max(1) as f64)
    }

    fn set_targets(&mut self) -> Result<()> {
        let model = Learned::new(self.network, self.about.clone()).expect("the network was made for these features");
        self.games.par_iter_mut().for_each(|game| game.set_targets(&model, self.fit.float("lambda") as f32));
        cancel::check()
    }

    fn solve(&mut self) -> Result<f64> {
        for _ in 0..self.fit.count("epochs") {
            self.set_targets()?;
            let mut equations = LeastSquares::new(features::NAMES.len());
            examples(self.games).for_each(|(features, target)| equations.add(features, target));
            *self.network = equations.solve(self.fit.float("ridge"));
        }
        let mut activations = Activations::default();
        let errors = examples(self.games)
            .map(|(features, target)| f64::from(self.network.forward(features, &mut activations) - target));
        Ok(errors.map(|error| error * error).sum())
    }

    /// The loss is cross-entropy. Its slope is the plain error, which unlike that of squared error does
    /// not vanish where the network is sure and wrong.
    fn descend(&mut self, rng: &mut Rng) -> Result<f64> {
        let (epochs, batch, rate) = (self.fit.count("epochs"), self.fit.count("batch"), self.fit.float("rate") as f32);
        let (mut adam, mut gradient, mut activations) =
            (Adam::new(self.network, rate), self.network.zeroed(), Activations::default());
        let mut order: Vec<usize> = (0..examples(self.games).count()).collect();
        let batches = order.len().div_ceil(batch);
        let (mut steps_left, mut squares) = (epochs * batches, 0.0);
        for _ in 0..epochs {
            rng.shuffle(&mut order);
            squares = 0.0;
            for part in order.chunks(batch * batches.div_ceil(TARGET_UPDATES).max(1)) {
                self.set_targets()?;
                let examples: Vec<_> = examples(self.games).collect();
                for minibatch in part.chunks(batch) {
                    cancel::check()?;
                    for (features, target) in minibatch.iter().map(|&index| examples[index]) {
                        let error = libm::tanhf(self.network.forward(features, &mut activations)) - target;
                        self.network.backward(&activations, error / batch as f32, &mut gradient);
                        squares += f64::from(error * error);
                    }
                    adam.rate = rate * steps_left as f32 / (epochs * batches) as f32;
                    adam.step(self.network, &mut gradient);
                    steps_left -= 1;
                }
            }
        }
        Ok(squares)
    }
}
