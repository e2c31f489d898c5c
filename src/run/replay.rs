//! Stepping through a recorded game or answer, whichever game it is of.

use std::ops::ControlFlow;
use std::sync::Arc;

use serde_json::{Value, json};

use crate::engine::scene::{Ink, Mark, PlayerNames, Scene};
use crate::engine::{BuiltInGame, Fault, Game, Player, ProblemInfo, Puzzle, StartText};

use super::driver;
use crate::run::{Answer, Origin, Results, Series};
use crate::{Error, Params, Result, Source, numbers};

/// Enough to play a game again, or to draw a puzzle's answer.
#[derive(Clone)]
pub struct Recording {
    pub problem: Arc<ProblemInfo>,
    /// Not yet checked.
    pub rules: Params,
    pub map: Source,
    pub start: StartText,
    pub first: Player,
    /// The move text, or the answer.
    pub moves: Source,
    /// Who played, where, and how it ended; empty when that is unknown.
    pub title: String,
    pub players: PlayerNames,
    /// It shows in the scene of its ply.
    pub mark: Option<Mark>,
    /// The answers that were no usable move. Each is marked too.
    pub faults: Vec<Answer>,
}

/// The positions of a recorded game, the start first. An impossible move ends them with an error.
pub struct States<'a, G: Game> {
    moves: &'a Source,
    /// The latest position, and the move text after it.
    state: Option<G::State>,
    rest: &'a str,
    plies: usize,
}

impl Recording {
    /// The game with this number in `games.csv`.
    pub fn numbered(results: &Results, game: u64) -> Result<Self> {
        let recording = match results.series_of_game(game) {
            Some((series, first)) => Self::of_series(results, series, game - first)?,
            None => None,
        };
        recording.ok_or_else(|| {
            let played = numbers::count(results.played);
            Error::bad_input(format!("this run has no game {game}"))
                .remedy(format!("take a number from the game column of games.csv: {played} are played"))
        })
    }

    /// The game at `index` among those of `series` that count, if it is played.
    pub fn of_series(results: &Results, series: Series, index: u64) -> Result<Option<Self>> {
        let plan = &results.plan;
        let number = results.counted(series).start + (index / plan.trial.games) as u32;
        let (sides, map) = (plan.matchups[series.condition.matchup], plan.map(series));
        let mut recording = None;
        results.trials_in(series, number..number + 1, |trial| {
            let text = if let Origin::Fixed { text, .. } = &map.origin { text } else { trial.map };
            recording = trial.records().nth((index % plan.trial.games) as usize).map(|record| {
                let (bot, score) = (results.charts.label(&plan.bots[sides.bot]), record.score);
                let opponent = sides.opponent.map(|opponent| results.charts.label(&plan.bots[opponent]));
                let seated = Player::BOTH.map(|seat| opponent.filter(|_| seat != record.seat).unwrap_or(bot));
                let title = match opponent {
                    Some(opponent) => game_title(bot, record.seat, score, opponent),
                    None => format!("{bot} scores {}", numbers::brief(score, 7)),
                };
                Self {
                    problem: results.problem.clone(),
                    rules: plan.rules[plan.points[series.condition.point].rules].clone(),
                    map: Source::new(&map.name, text),
                    start: StartText { starts: trial.starts.into(), dealt: trial.dealt.into() },
                    first: Player::One,
                    moves: Source::new("moves", record.moves),
                    title: format!("{title} on {}{}", results.charts.label(&map.name), ending(record.ending)),
                    players: PlayerNames::new(seated),
                    mark: None,
                    faults: record.answers.iter().filter(|answer| answer.fault.is_some()).collect(),
                }
            });
            Ok(())
        })?;
        Ok(recording)
    }

    /// A sentence on one of its [faults](Self::faults).
    pub fn describe(&self, Answer { ply, seat, fault, time }: Answer) -> String {
        let what = match fault {
            Some(Fault::Timeout) => "is late",
            Some(Fault::Crash) => "crashes",
            _ => "names no legal move",
        };
        let time = time.map(|time| [time.wall, time.cpu].map(numbers::milliseconds));
        let time = time.map(|[wall, cpu]| format!(" after {wall} of wall time and {cpu} of CPU time"));
        format!("Fault at ply {ply}: {} {what}{}.", &self.players[seat], time.unwrap_or_default())
    }

