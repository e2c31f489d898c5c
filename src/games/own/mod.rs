//! A game of the user's, from a Python [`file`] or a Rust [trait](native). Either gives a [`GameState`], and from that
//! alone come the referee's game, the records and the searches.

mod bots;
mod file;
pub mod native;
mod record;

use std::collections::HashSet;
use std::sync::{Arc, LazyLock, Mutex, OnceLock};

use serde_json::json;

use self::record::Shown;
pub use self::record::move_names;
use crate::engine::problem::OwnGames;
use crate::engine::scene::{PlayerNames, Scene};
use crate::engine::{
    Adapters, ConfiguredBot, Game, GameResult, Generator, Player, ProblemInfo, Registry, StartText, Starts,
};
use crate::run::add_game;
use crate::{Catalog, Digest, Error, Param, Params, Result, Rng, Source, ValueType, cancel};

pub const OWN_GAMES: OwnGames = OwnGames { open: file::open, recorded };

/// A longer game is taken for one that never ends.
const MOST_PLIES: u32 = 10_000;
const MOST_MOVES: usize = u16::MAX as usize;
/// Random games that a new game has to repeat.
const TRIAL_GAMES: u64 = 3;
const ONLY_MAP: &str = "start";

/// A position, with the rules that lead on from it. If those break down, it keeps the error for [`Self::check`], and all
/// that follows is a draw.
pub trait GameState: Clone + Send + 'static {
    /// Whether the work is done in another process, whose time no clock of this thread shows.
    const IS_REMOTE: bool;

    fn check(&self) -> Result<()>;
    fn to_move(&self) -> Player;
    fn result(&self) -> Option<GameResult>;
    fn move_count(&self) -> usize;
    /// Its text, and the name of each move.
    fn describe(&self) -> (String, Vec<String>);
    /// The position after a move of the real game, whose chance comes from `seed`.
    fn play(&self, index: usize, seed: u64) -> Self;
    /// What an outside bot needs beside the picture.
    fn for_bots(&self) -> Option<String> {
        None
    }

    /// The same position as the root of a search, whose chance comes from `seed`.
    fn for_search(&self, seed: u64) -> Self;
    /// The position after a move of a search. If `may_recur`, it is likely to be asked for again.
    fn child(&self, index: usize, may_recur: bool) -> Self;
    /// 0 unless chance had a part in the last move, and then a number that tells its outcomes apart.
    fn outcome(&self) -> u64;
    /// For player 1.
    fn heuristic(&self) -> f64;
    /// That of [`Self::child`], if it is quicker to have alone, and the game goes on there.
    fn child_heuristic(&self, _index: usize) -> Option<f64> {
        None
    }
}

/// The user's game under one set of rules.
pub struct Own<S> {
    name: &'static str,
    /// From a seed for its chance.
    start: Box<dyn Fn(u64) -> S + Send + Sync>,
    /// Of the files that the games so far have used.
    files: Box<dyn Fn() -> Result<Digest> + Send + Sync>,
    /// It outlives this value, so that the rounds of a tuning verify once.
    verified: Arc<OnceLock<Digest>>,
}

#[derive(Clone)]
pub struct OwnState<S> {
    /// A replayed game has none.
    live: Option<S>,
    shown: Shown,
    moves: Vec<&'static str>,
    plies: u32,
    /// The game's name for player 1, who is whoever moves first.
    first: Player,
    /// What is wrong with the game here.
    flaw: Option<Error>,
}

impl<S: GameState> OwnState<S> {
    fn new(live: S, last_move: String, plies: u32, first: Player) -> Self {
        let seat = |player| if player == first { Player::One } else { Player::Two };
        let result = live
            .result()
            .map(|result| if let GameResult::Win(winner) = result { GameResult::Win(seat(winner)) } else { result });
        let (picture, names) = live.describe();
        let moves: Vec<_> = names.iter().map(|name| interned(&record::plain(name).replace('\n', " "))).collect();
        let shown = Shown { picture: record::plain(&picture), to_move: seat(live.to_move()), result, last_move };
        let flaw = match moves.len() {
            _ if shown.result.is_some() => None,
            _ if plies >= MOST_PLIES => Some((
                format!("it has not ended after {MOST_PLIES} moves"),
                "call it a draw after some number of moves",
            )),
            0 => Some((
                "a position has no move, although the game is not over".into(),
                "end the game there, or add a move that passes",
            )),
            count if count > MOST_MOVES => {
                Some((format!("a position has more than {MOST_MOVES} moves"), "split a move into several in a row"))
            }
            count if HashSet::<&&str>::from_iter(&moves).len() < count => {
                Some(("two moves of a position have one name".into(), "give each its own text"))
            }
            _ => None,
        };
        let flaw = flaw.map(|(cause, remedy)| broken(format!("{cause}:\n{}", shown.picture)).remedy(remedy));
        Self { live: Some(live), shown, moves, plies, first, flaw }
    }

