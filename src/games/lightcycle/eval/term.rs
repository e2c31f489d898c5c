//! The single evaluations, of which `weighted` takes a sum.

use std::sync::Arc;

use super::learned::Learned;
use super::model::Model;
use super::{CELL, SCALE_IN_CELLS, UNIT, bounded};
use crate::engine::search::Score;
use crate::engine::{Player, Registry};
use crate::games::lightcycle::added::EvalFn;
use crate::games::lightcycle::kernel::{Detail, Marks, Simd, Territory, TerritoryCache};
use crate::games::lightcycle::{Board, CellIndex, GridState, Size};
use crate::{Param, Params, Result};

#[derive(Clone)]
pub enum Term {
    Space,
    SpaceDiff,
    SpaceRatio,
    Voronoi,
    Manhattan,
    LongestPath,
    Chambers { battlefront: bool },
    Edges,
    Powerups { armor: f32, speed: f32, item: f32 },
    Learned(Arc<Learned>),
    Added(EvalFn),
}

/// `player`'s head, then the other's.
#[inline(always)]
pub fn heads<S: Size>(grid: &GridState<S>, player: Player) -> [CellIndex; 2] {
    [grid.status.heads[player], grid.status.heads[player.other()]]
}

/// The traps, armor, speeds and bombs still on the board; `None` if it never had any.
#[inline]
pub fn items<S: Size>(grid: &GridState<S>) -> Option<Marks<S>> {
    (!grid.powerups.is_empty()).then(|| {
        let mut items = [Board::EMPTY; 4];
        for index in grid.powerups.indices() {
            if let Some(kind) = grid.tile(index).powerup_index() {
                items[kind].toggle(index);
            }
        }
        items
    })
}

impl Term {
    /// Each name, and the key of its weight.
    pub const NAMES: [(&str, &str); 10] = [
        ("space", "w_space"),
        ("space_diff", "w_space_diff"),
        ("space_ratio", "w_space_ratio"),
        ("voronoi", "w_voronoi"),
        ("manhattan", "w_manhattan"),
        ("longest_path", "w_longest_path"),
        ("chambers", "w_chambers"),
        ("edges", "w_edges"),
        ("powerups", "w_powerups"),
        ("learned", "w_learned"),
    ];

    /// Whether the evaluation of `bot` is the term called `name`, or gives it a weight.
    pub fn is_used(bot: &Params, name: &str) -> bool {
        let has_weight = Self::NAMES.iter().any(|(term, weight)| *term == name && bot.float(weight) != 0.0);
        bot.text("eval") == name || (bot.text("eval") == "weighted" && has_weight)
    }

    pub fn params() -> Vec<Param> {
        let cells = |name, help| {
            Param::float(name, -1000.0..=1000.0, help)
                .needs("eval = \"powerups\"", |bot| Self::is_used(bot, "powerups"))
        };
        vec![
            Param::flag("battlefront", "chambers: a chamber that leads to the opponent is only crossed")
                .or(true)
                .needs("eval = \"chambers\"", |bot| Self::is_used(bot, "chambers")),
            cells("armor_value", "powerups: the cells that armor is worth").or(8.0),
            cells("speed_value", "powerups: the cells that each extra move is worth").or(1.0),
            cells("item_value", "powerups: the cells that a powerup in one's territory is worth").or(1.0),
        ]
    }

    pub fn new(name: &str, params: &Params, added: &Registry, load: impl FnOnce() -> Result<Model>) -> Result<Self> {
        let cells = |key| params.float(key) as f32;
        Ok(match name {
            "space" => Self::Space,
            "space_diff" => Self::SpaceDiff,
            "space_ratio" => Self::SpaceRatio,
            "voronoi" => Self::Voronoi,
            "manhattan" => Self::Manhattan,
            "longest_path" => Self::LongestPath,
            "chambers" => Self::Chambers { battlefront: params.flag("battlefront") },
            "edges" => Self::Edges,
            "powerups" => {
                Self::Powerups { armor: cells("armor_value"), speed: cells("speed_value"), item: cells("item_value") }
            }
            "learned" => match load()? {
                Model::Value(learned) => Self::Learned(learned),
                Model::Q(_) => {
                    return Err(params
                        .error("model", "this is a Q network, and learned takes a value model")
                        .remedy("use eval = \"blend\""));
                }
            },
            name => Self::Added(added.get(name).expect("the name was checked against the registry")),
        })
    }

    /// The score of 1 in its own unit: a cell, an edge, or the whole of a ratio or learned value.
    #[inline]
    pub fn unit(&self) -> f32 {
        (if matches!(self, Self::SpaceRatio | Self::Learned(_)) { UNIT } else { CELL }) as f32
    }

    pub fn scale(&self) -> f32 {
        self.unit()
            * match self {
                Self::SpaceRatio => 0.05,
                Self::Learned(_) => 0.5,
                Self::Edges => 2.0 * SCALE_IN_CELLS,
                _ => SCALE_IN_CELLS,
            }
    }

    pub fn score<S: Size>(&self, cache: &mut TerritoryCache, simd: Simd, grid: &GridState<S>, player: Player) -> Score {
        let heads = heads(grid, player);
        let space = |side: usize| simd.space(&grid.free, heads[side]);
        let mut lead = |connectivity, chambers: bool, marks: Option<&Marks<S>>, measure: fn(&Territory) -> i32| {
            // Only chambers take longer to measure than to look up.
            let (cache, detail) =
                (chambers.then_some(&mut *cache), Detail { connectivity, chambers, ..Detail::default() });
            let measured = simd.measure(cache, &grid.free, marks, heads, detail);
            measure(&measured.territories[0]) - measure(&measured.territories[1])
        };
        let cells = match self {
            Self::Space => space(0),
            Self::SpaceDiff => space(0) - space(1),
            Self::Voronoi => simd.voronoi(&grid.free, heads),
            Self::Manhattan => simd.manhattan(&grid.free, heads),
            Self::LongestPath => lead(false, false, None, |territory| territory.path),
            Self::Chambers { battlefront: true } => lead(false, true, None, |territory| territory.fill.contested),
            Self::Chambers { battlefront: false } => lead(false, true, None, |territory| territory.fill.bound),
            Self::Edges => lead(true, false, None, |territory| territory.edges),
            Self::SpaceRatio => {
                let (mine, theirs) = (space(0), space(1));
                return bounded((mine - theirs) as f32 / (2 * (mine + theirs)).max(1) as f32 * self.unit());
            }
            Self::Powerups { armor, speed, item } => {
                let held = |player| {
                    armor * f32::from(grid.status.armor[player]) + speed * f32::from(grid.status.speed[player])
                };
                let near = lead(false, false, items(grid).as_ref(), Territory::all_marked);
                return bounded((held(player) - held(player.other()) + item * near as f32) * self.unit());
            }
            Self::Learned(learned) => {
                return bounded(learned.output(Some(cache), simd, grid, player) * self.unit());
            }
            Self::Added(eval) => return bounded(eval(S::erase(grid.clone()), player) as f32 * self.unit()),
        };
        cells * CELL
    }
}
