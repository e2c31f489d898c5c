//! From a game to training samples with TD(λ) targets, and their export.

use std::path::Path;

use super::episode::Episode;
use crate::error::Result;
use crate::files::PendingFile;
use crate::game::Player;
use crate::grid::eval::Learned;
use crate::grid::eval::features::{self, Features};
use crate::grid::field::sized;
use crate::grid::kernel::Simd;
use crate::report::csv::defuse;

/// A position, for the player to move.
pub struct Sample {
    pub features: Features,
    /// From −1 (lost) to 1 (won).
    pub target: f32,
    /// Kept only for export.
    position: Option<Box<Position>>,
}

struct Position {
    /// The rows, with `/` between them.
    board: String,
    to_move: Player,
    result: f32,
}

/// The λ-return of each step, for player 1, from `values` and the final `result`. A random move
/// says nothing of the position it was made in, which gets no target and passes on its own value.
fn returns(values: &[f32], explored: impl Fn(usize) -> bool, result: f32, lambda: f32) -> Vec<Option<f32>> {
    let (mut targets, mut later) = (vec![None; values.len()], result);
    for (step, &value) in values.iter().enumerate().rev() {
        targets[step] = (!explored(step)).then_some(later);
        later = (1.0 - lambda) * value + lambda * targets[step].unwrap_or(value);
    }
    targets
}

/// `model` supplies the values that the targets build on.
pub fn samples(episode: &Episode, model: &Learned, lambda: f32, export: bool) -> Vec<Sample> {
    let (simd, steps) = (Simd::best(), &episode.steps);
    let mover = |step: usize| steps[step].state.status().to_move;
    let sign = |step: usize| if mover(step) == Player::One { 1.0 } else { -1.0 };
    let measure = |step: usize| sized!(&steps[step].state, field => model.about.measure(simd, field, mover(step)));
    let features: Vec<Features> = (0..steps.len()).map(measure).collect();
    let value = |(step, features)| sign(step) * model.about.value(model.apply(simd, features));
    let values: Vec<f32> = features.iter().enumerate().map(value).collect();
    let result = 2.0 * episode.outcome.score(Player::One) as f32 - 1.0;

    let targets = returns(&values, |step| steps[step].explored, result, lambda);
    let sample = |(step, (features, target)): (usize, (Features, Option<f32>))| {
        let position = || Position {
            board: steps[step].state.rows().join("/"),
            to_move: mover(step),
            result: sign(step) * result,
        };
        Some(Sample { features, target: sign(step) * target?, position: export.then(|| Box::new(position())) })
    };
    features.into_iter().zip(targets).enumerate().filter_map(sample).collect()
}

pub fn export(samples: &[Sample], path: &Path) -> Result<()> {
    let mut file = PendingFile::create(path)?;
    let mut table = csv::Writer::from_writer(&mut file);
    let mut write = || -> csv::Result<()> {
        table.write_record(["board", "to_move", "result", "target"].iter().chain(&features::NAMES))?;
        for Sample { features, target, position } in samples {
            if let Some(Position { board, to_move, result }) = position.as_deref() {
                table.serialize((defuse(board), to_move.number(), result, target, features))?;
            }
        }
        Ok(table.flush()?)
    };
    let written = write();
    drop(table);
    written.map_err(|cause| file.error(&cause.into()))?;
    file.commit()
}

#[cfg(test)]
mod tests {
    use super::*;

    const VALUES: [f32; 3] = [0.25, -0.5, 0.5];

    #[test]
    fn lambda_runs_from_the_next_value_to_the_result() {
        let targets = |lambda| returns(&VALUES, |_| false, 1.0, lambda);
        assert_eq!(targets(0.0), [-0.5, 0.5, 1.0].map(Some));
        assert_eq!(targets(0.5), [0.125, 0.75, 1.0].map(Some));
        assert_eq!(targets(1.0), [1.0; 3].map(Some));
    }

    #[test]
    fn a_random_move_cuts_the_trace() {
        assert_eq!(returns(&VALUES, |step| step == 1, 1.0, 1.0), [Some(-0.5), None, Some(1.0)]);
    }
}
