//! The Adam optimiser.

use super::Network;

const MEAN_DECAY: f32 = 0.9;
const SQUARE_DECAY: f32 = 0.999;
const EPSILON: f32 = 1e-8;

pub struct Adam {
    pub rate: f32,
    /// The running mean and mean square of each parameter's gradient.
    moments: Vec<(f32, f32)>,
    /// The share of each running mean that is still its starting zero.
    unfilled: (f32, f32),
}

impl Adam {
    pub fn new(network: &Network, rate: f32) -> Self {
        Self { rate, moments: vec![(0.0, 0.0); network.parameters().count()], unfilled: (1.0, 1.0) }
    }

    /// Takes one step down `gradient`, and sets that back to zero.
    pub fn step(&mut self, network: &mut Network, gradient: &mut Network) {
        self.unfilled = (self.unfilled.0 * MEAN_DECAY, self.unfilled.1 * SQUARE_DECAY);
        let slopes = gradient.parameters_mut().map(std::mem::take);
        for ((parameter, slope), (mean, square)) in network.parameters_mut().zip(slopes).zip(&mut self.moments) {
            *mean = flushed(MEAN_DECAY * *mean + (1.0 - MEAN_DECAY) * slope);
            *square = flushed(SQUARE_DECAY * *square + (1.0 - SQUARE_DECAY) * slope * slope);
            *parameter -=
                self.rate * *mean / (1.0 - self.unfilled.0) / ((*square / (1.0 - self.unfilled.1)).sqrt() + EPSILON);
        }
    }
}

/// A moment that decays for long would become subnormal, which CPUs handle very slowly.
fn flushed(moment: f32) -> f32 {
    if moment.abs() < 1e-30 { 0.0 } else { moment }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Rng;
    use crate::learn::Tape;

    #[test]
    fn it_teaches_a_network_exclusive_or() {
        let cases = [([0.0, 0.0], 0.0), ([0.0, 1.0], 1.0), ([1.0, 0.0], 1.0), ([1.0, 1.0], 0.0)];
        let mut network = Network::new(2, &[], &[16], &mut Rng::seeded(0));
        let (mut adam, mut gradient, mut tape) = (Adam::new(&network, 0.02), network.zeroed(), Tape::default());
        for _ in 0..500 {
            for (input, target) in cases {
                let error = network.forward(&input, &mut tape) - target;
                network.backward(&tape, error, &mut gradient);
            }
            adam.step(&mut network, &mut gradient);
        }
        assert!(cases.iter().all(|(input, target)| (network.forward(input, &mut tape) - target).abs() < 0.01));
    }
}
