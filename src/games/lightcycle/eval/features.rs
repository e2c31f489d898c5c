//! What the `learned` evaluation sees of a position.
//!
//! Every feature is a count over the two Voronoi territories, so it exists on any board and is the
//! same under rotation and reflection. Leads are divided by the square root of the area in play,
//! about the length of the front, which is how much they can still change.

use super::term::{heads, items};
use crate::engine::Player;
use crate::games::lightcycle::kernel::{Detail, Measurements, Simd, Territory, TerritoryCache};
use crate::games::lightcycle::{GridState, Size};

/// A model's file records the names it was trained on, so this list may only grow at its end, by whole
/// blocks of 16.
pub const NAMES: [&str; 48] = [
    "cell_lead",
    "parity_lead",
    "edge_lead",
    "dead_end_lead",
    "narrow_lead",
    "front_lead",
    "front",
    "ties",
    "smallness",
    "separated",
    "separated_lead",
    "same_colour",
    "closeness",
    "own_exits",
    "rival_exits",
    "near_lead",
    "own_armor",
    "rival_armor",
    "own_speed",
    "rival_speed",
    "own_items",
    "rival_items",
    "chamber_lead",
    "battlefront_lead",
    "own_refuge",
    "rival_refuge",
    "waste",
    "perimeter",
    "dead_ends",
    "narrows",
    "contact",
    "front_distance",
    "own_far_front",
    "rival_far_front",
    "own_reach",
    "rival_reach",
    "own_near_cells",
    "rival_near_cells",
    "own_near_front",
    "rival_near_front",
    "short_offset",
    "long_offset",
    "in_line",
    "trap_lead",
    "armor_lead",
    "bomb_lead",
    "sealed_cells",
    "cell_share",
];

/// Those that differ if the chambers are not measured.
pub const OF_CHAMBERS: [&str; 7] =
    ["separated_lead", "near_lead", "chamber_lead", "battlefront_lead", "own_refuge", "rival_refuge", "waste"];

pub type Features = [f32; NAMES.len()];

/// Leads beyond this many cells all count the same in the features that resolve small ones.
const NEAR: i32 = 4;

/// The features for `player`, who takes tied cells if `first`. Without `chambers`, those that need
/// them are zero. It is quicker if `cache` has served nearby positions.
pub fn measure<S: Size>(
    cache: Option<&mut TerritoryCache>,
    simd: Simd,
    grid: &GridState<S>,
    player: Player,
    first: bool,
    chambers: bool,
) -> Features {
    let heads = heads(grid, player);
    let detail = Detail { first_takes_ties: first, connectivity: true, chambers, distances: true };
    let items = items(grid);
    let Measurements { territories: [own, opponent], ties, separated } =
        simd.measure(cache, &grid.free, items.as_ref(), heads, detail);
    let scale = 1.0 / ((own.cells + opponent.cells + 4) as f32).sqrt();
    let lead = |measure: fn(&Territory) -> i32| (measure(&own) - measure(&opponent)) as f32 * scale;
    let sum = |measure: fn(&Territory) -> i32| (measure(&own) + measure(&opponent)) as f32 * scale;
    let moves = if chambers { own.fill.bound - opponent.fill.bound } else { own.path - opponent.path };
    // With equal room, whoever moves first runs out first.
    let near_lead = (2 * moves - i32::from(first)).clamp(-2 * NEAR, 2 * NEAR) as f32 / NEAR as f32;
    let ((row, col), (opponent_row, opponent_col)) = (heads[0].row_and_col::<S>(), heads[1].row_and_col::<S>());
    let (down, across) = (row.abs_diff(opponent_row) as i32, col.abs_diff(opponent_col) as i32);
    let distance = down + across;
    let to_front = own.distances.front[0] + opponent.distances.front[0];
    let share = |cells: i32| 2.0 * cells as f32 * scale * scale;
    let item_lead = |kind: usize| 0.5 * (own.marked[kind] - opponent.marked[kind]) as f32;
    // Cells that neither player reaches count only while armor or a bomb can open the way.
    let armed =
        grid.status.armor != [false; 2] || own.marked[1] + own.marked[3] + opponent.marked[1] + opponent.marked[3] > 0;
    let sealed = if armed { grid.free.count() - own.cells - opponent.cells } else { 0 };
    let (status, other) = (&grid.status, player.other());
    [
        0.5 * lead(|territory| territory.cells),
        lead(|territory| territory.path - territory.cells),
        lead(|territory| territory.edges - 2 * territory.cells),
        2.0 * lead(|territory| territory.dead_ends),
        lead(|territory| territory.narrows),
        2.0 * lead(|territory| territory.front),
        (own.front + opponent.front) as f32 * scale,
        0.5 * ties as f32 * scale,
        4.0 * scale,
        f32::from(separated),
        f32::from(separated) * near_lead,
        f32::from(distance % 2 == 0),
        2.0 / distance as f32,
        0.5 * grid.exits(heads[0]).count() as f32 - 1.0,
        0.5 * grid.exits(heads[1]).count() as f32 - 1.0,
        near_lead,
        f32::from(status.armor[player]),
        f32::from(status.armor[other]),
        0.25 * f32::from(status.speed[player]),
        0.25 * f32::from(status.speed[other]),
        2.0 * own.all_marked() as f32 * scale,
        2.0 * opponent.all_marked() as f32 * scale,
        f32::from(chambers) * lead(|territory| territory.fill.bound - territory.path),
        lead(|territory| territory.fill.contested - territory.fill.bound),
        share(own.fill.refuge),
        share(opponent.fill.refuge),
        f32::from(chambers) * 0.5 * sum(|territory| territory.cells - territory.fill.bound),
        0.3 * sum(|territory| 2 * territory.cells - territory.edges) - 1.0,
        sum(|territory| territory.dead_ends),
        0.5 * sum(|territory| territory.narrows),
        if separated { 0.0 } else { 4.0 / (to_front + 1) as f32 },
        to_front as f32 * scale,
        own.distances.front[1] as f32 * scale,
        opponent.distances.front[1] as f32 * scale,
        own.distances.farthest as f32 * scale - 1.0,
        opponent.distances.farthest as f32 * scale - 1.0,
        0.125 * own.distances.near[0] as f32 - 1.0,
        0.125 * opponent.distances.near[0] as f32 - 1.0,
        0.3 * own.distances.near[1] as f32,
        0.3 * opponent.distances.near[1] as f32,
        down.min(across) as f32 * scale,
        down.max(across) as f32 * scale,
        f32::from(down.min(across) == 0),
        item_lead(0),
        item_lead(1),
        item_lead(3),
        (0.25 * sealed as f32 * scale).min(4.0),
        share(own.cells - opponent.cells),
    ]
}
