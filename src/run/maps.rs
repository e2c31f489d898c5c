//! Where games get their maps: in a run, a training, a watched game or a server.

use super::runner::Rules;
use crate::base::{Result, Rng, cancel};
use crate::problem::Generator;
use crate::spec::{MapText, Maps};

/// One item of a spec's `maps`, ready to play on.
pub enum MapSource<M> {
    /// Never empty.
    Fixed(Vec<M>),
    /// A new map each time.
    Fresh(Box<dyn Generator<M>>),
}

impl<M> MapSource<M> {
    pub fn load(rules: &impl Rules<Map = M>, maps: &Maps) -> Result<Self> {
        let read = |map: &MapText| cancel::check().and_then(|()| rules.read(&map.source));
        Ok(match maps {
            Maps::Listed(maps) => Self::Fixed(maps.iter().map(read).collect::<Result<_>>()?),
            Maps::Set { family, options, count, seed } => {
                Self::Fixed(rules.family(family, options)?.set(*seed, *count)?)
            }
            Maps::Fresh { family, options } => Self::Fresh(rules.family(family, options)?),
        })
    }

    pub fn fixed(&self) -> &[M] {
        if let Self::Fixed(maps) = self { maps } else { &[] }
    }

    /// Calls `play` on the fixed map at `index`, or on one drawn from `rng`.
    #[inline]
    pub fn with_map<T>(&self, index: usize, rng: &mut Rng, play: impl FnOnce(&M, &mut Rng) -> Result<T>) -> Result<T> {
        match self {
            Self::Fixed(maps) => play(&maps[index], rng),
            Self::Fresh(generator) => play(&generator.draw(rng)?, rng),
        }
    }

    /// For a match on a single map.
    pub fn into_first(self, seed: u64) -> Result<M> {
        match self {
            Self::Fixed(mut maps) => Ok(maps.swap_remove(0)),
            Self::Fresh(generator) => generator.draw(&mut Rng::seeded(seed)),
        }
    }
}
