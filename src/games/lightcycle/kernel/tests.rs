//! Every kernel, at every level and size, against the queue or brute force.

use super::distances::{Distances, NEAR};
use super::queue::QueueVoronoi;
use super::*;
use crate::Rng;
use crate::engine::Player;
use crate::games::lightcycle::board::{CellIndex, Size};
use crate::games::lightcycle::map::Tile;
use crate::games::lightcycle::samples::{drawn, longest_path, noise, start};
use crate::games::lightcycle::state::{AnyGridState, GridState, sized};

const ALL: Detail = Detail { first_takes_ties: false, connectivity: true, chambers: true, distances: true };

fn positions() -> impl Iterator<Item = AnyGridState> {
    let mut rng = Rng::seeded(1);
    let sides = [(16, 600), (32, 150), (64, 30), (128, 10)].into_iter().flat_map(|(side, count)| vec![side; count]);
    sides.map(move |side| {
        let share = rng.unit() * 0.45;
        start(noise(&mut rng, side, share, &[Tile::Wall, Tile::Barrier]))
    })
}

fn measure<S: Size>(simd: Simd, grid: &GridState<S>) -> Measurements {
    simd.measure(None, &grid.free, None, grid.status.heads, ALL)
}

const UNREACHED: u16 = u16::MAX;

/// From one `side`'s head, by cell.
fn distances<S: Size>(grid: &GridState<S>, side: usize) -> Vec<u16> {
    let mut distances = vec![UNREACHED; S::ALL_WALLS.as_ref().len()];
    let mut queue = std::collections::VecDeque::from([(grid.status.heads[side], 0)]);
    while let Some((index, distance)) = queue.pop_front() {
        if distances[usize::from(index.0)] == UNREACHED {
            distances[usize::from(index.0)] = distance;
            queue.extend(grid.exits(index).moves().iter().map(|&direction| (index.step::<S>(direction), distance + 1)));
        }
    }
    distances
}

#[test]
fn flood_and_voronoi_equal_breadth_first_search() {
    fn check<S: Size>(grid: &GridState<S>, levels: &[Simd]) {
        let (one, two) = (&distances(grid, 0), &distances(grid, 1));
        let space = one.iter().filter(|&&distance| distance != UNREACHED).count() as i32 - 1;
        let lead: i32 = one.iter().zip(two).map(|(one, two)| two.cmp(one) as i32).sum();
        assert_eq!(QueueVoronoi::default().voronoi(grid), lead);
        let shared = one.iter().zip(two).filter(|&(&one, &two)| one != UNREACHED && two != UNREACHED);
        let (separated, ties) = (shared.clone().count() == 0, shared.filter(|(one, two)| one == two).count());
        for &simd in levels {
            assert_eq!(simd.space(&grid.free, grid.head()), space, "{simd:?}");
            assert_eq!(simd.voronoi(&grid.free, grid.status.heads), lead, "{simd:?}");
            let found = measure(simd, grid);
            assert_eq!((found.separated, found.ties), (separated, ties as i32), "{simd:?}");
            assert_eq!(found, measure(Simd::best(), grid), "{simd:?}");
            let [mine, _] = simd.territories(&grid.free, grid.status.heads);
            let nearer = |index: &CellIndex| one[usize::from(index.0)] < two[usize::from(index.0)];
            assert!(mine.indices().eq(grid.free.indices().filter(nearer)), "{simd:?}");
        }
    }
    let levels = Simd::tested();
    positions().for_each(|position| sized!(&position, grid => check(grid, &levels)));
}

