//! One move's work on the tree: descend, expand a leaf, back up.

use super::node::{Chooser, Node, ROOT, Tree};
use super::{BestFirst, Settings};
use crate::Rng;
use crate::engine::search::opponent_model::OpponentModel;
use crate::engine::search::{Eval, Position};
use crate::engine::{GameResult, Meter, Player};

/// No line grows longer, which bounds the stack.
const MAX_PLIES: u32 = 1000;
/// Visits are counted in 32 bits.
const MAX_VISITS: u32 = 1 << 30;

struct TreeSearch<'a, 'r, P, E> {
    tree: &'a mut Tree,
    settings: Settings,
    position: P,
    eval: &'a mut E,
    model: Option<OpponentModel<'r, E>>,
    meter: &'a mut Meter,
    rng: &'a mut Rng,
    me: Player,
    /// Log-odds for each point of the evaluation's score.
    log_odds_per_point: f32,
    plies: u32,
}

impl BestFirst {
    /// Grows the tree, and returns the mover's chance from 0 to 1. A forced move costs no nodes.
    pub fn think<P: Position, E: Eval<P>>(
        &mut self,
        position: &P,
        eval: &mut E,
        model: Option<OpponentModel<'_, E>>,
        meter: &mut Meter,
        rng: &mut Rng,
    ) -> f32 {
        let depths = model.as_ref().map(|model| model.depths);
        if std::mem::replace(&mut self.depths, depths) != depths {
            self.forget();
        }
        let (tree, settings, position) = (&mut self.tree, self.settings, position.clone());
        let (me, log_odds_per_point) = (position.to_move(), 1.0 / eval.scale());
        TreeSearch { tree, settings, position, eval, model, meter, rng, me, log_odds_per_point, plies: 0 }.run();
        self.tree.nodes[ROOT].value(self.settings.minimax)
    }
}

impl<P: Position, E: Eval<P>> TreeSearch<'_, '_, P, E> {
    /// Roots the tree at the position, with whatever is already known of it, and grows it until it
    /// is settled or full, or the budget ends.
    fn run(&mut self) {
        match self.tree.find(self.position.hash()) {
            Some(ROOT) => {}
            Some(known) if self.settings.reuse => self.tree.keep(known),
            _ => {
                let root = self.leaf(None);
                self.tree.nodes.clear();
                self.tree.nodes.push(root);
            }
        }
        if self.position.moves().len() > 1 {
            self.grow(ROOT, MAX_VISITS.saturating_sub(self.tree.nodes[ROOT].visits), None);
        }
    }

    #[inline(always)]
    fn has_room(&self) -> bool {
        self.tree.nodes.len() < self.settings.tree_size && !self.meter.exhausted()
    }

    /// Makes about `quota` visits to `at`, and returns how many. At a node of chance, `chance_move` is the
    /// move that has not been made yet.
    fn grow(&mut self, at: usize, quota: u32, chance_move: Option<P::Move>) -> u32 {
        if self.tree.nodes[at].settled || self.plies >= MAX_PLIES {
            self.tree.nodes[at].visits = self.tree.nodes[at].visits.saturating_add(quota);
            return quota;
        }
        let (moves, mut done) = (self.position.moves(), 0);
        if self.tree.children(at).is_empty() {
            let Some(scored) = self.expand(at, &moves, chance_move) else { return 1 };
            done += u32::from(scored);
        }
        self.plies += 1;
        while done < quota && !self.tree.nodes[at].settled && self.has_room() && self.meter.spend() {
            let index = self.select(at);
            let child = self.tree.nodes[at].first() + index;
            // One more visit hardly changes a well-visited node, so they come in batches.
            let share = ((self.tree.nodes[child].visits as f32 * self.settings.batch) as u32).clamp(1, quota - done);
            if self.tree.nodes[child].chooser == Chooser::Chance {
                done += self.grow(child, share, Some(moves[index]));
            } else {
                let undo = self.make(&moves, index, chance_move);
                done += self.grow(child, share, None);
                self.position.unmake(undo);
            }
            self.tree.back_up(at);
        }
        self.plies -= 1;
        done.max(1)
    }

    /// Goes to child number `index`. A sample of chance is drawn from the position and its number
    /// alone, so it is the same on every descent.
    #[inline(always)]
    fn make(&mut self, moves: &[P::Move], index: usize, chance_move: Option<P::Move>) -> P::Undo {
        match chance_move {
            Some(mv) => self.position.make_sampled(mv, &mut Rng::seeded(self.position.hash() ^ index as u64)),
            None => self.position.make(moves[index]),
        }
    }

