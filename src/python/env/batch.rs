//! Many episodes that step together, each writing its own part of the observations.

use std::sync::Arc;

use super::episode::{Episode, Feedback};
use super::history::History;
use super::setup::Setup;
use crate::engine::Player;
use crate::engine::scene::Scene;
use crate::games::lightcycle::{Direction, GridGame};
use crate::jobs::positions::planes::{self, Shape};
use crate::{Error, Result, cancel};

/// What each episode is to do.
#[derive(Clone, Copy)]
pub enum Order<'a> {
    /// Begin the first game of a seed, or without one the next game.
    Reset(&'a [Option<u64>]),
    /// Play a move. A game that is over gives way to the next instead.
    Step(&'a [Direction]),
    /// Come to the point at which another was saved.
    Resume(&'a [History]),
}

/// A [`Batch`] of either game.
pub trait AnyBatch: Send {
    fn shape(&self) -> Shape;
    /// Whether no move can take long, or need a deep stack.
    fn is_quick(&self) -> bool;
    /// `planes` are zeros, for all episodes. After an error, only a reset with seeds will do.
    fn advance(&mut self, order: Order<'_>, planes: &mut [u8], parallel: bool) -> Result<Vec<Feedback>>;
    /// Of the first episode. It returns who is to move too.
    fn observe(&self, player: Player, planes: &mut [u8]) -> Result<(Feedback, Player)>;
    fn scene(&self, index: usize) -> Result<Scene>;
    /// There are none before a reset.
    fn saved(&self) -> Vec<History>;
    /// Another with the same setup, before its reset.
    fn blank(&self) -> Box<dyn AnyBatch>;
}

pub struct Batch<G: GridGame> {
    setup: Arc<Setup<G>>,
    /// `None` until a reset.
    episodes: Vec<Option<Episode<G>>>,
}

fn needs_reset() -> Error {
    Error::bad_input("no game is under way").remedy("call reset() first")
}

impl<G: GridGame> Batch<G> {
    pub fn boxed(setup: Arc<Setup<G>>, count: usize) -> Box<dyn AnyBatch> {
        Box::new(Self { setup, episodes: std::iter::repeat_with(|| None).take(count).collect() })
    }

    fn episode(&self, index: usize) -> Result<&Episode<G>> {
        self.episodes.get(index).and_then(Option::as_ref).ok_or_else(needs_reset)
    }
}

impl<G: GridGame> AnyBatch for Batch<G> {
    fn shape(&self) -> Shape {
        self.setup.shape
    }

    fn is_quick(&self) -> bool {
        !self.setup.searches
    }

    fn advance(&mut self, order: Order<'_>, planes: &mut [u8], parallel: bool) -> Result<Vec<Feedback>> {
        let setup = &*self.setup;
        let advance = |(index, (slot, planes)): (usize, (&mut Option<Episode<G>>, &mut [u8]))| {
            cancel::check()?;
            let episode = match (order, slot) {
                (Order::Reset(seeds), slot) if let Some(seed) = seeds[index] => {
                    slot.insert(Episode::resume(setup, &History { seed, ..History::default() })?)
                }
                (Order::Resume(histories), slot) => slot.insert(Episode::resume(setup, &histories[index])?),
                (_, None) => return Err(needs_reset()),
                (Order::Step(moves), Some(episode)) if !episode.is_over() => {
                    episode.step(moves[index]).map(|()| episode)?
                }
                (_, Some(episode)) => episode.next(setup).map(|()| episode)?,
            };
            planes::write(&episode.state, episode.viewer(), setup.shape, planes);
            Ok(episode.feedback(episode.viewer()))
        };
        let bytes = setup.shape.bytes();
        let episodes = self.episodes.iter_mut().zip(planes.chunks_mut(bytes)).enumerate();
        let feedback =
            if parallel { crate::run::batch::play(episodes, advance) } else { episodes.map(advance).collect() };
        feedback.inspect_err(|_| self.episodes.fill_with(|| None))
    }

    fn observe(&self, player: Player, planes: &mut [u8]) -> Result<(Feedback, Player)> {
        let episode = self.episode(0)?;
        planes::write(&episode.state, player, self.setup.shape, planes);
        Ok((episode.feedback(player), G::to_move(&episode.state)))
    }

    fn scene(&self, index: usize) -> Result<Scene> {
        self.episode(index)?.scene.clone().ok_or_else(|| Error::bad_input("there is no render_mode"))
    }

    fn saved(&self) -> Vec<History> {
        self.episodes.iter().flatten().map(Episode::saved).collect()
    }

    fn blank(&self) -> Box<dyn AnyBatch> {
        Self::boxed(self.setup.clone(), self.episodes.len())
    }
}
