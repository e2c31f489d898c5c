//! Depth-first proof-number search. It always works where a proof or a refutation looks cheapest,
//! and stays in a subtree until that has become clearly costlier than the next best.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use arrayvec::ArrayVec;
use smallvec::SmallVec;

use super::cells::{Vertex, Word};
use super::estimate;
use super::geometry::Geometry;
use super::paths::{PathTable, Paths};
use super::plain::Plain;
use super::position::Position;
use super::powered::Powered;
use super::table::{Key, Table, Value};
use crate::engine::Meter;

/// A power of two, which an `f32` holds exactly.
const INFINITE: u64 = 1 << 58;
/// The search leaves a child once it costs this many times the next best.
const SWITCH_RATIO: f32 = 2.0;
/// Bounds the stack. Only dozens of bombs make a game this long.
const MAX_PLIES: u32 = 600;

/// The estimated cost of proving that the player who chooses wins, and that it loses. 0 means proven.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Proof {
    pub win: u64,
    pub loss: u64,
}

impl Proof {
    pub const WON: Self = Self { win: 0, loss: INFINITE };
    pub const LOST: Self = Self { win: INFINITE, loss: 0 };

    pub fn result(self) -> Option<bool> {
        (self.win == 0 || self.loss == 0).then_some(self.win == 0)
    }

    /// As the player who chose before sees it, and the other way round.
    #[inline(always)]
    pub fn for_parent(self, same_player: bool) -> Self {
        if same_player { self } else { Self { win: self.loss, loss: self.win } }
    }
}

#[derive(Clone, Copy, Default)]
struct Stored {
    win: f32,
    loss: f32,
    work: u32,
}

impl Value for Stored {
    #[inline(always)]
    fn work(&self) -> u32 {
        self.work
    }
}

/// All that searches remember. It is true of any position with the same numbering of cells.
pub struct Tables<W> {
    plain: Table<Plain<W>, Stored>,
    powered: Table<Powered<W>, Stored>,
    paths: PathTable<W>,
}

impl<W: Word> Tables<W> {
    pub fn new(max_bytes: usize) -> Self {
        let eighth = max_bytes / 8;
        Self { plain: Table::new(5 * eighth), powered: Table::new(2 * eighth), paths: Table::new(eighth) }
    }

    #[inline(always)]
    fn get(&self, position: &Position<W>) -> Option<Proof> {
        let stored = match position {
            Position::Plain(plain) => self.plain.get(plain),
            Position::Powered(powered) => self.powered.get(powered),
        };
        stored.map(|stored| Proof { win: stored.win as u64, loss: stored.loss as u64 })
    }

    #[inline(always)]
    fn put(&self, position: &Position<W>, proof: Proof, nodes: u64) {
        let change = |stored: &mut Stored| {
            // Another thread may have finished the proof meanwhile.
            if stored.work == 0 || stored.win != 0.0 && stored.loss != 0.0 {
                (stored.win, stored.loss) = (proof.win as f32, proof.loss as f32);
            }
            stored.work = stored.work.saturating_add(nodes.try_into().unwrap_or(u32::MAX));
        };
        match position {
            Position::Plain(plain) => self.plain.update(plain, change),
            Position::Powered(powered) => self.powered.update(powered, change),
        }
    }
}

/// How many threads are below each position, by its hash. Threads use it to keep out of each other's way.
pub struct Occupancy([AtomicU8; 1 << 14]);

impl Occupancy {
    pub fn new() -> Self {
        Self([const { AtomicU8::new(0) }; _])
    }

    #[inline(always)]
    fn of<W: Word>(&self, position: &Position<W>) -> &AtomicU8 {
        let hash = match position {
            Position::Plain(plain) => plain.hash(),
            Position::Powered(powered) => powered.hash(),
        };
        &self.0[hash as usize % self.0.len()]
    }
}

/// A position, and what is known of it.
pub struct Node<W> {
    position: Position<W>,
    pub proof: Proof,
    /// Whether the player who chose before chooses here again.
    same_player: bool,
    /// Whether its shortcut has been tried.
    visited: bool,
}

