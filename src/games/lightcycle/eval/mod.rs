//! The evaluations of grid positions, as a spec's `eval` chooses and sets them.

pub mod features;
mod learned;
pub mod model;
pub mod q;
mod term;
#[cfg(test)]
mod tests;

pub use learned::Learned;
use term::items;
pub use term::{Term, heads};

use super::added::EvalFn;
use super::board::{CellIndex, Size};
use super::direction::Direction;
use super::game::{GridGame, SearchPosition};
use super::kernel::{Detail, Measurements, Siblings, Simd, TerritoryCache};
use super::state::GridState;
use crate::engine::search::{Eval, Score, WIN};
use crate::engine::{Player, Registry};
use crate::games::lightcycle::Tile;
use crate::{Param, Params, Result};
use model::Model;

/// The score of one cell.
const CELL: Score = 1 << 12;
/// The score of a value of 1 on the scale from −1 (lost) to 1 (won).
const UNIT: Score = 1 << 20;
/// The lead at which about three games in four are won.
const SCALE_IN_CELLS: f32 = 6.0;

#[derive(Clone)]
pub struct Evaluator {
    pub simd: Simd,
    formula: Formula,
    /// See [`Self::with_contact_bonus`].
    contact_bonus: Score,
    /// For its one `learned` term.
    cache: TerritoryCache,
}

#[derive(Clone)]
enum Formula {
    Term(Term),
    /// In cells.
    Weighted(Vec<(f32, Term)>),
    Blend {
        alpha: f32,
        in_cells: bool,
        model: Box<Model>,
    },
}

pub fn params(added: &Registry) -> Vec<Param> {
    let names =
        [&Term::NAMES.map(|(name, _)| name)[..], &["weighted", "blend"], &added.names::<EvalFn>().collect::<Vec<_>>()]
            .concat();
    let weights = Term::NAMES.map(|(name, weight)| {
        let help = "Weight of this evaluation in eval = \"weighted\"";
        Param::float(weight, -1000.0..=1000.0, help)
            .or(f64::from(name == "voronoi"))
            .needs("eval = \"weighted\"", |bot| bot.text("eval") == "weighted")
    });
    let own = vec![
        Param::choice("eval", &names, "How positions are scored").or("voronoi"),
        Param::float("alpha", 0.0..=1.0, "blend: the weight of the learned value")
            .or(0.1)
            .needs("eval = \"blend\"", |bot| bot.text("eval") == "blend"),
        Param::choice("scale", &["cells", "unit"], "blend: Voronoi in cells, or over the map's free cells")
            .or("cells")
            .needs("eval = \"blend\"", |bot| bot.text("eval") == "blend"),
        Param::text("model", "blend and learned: a file from lab train, or a bundled model's name")
            .needs("eval = \"blend\" or \"learned\"", |bot| {
                bot.text("eval") == "blend" || Term::is_used(bot, "learned")
            }),
    ];
    [own, Term::params(), weights.into()].concat()
}

impl Evaluator {
    pub fn of(term: Term) -> Self {
        Self { simd: Simd::best(), formula: Formula::Term(term), contact_bonus: 0, cache: TerritoryCache::default() }
    }

    /// `load` reads the bot's model, or the bundled one of the given name if it names none.
    pub fn new<G: GridGame>(
        params: &Params,
        added: &Registry,
        load: &mut dyn FnMut(&str) -> Result<Model>,
    ) -> Result<Self> {
        let mut term = |name| Term::new(name, params, added, || load(G::VALUE_MODEL));
        let formula = match params.text("eval") {
            "weighted" => {
                let weights = Term::NAMES.into_iter().map(|(name, key)| (params.float(key) as f32, name));
                let used = weights.filter(|&(weight, _)| weight != 0.0);
                Formula::Weighted(used.map(|(weight, name)| Ok((weight, term(name)?))).collect::<Result<_>>()?)
            }
            "blend" => Formula::Blend {
                alpha: params.float("alpha") as f32,
                in_cells: params.text("scale") == "cells",
                model: Box::new(load(model::BUNDLED_Q)?),
            },
            name => Formula::Term(term(name)?),
        };
        Ok(Self { simd: Simd::best(), formula, contact_bonus: 0, cache: TerritoryCache::default() })
    }

    /// The same, but `log_odds` better for whoever searches while the players can still meet.
    pub fn with_contact_bonus(&self, log_odds: f32) -> Self {
        Self { contact_bonus: bounded(log_odds * self.scale()), ..self.clone() }
    }

    /// Whether it is the searcher's own space alone.
    #[inline]
    pub fn is_space(&self) -> bool {
        matches!(self.formula, Formula::Term(Term::Space))
    }

