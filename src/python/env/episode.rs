//! One game after another, played a move at a time by a caller who holds the loop.

use super::history::{History, Recorded};
use super::setup::Setup;
use crate::engine::scene::{PlayerNames, Scene};
use crate::engine::{Player, StartText};
use crate::games::lightcycle::{AnyGridState, Direction, Exits, GridGame, sized};
use crate::run::Entrant;
use crate::run::referee::{self, Contestant, GameLog, Streams};
use crate::{Digest, Error, Result, Rng};

/// How many games in a row may end before the caller's first move.
const MOST_ATTEMPTS: usize = 1000;

pub struct Episode<G: GridGame> {
    pub state: AnyGridState,
    /// The learner's, if there is an opponent.
    seat: Option<Player>,
    opponent: Option<Contestant<'static, G>>,
    history: History,
    /// How many of its replies have been played.
    replied: usize,
    streams: Streams,
    pub scene: Option<Scene>,
    /// The referee writes each move here, and nothing reads it.
    log: GameLog,
}

impl<G: GridGame> Episode<G> {
    pub fn next(&mut self, setup: &Setup<G>) -> Result<()> {
        let History { seed, number, .. } = self.history;
        *self = Self::start(setup, &History { seed, number: number + 1, ..History::default() }, self.opponent.take())?;
        Ok(())
    }

    pub fn saved(&self) -> History {
        History { board: self.state.rows(), ..self.history.clone() }
    }

    /// Plays what `history` holds.
    pub fn resume(setup: &Setup<G>, history: &History) -> Result<Self> {
        let mut episode = Self::start(setup, history, setup.opponent.as_ref().map(Entrant::contestant).transpose()?)?;
        for action in &history.moves {
            if !episode.is_over() {
                episode.step(Direction::ALL[usize::from(action & 3)])?;
            }
        }
        if !history.board.is_empty() && episode.state.rows() != history.board {
            return Err(Error::failed("the saved game cannot be played again: its maps or the lab have changed")
                .remedy("put back the maps that it had, or make a new environment"));
        }
        Ok(episode)
    }

    /// The first game from that of `from` on that lasts until the caller is to move.
    fn start(setup: &Setup<G>, from: &History, mut opponent: Option<Contestant<'static, G>>) -> Result<Self> {
        let key = Digest::of("episode").and_number(from.seed);
        for number in (from.number..).take(MOST_ATTEMPTS) {
            let mut rng = Rng::new(key, number);
            let entry = rng.below(setup.sources.len());
            let source = &setup.sources[entry];
            let state = source.with_map(rng.below(source.fixed().len().max(1)), &mut rng, |map, rng| {
                setup.opponent.iter().try_for_each(|opponent| opponent.accepts(map))?;
                Ok(setup.game.start(map, setup.starts[entry], rng, &mut StartText::default()))
            })?;
            let seat = opponent.as_ref().map(|_| setup.seat.unwrap_or(Player::BOTH[rng.below(2)]));
            let scene = setup.renders.then(|| G::scene(&state, None, &PlayerNames::default()));
            let chance = Rng::new(key.and("chance"), number);
            let streams = Streams { start: rng.clone(), chance, bots: [rng.clone(), rng] };
            let history = History { seed: from.seed, number, replies: from.replies.clone(), ..History::default() };
            let mut episode =
                Self { state, seat, opponent, history, replied: 0, streams, scene, log: GameLog::default() };
            if episode.open(setup)? {
                return Ok(episode);
            }
            opponent = episode.opponent;
        }
        Err(Error::bad_input(format!("{MOST_ATTEMPTS} games in a row were over before the learner's first move"))
            .remedy("choose maps on which both players can move, or fewer opening_plies"))
    }

    /// Plays up to the caller's first move, and returns whether there is one.
    fn open(&mut self, setup: &Setup<G>) -> Result<bool> {
        // Of simultaneous moves, an opening has whole steps.
        let plies = setup.opening_plies.next_multiple_of(1 + usize::from(G::SIMULTANEOUS));
        referee::play_opening::<G>(&mut self.state, plies, &mut self.streams, &mut self.log, |state| {
            show::<G>(&mut self.scene, state)
        });
        if self.is_over() || self.state.status().pending.is_some() {
            return Ok(false);
        }
        if let (Some(opponent), Some(seat)) = (&mut self.opponent, self.seat) {
            let rng = &mut self.streams.bots[seat.other()];
            rng.clone_from(&self.streams.start);
            opponent.bot.begin(&G::view(&self.state), seat.other(), rng);
        }
        self.play_on(false)?;
        Ok(!self.is_over())
    }

    /// Makes the caller's move, and the opponent's until it is the caller's turn again.
    pub fn step(&mut self, direction: Direction) -> Result<()> {
        self.history.moves.push(direction as u8);
        self.log.moves.clear();
        G::play(&mut self.state, direction, &mut self.streams.chance, &mut self.log.moves);
        self.play_on(true)
    }

    /// `is_new` says whether the scene has yet to show the present position.
    fn play_on(&mut self, is_new: bool) -> Result<()> {
        let mut opponent = self.opponent.as_mut().map(|Contestant { bot, budget, .. }| {
            let bot = Recorded { bot: &mut **bot, replies: &mut self.history.replies, played: &mut self.replied };
            // It has judged its own lateness, so that the record holds what is played.
            Contestant { bot: Box::new(bot), budget: *budget, outside: true }
        });
        let opponent = opponent.as_mut();
        let seats = if self.seat == Some(Player::One) { [None, opponent] } else { [opponent, None] };
        let observe = |state: &AnyGridState, plies| {
            if is_new || plies > 0 {
                show::<G>(&mut self.scene, state);
            }
            None
        };
        referee::play_on(&mut self.state, seats, &mut self.streams, &mut self.log, observe).map(drop)
    }

    pub fn is_over(&self) -> bool {
        G::result(&self.state).is_some()
    }

    /// The learner, or else the player to move.
    pub fn viewer(&self) -> Player {
        self.seat.unwrap_or_else(|| G::to_move(&self.state))
    }

    /// For each direction, 1 if `player` survives it; then the reward, as a signed byte; then 1 if the game is over.
    pub fn feedback(&self, player: Player) -> Feedback {
        let (head, armored) = (self.state.status().heads[player], self.state.status().armor[player]);
        let exits = sized!(&self.state, grid => if armored { grid.armored_exits(head) } else { grid.exits(head) });
        // A mask with no move at all would leave a policy nothing to draw from.
        let exits = if exits.0 == 0 { Exits(0b1111) } else { exits };
        let [up, down, left, right] = Direction::ALL.map(|direction| exits.contains(direction).into());
        let reward = G::result(&self.state).map_or(0, |result| (2.0 * result.score(player) - 1.0) as i8);
        [up, down, left, right, reward.cast_unsigned(), self.is_over().into()]
    }
}

/// Brings the scene, if one is kept, up to `state`.
fn show<G: GridGame>(scene: &mut Option<Scene>, state: &AnyGridState) {
    if let Some(scene) = scene {
        *scene = G::scene(&G::view(state), Some(scene), &PlayerNames::default());
    }
}

pub type Feedback = [u8; 6];
