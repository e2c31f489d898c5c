//! A suite as a file: JSON lines of positions, each with the moves that win there.

use std::collections::HashSet;
use std::io::Write;
use std::path::Path;

use serde_json::{Value, json};

use crate::engine::{Game, Player};
use crate::games::lightcycle::tron::Tron;
use crate::games::lightcycle::tron::positions::{self, FILE_LIMIT, Given};
use crate::games::lightcycle::{AnyGridState, Direction, GridGame, sized};
use crate::report::analysis::review::finding::Change;
use crate::report::analysis::review::{Cause, Review};
use crate::run::Results;
use crate::run::replay::Recording;
use crate::{Digest, Error, PendingFile, Result, Source, bundle, files, numbers};

const LINE_FORMAT: &str = r#"a line of a suite is {"board":["1  ","  2"],"to_move":1,"winning":"DR"}"#;

pub struct Case {
    /// From 0.
    pub line: usize,
    pub position: AnyGridState,
    /// Stands for the position.
    pub key: Digest,
    /// None in a position that is lost.
    pub winning: Vec<Direction>,
    pub theme: Option<String>,
}

/// A file, or else the name of a bundled suite.
pub fn open(path: &Path) -> Result<Vec<Case>> {
    let source = match bundle::file(&format!("suites/{}.jsonl", path.display())).filter(|_| !path.is_file()) {
        Some(bytes) => Source::read(&path.to_string_lossy(), bytes, FILE_LIMIT)?,
        None => Source::open(path, FILE_LIMIT)?,
    };
    let empty = || Error::bad_input(format!("{} has no positions", source.name())).remedy(LINE_FORMAT);
    Some(read(&source)?).filter(|cases| !cases.is_empty()).ok_or_else(empty)
}

fn read(source: &Source) -> Result<Vec<Case>> {
    let lines = source.text().lines().enumerate().filter(|(_, text)| !text.trim().is_empty());
    let place = |error: Error, line: usize| error.context(format_args!("{}:{}", source.name(), line + 1));
    lines.map(|(line, text)| read_case(line, text).map_err(|error| place(error, line).remedy(LINE_FORMAT))).collect()
}

fn read_case(line: usize, text: &str) -> Result<Case> {
    let Given::InPlay(position) = positions::read_line(text, Player::One)? else {
        return Err(Error::bad_input("the game is over in this position"));
    };
    let keys: Value = serde_json::from_str(text).unwrap_or_default();
    let mut letters = keys["winning"].as_str().ok_or_else(|| Error::bad_input("winning is missing, or is no text"))?;
    if keys["to_move"].is_null() {
        return Err(Error::bad_input("to_move is missing"));
    }
    let mut winning = Vec::new();
    while !letters.trim().is_empty() {
        let (direction, rest) = Direction::read(letters).map_err(|error| error.context("in winning"))?;
        if !sized!(&*position, grid => Tron::moves(grid)).contains(&direction) {
            return Err(Error::bad_input(format!("{} is given as winning, but it is a crash", direction.letter())));
        }
        winning.push(direction);
        letters = rest.trim_start_matches(',');
    }
    Ok(Case { line, key: key(&position), position: *position, winning, theme: keys["theme"].as_str().map(Into::into) })
}

fn key(position: &AnyGridState) -> Digest {
    Digest::of(Tron::json(position).to_string())
}

/// The bytes and the positions of a suite that is to be added to, and need not exist. It refuses any other file.
pub fn so_far(path: &Path) -> Result<(Vec<u8>, HashSet<Digest>)> {
    files::check_folder(path.parent().unwrap_or(path))?;
    if !path.exists() {
        return Ok(Default::default());
    }
    let source = Source::open(path, FILE_LIMIT)?;
    // New lines are UTF-8, so a file in UTF-16 becomes that.
    let bytes = std::fs::read(path).ok().filter(|bytes| !bytes.contains(&0)).unwrap_or_else(|| source.text().into());
    Ok((bytes, read(&source)?.iter().map(|case| case.key).collect()))
}

/// Adds the proven blunders that the suite at `path` lacks, and returns a note on that. What it holds stays as it is.
pub fn add_blunders(path: &Path, review: &Review, results: &Results) -> Result<String> {
    let (mut bytes, mut known) = so_far(path)?;
    let (before, mut unsettled) = (known.len(), 0);
    review.diagnoses(results, |loss, diagnosis| {
        let Some((ply, _)) = diagnosis.losing_move.filter(|_| diagnosis.cause == Cause::Blunder) else {
            return Ok(());
        };
        unsettled += u64::from(diagnosis.lesson.winning.is_none());
        let Some(winning) = diagnosis.lesson.winning else { return Ok(()) };
        let recording = Recording::of_series(results, loss.series, loss.index)?.expect("a lost game is played");
        let position = recording.states::<Tron>()?.nth(ply as usize).expect("the ply is of this game")?;
        if known.insert(key(&position)) {
            let mut line = Tron::observation(&position);
            // Only what differs from a plain position is written.
            let is_plain = |value: &Value| [json!(null), json!([false, false]), json!([0, 0])].contains(value);
            line.as_object_mut().expect("it has keys").retain(|_, value| !is_plain(value));

            line["winning"] = winning.into();
            line["theme"] = diagnosis.theme.map_or("other", Change::name).into();
            line["from"] = format!("{}, game {}, ply {ply}", results.plan.name, loss.number).into();
            bytes.extend(bytes.last().filter(|last| !b"\r\n".contains(last)).map(|_| b'\n'));
            bytes.extend(format!("{line}\n").into_bytes());
        }
        Ok(())
    })?;
    if known.len() > before || !path.exists() {
        let mut file = PendingFile::create(&path.canonicalize().unwrap_or_else(|_| path.into()))?;
        file.write_all(&bytes).map_err(|cause| file.error(&cause))?;
        file.commit()?;
    }
    let (added, all) = (numbers::counted((known.len() - before) as u64, "position"), known.len());
    let mut note = format!("added {added} to {}, which now has {all}", path.display());
    if unsettled > 0 {
        let left = numbers::counted(unsettled, "blunder");
        note += &format!(". For {left} not every move is proven yet, which takes a larger --time");
    }
    Ok(note)
}
