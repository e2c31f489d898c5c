//! A k-d tree whose searches choose for themselves which boxes to enter: by quadrant, by what has
//! been removed, or by penalty.

use std::ops::Range;

use super::cities::squared_distance;
use crate::engine::scene::Point;

const LEAF_SIZE: usize = 8;
/// The children of node `n` are `2n` and `2n + 1`.
const ROOT: usize = 1;

#[derive(Clone, Copy, Default)]
pub struct BoundingBox {
    pub low: Point,
    pub high: Point,
}

impl BoundingBox {
    pub fn around(points: impl Iterator<Item = Point>) -> Self {
        let join = |a: Self, b: Self| Self {
            low: [0, 1].map(|axis| a.low[axis].min(b.low[axis])),
            high: [0, 1].map(|axis| a.high[axis].max(b.high[axis])),
        };
        points.map(|point| Self { low: point, high: point }).reduce(join).unwrap_or_default()
    }

    pub fn side(&self, axis: usize) -> f64 {
        self.high[axis] - self.low[axis]
    }

    #[inline]
    fn squared_distance(&self, at: Point) -> f64 {
        squared_distance(at, [0, 1].map(|axis| at[axis].max(self.low[axis]).min(self.high[axis])))
    }
}

pub trait TreeVisitor {
    fn enters(&self, node: usize, bounds: &BoundingBox, squared_distance: f64) -> bool;
    fn visit(&mut self, index: usize, squared_distance: f64);
}

pub struct KdTree {
    /// In the order of the leaves, so that points close in the plane are mostly close in memory.
    pub points: Vec<Point>,
    bounds: Vec<BoundingBox>,
}

impl KdTree {
    /// Puts `items` into the order of [`Self::points`].
    pub fn arrange<T: Ord>(items: &mut [(Point, T)]) -> Self {
        let mut bounds = vec![BoundingBox::default(); 2 * items.len().div_ceil(LEAF_SIZE).next_power_of_two()];
        split(items, ROOT, &mut bounds);
        Self { points: items.iter().map(|item| item.0).collect(), bounds }
    }

    /// Offers `search` the boxes and points around `at`, nearer boxes first.
    pub fn search(&self, at: Point, search: &mut impl TreeVisitor) {
        self.descend(ROOT, 0..self.points.len(), at, search);
    }

    fn descend(&self, node: usize, range: Range<usize>, at: Point, search: &mut impl TreeVisitor) {
        let Some(children) = children(node, &range) else {
            return range.for_each(|index| search.visit(index, squared_distance(at, self.points[index])));
        };
        let [low, high] = children.map(|(node, range)| (self.bounds[node].squared_distance(at), node, range));
        for (distance, node, range) in if low.0 <= high.0 { [low, high] } else { [high, low] } {
            if search.enters(node, &self.bounds[node], distance) {
                self.descend(node, range, at, search);
            }
        }
    }

    /// For each node, the values of its points joined into one.
    pub fn summarise<T: Copy + Default>(&self, value: impl Fn(usize) -> T, join: impl Fn(T, T) -> T) -> Vec<T> {
        let mut nodes = vec![(ROOT, 0..self.points.len())];
        let mut next = 0;
        while let Some((node, range)) = nodes.get(next) {
            nodes.extend(children(*node, range).into_iter().flatten());
            next += 1;
        }
        let mut summaries = vec![T::default(); self.bounds.len()];
        for (node, range) in nodes.into_iter().rev() {
            summaries[node] = match children(node, &range) {
                Some([(low, _), (high, _)]) => join(summaries[low], summaries[high]),
                None => range.map(&value).reduce(&join).unwrap_or_default(),
            };
        }
        summaries
    }

    /// The nodes that hold a point, from the root down.
    pub fn nodes_above(&self, index: usize) -> impl Iterator<Item = usize> {
        let holder = move |(node, range): &(usize, Range<usize>)| {
            children(*node, range)?.into_iter().find(|(_, range)| range.contains(&index))
        };
        std::iter::successors(Some((ROOT, 0..self.points.len())), holder).map(|(node, _)| node)
    }
}

#[inline]
fn children(node: usize, range: &Range<usize>) -> Option<[(usize, Range<usize>); 2]> {
    let middle = range.start + range.len() / 2;
    (range.len() > LEAF_SIZE).then_some([(2 * node, range.start..middle), (2 * node + 1, middle..range.end)])
}

/// The order is total and the leaves are sorted, so the result does not depend on how the standard library selects.
fn split<T: Ord>(items: &mut [(Point, T)], node: usize, bounds: &mut [BoundingBox]) {
    bounds[node] = BoundingBox::around(items.iter().map(|item| item.0));
    let axis = usize::from(bounds[node].side(1) > bounds[node].side(0));
    let along_axis = |a: &(Point, T), b: &(Point, T)| a.0[axis].total_cmp(&b.0[axis]).then_with(|| a.1.cmp(&b.1));
    let Some(children) = children(node, &(0..items.len())) else {
        return items.sort_unstable_by(along_axis);
    };
    items.select_nth_unstable_by(children[1].1.start, along_axis);
    for (node, range) in children {
        split(&mut items[range], node, bounds);
    }
}
