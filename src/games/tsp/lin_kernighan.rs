//! Lin-Kernighan search whose step is the best sequential 3-opt move, with kicks to leave a local optimum.
//!
//! Cities are named as in the literature: the edges t1–t2, t3–t4 and t5–t6 go, and t2–t3, t4–t5 and t6–t1 come.

use super::graph::{Cost, Graph};
use super::neighbours::{Neighbour, Neighbours};
use super::open_tour::{OpenTour, PathPosition};
use super::tour::{ActiveCities, Exchange, Tour};
use crate::Rng;
use crate::engine::Meter;

/// The steps of a random walk between the edges that a kick cuts.
const KICK_REACH: usize = 6;
/// How often a kick cuts at the joint, and so moves an end of an open path far away.
const JOINT_KICKS: f64 = 0.02;

pub struct LinKernighan<'a> {
    graph: &'a Graph,
    neighbours: &'a Neighbours,
    depth: usize,
    pub tour: Tour,
    pub length: Cost,
    active: ActiveCities,
    path: OpenTour,
    /// The exchanges since the last kick began.
    undo_log: Vec<Exchange>,
}

/// How a step rearranges the start of the open tour; the numbers are indices into it.
#[derive(Clone, Copy)]
enum Reconnection {
    Reverse { end: usize },
    ReverseTwice { end: usize, then: usize },
    SwapParts { middle: usize, end: usize },
    ReverseParts { middle: usize, end: usize },
}

#[derive(Clone, Copy)]
struct Step {
    reconnection: Reconnection,
    /// Of the whole chain, before the edge that closes the tour.
    gain: Cost,
    loose_end: usize,
}

impl<'a> LinKernighan<'a> {
    pub fn new(graph: &'a Graph, neighbours: &'a Neighbours, depth: usize, order: &[usize]) -> Self {
        let tour = Tour::new(order);
        let (active, length) = (ActiveCities::of_all(&tour), graph.length(order));
        Self { graph, neighbours, depth, tour, length, active, path: OpenTour::default(), undo_log: Vec::new() }
    }

    /// Improves the tour until no chain from an active city does, or the meter runs out.
    pub fn descend(&mut self, meter: &mut Meter) {
        while let Some(t1) = self.active.take().filter(|_| !meter.exhausted()) {
            if let Some(gain) = self.chain(t1, true, meter).or_else(|| self.chain(t1, false, meter)) {
                self.length -= gain;
                for index in 0..self.path.exchanges.len() {
                    self.exchange(self.path.exchanges[index]);
                }
            }
        }
    }

    /// Makes a double bridge, descends from it, and goes back if the tour is longer than it was.
    pub fn kick(&mut self, meter: &mut Meter, rng: &mut Rng) {
        let Some([a, b, c, d]) = self.cuts(rng) else { return };
        let [a2, b2, c2, d2] = [a, b, c, d].map(|city| self.tour.beside(city, true));
        let length = self.length;
        self.undo_log.clear();
        for exchange @ [w, x, y, z] in [[a, a2, d, d2], [a, d, c2, c], [d, c, b2, b], [c, b, a2, d2]] {
            let cost = |from, to| self.graph.cost(from, to);
            self.length += cost(w, y) + cost(x, z) - cost(w, x) - cost(y, z);
            self.exchange(exchange);
        }
        self.descend(meter);
        if self.length > length {
            self.undo_log.iter().rev().for_each(|&[w, x, y, z]| self.tour.exchange([w, y, x, z]));
            self.length = length;
        }
    }

    /// Four cities near each other, in the tour's order, unless two happen to be the same.
    fn cuts(&self, rng: &mut Rng) -> Option<[usize; 4]> {
        let mut place = rng.below(self.graph.places());
        let mut cuts = [(); 4].map(|()| {
            place = self.neighbours.random_walk(place, KICK_REACH, rng);
            place
        });
        if let Some(joint) = self.graph.joint().filter(|_| rng.chance(JOINT_KICKS)) {
            cuts[0] = joint;
        }
        cuts.sort_unstable_by_key(|&city| self.tour.position(city));
        cuts.windows(2).all(|pair| pair[0] != pair[1]).then_some(cuts)
    }

    fn exchange(&mut self, exchange: Exchange) {
        self.tour.exchange(exchange);
        self.undo_log.push(exchange);
        self.active.add(exchange);
    }

    /// Takes steps in the open tour until closing it gives a shorter tour, and says by how much.
    fn chain(&mut self, t1: usize, forwards: bool, meter: &mut Meter) -> Option<Cost> {
        self.path.cut(&self.tour, t1, forwards);
        let mut gain = self.graph.cost(t1, self.path.loose_end(&self.tour));
        for _ in 0..self.depth {
            let step = meter.spend().then(|| self.best_step(t1, gain))??;
            self.take(step.reconnection);
            gain = step.gain;
            let closed = gain - self.graph.cost(step.loose_end, t1);
            if closed > 0 {
                return Some(closed);
            }
        }
        None
    }