    /// Those of the position after `ply` moves. An arrow shows the move that the referee substitutes for a fault.
    fn marks<G: Game>(&self, state: &G::State, ply: usize) -> Vec<Mark> {
        let faults = self.faults.iter().filter(|answer| answer.ply as usize == ply).map(|&answer| {
            let (mut text, mut arrows) = (self.describe(answer), Vec::new());
            if let Some(substitute) = G::fault_move() {
                text += &format!(" The referee plays {} in its place.", G::move_name(substitute));
                let side = G::legal_moves(state).into_iter().position(|mv| mv == substitute);
                arrows.extend(side.map(|side| (side, Ink::Piece(answer.seat))));
            }
            Mark { ply, text, player: answer.seat, arrows }
        });
        faults.chain(self.mark.clone().filter(|mark| mark.ply == ply)).collect()
    }

    /// The ply that a viewer should jump to: that of the mark, or else of the last fault.
    pub fn marked_ply(&self) -> Option<usize> {
        self.mark.as_ref().map(|mark| mark.ply).or(self.faults.last().map(|answer| answer.ply as usize))
    }

    /// Its rules, checked.
    pub fn checked_rules(&self) -> Result<Params> {
        self.rules.checked(&self.problem.catalog.rules)
    }

    /// `G` is the game that it is of.
    pub fn states<G: BuiltInGame>(&self) -> Result<States<'_, G>> {
        self.states_in(&G::new(&self.checked_rules()?)?)
    }

    pub(super) fn states_in<G: Game>(&self, game: &G) -> Result<States<'_, G>> {
        let state = Some(game.restart(&game.read_map(&self.map)?, &self.start, self.first)?);
        Ok(States { moves: &self.moves, state, rest: self.moves.text().trim(), plies: 0 })
    }

    /// The same game, cut off after `plies` moves.
    pub fn until(&self, plies: usize) -> Result<Self> {
        if !self.problem.trial.is_pair() {
            let message = format!("{} is a puzzle, which has no plies", self.problem.name);
            return Err(Error::bad_input(message).remedy("leave out --ply"));
        }
        let mut unplayed = Vec::new();
        self.walk(Visitor::Unplayed(&mut |length| {
            unplayed.push(length);
            if unplayed.len() > plies { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        }))?;
        let Some(length) = unplayed.get(plies) else {
            return Err(Error::bad_input(format!("this game has no ply {plies}"))
                .remedy(format!("give a ply from 0, the start, to {}, the end", unplayed.len() - 1)));
        };
        let text = self.moves.text().trim();
        Ok(Self { moves: Source::new(self.moves.name(), &text[..text.len() - length]), ..self.clone() })
    }

    fn walk(&self, visitor: Visitor<'_>) -> Result<usize> {
        driver::of(&self.problem).walk(self, visitor)
    }

    pub fn last_scene(&self) -> Result<Scene> {
        let mut last = None;
        self.scenes(|scene| {
            last = Some(scene.clone());
            ControlFlow::Continue(())
        })?;
        Ok(last.expect("there is always the start"))
    }

    /// Each position as JSON. It refuses a recording with an impossible move.
    pub fn positions(&self, mut visit: impl FnMut(Value)) -> Result<()> {
        self.walk(Visitor::Json(&mut visit)).map(drop)
    }

    /// The start, and the scene after each step: a ply, or two plies that are played at once.
    pub fn scenes(&self, mut visit: impl FnMut(&Scene) -> ControlFlow<()>) -> Result<()> {
        self.walk(Visitor::Scenes(&mut visit)).map(drop)
    }

    /// Refuses a recording with an impossible move. Returns how many positions it has.
    pub fn check(&self) -> Result<usize> {
        self.walk(Visitor::None)
    }

    /// Visits the last scene, the marked one, and at most `most` others evenly spaced from the first, each with its step's number.
    pub fn some_scenes(&self, most: usize, mut visit: impl FnMut(usize, &Scene) -> ControlFlow<()>) -> Result<()> {
        let stride = self.check()?.saturating_sub(1).div_ceil(most).max(1);
        let (mut next, mut skipped) = (0, None);
        self.scenes(|scene| {
            let step = next;
            next += 1;
            skipped = (step % stride != 0 && self.marked_ply() != Some(step)).then(|| (step, scene.clone()));
            if skipped.is_none() { visit(step, scene) } else { ControlFlow::Continue(()) }
        })?;
        let _ = skipped.map(|(step, last)| visit(step, &last));
        Ok(())
    }
}

