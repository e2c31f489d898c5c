//! A map being drawn. Every change is repeated by its symmetries, and the border stays wall.

use super::figure::{Coord, Figure, Rect, between, neighbours};
use super::symmetry_group::SymmetryGroup;
use crate::Rng;
use crate::games::lightcycle::map::{Cell, Layout, Map, Symmetry, Tile};

#[derive(Clone, PartialEq)]
pub struct Sketch {
    pub bounds: Rect,
    pub group: SymmetryGroup,
    tiles: Vec<Tile>,
    /// The border, the wall between separated players, and a template's cells.
    locked: Vec<bool>,
    inner_walls: usize,
}

impl Sketch {
    pub fn new(width: usize, height: usize, group: SymmetryGroup) -> Self {
        let bounds = Rect::new((0, 0), height as i32, width as i32);
        let locked: Vec<bool> = bounds.coords().map(|coord| matches!(bounds.depth(coord), (0, _) | (_, 0))).collect();
        let tiles = locked.iter().map(|&border| if border { Tile::Wall } else { Tile::Empty }).collect();
        Self { bounds, group, tiles, locked, inner_walls: 0 }
    }

    pub fn into_map(self, starts: [Coord; 2]) -> Map {
        Map::new(self.bounds.width as usize, self.tiles, starts.map(cell))
    }

    pub fn layout(&self) -> Layout {
        Layout::of(self.bounds.width as usize, &self.tiles)
    }

    /// Paints the tiles of a map of this size and symmetry.
    pub fn copy(&mut self, map: &Map) {
        map.cells().for_each(|cell| self.paint(coord(cell), map.tile(cell)));
    }

    /// All but the border.
    pub fn inside(&self) -> Rect {
        self.bounds.inset(1, 1)
    }

    /// The width and the height.
    pub fn size(&self) -> (usize, usize) {
        (self.bounds.width as usize, self.bounds.height as usize)
    }

    /// Row by row.
    pub fn tiles(&self) -> &[Tile] {
        &self.tiles
    }

    /// How many cells inside the border are not empty.
    pub fn filled(&self) -> usize {
        self.inside().area() - self.tiles.iter().filter(|&&tile| tile == Tile::Empty).count()
    }

    pub fn area(&self) -> usize {
        self.tiles.len()
    }

    #[inline]
    pub fn index(&self, (row, col): Coord) -> usize {
        (row * self.bounds.width + col) as usize
    }

    #[inline]
    pub fn is_inside(&self, (row, col): Coord) -> bool {
        (1..self.bounds.height - 1).contains(&row) && (1..self.bounds.width - 1).contains(&col)
    }

    /// Off the board is wall.
    #[inline]
    pub fn tile(&self, coord: Coord) -> Tile {
        if self.is_inside(coord) { self.tiles[self.index(coord)] } else { Tile::Wall }
    }

    #[inline]
    pub fn is_open(&self, coord: Coord) -> bool {
        self.tile(coord).is_open()
    }

    #[inline]
    pub fn can_paint(&self, coord: Coord) -> bool {
        self.is_inside(coord) && !self.locked[self.index(coord)]
    }

    pub fn exits(&self, coord: Coord) -> usize {
        neighbours(coord).into_iter().filter(|&next| self.is_open(next)).count()
    }

    /// Whether there is too little on it to show a style.
    pub fn is_bare(&self) -> bool {
        let enough = ((self.inside().short_side() - 2) * 3 / 4).max(1);
        self.filled() < enough as usize
    }

    /// How many more walls it takes to reach `density`; negative if there are too many.
    pub fn walls_short_of(&self, density: f64) -> i32 {
        let inside = self.inside();
        (density * f64::from(inside.height * inside.width)).round() as i32 - self.inner_walls as i32
    }

    /// `coord` and its images, each once.
    #[inline]
    pub fn orbit(&self, coord: Coord) -> impl ExactSizeIterator<Item = Coord> + use<> {
        self.group
            .orbit(cell(coord), self.bounds.width as usize, self.bounds.height as usize)
            .into_iter()
            .map(self::coord)
    }

    /// Where player 2 starts if player 1 starts on `start`.
    pub fn opposite(&self, start: Coord) -> Coord {
        coord(self.group.swap().image(cell(start), self.bounds.width as usize, self.bounds.height as usize))
    }

