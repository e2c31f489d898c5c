//! Visiting the position before each move of a run.

use crate::engine::{Player, StartText};
use crate::games::lightcycle::eval::features::{self, Features};
use crate::games::lightcycle::{AnyGridState, Direction, GridGame, Simd, sized};
use crate::run::{Origin, Results};
use crate::{Error, Event, EventSink, Params, Result, Source, cancel};

const GAMES_PER_REPORT: u64 = 32;

/// A position, and what came of it.
pub struct Row<'a> {
    /// In `games.csv`.
    pub game: u64,
    /// The moves made before it.
    pub ply: u32,
    /// Who is to move, as an index into the plan's bots.
    pub bot: usize,
    pub state: &'a AnyGridState,
    pub played: Direction,
    /// For the player to move: 1, 0 or −1.
    pub result: i8,
}

/// For the player to move, with those of the chambers.
pub fn features<G: GridGame>(state: &AnyGridState) -> Features {
    sized!(state, grid => features::measure(None, Simd::best(), grid, grid.status.to_move, !G::SIMULTANEOUS, true))
}

/// Visits the rows in the order of `games.csv`, and returns their number.
pub fn walk<G: GridGame>(
    results: &Results,
    events: &EventSink<'_>,
    mut visit: impl FnMut(&Row<'_>) -> Result<()>,
) -> Result<u64> {
    let (plan, game, mut games, mut rows) = (&results.plan, G::new(&Params::default())?, 0, 0);
    for (series, first_game) in results.numbered_series() {
        let (planned, counted) = (plan.map(series), results.counted(series));
        let sides = plan.matchups[series.condition.matchup];
        let read = |text| game.read_map(&Source::new(&planned.name, text));
        let fixed = if let Origin::Fixed { text, .. } = &planned.origin { Some(read(text)?) } else { None };
        results.trials_in(series, counted.clone(), |trial| {
            cancel::check()?;
            let map = match &fixed {
                Some(map) => map,
                None => &game.read_map(&Source::new(&planned.name, trial.map))?,
            };
            let start = StartText { starts: trial.starts.into(), dealt: trial.dealt.into() };
            let first_game = first_game + u64::from(trial.number - counted.start) * plan.trial.games;
            for (number, record) in (first_game..).zip(trial.records()) {
                let (mut state, mut moves, mut ply) = (game.restart(map, &start, Player::One)?, record.moves, 0);
                let lead = (2.0 * record.score - 1.0) as i8;
                while !moves.is_empty() && G::result(&state).is_none() {
                    let (bot, result) = match sides.opponent {
                        Some(opponent) if G::to_move(&state) != record.seat => (opponent, -lead),
                        _ => (sides.bot, lead),
                    };
                    let in_game = |error: Error| error.context(format_args!("game {number}, ply {ply}"));
                    let (played, _) = Direction::read(moves).map_err(in_game)?;
                    visit(&Row { game: number, ply, bot, state: &state, played, result })?;
                    moves = G::replay(&mut state, moves).map_err(in_game)?;
                    (ply, rows) = (ply + 1, rows + 1);
                }
                games += 1;
                if games % GAMES_PER_REPORT == 0 {
                    events(Event::progress(games, results.played, "games", ""));
                }
            }
            Ok(())
        })?;
    }
    events(Event::ProgressEnded);
    Ok(rows)
}
