use super::model::{About, AboutValue};
use super::*;
use crate::Rng;
use crate::engine::learn::{Activations, Network};
use crate::engine::search::Position;
use crate::games::lightcycle::lightbike::Lightbike;
use crate::games::lightcycle::map::{Cell, Map, Tile};
use crate::games::lightcycle::samples::{drawn, exactly, noise, start};
use crate::games::lightcycle::state::{AnyGridState, sized};
use crate::games::lightcycle::tron::Tron;

const CLUTTER: [Tile; 4] = [Tile::Wall, Tile::Barrier, Tile::Speed, Tile::Bomb];

fn evaluator(settings: Params) -> Evaluator {
    let settings = settings.checked(&params(&Registry::EMPTY)).unwrap();
    Evaluator::new::<Tron>(&settings, &Registry::EMPTY, &mut |name| Model::decode(&model::read(&settings, name)?.1))
        .unwrap()
}

fn eval(name: &str) -> Params {
    Params::default().with("eval", name)
}

fn score(settings: Params, state: &AnyGridState) -> Score {
    sized!(state, grid => evaluator(settings).score(grid, Player::One))
}

fn shaken(mut network: Network, rng: &mut Rng) -> Network {
    network.parameters_mut().for_each(|parameter| *parameter = 0.2 * rng.normal() as f32);
    network
}

#[test]
fn each_evaluation_counts_what_it_names() {
    let state = drawn(&[
        "#########", //
        "#1  #   #",
        "#   #2# #",
        "#########",
    ]);
    let cells = |name| score(eval(name), &state) / CELL;
    let names = ["space", "space_diff", "voronoi", "manhattan", "longest_path", "chambers", "edges"];
    assert_eq!(names.map(cells), [5, 1, 1, -1, 1, 1, 2]);
    assert_eq!(score(eval("space_ratio"), &state), UNIT / 18);
    assert_eq!(score(eval("weighted").with("w_voronoi", 0.5).with("w_edges", 2), &state), 9 * CELL / 2);
}

#[test]
fn powerups_count_for_whoever_holds_or_reaches_them_first() {
    let mut state = drawn(&["*!1   2^"]);
    state.status_mut().armor[Player::Two] = true;
    assert_eq!(score(eval("powerups").with("armor_value", 3).with("item_value", 10), &state), 7 * CELL);
}

#[test]
fn blend_mixes_voronoi_in_cells_or_over_the_free_cells_with_the_models_value() {
    let state = drawn(&["1      ", "     2 ", "       "]);
    let blend = |alpha: f64, scale| {
        score(eval("blend").with("alpha", alpha).with("scale", scale).with("model", "tron"), &state)
    };
    let (lead, value) =
        (f64::from(score(eval("voronoi"), &state) / CELL), f64::from(blend(1.0, "unit")) / f64::from(UNIT));
    assert!(lead != 0.0 && value != 0.0 && value.abs() <= 1.0);
    assert!((f64::from(blend(0.25, "cells")) - (0.75 * lead + 0.25 * value) * f64::from(CELL)).abs() < 2.0);
    assert!((f64::from(blend(0.25, "unit")) - (0.75 * lead / 21.0 + 0.25 * value) * f64::from(UNIT)).abs() < 2.0);
}

#[test]
fn evaluations_are_the_same_under_rotation_and_reflection() {
    let mut rng = Rng::seeded(4);
    let turned = |map: &Map| {
        let image = |cell: Cell| Cell::new(cell.col.into(), map.height() - 1 - usize::from(cell.row));
        let mut tiles = vec![Tile::Empty; map.width() * map.height()];
        map.cells().for_each(|cell| tiles[image(cell).index(map.height())] = map.tile(cell));
        Map::new(map.height(), tiles, map.starts().map(image))
    };
    let flipped = |map: &Map| exactly(&map.rows().iter().rev().map(String::as_str).collect::<Vec<_>>());
    let mut evaluators = Term::NAMES.map(|(name, _)| (name, evaluator(eval(name))));
    for largest in [9, 16, 20, 40].repeat(30) {
        let map = noise(&mut rng, largest, 0.3, &CLUTTER);
        let states = [turned(&map), flipped(&map), map.clone()].map(start);
        for (name, evaluator) in &mut evaluators {
            let scores = states.each_ref().map(|state| sized!(state, grid => evaluator.score(grid, Player::Two)));
            assert_eq!(scores, [scores[2]; 3], "{name} on {map:?}");
        }
    }
}

