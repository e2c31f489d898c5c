//! Which games the viewer gets: different ones, from all over the run: those with faults, and then mostly losses.

use std::collections::HashSet;

use crate::engine::{Fault, Player};
use crate::report::analysis::Analysis;
use crate::report::analysis::review::Review;
use crate::report::mark;
use crate::run::Series;
use crate::run::replay::Recording;
use crate::{Result, Sort};

/// Of losses, draws and wins, and of games with each kind of fault. A puzzle's answers count as wins.
pub const MOST_GAMES: [usize; 6] = [24, 4, 8, 12, 12, 12];
/// Where the faults begin among those.
const FAULTS: usize = 3;
/// Bots without chance may repeat a few games all through a run, so the search for others has to end.
const TRIES_PER_GAME: usize = 8;

pub struct SampledGame {
    /// 0 for a game with a fault, else 1 for a loss, 2 for a draw and 3 for a win.
    pub rank: usize,
    /// In `games.csv`.
    pub number: u64,
    pub title: String,
    pub recording: Recording,
    /// Why it was lost, once it is reviewed.
    pub diagnosis: Option<String>,
    /// How the game goes on after the better move, under a title.
    pub better: Option<(String, Recording)>,
}

/// Up to `counts` games, of the kinds of [`MOST_GAMES`], from the series that are `wanted`. Any first part of the list is a
/// fair sample too, since large games may leave no room for the rest.
pub fn games(analysis: &Analysis, counts: [usize; 6], wanted: impl Fn(Series) -> bool) -> Result<Vec<SampledGame>> {
    let (results, plan) = (&analysis.results, &*analysis.plan);
    let tallies = plan.conditions().flat_map(|condition| analysis.maps(condition));
    let all: Vec<_> = results.numbered_series().zip(tallies).filter(|((series, _), _)| wanted(*series)).collect();
    let (mut sample, mut seen) = (Vec::new(), HashSet::new());
    let mut take = |kind: usize, (series, first): (Series, u64), index| -> Result<Option<SampledGame>> {
        let Some(mut recording) = Recording::of_series(results, series, index)? else { return Ok(None) };
        let Recording { map, start, moves, faults, .. } = &recording;
        let faults: Vec<_> =
            faults.iter().map(|it| (it.bot.clone(), it.answer.ply, it.answer.fault.map(Fault::name))).collect();
        let rank = if faults.is_empty() && kind < FAULTS { 1 + kind } else { 0 };
        if !seen.insert(([map.text(), &start.starts, &start.dealt, moves.text()].map(String::from), faults)) {
            return Ok(None);
        }
        let (number, title) = (first + index, analysis.at_point(recording.title.clone(), series.condition.point));
        let diagnosis =
            analysis.review.as_ref().map_or(Ok(None), |review| review.store.diagnosis_on(results, number))?;
        let better = diagnosis.as_ref().map_or(Ok(None), |diagnosis| mark::better_line(&recording, diagnosis))?;
        let diagnosis = diagnosis.map(|diagnosis| mark::explain(&mut recording, &diagnosis));
        Ok(Some(SampledGame { rank, number, title: format!("Game {number}: {title}"), recording, diagnosis, better }))
    };
    // The review's gallery links to these.
    for loss in analysis
        .review
        .iter()
        .flat_map(Review::examples)
        .map(|example| &example.loss)
        .filter(|loss| wanted(loss.series))
    {
        sample.extend(take(0, (loss.series, loss.number - loss.index), loss.index)?.map(|game| (0, game)));
    }
    for kind in (FAULTS..counts.len()).chain(0..FAULTS) {
        let most = counts[kind];
        let with_examples = all.iter().map(|(series, tally)| (*series, &tally.details.examples[kind]));
        let sources = scattered(with_examples.filter(|(_, examples)| !examples.is_empty()).collect());
        // The points of a sweep share their starts, so each series begins at another of its examples.
        let candidates = (0..most).flat_map(|round| {
            let unspent = sources.iter().enumerate().filter(move |(_, (_, examples))| round < examples.len());
            unspent.map(move |(rank, (series, examples))| (*series, examples[(rank + round) % examples.len()]))
        });
        let mut taken = 0;
        for ((series, first), (trial, seat)) in candidates.take(TRIES_PER_GAME * most) {
            let index =
                u64::from(trial - results.counted(series).start) * plan.trial.games + u64::from(seat == Player::Two);
            if let Some(game) = take(kind, (series, first), index)? {
                sample.push((if kind < FAULTS { taken * counts[0] / most } else { 0 }, game));
                taken += 1;
            }
            if taken == most {
                break;
            }
        }
    }
    sample.order_by_key(|(turn, _)| *turn);
    Ok(sample.into_iter().map(|(_, game)| game).collect())
}

/// In an order of which every first part is spread evenly over the list. Multiples of the golden ratio do that.
fn scattered<T>(items: Vec<T>) -> Vec<T> {
    const GOLDEN: u32 = 0x9e37_79b9;
    let mut numbered: Vec<_> = (0u32..).zip(items).collect();
    numbered.order_by_key(|(index, _)| index.wrapping_mul(GOLDEN));
    numbered.into_iter().map(|(_, item)| item).collect()
}
