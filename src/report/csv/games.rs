//! `games.csv`, and with it the one pass over whole games. A game may take only a microsecond to
//! play, so rows are put together by hand, in parallel, while the batch before is written.

use std::io::Write;
use std::ops::Range;
use std::path::Path;

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::line::{Line, cells};
use super::{swept, text};
use crate::base::error::Result;
use crate::base::files::PendingFile;
use crate::report::analysis::{Details, Distinct};
use crate::report::haste::Haste;
use crate::report::{folder, replay};
use crate::run::{Origin, Plan, Results, Series};

const COLUMNS: &str = "bot,opponent,map,pair,seat,score,plies,ending,starts,powerups,moves,bot_nodes,opponent_nodes";
/// A series of more trials is cut into chunks, by the size of the rows of its first few.
const SHORT_SERIES: usize = 128;
const PROBE: u32 = 16;
const SHORTEST_TRIAL: usize = 100;
const CHUNK_BYTES: usize = 1 << 20;
const MOST_CHUNKS_AT_ONCE: usize = 12;

/// Returns the details of each series, or `None` and no file if an interruption leaves no time.
pub fn write(results: &Results, path: &Path, haste: &Haste) -> Result<Option<Vec<Details>>> {
    let layout = Layout::of(&results.plan);
    let mut sink = Sink {
        file: PendingFile::create(path)?,
        details: Vec::new(),
        distinct: Distinct::default(),
        spare: Vec::new(),
    };
    sink.write(layout.header().as_bytes())?;
    let mut chunks = chunks(results, &layout);
    let at_once = (2 * rayon::current_num_threads()).min(MOST_CHUNKS_AT_ONCE);
    let mut ready = Vec::new();
    loop {
        if haste.is_overdue() {
            return folder::remove(path).map(|()| None);
        }
        let batch = chunks.by_ref().take(at_once).map(|chunk| Ok((chunk?, sink.spare.pop().unwrap_or_default())));
        let batch = batch.collect::<Result<Vec<_>>>()?.into_par_iter();
        let (written, next) = rayon::join(
            || ready.into_iter().try_for_each(|part| sink.take(part)),
            || batch.map(|(chunk, buffer)| layout.format(results, &chunk, buffer)).collect::<Result<Vec<Part>>>(),
        );
        ready = written.and(next)?;
        if ready.is_empty() {
            break;
        }
    }
    sink.file.commit()?;
    Ok(Some(sink.details))
}

/// Consecutive trials of one series.
struct Chunk {
    series: Series,
    trials: Range<u32>,
    /// The number of the first trial's first game. Games that are still to be played keep theirs free.
    first_game: u64,
    opens_series: bool,
    closes_series: bool,
}

/// A formatted chunk.
struct Part {
    rows: Vec<u8>,
    details: Details,
    hashes: Vec<u64>,
    opens_series: bool,
    closes_series: bool,
}

/// At least one for every series, in order.
fn chunks<'a>(results: &'a Results, layout: &'a Layout<'_>) -> impl Iterator<Item = Result<Chunk>> + 'a {
    replay::numbered_series(results).flat_map(move |(series, first_game)| {
        let counted = results.counted(series);
        let chunk = |trials: Range<u32>| Chunk {
            series,
            first_game: first_game + u64::from(trials.start - counted.start) * results.plan.games_per_trial(),
            opens_series: trials.start == counted.start,
            closes_series: trials.end == counted.end,
            trials,
        };
        if counted.len() <= SHORT_SERIES {
            return vec![Ok(chunk(counted.clone()))];
        }
        let trial_bytes = match layout.format(results, &chunk(counted.start..counted.start + PROBE), Vec::new()) {
            Ok(probe) => (probe.rows.len() / PROBE as usize).max(SHORTEST_TRIAL),
            Err(error) => return vec![Err(error)],
        };
        let length = (CHUNK_BYTES / trial_bytes).max(1);
        let starts = counted.clone().step_by(length);
        starts.map(|start| Ok(chunk(start..counted.end.min(start + length as u32)))).collect()
    })
}

