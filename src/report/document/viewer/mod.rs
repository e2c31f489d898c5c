//! The data of a page's replay viewer.
//!
//! A position is two lists: a tile for each cell of a board, and the lines of an SVG image that holds all else.
//! Each tile and line is sent once, and a frame says only what changed, so the page's script knows no game.

pub mod sample;

use std::ops::ControlFlow;

use indexmap::IndexSet;
use serde_json::{Value, json};

use self::sample::SampledGame;
use crate::engine::scene::{Picture, Square};
use crate::report::picture;
use crate::{InterruptDeadline, Result};

const MOST_FRAMES: usize = 600;
const MOST_BYTES: usize = 1_500_000;
/// These two bound the time that large boards and graphs take. Every ply's cells are drawn, shown or not.
const MOST_CELLS_DRAWN: usize = 20_000_000;
const MOST_SVG_DRAWN: usize = 30_000_000;

#[derive(Default)]
struct ViewerData {
    tiles: IndexSet<Square>,
    lines: IndexSet<String>,
    bytes: usize,
    cells_drawn: usize,
    svg_drawn: usize,
}

pub fn data(sample: Vec<SampledGame>, deadline: &InterruptDeadline) -> Result<Option<Value>> {
    let (mut data, mut games, mut lines_used) = (ViewerData::default(), Vec::new(), 0);
    for game in sample {
        let Some(frames) = data.game(&game, deadline)? else { break };
        games.push(((game.result, game.number), frames));
        lines_used = data.lines.len();
        if data.cells_drawn > MOST_CELLS_DRAWN {
            break;
        }
    }
    games.sort_by_key(|(order, _)| *order);
    let tile = |square: &Square| [false, true].map(|territory| picture::tile(*square, territory).svg());
    Ok((!games.is_empty()).then(|| {
        json!({
            "games": games.into_iter().map(|(_, game)| game).collect::<Value>(),
            "tiles": data.tiles.iter().map(tile).collect::<Value>(),
            "lines": data.lines.into_iter().take(lines_used).collect::<Value>(),
        })
    }))
}

impl ViewerData {
    /// `None` if the game does not fit.
    fn game(&mut self, game: &SampledGame, deadline: &InterruptDeadline) -> Result<Option<Value>> {
        let (mut frames, mut cells, mut lines) = (Vec::new(), Vec::new(), Vec::new());
        let (mut key, mut columns, mut territory, mut last_step, mut fits) = (Vec::new(), 0, false, 0, true);
        game.recording.some_scenes(MOST_FRAMES, |step, scene| {
            let mut squares = &[][..];
            if let Picture::Grid(grid) = &scene.picture {
                (columns, squares) = (grid.width, &grid.squares);
                territory = territory || squares.iter().any(|square| square.owner.is_some());
            }
            let svg = picture::beyond_tiles(&scene.picture).map(|image| image.svg()).unwrap_or_default();
            let numbers: Vec<usize> = svg.lines().map(|line| self.line(line)).collect();
            let frame = json!({
                "step": step,
                "caption": scene.caption,
                "cells": changes(&mut cells, squares, |square| self.tiles.insert_full(square).0),
                "svg": changes(&mut lines, &numbers, |number| number),
            });
            if step == 0 {
                key = scene.key.iter().map(|(square, text)| json!([self.tiles.insert_full(*square).0, text])).collect();
            }
            self.cells_drawn += squares.len() * (step - std::mem::replace(&mut last_step, step));
            self.svg_drawn += svg.len();
            self.bytes += frame.to_string().len();
            frames.push(frame);
            fits = self.bytes <= MOST_BYTES && self.svg_drawn <= MOST_SVG_DRAWN && !deadline.is_overdue();
            if fits { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        let mut data =
            json!({ "title": game.title, "key": key, "columns": columns, "territory": territory, "frames": frames });
        if let Some(diagnosis) = &game.diagnosis {
            (data["number"], data["diagnosis"]) = (json!(game.number), json!(diagnosis));
        }
        if let Some(ply) = game.recording.marked_ply() {
            let name = if game.recording.mark.is_some() { "Losing move" } else { "Last fault" };
            (data["mark"], data["mark_name"]) = (json!(ply), json!(name));
        }
        Ok(fits.then_some(data))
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
