//! A tour cut open at one edge and rearranged on paper. Most chains of moves come to nothing, so
//! they are tried on a short list of runs of the real tour, at a cost that does not grow with it.

use super::tour::{Exchange, Tour};

/// Cities that follow each other in the real tour, by their distance along it from the cut.
#[derive(Clone, Copy)]
struct Run {
    low: usize,
    len: usize,
    reversed: bool,
}

impl Run {
    fn first(self) -> usize {
        if self.reversed { self.low + self.len - 1 } else { self.low }
    }

    fn last(self) -> usize {
        if self.reversed { self.low } else { self.low + self.len - 1 }
    }
}

/// Where a city lies in the draft.
pub struct Spot {
    /// From 0 at the loose end.
    pub index: usize,
    /// Its neighbour towards the loose end, unless the draft added that edge: those are not broken again.
    pub before: Option<usize>,
    pub after: Option<usize>,
}

/// A path from the loose end, which moves, to the anchor, which does not.
#[derive(Default)]
pub struct Draft {
    /// The real position of the first loose end.
    origin: usize,
    forwards: bool,
    runs: Vec<Run>,
    /// What makes the real tour into this path, closed.
    pub exchanges: Vec<Exchange>,
}

impl Draft {
    /// Starts again, with the edge on one side of `anchor` cut.
    pub fn cut(&mut self, tour: &Tour, anchor: usize, forwards: bool) {
        (self.origin, self.forwards) = (tour.position(tour.beside(anchor, forwards)), forwards);
        self.runs.clear();
        self.runs.push(Run { low: 0, len: tour.size(), reversed: false });
        self.exchanges.clear();
    }

    pub fn loose_end(&self, tour: &Tour) -> usize {
        self.city(tour, self.runs[0].first())
    }

    #[inline]
    fn city(&self, tour: &Tour, distance: usize) -> usize {
        tour.at(if self.forwards { self.origin + distance } else { self.origin + tour.size() - distance })
    }

    #[inline]
    pub fn locate(&self, tour: &Tour, city: usize) -> Spot {
        let position = tour.position(city);
        let (from, to) = if self.forwards { (self.origin, position) } else { (position, self.origin) };
        let distance = tour.wrap(to + tour.size() - from);
        let mut start = 0;
        for run in &self.runs {
            let offset = distance.wrapping_sub(run.low);
            if offset < run.len {
                let lower = (offset > 0).then(|| self.city(tour, distance - 1));
                let higher = (offset + 1 < run.len).then(|| self.city(tour, distance + 1));
                return if run.reversed {
                    Spot { index: start + run.len - 1 - offset, before: higher, after: lower }
                } else {
                    Spot { index: start + offset, before: lower, after: higher }
                };
            }
            start += run.len;
        }
        unreachable!("the runs cover the tour")
    }

    /// Reverses the cities from index `start` up to `end`, which the anchor is not among.
    pub fn reverse(&mut self, tour: &Tour, start: usize, end: usize) {
        let (first, beyond) = (self.split(start), self.split(end));
        let before = self.runs[first.checked_sub(1).unwrap_or(self.runs.len() - 1)];
        let ends = [before.last(), self.runs[first].first(), self.runs[beyond - 1].last(), self.runs[beyond].first()];
        self.exchanges.push(ends.map(|distance| self.city(tour, distance)));
        self.runs[first..beyond].reverse();
        self.runs[first..beyond].iter_mut().for_each(|run| run.reversed ^= true);
    }

    /// Makes a run start at `index`, and says which.
    fn split(&mut self, mut index: usize) -> usize {
        let mut number = 0;
        while index >= self.runs[number].len {
            index -= self.runs[number].len;
            number += 1;
        }
        if index == 0 {
            return number;
        }
        let run = self.runs[number];
        let rest = run.len - index;
        let (head, tail) = if run.reversed { (run.low + rest, run.low) } else { (run.low, run.low + index) };
        self.runs[number] = Run { low: head, len: index, ..run };
        self.runs.insert(number + 1, Run { low: tail, len: rest, ..run });
        number + 1
    }
}
