//! From a game to training samples with TD(λ) targets, and their export.

use super::episode::{Episode, Step};
use super::proofs::Proofs;
use crate::engine::Player;
use crate::games::lightcycle::eval::Learned;
use crate::games::lightcycle::eval::features::{self, Features};
use crate::games::lightcycle::eval::model::AboutValue;
use crate::games::lightcycle::{AnyGridState, Simd, sized};
use crate::report::csv::defuse;
use crate::{Outputs, Result};

/// A position, for the player to move.
pub struct Example {
    pub features: Features,
    /// From −1 (lost) to 1 (won); `None` where the move was random.
    pub target: Option<f32>,
    mover: Player,
    /// Kept only for export: the rows, with `/` between them.
    board: Option<Box<str>>,
}

/// The positions of one game.
pub struct GameSamples {
    /// The positions of the game in their order, then the proven ones that it did not come to.
    samples: Vec<Example>,
    /// How many come before the first proven one.
    unproven: usize,
    /// For player 1.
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

fn sign(player: Player) -> f32 {
    if player == Player::One { 1.0 } else { -1.0 }
}

impl GameSamples {
    /// The targets that `proofs` does not give are zero until [`Self::set_targets`].
    pub fn new(episode: &Episode, proofs: &Proofs, about: &AboutValue, export: bool) -> Self {
        let sample = |state: &AnyGridState, target| {
            let mover = state.status().to_move;
            let features = sized!(state, grid => about.measure(Simd::best(), grid, mover));
            Example { features, target, mover, board: export.then(|| state.rows().join("/").into()) }
        };
        let (early, late) = episode.steps.split_at(episode.steps.len() - proofs.steps.len());
        let late = late.iter().map(|step| &step.state).zip(proofs.steps.iter().rev());
        let proven = late.chain(proofs.alternatives.iter().map(|(state, wins)| (state, wins)));
        let samples = (early.iter().map(|Step { state, explored, .. }| sample(state, (!explored).then_some(0.0))))
            .chain(proven.map(|(state, &wins)| sample(state, Some(if wins { 1.0 } else { -1.0 }))));
        let result = 2.0 * episode.result.score(Player::One) as f32 - 1.0;
        Self { samples: samples.collect(), unproven: early.len(), result }
    }

    /// Sets the targets, which build on the values of `model`.
    pub fn set_targets(&mut self, model: &Learned, lambda: f32) {
        let value =
            |sample: &Example| sign(sample.mover) * model.about.value(model.apply(Simd::best(), &sample.features));
        let (early, proven) = self.samples.split_at(self.unproven);
        let values: Vec<f32> = early.iter().map(value).collect();
        let result = proven.first().and_then(|first| Some(sign(first.mover) * first.target?)).unwrap_or(self.result);
        let targets = returns(&values, |step| self.samples[step].target.is_none(), result, lambda);
        for (sample, target) in self.samples.iter_mut().zip(targets) {
            sample.target = target.map(|target| sign(sample.mover) * target);
        }
    }
}

/// The features and the target of every position that has one.
pub fn examples(games: &[GameSamples]) -> impl Iterator<Item = (&Features, f32)> {
    games.iter().flat_map(|game| &game.samples).filter_map(|sample| Some((&sample.features, sample.target?)))
}

pub fn export(games: &[GameSamples], name: &str, outputs: &Outputs<'_>) -> Result<()> {
    outputs.write_with(name, |file| {
        let mut table = csv::Writer::from_writer(file);
        table.write_record(["board", "to_move", "result", "target"].iter().chain(&features::NAMES))?;
        for game in games {
            for Example { features, target, mover, board } in &game.samples {
                if let (Some(board), Some(target)) = (board, target) {
                    let result = sign(*mover) * game.result;
                    table.serialize((defuse(board), mover.number(), result, target, &features[..]))?;
                }
            }
        }
        table.flush()
    })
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
