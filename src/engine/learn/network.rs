//! A multi-layer perceptron with separate input branches, and its gradient.

use serde::{Deserialize, Serialize};

use crate::Rng;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dense {
    /// A row of one weight per output, for each input.
    pub weights: Vec<f32>,
    pub bias: Vec<f32>,
}

impl Dense {
    pub fn inputs(&self) -> usize {
        self.weights.len() / self.bias.len()
    }

    pub fn outputs(&self) -> usize {
        self.bias.len()
    }

    pub fn rows(&self) -> impl Iterator<Item = &[f32]> {
        self.weights.chunks_exact(self.outputs())
    }

    /// He initialisation, scaled by `gain`.
    fn random(inputs: usize, outputs: usize, gain: f64, rng: &mut Rng) -> Self {
        let spread = gain * libm::sqrt(2.0 / inputs as f64);
        Self {
            weights: (0..inputs * outputs).map(|_| (spread * rng.normal()) as f32).collect(),
            bias: vec![0.0; outputs],
        }
    }

    fn forward(&self, input: &[f32], output: &mut [f32], relu: bool) {
        output.copy_from_slice(&self.bias);
        for (&value, row) in input.iter().zip(self.rows()).filter(|(value, _)| **value != 0.0) {
            output.iter_mut().zip(row).for_each(|(sum, weight)| *sum += value * weight);
        }
        if relu {
            output.iter_mut().for_each(|sum| *sum = sum.max(0.0));
        }
    }

    /// Adds this layer's gradient to `gradient`, and writes its inputs' slopes if they are wanted.
    /// An input at zero is a closed ReLU or an absent feature, and has no slope.
    fn backward(&self, input: &[f32], slopes: &[f32], gradient: &mut Self, input_slopes: Option<&mut [f32]>) {
        gradient.bias.iter_mut().zip(slopes).for_each(|(sum, slope)| *sum += slope);
        for (&value, row) in input.iter().zip(gradient.weights.chunks_exact_mut(slopes.len())) {
            if value != 0.0 {
                row.iter_mut().zip(slopes).for_each(|(sum, slope)| *sum += value * slope);
            }
        }
        for ((slot, &value), row) in input_slopes.into_iter().flatten().zip(input).zip(self.rows()) {
            *slot = if value > 0.0 { row.iter().zip(slopes).map(|(weight, slope)| weight * slope).sum() } else { 0.0 };
        }
    }
}

/// Each branch takes its own part of the input through its ReLU layers. The trunk takes all their
/// outputs, or the input itself if there is no branch, and ends in one linear output.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Network {
    pub branches: Vec<Vec<Dense>>,
    pub trunk: Vec<Dense>,
}

/// The input of each layer in the last forward pass: those of the branches, then the trunk's.
#[derive(Default)]
pub struct Activations {
    inputs: Vec<Vec<f32>>,
}

impl Network {
    /// `branches` are the widths of each, the input's first, and `trunk` its hidden widths.
    /// The last layer starts at zero, and so does every output.
    pub fn new(inputs: usize, branches: &[Vec<usize>], trunk: &[usize], rng: &mut Rng) -> Self {
        let mut stack = |widths: &[usize]| -> Vec<Dense> {
            widths.windows(2).map(|pair| Dense::random(pair[0], pair[1], 1.0, rng)).collect()
        };
        let joined =
            if branches.is_empty() { inputs } else { branches.iter().filter_map(|widths| widths.last()).sum() };
        let widths = [&[joined], trunk].concat();
        let mut network =
            Self { branches: branches.iter().map(|widths| stack(widths)).collect(), trunk: stack(&widths) };
        network.trunk.push(Dense::random(widths[trunk.len()], 1, 0.0, rng));
        network
    }

    pub fn layers(&self) -> impl Iterator<Item = &Dense> {
        self.branches.iter().flatten().chain(&self.trunk)
    }

    pub fn parameters(&self) -> impl Iterator<Item = &f32> {
        self.layers().flat_map(|layer| layer.weights.iter().chain(&layer.bias))
    }

    pub fn parameters_mut(&mut self) -> impl Iterator<Item = &mut f32> {
        let layers = self.branches.iter_mut().flatten().chain(&mut self.trunk);
        layers.flat_map(|layer| layer.weights.iter_mut().chain(&mut layer.bias))
    }

    /// The same shape, all zero: a gradient to add to.
    pub fn zeroed(&self) -> Self {
        let mut zeroed = self.clone();
        zeroed.parameters_mut().for_each(|parameter| *parameter = 0.0);
        zeroed
    }