#[test]
fn children_scored_together_score_as_they_do_alone_on_every_instruction_set() {
    fn check<S: Size, G: GridGame>(grid: &GridState<S>, evaluator: &mut Evaluator, player: Player) -> usize {
        let mut position = SearchPosition::<S, G>::new(grid);
        if G::SIMULTANEOUS {
            position.make(position.moves()[0]);
        }
        let (moves, mut scores) = (position.moves(), [0; 4]);
        let count = evaluator.score_children(&position, &moves, player, &mut scores);
        for (&direction, &together) in moves.iter().zip(&scores[..count]) {
            let undo = position.make(direction);
            assert_eq!((position.result(), evaluator.score(&position.grid, player)), (None, together));
            position.unmake(undo);
        }
        count
    }
    let mut evaluators = ["space", "voronoi"].map(|name| evaluator(eval(name)));
    for simd in Simd::tested() {
        evaluators.iter_mut().for_each(|evaluator| evaluator.simd = simd);
        for (largest, count) in [(4, 50), (16, 600), (32, 150), (64, 30), (128, 10)] {
            let (mut rng, mut checked) = (Rng::seeded(5), 0);
            for _ in 0..count {
                let share = 0.45 * rng.unit();
                let states =
                    [&CLUTTER[..], &CLUTTER[..2]].map(|clutter| start(noise(&mut rng, largest, share, clutter)));
                for (evaluator, player) in [0, 1, 1, 0].into_iter().zip(Player::BOTH.repeat(2)) {
                    checked += sized!(&states[0], grid => check::<_, Tron>(grid, &mut evaluators[evaluator], player));
                    checked +=
                        sized!(&states[1], grid => check::<_, Lightbike>(grid, &mut evaluators[evaluator], player));
                }
            }
            assert!(checked > 2 * count, "{checked} at {simd:?} and {largest}");
        }
    }
}

#[test]
fn the_incremental_q_network_equals_the_trained_one_on_every_instruction_set() {
    let levels = Simd::tested();
    let mut rng = Rng::seeded(6);
    for (board, joint) in [(vec![32], vec![16]), (vec![20, 5], vec![35]), (vec![3], vec![])] {
        let about = q::About { width: 18, height: 5 };
        let branches = [[vec![90], board].concat(), vec![4, 7], vec![4, 3]];
        let network = shaken(Network::new(98, &branches, &joint, &mut rng), &mut rng);
        let mut model = Model::new(&network, About::Q(about)).unwrap();
        for _ in 0..40 {
            // Walls at the sides move the state within the map, and change its size.
            let margin = rng.below(3);
            let tile = |index: usize| if index % 18 < margin || rng.chance(0.3) { Tile::Wall } else { Tile::Empty };
            let state = start(Map::new(18, (0..90).map(tile).collect(), [Cell::new(1, 4), Cell::new(3, 9)]));
            let input = sized!(&state, grid => q::state_input(grid, Player::One));
            let value = |&action: &Direction| {
                network.forward(&[&input[..], &q::action_input(action)].concat(), &mut Activations::default())
            };
            let expected = state.exits().moves().iter().map(value).reduce(f32::max).unwrap_or(q::LOST);
            let found: Vec<f32> =
                levels.iter().map(|&simd| sized!(&state, grid => model.value(simd, grid, Player::One))).collect();
            assert!(
                found.iter().all(|&value| value == found[0] && (value - expected).abs() < 1e-3),
                "{found:?}, {expected}"
            );
        }
    }
}

#[test]
fn the_packed_value_network_equals_the_trained_one_on_every_instruction_set() {
    let (mut rng, levels) = (Rng::seeded(7), Simd::tested());
    for hidden in [&[][..], &[5], &[40], &[32, 16], &[7, 35]] {
        let network = shaken(Network::new(features::NAMES.len(), &[], hidden, &mut rng), &mut rng);
        let about =
            AboutValue { features: features::NAMES.map(String::from).into(), chambers: true, turns: true, tanh: true };
        let learned = Learned::new(&network, about).unwrap();
        let features = features::NAMES.map(|_| rng.normal() as f32);
        let found: Vec<f32> = levels.iter().map(|&simd| learned.apply(simd, &features)).collect();
        let expected = network.forward(&features, &mut Activations::default());
        assert!(
            found.iter().all(|&value| value == found[0] && (value - expected).abs() < 1e-4),
            "{found:?}, {expected}"
        );
    }
}
