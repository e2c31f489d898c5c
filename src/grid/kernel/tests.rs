//! Every kernel, at every level and size, against the queue or brute force.

use super::distances::{Distances, NEAR};
use super::queue::Queue;
use super::*;
use crate::base::random::Rng;
use crate::grid::board::{Size, Spot};
use crate::grid::field::{AnyField, Field, sized};
use crate::grid::map::Tile;
use crate::grid::samples::{drawn, longest_path, noise, start};
use crate::problem::game::Player;

const ALL: Detail = Detail { first_takes_ties: false, shape: true, chambers: true, distances: true };

fn positions() -> impl Iterator<Item = AnyField> {
    let mut rng = Rng::seeded(1);
    let sides = [(16, 600), (32, 150), (64, 30), (128, 10)].into_iter().flat_map(|(side, count)| vec![side; count]);
    sides.map(move |side| {
        let share = rng.unit() * 0.45;
        start(noise(&mut rng, side, share, &[Tile::Wall, Tile::Barrier]))
    })
}

fn survey<S: Size>(simd: Simd, field: &Field<S>) -> Survey {
    simd.survey(&field.free, None, field.status.heads, ALL)
}

const UNREACHED: u16 = u16::MAX;

/// From one `side`'s head, by spot.
fn distances<S: Size>(field: &Field<S>, side: usize) -> Vec<u16> {
    let mut distances = vec![UNREACHED; S::ALL_WALLS.as_ref().len()];
    let mut queue = std::collections::VecDeque::from([(field.status.heads[side], 0)]);
    while let Some((spot, distance)) = queue.pop_front() {
        if distances[usize::from(spot.0)] == UNREACHED {
            distances[usize::from(spot.0)] = distance;
            queue.extend(field.exits(spot).moves().iter().map(|&direction| (spot.step::<S>(direction), distance + 1)));
        }
    }
    distances
}

fn space<S: Size>(field: &Field<S>) -> i32 {
    distances(field, 0).iter().filter(|&&distance| distance != UNREACHED).count() as i32 - 1
}

#[test]
fn flood_and_voronoi_equal_breadth_first_search() {
    fn check<S: Size>(field: &Field<S>) {
        let (one, two, space) = (&distances(field, 0), &distances(field, 1), space(field));
        let lead: i32 = one.iter().zip(two).map(|(one, two)| two.cmp(one) as i32).sum();
        assert_eq!(Queue::default().voronoi(field), lead);
        let shared = one.iter().zip(two).filter(|&(&one, &two)| one != UNREACHED && two != UNREACHED);
        let (separated, ties) = (shared.clone().count() == 0, shared.filter(|(one, two)| one == two).count());
        for simd in Simd::all() {
            assert_eq!(simd.space(&field.free, field.head()), space, "{simd:?}");
            assert_eq!(simd.voronoi(&field.free, field.status.heads), lead, "{simd:?}");
            let found = survey(simd, field);
            assert_eq!((found.separated, found.ties), (separated, ties as i32), "{simd:?}");
            assert_eq!(found, survey(Simd::best(), field), "{simd:?}");
            let [mine, _] = simd.territories(&field.free, field.status.heads);
            let nearer = |spot: &Spot| one[usize::from(spot.0)] < two[usize::from(spot.0)];
            assert!(mine.spots().eq(field.free.spots().filter(nearer)), "{simd:?}");
        }
    }
    positions().for_each(|position| sized!(&position, field => check(field)));
}

#[test]
fn distances_within_the_territories_equal_breadth_first_search() {
    fn check<S: Size>(field: &Field<S>, side: usize) {
        let (own, other) = (distances(field, side), distances(field, 1 - side));
        let is_own = |spot: &Spot| own[usize::from(spot.0)] < other[usize::from(spot.0)];
        let at_front =
            |&spot: &Spot| field.exits(spot).moves().iter().any(|&direction| !is_own(&spot.step::<S>(direction)));
        let moves_to = |spot: Spot| i32::from(own[usize::from(spot.0)]);
        let cells: Vec<i32> = field.free.spots().filter(is_own).map(moves_to).collect();
        let front: Vec<i32> = field.free.spots().filter(is_own).filter(at_front).map(moves_to).collect();
        let expected = Distances {
            front: [front.iter().min(), front.iter().max()].map(|moves| moves.copied().unwrap_or(0)),
            farthest: cells.iter().copied().max().unwrap_or(0),
            near: [cells, front].map(|cells| cells.into_iter().filter(|&moves| moves <= NEAR).count() as i32),
        };
        assert_eq!(survey(Simd::best(), field).territories[side].distances, expected);
    }
    positions().for_each(|position| (0..2).for_each(|side| sized!(&position, field => check(field, side))));
}

#[test]
fn siblings_score_as_they_do_one_by_one() {
    fn check<S: Size>(field: &Field<S>) {
        let heads: Vec<Spot> = field.exits(field.head()).moves().iter().map(|&mv| field.head().step::<S>(mv)).collect();
        let Some(&first) = heads.first() else { return };
        let padded = std::array::from_fn(|index| *heads.get(index).unwrap_or(&first));
        let siblings = Siblings::new::<S>(padded, heads.len(), field.status.heads[1]);
        for simd in Simd::all() {
            let (mut spaces, mut leads) = ([0; 4], [0; 4]);
            let spaced = simd.sibling_spaces(&field.free, &siblings, &mut spaces);
            let raced = simd.sibling_voronois(&field.free, &siblings, &mut leads);
            assert!(spaced > 0 && raced > 0);
            let children = heads.iter().map(|&head| {
                let mut child = field.clone();
                child.advance(Player::One, head);
                (space(&child), Queue::default().voronoi(&child))
            });
            let (true_spaces, true_leads): (Vec<i32>, Vec<i32>) = children.unzip();
            assert_eq!(
                (&spaces[..spaced], &leads[..raced]),
                (&true_spaces[..spaced], &true_leads[..raced]),
                "{simd:?}"
            );
        }
    }
    positions().for_each(|position| sized!(&position, field => check(field)));
}

#[test]
fn no_path_is_longer_than_the_chambers_allow_and_most_reach_the_bound() {
    let mut rng = Rng::seeded(2);
    let tight = (0..1000).filter(|_| {
        let map = noise(&mut rng, 6, 0.3, &[Tile::Wall]);
        let mut state = start(map.clone());
        let bound = sized!(&state, field => Simd::best().path_bound(&field.free, field.head()));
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
    let mine = sized!(&position, field => survey(Simd::best(), field)).territories[0];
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
    let fill = sized!(&position, field => survey(Simd::best(), field)).territories[0].fill;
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
    let territories = sized!(&position, field => survey(Simd::best(), field)).territories;
    assert_eq!(territories.map(|territory| territory.fill.refuge), [6, 0]);
}
