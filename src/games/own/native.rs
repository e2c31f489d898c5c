//! A game of the user's in Rust.

use std::fmt::Display;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::{GameState, Own};
use crate::engine::{Adapters, GameResult, Player, Registry};
use crate::{Digest, Result};

/// A game of your own, for two players who see everything and take turns. Add it with
/// [`Lab::with_game`](crate::Lab::with_game). A player may move several times in a row.
///
/// ```
/// use tron_lab::{Chance, GameResult, Lab, Player, Spec, TwoPlayerGame};
///
/// /// Take one or two stones. Whoever takes the last one wins.
/// struct Nim;
///
/// #[derive(Clone)]
/// struct Pile(u32, Player);
///
/// impl TwoPlayerGame for Nim {
///     type State = Pile;
///     type Move = u32;
///
///     fn start(&self, _: &mut Chance) -> Pile { Pile(10, Player::One) }
///     fn to_move(&self, pile: &Pile) -> Player { pile.1 }
///     fn moves(&self, pile: &Pile) -> Vec<u32> { (1..=pile.0.min(2)).collect() }
///     fn play(&self, pile: &Pile, taken: &u32, _: &mut Chance) -> Pile { Pile(pile.0 - taken, pile.1.other()) }
///     fn result(&self, pile: &Pile) -> Option<GameResult> { (pile.0 == 0).then(|| GameResult::Win(pile.1.other())) }
///     fn picture(&self, pile: &Pile) -> String { "o".repeat(pile.0 as usize) }
/// }
///
/// let lab = Lab::new().with_game("nim", "1", Nim);
/// let spec = Spec::parse("nim", "game = 'nim'\nplayers = 'alphabeta'\nopponents = 'random'\ngames = 20")?;
/// let outcome = lab.run(&lab.experiment(spec)?)?;
/// assert_eq!(outcome.summary()[0].duel.unwrap().first_win_rate, Some(1.0));
/// # Ok::<(), tron_lab::Error>(())
/// ```
pub trait TwoPlayerGame: Send + Sync + 'static {
    /// A position.
    type State: Clone + Send + 'static;
    /// Its text is its name, which no other move of the position may have.
    type Move: Clone + Display + Send + 'static;

    /// The position in which a game begins.
    fn start(&self, chance: &mut Chance) -> Self::State;
    /// Whose turn it is.
    fn to_move(&self, state: &Self::State) -> Player;
    /// At least one, as long as there is no result. Searches are quickest if the likeliest come first.
    fn moves(&self, state: &Self::State) -> Vec<Self::Move>;
    /// The position after one of [`Self::moves`].
    fn play(&self, state: &Self::State, chosen: &Self::Move, chance: &mut Chance) -> Self::State;
    /// `None` while the game goes on.
    fn result(&self, state: &Self::State) -> Option<GameResult>;
    /// Lines of text, for replays and for outside bots.
    fn picture(&self, state: &Self::State) -> String;
    /// How good a position is for player 1, where 0 is even. Searches use it where they stop.
    fn heuristic(&self, _state: &Self::State) -> f64 {
        0.0
    }
}

/// A game's dice. They are seeded, so that its games repeat.
#[derive(Clone, Debug)]
pub struct Chance {
    seed: u64,
    /// Of what has been drawn; 0 until then.
    outcome: u64,
}

impl Chance {
    /// One of the numbers from 0 up to, but not including, `bound`. Each is as likely.
    pub fn below(&mut self, bound: usize) -> usize {
        let drawn = ((u128::from(self.next()) * bound as u128) >> 64) as usize;
        self.outcome = xxh3_64([self.outcome, drawn as u64].map(u64::to_le_bytes).as_flattened()) | 1;
        drawn
    }

    fn next(&mut self) -> u64 {
        self.seed = self.seed.wrapping_add(1);
        xxh3_64(&self.seed.to_le_bytes())
    }
}

struct NativeState<G: TwoPlayerGame> {
    game: &'static G,
    state: G::State,
    moves: std::cell::OnceCell<Vec<G::Move>>,
    /// Each child draws a seed of its own from this.
    chance: std::cell::RefCell<Chance>,
}

impl<G: TwoPlayerGame> NativeState<G> {
    fn new(game: &'static G, seed: u64, make: impl FnOnce(&mut Chance) -> G::State) -> Self {
        let mut chance = Chance { seed, outcome: 0 };
        Self { game, state: make(&mut chance), moves: Default::default(), chance: chance.into() }
    }

    fn moves(&self) -> &[G::Move] {
        self.moves.get_or_init(|| if self.result().is_some() { Vec::new() } else { self.game.moves(&self.state) })
    }
}

impl<G: TwoPlayerGame> Clone for NativeState<G> {
    /// A copy has other luck than the original, as the many copies of a search's root must.
    fn clone(&self) -> Self {
        let seed = self.chance.borrow_mut().next();
        let chance = Chance { seed, outcome: self.outcome() };
        Self { game: self.game, state: self.state.clone(), moves: self.moves.clone(), chance: chance.into() }
    }
}

impl<G: TwoPlayerGame> GameState for NativeState<G> {
    const IS_REMOTE: bool = false;

    fn check(&self) -> Result<()> {
        Ok(())
    }

    fn to_move(&self) -> Player {
        self.game.to_move(&self.state)
    }

    fn result(&self) -> Option<GameResult> {
        self.game.result(&self.state)
    }

    fn move_count(&self) -> usize {
        self.moves().len()
    }

    fn describe(&self) -> (String, Vec<String>) {
        (self.game.picture(&self.state), self.moves().iter().map(ToString::to_string).collect())
    }

    fn play(&self, index: usize, seed: u64) -> Self {
        Self::new(self.game, seed, |chance| self.game.play(&self.state, &self.moves()[index], chance))
    }

    fn for_search(&self, seed: u64) -> Self {
        Self::new(self.game, seed, |_| self.state.clone())
    }

    fn child(&self, index: usize, _may_recur: bool) -> Self {
        let seed = self.chance.borrow_mut().next();
        self.play(index, seed)
    }

    fn outcome(&self) -> u64 {
        self.chance.borrow().outcome
    }

    fn heuristic(&self) -> f64 {
        self.game.heuristic(&self.state)
    }
}

pub fn add<G: TwoPlayerGame>(registry: &mut Registry, name: &str, version: &str, game: G) {
    // Every position of a search refers to it, and counting those references would be most of the work.
    let (game, version): (&'static G, _) = (Box::leak(Box::new(game)), Digest::of(version));
    super::add(registry, name, &[], Adapters::NONE, move |name, _| {
        let start = Box::new(move |seed| NativeState::new(game, seed, |chance| game.start(chance)));
        Ok(Own { name, start, files: Box::new(move || Ok(version)), verified: Arc::default() })
    });
}