struct Sink {
    file: PendingFile,
    details: Vec<Details>,
    /// Of the series being written.
    distinct: Distinct,
    /// Buffers to use again, since fresh memory costs as much as filling it.
    spare: Vec<Vec<u8>>,
}

impl Sink {
    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.file.write_all(bytes).map_err(|cause| self.file.error(&cause))
    }

    fn take(&mut self, mut part: Part) -> Result<()> {
        self.distinct.extend(&part.hashes);
        let earlier = if part.opens_series { None } else { self.details.pop() };
        let mut details = earlier.unwrap_or_default();
        details.extend(std::mem::take(&mut part.details));
        if part.closes_series {
            details.distinct = std::mem::take(&mut self.distinct).count().min(details.games);
        }
        self.details.push(details);
        self.write(&part.rows)?;
        part.rows.clear();
        self.spare.push(part.rows);
        Ok(())
    }
}

/// Which of the optional columns a plan needs.
struct Layout<'a> {
    plan: &'a Plan,
    entries: bool,
    generated_maps: bool,
}

impl<'a> Layout<'a> {
    fn of(plan: &'a Plan) -> Self {
        let maps = || plan.entries.iter().flat_map(|entry| entry.maps.iter().map(move |map| (entry, map)));
        Self {
            plan,
            entries: maps().any(|(entry, map)| map.name != entry.label),
            generated_maps: maps().any(|(_, map)| matches!(map.origin, Origin::Fresh { .. })),
        }
    }

    fn header(&self) -> String {
        let optional = [(self.entries, "entry"), (self.generated_maps, "generated_map")];
        let optional = optional.into_iter().filter_map(|(needed, name)| needed.then_some(name));
        let last = self.plan.counters.iter().map(String::as_str).chain(optional);
        format!("game{},{COLUMNS}{}\n", cells(self.plan.swept.iter().map(|key| text(key))), cells(last.map(text)))
    }

    fn format(&self, results: &Results, chunk: &Chunk, buffer: Vec<u8>) -> Result<Part> {
        let (plan, series) = (self.plan, chunk.series);
        let sides = plan.matchups[series.cell.matchup];
        let names: [&str; 3] =
            [&plan.bots[sides.bot], sides.opponent.map_or("", |bot| &plan.bots[bot]), &plan.map(series).name];
        let shared = cells(plan.points[series.cell.point].values.iter().map(swept).chain(names.map(text)));
        let entry = cells(self.entries.then(|| text(&plan.entries[series.entry].label)));

        let (mut row, mut details) = (Line(buffer), Details::default());
        let mut hashes = Vec::with_capacity(2 * chunk.trials.len());
        results.trials_in(series, chunk.trials.clone(), |trial| {
            let first_game = chunk.first_game + u64::from(trial.number - chunk.trials.start) * plan.games_per_trial();
            let start = [trial.map, trial.starts, trial.dealt].into_iter().fold(0, hash);
            for (game, record) in (first_game..).zip(trial.records()) {
                row.0.extend_from_slice(itoa::Buffer::new().format(game).as_bytes());
                row.0.extend_from_slice(shared.as_bytes());
                row.game(trial, record);
                row.0.extend_from_slice(entry.as_bytes());
                if self.generated_maps {
                    row.text(trial.map);
                }
                row.0.push(b'\n');
                details.add(trial.number, record);
                hashes.push(hash(start, record.moves));
            }
            Ok(())
        })?;
        Ok(Part { rows: row.0, details, hashes, opens_series: chunk.opens_series, closes_series: chunk.closes_series })
    }
}

#[inline]
fn hash(before: u64, text: &str) -> u64 {
    if text.is_empty() { before } else { xxh3_64_with_seed(text.as_bytes(), before) }
}
