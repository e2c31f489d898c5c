//! Games played one at a time, in view: a single game, or any with a person in it.

use std::sync::atomic::{AtomicBool, Ordering};

use super::{Lab, RunOptions};
use crate::base::{Digest, Kind, Result};
use crate::bridge::Bridge;
use crate::games;
use crate::problem::scene::{PlayerNames, Scene};
use crate::problem::{Bot, Budget, Fault, Game, GameResult, Player, Turn, WithGame};
use crate::run::referee::{self, Contestant, GameLog, GameSetup, Seating, Streams};
use crate::run::{MapSource, Rules};
use crate::spec::{BotSpec, Experiment};

/// The kind of a bot whose moves the spectator makes.
pub const HUMAN: &str = "human";

/// Whoever watches, and perhaps plays.
pub trait Spectator: Sync {
    /// Called with each new picture; the first of a game has `is_start`.
    fn show(&self, scene: &Scene, is_start: bool);
    /// The index of the move that a person makes for `player`, or `None` if they leave.
    fn choose(&self, player: Player, moves: &[String]) -> Option<usize>;
    /// A game has ended, in which the experiment's player had `seat`.
    fn ended(&self, result: GameResult, seat: Player);
}

impl Lab {
    /// Lets specs name [`HUMAN`], for [`Self::watch`].
    pub(crate) fn with_human(mut self) -> Self {
        self.registry.add(HUMAN, "", Kind::new(HUMAN, "A person at the keyboard", []));
        self
    }

    /// Plays `games` games of the first player against the first opponent, in pairs. Returns whether the person stayed.
    pub(crate) fn watch(
        &self,
        experiment: &Experiment,
        options: &RunOptions,
        games: u32,
        spectator: &dyn Spectator,
    ) -> Result<bool> {
        experiment.notes.iter().for_each(|note| self.note(note));
        self.warn(&experiment.warnings);
        self.with_bridge(experiment, options, |bridge| {
            let live = LiveMatch { lab: self, experiment, bridge, games, spectator, left: AtomicBool::new(false) };
            games::with_game(experiment.problem.name, &live).expect("the experiment has an opponent")
        })
    }

    /// The rules and the first map of `experiment`.
    pub(crate) fn first_map<G: Game>(&self, experiment: &Experiment) -> Result<(G, G::Map)> {
        let game = G::new(&experiment.points[0].rules)?;
        let map = MapSource::load(&game, &experiment.maps[0].maps)?.into_first(experiment.seed)?;
        Ok((game, map))
    }

    /// An instance of `bot` that is known to start, and to play on `map`.
    pub(crate) fn start_bot<G: Game>(
        &self,
        game: &G,
        map: &G::Map,
        bot: &BotSpec,
        bridge: &Bridge,
    ) -> Result<Box<dyn Bot<G>>> {
        if bot.outside {
            bridge.check(G::NAME, &bot.name, &bot.kind, &bot.params)?;
        }
        let (factory, _) = game.configure(bot, &self.registry, bridge)?;
        factory.accepts(map)?;
        factory.make()
    }
}

struct LiveMatch<'a> {
    lab: &'a Lab,
    experiment: &'a Experiment,
    bridge: &'a Bridge,
    games: u32,
    spectator: &'a dyn Spectator,
    /// Whether the person has left.
    left: AtomicBool,
}

impl WithGame for &LiveMatch<'_> {
    type Output = Result<bool>;

    fn with<G: Game>(self) -> Result<bool> {
        let Experiment { players, opponents, points, starts, opening_plies, seed, .. } = self.experiment;
        let (game, map) = self.lab.first_map::<G>(self.experiment)?;
        self.lab.warn(game.map_warning(&map, *starts));
        let contestant = |bot: &BotSpec| match &*bot.kind {
            HUMAN => Ok(Contestant::built_in(Box::new(self), Budget::UNLIMITED)),
            _ => self.lab.start_bot(&game, &map, bot, self.bridge).map(|instance| Contestant::new(instance, bot)),
        };
        let mut sides = [contestant(&points[0].bots[&players[0]])?, contestant(&points[0].bots[&opponents[0]])?];
        let setup = GameSetup { game: &game, map: &map, starts: *starts, opening_plies: *opening_plies };
        for (number, seating) in
            (0..self.games.into()).zip(Seating::pair(self.experiment.keeps_seats).into_iter().cycle())
        {
            let streams =
                || Streams::named(|name| Digest::of(name).and_number(*seed), ["first", "second"], number / 2, number);
            let mut last: Option<Scene> = None;
            let play = || {
                referee::play_game(&setup, &mut sides, seating, streams(), &mut GameLog::default(), |state, plies| {
                    let scene = G::scene(&G::view(state), last.as_ref(), &PlayerNames::default());
                    // The first half of a simultaneous step changes nothing that may be seen.
                    let is_new =
                        last.as_ref().is_none_or(|last| last.picture != scene.picture) || G::result(state).is_some();
                    if is_new && !self.left.load(Ordering::Relaxed) {
                        self.spectator.show(last.insert(scene), plies == 0);
                    }
                    None
                })
            };
            let (end, _) = crate::bridge::supervise(crate::bridge::hash_seed(*seed, number as u32 / 2, false), play)?;
            if self.left.load(Ordering::Relaxed) {
                return Ok(false);
            }
            self.spectator.ended(end.result, seating.seat);
        }
        Ok(true)
    }
}

impl<G: Game> Bot<G> for &LiveMatch<'_> {
    fn choose(&mut self, state: &G::State, _turn: &mut Turn<'_>) -> Result<G::Move, Fault> {
        let moves = G::legal_moves(state);
        let names: Vec<String> = moves.iter().copied().map(G::move_name).collect();
        let chosen =
            if self.left.load(Ordering::Relaxed) { None } else { self.spectator.choose(G::to_move(state), &names) };
        self.left.store(chosen.is_none(), Ordering::Relaxed);
        chosen.map(|index| moves[index]).ok_or(Fault::Crash)
    }
}
