//! Games played one at a time, in view: a single game, or any with a person in it.

use std::sync::atomic::{AtomicBool, Ordering};

use super::{Lab, RunOptions};
use crate::engine::scene::{PlayerNames, Scene};
use crate::engine::{Bot, Budget, Fault, Game, GameResult, Player, StartText, Turn, WithGame};
use crate::games;
use crate::outside::{self, Bridge, Group};
use crate::run::referee::{self, Contestant, GameLog, GameSetup, Seating, Streams};
use crate::run::replay::Recording;
use crate::run::{MapSource, Rules};
use crate::spec::{BotSpec, Experiment};
use crate::{Digest, Error, Kind, Result, Rng};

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
    fn give_turn<G: Game>(&self, state: &mut G::State) -> Result<()> {
        if self.first.is_none_or(|first| G::give_turn(state, first)) {
            return Ok(());
        }
        Err(Error::bad_input(format!("in {}, the position decides who is to move", G::NAME))
            .remedy("leave out --first"))
    }

    fn resume<G: Game>(&self, recording: &Recording) -> Result<Resumed<G>> {
        let (mut states, mut scene) = (recording.states::<G>()?, None);
        let mut state = states.next().expect("there is always the start")?;
        for next in states {
            let earlier = std::mem::replace(&mut state, next?);
            scene = Some(G::scene(&G::view(&earlier), scene.as_ref(), &PlayerNames::default()));
        }
        if G::result(&state).is_some() {
            return Err(Error::bad_input("the game is over at this ply").remedy("give an earlier --ply"));
        }
        self.give_turn::<G>(&mut state)?;
        Ok((state, scene))
    }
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
        start: &LiveStart,
        spectator: &dyn Spectator,
    ) -> Result<bool> {
        experiment.notes.iter().for_each(|note| self.note(note));
        self.warn(&experiment.warnings);
        self.with_bridge(experiment, options, |bridge| {
            let live =
                LiveMatch { lab: self, experiment, bridge, games, start, spectator, left: AtomicBool::new(false) };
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
    start: &'a LiveStart,
    spectator: &'a dyn Spectator,
    /// Whether the person has left.
    left: AtomicBool,
}

impl WithGame for &LiveMatch<'_> {
    type Output = Result<bool>;

    fn with<G: Game>(self) -> Result<bool> {
        let Experiment { players, opponents, points, starts, opening_plies, seed, .. } = self.experiment;
        let recording = self.start.recording.as_ref();
        let (game, map) =
            recording.map_or_else(|| self.lab.first_map::<G>(self.experiment), Recording::rules_and_map)?;
        let resumed = recording.map(|recording| self.start.resume::<G>(recording)).transpose()?;
        if resumed.is_none() {
            self.lab.warn(game.map_warning(&map, *starts));
            self.start.give_turn::<G>(&mut game.start(
                &map,
                *starts,
                &mut Rng::seeded(0),
                &mut StartText::default(),
            ))?;
        }
        let seatings = match &resumed {
            Some((state, _)) => [G::to_move(state), G::to_move(state).other()].map(Seating::at),
            None => Seating::pair(self.experiment.keeps_seats)
                .map(|seating| Seating { first: self.start.first.unwrap_or(seating.first), ..seating }),
        };
        let contestant = |bot: &BotSpec| match &*bot.kind {
            HUMAN => Ok(Contestant::built_in(Box::new(self), Budget::UNLIMITED)),
            _ => self.lab.start_bot(&game, &map, bot, self.bridge).map(|instance| Contestant::new(instance, bot)),
        };
        let mut sides = [contestant(&points[0].bots[&players[0]])?, contestant(&points[0].bots[&opponents[0]])?];
        let setup = GameSetup { game: &game, map: &map, starts: *starts, opening_plies: *opening_plies };
        for (number, seating) in (0..self.games.into()).zip(seatings.into_iter().cycle()) {
            let streams =
                || Streams::named(|name| Digest::of(name).and_number(*seed), ["first", "second"], number / 2, number);
            let play = || {
                let mut last = resumed.as_ref().and_then(|(_, scene)| scene.clone());
                let observe = |state: &G::State, plies| {
                    let scene = G::scene(&G::view(state), last.as_ref(), &PlayerNames::default());
                    // The first half of a simultaneous step changes nothing that may be seen.
                    let is_new = plies == 0
                        || last.as_ref().is_none_or(|last| last.picture != scene.picture)
                        || G::result(state).is_some();
                    if is_new && !self.left.load(Ordering::Relaxed) {
                        self.spectator.show(last.insert(scene), plies == 0);
                    }
                    None
                };
                let log = &mut GameLog::default();
                match &resumed {
                    Some((state, _)) => {
                        referee::play_from(&mut state.clone(), &mut sides, seating.seat, &mut streams(), log, observe)
                    }
                    None => referee::play_game(&setup, &mut sides, seating, &mut streams(), log, observe),
                }
            };
            let group = Group::public(outside::hash_seed(*seed, number as u32 / 2, false));
            let (end, _) = outside::supervise(group, play)?;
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
