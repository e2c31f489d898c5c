//! The `learned` evaluation: a linear function or a small network over [`features`].

use serde::{Deserialize, Serialize};

use super::features::{self, Features};
use crate::game::Player;
use crate::grid::board::{S16, Size};
use crate::grid::field::Field;
use crate::grid::kernel::{Kernel, Plane, Simd, Vector};
use crate::learn::{Block, Network, Packed};

/// What a value model's file says of its network.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct About {
    pub features: Vec<String>,
    /// Whether the chamber features are measured.
    pub chambers: bool,
    /// Whether it was trained where players take turns. It then values positions for the player
    /// to move.
    pub turns: bool,
    /// Whether the value is the tanh of the output, as opposed to the output cut off at ±1.
    pub tanh: bool,
}

pub struct Learned {
    pub about: About,
    first: Packed,
    first_bias: Vec<Block>,
    /// The output's weights and bias, if the first layer is a hidden one.
    last: Option<(Vec<Block>, f32)>,
}

impl About {
    /// Whose features describe `field` when it is valued for `player`.
    #[inline]
    pub fn viewpoint<S: Size>(&self, field: &Field<S>, player: Player) -> Player {
        if self.turns { field.status.to_move } else { player }
    }

    #[inline(always)]
    pub fn measure<S: Size>(&self, simd: Simd, field: &Field<S>, viewpoint: Player) -> Features {
        features::measure(simd, field, viewpoint, self.turns, self.chambers)
    }

    /// From −1 to 1.
    pub fn value(&self, output: f32) -> f32 {
        if self.tanh { libm::tanhf(output) } else { output.clamp(-1.0, 1.0) }
    }
}

impl Learned {
    /// `None` if the network is not of a value model's shape.
    pub fn new(network: &Network, about: About) -> Option<Self> {
        let (first, last) = match (&network.branches[..], &network.trunk[..]) {
            ([], [only]) => (only, None),
            ([], [first, last]) => (first, Some((Block::pack(&last.weights), last.bias[0]))),
            _ => return None,
        };
        let known = features::NAMES.get(..first.inputs()).is_some_and(|names| about.features == names);
        known.then(|| Self {
            about,
            first: Packed::new(first, 0..first.inputs()),
            first_bias: Block::pack(&first.bias),
            last,
        })
    }

    /// The network's output for `player`. Search uses it as it is, since it keeps rising where the
    /// value levels off.
    pub fn output<S: Size>(&self, simd: Simd, field: &Field<S>, player: Player) -> f32 {
        let viewpoint = self.about.viewpoint(field, player);
        let output = self.apply(simd, &self.about.measure(simd, field, viewpoint));
        if viewpoint == player { output } else { -output }
    }

    #[inline]
    pub fn apply(&self, simd: Simd, features: &Features) -> f32 {
        simd.run(Inference(self, features))
    }
}

struct Inference<'a>(&'a Learned, &'a Features);

impl Kernel<S16> for Inference<'_> {
    type Output = f32;

    #[inline(always)]
    fn run<One: Plane<S16>, Many: Vector<S16>>(self) -> f32 {
        let Self(Learned { first, first_bias, last, .. }, features) = self;
        let Some((weights, bias)) = last else { return first.apply(0, first_bias[0], features.as_chunks().0).0[0] };
        let mut products = Block::default();
        for (block, (&start, &weights)) in first_bias.iter().zip(weights).enumerate() {
            products = products.plus(first.apply(block, start, features.as_chunks().0).relu().times(weights));
        }
        products.sum() + bias
    }
}
