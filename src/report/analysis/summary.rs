//! The figures of one condition on a map, on a maps entry or on all of them.

use super::{Analysis, FaultCounts, Subject, Tally};
use crate::run::{Condition, Series};
use crate::spec::POOLED;
use crate::stats::{self, Estimate};

/// A row of `summary.csv`. A figure that does not apply, or that has no games yet, is `None`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SummaryRow {
    /// Who played, at which sweep point.
    pub subject: Subject,
    /// The label of a maps entry, or `all`.
    pub map: String,
    /// Games, or a puzzle's instances.
    pub games: u64,
    /// The win rate from 0 to 1, or a puzzle's mean score.
    pub mean: Option<Estimate>,
    /// The mean on other maps like those of an entry that has several.
    pub unseen: Option<Estimate>,
    /// The Elo difference that the win rate implies.
    pub elo: Option<Estimate>,
    /// How many of the games differ from each other.
    pub distinct_games: Option<u64>,
    /// Of the bot.
    pub faults: Option<FaultCounts>,
    /// Of the bot; for a puzzle, per instance.
    pub nodes_per_move: Option<f64>,
    /// What only a game between two bots has.
    pub duel: Option<DuelFigures>,
    /// The means of the game's own counters, by name.
    pub counters: Vec<(String, Option<f64>)>,
}

/// The part of a [`SummaryRow`] that needs an opponent.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct DuelFigures {
    /// Games that the bot won.
    pub wins: u64,
    /// Games that were drawn.
    pub draws: u64,
    /// Games that the bot lost.
    pub losses: u64,
    /// The win rate in the games in which the bot moved first.
    pub first_win_rate: Option<f64>,
    /// The win rate in the others.
    pub second_win_rate: Option<f64>,
    /// The mean length of a game.
    pub mean_plies: Option<f64>,
    /// Of the opponent.
    pub opponent_faults: FaultCounts,
    /// Of the opponent.
    pub opponent_nodes_per_move: Option<f64>,
}

impl Analysis {
    /// Over all maps.
    pub fn pooled_row(&self, condition: Condition) -> SummaryRow {
        self.row(condition, POOLED, &self.pooled(condition))
    }

    pub fn entry_rows(&self, condition: Condition) -> impl Iterator<Item = SummaryRow> {
        self.plan.entries.iter().enumerate().map(move |(index, entry)| SummaryRow {
            unseen: self.unseen(condition, index),
            ..self.row(condition, &entry.label, &self.entry(condition, index))
        })
    }

    pub fn map_rows(&self, condition: Condition) -> impl Iterator<Item = (Series, SummaryRow)> {
        let maps = self.plan.series(condition).zip(self.maps(condition));
        maps.map(move |(series, tally)| (series, self.row(condition, &self.plan.map(series).name, tally)))
    }

    fn row(&self, condition: Condition, map: &str, tally: &Tally) -> SummaryRow {
        let (mean, details, is_pair) = (self.mean(tally), tally.known_details(), self.plan.trial.is_pair());
        let by_order = self.results.problem.has_first_mover && tally.details.games > 0;
        let [bot, opponent] = self.plan.counts_nodes(condition);
        let counters = self.plan.counters.iter().enumerate();
        SummaryRow {
            subject: self.subject(condition),
            map: map.into(),
            games: self.games(tally),
            mean,
            unseen: None,
            elo: mean.filter(|_| is_pair).map(|rate| rate.map(stats::elo)),
            distinct_games: details.map(|details| details.distinct),
            faults: details.map(|details| details.bot.faults),
            nodes_per_move: details.filter(|_| bot).and_then(|details| details.bot.nodes_per_move()),
            duel: details.filter(|_| is_pair).map(|details| DuelFigures {
                wins: details.wins,
                draws: details.games - details.wins - details.losses,
                losses: details.losses,
                first_win_rate: by_order.then(|| details.halves_as_first as f64 / details.games as f64),
                second_win_rate: by_order.then(|| {
                    (details.games + details.wins - details.losses - details.halves_as_first) as f64
                        / details.games as f64
                }),
                mean_plies: (details.games > 0).then(|| details.plies as f64 / details.games as f64),
                opponent_faults: details.opponent.faults,
                opponent_nodes_per_move: details.opponent.nodes_per_move().filter(|_| opponent),
            }),
            counters: counters.map(|(index, name)| (name.clone(), tally.details.mean_counter(index))).collect(),
        }
    }
}
