//! How cells are numbered, and which are neighbours.

use super::cells::{Cells, Vertex, Word};

/// A row and a column.
pub type Coord = (i32, i32);

/// The steps of [`Direction::ALL`](crate::games::lightcycle::direction::Direction::ALL).
pub const STEPS: [Coord; 4] = [(-1, 0), (1, 0), (0, -1), (0, 1)];

pub type Set<G> = Cells<<G as Geometry>::Word>;

/// The operations on sets of cells, written once over four steps.
pub trait Geometry: Sync {
    type Word: Word;

    /// Where the `cells` of `colour` get by one step up, down, left and right. The result may have
    /// bits that are no cell.
    fn steps(&self, cells: Self::Word, colour: usize) -> [Self::Word; 4];
    fn coord(&self, cell: Vertex) -> Coord;
    fn vertex(&self, coord: Coord) -> Option<Vertex>;

    #[inline(always)]
    fn spread(&self, cells: Self::Word, colour: usize) -> Self::Word {
        let [up, down, left, right] = self.steps(cells, colour);
        (up | down) | (left | right)
    }

    #[inline(always)]
    fn neighbours(&self, cells: Set<Self>) -> Set<Self> {
        Cells([self.spread(cells.0[1], 1), self.spread(cells.0[0], 0)])
    }

    /// The cells of `open` next to `head`, which are all of the other colour.
    #[inline(always)]
    fn exits(&self, open: Set<Self>, head: Vertex) -> Self::Word {
        self.spread(head.word(), head.colour()) & open.words(head.colour()).1
    }

    /// `seeds`, and the cells that paths through `open` lead to from them.
    #[inline(always)]
    fn flood(&self, open: Set<Self>, seeds: Set<Self>) -> Set<Self> {
        let [mut even, mut odd] = seeds.0;
        even |= self.spread(odd, 1) & open.0[0];
        loop {
            odd |= self.spread(even, 0) & open.0[1];
            let grown = even | self.spread(odd, 1) & open.0[0];
            if grown == even {
                return Cells([even, odd]);
            }
            even = grown;
        }
    }

    /// The cells of `open` that `head`, which is not among them, can reach.
    #[inline(always)]
    fn reach(&self, open: Set<Self>, head: Vertex) -> Set<Self> {
        self.flood(open, Cells::single(head)) & open
    }

    /// Those of `cells` with fewer than two neighbours among them.
    #[inline(always)]
    fn dead_ends(&self, cells: Set<Self>) -> Set<Self> {
        let twice = |colour: usize| at_least_two(self.steps(cells.0[colour], colour));
        cells - Cells([twice(1), twice(0)])
    }

    /// Those of `cells` whose neighbours do not all join up within their 3×3 square. No other cell
    /// can cut the set in two.
    #[inline(always)]
    fn narrows(&self, cells: Set<Self>) -> Set<Self> {
        let sides = [self.steps(cells.0[1], 1), self.steps(cells.0[0], 0)];
        let narrow = |colour: usize| {
            let [below, above, right, left] = sides[colour];
            let [.., right_of_other, left_of_other] = sides[1 - colour];
            let [below_right, above_right, ..] = self.steps(cells.0[1 - colour] & right_of_other, 1 - colour);
            let [below_left, above_left, ..] = self.steps(cells.0[1 - colour] & left_of_other, 1 - colour);
            // Going round clockwise, a group of neighbours ends where the next 2×2 square is incomplete.
            at_least_two([
                above & !(above_right & right),
                right & !(below_right & below),
                below & !(below_left & left),
                left & !(above_left & above),
            ])
        };
        cells & Cells([narrow(0), narrow(1)])
    }

    /// The cells at most `radius` rows and columns from `centre`. The result may have bits that are no cell.
    fn square(&self, centre: Vertex, radius: isize) -> Set<Self>;

    /// The pairs of neighbours among `cells`.
    #[inline(always)]
    fn edges(&self, cells: Set<Self>) -> i32 {
        let [up, down, left, right] = self.steps(cells.0[0], 0);
        let odd = cells.0[1];
        (up & odd).count() + (down & odd).count() + (left & odd).count() + (right & odd).count()
    }
}

#[inline(always)]
pub fn at_least_two<W: Word>([a, b, c, d]: [W; 4]) -> W {
    (a & b) | (c & d) | ((a | b) & (c | d))
}

#[inline(always)]
pub fn at_least_three<W: Word>([a, b, c, d]: [W; 4]) -> W {
    (a & b & (c | d)) | (c & d & (a | b))
}