impl<'a, G: Game> States<'a, G> {
    /// The move text after the latest position.
    pub fn rest(&self) -> &'a str {
        self.rest
    }
}

impl<G: Game> Iterator for States<'_, G> {
    type Item = Result<G::State>;

    fn next(&mut self) -> Option<Self::Item> {
        let (mut state, ply) = (self.state.take()?, self.plies);
        if ply > 0 {
            let at = self.moves.span_of(self.rest).start;
            let over = G::result(&state)
                .map(|_| Error::bad_input("the game is already over").remedy("end the moves before it"));
            match over.map_or_else(|| G::replay(&mut state, self.rest), Err) {
                Ok(rest) => self.rest = rest.trim_start(),
                Err(error) => {
                    return Some(Err(error.context(format!("ply {ply}")).at(Some(&self.moves.place(at..at + 1)))));
                }
            }
        }
        self.plies += 1;
        self.state = (!self.rest.is_empty()).then(|| state.clone());
        Some(Ok(state))
    }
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

/// What to do with each position.
pub(super) enum Visitor<'a> {
    None,
    /// The length of the move text after it.
    Unplayed(&'a mut dyn FnMut(usize) -> ControlFlow<()>),
    Json(&'a mut dyn FnMut(Value)),
    Scenes(&'a mut dyn FnMut(&Scene) -> ControlFlow<()>),
}

/// Visits the positions of a recording of `game`, and counts them.
pub(super) fn walk_game<G: Game>(game: &G, recording: &Recording, mut visitor: Visitor<'_>) -> Result<usize> {
    let (mut states, mut scene, mut count) = (recording.states_in(game)?, None, 0);
    while let Some(state) = states.next().transpose()? {
        count += 1;
        match &mut visitor {
            Visitor::None => {}
            Visitor::Unplayed(visit) => {
                if visit(states.rest.len()).is_break() {
                    break;
                }
            }
            Visitor::Json(visit) => visit(G::json(&state)),
            Visitor::Scenes(visit) => {
                let next = G::scene(&state, scene.as_ref(), &recording.players);
                let marks = recording.marks::<G>(&state, count - 1);
                let marked = marks.iter().fold(None, |marked, mark| Some(mark.on(marked.as_ref().unwrap_or(&next))));
                let is_new = marked.is_some() || scene.as_ref() != Some(&next);
                if is_new && visit(marked.as_ref().unwrap_or(&next)).is_break() {
                    break;
                }
                scene = Some(next);
            }
        }
    }
    Ok(count)
}

pub(super) fn walk_puzzle<P: Puzzle>(recording: &Recording, visitor: Visitor<'_>) -> Result<usize> {
    let instance = P::read_instance(&recording.map)?;
    let answer = P::read_answer(&instance, &recording.moves)?;
    let scenes = P::scenes(&instance, &answer);
    match visitor {
        Visitor::None | Visitor::Unplayed(_) => {}
        Visitor::Json(visit) => {
            let mut result = json!({ "score": P::score(&instance, &answer) });
            for (name, value) in P::COUNTERS.iter().zip(P::counters(&instance, &answer)) {
                result[name] = value.into();
            }
            result["answer"] = P::write_answer(&answer).into();
            visit(result);
        }
        Visitor::Scenes(visit) => drop(scenes.iter().try_for_each(visit)),
    }
    Ok(scenes.len())
}
