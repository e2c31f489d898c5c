//! Which games the viewer gets: different ones, from all over the run, and mostly losses.

use std::collections::HashSet;

use crate::Result;
use crate::engine::Player;
use crate::report::analysis::Analysis;
use crate::report::analysis::review::Review;
use crate::report::mark;
use crate::run::Series;
use crate::run::replay::Recording;

/// Of losses, draws and wins. A puzzle's answers count as wins.
const MOST_GAMES: [usize; 3] = [24, 4, 8];
/// Bots without chance may repeat a few games all through a run, so the search for others has to end.
const TRIES_PER_GAME: usize = 8;

pub struct SampledGame {
    /// 0 for a loss, 1 for a draw and 2 for a win.
    pub result: usize,
    /// In `games.csv`.
    pub number: u64,
    pub title: String,
    pub recording: Recording,
    /// Why it was lost, once it is reviewed; or else its last fault.
    pub diagnosis: Option<String>,
}

pub fn of_run(analysis: &Analysis) -> Result<Vec<SampledGame>> {
    games(analysis, MOST_GAMES, |_| true)
}

/// Up to `counts` losses, draws and wins from the series that are `wanted`. Any first part of the list is a
/// fair sample too, since large games may leave no room for the rest.
pub fn games(analysis: &Analysis, counts: [usize; 3], wanted: impl Fn(Series) -> bool) -> Result<Vec<SampledGame>> {
    let (results, plan) = (&analysis.results, &*analysis.plan);
    let tallies = plan.conditions().flat_map(|condition| analysis.maps(condition));
    let all: Vec<_> = results.numbered_series().zip(tallies).filter(|((series, _), _)| wanted(*series)).collect();
    let (mut sample, mut seen) = (Vec::new(), HashSet::new());
    let mut take = |result, (series, first): (Series, u64), index| -> Result<Option<SampledGame>> {
        let Some(mut recording) = Recording::of_series(results, series, index)? else { return Ok(None) };
        let Recording { map, start, moves, .. } = &recording;
        if !seen.insert([map.text(), &start.starts, &start.dealt, moves.text()].map(String::from)) {
            return Ok(None);
        }
        let (number, title) = (first + index, analysis.at_point(recording.title.clone(), series.condition.point));
        let diagnosis = analysis.review.as_ref().map_or(Ok(None), |review| review.diagnosis(results, number))?;
        let diagnosis = diagnosis.map(|diagnosis| mark::explain(&mut recording, diagnosis));
        let diagnosis = diagnosis.or_else(|| recording.faults.last().map(|&fault| recording.describe(fault)));
        Ok(Some(SampledGame { result, number, title: format!("Game {number}: {title}"), recording, diagnosis }))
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
    for (result, most) in counts.into_iter().enumerate() {
        let with_examples = all.iter().map(|(series, tally)| (*series, &tally.details.examples[result]));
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
            if let Some(game) = take(result, (series, first), index)? {
                sample.push((taken * counts[0] / most, game));
                taken += 1;
            }
            if taken == most {
                break;
            }
        }
    }
    sample.sort_by_key(|(turn, _)| *turn);
    Ok(sample.into_iter().map(|(_, game)| game).collect())
}

/// In an order of which every first part is spread evenly over the list. Multiples of the golden ratio do that.
fn scattered<T>(items: Vec<T>) -> Vec<T> {
    const GOLDEN: u32 = 0x9e37_79b9;
    let mut numbered: Vec<_> = (0u32..).zip(items).collect();
    numbered.sort_by_key(|(index, _)| index.wrapping_mul(GOLDEN));
    numbered.into_iter().map(|(_, item)| item).collect()
}
