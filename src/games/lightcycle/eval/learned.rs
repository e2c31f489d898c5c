//! The `learned` evaluation: a linear function or a small network over [`features`].

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};

use super::features::{self, Features};
use crate::engine::Player;
use crate::engine::learn::{Block, Dense, LANES, Network, ReluLayer};
use crate::games::lightcycle::board::{S16, Size};
use crate::games::lightcycle::kernel::{Kernel, Plane, Simd, TerritoryCache, Vector};
use crate::games::lightcycle::state::GridState;
use crate::{Error, Result};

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
    /// The same function of the features in the order of [`features::NAMES`], up to the last one that it uses.
    pub fn in_the_labs_order(&self, network: &Network) -> Result<Network> {
        let (first, named) = (&network.trunk[0], self.features.len());
        if !network.branches.is_empty() || first.inputs() != named {
            return Err(Error::bad_input(format!(
                "it names {named} features, and its first layer has {} inputs",
                first.inputs()
            ))
            .remedy("name one feature for each row of the first layer's weights"));
        }
        let (mut weights, width) = (Vec::new(), first.outputs());
        for (index, (name, row)) in self.features.iter().zip(first.rows()).enumerate() {
            let place = features::NAMES.iter().position(|known| known == name);
            let place = place.ok_or_else(|| Error::unknown("feature", name, features::NAMES))?;
            if self.features[..index].contains(name) {
                return Err(Error::bad_input(format!("it names the feature {name} twice")).remedy("name each once"));
            }
            weights.resize(weights.len().max((place + 1) * width), 0.0);
            weights[place * width..][..width].copy_from_slice(row);
        }
        let mut ordered = network.clone();
        ordered.trunk[0].weights = weights;
        Ok(ordered)
    }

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

    pub fn new(network: &Network, about: About) -> Result<Self> {
        let network = about.in_the_labs_order(network)?;
        let (last, hidden) = network.trunk.split_last().expect("it has an output");
        if hidden.len() > 2 || hidden.iter().any(|layer| layer.outputs() > Self::WIDEST) {
            let widths: Vec<_> = hidden.iter().map(Dense::outputs).collect();
            return Err(Error::bad_input(format!("its hidden layers have {widths:?} units"))
                .remedy(format!("a search takes up to two, of at most {} units", Self::WIDEST)));
        }
        let hidden = hidden.iter().map(ReluLayer::new).collect();
        Ok(Self { about, hidden, last: (Block::pack(&last.weights), last.bias[0]) })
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
