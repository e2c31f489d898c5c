//! A tour cut open at one edge, on which moves are tried. Most chains of moves gain nothing, so
//! they are tried on a short list of segments of the real tour, at a cost that does not grow with it.

use super::tour::{Exchange, Tour};

/// Cities that follow each other in the real tour, by their distance along it from the cut.
#[derive(Clone, Copy)]
struct Segment {
    low: usize,
    len: usize,
    reversed: bool,
}

impl Segment {
    fn first(self) -> usize {
        if self.reversed { self.low + self.len - 1 } else { self.low }
    }

    fn last(self) -> usize {
        if self.reversed { self.low } else { self.low + self.len - 1 }
    }
}

/// Where a city lies in the open tour.
pub struct PathPosition {
    /// From 0 at the loose end.
    pub index: usize,
    /// Its neighbour towards the loose end, unless the open tour added that edge: those are not broken again.
    pub before: Option<usize>,
    pub after: Option<usize>,
}

/// A path from the loose end, which moves, to the anchor, which does not.
#[derive(Default)]
pub struct OpenTour {
    /// The real position of the first loose end.
    origin: usize,
    forwards: bool,
    segments: Vec<Segment>,
    /// What makes the real tour into this path, closed.
    pub exchanges: Vec<Exchange>,
}

impl OpenTour {
    /// Starts again, with the edge on one side of `anchor` cut.
    pub fn cut(&mut self, tour: &Tour, anchor: usize, forwards: bool) {
        (self.origin, self.forwards) = (tour.position(tour.beside(anchor, forwards)), forwards);
        self.segments.clear();
        self.segments.push(Segment { low: 0, len: tour.size(), reversed: false });
        self.exchanges.clear();
    }

    pub fn loose_end(&self, tour: &Tour) -> usize {
        self.city(tour, self.segments[0].first())
    }

    #[inline]
    fn city(&self, tour: &Tour, distance: usize) -> usize {
        tour.at(if self.forwards { self.origin + distance } else { self.origin + tour.size() - distance })
    }

    #[inline]
    pub fn locate(&self, tour: &Tour, city: usize) -> PathPosition {
        let position = tour.position(city);
        let (from, to) = if self.forwards { (self.origin, position) } else { (position, self.origin) };
        let distance = tour.wrap(to + tour.size() - from);
        let mut start = 0;
        for segment in &self.segments {
            let offset = distance.wrapping_sub(segment.low);
            if offset < segment.len {
                let lower = (offset > 0).then(|| self.city(tour, distance - 1));
                let higher = (offset + 1 < segment.len).then(|| self.city(tour, distance + 1));
                return if segment.reversed {
                    PathPosition { index: start + segment.len - 1 - offset, before: higher, after: lower }
                } else {
                    PathPosition { index: start + offset, before: lower, after: higher }
                };
            }
            start += segment.len;
        }
        unreachable!("the segments cover the tour")
    }

    /// Reverses the cities from index `start` up to `end`, which the anchor is not among.
    pub fn reverse(&mut self, tour: &Tour, start: usize, end: usize) {
        let (first, beyond) = (self.split(start), self.split(end));
        let before = self.segments[first.checked_sub(1).unwrap_or(self.segments.len() - 1)];
        let ends = [
            before.last(),
            self.segments[first].first(),
            self.segments[beyond - 1].last(),
            self.segments[beyond].first(),
        ];
        self.exchanges.push(ends.map(|distance| self.city(tour, distance)));
        self.segments[first..beyond].reverse();
        self.segments[first..beyond].iter_mut().for_each(|segment| segment.reversed ^= true);
    }

    /// Makes a segment start at `index`, and says which.
    fn split(&mut self, mut index: usize) -> usize {
        let mut number = 0;
        while index >= self.segments[number].len {
            index -= self.segments[number].len;
            number += 1;
        }
        if index == 0 {
            return number;
        }
        let segment = self.segments[number];
        let rest = segment.len - index;
        let (head, tail) =
            if segment.reversed { (segment.low + rest, segment.low) } else { (segment.low, segment.low + index) };
        self.segments[number] = Segment { low: head, len: index, ..segment };
        self.segments.insert(number + 1, Segment { low: tail, len: rest, ..segment });
        number + 1
    }
}
