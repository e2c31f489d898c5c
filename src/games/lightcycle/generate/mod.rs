//! Map generators. A family draws walls on a symmetric sketch; the steps after it, which all
//! families share, make the sketch a map that keeps the guarantees, or discard it.

mod distinct;
mod families;
mod figure;
mod like;
mod options;
mod placement;
mod regions;
mod retouch;
mod size;
mod sketch;
mod symmetry_group;
mod template;
#[cfg(test)]
mod tests;

pub use distinct::{DistinctMaps, MOST_SPACED};
pub use symmetry_group::SymmetryGroup;

use self::families::{FAMILIES, Family, SECRET};
use self::options::GeneratorOptions;
use self::sketch::Sketch;
use super::map::{Layout, Map};
use crate::catalog::EXAMPLES;
use crate::engine::Generator;
use crate::{Error, Kind, Params, Result, Rng};

pub fn families() -> Vec<Kind> {
    let own = FAMILIES.iter().map(|family| Kind::new(family.name, family.help, options::declared()));
    own.chain([Kind::new(EXAMPLES, "In the style of the maps that like names", options::declared_with_examples())])
        .collect()
}

/// A family with its options set.
pub struct MapGenerator {
    /// None for maps that are drawn from examples.
    family: Option<&'static Family>,
    options: GeneratorOptions,
}

/// Why a sketch was discarded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Rejection {
    Cramped,
    Density,
    Powerups,
    FixedPowerups,
    Unpaired,
    MirrorWin,
    NearCopy,
}

impl MapGenerator {
    /// Refuses options that no map meets, so that a run learns of them before its first game.
    pub fn new(family: &str, options: &Params) -> Result<Self> {
        Kind::find(&families(), "family", family).map_err(|error| error.at(options.place_of("generate")))?;
        let family = FAMILIES.iter().find(|known| known.name == family);
        if family.is_some() == options.get(EXAMPLES).is_some() {
            return Err(options
                .error(EXAMPLES, "the family like needs examples, and no other takes any")
                .remedy("name the examples with like, and leave out the family"));
        }
        let generator = Self { family, options: GeneratorOptions::read(options)? };
        generator.draw(&mut Rng::seeded(0)).map_err(|error| error.at(options.place.as_ref()))?;
        Ok(generator)
    }

