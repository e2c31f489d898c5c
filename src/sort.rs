//! Stable sorting in little machine code. The standard library compiles its whole sort anew for each closure, which
//! for the lab's many short lists would be a twelfth of the build.

use std::cmp::Ordering;

/// Up to this length a list is sorted in place.
const SHORT: usize = 12;

pub trait Sort<T> {
    /// As `sort_by`.
    fn order_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    /// As `sort_by_key`.
    #[inline]
    fn order_by_key<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        self.order_by(|one, other| key(one).cmp(&key(other)));
    }
}

impl<T> Sort<T> for [T] {
    #[inline]
    fn order_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        if self.len() > SHORT {
            let swaps = swaps(self.len(), &mut |one, other| compare(&self[one], &self[other]));
            return swaps.into_iter().enumerate().for_each(|(one, other)| self.swap(one, other));
        }
        for mut at in 1..self.len() {
            while at > 0 && compare(&self[at - 1], &self[at]).is_gt() {
                self.swap(at - 1, at);
                at -= 1;
            }
        }
    }
}

/// For each place in turn, the one to swap it with.
fn swaps(length: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<usize> {
    let mut sources: Vec<usize> = (0..length).collect();
    sources.sort_by(|&one, &other| compare(one, other));
    for place in 0..length {
        // An item from an earlier place has been swapped on.
        while sources[place] < place {
            sources[place] = sources[sources[place]];
        }
    }
    sources
}

#[test]
fn it_orders_as_the_standard_sort_does() {
    let mut rng = crate::Rng::seeded(1);
    for length in (0..40).chain([1000]) {
        let mut items: Vec<_> = (0..length).map(|place| (rng.below(7), place)).collect();
        let mut expected = items.clone();
        expected.sort_by_key(|item| item.0);
        items.order_by_key(|item| item.0);
        assert_eq!(items, expected);
    }
}
