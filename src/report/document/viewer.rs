//! The games in a page's replay viewer: a bounded sample, losses first.
//!
//! A board is sent as the cells that change with each ply, and each kind of cell as a small picture,
//! so the page's script knows no game.

use std::ops::ControlFlow;

use serde_json::{Value, json};

use crate::analysis::Analysis;
use crate::base::{InterruptDeadline, Result};
use crate::problem::Player;
use crate::problem::scene::{Picture, Scene, Square};
use crate::report::picture;
use crate::run::Series;
use crate::run::replay::Recording;

/// Of losses, draws and wins. A puzzle's answers count as wins.
const MOST_GAMES: [usize; 3] = [24, 4, 8];
const MOST_FRAMES: usize = 600;
const MOST_BYTES: usize = 1_500_000;
/// Every ply is drawn, shown or not: this bounds the time that large boards take.
const MOST_CELLS_DRAWN: usize = 20_000_000;

struct SampledGame {
    series: Series,
    /// In the series, and in `games.csv`.
    index: u64,
    number: u64,
}

#[derive(Default)]
struct ViewerData {
    games: Vec<Value>,
    tiles: Vec<Square>,
    bytes: usize,
    cells_drawn: usize,
}

pub fn data(analysis: &Analysis, deadline: &InterruptDeadline) -> Result<Option<Value>> {
    let mut data = ViewerData::default();
    for pick in picks(analysis) {
        if data.bytes > MOST_BYTES || data.cells_drawn > MOST_CELLS_DRAWN || deadline.is_overdue() {
            break;
        }
        if let Some(recording) = Recording::of_series(&analysis.results, pick.series, pick.index)? {
            let title = analysis.at_point(recording.title.clone(), pick.series.condition.point);
            data.add(&recording, &format!("Game {}: {title}", pick.number), deadline)?;
        }
    }
    let tile = |square: &Square| [false, true].map(|territory| picture::tile(*square, territory).svg());
    Ok((!data.games.is_empty()).then(|| {
        json!({
            "games": data.games,
            "tiles": data.tiles.iter().map(tile).collect::<Vec<_>>(),
            "territory": data.tiles.iter().any(|square| square.owner.is_some()),
        })
    }))
}

/// Spread evenly over the series that have games with each result.
fn picks(analysis: &Analysis) -> Vec<SampledGame> {
    let (results, plan) = (&analysis.results, &*analysis.plan);
    let tallies = plan.conditions().flat_map(|cell| analysis.maps(cell));
    let all: Vec<_> = results.numbered_series().zip(tallies).collect();
    let mut picks = Vec::new();
    for (result, most) in MOST_GAMES.into_iter().enumerate() {
        let having: Vec<_> = all.iter().filter(|(_, tally)| !tally.details.examples[result].is_empty()).collect();
        let spread = having.len().min(most);
        let sources: Vec<_> = (0..spread).map(|share| having[share * having.len() / spread]).collect();
        let examples = (0..most).flat_map(|round| {
            sources.iter().filter_map(move |((series, first), tally)| {
                let (trial, seat) = *tally.details.examples[result].get(round)?;
                let before = u64::from(trial - results.counted(*series).start) * plan.trial.games;
                let index = before + u64::from(seat == Player::Two);
                Some(SampledGame { series: *series, index, number: first + index })
            })
        });
        let from = picks.len();
        picks.extend(examples.take(most));
        picks[from..].sort_by_key(|pick| pick.number);
    }
    picks
}

impl ViewerData {
    /// Adds the game if it fits; one that does not ends the data.
    fn add(&mut self, recording: &Recording, title: &str, deadline: &InterruptDeadline) -> Result<()> {
        let (mut frames, mut shown, mut whole) = (Vec::new(), Vec::new(), true);
        let mut last_ply = 0;
        recording.some_scenes(MOST_FRAMES, |ply, scene| {
            let frame = self.frame(ply, scene, &mut shown);
            self.cells_drawn += shown.len() * (ply - std::mem::replace(&mut last_ply, ply));
            self.bytes += frame.to_string().len();
            frames.push(frame);
            whole = self.bytes <= MOST_BYTES && !deadline.is_overdue();
            if whole { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        if whole {
            self.games.push(json!({ "title": title, "frames": frames }));
        }
        Ok(())
    }

    /// `shown` is the board of the frame before.
    fn frame(&mut self, ply: usize, scene: &Scene, shown: &mut Vec<Square>) -> Value {
        match &scene.picture {
            Picture::Graph(graph) => {
                json!({ "ply": ply, "caption": scene.caption, "svg": picture::graph(graph).svg() })
            }
            Picture::Grid(grid) => {
                let changed = grid.squares.iter().enumerate().filter(|(cell, square)| shown.get(*cell) != Some(square));
                let changes: Vec<usize> = changed.flat_map(|(cell, square)| [cell, self.tile(*square)]).collect();
                shown.clone_from(&grid.squares);
                json!({ "ply": ply, "caption": scene.caption, "size": [grid.width, shown.len()], "changes": changes })
            }
        }
    }

    fn tile(&mut self, square: Square) -> usize {
        self.tiles.iter().position(|known| *known == square).unwrap_or_else(|| {
            self.tiles.push(square);
            self.tiles.len() - 1
        })
    }
}
