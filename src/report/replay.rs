//! Stepping through a recorded game or answer, whichever game it is of.

use std::ops::ControlFlow;

use serde_json::{Value, json};

use crate::base::error::{Error, Result};
use crate::base::numbers;
use crate::base::params::Params;
use crate::base::source::Source;
use crate::problem::bot::Fault;
use crate::problem::game::{Game, Player, StartText, WithGame};
use crate::problem::puzzle::{Puzzle, WithPuzzle};
use crate::problem::registry::Registry;
use crate::problem::scene::Scene;
use crate::run::{Origin, Results, Series};
use crate::{games, puzzles};

/// Enough to play a game again, or to draw a puzzle's answer.
pub struct Recording {
    pub game: String,
    /// Not yet checked.
    pub rules: Params,
    pub map: Source,
    pub start: StartText,
    pub first: Player,
    /// The move text, or the answer.
    pub moves: Source,
    /// Who played, where, and how it ended; empty when that is unknown.
    pub title: String,
}

/// What to do with each position, the start first.
enum Watcher<'a> {
    Nobody,
    Json(&'a mut dyn FnMut(Value)),
    Scenes(&'a mut dyn FnMut(&Scene) -> ControlFlow<()>),
}

/// Every series in the order of `games.csv`, with the number of its first game.
pub(super) fn numbered_series(results: &Results) -> impl Iterator<Item = (Series, u64)> + Send {
    let plan = &results.plan;
    plan.cells().flat_map(|cell| plan.series(cell)).scan(0, |next, series| {
        let first = *next;
        *next += results.counted(series).len() as u64 * plan.games_per_trial();
        Some((series, first))
    })
}

impl Recording {
    /// The game with this number in `games.csv`.
    pub fn numbered(results: &Results, game: u64) -> Result<Self> {
        let found = numbered_series(results).take_while(|(_, first)| *first <= game).last();
        let recording = match found.filter(|_| game < results.planned) {
            Some((series, first)) => Self::of_series(results, series, game - first)?,
            None => None,
        };
        recording.ok_or_else(|| {
            let (played, last) = (numbers::count(results.played), results.planned.saturating_sub(1));
            Error::bad_input(format!("this run has no game {game}"))
                .remedy(format!("take a number from the game column of games.csv: {played} are played, of 0 to {last}"))
        })
    }

    /// The game at `index` among those of `series` that count, if it is played.
    pub(super) fn of_series(results: &Results, series: Series, index: u64) -> Result<Option<Self>> {
        let plan = &results.plan;
        let number = results.counted(series).start + (index / plan.games_per_trial()) as u32;
        let (sides, map) = (plan.matchups[series.cell.matchup], plan.map(series));
        let mut recording = None;
        results.trials_in(series, number..number + 1, |trial| {
            let text = if let Origin::Fixed { text, .. } = &map.origin { text } else { trial.map };
            recording = trial.records().nth((index % plan.games_per_trial()) as usize).map(|record| {
                let (bot, score) = (&plan.bots[sides.bot], record.score);
                let title = match sides.opponent.map(|opponent| &plan.bots[opponent]) {
                    Some(opponent) => game_title(bot, record.seat, score, opponent),
                    None => format!("{bot} scores {}", numbers::brief(score, 7)),
                };
                Self {
                    game: plan.game.clone(),
                    rules: plan.rules[plan.points[series.cell.point].rules].0.clone(),
                    map: Source::new(&map.name, text),
                    start: StartText { starts: trial.starts.into(), dealt: trial.dealt.into() },
                    first: Player::One,
                    moves: Source::new("moves", record.moves),
                    title: format!("{title} on {}{}", map.name, ending(record.ending)),
                }
            });
            Ok(())
        })?;
        Ok(recording)
    }

    /// Refuses a recording with an impossible move. Returns how many positions it has.
    pub fn check(&self) -> Result<usize> {
        self.watch(Watcher::Nobody)
    }

    pub fn positions(&self, mut visit: impl FnMut(Value)) -> Result<()> {
        self.watch(Watcher::Json(&mut visit)).map(drop)
    }

    pub fn scenes(&self, mut visit: impl FnMut(&Scene) -> ControlFlow<()>) -> Result<()> {
        self.watch(Watcher::Scenes(&mut visit)).map(drop)
    }

    /// Visits the last scene, and at most `most` others at even steps from the first, each with its index.
    pub fn some_scenes(&self, most: usize, mut visit: impl FnMut(usize, &Scene) -> ControlFlow<()>) -> Result<()> {
        let last = self.check()?.saturating_sub(1);
        let (stride, mut next) = (last.div_ceil(most).max(1), 0);
        self.scenes(|scene| {
            let index = next;
            next += 1;
            if index % stride == 0 || index == last { visit(index, scene) } else { ControlFlow::Continue(()) }
        })
    }

    fn watch(&self, watcher: Watcher<'_>) -> Result<usize> {
        let job = Replay { recording: self, watcher };
        let outcome = if puzzles::NAMES.contains(&self.game.as_str()) {
            puzzles::with_puzzle(&self.game, job)
        } else {
            games::with_game(&self.game, job)
        };
        outcome.unwrap_or_else(|| Err(unknown_game(&self.game)))
    }
}

pub fn unknown_game(name: &str) -> Error {
    Error::unknown("game", name, games::NAMES.iter().chain(puzzles::NAMES))
}

fn game_title(bot: &str, seat: Player, score: f64, opponent: &str) -> String {
    let verb = if score == 0.5 {
        "draws with"
    } else if score > 0.5 {
        "beats"
    } else {
        "loses to"
    };
    format!("{bot} (player {}) {verb} {opponent} (player {})", seat.number(), seat.other().number())
}

fn ending(fault: Option<Fault>) -> &'static str {
    match fault {
        None => "",
        Some(Fault::Timeout) => ", after a timeout",
        Some(Fault::Crash) => ", after a bot crashed",
        Some(Fault::Illegal) => ", after an illegal move",
    }
}

