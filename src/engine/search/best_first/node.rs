//! The tree of a best-first search, and how values climb it. Every value is the chance, from 0 to 1,
//! of the player who searches.

use std::ops::Range;

pub const ROOT: usize = 0;

/// Who picks among a node's children.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Chooser {
    Me,
    Opponent,
    Chance,
}

#[derive(Clone, Copy, Debug)]
pub struct Node {
    /// Of its position, where [`Chooser::Me`] is to move.
    hash: u32,
    first: u32,
    /// The leaves below it, and the descents that found it settled.
    pub visits: u32,
    /// What it was worth as a leaf.
    pub own: f32,
    mean: f32,
    minimax: f32,
    /// The probability that chance, or the opponent model, leads here from the parent. If those of
    /// all siblings add up to less than 1, the rest goes to the parent's best choice.
    pub probability: f32,
    count: u8,
    pub chooser: Chooser,
    /// Whether its value is final.
    pub settled: bool,
}

impl Node {
    #[inline(always)]
    pub fn leaf(chooser: Chooser, hash: u64, value: f32, settled: bool) -> Self {
        let hash = hash as u32;
        Self {
            hash,
            first: 0,
            visits: 1,
            own: value,
            mean: value,
            minimax: value,
            probability: 0.0,
            count: 0,
            chooser,
            settled,
        }
    }

    #[inline(always)]
    pub fn first(&self) -> usize {
        self.first as usize
    }

    #[inline(always)]
    fn children(&self) -> Range<usize> {
        self.first()..self.first() + usize::from(self.count)
    }

    /// `minimax` is the weight of that value beside the mean.
    #[inline(always)]
    pub fn value(&self, minimax: f32) -> f32 {
        self.mean + minimax * (self.minimax - self.mean)
    }

    /// Whether it is a sure loss: for the player who searches if `me`, else for the opponent.
    #[inline(always)]
    pub fn is_lost_for(&self, me: bool) -> bool {
        self.settled & (self.minimax == f32::from(!me))
    }
}

/// A node's children lie side by side, in the order of its moves.
#[derive(Clone, Default)]
pub struct Tree {
    pub nodes: Vec<Node>,
    /// Where the part that is kept is copied to.
    spare: Vec<Node>,
}

impl Tree {
    #[inline(always)]
    pub fn children(&self, at: usize) -> &[Node] {
        &self.nodes[self.nodes[at].children()]
    }

    /// Makes the nodes from `first` on the children of `at`.
    #[inline(always)]
    pub fn adopt(&mut self, at: usize, first: usize) {
        (self.nodes[at].first, self.nodes[at].count) = (first as u32, (self.nodes.len() - first) as u8);
    }

    /// The position with this `hash`, if it is the root's or that of the searcher's next turn.
    pub fn find(&self, hash: u64) -> Option<usize> {
        let root = self.nodes.first()?;
        std::iter::once(ROOT).chain(root.children()).find_map(|at| self.find_turn(at, hash))
    }

    fn find_turn(&self, at: usize, hash: u64) -> Option<usize> {
        match self.nodes[at].chooser {
            Chooser::Me => (self.nodes[at].hash == hash as u32).then_some(at),
            _ => self.nodes[at].children().find_map(|child| self.find_turn(child, hash)),
        }
    }

    /// Makes `at` the root, and drops all that is not below it.
    pub fn keep(&mut self, at: usize) {
        self.spare.clear();
        self.spare.push(self.nodes[at]);
        let mut next = 0;
        while let Some(&node) = self.spare.get(next) {
            self.spare[next].first = self.spare.len() as u32;
            self.spare.extend_from_slice(&self.nodes[node.children()]);
            next += 1;
        }
        std::mem::swap(&mut self.nodes, &mut self.spare);
    }

    /// Values `at` anew from its children.
    #[inline(always)]
    pub fn back_up(&mut self, at: usize) {
        let (node, children) = (self.nodes[at], self.children(at));
        let me = node.chooser == Chooser::Me;
        let (mut visits, mut weight, mut sum) = (u32::from(children.len() == 1), 1.0, node.own);
        let (mut best, mut all_settled, mut won, mut probability) = (children[0].minimax, true, false, 0.0);
        for child in children {
            let share = if child.is_lost_for(me) { 0.0 } else { child.visits as f32 };
            (visits, weight, sum) = (visits.saturating_add(child.visits), weight + share, sum + share * child.mean);
            best = if (child.minimax > best) == me { child.minimax } else { best };
            (all_settled, won) = (all_settled & child.settled, won | child.is_lost_for(!me));
            probability += child.probability;
        }
        let (mut mean, mut minimax, mut settled) = (sum / weight, best, all_settled | won);
        if probability > 0.0 {
            let worst = children.iter().fold(1.0, |worst, child| child.mean.min(worst));
            (mean, settled) =
                (worst, settled && children.iter().all(|child| child.settled || child.probability == 0.0));
            for child in children {
                mean += child.probability * (child.mean - worst);
                minimax += child.probability * (child.minimax - best);
            }
        }
        self.nodes[at] = Node { visits, mean: if settled { minimax } else { mean }, minimax, settled, ..node };
    }
}