    fn name(&self) -> &'static str {
        self.family.map_or(EXAMPLES, |family| family.name)
    }

    /// The one that was asked for, else all that `map` has.
    pub fn symmetry(&self, map: &Map) -> SymmetryGroup {
        self.options.group.or_else(|| SymmetryGroup::of(map)).expect("a generated map is symmetric")
    }

    /// The greatest width and height of its maps.
    #[cfg(feature = "python")]
    pub fn largest(&self) -> (usize, usize) {
        self.options.size.extremes()[1]
    }

    /// Whether a template leaves the family no cell to fill.
    pub fn has_one_map(&self) -> bool {
        let is_full = |sketch: &Sketch| !sketch.inside().coords().any(|coord| sketch.can_paint(coord));
        self.options.template.as_ref().is_some_and(|template| is_full(&template.sketch))
    }

    /// How many sketches in a row may be of no use before a request counts as impossible. Large
    /// boards get fewer, so that a refusal is quick at any size.
    fn max_attempts(&self) -> usize {
        const CELLS: usize = 2_000_000;
        /// A sketch from examples takes about as long as so many of a family.
        const EFFORT_OF_A_STYLE: usize = 20;
        let attempts = (CELLS / self.options.size.largest_area()).min(2_000);
        if self.family.is_some() { attempts } else { attempts.div_ceil(EFFORT_OF_A_STYLE) }
    }

    /// A map of the family with this many small changes made to it, or one from examples that is no near copy of any to `avoid`.
    fn draw_varied(&self, variations: usize, avoid: &[Layout], rng: &mut Rng) -> Result<Map> {
        let mut rejections = Vec::new();
        while rejections.len() < self.max_attempts() {
            match self.attempt(variations, avoid, rng) {
                Ok(map) => return Ok(map),
                Err(rejection) => rejections.push(rejection),
            }
        }
        Err(self.refusal(rejections))
    }

    fn sketch(&self, size: (usize, usize), avoid: &[Layout], rng: &mut Rng) -> Sketch {
        let options = &self.options;
        let Some(family) = self.family else {
            return options.style.as_ref().expect("it was checked").sketch(size, options, avoid, rng);
        };
        let mut sketch = options.blank(size, options.group.expect("a family has a default"));
        (family.draw)(&mut sketch, options, rng);
        sketch
    }

    fn attempt(&self, variations: usize, avoid: &[Layout], rng: &mut Rng) -> Result<Map, Rejection> {
        const SKETCHES_FOR_A_DENSITY: usize = 4;
        let options = &self.options;
        let size = options.size.draw(rng);
        // The nearer a sketch is to the density, the more of its style survives the retouching.
        let mut sketch = match options.density.filter(|_| self.family.is_some()) {
            Some(density) => (0..SKETCHES_FOR_A_DENSITY)
                .map(|_| self.sketch(size, avoid, rng))
                .min_by_key(|sketch| sketch.walls_short_of(density).abs())
                .expect("there are some"),
            None => self.sketch(size, avoid, rng),
        };
        regions::join(&mut sketch, rng)?;
        sketch.group = options.group.unwrap_or(sketch.group);
        self.finish(sketch, if self.family.is_some() { variations } else { 0 }, avoid, rng)
    }

    /// `map`, which this generator made, with a few walls changed and its starts placed anew.
    /// There is none if that would break a guarantee.
    pub fn mutate(&self, map: &Map, changes: usize, rng: &mut Rng) -> Option<Map> {
        let group = self.options.group.or(map.swap().map(SymmetryGroup::of_swap))?;
        let mut sketch = self.options.blank((map.width(), map.height()), group);
        sketch.copy(map);
        // Half of the mutations keep whatever symmetry the map has beyond the one that was asked for.
        let own = SymmetryGroup::of(map)
            .filter(|own| own.swap() == sketch.group.swap() && self.options.allows_more_symmetry());
        if let Some(own) = own.filter(|_| rng.chance(0.5)) {
            sketch.group = own;
        }
        (0..changes).for_each(|_| retouch::vary(&mut sketch, rng));
        sketch.group = group;
        self.finish(sketch, 0, &[], rng).ok()
    }

    fn finish(&self, mut sketch: Sketch, variations: usize, avoid: &[Layout], rng: &mut Rng) -> Result<Map, Rejection> {
        let options = &self.options;
        (0..variations).for_each(|_| retouch::vary(&mut sketch, rng));
        if let Some(density) = options.density {
            retouch::settle(&mut sketch, density, rng)?;
        }
        regions::check(&sketch, options.separated)?;
        placement::powerups(&mut sketch, options, rng)?;
        let given = options.template.as_ref().and_then(|template| template.starts);
        let starts = given.map_or_else(|| placement::starts(&sketch, rng), Ok)?;
        if sketch.is_bare() && options.density.is_none() && options.template.is_none() {
            return Err(Rejection::Cramped);
        }
        let map = sketch.into_map(starts);
        if !map.has_safe_move(map.starts()[0]) {
            return Err(Rejection::Cramped);
        }
        if options.style.as_ref().is_some_and(|style| !style.is_new(&map.layout(), avoid)) {
            return Err(Rejection::NearCopy);
        }
        let rejected = (self.name() == SECRET && !self.has_one_map()) || !options.mirror_wins;
        if rejected && map.symmetric_without_fixed_cell() { Err(Rejection::MirrorWin) } else { Ok(map) }
    }

    /// `rejections` are those of all the sketches tried; the commonest is the reason.
    fn refusal(&self, mut rejections: Vec<Rejection>) -> Error {
        rejections.sort();
        let commonest = rejections.chunk_by(Rejection::eq).max_by_key(|run| run.len()).expect("something was tried")[0];
        let (reason, remedy) = match commonest {
            Rejection::Cramped if self.options.template.is_some() => {
                ("the template leaves its walls or its players no room", "give it more dots, or choose another family")
            }
            Rejection::FixedPowerups => ("the template has more powerups than that", "leave out the number"),
            Rejection::NearCopy => (
                "each was a near copy of an example or of an earlier map",
                "ask for fewer, add examples, or choose a larger size",
            ),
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
        Error::bad_input(format!("cannot make a {} {} map: {reason}", self.options.size, self.name())).remedy(remedy)
    }
}

impl Generator<Map> for MapGenerator {
    fn draw(&self, rng: &mut Rng) -> Result<Map> {
        self.draw_varied(0, &[], rng)
    }

    fn set(&self, seed: u64, count: usize) -> Result<Vec<Map>> {
        let mut distinct = DistinctMaps::new(self, seed);
        distinct.check_count(count)?;
        (0..count).map(|kept| distinct.draw(kept)).collect()
    }
}
