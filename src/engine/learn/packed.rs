//! Layers laid out for use inside a search: in blocks that compile to whole registers.

use std::ops::Range;

use super::Dense;

pub const LANES: usize = 16;
/// Sums kept apart, since one alone would wait for each addition to finish.
const CHAINS: usize = 4;

#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub struct Block(pub [f32; LANES]);

impl Block {
    /// `values` in blocks, the last one filled up with zeros.
    pub fn pack(values: &[f32]) -> Vec<Self> {
        values.chunks(LANES).map(|chunk| Self(std::array::from_fn(|lane| *chunk.get(lane).unwrap_or(&0.0)))).collect()
    }

    /// All values of `blocks`, as [`Packed::apply`] takes them.
    #[inline(always)]
    pub fn fours(blocks: &[Self]) -> &[[f32; CHAINS]] {
        // SAFETY: a block is exactly `LANES` floats, with no padding and a stricter alignment.
        unsafe { std::slice::from_raw_parts(blocks.as_ptr().cast(), blocks.len() * (LANES / CHAINS)) }
    }

    #[inline(always)]
    fn zip(mut self, other: Self, combine: impl Fn(f32, f32) -> f32) -> Self {
        for lane in 0..LANES {
            self.0[lane] = combine(self.0[lane], other.0[lane]);
        }
        self
    }

    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        self.zip(other, |a, b| a + b)
    }

    #[inline(always)]
    pub fn times(self, other: Self) -> Self {
        self.zip(other, |a, b| a * b)
    }

    #[inline(always)]
    pub fn relu(self) -> Self {
        self.zip(self, |value, _| if value > 0.0 { value } else { 0.0 })
    }

    #[inline(always)]
    pub fn sum(self) -> f32 {
        let half: [f32; 8] = std::array::from_fn(|lane| self.0[lane] + self.0[lane + 8]);
        let quarter: [f32; 4] = std::array::from_fn(|lane| half[lane] + half[lane + 4]);
        (quarter[0] + quarter[2]) + (quarter[1] + quarter[3])
    }
}

/// The weights from some of a layer's inputs.
#[derive(Clone)]
pub struct Packed {
    /// For each block of outputs, a block of weights for each input.
    blocks: Vec<Vec<[Block; CHAINS]>>,
}

impl Packed {
    pub fn new(layer: &Dense, inputs: Range<usize>) -> Self {
        let rows: Vec<Vec<Block>> = layer.rows().take(inputs.end).skip(inputs.start).map(Block::pack).collect();
        let column = |block: usize| {
            let group = |rows: &[Vec<Block>]| {
                std::array::from_fn(|chain| rows.get(chain).map_or(Block::default(), |row| row[block]))
            };
            rows.chunks(CHAINS).map(group).collect()
        };
        Self { blocks: (0..layer.outputs().div_ceil(LANES)).map(column).collect() }
    }

    /// `start` plus what `input` adds to output block `block`.
    #[inline(always)]
    pub fn apply(&self, block: usize, start: Block, input: &[[f32; CHAINS]]) -> Block {
        let mut sums = [start, Block::default(), Block::default(), Block::default()];
        for (weights, values) in self.blocks[block].iter().zip(input) {
            for chain in 0..CHAINS {
                sums[chain] = sums[chain].plus(weights[chain].times(Block([values[chain]; LANES])));
            }
        }
        sums[0].plus(sums[1]).plus(sums[2].plus(sums[3]))
    }
}

/// A whole layer with its ReLU.
pub struct ReluLayer {
    weights: Packed,
    pub bias: Vec<Block>,
}

impl ReluLayer {
    pub fn new(layer: &Dense) -> Self {
        Self { weights: Packed::new(layer, 0..layer.inputs()), bias: Block::pack(&layer.bias) }
    }

    /// Output block number `block`.
    #[inline(always)]
    pub fn units(&self, block: usize, input: &[[f32; CHAINS]]) -> Block {
        self.weights.apply(block, self.bias[block], input).relu()
    }

    #[inline(always)]
    pub fn run(&self, input: &[[f32; CHAINS]], output: &mut [Block]) {
        for (block, (slot, &bias)) in output.iter_mut().zip(&self.bias).enumerate() {
            *slot = self.weights.apply(block, bias, input).relu();
        }
    }
}
