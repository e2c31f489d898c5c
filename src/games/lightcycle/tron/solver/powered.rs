//! Positions in which a powerup can still play a part.
//!
//! Chance is taken out by letting one of the players, the *placer*, choose where each trap's barriers
//! fall. A player who wins although the opponent is the placer wins whatever chance does.

use super::cells::{Cells, Vertex, Word};
use super::chambers::alternating;
use super::geometry::Geometry;
use super::paths::{Paths, Region};
use super::plain::Plain;
use super::position::Position;
use super::table::Key;
use crate::games::lightcycle::tron::rules::{BOMB_RADIUS, SPEED_MOVES, TRAP_BARRIERS, TRAP_RADIUS};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cycle {
    pub head: Vertex,
    pub armor: bool,
    pub speed: u8,
}

/// Players are numbered from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Powered<W> {
    /// Empty, or with a powerup.
    pub open: Cells<W>,
    pub barriers: Cells<W>,
    pub traps: Cells<W>,
    pub armors: Cells<W>,
    pub speeds: Cells<W>,
    pub bombs: Cells<W>,
    pub cycles: [Cycle; 2],
    pub mover: u8,
    pub placer: u8,
    /// Of a trap that was just taken: the barriers still to place, and the player they go around.
    pub barriers_due: u8,
    pub victim: u8,
}

impl<W: Word> Key for Powered<W> {
    fn hash(&self) -> u64 {
        let [one, two] = self.cycles.map(|cycle| [cycle.head.0, cycle.speed * 2 + u8::from(cycle.armor)]);
        let rest = [one[0], one[1], two[0], two[1], self.mover, self.placer, self.barriers_due, self.victim];
        self.powerups().hash(self.barriers.hash(self.open.hash(u64::from_le_bytes(rest))))
    }
}

impl<W: Word> Powered<W> {
    fn powerups(&self) -> Cells<W> {
        self.traps | self.armors | self.speeds | self.bombs
    }

    /// The mover's, then the opponent's.
    pub fn cycles_in_turn(&self) -> [Cycle; 2] {
        [self.mover, 1 - self.mover].map(|player| self.cycles[usize::from(player)])
    }

    pub fn heads_in_turn(&self) -> [Vertex; 2] {
        self.cycles_in_turn().map(|cycle| cycle.head)
    }

    /// The player who makes the next choice: a move, or the place of a barrier.
    pub fn chooser(&self) -> u8 {
        if self.barriers_due > 0 { self.placer } else { self.mover }
    }

    pub fn choices<G: Geometry<Word = W>>(&self, geometry: &G) -> Cells<W> {
        if self.barriers_due > 0 {
            return self.trap_sites(geometry);
        }
        let [Cycle { head, armor, .. }, _] = self.cycles_in_turn();
        geometry.neighbours(Cells::single(head)) & if armor { self.open | self.barriers } else { self.open }
    }

    fn trap_sites<G: Geometry<Word = W>>(&self, geometry: &G) -> Cells<W> {
        let victim = self.cycles[usize::from(self.victim)].head;
        (geometry.square(victim, TRAP_RADIUS) - geometry.square(victim, TRAP_RADIUS - 1))
            & (self.open - self.powerups())
    }

    /// The position after one of [`Self::choices`].
    pub fn after<G: Geometry<Word = W>>(mut self, geometry: &G, cell: Vertex) -> Self {
        if self.barriers_due > 0 {
            (self.open, self.barriers) = (self.open.without(cell), self.barriers.with(cell));
            self.barriers_due -= 1;
        } else {
            self.step(geometry, cell);
        }
        if self.barriers_due == 0 || self.trap_sites(geometry).is_empty() {
            (self.barriers_due, self.victim) = (0, 0);
        }
        self
    }

