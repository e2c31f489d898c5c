//! Where games get their maps: in a run, a training, a watched game or a server.

use super::runner::Rules;
use crate::engine::Generator;
use crate::spec::{MapText, Maps};
use crate::{Digest, Error, Result, Rng, cancel};

/// The most text that the fixed maps of a run may come to. They are all in memory, and in the journal.
const MAX_TEXT: usize = 256 << 20;

pub(super) fn check_text_size(bytes: usize) -> Result<()> {
    if bytes <= MAX_TEXT {
        return Ok(());
    }
    Err(Error::bad_input(format!(
        "these come to about {} MB, and the limit for a run is {} MB",
        bytes >> 20,
        MAX_TEXT >> 20
    ))
    .remedy("list fewer or smaller ones, or leave out a generator's count, so that each is drawn when it is needed"))
}

fn read_with_book<R: Rules>(rules: &R, text: &MapText) -> Result<R::Map> {
    let mut map = rules.read(&text.source)?;
    if text.book.is_empty() {
        return Ok(map);
    }
    let hash = Digest::of(rules.write(&map)).to_string();
    for row in &text.book {
        if !row.hash.is_empty() && row.hash != hash {
            return Err(Error::bad_input(format!(
                "the book is stale: {} has changed since it was made",
                text.source.name()
            ))
            .at(row.place.as_ref())
            .remedy("make the set again with its regenerate.sh, or set starts = \"random\""));
        }
        R::add_start(&mut map, &row.starts).map_err(|error| error.at(row.place.as_ref()))?;
    }
    Ok(map)
}

/// One item of a spec's `maps`, ready to play on.
pub enum MapSource<M> {
    /// Never empty.
    Fixed(Vec<M>),
    /// A new map each time.
    Fresh(Box<dyn Generator<M>>),
}

impl<M> MapSource<M> {
    pub fn load(rules: &impl Rules<Map = M>, maps: &Maps) -> Result<Self> {
        let read = |map| cancel::check().and_then(|()| read_with_book(rules, map));
        Ok(match maps {
            Maps::Listed(maps) => Self::Fixed(maps.iter().map(read).collect::<Result<_>>()?),
            Maps::Set { family, options, count, seed } => {
                let generator = rules.family(family, options)?;
                check_text_size(rules.write(&generator.set(*seed, 1)?[0]).len().saturating_mul(*count))?;
                Self::Fixed(generator.set(*seed, *count)?)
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
