//! The lost games of a run, each with a key that stands for its content.

use std::ops::Range;

use crate::engine::BuiltInGame;
use crate::engine::{Fault, Player};
use crate::games::lightcycle::tron::Tron;
use crate::run::{Origin, Plan, Results, Series};
use crate::{Digest, Result};

/// A game, seen from its loser's side.
#[derive(Clone)]
pub struct Loss {
    /// In `games.csv`.
    pub number: u64,
    pub series: Series,
    /// Among the games of the series.
    pub index: u64,
    /// An index into [`Plan::bots`].
    pub bot: usize,
    pub seat: Player,
    /// Equal for two games exactly when their rules, maps, starts, openings and moves are.
    pub key: Digest,
    pub plies: u32,
    /// How many of the loser's moves were made for it.
    pub faults: u32,
    /// The plies of those moves. A journal of format 1 does not have them.
    pub fault_plies: Vec<u32>,
    /// The fault in its last move.
    pub ending: Option<Fault>,
}

/// For each of [`Plan::bots`], whether it is among `names`. If none is, the players are chosen.
pub fn chosen_bots(plan: &Plan, names: &[String]) -> Vec<bool> {
    let mut chosen: Vec<bool> = plan.bots.iter().map(|bot| names.contains(bot)).collect();
    if !chosen.contains(&true) {
        let players = plan.matchups.iter().flat_map(|sides| sides.sides().take(1 + usize::from(plan.round_robin)));
        players.for_each(|player| chosen[player] = true);
    }
    chosen
}

/// Visits the losses of the `chosen` bots, in the order of `games.csv`.
pub fn visit(results: &Results, chosen: &[bool], mut visit: impl FnMut(&Loss) -> Result<()>) -> Result<()> {
    for (series, first) in results.numbered_series() {
        if results.plan.matchups[series.condition.matchup].sides().any(|bot| chosen[bot]) {
            let visit = |loss: &Loss| if chosen[loss.bot] { visit(loss) } else { Ok(()) };
            in_trials(results, (series, first), results.counted(series), visit)?;
        }
    }
    Ok(())
}

pub fn numbered(results: &Results, game: u64) -> Result<Option<Loss>> {
    let mut found = None;
    if let Some((series, first)) = results.series_of_game(game) {
        let trial = results.counted(series).start + ((game - first) / results.plan.trial.games) as u32;
        in_trials(results, (series, first), trial..trial + 1, |loss| {
            if loss.number == game {
                found = Some(loss.clone());
            }
            Ok(())
        })?;
    }
    Ok(found)
}

/// `first` is the number of the first game of `series`.
fn in_trials(
    results: &Results,
    (series, first): (Series, u64),
    trials: Range<u32>,
    mut visit: impl FnMut(&Loss) -> Result<()>,
) -> Result<()> {
    let (plan, counted) = (&results.plan, results.counted(series));
    let sides = plan.matchups[series.condition.matchup];
    let Some(opponent) = sides.opponent.filter(|_| plan.game == Tron::NAME) else { return Ok(()) };
    results.trials_in(series, trials, |trial| {
        let map = if let Origin::Fixed { hash, .. } = plan.map(series).origin { hash } else { Digest::of(trial.map) };
        let start = map.and_number(plan.opening_plies as u64).and(trial.starts).and(trial.dealt);
        for (record, index) in trial.records().zip(u64::from(trial.number - counted.start) * plan.trial.games..) {
            let (bot, seat, counts) = if record.score == 0.0 {
                (sides.bot, record.seat, record.bot)
            } else {
                (opponent, record.seat.other(), record.opponent)
            };
            let faults = record.answers.iter().filter(|answer| answer.seat == seat && answer.fault.is_some());
            visit(&Loss {
                number: first + index,
                series,
                index,
                bot,
                seat,
                key: start.and(record.moves),
                plies: record.plies,
                faults: counts.timeouts + counts.crashes + counts.illegal,
                fault_plies: faults.map(|answer| answer.ply).collect(),
                ending: record.ending,
            })?;
        }
        Ok(())
    })
}
