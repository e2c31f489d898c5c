//! The lab's own searches, on a game of the user's.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{GameState, Own, OwnState};
use crate::engine::search::{self, Eval, Position, Score, Searcher, WIN};
use crate::engine::{Budget, ConfiguredBot, GameResult, Meter, Player, Turn};
use crate::{Kind, Param, Params, Rng};

/// The score of a lead of one `heuristic_scale`.
const SCALE: f64 = 4096.0;

pub fn kinds() -> Vec<Kind> {
    let scale =
        Param::float("heuristic_scale", 1e-9..=1e12, "The game's heuristic at which about 73% of games are won");
    let mut searches = search::kinds(vec![scale.or(1.0)]);
    // Its tree takes each move for certain.
    searches.retain(|kind| kind.name != "best_first");
    [vec![Kind::new("random", "Any move", [])], searches].concat()
}

pub fn configure<S: GameState>(kind: &str, params: &Params) -> ConfiguredBot<Own<S>> {
    let Some(searcher) = Searcher::new(kind, params) else {
        return ConfiguredBot::memoryless(|state: &OwnState<S>, turn| turn.rng.pick(&state.moves).copied());
    };
    let mut eval = Heuristic(SCALE / params.float("heuristic_scale"));
    ConfiguredBot::remembering(searcher, Searcher::forget, move |searcher, state: &OwnState<S>, turn| {
        let root = SearchPosition(state.live().for_search(turn.rng.next_u64()));
        let chosen = match turn.budget {
            Budget::Time(time) if S::IS_REMOTE => {
                let mut own = Turn { meter: Meter::wall(time), ..Turn::new(turn.budget, turn.rng) };
                let chosen = searcher.choose(&root, &mut eval, &mut own);
                turn.meter.charge(own.meter.nodes());
                chosen
            }
            _ => searcher.choose(&root, &mut eval, turn),
        };
        chosen.and_then(|index| state.moves.get(usize::from(index)).copied())
    })
}

/// A move is its number among those of its position. No search knows a real outcome of chance: it draws its own.
#[derive(Clone)]
struct SearchPosition<S>(S);

impl<S: GameState> Position for SearchPosition<S> {
    type Move = u16;
    type Moves = Vec<u16>;
    type Undo = S;

    fn to_move(&self) -> Player {
        self.0.to_move()
    }

    fn result(&self) -> Option<GameResult> {
        self.0.result()
    }

    fn moves(&self) -> Vec<u16> {
        (0..u16::MAX).take(self.0.move_count()).collect()
    }

    fn make(&mut self, mv: u16) -> S {
        let child = self.0.child(mv.into(), true);
        std::mem::replace(&mut self.0, child)
    }

    fn make_sampled(&mut self, mv: u16, _: &mut Rng) -> S {
        let child = self.0.child(mv.into(), false);
        std::mem::replace(&mut self.0, child)
    }

    fn unmake(&mut self, undo: S) {
        self.0 = undo;
    }

    fn hash(&self) -> u64 {
        let (picture, names) = self.0.describe();
        xxh3_64_with_seed((picture + &names.concat()).as_bytes(), self.to_move() as u64)
    }

    fn is_chance(&self, mv: u16) -> bool {
        self.0.child(mv.into(), true).outcome() != 0
    }

    fn outcome(&self) -> u64 {
        self.0.outcome()
    }

    fn move_key(&self, mv: u16) -> usize {
        mv.into()
    }
}

/// The factor from the game's heuristic to a score.
#[derive(Clone)]
struct Heuristic(f64);

impl Heuristic {
    fn to_score(&self, heuristic: f64, player: Player) -> Score {
        let score = (self.0 * heuristic).clamp(f64::from(-WIN / 2), f64::from(WIN / 2)) as Score;
        if player == Player::One { score } else { -score }
    }
}

impl<S: GameState> Eval<SearchPosition<S>> for Heuristic {
    fn score(&mut self, position: &SearchPosition<S>, player: Player) -> Score {
        self.to_score(position.0.heuristic(), player)
    }

    fn scale(&self) -> f32 {
        SCALE as f32
    }

    fn score_children(
        &mut self,
        at: &SearchPosition<S>,
        moves: &[u16],
        player: Player,
        scores: &mut [Score; 4],
    ) -> usize {
        let heuristic = at.0.child_heuristic(moves[0].into());
        heuristic.map(|heuristic| scores[0] = self.to_score(heuristic, player)).map_or(0, |()| 1)
    }
}