    fn live(&self) -> &S {
        self.live.as_ref().expect("a replayed game has no moves")
    }
}

fn broken(cause: String) -> Error {
    Error::bad_input(format!("the game is at fault, and no bot: {cause}"))
}

/// Moves are `Copy`, and are named without their position. A game has only so many names, so they are kept for good.
fn interned(text: &str) -> &'static str {
    static TEXTS: LazyLock<Mutex<HashSet<&'static str>>> = LazyLock::new(Mutex::default);
    let mut texts = TEXTS.lock().expect("no holder panics");
    texts.get(text).copied().unwrap_or_else(|| {
        let text = &*text.to_owned().leak();
        texts.insert(text);
        text
    })
}

impl<S: GameState> Own<S> {
    /// The record of a random game. `held` keeps a position alive, and with it whatever runs the rules.
    fn random_game(&self, seed: u64, held: &mut Vec<OwnState<S>>) -> Result<Vec<Shown>> {
        let (mut rng, mut chance) = (Rng::seeded(seed), Rng::seeded(!seed));
        let mut state = self.start(&(), Starts::Random, &mut chance, &mut StartText::default());
        let mut record = vec![state.shown.clone()];
        while Self::check(&state).and_then(|()| cancel::check()).map(|()| state.shown.result.is_none())? {
            let (before, mv) = (state.clone(), state.moves[rng.below(state.moves.len())]);
            before.live().heuristic();
            Self::play(&mut state, mv, &mut chance, &mut String::new());
            if Self::check(&state).is_ok() && record::plain(&before.live().describe().0) != before.shown.picture {
                return Err(
                    broken("a move changes the position that it is made in".into()).remedy("return a changed copy")
                );
            }
            record.push(state.shown.clone());
        }
        held.push(state);
        Ok(record)
    }
}

impl<S: GameState> Game for Own<S> {
    type Map = ();
    type State = OwnState<S>;
    type Move = &'static str;

    fn bot(&self, kind: &str, params: &Params, _added: &Registry) -> Result<ConfiguredBot<Self>> {
        Ok(bots::configure(kind, params))
    }

    fn verify(&self) -> Result<Option<Digest>> {
        if let Some(files) = self.verified.get() {
            return Ok(Some(*files));
        }
        for seed in 0..TRIAL_GAMES {
            let held = &mut Vec::new();
            let [once, again] = [self.random_game(seed, held)?, self.random_game(seed, held)?];
            if let Some((ply, (once, again))) =
                once.iter().zip(&again).enumerate().find(|(_, (once, again))| once != again)
            {
                let cause = format!("{} does not repeat under one seed. At ply {ply} it came to", self.name);
                return Err(broken(format!("{cause}\n{}\nand then to\n{}", once.picture, again.picture)).remedy(
                    "take all chance from Python's `random` or from the lab's `Chance`, keep nothing from game to game, \
                     and give states and moves a text of their own",
                ));
            }
        }
        (self.files)().map(|files| Some(*self.verified.get_or_init(|| files)))
    }

    fn check(state: &OwnState<S>) -> Result<()> {
        state.live.iter().try_for_each(S::check)?;
        state.flaw.clone().map_or(Ok(()), Err)
    }

    fn read_map(&self, source: &Source) -> Result<()> {
        match source.text().trim() {
            ONLY_MAP => Ok(()),
            _ => {
                Err(source.error(0..0, format!("{} has no maps", self.name)).remedy("hand it what it needs in [rules]"))
            }
        }
    }

    fn write_map(&self, (): &()) -> String {
        ONLY_MAP.into()
    }

    fn generator(&self, _: &str, _: &Params) -> Result<Box<dyn Generator<()>>> {
        Err(Error::bad_input(format!("{} has no generators", self.name)))
    }

    fn start(&self, (): &(), _: Starts, rng: &mut Rng, text: &mut StartText) -> OwnState<S> {
        let live = (self.start)(rng.next_u64());
        let first = live.to_move();
        let state = OwnState::new(live, String::new(), 0, first);
        state.shown.write_after("", &mut text.dealt);
        state
    }

