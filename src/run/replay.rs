//! Stepping through a recorded game or answer, whichever game it is of.

use std::ops::{ControlFlow, RangeInclusive};
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};

use super::{Answer, GameRecord, Origin, Results, Series, driver};
use crate::engine::scene::{Ink, Mark, PlayerNames, Scene};
use crate::engine::{BuiltInGame, Fault, Game, Player, ProblemInfo, Puzzle, StartText};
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
    pub faults: Vec<RecordedFault>,
    /// If a fault ended it: its last ply, and a sentence on what followed from that.
    pub forfeit: Option<(usize, String)>,
}

/// An answer that was no usable move.
#[derive(Clone)]
pub struct RecordedFault {
    pub answer: Answer,
    pub bot: String,
    /// In one line. It is empty for a built-in bot, and in an older journal.
    pub error: String,
    pub limit: Option<Duration>,
}

/// The start, or the scene after a step: a ply, or two plies that are played at once.
pub struct Frame<'a> {
    pub step: usize,
    /// Those at which the game looks like this.
    pub plies: RangeInclusive<usize>,
    pub is_marked: bool,
    /// Whether a move can follow.
    pub is_open: bool,
    pub scene: &'a Scene,
}

impl RecordedFault {
    /// In sentences. `substitute` names the move that is played instead.
    pub fn describe(&self, substitute: Option<String>) -> String {
        let Answer { ply, fault, time, .. } = self.answer;
        let what = match fault {
            Some(Fault::Timeout) => "is late",
            Some(Fault::Crash) => "crashes",
            _ => "names no legal move",
        };
        let time = time.map(|time| [time.wall, time.cpu].map(numbers::milliseconds));
        let time = time.map(|[wall, cpu]| format!(" after {wall} of wall time and {cpu} of CPU time"));
        let mut text = format!("Fault at ply {ply}: {} {what}{}.", self.bot, time.unwrap_or_default());
        text.extend(substitute.map(|substitute| format!(" The referee plays {substitute} in its place.")));
        text.extend(self.limit.map(|limit| format!(" Its limit is {}.", numbers::milliseconds(limit))));
        if !self.error.is_empty() {
            text += &format!(" The error: {}.", self.error.trim_end_matches('.'));
        }
        text
    }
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
                let label = |bot: usize| results.charts.label(&plan.bots[bot]);
                let (bot, score) = (label(sides.bot), record.score);
                let seated =
                    Player::BOTH.map(|seat| sides.opponent.filter(|_| seat != record.seat).unwrap_or(sides.bot));
                let players = PlayerNames::new(seated.map(label));
                let (title, forfeit) = match sides.opponent {
                    Some(opponent) => (game_title(bot, record.seat, score, label(opponent)), forfeit(record, &players)),
                    None => {
                        let scorer = if record.ending.is_some() { format!("a stand-in for {bot}") } else { bot.into() };
                        let forfeit = format!("This is a stand-in that the lab made, and not an answer of {bot}.");
                        (format!("{scorer} scores {}", numbers::brief(score, 7)), forfeit)
                    }
                };
                let faults = record.answers.with_errors().filter(|(answer, _)| answer.fault.is_some());
                let faults = faults.map(|(answer, error)| RecordedFault {
                    answer,
                    bot: plan.bots[seated[answer.seat]].clone(),
                    error: error.into(),
                    limit: plan.time_limit(series.condition.point, seated[answer.seat]),
                });
                Self {
                    problem: results.problem.clone(),
                    rules: plan.rules[plan.points[series.condition.point].rules].clone(),
                    map: Source::new(&map.name, text),
                    start: StartText { starts: trial.starts.into(), dealt: trial.dealt.into() },
                    first: Player::One,
                    moves: Source::new("moves", record.moves),
                    title: format!("{title} on {}{}", results.charts.label(&map.name), ending(record.ending)),
                    players,
                    mark: None,
                    faults: faults.collect(),
                    forfeit: record.ending.map(|_| (record.plies as usize, forfeit)),
                }
            });
            Ok(())
        })?;
        Ok(recording)
    }

    /// Those of `state`, which is in view at `plies`. An arrow shows the move that the referee substitutes for a fault.
    fn marks<G: Game>(&self, state: &G::State, plies: &RangeInclusive<usize>) -> Vec<Mark> {
        let ply = *plies.start();
        let faults = self.faults.iter().filter(|fault| plies.contains(&(fault.answer.ply as usize))).map(|fault| {
            let (player, text) = (fault.answer.seat, fault.describe(G::fault_move().map(G::move_name)));
            let side = G::legal_moves(state).into_iter().position(|mv| Some(mv) == G::fault_move());
            Mark { ply, text, player, arrows: Vec::from_iter(side.map(|side| (side, Ink::Piece(player)))) }
        });
        let forfeit = self.forfeit.iter().filter(|(last, _)| plies.contains(last));
        let forfeit =
            forfeit.map(|(_, text)| Mark { ply, text: text.clone(), player: Player::One, arrows: Vec::new() });
        faults.chain(self.mark.clone().filter(|mark| plies.contains(&mark.ply))).chain(forfeit).collect()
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
        self.frames(|frame| {
            last = Some(frame.scene.clone());
            ControlFlow::Continue(())
        })?;
        Ok(last.expect("there is always the start"))
    }

    /// Each position as JSON. It refuses a recording with an impossible move.
    pub fn positions(&self, mut visit: impl FnMut(Value)) -> Result<()> {
        self.walk(Visitor::Json(&mut visit)).map(drop)
    }

    pub fn frames(&self, mut visit: impl FnMut(Frame<'_>) -> ControlFlow<()>) -> Result<()> {
        self.walk(Visitor::Frames(&mut visit)).map(drop)
    }

    /// Refuses a recording with an impossible move. Returns how many positions it has.
    pub fn check(&self) -> Result<usize> {
        self.walk(Visitor::Unplayed(&mut |_| ControlFlow::Continue(())))
    }

    /// Visits the last frame, the marked ones, and at most `most` others evenly spaced from the first.
    pub fn some_frames(&self, most: usize, mut visit: impl FnMut(Frame<'_>) -> ControlFlow<()>) -> Result<()> {
        let last = self.check()?.saturating_sub(1);
        let stride = last.div_ceil(most).max(1);
        self.frames(|frame| {
            let is_wanted = frame.step % stride == 0 || frame.is_marked || frame.plies.contains(&last);
            if is_wanted { visit(frame) } else { ControlFlow::Continue(()) }
        })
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

fn forfeit(record: &GameRecord<'_>, players: &PlayerNames) -> String {
    if record.score == 0.5 {
        return "Faults of both ended the game, so it is a draw.".into();
    }
    let winner = if record.score > 0.5 { record.seat } else { record.seat.other() };
    format!("A fault ended the game, so {} wins.", players[winner])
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
    /// The length of the move text after it.
    Unplayed(&'a mut dyn FnMut(usize) -> ControlFlow<()>),
    Json(&'a mut dyn FnMut(Value)),
    Frames(&'a mut dyn FnMut(Frame<'_>) -> ControlFlow<()>),
}

/// Visits the positions of a recording of `game`, and counts them.
pub(super) fn walk_game<G: Game>(game: &G, recording: &Recording, mut visitor: Visitor<'_>) -> Result<usize> {
    let (mut states, mut scene, mut count, mut step) = (recording.states_in(game)?, None, 0, 0);
    while let Some(state) = states.next().transpose()? {
        count += 1;
        match &mut visitor {
            Visitor::Unplayed(visit) => {
                if visit(states.rest.len()).is_break() {
                    break;
                }
            }
            Visitor::Json(visit) => visit(G::json(&state)),
            Visitor::Frames(visit) => {
                let next = G::scene(&state, scene.as_ref(), &recording.players);
                if scene.as_ref() == Some(&next) {
                    continue;
                }
                // The first of two simultaneous moves shows nothing, so this scene stands for the next ply too.
                let plies = count - 1..=count - usize::from(!G::awaits_both(&state));
                let marks = recording.marks::<G>(&state, &plies);
                let marked = marks.iter().fold(None, |marked, mark| Some(mark.on(marked.as_ref().unwrap_or(&next))));
                let (is_marked, is_open) = (marked.is_some(), G::result(&state).is_none());
                if visit(Frame { step, plies, is_marked, is_open, scene: marked.as_ref().unwrap_or(&next) }).is_break()
                {
                    break;
                }
                (scene, step) = (Some(next), step + 1);
            }
        }
    }
    Ok(count)
}

pub(super) fn walk_puzzle<P: Puzzle>(recording: &Recording, visitor: Visitor<'_>) -> Result<usize> {
    let instance = P::read_instance(&recording.map)?;
    let answer = P::read_answer(&instance, &recording.moves)?;
    let mut scenes = P::scenes(&instance, &answer);
    let faults = recording.faults.iter().map(|fault| fault.describe(None));
    for text in faults.chain(recording.forfeit.iter().map(|(_, text)| text.clone())) {
        scenes.iter_mut().for_each(|scene| scene.caption += &format!(" {text}"));
    }
    match visitor {
        Visitor::Unplayed(_) => {}
        Visitor::Json(visit) => {
            let mut result = json!({ "score": P::score(&instance, &answer) });
            for (name, value) in P::COUNTERS.iter().zip(P::counters(&instance, &answer)) {
                result[name] = value.into();
            }
            result["answer"] = P::write_answer(&answer).into();
            visit(result);
        }
        Visitor::Frames(visit) => {
            let frame = |(step, scene)| Frame { step, plies: step..=step, is_marked: false, is_open: false, scene };
            let _ = scenes.iter().enumerate().map(frame).try_for_each(visit);
        }
    }
    Ok(scenes.len())
}
