//! The Q network: its inputs, and its quick evaluation inside a search.
//!
//! It has three branches: the board (1 for each free cell), the two players' locations (the
//! searcher's first) and the action. Positions in a search differ in few cells, so the board's first
//! layer is updated, not recomputed. That is done in integers, whose sums do not depend on the
//! order of the updates.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::term::heads;
use crate::engine::Player;
use crate::engine::learn::{Block, Dense, LANES, Network, Packed, ReluLayer};
use crate::games::bits::ones;
use crate::games::lightcycle::kernel::{Kernel, Plane, Simd, Vector};
use crate::games::lightcycle::state::{GridState, MapLayout};
use crate::games::lightcycle::{Board, Direction, Size};

pub const LOCATION_INPUTS: usize = 4;
pub const ACTION_INPUTS: usize = Direction::ALL.len();
/// The value of a position with no safe move.
pub const LOST: f32 = -1.0;
/// The integer that stands for 1 in the board's first layer.
pub const ONE: f32 = (1 << 16) as f32;

/// What a Q model's file says of its network: the one map size it takes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct About {
    pub width: usize,
    pub height: usize,
}

#[inline(always)]
fn locations<S: Size>(grid: &GridState<S>, player: Player) -> [f32; LOCATION_INPUTS] {
    let [own, opponent] = heads(grid, player);
    let (own, opponent, MapLayout { width, height, .. }) = (grid.cell(own), grid.cell(opponent), grid.layout);
    let (cells, sides) = ([own.row, own.col, opponent.row, opponent.col], [height, width, height, width]);
    std::array::from_fn(|index| f32::from(cells[index]) / sides[index] as i32 as f32)
}

/// The network's input for `player`, but for the action.
pub fn state_input<S: Size>(grid: &GridState<S>, player: Player) -> Vec<f32> {
    let mut input = vec![0.0; grid.layout.width * grid.layout.height];
    grid.free.indices().for_each(|index| input[grid.cell(index).index(grid.layout.width)] = 1.0);
    input.extend(locations(grid, player));
    input
}

pub fn action_input(action: Direction) -> [f32; ACTION_INPUTS] {
    Direction::ALL.map(|direction| f32::from(direction == action))
}

type Sums = [i32; LANES];

struct Weights {
    /// The board's first layer: its blocks for each cell, then for the bias.
    cells: Vec<Sums>,
    second_board_layer: Option<ReluLayer>,
    locations: ReluLayer,
    joint_from_board: Packed,
    joint_from_locations: Packed,
    /// For each block of the joining layer, its bias plus what each action adds.
    actions: Vec<[Block; ACTION_INPUTS]>,
    /// The output's weights and bias, if the joining layer is a hidden one.
    last: Option<(Vec<Block>, f32)>,
}

#[derive(Clone)]
pub struct Q {
    pub about: About,
    weights: Arc<Weights>,
    /// The board that `sums` are for, and where it lay in its map.
    seen: (Option<MapLayout>, Vec<u64>),
    sums: Vec<Sums>,
    board: Vec<Block>,
    second_board: Vec<Block>,
    locations: Vec<Block>,
}

impl Q {
    /// `None` if the network is not of a Q model's shape.
    pub fn new(network: &Network, about: About) -> Option<Self> {
        let [board, locations, action] = &network.branches[..] else { return None };
        let ([first, second @ ..], [locations], [action]) = (&board[..], &locations[..], &action[..]) else {
            return None;
        };
        let (joint, last) = network.trunk.split_first()?;
        let inputs = [about.width.checked_mul(about.height)?, LOCATION_INPUTS, ACTION_INPUTS];
        if [first, locations, action].map(Dense::inputs) != inputs || second.len().max(last.len()) > 1 {
            return None;
        }

        let board_end = second.last().unwrap_or(first).outputs();
        let locations_end = board_end + locations.outputs();
        let from_action = Packed::new(joint, locations_end..joint.inputs());
        let with_action = |block: usize, bias: Block, direction: Direction| {
            let mut hidden = Block::pack(&action.bias);
            ReluLayer::new(action).run(&[action_input(direction)], &mut hidden);
            from_action.apply(block, bias, Block::fours(&hidden))
        };
        let joint_bias = Block::pack(&joint.bias).into_iter().enumerate();
        let blocks = first.rows().chain([&first.bias[..]]).flat_map(Block::pack);
        let weights = Weights {
            cells: blocks.map(|block| block.0.map(|weight| libm::roundf(weight * ONE) as i32)).collect(),
            second_board_layer: second.first().map(ReluLayer::new),
            locations: ReluLayer::new(locations),
            joint_from_board: Packed::new(joint, 0..board_end),
            joint_from_locations: Packed::new(joint, board_end..locations_end),
            actions: joint_bias
                .map(|(block, bias)| Direction::ALL.map(|action| with_action(block, bias, action)))
                .collect(),
            last: last.first().map(|last| (Block::pack(&last.weights), last.bias[0])),
        };
        Some(Self {
            about,
            weights: Arc::new(weights),
            seen: (None, Vec::new()),
            sums: Vec::new(),
            board: Block::pack(&first.bias),
            second_board: second.first().map_or(Vec::new(), |second| Block::pack(&second.bias)),
            locations: Block::pack(&locations.bias),
        })
    }

