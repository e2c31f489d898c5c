//! Depth-first proof-number search. It always works where a proof or a refutation looks cheapest,
//! and stays in a subtree until that has become clearly costlier than the next best.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use arrayvec::ArrayVec;
use smallvec::SmallVec;

use super::cells::{Vertex, Word};
use super::estimate::Estimate;
use super::features::RecentBounds;
use super::geometry::Geometry;
use super::memory::{Known, Tables};
use super::paths::Paths;
use super::position::Position;
use crate::engine::Meter;

/// The search leaves a child once it costs this many times the next best: where a win looks likelier, and where a
/// loss does. A loss needs every child anyway, so there is less to gain from the order.
const SWITCH_RATIOS: [f32; 2] = [1.5, 10.0];
/// A child may always become this many times as costly, or the search would go in and out for every node.
const LEAST_GROWTH: f32 = 1.125;
/// However large a sum of costs is, it must stay finite, also when it is weighed by the threads that are at it.
const MAX_COST: f32 = 1e34;
/// Bounds the stack. Only dozens of bombs make a game this long.
const MAX_PLIES: u32 = 600;

/// The estimated cost of proving that the player who chooses wins, and that it loses. 0 means proven.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Proof {
    pub win: f32,
    pub loss: f32,
}

impl Proof {
    pub const WON: Self = Self { win: 0.0, loss: f32::INFINITY };

    #[inline(always)]
    pub fn result(self) -> Option<bool> {
        (self.win == 0.0 || self.loss == 0.0).then_some(self.win == 0.0)
    }

    /// As the player who chose before sees it, and the other way round.
    #[inline(always)]
    pub fn for_parent(self, same_player: bool) -> Self {
        if same_player { self } else { Self { win: self.loss, loss: self.win } }
    }

    /// What is known of `position`, or else its estimate.
    pub fn of<G: Geometry>(geometry: &G, tables: &Tables<G::Word>, position: &Position<G::Word>) -> Self {
        recall(geometry, tables, &mut RecentBounds::default(), position).proof
    }
}

#[inline(always)]
fn recall<G: Geometry>(
    geometry: &G,
    tables: &Tables<G::Word>,
    bounds: &mut RecentBounds,
    position: &Position<G::Word>,
) -> Known {
    if let Some(won) = position.result(geometry) {
        return Known { proof: Proof::WON.for_parent(won), work: 1 };
    }
    tables.get(position).unwrap_or_else(|| {
        let proof = Estimate::of(geometry, bounds, position).costs();
        tables.put(position, proof, 1);
        Known { proof, work: 1 }
    })
}

/// How many threads are below each position, by its hash. Threads use it to keep out of each other's way.
pub struct Occupancy([AtomicU8; 1 << 14]);

impl Occupancy {
    pub fn new() -> Self {
        Self([const { AtomicU8::new(0) }; _])
    }

    #[inline(always)]
    fn of<W: Word>(&self, position: &Position<W>) -> &AtomicU8 {
        &self.0[position.hash() as usize % self.0.len()]
    }
}

/// A position, and what is known of it.
struct Node<W: Word> {
    position: Position<W>,
    proof: Proof,
    /// Whether the player who chose before chooses here again.
    same_player: bool,
    /// Whether its shortcut has been tried.
    visited: bool,
}

impl<W: Word> Node<W> {
    #[inline(always)]
    fn proof_for_parent(&self) -> Proof {
        self.proof.for_parent(self.same_player)
    }
}

/// One thread's search.
pub struct Search<'a, G: Geometry> {
    paths: Paths<'a, G>,
    tables: &'a Tables<G::Word>,
    bounds: RecentBounds,
    /// Present if there are other threads.
    occupancy: Option<&'a Occupancy>,
    plies: u32,
    pub too_deep: bool,
}

impl<'a, G: Geometry> Search<'a, G> {
    pub fn new(
        geometry: &'a G,
        tables: &'a Tables<G::Word>,
        occupancy: Option<&'a Occupancy>,
        meter: &'a mut Meter,
    ) -> Self {
        let paths = Paths { geometry, table: &tables.paths, meter };
        Self { paths, tables, bounds: RecentBounds::new(), occupancy, plies: 0, too_deep: false }
    }

    /// Whether the player who chooses wins. If the meter runs out, the tables keep what was found.
    pub fn prove(&mut self, position: &Position<G::Word>) -> Option<bool> {
        let mut root = self.node(*position, true);
        if root.proof.result().is_none() {
            self.visit(&mut root, Proof { win: f32::INFINITY, loss: f32::INFINITY });
        }
        root.proof.result()
    }