    /// The first step that closes with a gain, or else the 3-opt step that leaves the most to go on with.
    fn best_step(&self, t1: usize, gain: Cost) -> Option<Step> {
        let mut best: Option<Step> = None;
        let closes = |step: &Step| step.gain > self.graph.cost(step.loose_end, t1);
        let mut offer = |step: Step| {
            let closes = closes(&step);
            if closes || best.is_none_or(|best| step.gain > best.gain) && self.can_go_on(&step) {
                best = Some(step);
            }
            closes
        };
        let t2 = self.path.loose_end(&self.tour);
        for (t3, at3, gain) in self.joins(t2, t1, gain).filter(|(_, at3, _)| at3.index > 1) {
            if let Some(t4) = at3.before {
                let gain = gain + self.graph.cost(t3, t4);
                let step = Step { reconnection: Reconnection::Reverse { end: at3.index }, gain, loose_end: t4 };
                if closes(&step) {
                    return Some(step);
                }
                if self.after_reversal(t1, t4, at3.index, gain, &mut offer) {
                    break;
                }
            }
            if at3
                .after
                .is_some_and(|t4| self.out_of_loop(t1, t4, at3.index, gain + self.graph.cost(t3, t4), &mut offer))
            {
                break;
            }
        }
        best
    }

    #[inline]
    fn can_go_on(&self, step: &Step) -> bool {
        self.neighbours.of(step.loose_end).first().is_some_and(|nearest| nearest.cost < step.gain)
    }

    /// The edges from `end` that leave some of `gain`: where each leads, and what it leaves.
    #[inline]
    fn joins(&self, end: usize, t1: usize, gain: Cost) -> impl Iterator<Item = (usize, PathPosition, Cost)> {
        let affordable = self.neighbours.of(end).iter().take_while(move |near| near.cost < gain);
        affordable
            .filter(move |near| near.city != t1)
            .map(move |&Neighbour { city, cost }| (city, self.path.locate(&self.tour, city), gain - cost))
    }

    /// With t4 before t3, the cities up to `end` are reversed; a second reversal follows.
    #[inline]
    fn after_reversal(
        &self,
        t1: usize,
        t4: usize,
        end: usize,
        gain: Cost,
        offer: &mut impl FnMut(Step) -> bool,
    ) -> bool {
        self.joins(t4, t1, gain).any(|(t5, at5, gain)| {
            let (t6, then) = if at5.index < end { (at5.after, end - 1 - at5.index) } else { (at5.before, at5.index) };
            t6.filter(|_| then > 1 && then != end).is_some_and(|t6| {
                offer(Step {
                    reconnection: Reconnection::ReverseTwice { end, then },
                    gain: gain + self.graph.cost(t5, t6),
                    loose_end: t6,
                })
            })
        })
    }

    /// With t4 after t3, the cities up to index `last` form a loop, which t5–t6 must open.
    #[inline]
    fn out_of_loop(&self, t1: usize, t4: usize, last: usize, gain: Cost, offer: &mut impl FnMut(Step) -> bool) -> bool {
        let end = last + 1;
        self.joins(t4, t1, gain).filter(|(_, at5, _)| at5.index < last).any(|(t5, at5, gain)| {
            let mut open =
                |t6, reconnection| offer(Step { reconnection, gain: gain + self.graph.cost(t5, t6), loose_end: t6 });
            at5.after.is_some_and(|t6| open(t6, Reconnection::SwapParts { middle: at5.index + 1, end }))
                || at5.before.is_some_and(|t6| open(t6, Reconnection::ReverseParts { middle: at5.index, end }))
        })
    }

    fn take(&mut self, reconnection: Reconnection) {
        let reversals: &[(usize, usize)] = match reconnection {
            Reconnection::Reverse { end } => &[(0, end)],
            Reconnection::ReverseTwice { end, then } => &[(0, end), (0, then)],
            Reconnection::SwapParts { middle, end } => &[(0, middle), (middle, end), (0, end)],
            Reconnection::ReverseParts { middle, end } => &[(0, middle), (middle, end)],
        };
        reversals.iter().for_each(|&(start, end)| self.path.reverse(&self.tour, start, end));
    }
}

#[cfg(test)]
mod tests {
    use super::super::cities::{Cities, Route};
    use super::*;
    use crate::engine::Budget;

    #[test]
    fn the_length_it_keeps_is_the_tours_and_never_rises() {
        for (route, side) in [(Route::OpenPath, 1000), (Route::ClosedTour, 1000), (Route::ClosedTour, 9)] {
            let graph = Graph::new(&Cities::on_lattice(60, side, route, 2));
            let neighbours = Neighbours::new(&graph);
            let mut search = LinKernighan::new(&graph, &neighbours, 10, &Vec::from_iter(0..graph.size()));
            let (mut meter, mut rng, start) = (Meter::new(Budget::Nodes(20_000)), Rng::seeded(1), search.length);
            while !meter.exhausted() {
                let before = search.length;
                search.kick(&mut meter, &mut rng);
                assert_eq!(search.length, graph.length(&search.tour.order()));
                assert!(search.length <= before);
            }
            assert!(search.length < start);
        }
    }
}
