//! Linear least squares by the normal equations.

use super::{Dense, Network};

pub struct LeastSquares {
    /// XᵀX with Xᵀy as a last column, where X has a last column of ones.
    rows: Vec<Vec<f64>>,
    samples: usize,
}

impl LeastSquares {
    pub fn new(inputs: usize) -> Self {
        Self { rows: vec![vec![0.0; inputs + 2]; inputs + 1], samples: 0 }
    }

    pub fn add(&mut self, input: &[f32], target: f32) {
        let extended = || input.iter().copied().chain([1.0, target]).map(f64::from);
        for (row, factor) in self.rows.iter_mut().zip(extended()) {
            row.iter_mut().zip(extended()).for_each(|(sum, value)| *sum += factor * value);
        }
        self.samples += 1;
    }

    /// The best linear network. A positive `ridge` settles inputs that never vary or that repeat
    /// others, and keeps the matrix positive definite, so that no pivoting is needed.
    pub fn solve(mut self, ridge: f64) -> Network {
        let size = self.rows.len();
        (0..size).for_each(|index| self.rows[index][index] += ridge * self.samples.max(1) as f64);
        for index in 0..size {
            let pivot: Vec<f64> = self.rows[index].iter().map(|value| value / self.rows[index][index]).collect();
            for row in &mut self.rows {
                let factor = row[index];
                row.iter_mut().zip(&pivot).for_each(|(value, pivot)| *value -= factor * pivot);
            }
            self.rows[index] = pivot;
        }
        let mut weights: Vec<f32> = self.rows.iter().map(|row| row[size] as f32).collect();
        let bias = weights.split_off(size - 1);
        Network { branches: Vec::new(), trunk: vec![Dense { weights, bias }] }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_recovers_a_plane_and_ignores_an_input_that_is_always_zero() {
        let mut fit = LeastSquares::new(3);
        for (x, y) in [(0.0, 1.0), (1.0, 3.0), (2.0, -1.0), (5.0, 2.0)] {
            fit.add(&[x, 0.0, y], 2.0 * x - 3.0 * y + 0.5);
        }
        let network = fit.solve(1e-9);
        assert!(network.parameters().zip([2.0, 0.0, -3.0, 0.5]).all(|(found, wanted)| (found - wanted).abs() < 1e-5));
    }
}