struct Replay<'a, 'w> {
    recording: &'a Recording,
    watcher: Watcher<'w>,
}

impl WithGame for Replay<'_, '_> {
    type Output = Result<usize>;

    fn with<G: Game>(mut self) -> Result<usize> {
        let Recording { rules, map, start, first, moves, .. } = self.recording;
        let game = G::new(&rules.checked(&G::catalog(&Registry::EMPTY).rules)?)?;
        let mut state = game.restart(&game.read_map(map)?, start, *first)?;
        let (mut rest, mut scene) = (moves.text().trim(), None);
        for ply in 1.. {
            let stop = match &mut self.watcher {
                Watcher::Nobody => false,
                Watcher::Json(visit) => {
                    visit(G::json(&state));
                    false
                }
                Watcher::Scenes(visit) => {
                    let next = G::scene(&state, scene.as_ref());
                    visit(scene.insert(next)).is_break()
                }
            };
            if stop || rest.is_empty() {
                return Ok(ply);
            }
            let at = moves.span_of(rest).start;
            let located = |error: Error| error.context(format!("ply {ply}")).at(Some(&moves.place(at..at + 1)));
            if G::result(&state).is_some() {
                return Err(located(Error::bad_input("the game is already over").remedy("end the moves before it")));
            }
            rest = G::replay(&mut state, rest).map_err(located)?.trim_start();
        }
        unreachable!("every ply takes some of the move text")
    }
}

impl WithPuzzle for Replay<'_, '_> {
    type Output = Result<usize>;

    fn with<P: Puzzle>(self) -> Result<usize> {
        let instance = P::read_instance(&self.recording.map)?;
        let answer = P::read_answer(&instance, &self.recording.moves)?;
        let scenes = P::scenes(&instance, &answer);
        match self.watcher {
            Watcher::Nobody => {}
            Watcher::Json(visit) => {
                let mut result = json!({ "score": P::score(&instance, &answer) });
                for (name, value) in P::COUNTERS.iter().zip(P::counters(&instance, &answer)) {
                    result[name] = value.into();
                }
                result["answer"] = P::write_answer(&answer).into();
                visit(result);
            }
            Watcher::Scenes(visit) => drop(scenes.iter().try_for_each(visit)),
        }
        Ok(scenes.len())
    }
}