    /// Whether each layer takes what the one before it gives.
    pub fn is_consistent(&self) -> bool {
        let chained = |layers: &Vec<Dense>| {
            !layers.is_empty() && layers.windows(2).all(|pair| pair[0].outputs() == pair[1].inputs())
        };
        let joined: usize = self.branches.iter().filter_map(|layers| layers.last()).map(Dense::outputs).sum();
        self.branches.iter().chain([&self.trunk]).all(chained)
            && (self.branches.is_empty() || joined == self.trunk[0].inputs())
            && self.trunk.last().is_some_and(|last| last.outputs() == 1)
    }

    pub fn forward(&self, mut input: &[f32], activations: &mut Activations) -> f32 {
        if activations.inputs.is_empty() {
            activations.inputs = self.layers().map(|layer| vec![0.0; layer.inputs()]).chain([vec![0.0]]).collect();
        }
        let (mut stages, trunk) = activations.inputs.split_at_mut(self.branches.iter().map(Vec::len).sum());
        let mut joined = &mut trunk[0][..];
        for layers in &self.branches {
            let own = stages.split_off_mut(..layers.len()).expect("the activations have this shape");
            own[0].copy_from_slice(input.split_off(..layers[0].inputs()).expect("the input has this length"));
            let width = layers[layers.len() - 1].outputs();
            run(layers, own, joined.split_off_mut(..width).expect("the network is consistent"), true);
        }
        joined.copy_from_slice(input);
        let (output, stages) = trunk.split_last_mut().expect("the activations end in the output");
        run(&self.trunk, stages, output, false);
        output[0]
    }

    /// Adds `slope` times the gradient of the last [`Self::forward`] to `gradient`.
    pub fn backward(&self, activations: &Activations, slope: f32, gradient: &mut Self) {
        let (mut stages, trunk) = activations.inputs.split_at(self.branches.iter().map(Vec::len).sum());
        let joined = backpropagate(&self.trunk, trunk, vec![slope], &mut gradient.trunk, !self.branches.is_empty());
        let mut joined = &joined[..];
        for (layers, gradient) in self.branches.iter().zip(&mut gradient.branches) {
            let own = stages.split_off(..layers.len()).expect("the activations have this shape");
            let slopes = joined.split_off(..layers[layers.len() - 1].outputs()).expect("the network is consistent");
            backpropagate(layers, own, slopes.to_vec(), gradient, false);
        }
    }
}

fn run(layers: &[Dense], stages: &mut [Vec<f32>], output: &mut [f32], relu_last: bool) {
    for (index, layer) in layers.iter().enumerate() {
        match &mut stages[index..] {
            [input, next, ..] => layer.forward(input, next, true),
            last => layer.forward(&last[0], output, relu_last),
        }
    }
}

/// Backpropagates through `layers`, and returns the slopes of their input if `to_input`.
fn backpropagate(
    layers: &[Dense],
    stages: &[Vec<f32>],
    mut slopes: Vec<f32>,
    gradient: &mut [Dense],
    to_input: bool,
) -> Vec<f32> {
    for (index, layer) in layers.iter().enumerate().rev() {
        let mut before = (index > 0 || to_input).then(|| vec![0.0; layer.inputs()]);
        layer.backward(&stages[index], &slopes, &mut gradient[index], before.as_deref_mut());
        slopes = before.unwrap_or_default();
    }
    slopes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gradient_equals_finite_differences() {
        const STEP: f32 = 1.0 / 512.0;
        let shapes: [(&[Vec<usize>], &[usize]); 4] = [
            (&[vec![5, 4, 3], vec![2, 3], vec![2, 2]], &[4]),
            (&[vec![7, 4], vec![2, 3]], &[]),
            (&[], &[5]),
            (&[], &[]),
        ];
        let (mut compared, mut kinks) = (0, 0);
        for (seed, (branches, trunk)) in (0..40).zip(shapes.iter().cycle()) {
            let mut rng = Rng::seeded(seed);
            let mut network = Network::new(9, branches, trunk, &mut rng);
            network.parameters_mut().for_each(|parameter| *parameter = rng.normal() as f32 * 0.6);
            let input: Vec<f32> = (0..9).map(|_| rng.normal() as f32).collect();
            let (mut activations, mut gradient) = (Activations::default(), network.zeroed());
            let centre = network.forward(&input, &mut activations);
            network.backward(&activations, 1.0, &mut gradient);
            for (index, &slope) in gradient.parameters().enumerate() {
                let [below, above] = [-STEP, STEP].map(|step| {
                    let mut moved = network.clone();
                    *moved.parameters_mut().nth(index).unwrap() += step;
                    (moved.forward(&input, &mut activations) - centre) / step
                });
                // Where a ReLU opens within the step, the two sides have different slopes.
                if (above - below).abs() > 2e-3 {
                    kinks += 1;
                } else {
                    assert!((slope - above).abs() < 4e-3, "seed {seed}, parameter {index}: {slope} against {above}");
                    compared += usize::from(slope != 0.0);
                }
            }
        }
        assert!(compared > 800 && kinks < 20, "{compared} compared, {kinks} skipped");
    }
}