impl<W: Word> Node<W> {
    #[inline(always)]
    pub fn new<G: Geometry<Word = W>>(geometry: &G, tables: &Tables<W>, position: Position<W>) -> Self {
        let stored = tables.get(&position);
        let proof = stored.unwrap_or_else(|| estimate::proof(geometry, &position));
        Self { position, proof, same_player: false, visited: stored.is_some() }
    }

    #[inline(always)]
    fn proof_for_parent(&self) -> Proof {
        self.proof.for_parent(self.same_player)
    }
}

/// One thread's search.
pub struct Search<'a, G: Geometry> {
    paths: Paths<'a, G>,
    tables: &'a Tables<G::Word>,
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
        Self { paths: Paths { geometry, table: &tables.paths, meter }, tables, occupancy, plies: 0, too_deep: false }
    }

    /// Whether the player who chooses wins. If the meter runs out, the tables keep what was found.
    pub fn prove(&mut self, position: &Position<G::Word>) -> Option<bool> {
        let mut root = Node::new(self.paths.geometry, self.tables, *position);
        if root.proof.result().is_none() {
            self.visit(&mut root, Proof { win: INFINITE, loss: INFINITE });
        }
        root.proof.result()
    }

    /// Works on `node` until it is proven, or one of its costs reaches `limit`.
    fn visit(&mut self, node: &mut Node<G::Word>, limit: Proof) {
        let before = self.paths.meter.nodes();
        self.too_deep |= self.plies >= MAX_PLIES;
        if self.too_deep || !self.paths.meter.spend() {
            return;
        }
        node.proof = match (!node.visited).then(|| node.position.shortcut(&mut self.paths)).flatten() {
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
            let proofs = || children.iter().map(Node::proof_for_parent);
            let win = proofs().map(|proof| proof.win).min().unwrap_or(INFINITE);
            // Siblings share much of their proofs, so all but the costliest count only half.
            let losses = || proofs().map(|proof| proof.loss);
            let loss = (losses().sum::<u64>() + losses().max().unwrap_or(0)).div_ceil(2);
            if win == 0 || loss == 0 {
                return Proof::WON.for_parent(win == 0);
            }
            // However large the sum, it must not pass for a proof.
            let proof = Proof { win, loss: loss.min(INFINITE / 2) };
            if win >= limit.win || proof.loss >= limit.loss || self.paths.meter.exhausted() || self.too_deep {
                return proof;
            }
            let (best, next_best) = self.select(&children, proof);
            let child = &mut children[best];
            let own = child.proof_for_parent();
            let child_limit = Proof {
                win: limit.win.min((next_best * SWITCH_RATIO) as u64).max(own.win + own.win / 8 + 1),
                loss: limit.loss - proof.loss + own.loss,
            };
            self.descend(child, child_limit.for_parent(child.same_player));
            if self.occupancy.is_some() {
                for child in children.iter_mut().filter(|child| child.proof.result().is_none()) {
                    child.proof = self.tables.get(&child.position).unwrap_or(child.proof);
                }
            }
        }
    }

    #[inline(never)]
    fn add_children(&self, position: &Position<G::Word>, children: &mut SmallVec<[Node<G::Word>; 3]>) {
        let geometry = self.paths.geometry;
        let mut tried = ArrayVec::<Vertex, 16>::new();
        for cell in position.choices(geometry).iter() {
            if !tried.iter().any(|&earlier| position.are_twins(geometry, earlier, cell)) {
                let (next, same_player) = position.after(geometry, cell);
                children.push(Node { same_player, ..Node::new(geometry, self.tables, next) });
                tried.push(cell);
            }
        }
    }

    /// The child that is cheapest to prove a win by, and the cost of the next best. A child looks
    /// costlier while other threads are in it: much so if a loss is likely, which needs every child.
    #[inline(always)]
    fn select(&self, children: &[Node<G::Word>], parent: Proof) -> (usize, f32) {
        let crowding = if parent.loss < parent.win { 64.0 } else { 1.0 };
        let (mut best, mut lowest, mut next_lowest) = (0, f32::INFINITY, f32::INFINITY);
        for (index, child) in children.iter().enumerate().filter(|(_, child)| child.proof.result().is_none()) {
            let threads = self.occupancy.map_or(0, |occupancy| occupancy.of(&child.position).load(Relaxed));
            let cost = child.proof_for_parent().win as f32 * (1.0 + crowding * f32::from(threads));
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