    /// The highest Q among `player`'s safe moves, as if it were that player's turn.
    #[inline]
    pub fn best<S: Size>(&mut self, simd: Simd, grid: &GridState<S>, player: Player) -> f32 {
        if self.seen.0 != Some(grid.layout) || self.seen.1.len() != 2 * S::EMPTY_PLANE.as_ref().len() {
            self.seen = (Some(grid.layout), Board::<S>::EMPTY.words().collect());
            self.sums = self.weights.cells[self.weights.cells.len() - self.board.len()..].to_vec();
        }
        simd.run(Inference { q: self, grid, player })
    }

    #[inline(always)]
    fn follow<S: Size>(&mut self, grid: &GridState<S>) {
        let (blocks, words) = (self.sums.len(), S::EMPTY_PLANE.as_ref().len());
        for at in 0..2 * words {
            let word = grid.free.0[at / words].as_ref()[at % words];
            for bit in ones(std::mem::replace(&mut self.seen.1[at], word) ^ word) {
                let cell = grid.cell(Board::<S>::cell_at(64 * at + bit)).index(grid.layout.width);
                // All ones for a cell that is no longer free, which turns the addition round.
                let gone = (word >> bit & 1) as i32 - 1;
                for (sums, weights) in self.sums.iter_mut().zip(&self.weights.cells[cell * blocks..]) {
                    *sums =
                        std::array::from_fn(|lane| sums[lane].wrapping_add((weights[lane] ^ gone).wrapping_sub(gone)));
                }
            }
        }
        for (block, sums) in self.board.iter_mut().zip(&self.sums) {
            *block = Block(std::array::from_fn(|lane| sums[lane].max(0) as f32 * ONE.recip()));
        }
    }
}

struct Inference<'a, S: Size> {
    q: &'a mut Q,
    grid: &'a GridState<S>,
    player: Player,
}

impl<S: Size> Kernel<S> for Inference<'_, S> {
    type Output = f32;

    #[inline(always)]
    fn run<One: Plane<S>, Many: Vector<S>>(self) -> f32 {
        let Self { q, grid, player } = self;
        let exits = grid.exits(grid.status.heads[player]);
        if exits.0 == 0 {
            return LOST;
        }
        q.follow(grid);
        let weights = &*q.weights;
        weights.locations.run(&[locations(grid, player)], &mut q.locations);
        let mut board = &q.board;
        if let Some(second) = &weights.second_board_layer {
            second.run(Block::fours(board), &mut q.second_board);
            board = &q.second_board;
        }

        let mut outputs = [Block::default(); ACTION_INPUTS];
        for (block, actions) in weights.actions.iter().enumerate() {
            let state = weights.joint_from_locations.apply(block, Block::default(), Block::fours(&q.locations));
            let state = state.plus(weights.joint_from_board.apply(block, Block::default(), Block::fours(board)));
            for action in 0..ACTION_INPUTS {
                let joint = state.plus(actions[action]);
                outputs[action] = outputs[action].plus(match &weights.last {
                    Some((last, _)) => joint.relu().times(last[block]),
                    None => joint,
                });
            }
        }
        let mut best = f32::MIN;
        for action in Direction::ALL {
            let output = outputs[action as usize].sum();
            best = if exits.contains(action) && output > best { output } else { best };
        }
        best + weights.last.as_ref().map_or(0.0, |&(_, bias)| bias)
    }
}
