//! The data of a page's replay viewer.
//!
//! A position is two lists: a tile for each cell of a board, and the lines of an SVG image that holds all else.
//! Each tile and line is sent once, and a frame says only what changed, so the page's script knows no game.

pub mod sample;

use std::ops::ControlFlow;

use indexmap::IndexSet;
use serde_json::{Value, json};

use self::sample::SampledGame;
use crate::engine::scene::{GridPicture, Picture, Square};
use crate::engine::{Fault, Player};
use crate::report::picture;
use crate::run::replay::{Frame, RecordedFault, Recording};
use crate::{InterruptDeadline, Result, Sort};

const MOST_FRAMES: usize = 600;
const MOST_BYTES: usize = 1_500_000;
/// These two bound the time that large boards and graphs take. Every ply's cells are drawn, shown or not.
const MOST_CELLS_DRAWN: usize = 20_000_000;
const MOST_SVG_DRAWN: usize = 30_000_000;

/// To play on against: the first that the game has.
const OPPONENTS: [&str; 4] = ["champion", "alphabeta", "perfect", "random"];

#[derive(Default)]
struct ViewerData {
    tiles: IndexSet<Square>,
    lines: IndexSet<String>,
    bytes: usize,
    cells_drawn: usize,
    svg_drawn: usize,
}

/// With `is_beside_journal`, the page lies in the run's folder, so that `lab play` can go on from its positions.
pub fn data(sample: Vec<SampledGame>, is_beside_journal: bool, deadline: &InterruptDeadline) -> Result<Option<Value>> {
    let has = |name: &&str| sample.iter().any(|game| game.recording.problem.kinds().any(|kind| kind.name == *name));
    let opponent = OPPONENTS.into_iter().find(has).filter(|_| is_beside_journal);
    let (mut data, mut games, mut lines_used) = (ViewerData::default(), Vec::new(), 0);
    for game in sample {
        let Some(frames) = data.game(&game, deadline)? else { break };
        games.push(((game.rank, game.number), frames));
        lines_used = data.lines.len();
        if data.cells_drawn > MOST_CELLS_DRAWN {
            break;
        }
    }
    games.order_by_key(|(order, _)| *order);
    let tile = |square: &Square| [false, true].map(|territory| picture::tile(*square, territory).svg());
    Ok((!games.is_empty()).then(|| {
        json!({
            "games": games.into_iter().map(|(_, game)| game).collect::<Value>(),
            "opponent": opponent,
            "tiles": data.tiles.iter().map(tile).collect::<Value>(),
            "lines": data.lines.into_iter().take(lines_used).collect::<Value>(),
        })
    }))
}

impl ViewerData {
    /// `None` if the game does not fit.
    fn game(&mut self, game: &SampledGame, deadline: &InterruptDeadline) -> Result<Option<Value>> {
        let SampledGame { number, title, recording, diagnosis, .. } = game;
        let Some(frames) = self.frames(recording, 0, deadline)? else { return Ok(None) };
        let fault = |fault: &RecordedFault| json!({ "ply": fault.answer.ply, "bot": fault.bot, "kind": fault.answer.fault.map(Fault::name) });
        let mut data = json!({
            "number": number,
            "title": title,
            "players": Player::BOTH.map(|player| &recording.players[player]),
            "faults": recording.faults.iter().map(fault).collect::<Value>(),
            "diagnosis": diagnosis,
            "mark": recording.mark.as_ref().map(|mark| mark.ply),
            "frames": frames,
        });
        if let Some(((title, better), mark)) = game.better.as_ref().zip(recording.mark.as_ref())
            && let Some(frames) = self.frames(better, mark.ply, deadline)?
        {
            data["better"] = json!({ "title": title, "frames": frames });
        }
        Ok(Some(data))
    }

    /// Those from the ply `first` on, if they fit. A frame has a key only where that changes.
    fn frames(&mut self, recording: &Recording, first: usize, deadline: &InterruptDeadline) -> Result<Option<Value>> {
        let (mut frames, mut cells, mut lines) = (Vec::new(), Vec::new(), Vec::new());
        let (mut key, mut last_step, mut fits) = (Vec::new(), 0, true);
        recording.some_frames(MOST_FRAMES, |Frame { step, plies, is_open, scene, .. }| {
            if *plies.start() < first {
                return ControlFlow::Continue(());
            }
            let grid = if let Picture::Grid(grid) = &scene.picture { Some(grid) } else { None };
            let squares = grid.map_or(&[][..], |grid| &grid.squares);
            let svg = picture::beyond_tiles(&scene.picture).map(|image| image.svg()).unwrap_or_default();
            let numbers: Vec<usize> = svg.lines().map(|line| self.line(line)).collect();
            let mut frame = json!({
                "step": step,
                "ply": plies.start(),
                "open": is_open,
                "caption": scene.caption,
                "columns": grid.map(|grid| grid.width),
                "territory": grid.and_then(GridPicture::territory),
                "cells": changes(&mut cells, squares, |square| self.tiles.insert_full(square).0),
                "svg": changes(&mut lines, &numbers, |number| number),
            });
            if key != scene.key {
                key.clone_from(&scene.key);
                frame["key"] =
                    key.iter().map(|(square, text)| json!([self.tiles.insert_full(*square).0, text])).collect();
            }
            self.cells_drawn += squares.len() * (step - std::mem::replace(&mut last_step, step));
            self.svg_drawn += svg.len();
            self.bytes += frame.to_string().len();
            frames.push(frame);
            fits = self.bytes <= MOST_BYTES && self.svg_drawn <= MOST_SVG_DRAWN && !deadline.is_overdue();
            if fits { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        Ok(fits.then(|| frames.into()))
    }

    fn line(&mut self, line: &str) -> usize {
        self.lines.get_index_of(line).unwrap_or_else(|| {
            self.bytes += json!(line).to_string().len();
            self.lines.insert_full(line.into()).0
        })
    }
}

/// The length of `now`, then the place and the number of each item that differs from `shown`, which becomes `now`.
fn changes<T: Copy + PartialEq>(shown: &mut Vec<T>, now: &[T], mut number: impl FnMut(T) -> usize) -> Vec<usize> {
    let changed = now.iter().enumerate().filter(|(place, item)| shown.get(*place) != Some(item));
    let changes = std::iter::once(now.len()).chain(changed.flat_map(|(place, item)| [place, number(*item)])).collect();
    now.clone_into(shown);
    changes
}