    /// Gives `at` its children, and returns whether they were scored; `None` if the budget ends
    /// first. After a forced move, or the first of two simultaneous ones, the score can wait.
    #[inline(always)]
    fn expand(&mut self, at: usize, moves: &[P::Move], chance_move: Option<P::Move>) -> Option<bool> {
        let (parent, first) = (self.tree.nodes[at], self.tree.nodes.len());
        let count = if chance_move.is_some() { self.settings.samples.into() } else { moves.len() };
        let waits = count == 1 || (P::SIMULTANEOUS && parent.chooser == Chooser::Me);
        for index in 0..count {
            self.meter.spend().then_some(())?;
            let is_chance = chance_move.is_none() && self.settings.samples > 0 && self.position.is_chance(moves[index]);
            let undo = self.make(moves, index, chance_move);
            let mut child = self.leaf(waits.then_some(parent.own));
            self.position.unmake(undo);
            if is_chance {
                child = Node::leaf(Chooser::Chance, 0, child.own, false);
            }
            child.probability = if chance_move.is_some() { 1.0 / count as f32 } else { 0.0 };
            self.tree.nodes.push(child);
        }
        if let Some(model) = self.model.as_mut().filter(|_| parent.chooser == Chooser::Opponent && count > 1) {
            let tree = &mut *self.tree;
            model.expect(&self.position, moves, self.meter, self.rng, |index, probability| {
                tree.nodes[first + index].probability += probability
            })?;
        }
        self.tree.adopt(at, first);
        self.tree.back_up(at);
        Some(!waits)
    }

    /// The position as a leaf; it takes the `inherited` value unless it is decided.
    #[inline(always)]
    fn leaf(&mut self, inherited: Option<f32>) -> Node {
        let mine = self.position.to_move() == self.me;
        let (value, settled) = match (self.position.result(), inherited) {
            (Some(GameResult::Draw), _) => (self.chance(-self.settings.contempt), true),
            (Some(result), _) => (result.score(self.me) as f32, true),
            _ if self.position.moves().is_empty() => (f32::from(!mine), true),
            (None, Some(value)) => (value, false),
            (None, None) => {
                let score = self.eval.score(&self.position, self.me);
                (self.chance(score as f32 * self.log_odds_per_point), false)
            }
        };
        let (chooser, hash) = if mine { (Chooser::Me, self.position.hash()) } else { (Chooser::Opponent, 0) };
        Node::leaf(chooser, hash, value, settled)
    }

    /// The logistic function with heavier tails, so that a larger lead is preferred even when the win is nearly certain.
    #[inline(always)]
    fn chance(&self, log_odds: f32) -> f32 {
        let tail = 0.5 + 0.5 * log_odds / (4.0 + log_odds.abs());
        let logistic = 1.0 / (1.0 + libm::expf(-log_odds.clamp(-14.0, 14.0)));
        logistic + self.settings.tail * (tail - logistic)
    }

    /// The number of the child to visit next.
    #[inline(always)]
    fn select(&self, at: usize) -> usize {
        let (node, children) = (&self.tree.nodes[at], self.tree.children(at));
        let me = node.chooser == Chooser::Me;
        let exploration = self.settings.c * (std::f32::consts::LN_2 * (node.visits | 2).ilog2() as f32).sqrt();
        let (mut best, mut probability) = ((f32::MIN, 0), 0.0);
        for (index, child) in children.iter().enumerate() {
            let value = child.value(self.settings.minimax);
            let bonus = if child.settled { 0.0 } else { exploration / (child.visits as f32).sqrt() };
            let merit = if me { value } else { 1.0 - value } + bonus;
            best = if merit > best.0 && !child.is_lost_for(me) { (merit, index) } else { best };
            probability += child.probability;
        }
        if probability == 0.0 {
            return best.1;
        }
        // Each child is visited as often as it is expected to come about.
        let need = |(index, child): (usize, &Node)| {
            let probability = child.probability + if index == best.1 { 1.0 - probability } else { 0.0 };
            (if child.settled { -1.0 } else { probability / child.visits as f32 }, index)
        };
        children
            .iter()
            .enumerate()
            .map(need)
            .fold((f32::MIN, 0), |most, next| if next.0 > most.0 { next } else { most })
            .1
    }
}
