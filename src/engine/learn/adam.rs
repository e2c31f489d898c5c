//! The Adam optimiser.

use super::Network;

const MEAN_DECAY: f32 = 0.9;
const SQUARE_DECAY: f32 = 0.999;
const EPSILON: f32 = 1e-8;

pub struct Adam {
    pub rate: f32,
    /// The running mean and mean square of each parameter's gradient.
    moments: Vec<(f32, f32)>,
    /// The weight that the initial zero still has in each running mean.
    bias_corrections: (f32, f32),
}

impl Adam {
    pub fn new(network: &Network, rate: f32) -> Self {
        Self { rate, moments: vec![(0.0, 0.0); network.parameters().count()], bias_corrections: (1.0, 1.0) }
    }

    /// Takes one step down `gradient`, and sets that back to zero.
    pub fn step(&mut self, network: &mut Network, gradient: &mut Network) {
        self.bias_corrections = (self.bias_corrections.0 * MEAN_DECAY, self.bias_corrections.1 * SQUARE_DECAY);
        let slopes = gradient.parameters_mut().map(std::mem::take);
        for ((parameter, slope), (mean, square)) in network.parameters_mut().zip(slopes).zip(&mut self.moments) {
            *mean = flushed(MEAN_DECAY * *mean + (1.0 - MEAN_DECAY) * slope);
            *square = flushed(SQUARE_DECAY * *square + (1.0 - SQUARE_DECAY) * slope * slope);
            *parameter -= self.rate * *mean
                / (1.0 - self.bias_corrections.0)
                / ((*square / (1.0 - self.bias_corrections.1)).sqrt() + EPSILON);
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
    use crate::Rng;
    use crate::engine::learn::Activations;

    #[test]
    fn it_teaches_a_network_exclusive_or() {
        let cases = [([0.0, 0.0], 0.0), ([0.0, 1.0], 1.0), ([1.0, 0.0], 1.0), ([1.0, 1.0], 0.0)];
        let mut network = Network::new(2, &[], &[16], &mut Rng::seeded(0));
        let (mut adam, mut gradient, mut activations) =
            (Adam::new(&network, 0.02), network.zeroed(), Activations::default());
        for _ in 0..500 {
            for (input, target) in cases {
                let error = network.forward(&input, &mut activations) - target;
                network.backward(&activations, error, &mut gradient);
            }
            adam.step(&mut network, &mut gradient);
        }
        assert!(cases.iter().all(|(input, target)| (network.forward(input, &mut activations) - target).abs() < 0.01));
    }
}
