//! `like`: maps in the style of some examples. Each starts as one of them, is edited until it is no near copy, and then
//! for as long as that brings its [patterns](patterns) nearer to the example's.

mod edits;
mod patterns;

use self::patterns::Patterns;
use super::figure::{Figure, one_of};
use super::options::GeneratorOptions;
use super::regions;
use super::size::has_parity;
use super::sketch::Sketch;
use super::symmetry_group::SymmetryGroup;
use crate::games::lightcycle::map::{Layout, Map, Symmetry, Tile};
use crate::{Error, Result, Rng, Source};

/// The edits that are tried on a sketch.
const STEPS: i32 = 400;
/// While a sketch is a near copy, an edit may raise its misfit to this, and by more with each step.
const LOOSE_MISFIT: f64 = 0.6;
const LOOSENING: f64 = 0.005;
/// The ways that are tried to fit an example to another size.
const FITTINGS: usize = 20;
/// Sketches are made until one has a good misfit, two from each example. With each, a worse one counts as good.
const GOOD_MISFIT: f64 = 0.35;
const GOOD_MISFIT_RISE: f64 = 0.06;
/// A sketch with less symmetry than its example is preferred only if it fits better by so much.
const SYMMETRY_WORTH: f64 = 0.1;
/// A map differs from the others of its set in one of so many cells inside its border.
const CELLS_PER_DIFFERENCE: usize = 15;

pub struct Style {
    /// Of all the examples, as they were given and as they are drawn on.
    layouts: Vec<Layout>,
    /// Those of them that have anything inside their border.
    examples: Vec<Example>,
    patterns: Patterns,
}

struct Example {
    sketch: Sketch,
    /// All of its symmetry, and each part of that with the same swap.
    groups: Vec<SymmetryGroup>,
    shapes: Vec<Figure>,
}

impl Example {
    fn new(map: &Map) -> Self {
        let mut sketch = Sketch::new(map.width(), map.height(), SymmetryGroup::NONE);
        sketch.copy(map);
        if map.border_gap().is_some() {
            // What lies round an arena that is not square is no part of it.
            let arena: Vec<_> = map.reachable().map(|cell| (super::sketch::coord(cell), map.tile(cell))).collect();
            sketch.fill(sketch.inside().coords(), Tile::Wall);
            arena.into_iter().for_each(|(coord, tile)| sketch.paint(coord, tile));
        }
        let mut groups: Vec<_> = SymmetryGroup::all_of(map).collect();
        let swap = groups.last().map(|group| group.swap()).or(map.nearly_kept().map(|(swap, _)| swap));
        // Quarter turns without mirrors make pinwheels, which are not in the style of a map that has mirrors.
        let has_mirrors = map.keeps(Symmetry::LeftRight);
        groups.retain(|&group| Some(group.swap()) == swap && !(has_mirrors && group == SymmetryGroup::ROTATE_90));
        if groups.is_empty() {
            groups.push(SymmetryGroup::of_swap(swap.unwrap_or(Symmetry::HalfTurn)));
        }
        Self { shapes: edits::shapes(&sketch), sketch, groups }
    }

    /// What a map that starts from it is drawn on. It has the example's symmetry, unless another was asked for.
    fn blank(size: (usize, usize), options: &GeneratorOptions, own: SymmetryGroup) -> Sketch {
        let own = if own.fits(size) { own } else { SymmetryGroup::ROTATE_180 };
        let may_have_own =
            |asked: &SymmetryGroup| asked.order() == 2 && asked.swap() == own.swap() && options.allows_more_symmetry();
        options.blank(size, options.group.filter(|asked| !may_have_own(asked)).unwrap_or(own))
    }
}

impl Style {
    pub fn read(sources: &[Source]) -> Result<Self> {
        let originals = sources.iter().map(Map::read).collect::<Result<Vec<_>>>()?;

        // The order of the files must not change the maps that a seed names.
        let mut sorted: Vec<&Map> = originals.iter().collect();
        sorted.sort_by_cached_key(|map| map.text());
        let examples: Vec<_> = sorted.into_iter().map(Example::new).filter(|one| !one.shapes.is_empty()).collect();
        if examples.is_empty() {
            return Err(Error::bad_input("the examples have nothing inside their borders, so they show no style")
                .remedy("add one that has walls, or choose a family, such as blocks, and a size"));
        }

        let layouts = originals.iter().map(Map::layout).chain(examples.iter().map(|one| one.sketch.layout())).collect();
        let patterns = Patterns::of(examples.iter().map(|example| &example.sketch));
        Ok(Self { layouts, examples, patterns })
    }