    fn step<G: Geometry<Word = W>>(&mut self, geometry: &G, to: Vertex) {
        let (mover, [before, _]) = (self.mover, self.cycles_in_turn());
        let armor = self.armors.contains(to) || before.armor && !self.barriers.contains(to);
        let speed = if self.speeds.contains(to) { SPEED_MOVES } else { before.speed };
        self.cycles[usize::from(mover)] = Cycle { head: to, armor, speed: speed - u8::from(before.speed > 0) };
        self.mover = if before.speed > 0 { mover } else { 1 - mover };
        self.barriers = self.barriers.with(before.head);
        if self.bombs.contains(to) {
            let cleared = self.barriers & geometry.square(to, BOMB_RADIUS);
            (self.open, self.barriers) = (self.open | cleared, self.barriers - cleared);
        }
        if self.traps.contains(to) {
            (self.barriers_due, self.victim) = (TRAP_BARRIERS as u8, 1 - mover);
        }
        self.for_each_set(|cells| cells.without(to));
    }

    fn for_each_set(&mut self, change: impl Fn(Cells<W>) -> Cells<W>) {
        let Self { open, barriers, traps, armors, speeds, bombs, .. } = self;
        [open, barriers, traps, armors, speeds, bombs].into_iter().for_each(|cells| *cells = change(*cells));
    }

    /// Every cell that `cycles` may ever stand on, and possibly more, with how often armor can take
    /// them through a barrier. It holds as long as nobody else takes a bomb.
    fn range<G: Geometry<Word = W>>(&self, geometry: &G, cycles: &[Cycle]) -> (Cells<W>, i32) {
        let barriers = self.barriers.with(self.cycles[0].head).with(self.cycles[1].head);
        let held = cycles.iter().filter(|cycle| cycle.armor).count() as i32;
        let mut range: Cells<W> = cycles.iter().map(|cycle| cycle.head).collect();
        let (mut passable, mut bombs, mut crossings) = (self.open, self.bombs, 0);
        loop {
            range = geometry.flood(passable, range);
            if let Some(bomb) = (bombs & range).first() {
                (passable, bombs) = (passable | barriers & geometry.square(bomb, BOMB_RADIUS), bombs.without(bomb));
            } else if crossings < held + (self.armors & range).count() {
                (range, crossings) = (range | geometry.neighbours(range) & barriers, crossings + 1);
            } else {
                return (range, crossings);
            }
        }
    }

    /// The same game without what can no longer matter.
    pub fn simplified<G: Geometry<Word = W>>(mut self, geometry: &G) -> Position<W> {
        let (range, _) = self.range(geometry, &self.cycles);
        // A trap's barriers can also fall out of range, so there every cell counts.
        if self.barriers_due > 0 || self.traps.meets(range) {
            return Position::Powered(self);
        }
        self.for_each_set(|cells| cells & range);
        self.placer = 0;
        if self.powerups().is_empty() && self.cycles.iter().all(|cycle| !cycle.armor && cycle.speed == 0) {
            Position::Plain(Plain { open: self.open, heads: self.heads_in_turn() })
        } else {
            Position::Powered(self)
        }
    }

    /// Whether the mover wins, if one player has a path that the other can neither disturb nor outlast.
    pub fn shortcut<G: Geometry<Word = W>>(&self, paths: &mut Paths<'_, G>) -> Option<bool> {
        let (geometry, [mover, opponent]) = (paths.geometry, self.cycles_in_turn());
        (self.barriers_due == 0).then_some(())?;
        for (winner, loser, moves_first) in [(mover, opponent, true), (opponent, mover, false)] {
            let (range, crossings) = self.range(geometry, &[loser]);
            if !range.meets(self.traps | self.bombs) {
                let counts = (range & self.open).counts();
                let most = (0..=crossings)
                    .map(|even| alternating([counts[0] + even, counts[1] + crossings - even], loser.head.colour()))
                    .fold(0, i32::max);
                let cells = geometry.reach(self.open - range - self.powerups(), winner.head);
                let needed = most + i32::from(winner.speed) + i32::from(moves_first);
                if paths.has_path(Region { cells, head: winner.head }, needed)? {
                    return Some(moves_first);
                }
            }
        }
        None
    }
}
