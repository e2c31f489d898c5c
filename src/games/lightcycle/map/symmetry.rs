//! A map's symmetries, and what follows from them: random starts, wins by mirroring, and which
//! maps are the same.

use std::collections::HashSet;

use super::{Cell, Map, Tile, UNREACHED};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symmetry {
    HalfTurn,
    LeftRight,
    UpDown,
    /// About the diagonal through the top left corner.
    Diagonal,
    AntiDiagonal,
    QuarterTurn,
}

impl Symmetry {
    /// Those that can swap two starts, in the order in which random starts try them.
    pub const SWAPS: [Self; 5] = [Self::HalfTurn, Self::LeftRight, Self::UpDown, Self::Diagonal, Self::AntiDiagonal];

    pub fn name(self) -> &'static str {
        match self {
            Self::HalfTurn => "rotate180",
            Self::LeftRight => "left_right",
            Self::UpDown => "up_down",
            Self::Diagonal => "diagonal",
            Self::AntiDiagonal => "anti_diagonal",
            Self::QuarterTurn => "rotate90",
        }
    }

    /// Whether it carries a board of this size onto itself.
    pub fn fits(self, width: usize, height: usize) -> bool {
        width == height || matches!(self, Self::HalfTurn | Self::LeftRight | Self::UpDown)
    }

    /// Where `cell` goes on a board that it [`fits`](Self::fits).
    #[inline]
    pub fn image(self, cell: Cell, width: usize, height: usize) -> Cell {
        let Cell { row, col } = cell;
        let (far_row, far_col) = (height as u8 - 1 - row, width as u8 - 1 - col);
        let (row, col) = match self {
            Self::HalfTurn => (far_row, far_col),
            Self::LeftRight => (row, far_col),
            Self::UpDown => (far_row, col),
            Self::Diagonal => (col, row),
            Self::AntiDiagonal => (far_col, far_row),
            Self::QuarterTurn => (col, far_row),
        };
        Cell { row, col }
    }
}

/// What a half turn or a reflection does to a step of (rows down, columns right). Each undoes itself.
pub type Involution = fn((i32, i32)) -> (i32, i32);
/// In the order of [`Symmetry::SWAPS`].
pub const INVOLUTIONS: [Involution; 5] = [
    |(down, right)| (-down, -right),
    |(down, right)| (down, -right),
    |(down, right)| (-down, right),
    |(down, right)| (right, down),
    |(down, right)| (-right, -down),
];

/// A map's width and tiles in each of its eight orientations.
pub struct Layout([Vec<u8>; 8]);

impl Layout {
    /// `tiles` runs row by row.
    pub fn of(width: usize, tiles: &[Tile]) -> Self {
        let height = tiles.len() / width;
        Self(std::array::from_fn(|bits| {
            let (transposed, flip_rows, flip_cols) = (bits & 1 != 0, bits & 2 != 0, bits & 4 != 0);
            let (rows, cols) = if transposed { (width, height) } else { (height, width) };
            let mut bytes = Vec::with_capacity(tiles.len() + 1);
            bytes.push(cols as u8);
            for row in (0..rows).map(|row| if flip_rows { rows - 1 - row } else { row }) {
                for col in (0..cols).map(|col| if flip_cols { cols - 1 - col } else { col }) {
                    bytes.push(tiles[if transposed { col * width + row } else { row * width + col }].glyph() as u8);
                }
            }
            bytes
        }))
    }

    /// The width and the height.
    pub fn size(&self) -> (usize, usize) {
        (self.0[0][0].into(), self.0[1][0].into())
    }

    /// The fewest cells in which two maps differ, however they are turned. Maps of two sizes have none.
    pub fn distance(&self, other: &Self) -> Option<usize> {
        let own = &self.0[0];
        let alike = other.0.iter().filter(|turned| (turned[0], turned.len()) == (own[0], own.len()));
        alike.map(|turned| own.iter().zip(turned).map(|(one, two)| u16::from(one != two)).sum::<u16>().into()).min()
    }

    /// Whether it differs from each of `others` in at least so many cells.
    pub fn is_apart<'a>(&self, others: impl IntoIterator<Item = &'a Self>, least: usize) -> bool {
        others.into_iter().filter_map(|other| self.distance(other)).all(|distance| distance >= least)
    }
}

impl Map {
    #[inline]
    fn image(&self, symmetry: Symmetry, cell: Cell) -> Cell {
        symmetry.image(cell, self.width, self.height)
    }

    /// Whether `symmetry` leaves every tile as it is, wherever it takes the starts.
    pub fn keeps(&self, symmetry: Symmetry) -> bool {
        symmetry.fits(self.width, self.height)
            && self.cells().all(|cell| self.tile(cell) == self.tile(self.image(symmetry, cell)))
    }

