use super::*;
use crate::engine::{Budget, Meter};
use crate::games::lightcycle::board::Size;
use crate::games::lightcycle::game::GridGame;
use crate::games::lightcycle::map::Tile;
use crate::games::lightcycle::samples::{drawn, noise, start};
use crate::games::lightcycle::state::GridState;
use crate::reference_data;

impl crate::games::conformance::signature::Pinned for Tron {
    const PINNED: (u32, &str) = (2, "e9a4eb35b54e8086");
    const NODES: u64 = 100;

    /// The solver's weights, and what it proves with them at what cost.
    fn more() -> String {
        let (mut prover, mut rng) = (Tron::prover().unwrap(), Rng::seeded(1));
        let clutter = [&[Tile::Wall; 12][..], &Tile::POWERUPS].concat();
        let proofs = [&clutter[..1], &clutter[..1], &clutter].repeat(40).into_iter().map(|clutter| {
            let mut meter = Meter::new(Budget::Nodes(2000));
            let proof = prover.prove(&start(noise(&mut rng, 11, 0.15, clutter)), u64::MAX, &mut meter);
            format!("{proof:?} {}", meter.nodes())
        });
        proofs.collect::<String>() + include_str!("solver/weights.json").trim_end()
    }
}

/// The end position, and the mover of each ply.
fn replayed(mut state: AnyGridState, mut moves: &str) -> Result<(AnyGridState, String)> {
    let mut movers = String::new();
    while !moves.is_empty() {
        movers += &Tron::to_move(&state).number().to_string();
        moves = Tron::replay(&mut state, moves)?;
    }
    Ok((state, movers))
}

fn perft<S: Size>(grid: &mut GridState<S>, depth: u32) -> u64 {
    let moves = Tron::moves(grid);
    let paths = moves.iter().map(|&direction| {
        let undo = Tron::make(grid, direction);
        let paths = if depth > 1 { perft(grid, depth - 1) } else { 1 };
        Tron::unmake(grid, undo);
        paths
    });
    paths.sum()
}

fn paths(map: &str, depth: u32) -> u64 {
    sized!(&mut start(Map::read(&map::named(map).unwrap()).unwrap()), grid => perft(grid, depth))
}

#[test]
fn path_counts_on_the_standard_maps() {
    let counts = ["small_room", "empty_room", "center_block", "diagonal_blocks"].map(|map| paths(map, 12));
    assert_eq!(counts, [5812, 21316, 41614, 60442]);
}

#[test]
fn speed_gives_five_moves_in_a_row_after_one_reply() {
    let state = drawn(&["1^       ", "#########", "2        "]);
    assert_eq!(replayed(state, "RRRRRRRRR").unwrap().1, "121111121");
}

#[test]
fn armor_passes_one_barrier_and_no_wall() {
    let rows = ["1@xx ", "#####", "2    "];
    let result = |moves| Tron::result(&replayed(drawn(&rows), moves).unwrap().0);
    assert_eq!(result("RRR"), None);
    assert_eq!(result("RRRRR"), Some(GameResult::Win(Player::Two)));
    assert_eq!(result("RRD"), Some(GameResult::Win(Player::Two)));
}

#[test]
fn a_bomb_clears_barriers_within_four_cells_and_no_wall() {
    let (end, _) = replayed(drawn(&["1!x#xxx2"]), "R").unwrap();
    assert_eq!(end.rows(), [" 1 #  x2"]);
}

#[test]
fn a_trap_must_list_barriers_on_the_ring_around_the_opponent() {
    let rows = ["1*   ", "#   #", "##2##"];
    assert_eq!(replayed(drawn(&rows), "R[0:2;0:3;0:4]").unwrap().0.rows()[0], "x1xxx");
    for moves in ["R", "R[]", "R[0:2;0:3]", "R[0:2;0:2;0:3]", "R[0:2;0:3;1:1]", "R[0:2;0:3;0:4", "D[]", "Q"] {
        assert!(replayed(drawn(&rows), moves).is_err(), "{moves}");
    }
}

#[test]
fn unmaking_any_move_restores_the_position() {
    fn wander<S: Size>(grid: &mut GridState<S>, rng: &mut Rng) {
        let picture = |grid: &GridState<S>| {
            let tiles: Vec<_> = (0..S::SIDE * S::SIDE)
                .map(|bit| grid.tile(crate::games::lightcycle::board::Board::<S>::cell_at(bit)))
                .collect();
            assert_eq!(tiles.iter().filter(|tile| tile.is_open()).count(), grid.free.indices().count());
            (tiles, grid.status, grid.hash())
        };
        let before = picture(grid);
        for direction in Direction::ALL {
            let undo = Tron::make_sampled(grid, direction, rng);
            assert_ne!(picture(grid), before);
            Tron::unmake(grid, undo);
            assert_eq!(picture(grid), before);
        }
        if let Some(&direction) = rng.pick(&Tron::moves(grid)) {
            Tron::make_sampled(grid, direction, rng);
            wander(grid, rng);
        }
    }
    let clutter = [&Tile::POWERUPS[..], &[Tile::Wall, Tile::Barrier]].concat();
    let mut rng = Rng::seeded(3);
    for _ in 0..150 {
        sized!(&mut start(noise(&mut rng, 17, 0.4, &clutter)), grid => wander(grid, &mut rng));
    }
}

#[test]
#[ignore = "needs the reference data"]
fn the_courses_games_replay_to_their_recorded_ends() {
    let games = reference_data::text("tron/course_games.jsonl");
    assert_eq!(games.lines().count(), 600);
    for line in games.lines() {
        let game: serde_json::Value = serde_json::from_str(line).unwrap();
        let rows: Vec<&str> = game["start"].as_array().unwrap().iter().map(|row| row.as_str().unwrap()).collect();
        let mut state = drawn(&rows);
        state.status_mut().to_move = Player::BOTH[usize::from(game["first"] == 2)];
        let (end, movers) = replayed(state, game["moves"].as_str().unwrap()).unwrap();
        let mut end = Tron::json(&end);
        // The records leave it out; `movers` shows its effect.
        end.as_object_mut().unwrap().remove("speed");
        assert_eq!((&end, &json!(movers)), (&game["end"], &game["movers"]), "{line}");
    }
}

#[test]
#[ignore = "needs the reference data"]
fn path_counts_match_the_courses_engine() {
    for (map, depth, expected) in reference_data::rows::<(String, u32, u64)>("tron/perft.csv") {
        assert_eq!(paths(&map, depth), expected, "{map} at {depth}");
    }
}
