//! Games played one at a time, in view: a single game, or any with a person in it.

use std::sync::atomic::{AtomicBool, Ordering};

use super::referee::{Contestant, GameSetup, Seating, Streams};
use super::replay::Recording;
use super::{Duel, Entrant, MapSource, driver};
use crate::engine::scene::{PlayerNames, Scene};
use crate::engine::{Bot, Budget, Fault, Game, GameResult, Player, StartText, Turn};
use crate::outside::{self, Bridge};
use crate::spec::{BotSpec, Experiment};
use crate::{Digest, Error, Event, EventSink, Params, Result, Rng};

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

/// Where live games begin, if not as the experiment says.
#[derive(Default)]
pub struct LiveStart {
    /// At the end of this recording. The experiment's player takes over from whoever is to move.
    pub recording: Option<Recording>,
    /// Who moves first.
    pub first: Option<Player>,
}

/// A position in the middle of a game, and the scene before it, which has the trails.
type Resumed<G> = (<G as Game>::State, Option<Scene>);

impl LiveStart {
    fn give_turn<G: Game>(&self, game: &str, state: &mut G::State) -> Result<()> {
        if self.first.is_none_or(|first| G::give_turn(state, first)) {
            return Ok(());
        }
        Err(Error::bad_input(format!("in {game}, the position decides who is to move")).remedy("leave out --first"))
    }

    fn resume<G: Game>(&self, game: &G, recording: &Recording) -> Result<Resumed<G>> {
        let (mut states, mut scene) = (recording.states_in(game)?, None);
        let mut state = states.next().expect("there is always the start")?;
        for next in states {
            let earlier = std::mem::replace(&mut state, next?);
            scene = Some(G::scene(&G::view(&earlier), scene.as_ref(), &PlayerNames::default()));
        }
        if G::result(&state).is_some() {
            return Err(Error::bad_input("the game is over at this ply").remedy("give an earlier --ply"));
        }
        self.give_turn::<G>(recording.problem.name, &mut state)?;
        Ok((state, scene))
    }
}

/// So many `games` of the first player against the first opponent, in pairs.
pub struct LiveMatch<'a> {
    pub experiment: &'a Experiment,
    pub bridge: &'a Bridge,
    pub events: &'a EventSink<'a>,
    pub games: u32,
    pub start: &'a LiveStart,
    pub spectator: &'a dyn Spectator,
}

impl LiveMatch<'_> {
    /// Returns whether the person stayed.
    pub fn play(&self) -> Result<bool> {
        driver::of(&self.experiment.problem).watch(self)
    }

    pub(super) fn rules(&self) -> Result<Params> {
        let own = || Ok(Params::clone(&self.experiment.points[0].rules));
        self.start.recording.as_ref().map_or_else(own, Recording::checked_rules)
    }

    pub(super) fn play_as<G: Game>(&self, game: &G) -> Result<bool> {
        let Experiment { problem, players, opponents, points, maps, starts, opening_plies, seed, .. } = self.experiment;
        let (map, resumed, seatings) = if let Some(recording) = &self.start.recording {
            let (state, scene) = self.start.resume(game, recording)?;
            let seatings = [G::to_move(&state), G::to_move(&state).other()].map(Seating::at);
            (game.read_map(&recording.map)?, Some((state, scene)), seatings)
        } else {
            let map = MapSource::load(game, &maps[0].maps)?.into_first(*seed)?;
            game.map_warning(&map, *starts).into_iter().map(Event::Warning).for_each(self.events);
            let mut sample = game.start(&map, *starts, &mut Rng::seeded(0), &mut StartText::default());
            self.start.give_turn::<G>(problem.name, &mut sample)?;
            let with_first = |seating: Seating| Seating { first: self.start.first.unwrap_or(seating.first), ..seating };
            (map, None, Seating::pair(self.experiment.keeps_seats).map(with_first))
        };
        let person = Person { spectator: self.spectator, has_left: AtomicBool::new(false) };
        let contestant = |bot: &BotSpec| match &*bot.kind {
            HUMAN => Ok(Contestant::built_in(Box::new(&person), Budget::UNLIMITED)),
            _ => Entrant::checked(game, bot, problem, self.bridge)?.contestant_on(&map),
        };
        let mut sides = [contestant(&points[0].bots[&players[0]])?, contestant(&points[0].bots[&opponents[0]])?];
        let setup = &GameSetup { game, map: &map, starts: *starts, opening_plies: *opening_plies };
        for (number, seating) in (0..self.games.into()).zip(seatings.into_iter().cycle()) {
            let streams =
                Streams::named(|name| Digest::of(name).and_number(*seed), ["first", "second"], number / 2, number);
            let hash_seed = outside::hash_seed(*seed, number as u32 / 2, false);
            let duel = Duel { setup, resumed: resumed.as_ref().map(|(state, _)| state), seating, streams, hash_seed };
            let mut last = None;
            let end = duel.play(&mut sides, |state, plies| {
                if plies == 0 {
                    last = resumed.as_ref().and_then(|(_, scene)| scene.clone());
                }
                let scene = G::scene(&G::view(state), last.as_ref(), &PlayerNames::default());
                // The first half of a simultaneous step changes nothing that may be seen.
                let is_new = plies == 0
                    || last.as_ref().is_none_or(|last| last.picture != scene.picture)
                    || G::result(state).is_some();
                if is_new && !person.has_left() {
                    self.spectator.show(last.insert(scene), plies == 0);
                }
                None
            })?;
            if person.has_left() {
                return Ok(false);
            }
            self.spectator.ended(end.result, seating.seat);
        }
        Ok(true)
    }
}

struct Person<'a> {
    spectator: &'a dyn Spectator,
    has_left: AtomicBool,
}

impl Person<'_> {
    fn has_left(&self) -> bool {
        self.has_left.load(Ordering::Relaxed)
    }
}

impl<G: Game> Bot<G> for &Person<'_> {
    fn choose(&mut self, state: &G::State, _turn: &mut Turn<'_>) -> Result<G::Move, Fault> {
        let moves = G::legal_moves(state);
        let names: Vec<String> = moves.iter().copied().map(G::move_name).collect();
        let chosen = if self.has_left() { None } else { self.spectator.choose(G::to_move(state), &names) };
        self.has_left.store(chosen.is_none(), Ordering::Relaxed);
        chosen.map(|index| moves[index]).ok_or(Fault::Crash)
    }
}
