//! The games of a training: recorded ones to learn from, and matches that measure.

use std::sync::Mutex;

use super::resignation::Resignation;
use super::setup::Training;
use crate::engine::{Bot, BotFactory, Fault, GameResult, Player, Starts, Turn};
use crate::games::lightcycle::{AnyGridState, Direction, GridGame};
use crate::run::referee::{Contestant, GameSetup, Seating, Streams};
use crate::run::{Duel, batch};
use crate::stats::{Estimate, Pairs};
use crate::{Digest, Result, Rng};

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

impl<G: GridGame> Training<'_, G> {
    /// Game number `index` of the series `key`. Games 2k and 2k + 1 share their start, with the
    /// seats swapped.
    fn play(&self, key: Digest, index: usize, sides: [Side<'_, G>; 2], record: bool) -> Result<Episode> {
        let (pair, learner, steps) = (index / 2, Player::BOTH[index % 2], Mutex::new(Vec::new()));
        let end = self.on_map(pair, &mut Rng::new(key.and("map"), pair as u64), |map| {
            let contestant = |(factory, epsilon): Side<'_, G>| -> Result<Contestant<'_, G>> {
                factory.accepts(map)?;
                let recorder = Recorder { bot: factory.make()?, epsilon, steps: record.then_some(&steps) };
                Ok(Contestant::built_in(Box::new(recorder), self.budget))
            };
            let setup = GameSetup {
                game: &self.game,
                map,
                starts: Starts::named(self.settings.text("starts")),
                opening_plies: self.settings.count("opening_plies"),
            };
            let streams = Streams::named(|name| key.and(name), ["one", "two"], pair as u64, index as u64);
            let duel = Duel { setup: &setup, resumed: None, seating: Seating::at(learner), streams, hash_seed: 0 };
            let mut resignation = Resignation::new(self.settings.int("resign") as i32);
            duel.play(&mut [contestant(sides[0])?, contestant(sides[1])?], |state, plies| {
                if plies > 0 { resignation.after(state) } else { None }
            })
        })?;
        let steps = steps.into_inner().expect("no holder panics");
        Ok(Episode { steps, result: end.result, learner })
    }

    /// Plays one iteration's games in parallel, and returns what `keep` makes of each, in order.
    /// `sides` gives the two bots of each pair.
    pub fn record<'a, T: Send>(
        &self,
        iteration: usize,
        sides: impl Fn(usize) -> [Side<'a, G>; 2] + Sync,
        keep: impl Fn(Episode) -> T + Sync,
    ) -> Result<Vec<T>> {
        let key = self.key("games", iteration);
        batch::play(0..self.settings.count("games"), |index| self.play(key, index, sides(index / 2), true).map(&keep))
    }

    /// The first bot's win rate in an iteration's games for `purpose`, which are rounded up to whole pairs.
    /// The setting `{purpose}_games` has their number.
    pub fn measure(&self, purpose: &str, iteration: usize, bots: [&dyn BotFactory<G>; 2]) -> Result<Estimate> {
        let (key, games) = (self.key(purpose, iteration), self.settings.count(&format!("{purpose}_games")));
        let score = |index| {
            let episode = self.play(key, index, bots.map(|bot| (bot, 0.0)), false)?;
            Ok(episode.result.score(episode.learner))
        };
        let scores = batch::play(0..games.next_multiple_of(2), score)?;
        Ok(Pairs::of(&scores).win_rate(CONFIDENCE).expect("there is a pair"))
    }
}
