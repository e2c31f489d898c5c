//! Map generators. A family draws walls on a symmetric sketch; the steps after it, which all
//! families share, make the sketch a map that keeps the guarantees, or discard it.

mod distinct;
mod families;
mod figure;
mod options;
mod placement;
mod regions;
mod retouch;
pub mod size;
mod sketch;
mod symmetry_group;
#[cfg(test)]
mod tests;

pub use distinct::DistinctMaps;
pub use symmetry_group::SymmetryGroup;

use self::families::{FAMILIES, Family};
use self::options::GeneratorOptions;
use self::sketch::Sketch;
use super::map::Map;
use crate::engine::Generator;
use crate::{Error, Kind, Params, Result, Rng};

pub fn families() -> Vec<Kind> {
    FAMILIES.iter().map(|family| Kind::new(family.name, family.help, options::declared())).collect()
}

/// A family with its options set.
pub struct MapGenerator {
    family: &'static Family,
    options: GeneratorOptions,
}

/// Why a sketch was discarded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Rejection {
    Cramped,
    Density,
    Powerups,
    Unpaired,
    MirrorWin,
}

impl MapGenerator {
    /// Refuses options that no map meets, so that a run learns of them before its first game.
    pub fn new(family: &str, options: &Params) -> Result<Self> {
        let Some(family) = FAMILIES.iter().find(|known| known.name == family) else {
            let names = FAMILIES.iter().map(|known| known.name);
            return Err(Error::unknown("family", family, names).at(options.place_of("generate")));
        };
        let generator = Self { family, options: GeneratorOptions::read(options)? };
        generator.draw(&mut Rng::seeded(0)).map_err(|error| error.at(options.place.as_ref()))?;
        Ok(generator)
    }

    pub fn symmetry(&self) -> SymmetryGroup {
        self.options.group
    }

    /// How many sketches in a row may be of no use before a request counts as impossible. Large
    /// boards get fewer, so that a refusal is quick at any size.
    fn max_attempts(&self) -> usize {
        const CELLS: usize = 2_000_000;
        (CELLS / self.options.size.largest_area()).min(2_000)
    }

    /// A map of the family with this many small changes made to it.
    fn draw_varied(&self, variations: usize, rng: &mut Rng) -> Result<Map> {
        let mut rejections = Vec::new();
        while rejections.len() < self.max_attempts() {
            match self.attempt(variations, rng) {
                Ok(map) => return Ok(map),
                Err(rejection) => rejections.push(rejection),
            }
        }
        Err(self.refusal(rejections))
    }

    fn blank_sketch(&self, (width, height): (usize, usize)) -> Sketch {
        let mut sketch = Sketch::new(width, height, self.options.group);
        if self.options.separated {
            sketch.divide();
        }
        sketch
    }

    fn sketch(&self, size: (usize, usize), rng: &mut Rng) -> Sketch {
        let mut sketch = self.blank_sketch(size);
        (self.family.draw)(&mut sketch, &self.options, rng);
        sketch
    }

    fn attempt(&self, variations: usize, rng: &mut Rng) -> Result<Map, Rejection> {
        const SKETCHES_FOR_A_DENSITY: usize = 4;
        let options = &self.options;
        let size = options.size.draw(rng);
        // The nearer a sketch is to the density, the more of its style survives the retouching.
        let mut sketch = match options.density {
            Some(density) => (0..SKETCHES_FOR_A_DENSITY)
                .map(|_| self.sketch(size, rng))
                .min_by_key(|sketch| sketch.walls_short_of(density).abs())
                .expect("there are some"),
            None => self.sketch(size, rng),
        };
        regions::join(&mut sketch, rng)?;
        sketch.group = options.group;
        self.finish(sketch, variations, rng)
    }

    /// `map`, which this generator made, with a few walls changed and its starts placed anew.
    /// There is none if that would break a guarantee.
    pub fn mutate(&self, map: &Map, changes: usize, rng: &mut Rng) -> Option<Map> {
        let mut sketch = self.blank_sketch((map.width(), map.height()));
        sketch.copy(map);
        // Half of the mutations keep whatever symmetry the map has beyond the one that was asked for.
        let own = SymmetryGroup::of(map).filter(|own| own.swap() == sketch.group.swap() && !self.options.separated);
        if let Some(own) = own.filter(|_| rng.chance(0.5)) {
            sketch.group = own;
        }
        (0..changes).for_each(|_| retouch::vary(&mut sketch, rng));
        sketch.group = self.options.group;
        self.finish(sketch, 0, rng).ok()
    }

    fn finish(&self, mut sketch: Sketch, variations: usize, rng: &mut Rng) -> Result<Map, Rejection> {
        let options = &self.options;
        (0..variations).for_each(|_| retouch::vary(&mut sketch, rng));
        if let Some(density) = options.density {
            retouch::settle(&mut sketch, density, rng)?;
        }
        regions::check(&sketch, options.separated)?;
        placement::powerups(&mut sketch, options, rng)?;
        let starts = placement::starts(&sketch, rng)?;
        if sketch.is_bare() && options.density.is_none() {
            return Err(Rejection::Cramped);
        }
        let map = sketch.into_map(starts);
        let rejected = self.family.rejects_mirror_wins || !options.mirror_wins;
        if rejected && map.symmetric_without_fixed_cell() { Err(Rejection::MirrorWin) } else { Ok(map) }
    }

    /// `rejections` are those of all the sketches tried; the commonest is the reason.
    fn refusal(&self, mut rejections: Vec<Rejection>) -> Error {
        rejections.sort();
        let commonest = rejections.chunk_by(Rejection::eq).max_by_key(|run| run.len()).expect("something was tried")[0];
        let (reason, remedy) = match commonest {
            Rejection::Cramped => ("the board is too small for its walls", "choose a larger size or another family"),
            Rejection::Density => {
                ("its walls cannot be brought to that density", "choose another density or a larger size")
            }
            Rejection::Powerups => {
                ("there is no room for that many powerups", "ask for fewer, or choose a larger size")
            }
            Rejection::Unpaired => (
                "an odd number of powerups needs a free cell that is its own image",
                "ask for an even number, or choose an odd size",
            ),
            Rejection::MirrorWin => {
                ("player 2 would win it by mirroring", "ask for powerups, or for odd sides and no separation")
            }
        };
        Error::bad_input(format!("cannot make a {} {} map: {reason}", self.options.size, self.family.name))
            .remedy(remedy)
    }
}

impl Generator<Map> for MapGenerator {
    fn draw(&self, rng: &mut Rng) -> Result<Map> {
        self.draw_varied(0, rng)
    }

    fn set(&self, seed: u64, count: usize) -> Result<Vec<Map>> {
        let mut distinct = DistinctMaps::new(self, seed);
        (0..count).map(|_| distinct.draw()).collect()
    }
}