    /// The symmetry that the tiles come nearest to, if they come near any, and the pairs of cells that break it.
    pub fn nearly_kept(&self) -> Option<(Symmetry, Vec<[Cell; 2]>)> {
        /// At most one pair may differ for so many cells.
        const CELLS_PER_BREAK: usize = 25;
        let breaks = |swap| {
            let pairs = self.cells().map(|cell| [cell, self.image(swap, cell)]);
            (
                swap,
                pairs.filter(|&[cell, image]| cell < image && self.tile(cell) != self.tile(image)).collect::<Vec<_>>(),
            )
        };
        // A symmetry that swaps the starts is the one that was meant.
        let mut swaps: Vec<Symmetry> = self.start_swaps().collect();
        if swaps.is_empty() {
            swaps.extend(Symmetry::SWAPS.into_iter().filter(|swap| swap.fits(self.width, self.height)));
        }
        let nearest = swaps.into_iter().map(breaks).min_by_key(|(_, pairs)| pairs.len());
        nearest.filter(|(_, pairs)| pairs.len() <= (self.tiles.len() / CELLS_PER_BREAK).max(2))
    }

    /// Those that take each start to the other, whatever they do to the tiles.
    fn start_swaps(&self) -> impl Iterator<Item = Symmetry> {
        let [one, two] = self.starts;
        Symmetry::SWAPS
            .into_iter()
            .filter(move |&swap| swap.fits(self.width, self.height) && self.image(swap, one) == two)
    }

    /// The first symmetry of the map that swaps its starts.
    pub fn swap(&self) -> Option<Symmetry> {
        self.start_swaps().find(|&swap| self.keeps(swap))
    }

    /// Every start that `starts = "random"` may draw; none if the map has no [`Self::swap`].
    pub fn random_starts(&self) -> Vec<[Cell; 2]> {
        let Some(swap) = self.swap() else { return Vec::new() };
        let empty = self.reachable().filter(|&cell| self.tile(cell) == Tile::Empty);
        empty.map(|cell| [cell, self.image(swap, cell)]).filter(|[one, two]| one != two).collect()
    }

    /// Whether player 2 always wins by mirroring player 1: what the players can reach holds no powerup,
    /// and is either symmetric with no cell that is its own image, or two copies of one region.
    pub fn mirror_win(&self) -> bool {
        self.symmetric_without_fixed_cell() || self.separated_into_copies()
    }

    /// Whether each player has a region of its own without powerups, and a shift, with or without a
    /// turn or a reflection, takes the one region and start to the other.
    fn separated_into_copies(&self) -> bool {
        let regions = self.starts.map(|start| {
            let (mut region, mut waiting) = (HashSet::new(), vec![start]);
            while let Some(cell) = waiting.pop() {
                waiting.extend(self.exits(cell).filter(|next| !self.starts.contains(next) && region.insert(*next)));
            }
            region
        });
        let offsets = |player: usize| {
            let start = self.starts[player];
            let offset = move |cell: &Cell| [cell.row as i32 - start.row as i32, cell.col as i32 - start.col as i32];
            regions[player].iter().map(offset)
        };
        let plain = regions.iter().flatten().all(|&cell| self.tile(cell) == Tile::Empty);
        plain && regions[0].len() == regions[1].len() && regions[0].is_disjoint(&regions[1]) && {
            let second: HashSet<[i32; 2]> = offsets(1).collect();
            [[1, 1], [1, -1], [-1, 1], [-1, -1]].into_iter().any(|[down, right]| {
                offsets(0).all(|[row, col]| second.contains(&[down * row, right * col]))
                    || offsets(0).all(|[row, col]| second.contains(&[down * col, right * row]))
            })
        }
    }

    /// On a map with a [`Self::swap`], such as a generated one, this is all of [`Self::mirror_win`].
    pub fn symmetric_without_fixed_cell(&self) -> bool {
        let distances = self.distances(&self.starts);
        let reached = |cell: Cell| distances[cell.index(self.width)] != UNREACHED;
        self.start_swaps().any(|swap| {
            self.cells().filter(|&cell| reached(cell)).all(|cell| {
                let image = self.image(swap, cell);
                image != cell && reached(image) && self.tile(cell) == Tile::Empty
            })
        })
    }

    /// A key that two maps share if their tiles are the same up to rotation and reflection. The
    /// starts are left out, as random starts make one map of two that differ in nothing else.
    pub fn canonical_key(&self) -> u128 {
        self.layout().0.iter().map(|bytes| xxhash_rust::xxh3::xxh3_128(bytes)).min().expect("there are eight")
    }

    pub fn layout(&self) -> Layout {
        Layout::of(self.width, &self.tiles)
    }
}
