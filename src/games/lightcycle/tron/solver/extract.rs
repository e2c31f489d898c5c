//! The part of a game's state that can still matter, taken out of a board of any size.

use super::cells::Cells;
use super::geometry::{Coord, Geometry, STEPS};
use super::powered::{Cycle, Powered};
use crate::games::lightcycle::Tile;
use crate::games::lightcycle::map::Cell;
use crate::games::lightcycle::state::{AnyGridState, MapLayout, Status, sized};
use crate::games::lightcycle::tron::rules::TRAP_RADIUS;

pub struct Extract {
    /// The heads, as walls, and all else that the rest of the game can touch.
    cells: Vec<(Coord, Tile)>,
    heads: [Coord; 2],
    status: Status,
    /// The first row and column of the map that are not all wall.
    map_corner: Coord,
}

impl Extract {
    pub fn new(state: &AnyGridState) -> Self {
        let (MapLayout { width, height, origin, .. }, status) = (state.layout(), *state.status());
        let on_map = |&(row, col): &Coord| (row as usize) < height && (col as usize) < width;
        let tile = |(row, col): Coord| {
            let cell = Cell::new(row as usize, col as usize);
            sized!(state, grid => grid.index_of(cell).map_or(Tile::Wall, |index| grid.tile(index)))
        };
        let heads = sized!(state, grid => status.heads.map(|head| grid.cell(head)));
        let heads = heads.map(|cell| (cell.row.into(), cell.col.into()));

        let mut cells = heads.map(|head| (head, Tile::Wall)).to_vec();
        let mut taken = vec![false; width * height];
        // Adds what `wanted` accepts at `offsets` from the cells, and from those added too if `repeat`.
        let mut grow = |cells: &mut Vec<(Coord, Tile)>, offsets: &[Coord], wanted: fn(Tile) -> bool, repeat| {
            let (mut next, known) = (0, cells.len());
            while next < if repeat { cells.len() } else { known } {
                let ((row, col), _) = cells[next];
                for coord in offsets.iter().map(|(down, right)| (row + down, col + right)).filter(on_map) {
                    let taken = &mut taken[coord.0 as usize * width + coord.1 as usize];
                    if !*taken && wanted(tile(coord)) {
                        *taken = true;
                        cells.push((coord, tile(coord)));
                    }
                }
                next += 1;
            }
        };
        let holds = |cells: &[(Coord, Tile)], kind| cells.iter().any(|&(_, tile)| tile == kind);
        grow(&mut cells, &STEPS, Tile::is_open, true);
        if status.armor != [false; 2] || holds(&cells, Tile::Armor) || holds(&cells, Tile::Bomb) {
            grow(&mut cells, &STEPS, |tile| tile != Tile::Wall, true);
        }
        if holds(&cells, Tile::Trap) {
            let range = || -TRAP_RADIUS as i32..=TRAP_RADIUS as i32;
            let offsets: Vec<Coord> = range().flat_map(|down| range().map(move |right| (down, right))).collect();
            grow(&mut cells, &offsets, |tile| tile != Tile::Wall, false);
        }

        Self { cells, heads, status, map_corner: (origin.row.into(), origin.col.into()) }
    }

    pub fn coords(&self) -> impl ExactSizeIterator<Item = Coord> {
        self.cells.iter().map(|&(coord, _)| coord)
    }

    /// Where to put the top left of a rectangle that ends at `corner`, so that it holds all cells.
    /// The map's own corner is preferred: then the positions of a game share their table entries.
    pub fn origin(&self, corner: Coord) -> Option<Coord> {
        let [first, last] = bounding_box(self.coords());
        [self.map_corner, first]
            .into_iter()
            .find(|origin| last.0 - origin.0 <= corner.0 && last.1 - origin.1 <= corner.1)
    }

    /// `geometry` has a vertex for each of [`Self::coords`], less `origin`.
    pub fn position<G: Geometry>(&self, geometry: &G, origin: Coord) -> Powered<G::Word> {
        let vertex = |(row, col): Coord| geometry.vertex((row - origin.0, col - origin.1)).expect("every cell fits");
        let all = |wanted: &dyn Fn(Tile) -> bool| -> Cells<G::Word> {
            self.cells.iter().filter(|&&(_, tile)| wanted(tile)).map(|&(coord, _)| vertex(coord)).collect()
        };
        let barriers = all(&|tile| tile == Tile::Barrier);
        let [traps, armors, speeds, bombs] = Tile::POWERUPS.map(|kind| all(&|tile| tile == kind));
        let Status { armor, speed, to_move, .. } = self.status;
        let cycles = [0, 1].map(|at| Cycle { head: vertex(self.heads[at]), armor: armor[at], speed: speed[at] });
        let (open, mover) = (all(&Tile::is_open), to_move as u8);
        Powered { open, barriers, traps, armors, speeds, bombs, cycles, mover, ..Powered::default() }
    }
}

fn bounding_box(coords: impl Iterator<Item = Coord>) -> [Coord; 2] {
    coords.fold([(i32::MAX, i32::MAX), (0, 0)], |[first, last], (row, col)| {
        [(first.0.min(row), first.1.min(col)), (last.0.max(row), last.1.max(col))]
    })
}
