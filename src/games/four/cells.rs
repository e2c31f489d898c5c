//! Sets of cells as bits, a byte per column from the bottom up, and the lines of four among them.
//! The two spare bits of each byte keep a shifted line from wrapping into the next column.

pub type Cells = u64;

pub const COLUMNS: u8 = 7;
pub const ROWS: u8 = 6;
pub const CELLS: u8 = COLUMNS * ROWS;

pub const BOTTOM: Cells = 0x0001_0101_0101_0101;
pub const ALL: Cells = BOTTOM * 0b11_1111;
/// Rows 1, 3 and 5, which fall to player 1 when every move is answered in the same column.
pub const ODD_ROWS: Cells = BOTTOM * 0b01_0101;
pub const EVEN_ROWS: Cells = BOTTOM * 0b10_1010;

/// The shifts that step along a row and along the two diagonals.
const SIDEWAYS: [u32; 3] = [8, 7, 9];
pub const DIRECTIONS: [u32; 4] = [1, SIDEWAYS[0], SIDEWAYS[1], SIDEWAYS[2]];

#[inline]
pub const fn column(index: u8) -> Cells {
    0b11_1111 << (8 * index)
}

#[inline]
pub fn cell(column: u8, row: u8) -> Cells {
    1 << (8 * column + row)
}

/// The column of the first of `cells`.
#[inline]
pub fn column_of(cells: Cells) -> u8 {
    (cells.trailing_zeros() / 8) as u8
}

/// The first of `cells`, if any.
#[inline]
pub fn first(cells: Cells) -> Cells {
    cells & cells.wrapping_neg()
}

#[inline]
pub fn each(mut cells: Cells) -> impl Iterator<Item = Cells> {
    std::iter::from_fn(move || Some(first(cells)).filter(|&cell| cell != 0).inspect(|cell| cells ^= cell))
}

/// Different for any two positions; each column has a byte to itself.
#[inline]
pub fn key(own: Cells, other: Cells) -> u64 {
    own + (own | other)
}

#[inline]
pub fn mirrored(cells: Cells) -> Cells {
    cells.swap_bytes() >> 8
}

/// Every cell that is higher than one of `cells` in its column.
#[inline]
pub fn above(cells: Cells) -> Cells {
    let capped = cells | (BOTTOM << ROWS);
    !(capped ^ (capped - BOTTOM)) & ALL
}

/// The first cell of each line of four within `cells` that runs in steps of `step`.
#[inline]
pub fn fours(cells: Cells, step: u32) -> Cells {
    let pairs = cells & (cells >> step);
    pairs & (pairs >> (2 * step))
}

#[inline]
pub fn has_four(cells: Cells) -> bool {
    DIRECTIONS.iter().fold(0, |found, &step| found | fours(cells, step)) != 0
}

/// The cells among `empty` that would complete a four with `stones`, none of which floats above one.
#[inline]
pub fn threats(stones: Cells, empty: Cells) -> Cells {
    let on_top = (stones << 1) & (stones << 2) & (stones << 3);
    let completing = SIDEWAYS.iter().fold(on_top, |found, &step| {
        let (before, after) = (stones << step, stones >> step);
        let two_before = before & (stones << (2 * step));
        let two_after = after & (stones >> (2 * step));
        found | two_before & (after | stones << (3 * step)) | two_after & (before | stones >> (3 * step))
    });
    completing & empty
}