    /// The width and height of each example that a map can start from.
    pub fn sizes(&self, parity: &str) -> Result<Vec<(usize, usize)>> {
        let mut sizes: Vec<_> = self.examples.iter().map(|example| example.sketch.size()).collect();
        sizes.retain(|&(width, height)| has_parity(width, parity) && has_parity(height, parity));
        if sizes.is_empty() {
            return Err(Error::bad_input(format!("no example has {parity} sides"))
                .remedy("give a size, or leave out the parity"));
        }
        Ok(sizes)
    }

    pub fn powerups(&self) -> Vec<Tile> {
        self.examples
            .iter()
            .flat_map(|example| example.sketch.tiles())
            .copied()
            .filter(|tile| tile.is_powerup())
            .collect()
    }

    /// Whether `layout` differs from every example in more than a tenth of all its cells, and is no near copy of one to `avoid`.
    pub fn is_new(&self, layout: &Layout, avoid: &[Layout]) -> bool {
        let (width, height) = layout.size();
        layout.is_apart(&self.layouts, width * height / 10 + 1)
            && layout.is_apart(avoid, ((width - 2) * (height - 2) / CELLS_PER_DIFFERENCE).max(1))
    }

    /// A sketch of this `size` that is no near copy of an example, nor of a map to `avoid`, if one can be found.
    pub fn sketch(&self, size: (usize, usize), options: &GeneratorOptions, avoid: &[Layout], rng: &mut Rng) -> Sketch {
        let mut examples: Vec<&Example> = self.examples.iter().collect();
        examples.retain(|example| options.size_is_given || example.sketch.size() == size);
        let mut example = one_of(rng, &examples);
        let mut best: Option<(f64, Sketch)> = None;
        // Large boards are slow, and have room enough for a good sketch.
        for number in 0..(1_800 / (size.0 * size.1)).clamp(3, 6) {
            if number > 0 && number % 2 == 0 {
                example = one_of(rng, &examples);
            }
            let all = example.groups[example.groups.len() - 1];
            let own = if number == 0 { all } else { one_of(rng, &example.groups) };
            let (misfit, sketch) = self.vary(example, &Example::blank(size, options, own), options.density, avoid, rng);
            let misfit = if own == all { misfit } else { misfit + SYMMETRY_WORTH };
            best = best.filter(|best| best.0 <= misfit).or(Some((misfit, sketch)));
            if best.as_ref().is_some_and(|best| best.0 <= GOOD_MISFIT + GOOD_MISFIT_RISE * number as f64) {
                break;
            }
        }
        best.expect("there were some").1
    }

    /// An edited `example` with its misfit, which is infinite if the sketch is of no use.
    fn vary(
        &self,
        example: &Example,
        blank: &Sketch,
        density: Option<f64>,
        avoid: &[Layout],
        rng: &mut Rng,
    ) -> (f64, Sketch) {
        // About as many cells are to be filled as in the example. A sparse map needs more to be no near copy.
        let area = blank.inside().area() as f64;
        let usual = area * example.sketch.filled() as f64 / example.sketch.inside().area() as f64;
        let usual = usual.max(blank.area() as f64 / 20.0) * (0.9 + 0.2 * rng.unit());
        let target = self.patterns.target(
            &example.sketch,
            density.map_or(usual, |density| (density * area).max(1.0)),
            blank.inside().area(),
        );
        let judged = |sketch: Sketch| (self.patterns.misfit(&sketch, &target), sketch);

        let fittings = if blank.size() == example.sketch.size() { 1 } else { FITTINGS };
        let fitted = (0..fittings).map(|_| judged(edits::stretched(&example.sketch, blank, 0, rng)));
        let (mut misfit, mut sketch) = fitted.min_by(|one, two| one.0.total_cmp(&two.0)).expect("there are some");
        let (mut shapes, mut is_new) = (edits::shapes(&sketch), false);
        for step in 0..STEPS {
            let donor = if rng.chance(0.5) { example } else { rng.pick(&self.examples).expect("there are some") };
            let edited = one_of(rng, &edits::ALL)(&sketch, &shapes, donor, rng);
            let allowed = if is_new { misfit } else { misfit.max(LOOSE_MISFIT + LOOSENING * f64::from(step)) };
            let Some(edited) = (edited != sketch).then(|| judged(edited)).filter(|edited| edited.0 <= allowed) else {
                continue;
            };
            let stays_new = self.is_new(&edited.1.layout(), avoid);
            if stays_new || !is_new {
                ((misfit, sketch), is_new) = (edited, stays_new);
                shapes = edits::shapes(&sketch);
            }
        }
        let is_usable = regions::join(&mut sketch, rng).is_ok()
            && self.is_new(&sketch.layout(), avoid)
            && !shapes.iter().any(edits::is_hooked_cross);
        if is_usable { judged(sketch) } else { (f64::INFINITY, sketch) }
    }
}