    /// See [`Eval::scale`].
    fn scale(&self) -> f32 {
        match &self.formula {
            Formula::Term(term) => term.scale(),
            Formula::Blend { in_cells: false, alpha, .. } => UNIT as f32 * (0.05 + 0.45 * alpha),
            Formula::Blend { alpha, .. } => CELL as f32 * (SCALE_IN_CELLS * (1.0 - alpha) + 0.5 * alpha),
            Formula::Weighted(_) => SCALE_IN_CELLS * CELL as f32,
        }
    }

    /// The map size that its model is tied to, as width and height.
    pub fn required_size(&self) -> Option<(usize, usize)> {
        if let Formula::Blend { model, .. } = &self.formula { model.required_size() } else { None }
    }

    #[inline]
    pub fn score<S: Size>(&mut self, grid: &GridState<S>, player: Player) -> Score {
        let (simd, cache) = (self.simd, &mut self.cache);
        match &mut self.formula {
            Formula::Term(term) => term.score(cache, simd, grid, player),
            Formula::Weighted(terms) => {
                let cells = terms
                    .iter()
                    .map(|(weight, term)| weight * term.score(cache, simd, grid, player) as f32 / term.unit());
                bounded(cells.sum::<f32>() * CELL as f32)
            }
            Formula::Blend { alpha, in_cells, model } => {
                let lead = if *alpha < 1.0 { simd.voronoi(&grid.free, term::heads(grid, player)) } else { 0 };
                let value = if *alpha > 0.0 { model.value(simd, grid, player) } else { 0.0 };
                blend(*alpha, *in_cells, grid, lead, value)
            }
        }
    }
}

#[inline]
fn blend<S: Size>(alpha: f32, in_cells: bool, grid: &GridState<S>, lead: i32, value: f32) -> Score {
    let (voronoi, unit) =
        if in_cells { (lead as f32, CELL) } else { (lead as f32 / grid.layout.open_cells as f32, UNIT) };
    bounded(((1.0 - alpha) * voronoi + alpha * value) * unit as f32)
}

#[inline]
fn bounded(score: f32) -> Score {
    (score as Score).clamp(-WIN / 2, WIN / 2)
}

/// Whether neither player can reach the other, nor a powerup that could change this or what a path
/// is worth.
pub fn permanently_separated<S: Size>(simd: Simd, grid: &GridState<S>) -> bool {
    let Measurements { territories: [one, two], separated, .. } =
        simd.measure(None, &grid.free, items(grid).as_ref(), grid.status.heads, Detail::default());
    separated && grid.status.armor == [false; 2] && one.all_marked() + two.all_marked() == 0
}

/// The first of `moves` that are plain steps after which the game goes on.
#[inline(always)]
fn siblings<S: Size, G: GridGame>(grid: &GridState<S>, moves: &[Direction]) -> Option<Siblings> {
    let (opponent, last) = (G::opponent_head(grid)?, moves.len().checked_sub(1)?);
    let heads: [CellIndex; 4] = std::array::from_fn(|index| grid.head().step::<S>(moves[index.min(last)]));
    let plain = |&head: &CellIndex| (grid.tile(head) == Tile::Empty) & !(G::SIMULTANEOUS && head == opponent);
    // All four are looked at whatever their number, which costs less than a branch on it.
    let all_plain = heads.iter().fold(true, |all, head| all & plain(head));
    let count = if all_plain { moves.len() } else { heads.into_iter().take_while(plain).count() };
    (count > 0).then(|| Siblings::new::<S>(heads, count, opponent))
}

impl<S: Size, G: GridGame> Eval<SearchPosition<S, G>> for Evaluator {
    #[inline]
    fn score(&mut self, position: &SearchPosition<S, G>, player: Player) -> Score {
        let in_contact = self.contact_bonus != 0 && !permanently_separated(self.simd, &position.grid);
        self.score(&position.grid, player) + if in_contact { self.contact_bonus } else { 0 }
    }

    fn scale(&self) -> f32 {
        self.scale()
    }

    #[inline(always)]
    fn score_children(
        &mut self,
        position: &SearchPosition<S, G>,
        moves: &[Direction],
        player: Player,
        scores: &mut [Score; 4],
    ) -> usize {
        let (grid, mine) = (&position.grid, position.grid.status.to_move == player);
        let voronoi = match self.formula {
            _ if self.contact_bonus != 0 => return 0,
            Formula::Term(Term::Voronoi) => true,
            Formula::Term(Term::Space) if mine => false,
            _ => return 0,
        };
        let Some(siblings) = siblings::<S, G>(grid, moves) else { return 0 };
        let count = if voronoi {
            self.simd.sibling_voronois(&grid.free, &siblings, scores)
        } else {
            self.simd.sibling_spaces(&grid.free, &siblings, scores)
        };
        *scores = scores.map(|cells| if mine { cells * CELL } else { -cells * CELL });
        count
    }
}