#[test]
fn distances_within_the_territories_equal_breadth_first_search() {
    fn check<S: Size>(grid: &GridState<S>, side: usize) {
        let (own, other) = (distances(grid, side), distances(grid, 1 - side));
        let is_own = |index: &CellIndex| own[usize::from(index.0)] < other[usize::from(index.0)];
        let at_front = |&index: &CellIndex| {
            grid.exits(index).moves().iter().any(|&direction| !is_own(&index.step::<S>(direction)))
        };
        let moves_to = |index: CellIndex| i32::from(own[usize::from(index.0)]);
        let cells: Vec<i32> = grid.free.indices().filter(is_own).map(moves_to).collect();
        let front: Vec<i32> = grid.free.indices().filter(is_own).filter(at_front).map(moves_to).collect();
        let expected = Distances {
            front: [front.iter().min(), front.iter().max()].map(|moves| moves.copied().unwrap_or(0)),
            farthest: cells.iter().copied().max().unwrap_or(0),
            near: [cells, front].map(|cells| cells.into_iter().filter(|&moves| moves <= NEAR).count() as i32),
        };
        assert_eq!(measure(Simd::best(), grid).territories[side].distances, expected);
    }
    positions().for_each(|position| (0..2).for_each(|side| sized!(&position, grid => check(grid, side))));
}

#[test]
fn a_cache_changes_no_measurement_whatever_it_has_seen() {
    /// Every line of `plies` moves. Most of them leave a territory as another did, or with another head or front.
    fn check<S: Size>(grid: &GridState<S>, plies: usize, cache: &mut TerritoryCache) {
        let simd = Simd::best();
        let detail = Detail { distances: plies != 1, chambers: plies != 2, ..ALL };
        let found = simd.measure(Some(cache), &grid.free, None, grid.status.heads, detail);
        assert_eq!(found, simd.measure(None, &grid.free, None, grid.status.heads, detail));
        let (player, head) = (Player::BOTH[plies % 2], grid.status.heads[plies % 2]);
        for &direction in grid.exits(head).moves().iter().filter(|_| plies > 0) {
            let mut child = grid.clone();
            child.advance(player, head.step::<S>(direction));
            check(&child, plies - 1, cache);
        }
    }
    let (mut rng, mut cache) = (Rng::seeded(3), TerritoryCache::default());
    for (side, plies) in [(6, 6), (16, 4), (40, 2), (6, 6), (24, 3)].repeat(10) {
        sized!(&start(noise(&mut rng, side, 0.25, &[Tile::Wall])), grid => check(grid, plies, &mut cache));
    }
}

#[test]
fn no_path_is_longer_than_the_chambers_allow_and_most_reach_the_bound() {
    let mut rng = Rng::seeded(2);
    let tight = (0..1000).filter(|_| {
        let map = noise(&mut rng, 6, 0.3, &[Tile::Wall]);
        let mut state = start(map.clone());
        let bound = sized!(&state, grid => Simd::best().path_bound(&grid.free, grid.head()));
        let length = longest_path(&mut state);
        assert!(bound >= length, "{bound} < {length} on {map:?}");
        bound == length
    });
    assert!(tight.count() > 850);
}

#[test]
fn a_path_fills_only_one_of_two_chambers() {
    let position = drawn(&[
        "############", //
        "#  ###   ###",
        "#   1    #2#",
        "#  ###   ###",
        "############",
    ]);
    let mine = sized!(&position, grid => measure(Simd::best(), grid)).territories[0];
    assert_eq!((mine.cells, mine.edges, mine.narrows, mine.dead_ends), (17, 21, 4, 0));
    // The corridor's one cell, then eight of the nine: the room is entered on its rarer colour.
    assert_eq!(mine.fill.bound, 9);
}

#[test]
fn a_chamber_that_leads_to_the_front_is_only_crossed() {
    let position = drawn(&[
        "####################", //
        "#1   ###############",
        "#    ###############",
        "#                 2#",
        "####################",
    ]);
    let fill = sized!(&position, grid => measure(Simd::best(), grid)).territories[0].fill;
    assert_eq!((fill.bound, fill.contested), (15, 11));
}

#[test]
fn a_refuge_is_a_chamber_whose_door_leads_away_from_the_front() {
    let position = drawn(&[
        "##############", //
        "#  ###########",
        "#    1     2 #",
        "##############",
    ]);
    let territories = sized!(&position, grid => measure(Simd::best(), grid)).territories;
    assert_eq!(territories.map(|territory| territory.fill.refuge), [6, 0]);
}