    fn restart(&self, (): &(), text: &StartText, first: Player) -> Result<OwnState<S>> {
        if first != Player::One {
            return Err(Error::bad_input(format!("{} says itself who moves first", self.name)));
        }
        let shown = Shown::read_after("", &text.dealt)?.0;
        Ok(OwnState { live: None, shown, moves: Vec::new(), plies: 0, first, flaw: None })
    }

    fn to_move(state: &OwnState<S>) -> Player {
        state.shown.to_move
    }

    fn result(state: &OwnState<S>) -> Option<GameResult> {
        state.shown.result
    }

    fn legal_moves(state: &OwnState<S>) -> Vec<&'static str> {
        state.moves.clone()
    }

    fn opening_moves(state: &OwnState<S>) -> Vec<&'static str> {
        let root = state.live().for_search(0);
        let goes_on = |(index, _): &(usize, _)| state.flaw.is_none() && root.child(*index, false).result().is_none();
        state.moves.iter().copied().enumerate().filter(goes_on).map(|(_, mv)| mv).collect()
    }

    fn play(state: &mut OwnState<S>, mv: &'static str, chance: &mut Rng, log: &mut String) {
        let index = state.moves.iter().position(|own| *own == mv).expect("it is legal");
        let next = OwnState::new(state.live().play(index, chance.next_u64()), mv.into(), state.plies + 1, state.first);
        next.shown.write_after(&state.shown.picture, log);
        *state = next;
    }

    fn replay<'a>(state: &mut OwnState<S>, moves: &'a str) -> Result<&'a str> {
        let rest;
        (state.shown, rest) = Shown::read_after(&state.shown.picture, moves)?;
        Ok(rest)
    }

    fn move_name(mv: &'static str) -> String {
        mv.into()
    }

    fn json(state: &OwnState<S>) -> serde_json::Value {
        let Shown { picture, to_move, result, .. } = &state.shown;
        let winner = Player::BOTH.into_iter().find(|&player| *result == Some(GameResult::Win(player)));
        let to_move = result.is_none().then(|| to_move.number());
        json!({ "board": picture.lines().collect::<Vec<_>>(), "to_move": to_move, "winner": winner.map(Player::number) })
    }

    fn observation(state: &OwnState<S>) -> serde_json::Value {
        let mut observation = Self::json(state);
        state.live().for_bots().into_iter().for_each(|pickled| observation["pickle"] = pickled.into());
        observation
    }

    fn scene(state: &OwnState<S>, previous: Option<&Scene>, names: &PlayerNames) -> Scene {
        state.shown.scene(previous, names)
    }
}

/// Adds a game whose `[rules]` may have these `keys`.
fn add<S: GameState>(
    registry: &mut Registry,
    name: &str,
    keys: &[String],
    adapters: Adapters,
    new: impl Fn(&'static str, &Params) -> Result<Own<S>> + Send + Sync + 'static,
) -> ProblemInfo {
    let (name, keys) = (interned(name), keys.iter().map(|key| interned(key)).collect::<indexmap::IndexSet<_>>());
    let describe = move |registry: &Registry| ProblemInfo {
        name,
        revision: 1,
        trial: None.into(),
        has_first_mover: true,
        is_own: true,
        counters: &[],
        catalog: Catalog {
            rules: keys
                .iter()
                .map(|key| Param::new(key, ValueType::Any, "A keyword of the game's constructor"))
                .collect(),
            bots: bots::kinds(),
            families: Vec::new(),
            maps: vec![ONLY_MAP.into()],
            default_maps: vec![ONLY_MAP.into()],
        },
        outside: Vec::new(),
        adapters: Some(adapters),
        registry: registry.clone(),
        named_map: |name| (name == ONLY_MAP).then(|| Source::new(name, name)),
        file_limit: 1 << 20,
    };
    add_game(registry, name, describe, move |rules| new(name, rules));
    ProblemInfo::named(name, registry).expect("it has just been added")
}

/// Records need no rules, so any state will do for their type.
fn recorded(name: &str, keys: &[String], registry: &Registry) -> ProblemInfo {
    add::<file::FileState>(&mut registry.clone(), name, keys, Adapters::NONE, |name, _| {
        let missing = move || Error::failed(format!("only the records of {name} are at hand"));
        let start = Box::new(move |_| file::FileState::failed(missing()));
        Ok(Own { name, start, files: Box::new(move || Err(missing())), verified: Arc::default() })
    })
}
