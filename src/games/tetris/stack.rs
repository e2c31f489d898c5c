//! The solvers' well: its top rows as bit masks, so that a copy is cheap and a move costs the same at any height.

use super::piece::{CELLS, COLUMNS, FULL_ROW, Piece, Placement, columns_of};

/// The rows kept. Lower ones are forgotten, and no piece is dropped into them.
pub const WINDOW: usize = u64::BITS as usize;

/// What a stack looks like from above, and what is buried in it. Heights count from the window's bottom.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Profile {
    pub heights: [u8; COLUMNS],
    /// A bit for each row of the window that has a hole: an empty cell with a filled one somewhere above.
    pub holed: u64,
    /// Rows with a hole, the forgotten ones included.
    pub holed_rows: u32,
    /// Holes, the forgotten ones included.
    pub holes: u32,
    pub forgotten_rows: u32,
    pub lines: u32,
}

impl Profile {
    #[inline]
    pub fn top(&self) -> usize {
        self.heights.into_iter().fold(0, u8::max).into()
    }

    #[inline]
    pub fn height(&self) -> usize {
        self.forgotten_rows as usize + self.top()
    }

    /// Adds a piece that clears nothing.
    #[inline]
    fn cover(&mut self, Placement { mv, orientation }: &Placement, landing: usize) {
        let mut holed = 0;
        for x in 0..orientation.width {
            let height = &mut self.heights[usize::from(mv.column) + x];
            let bottom = landing as u8 + orientation.bottoms[x];
            self.holes += u32::from(bottom - *height);
            holed |= (1u64 << bottom) - (1u64 << *height);
            *height = landing as u8 + orientation.tops[x];
        }
        self.holed_rows += (holed & !self.holed).count_ones();
        self.holed |= holed;
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Stack {
    /// From the bottom up, with room for a piece on top.
    pub rows: [u8; WINDOW],
    pub profile: Profile,
    forgotten_holes: u32,
}

impl Stack {
    pub fn new() -> Self {
        Self { rows: [0; WINDOW], profile: Profile::default(), forgotten_holes: 0 }
    }

    /// From up to eight rows, a byte each from the bottom up.
    pub fn from_low_rows(rows: u64) -> Self {
        let mut stack = Self::new();
        stack.rows[..size_of::<u64>()].copy_from_slice(&rows.to_le_bytes());
        stack.recompute_profile(size_of::<u64>());
        stack
    }

    /// The converse, if the stack is that low.
    pub fn low_rows(&self) -> Option<u64> {
        let rows = self.rows.first_chunk().copied().map(u64::from_le_bytes);
        rows.filter(|_| self.profile.height() <= size_of::<u64>())
    }

    /// The row where the bottom of the piece comes to rest, unless forgotten rows could decide it.
    /// The window's lowest row is then never cleared, so every piece can land somewhere.
    #[inline]
    pub fn landing(&self, Placement { mv, orientation }: &Placement) -> Option<usize> {
        let heights = &self.profile.heights[usize::from(mv.column)..][..orientation.width];
        let rests = heights.iter().zip(orientation.bottoms).map(|(height, bottom)| height.saturating_sub(bottom));
        let landing = rests.fold(0, u8::max);
        (landing > 0 || self.profile.forgotten_rows == 0).then_some(landing.into())
    }

    /// Each way to drop `piece`, with its landing row.
    pub fn drops(&self, piece: Piece) -> impl Iterator<Item = (&'static Placement, usize)> {
        piece.placements().iter().filter_map(|placement| Some((placement, self.landing(placement)?)))
    }

    /// The four rows from `landing` up with the piece in them, a byte each.
    #[inline]
    fn merged(&self, Placement { mv, orientation }: &Placement, landing: usize) -> u32 {
        let rows = self.rows[landing..].first_chunk().expect("there is room for a piece");
        u32::from_le_bytes(*rows) | u32::from_le_bytes(orientation.rows) << mv.column
    }

    /// The profile that [`Self::play`] would leave. It is quick, as most drops clear nothing.
    #[inline]
    pub fn preview(&self, placement: &Placement, landing: usize) -> Profile {
        if has_full_row(self.merged(placement, landing)) {
            let mut next = *self;
            next.play(placement, landing);
            return next.profile;
        }
        let mut profile = self.profile;
        profile.cover(placement, landing);
        profile
    }

    pub fn play(&mut self, placement: &Placement, landing: usize) {
        let merged = self.merged(placement, landing);
        self.rows[landing..][..CELLS].copy_from_slice(&merged.to_le_bytes());
        if has_full_row(merged) {
            self.clear(landing);
        } else {
            self.profile.cover(placement, landing);
        }
        while self.profile.top() > WINDOW - CELLS {
            self.forget_lowest_row();
        }
    }

    /// Plays a drop that is known to land.
    pub fn replay(&mut self, placement: &Placement) {
        self.play(placement, self.landing(placement).expect("the search found that it lands"));
    }

    /// How many of the piece's own cells vanish with the rows it fills.
    pub fn cells_cleared(&self, placement: &Placement, landing: usize) -> u32 {
        let rows = self.merged(placement, landing).to_le_bytes().into_iter().zip(placement.orientation.rows);
        rows.filter(|&(row, _)| row == FULL_ROW).map(|(_, own)| own.count_ones()).sum()
    }

    fn clear(&mut self, landing: usize) {
        let top = self.profile.top().max(landing + CELLS);
        let mut kept = landing;
        for y in landing..top {
            let row = std::mem::take(&mut self.rows[y]);
            if row != FULL_ROW {
                self.rows[kept] = row;
                kept += 1;
            }
        }
        self.profile.lines += (top - kept) as u32;
        self.recompute_profile(kept);
    }

    /// Works the profile out from the rows below `top`.
    fn recompute_profile(&mut self, top: usize) {
        let profile = &mut self.profile;
        (profile.heights, profile.holed) = ([0; COLUMNS], 0);
        (profile.holes, profile.holed_rows) = (self.forgotten_holes, profile.forgotten_rows);
        let mut covered = 0;
        for (y, &row) in self.rows[..top].iter().enumerate().rev() {
            columns_of(row & !covered).for_each(|column| profile.heights[column] = y as u8 + 1);
            let holes = covered & !row;
            profile.holes += holes.count_ones();
            profile.holed_rows += u32::from(holes != 0);
            profile.holed |= u64::from(holes != 0) << y;
            covered |= row;
        }
    }

    /// Nothing will fill the row now, so all its empty cells count as holes.
    #[cold]
    fn forget_lowest_row(&mut self) {
        self.forgotten_holes += self.rows[0].count_zeros();
        self.profile.forgotten_rows += 1;
        self.rows[0] = 0;
        self.rows.rotate_left(1);
        self.recompute_profile(WINDOW);
    }
}

/// The usual test for a zero byte, on the complement.
#[inline]
fn has_full_row(rows: u32) -> bool {
    (!rows).wrapping_sub(0x0101_0101) & rows & 0x8080_8080 != 0
}

#[cfg(test)]
mod tests {
    use super::super::well::Well;
    use super::*;
    use crate::Rng;

    #[test]
    fn a_stack_agrees_with_the_checker_far_above_its_window() {
        let mut rng = Rng::seeded(1);
        let (mut stack, mut well) = (Stack::new(), Well::new());
        for _ in 0..20_000 {
            let piece = Piece::ALL[rng.below(Piece::ALL.len())];
            let mut drops: Vec<_> = stack.drops(piece).collect();
            rng.shuffle(&mut drops);
            let among = if rng.chance(0.1) { 1 } else { drops.len() };
            let &(placement, landing) = drops[..among].iter().min_by_key(|(_, landing)| *landing).unwrap();
            stack.play(placement, landing);
            well.play(piece, placement.mv);
            assert_eq!((stack.profile.lines as usize, stack.profile.height()), (well.lines(), well.height()));
            let mut surveyed = stack;
            surveyed.recompute_profile(WINDOW);
            assert_eq!(surveyed.profile, stack.profile);
        }
        assert!(well.lines() > 1000 && well.height() > 10 * WINDOW);
    }
}