    #[inline(always)]
    fn node(&mut self, position: Position<G::Word>, same_player: bool) -> Node<G::Word> {
        let Known { proof, work } = recall(self.paths.geometry, self.tables, &mut self.bounds, &position);
        Node { position, proof, same_player, visited: work > 1 }
    }

    /// Works on `node` until it is proven, or one of its costs reaches `limit`.
    fn visit(&mut self, node: &mut Node<G::Word>, limit: Proof) {
        let before = self.paths.meter.nodes();
        self.too_deep |= self.plies >= MAX_PLIES;
        if self.too_deep || !self.paths.meter.spend() {
            return;
        }
        // A favourite who has just moved has tried to seal before that move, and this move was among its tries.
        let favourite = Some(node.proof.win < node.proof.loss).filter(|&chooser| chooser || node.same_player);
        node.proof = match (!node.visited).then(|| node.position.shortcut(&mut self.paths, favourite)).flatten() {
            Some(won) => Proof::WON.for_parent(won),
            None if self.paths.meter.exhausted() => return,
            None => self.expand(&node.position, limit),
        };
        node.visited = true;
        self.tables.put(&node.position, node.proof, self.paths.meter.nodes() - before);
    }

    fn expand(&mut self, position: &Position<G::Word>, limit: Proof) -> Proof {
        let mut children = SmallVec::<[Node<G::Word>; 3]>::new();
        self.add_children(position, &mut children);
        loop {
            let (mut win, mut loss) = (f32::INFINITY, 0.0);
            for proof in children.iter().map(Node::proof_for_parent) {
                (win, loss) = (win.min(proof.win), loss + proof.loss);
            }
            if win == 0.0 || loss == 0.0 {
                return Proof::WON.for_parent(win == 0.0);
            }
            let proof = Proof { win, loss: loss.min(MAX_COST) };
            if win >= limit.win || proof.loss >= limit.loss || self.paths.meter.exhausted() || self.too_deep {
                return proof;
            }
            let (best, next_best) = self.select(&children, proof);
            let child = &mut children[best];
            let (own, ratio) = (child.proof_for_parent(), SWITCH_RATIOS[usize::from(loss < win)]);
            let child_limit = Proof {
                win: limit.win.min(next_best * ratio).max(own.win * LEAST_GROWTH),
                loss: (limit.loss - proof.loss + own.loss).max(own.loss * LEAST_GROWTH),
            };
            self.descend(child, child_limit.for_parent(child.same_player));
            if self.occupancy.is_some() {
                for child in children.iter_mut().filter(|child| child.proof.result().is_none()) {
                    child.proof = self.tables.get(&child.position).map_or(child.proof, |known| known.proof);
                }
            }
        }
    }

    #[inline(never)]
    fn add_children(&mut self, position: &Position<G::Word>, children: &mut SmallVec<[Node<G::Word>; 3]>) {
        let geometry = self.paths.geometry;
        let mut tried = ArrayVec::<Vertex, 16>::new();
        for cell in position.choices(geometry).iter() {
            if !tried.iter().any(|&earlier| position.are_twins(geometry, earlier, cell)) {
                let (next, same_player) = position.after(geometry, cell);
                self.tables.prefetch(&next);
                children.push(Node { position: next, proof: Proof::default(), same_player, visited: false });
                tried.push(cell);
            }
        }
        for child in children.iter_mut() {
            *child = self.node(child.position, child.same_player);
        }
        self.paths.meter.charge(children.len() as u64);
    }

    /// The child that is cheapest to prove a win by, and the cost of the next best. A child looks
    /// costlier while other threads are in it: much so if a loss is likely, which needs every child.
    #[inline(always)]
    fn select(&self, children: &[Node<G::Word>], parent: Proof) -> (usize, f32) {
        let crowding = if parent.loss < parent.win { 64.0 } else { 1.0 };
        let (mut best, mut lowest, mut next_lowest) = (0, f32::INFINITY, f32::INFINITY);
        for (index, child) in children.iter().enumerate().filter(|(_, child)| child.proof.result().is_none()) {
            let threads = self.occupancy.map_or(0, |occupancy| occupancy.of(&child.position).load(Relaxed));
            let cost = child.proof_for_parent().win * (1.0 + crowding * f32::from(threads));
            if cost < lowest {
                (best, next_lowest, lowest) = (index, lowest, cost);
            } else {
                next_lowest = next_lowest.min(cost);
            }
        }
        (best, next_lowest)
    }

    #[inline(always)]
    fn descend(&mut self, child: &mut Node<G::Word>, limit: Proof) {
        let threads = self.occupancy.map(|occupancy| occupancy.of(&child.position));
        threads.map(|threads| threads.fetch_add(1, Relaxed));
        self.plies += 1;
        self.visit(child, limit);
        self.plies -= 1;
        threads.map(|threads| threads.fetch_sub(1, Relaxed));
    }
}
