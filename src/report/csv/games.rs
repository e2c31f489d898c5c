//! `games.csv`. A game may take only a microsecond to play, so rows are put together by hand, in
//! parallel, while the batch before is written.

use std::io::Write;
use std::ops::Range;

use rayon::prelude::*;

use super::line::{Line, cells};
use super::{PARTIAL, STATUS, swept, text};
use crate::games::own;
use crate::run::{GameRecord, Origin, Plan, Results, Series, Trial};
use crate::{InterruptDeadline, PendingFile, Result};

const COLUMNS: &str = "bot,opponent,map,pair,seat,score,plies,ending,starts,powerups,moves,bot_nodes,opponent_nodes";
/// A series of more trials is cut into chunks, by the size of the rows of its first few.
const SHORT_SERIES: usize = 128;
const PROBE: u32 = 16;
const SHORTEST_TRIAL: usize = 100;
const CHUNK_BYTES: usize = 1 << 20;
const MOST_CHUNKS_AT_ONCE: usize = 12;

/// Returns whether the file is complete, which it is not if the deadline leaves no time.
pub fn write(results: &Results, file: &mut PendingFile, deadline: &InterruptDeadline) -> Result<bool> {
    let layout = Layout::of(&results.plan, results.is_partial());
    let mut chunks = chunks(results, &layout);
    let at_once = (2 * rayon::current_num_threads()).min(MOST_CHUNKS_AT_ONCE);
    // Buffers are used again, since fresh memory costs as much as filling it.
    let (mut ready, mut spare) = (vec![layout.header().into_bytes()], Vec::new());
    while !ready.is_empty() {
        if deadline.is_overdue() {
            return Ok(false);
        }
        let batch = chunks.by_ref().take(at_once).map(|chunk| Ok((chunk?, spare.pop().unwrap_or_default())));
        let batch = batch.collect::<Result<Vec<_>>>()?.into_par_iter();
        let (written, next) = rayon::join(
            || ready.iter().try_for_each(|rows| file.write_all(rows)),
            || batch.map(|(chunk, buffer)| layout.format(results, &chunk, buffer)).collect::<Result<Vec<_>>>(),
        );
        written.map_err(|cause| file.error(&cause))?;
        spare.append(&mut ready);
        ready = next?;
    }
    Ok(true)
}

/// Consecutive trials of one series.
struct Chunk {
    series: Series,
    trials: Range<u32>,
    /// The number of the first trial's first game. Games that are still to be played keep theirs free.
    first_game: u64,
}

/// At least one for every series, in order.
fn chunks<'a>(results: &'a Results, layout: &'a Layout<'_>) -> impl Iterator<Item = Result<Chunk>> + 'a {
    results.numbered_series().flat_map(move |(series, first_game)| {
        let counted = results.counted(series);
        let chunk = |trials: Range<u32>| {
            let first_game = first_game + u64::from(trials.start - counted.start) * results.plan.trial.games;
            Chunk { series, trials, first_game }
        };
        if counted.len() <= SHORT_SERIES {
            return vec![Ok(chunk(counted.clone()))];
        }
        let trial_bytes = match layout.format(results, &chunk(counted.start..counted.start + PROBE), Vec::new()) {
            Ok(rows) => (rows.len() / PROBE as usize).max(SHORTEST_TRIAL),
            Err(error) => return vec![Err(error)],
        };
        let length = (CHUNK_BYTES / trial_bytes).max(1);
        let starts = counted.clone().step_by(length);
        starts.map(|start| Ok(chunk(start..counted.end.min(start + length as u32)))).collect()
    })
}

/// Which of the optional columns a plan needs.
struct Layout<'a> {
    plan: &'a Plan,
    entries: bool,
    generated_maps: bool,
    is_partial: bool,
    /// Only a bot that plays against a clock makes any.
    faults: bool,
}

impl<'a> Layout<'a> {
    fn of(plan: &'a Plan, is_partial: bool) -> Self {
        let maps = || plan.entries.iter().flat_map(|entry| entry.maps.iter().map(move |map| (entry, map)));
        Self {
            plan,
            is_partial,
            faults: plan.is_timed(),
            entries: maps().any(|(entry, map)| map.name != entry.label),
            generated_maps: maps().any(|(_, map)| matches!(map.origin, Origin::Fresh { .. })),
        }
    }

    fn header(&self) -> String {
        let optional = [(self.entries, "entry"), (self.generated_maps, "generated_map"), (self.is_partial, STATUS)];
        let faults = ["bot_faults", "opponent_faults"].map(|name| (self.faults, name));
        let optional = optional.into_iter().chain(faults).filter_map(|(needed, name)| needed.then_some(name));
        let last = self.plan.counters.iter().map(String::as_str).chain(optional);
        format!("game{},{COLUMNS}{}\n", cells(self.plan.swept.iter().map(|key| text(key))), cells(last.map(text)))
    }

    fn format(&self, results: &Results, chunk: &Chunk, buffer: Vec<u8>) -> Result<Vec<u8>> {
        let (plan, series) = (self.plan, chunk.series);
        let sides = plan.matchups[series.condition.matchup];
        let names: [&str; 3] =
            [&plan.bots[sides.bot], sides.opponent.map_or("", |bot| &plan.bots[bot]), &plan.map(series).name];
        let shared = cells(plan.points[series.condition.point].values.iter().map(swept).chain(names.map(text)));
        let entry = cells(self.entries.then(|| text(&plan.entries[series.entry].label)));

        let mut row = Line(buffer);
        row.0.clear();
        results.trials_in(series, chunk.trials.clone(), |trial| {
            let first_game = chunk.first_game + u64::from(trial.number - chunk.trials.start) * plan.trial.games;
            for (game, record) in (first_game..).zip(trial.records()) {
                row.0.extend_from_slice(itoa::Buffer::new().format(game).as_bytes());
                row.0.extend_from_slice(shared.as_bytes());
                if plan.is_own_game {
                    let moves = &own::move_names(record.moves);
                    row.game(&Trial { dealt: "", ..*trial }, &GameRecord { moves, ..*record });
                } else {
                    row.game(trial, record);
                }
                row.0.extend_from_slice(entry.as_bytes());
                if self.generated_maps {
                    row.text(trial.map);
                }
                if self.is_partial {
                    row.text(PARTIAL);
                }
                if self.faults {
                    row.whole(record.bot.faults().into());
                    row.whole(record.opponent.faults().into());
                }
                row.0.push(b'\n');
            }
            Ok(())
        })?;
        Ok(row.0)
    }
}
