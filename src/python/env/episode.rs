//! One game after another, played a move at a time by a caller who holds the loop.

use super::setup::Setup;
use crate::engine::scene::{PlayerNames, Scene};
use crate::engine::{Bot, Player, StartText, Turn};
use crate::games::lightcycle::{AnyGridState, Direction, Exits, GridGame, sized};
use crate::{Digest, Error, Result, Rng, cancel};

/// How many games in a row may end before the caller's first move.
const MOST_ATTEMPTS: usize = 1000;

pub struct Episode<G: GridGame> {
    pub state: AnyGridState,
    /// The learner's, if there is an opponent.
    seat: Option<Player>,
    opponent: Option<Box<dyn Bot<G>>>,
    /// Game `number` of a key always has the same map, start and seat, however the others were played.
    key: Digest,
    number: u64,
    /// For traps and the opponent.
    rng: Rng,
    pub scene: Option<Scene>,
    /// The rules write each move here, and nothing reads it.
    log: String,
}

impl<G: GridGame> Episode<G> {
    pub fn first(setup: &Setup<G>, seed: u64) -> Result<Self> {
        let opponent = setup.opponent.as_ref().map(|opponent| opponent.factory.make()).transpose()?;
        Self::start(setup, Digest::of("episode").and_number(seed), 0, opponent)
    }

    pub fn next(&mut self, setup: &Setup<G>) -> Result<()> {
        *self = Self::start(setup, self.key, self.number + 1, self.opponent.take())?;
        Ok(())
    }

    /// The first game from `number` on that lasts until the caller is to move.
    fn start(setup: &Setup<G>, key: Digest, number: u64, mut opponent: Option<Box<dyn Bot<G>>>) -> Result<Self> {
        for number in (number..).take(MOST_ATTEMPTS) {
            let mut rng = Rng::new(key, number);
            let source = &setup.sources[rng.below(setup.sources.len())];
            let state = source.with_map(rng.below(source.fixed().len().max(1)), &mut rng, |map, rng| {
                setup.opponent.iter().try_for_each(|opponent| opponent.factory.accepts(map))?;
                Ok(setup.game.start(map, setup.starts, rng, &mut StartText::default()))
            })?;
            let seat = opponent.as_ref().map(|_| setup.seat.unwrap_or(Player::BOTH[rng.below(2)]));
            let scene = setup.renders.then(|| G::scene(&state, None, &PlayerNames::default()));
            let mut episode = Self { state, seat, opponent, key, number, rng, scene, log: String::new() };
            episode.open(setup)?;
            if !episode.is_over() {
                return Ok(episode);
            }
            opponent = episode.opponent;
        }
        Err(Error::bad_input(format!("{MOST_ATTEMPTS} games in a row were over before the learner's first move"))
            .remedy("choose maps on which both players can move, or fewer opening_plies"))
    }

    fn open(&mut self, setup: &Setup<G>) -> Result<()> {
        // Of simultaneous moves, an opening has whole steps.
        for _ in 0..setup.opening_plies.next_multiple_of(1 + usize::from(G::SIMULTANEOUS)) {
            match self.rng.pick(&G::safe_moves(&self.state)) {
                Some(&direction) => self.play(direction),
                None if self.state.status().pending.is_some() => self.play(Direction::Up),
                None => break,
            }
            if self.is_over() {
                return Ok(());
            }
        }
        if let (Some(opponent), Some(seat)) = (&mut self.opponent, self.seat) {
            opponent.begin(&G::view(&self.state), seat.other(), &mut self.rng);
        }
        self.let_opponent_move(setup)
    }

    /// Makes the caller's move, and the opponent's until it is the caller's turn again.
    pub fn step(&mut self, setup: &Setup<G>, direction: Direction) -> Result<()> {
        self.play(direction);
        self.let_opponent_move(setup)
    }

    fn let_opponent_move(&mut self, setup: &Setup<G>) -> Result<()> {
        while !self.is_over() && G::to_move(&self.state) != self.viewer() {
            let (Some(bot), Some(terms)) = (&mut self.opponent, &setup.opponent) else { break };
            let answer = bot.choose(&G::view(&self.state), &mut Turn::new(terms.budget, &mut self.rng));
            cancel::check()?;
            self.play(answer.unwrap_or(Direction::Up));
        }
        Ok(())
    }

    fn play(&mut self, direction: Direction) {
        self.log.clear();
        G::play(&mut self.state, direction, &mut self.rng, &mut self.log);
        if let Some(scene) = &mut self.scene {
            *scene = G::scene(&G::view(&self.state), Some(scene), &PlayerNames::default());
        }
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

pub type Feedback = [u8; 6];
