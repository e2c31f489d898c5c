//! The games of a training: recorded ones to learn from, and matches that measure.

use std::sync::Mutex;

use rayon::prelude::*;

use super::course::Course;
use super::resignation::Resignation;
use crate::base::digest::Digest;
use crate::base::error::{Error, Result};
use crate::base::random::Rng;
use crate::grid::direction::Direction;
use crate::grid::game::GridGame;
use crate::grid::state::AnyGridState;
use crate::problem::bot::{Bot, BotFactory, Fault, Turn};
use crate::problem::game::{GameResult, Player, StartText};
use crate::run::referee::{self, Seat};
use crate::stats::{Estimate, Pairs};

const CONFIDENCE: f64 = 0.95;

pub struct Step {
    /// As the player to move saw it.
    pub state: AnyGridState,
    pub action: Direction,
    /// Whether the move was random instead of chosen.
    pub explored: bool,
}

pub struct Episode {
    /// Empty unless the game was recorded.
    pub steps: Vec<Step>,
    pub result: GameResult,
    /// The seat of the first of the two bots.
    pub learner: Player,
}

/// A bot, and the share of its moves that are random.
pub type Side<'a, G> = (&'a dyn BotFactory<G>, f64);

struct Recorder<'a, G: GridGame> {
    bot: Box<dyn Bot<G>>,
    epsilon: f64,
    steps: Option<&'a Mutex<Vec<Step>>>,
}

impl<G: GridGame> Bot<G> for Recorder<'_, G> {
    fn begin(&mut self, state: &AnyGridState, seat: Player, rng: &mut Rng) {
        self.bot.begin(state, seat, rng);
    }

    fn choose(&mut self, state: &AnyGridState, turn: &mut Turn<'_>) -> Result<Direction, Fault> {
        let moves = state.exits().moves();
        let explored = moves.len() > 1 && turn.rng.chance(self.epsilon);
        let action = if explored { moves[turn.rng.below(moves.len())] } else { self.bot.choose(state, turn)? };
        if let Some(steps) = self.steps {
            steps.lock().expect("no holder panics").push(Step { state: state.clone(), action, explored });
        }
        Ok(action)
    }
}

impl<G: GridGame> Course<G> {
    /// Game number `index` of the series `key`. Games 2k and 2k + 1 share their start, with the
    /// seats swapped.
    fn play(&self, key: Digest, index: usize, sides: [Side<'_, G>; 2], record: bool) -> Result<Episode> {
        let stream = |purpose: &str, number: usize| Rng::new(key.and(purpose), number as u64);
        let (pair, learner) = (index / 2, Player::BOTH[index % 2]);
        let (mut rng, mut chance, mut log) = (stream("start", pair), stream("chance", pair), String::new());
        let mut state = self.on_map(pair, &mut stream("map", pair), |arena| {
            sides.iter().try_for_each(|(factory, _)| factory.accepts(arena))?;
            Ok(self.game.start(arena, self.starts, &mut rng, &mut StartText::default()))
        })?;
        referee::open::<G>(&mut state, self.settings.count("opening_plies"), &mut rng, &mut chance, &mut log);

        let steps = Mutex::new(Vec::new());
        let recorder = |seat: Player| -> Result<Recorder<'_, G>> {
            let (factory, epsilon) = sides[usize::from(seat != learner)];
            Ok(Recorder { bot: factory.make()?, epsilon, steps: record.then_some(&steps) })
        };
        let (mut one, mut two) = (recorder(Player::One)?, recorder(Player::Two)?);
        let seat = |bot, name| Seat { bot, budget: self.budget, rng: stream(name, index), outside: false };
        let seats = [seat(&mut one as &mut dyn Bot<G>, "one"), seat(&mut two, "two")];
        let mut resignation = Resignation::new(self.settings.int("resign") as i32);
        let finished =
            referee::play_until::<G>(&mut state, seats, &mut chance, &mut log, |state| resignation.after(state))
                .ok_or_else(Error::interrupted)?;
        let steps = std::mem::take(&mut *steps.lock().expect("no holder panics"));
        Ok(Episode { steps, result: finished.result, learner })
    }

    /// Plays one iteration's games in parallel, and returns what `digest` makes of each, in order.
    /// `sides` gives the two bots of each pair.
    pub fn record<'a, T: Send>(
        &self,
        iteration: usize,
        sides: impl Fn(usize) -> [Side<'a, G>; 2] + Sync,
        digest: impl Fn(Episode) -> T + Sync,
    ) -> Result<Vec<T>> {
        let key = self.key("games", iteration);
        let games = (0..self.settings.count("games")).into_par_iter();
        games.map(|index| self.play(key, index, sides(index / 2), true).map(&digest)).collect()
    }

    /// The first bot's win rate over `games` games, rounded up to whole pairs.
    pub fn measure(&self, key: Digest, games: usize, bots: [&dyn BotFactory<G>; 2]) -> Result<Estimate> {
        let score = |index| {
            let episode = self.play(key, index, bots.map(|bot| (bot, 0.0)), false)?;
            Ok(episode.result.score(episode.learner))
        };
        let scores: Vec<f64> = (0..games.next_multiple_of(2)).into_par_iter().map(score).collect::<Result<_>>()?;
        let mut pairs = Pairs::default();
        scores.as_chunks().0.iter().for_each(|&[first, second]| pairs.add(first, second));
        Ok(pairs.win_rate(CONFIDENCE).expect("there is a pair"))
    }
}
