//! A map that is drawn in part. Its cells and their images stay, and a family fills the rest, which are marked `.`.

use super::figure::Coord;
use super::regions::Regions;
use super::size::check_sides;
use super::sketch::Sketch;
use super::symmetry_group::SymmetryGroup;
use crate::games::lightcycle::map::{Tile, UNDRAWN, template_rows};
use crate::{Error, Result, Source};

pub struct Template {
    /// With the template's cells locked.
    pub sketch: Sketch,
    pub starts: Option<[Coord; 2]>,
}

/// A template's text, a cell at a time.
struct Drawing<'a> {
    source: &'a Source,
    rows: Vec<&'a str>,
}

impl Template {
    /// Without a `group`, it has the first symmetry that its cells allow.
    pub fn read(source: &Source, group: Option<SymmetryGroup>, separated: bool) -> Result<Self> {
        let drawing = Drawing { source, rows: template_rows(source)? };
        let size = (drawing.rows[0].len(), drawing.rows.len());
        check_sides(size).map_err(|error| error.at(Some(&source.place(0..0))))?;
        let groups = group.map_or(SymmetryGroup::OFFERED.into(), |group| vec![group]);
        let mut tried = groups.into_iter().filter(|group| group.fits(size)).map(|group| drawing.completed(size, group));
        let first = tried.next().ok_or_else(|| {
            source.error(0..0, "this symmetry needs a square template").remedy("leave out the symmetry")
        })?;
        let mut template = first.or_else(|error| tried.find_map(Result::ok).ok_or(error))?;
        template.connect(&drawing, separated)?;
        Ok(template)
    }

    /// Checks that a player can reach what the template leaves open, and walls up the dots that none can.
    fn connect(&mut self, drawing: &Drawing<'_>, separated: bool) -> Result<()> {
        let sketch = &mut self.sketch;
        let home = self.starts.map(|[one, _]| one).or(Regions::of(sketch).in_largest(sketch));
        let home =
            home.ok_or_else(|| drawing.error((0, 0), "the template has no free cell").remedy("add some dots"))?;
        let is_apart = |sketch: &Sketch| Regions::of(sketch).are_apart(sketch, [home, sketch.opposite(home)]);
        if separated && !is_apart(sketch) {
            sketch.divide();
            if self.starts.is_some() && !is_apart(sketch) {
                let message = "the template's free cells leave no room for a wall between the players";
                return Err(drawing.error(home, message).remedy("draw that wall, or leave out separated"));
            }
        }
        let (regions, homes) = (Regions::of(sketch), if separated { [home, sketch.opposite(home)] } else { [home; 2] });
        let is_sealed = |&coord: &Coord| homes.iter().all(|&home| regions.are_apart(sketch, [home, coord]));
        let sealed: Vec<Coord> = sketch.inside().coords().filter(is_sealed).collect();
        if !separated && is_apart(sketch) {
            let message = "the template's walls part this cell from its image, so the players could never meet";
            return Err(drawing.error(home, message).remedy("put a gap or a dot into a wall, or ask for separated"));
        } else if let Some(&coord) = sealed.iter().find(|&&coord| drawing.glyph(coord) != UNDRAWN) {
            return Err(drawing
                .error(coord, "the template's walls seal this cell off, and every free cell must be within reach")
                .remedy("put a gap or a dot into a wall round it, or make it a wall"));
        }
        sealed.into_iter().for_each(|coord| sketch.lock(coord, Tile::Wall));
        Ok(())
    }
}

impl Drawing<'_> {
    fn glyph(&self, (row, col): Coord) -> char {
        self.rows[row as usize].as_bytes()[col as usize].into()
    }

    fn error(&self, (row, col): Coord, message: impl Into<String>) -> Error {
        self.source.error(self.source.span_of(&self.rows[row as usize][col as usize..][..1]), message)
    }

    /// With the images of its cells under `group`.
    fn completed(&self, (width, height): (usize, usize), group: SymmetryGroup) -> Result<Template> {
        let (mut sketch, mut starts) = (Sketch::new(width, height, group), None);
        let tile = |coord| Tile::from_glyph(self.glyph(coord)).unwrap_or(Tile::Empty);
        for coord in sketch.bounds.coords().filter(|&coord| self.glyph(coord) != UNDRAWN) {
            if !sketch.is_inside(coord) && tile(coord) != Tile::Wall {
                return Err(self
                    .error(coord, "the template's border is open here")
                    .remedy("draw the whole map's outline in #, and write a dot for each cell that is to be filled"));
            }
            let pair = match self.glyph(coord) {
                '1' => Some([coord, sketch.opposite(coord)]),
                '2' => Some([sketch.opposite(coord), coord]),
                _ => None,
            };
            if pair.is_some_and(|pair| pair[0] == pair[1] || *starts.get_or_insert(pair) != pair) {
                let message = format!("{} symmetry does not take this start to the other", group.name);
                return Err(self
                    .error(coord, message)
                    .remedy("keep just one start, on a cell that is not its own image"));
            }
            let differs = |&image: &Coord| self.glyph(image) != UNDRAWN && tile(image) != tile(coord);
            if let Some((row, col)) = sketch.orbit(coord).find(differs) {
                let (line, column) =
                    self.source.line_and_column(self.source.span_of(self.rows[row as usize]).start + col as usize);
                let message =
                    format!("under {} this cell must equal the one at line {line}, column {column}", group.name);
                return Err(self.error(coord, message).remedy("make one of the two a dot, or choose another symmetry"));
            }
            sketch.lock(coord, tile(coord));
        }
        Ok(Template { sketch, starts })
    }
}