    /// Whether some cell is its own opposite, which is what stops a player who only mirrors.
    pub fn has_fixed_cell(&self) -> bool {
        self.inside().coords().any(|coord| self.can_paint(coord) && self.opposite(coord) == coord)
    }

    pub fn paint(&mut self, coord: Coord, tile: Tile) {
        if !self.can_paint(coord) || self.tile(coord) == tile {
            return;
        }
        for image in self.orbit(coord) {
            let index = self.index(image);
            self.inner_walls += usize::from(tile == Tile::Wall);
            self.inner_walls -= usize::from(self.tiles[index] == Tile::Wall);
            self.tiles[index] = tile;
        }
    }

    /// Paints `coord` for good.
    pub fn lock(&mut self, coord: Coord, tile: Tile) {
        self.paint(coord, tile);
        for image in self.orbit(coord) {
            let index = self.index(image);
            self.locked[index] = true;
        }
    }

    pub fn fill(&mut self, coords: impl IntoIterator<Item = Coord>, tile: Tile) {
        coords.into_iter().for_each(|coord| self.paint(coord, tile));
    }

    /// Builds a permanent wall between every cell and its opposite.
    pub fn divide(&mut self) {
        let inside = self.inside();
        let line: Vec<Coord> = match self.group.swap() {
            Symmetry::LeftRight => inside.middle(inside.height, 1).coords().collect(),
            Symmetry::Diagonal | Symmetry::AntiDiagonal => {
                inside.coords().filter(|&coord| self.opposite(coord) == coord).collect()
            }
            _ => inside.middle(1, inside.width).coords().collect(),
        };
        line.into_iter().for_each(|coord| self.lock(coord, Tile::Wall));
    }

    /// Draws `figure` unless it would touch the border, or come within `gap` cells of anything
    /// else, its own images included. A figure may be its own image.
    pub fn stamp(&mut self, figure: &Figure, gap: i32) -> bool {
        let coords = || figure.0.iter().map(|&(coord, _)| coord);
        let around = |coord| Rect::new(coord, 1, 1).inset(-gap, -gap).coords();
        let has_room = |coord| {
            self.can_paint(coord)
                && neighbours(coord).into_iter().all(|next| self.is_inside(next))
                && around(coord).all(|near| !self.is_inside(near) || self.tile(near) == Tile::Empty)
        };
        let crowds = |(row, col): Coord| coords().any(|own| (own.0 - row).abs().max((own.1 - col).abs()) <= gap);
        let clashes = |&(coord, tile): &(Coord, Tile)| {
            self.orbit(coord).skip(1).any(|image| crowds(image) && !figure.0.contains(&(image, tile)))
        };
        let fits = coords().all(has_room) && !figure.0.iter().any(clashes);
        if fits {
            figure.0.iter().for_each(|&(coord, tile)| self.paint(coord, tile));
        }
        fits
    }

    /// `figure` moved to the middle of the board.
    pub fn centre(&self, figure: &Figure) -> Figure {
        let (height, width) = figure.extent();
        figure.shifted(((self.bounds.height - height) / 2, (self.bounds.width - width) / 2))
    }

    /// `figure` moved to a random place off the border, often on a centre line.
    pub fn place(&self, figure: &Figure, rng: &mut Rng) -> Figure {
        const CENTRED: f64 = 0.15;
        let mut offset = |side: i32, length: i32| {
            let slack = side - length;
            if slack % 2 == 0 && rng.chance(CENTRED) { slack / 2 } else { between(rng, 2, slack - 2) }
        };
        let (height, width) = figure.extent();
        figure.shifted((offset(self.bounds.height, height), offset(self.bounds.width, width)))
    }

    /// Stamps the figures that `next` proposes until the walls reach `density` or nothing fits.
    pub fn sprinkle(&mut self, density: f64, gap: i32, mut next: impl FnMut(&Self) -> Figure) {
        const MISSES_IN_A_ROW: usize = 25;
        let mut misses = 0;
        while misses < MISSES_IN_A_ROW && self.walls_short_of(density) > 0 {
            misses = if self.stamp(&next(self), gap) { 0 } else { misses + 1 };
        }
    }
}

fn cell((row, col): Coord) -> Cell {
    Cell::new(row as usize, col as usize)
}

pub fn coord(cell: Cell) -> Coord {
    (cell.row.into(), cell.col.into())
}
