//! Map generators. A family draws walls on a symmetric canvas; the steps after it, which all
//! families share, make the drawing a map that keeps the guarantees, or discard it.

mod canvas;
mod families;
mod group;
mod options;
mod placement;
mod regions;
mod retouch;
mod set;
mod shape;
mod size;
#[cfg(test)]
mod tests;

pub use group::Group;
pub use set::Distinct;

use self::canvas::Canvas;
use self::families::{FAMILIES, Family};
use self::options::Options;
use super::map::Map;
use crate::base::catalog::Kind;
use crate::base::error::{Error, Result};
use crate::base::params::Params;
use crate::base::random::Rng;
use crate::problem::game::Generator;

pub fn families() -> Vec<Kind> {
    FAMILIES.iter().map(|family| Kind::new(family.name, family.help, options::declared())).collect()
}

pub fn generator(family: &str, options: &Params) -> Result<Box<dyn Generator<Map>>> {
    Ok(Box::new(Recipe::new(family, options)?))
}

/// A family with its options set.
pub struct Recipe {
    family: &'static Family,
    options: Options,
}

/// Why a drawing was discarded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Flaw {
    Cramped,
    Density,
    Powerups,
    Unpaired,
    MirrorWin,
}

impl Recipe {
    /// Refuses options that no map meets, so that a run learns of them before its first game.
    pub fn new(family: &str, options: &Params) -> Result<Self> {
        let Some(family) = FAMILIES.iter().find(|known| known.name == family) else {
            let names = FAMILIES.iter().map(|known| known.name);
            return Err(Error::unknown("family", family, names).at(options.place_of("generate")));
        };
        let recipe = Self { family, options: Options::read(options)? };
        recipe.draw(&mut Rng::seeded(0)).map_err(|error| error.at(options.place.as_ref()))?;
        Ok(recipe)
    }

    pub fn symmetry(&self) -> Group {
        self.options.group
    }

    /// How many drawings in a row may be of no use before a request counts as impossible. Large
    /// boards get fewer, so that a refusal is quick at any size.
    fn patience(&self) -> usize {
        const CELLS: usize = 2_000_000;
        (CELLS / self.options.size.largest_area()).min(2_000)
    }

    /// A map of the family with this many small changes made to it.
    fn draw_varied(&self, variations: usize, rng: &mut Rng) -> Result<Map> {
        let mut flaws = Vec::new();
        while flaws.len() < self.patience() {
            match self.attempt(variations, rng) {
                Ok(map) => return Ok(map),
                Err(flaw) => flaws.push(flaw),
            }
        }
        Err(self.refusal(flaws))
    }

    fn sketch(&self, (width, height): (usize, usize), rng: &mut Rng) -> Canvas {
        let mut canvas = Canvas::new(width, height, self.options.group);
        if self.options.separated {
            canvas.divide();
        }
        (self.family.draw)(&mut canvas, &self.options, rng);
        canvas
    }

    fn attempt(&self, variations: usize, rng: &mut Rng) -> Result<Map, Flaw> {
        const SKETCHES_FOR_A_DENSITY: usize = 4;
        let options = &self.options;
        let size = options.size.draw(rng);
        // The nearer a sketch is to the density, the more of its style survives the retouching.
        let mut canvas = match options.density {
            Some(density) => (0..SKETCHES_FOR_A_DENSITY)
                .map(|_| self.sketch(size, rng))
                .min_by_key(|canvas| canvas.walls_short_of(density).abs())
                .expect("there are some"),
            None => self.sketch(size, rng),
        };
        regions::join(&mut canvas, rng)?;
        canvas.group = options.group;
        (0..variations).for_each(|_| retouch::vary(&mut canvas, rng));
        if let Some(density) = options.density {
            retouch::settle(&mut canvas, density, rng)?;
        }
        regions::check(&canvas, options.separated)?;
        placement::powerups(&mut canvas, options, rng)?;
        let starts = placement::starts(&canvas, rng)?;
        if canvas.is_bare() && options.density.is_none() {
            return Err(Flaw::Cramped);
        }
        let map = canvas.into_map(starts);
        let shunned = self.family.shuns_mirror_wins || !options.mirror_wins;
        if shunned && map.mirror_win() { Err(Flaw::MirrorWin) } else { Ok(map) }
    }

    /// `flaws` are those of all the drawings tried; the commonest is the reason.
    fn refusal(&self, mut flaws: Vec<Flaw>) -> Error {
        flaws.sort();
        let commonest = flaws.chunk_by(Flaw::eq).max_by_key(|run| run.len()).expect("something was tried")[0];
        let (reason, remedy) = match commonest {
            Flaw::Cramped => ("the board is too small for its walls", "choose a larger size or another family"),
            Flaw::Density => ("its walls cannot be brought to that density", "choose another density or a larger size"),
            Flaw::Powerups => ("there is no room for that many powerups", "ask for fewer, or choose a larger size"),
            Flaw::Unpaired => (
                "an odd number of powerups needs a free cell that is its own image",
                "ask for an even number, or choose an odd size",
            ),
            Flaw::MirrorWin => {
                ("player 2 would win it by mirroring", "ask for powerups, or for odd sides and no separation")
            }
        };
        Error::bad_input(format!("cannot make a {} {} map: {reason}", self.options.size, self.family.name))
            .remedy(remedy)
    }
}

impl Generator<Map> for Recipe {
    fn draw(&self, rng: &mut Rng) -> Result<Map> {
        self.draw_varied(0, rng)
    }

    fn set(&self, seed: u64, count: usize) -> Result<Vec<Map>> {
        let mut distinct = Distinct::new(self, seed);
        (0..count).map(|_| distinct.draw()).collect()
    }
}
