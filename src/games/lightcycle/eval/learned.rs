//! The `learned` evaluation: a linear function or a small network over [`features`].

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};

use super::features::{self, Features};
use crate::engine::Player;
use crate::engine::learn::{Block, LANES, Network, ReluLayer};
use crate::games::lightcycle::board::{S16, Size};
use crate::games::lightcycle::kernel::{Kernel, Plane, Simd, TerritoryCache, Vector};
use crate::games::lightcycle::state::GridState;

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
    hidden: Vec<ReluLayer>,
    /// The output's weights and bias.
    last: (Vec<Block>, f32),
}

impl About {
    /// Whose features describe `grid` when it is valued for `player`.
    #[inline]
    pub fn viewpoint<S: Size>(&self, grid: &GridState<S>, player: Player) -> Player {
        if self.turns { grid.status.to_move } else { player }
    }

    #[inline(always)]
    pub fn measure<S: Size>(&self, simd: Simd, grid: &GridState<S>, viewpoint: Player) -> Features {
        features::measure(None, simd, grid, viewpoint, self.turns, self.chambers)
    }

    /// From −1 to 1.
    pub fn value(&self, output: f32) -> f32 {
        if self.tanh { libm::tanhf(output) } else { output.clamp(-1.0, 1.0) }
    }
}

impl Learned {
    /// The most units of a hidden layer.
    pub const WIDEST: usize = 1024;

    /// `None` if the network is not of a value model's shape.
    pub fn new(network: &Network, about: About) -> Option<Self> {
        let (last, hidden) = network.trunk.split_last().filter(|_| network.branches.is_empty())?;
        let known = features::NAMES.get(..network.trunk[0].inputs()).is_some_and(|names| about.features == names);
        let fits = hidden.len() <= 2 && hidden.iter().all(|layer| layer.outputs() <= Self::WIDEST);
        (known && fits).then(|| Self {
            about,
            hidden: hidden.iter().map(ReluLayer::new).collect(),
            last: (Block::pack(&last.weights), last.bias[0]),
        })
    }

    /// The network's output for `player`. Search uses it as it is, since it keeps rising where the
    /// value levels off. The `cache` serves no other model.
    #[inline]
    pub fn output<S: Size>(
        &self,
        cache: Option<&mut TerritoryCache>,
        simd: Simd,
        grid: &GridState<S>,
        player: Player,
    ) -> f32 {
        let About { turns, chambers, .. } = self.about;
        let viewpoint = self.about.viewpoint(grid, player);
        let output = self.apply(simd, &features::measure(cache, simd, grid, viewpoint, turns, chambers));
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
        let Self(Learned { hidden, last: (weights, bias), .. }, features) = self;
        let mut units = ArrayVec::<Block, { Learned::WIDEST / LANES }>::new();
        let (mut input, mut products) = (features.as_chunks().0, Block::default());
        if let [first, _] = &hidden[..] {
            for block in 0..first.bias.len() {
                units.push(first.units(block, input));
            }
            input = Block::fours(&units);
        }
        for (block, &weights) in weights.iter().enumerate() {
            let values = match hidden.last() {
                Some(layer) => layer.units(block, input),
                None => Block(features.as_chunks().0[block]),
            };
            products = products.plus(values.times(weights));
        }
        products.sum() + bias
    }
}
