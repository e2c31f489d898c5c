//! Two ways to hold a tour: in order, for local search, and as edges, for building one from parts.

use std::collections::VecDeque;

/// `[a, b, c, d]`: the edges a–b and c–d, met in that order along the tour, become a–c and b–d.
pub type Exchange = [usize; 4];

pub struct Tour {
    order: Vec<u32>,
    positions: Vec<u32>,
}

impl Tour {
    pub fn new(order: &[usize]) -> Self {
        let mut positions = vec![0; order.len()];
        order.iter().enumerate().for_each(|(position, &city)| positions[city] = position as u32);
        Self { order: order.iter().map(|&city| city as u32).collect(), positions }
    }

    pub fn order(&self) -> Vec<usize> {
        self.order.iter().map(|&city| city as usize).collect()
    }

    #[inline]
    pub fn size(&self) -> usize {
        self.order.len()
    }

    #[inline]
    pub fn position(&self, city: usize) -> usize {
        self.positions[city] as usize
    }

    /// `position` may be up to one lap too large.
    #[inline]
    pub fn wrap(&self, position: usize) -> usize {
        position.min(position.wrapping_sub(self.size()))
    }

    #[inline]
    pub fn at(&self, position: usize) -> usize {
        self.order[self.wrap(position)] as usize
    }

    #[inline]
    pub fn beside(&self, city: usize, forwards: bool) -> usize {
        self.at(self.position(city) + if forwards { 1 } else { self.size() - 1 })
    }

    /// Reverses whichever side is shorter, so it may turn the tour's direction round.
    pub fn exchange(&mut self, [a, b, c, d]: Exchange) {
        let [a, b, c, d] = if self.beside(a, true) == b { [a, b, c, d] } else { [d, c, b, a] };
        let inner = self.wrap(self.position(c) + self.size() - self.position(b)) + 1;
        let outer = self.size() - inner;
        let (first, last, cities) = if inner <= outer { (b, c, inner) } else { (d, a, outer) };
        self.reverse(self.position(first), self.position(last), cities / 2);
    }

    /// In stretches that do not pass the ends of the array, which keeps the inner loop tight.
    fn reverse(&mut self, mut low: usize, mut high: usize, mut swaps: usize) {
        while swaps > 0 {
            let stretch = swaps.min(self.size() - low).min(high + 1);
            let sides = self.order.get_disjoint_mut([low..low + stretch, high + 1 - stretch..high + 1]);
            let [left, right] = sides.expect("the two ends have not met");
            for (step, (left, right)) in left.iter_mut().zip(right.iter_mut().rev()).enumerate() {
                std::mem::swap(left, right);
                self.positions[*left as usize] = (low + step) as u32;
                self.positions[*right as usize] = (high - step) as u32;
            }
            (low, high, swaps) = (self.wrap(low + stretch), self.wrap(high + self.size() - stretch), swaps - stretch);
        }
    }
}

/// The cities whose edges have changed since a search last looked at them.
pub struct ActiveCities {
    queue: VecDeque<usize>,
    queued: Vec<bool>,
}

impl ActiveCities {
    pub fn of_all(tour: &Tour) -> Self {
        Self { queue: tour.order().into(), queued: vec![true; tour.size()] }
    }

    pub fn add(&mut self, cities: Exchange) {
        self.queue.extend(cities.into_iter().filter(|&city| !std::mem::replace(&mut self.queued[city], true)));
    }

    pub fn take(&mut self) -> Option<usize> {
        self.queue.pop_front().inspect(|&city| self.queued[city] = false)
    }
}

/// Up to two edges at each city.
#[derive(Clone)]
pub struct Links(Vec<[u32; 2]>);

impl Links {
    const NONE: u32 = u32::MAX;

    pub fn none(size: usize) -> Self {
        Self(vec![[Self::NONE; 2]; size])
    }

    pub fn of(order: &[usize]) -> Self {
        let mut links = Self::none(order.len());
        order.iter().zip(order.iter().cycle().skip(1)).for_each(|(&a, &b)| links.add(a, b));
        links
    }

    pub fn size(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub fn from(&self, city: usize) -> impl Iterator<Item = usize> + use<> {
        self.0[city].into_iter().filter(|&other| other != Self::NONE).map(|other| other as usize)
    }

    #[inline]
    pub fn add(&mut self, a: usize, b: usize) {
        self.replace(a, Self::NONE, b as u32);
        self.replace(b, Self::NONE, a as u32);
    }

    #[inline]
    pub fn remove(&mut self, a: usize, b: usize) {
        self.replace(a, b as u32, Self::NONE);
        self.replace(b, a as u32, Self::NONE);
    }

    #[inline]
    fn replace(&mut self, city: usize, old: u32, new: u32) {
        let links = &mut self.0[city];
        debug_assert!(links.contains(&old));
        links[usize::from(links[0] != old)] = new;
    }

    /// The edges that `other` lacks, each once.
    pub fn not_in<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (usize, usize)> + 'a {
        let changed = self.0.iter().zip(&other.0).enumerate().filter(|(_, (own, other))| own != other);
        changed.flat_map(|(a, (_, other))| {
            self.from(a).filter(move |&b| a < b && !other.contains(&(b as u32))).map(move |b| (a, b))
        })
    }

    /// The cities of the loop through `start`, or of the path that it is an end of.
    #[inline]
    pub fn walk(&self, start: usize) -> impl Iterator<Item = usize> {
        let [first, second] = self.0[start];
        let (mut previous, mut city) = (first.max(second), start as u32);
        std::iter::from_fn(move || {
            let &[one, other] = self.0.get(city as usize)?;
            let next = one ^ other ^ previous;
            (previous, city) = (city, if next as usize == start { Self::NONE } else { next });
            Some(previous as usize)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_exchange_changes_its_two_edges_and_no_other() {
        let order = [3, 0, 6, 2, 7, 5, 1, 4, 8];
        for (start, span, forwards) in (0..9).flat_map(|i| (2..8).flat_map(move |j| [(i, j, true), (i, j, false)])) {
            let mut tour = Tour::new(&order);
            let (a, c) = (tour.at(start), tour.at(start + span));
            let (b, d) = (tour.beside(a, forwards), tour.beside(c, forwards));
            tour.exchange([a, b, c, d]);
            let mut expected = Links::of(&order);
            [(a, b), (c, d)].into_iter().for_each(|(x, y)| expected.remove(x, y));
            [(a, c), (b, d)].into_iter().for_each(|(x, y)| expected.add(x, y));
            assert_eq!(Links::of(&tour.order()).not_in(&expected).count(), 0);
            assert!((0..9).all(|city| tour.at(tour.position(city)) == city));
        }
    }
}
