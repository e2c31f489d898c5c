use std::collections::HashMap;

use super::*;
use crate::engine::{Budget, Game, Meter, Player};
use crate::games::lightcycle::board::Size;
use crate::games::lightcycle::game::GridGame;
use crate::games::lightcycle::map::{Cell, Map, Tile};
use crate::games::lightcycle::samples::{drawn, longest_path, noise, start};
use crate::games::lightcycle::state::{GridState, sized};
use crate::games::lightcycle::tron::Tron;
use crate::games::lightcycle::tron::rules::{TRAP_BARRIERS, trap_sites};
use crate::reference_data;
use crate::{CancelToken, Rng};

const OBSTACLES: [Tile; 2] = [Tile::Wall, Tile::Barrier];

fn within(solver: &mut Solver, state: &AnyGridState, budget: Budget) -> Solution {
    solver.solve(state, Goal::EveryMove, &mut Effort::Metered(&mut Meter::new(budget))).unwrap()
}

fn solved(state: &AnyGridState) -> Solution {
    within(&mut Solver::new(16), state, Budget::UNLIMITED)
}

fn winning(solution: Solution) -> String {
    solution.moves_with(Prospect::Win).map(Direction::letter).collect()
}

/// Plain minimax on the game's own rules: whether each player wins whatever chance does.
#[derive(Default)]
struct BruteForce(HashMap<(Vec<u8>, [u16; 7]), bool>);

impl BruteForce {
    fn wins<S: Size>(&mut self, grid: &GridState<S>, player: Player) -> bool {
        let status = grid.status;
        if let Some(result) = status.result {
            return result == GameResult::Win(player);
        }
        let cells = (0..grid.layout.height).flat_map(|row| (0..grid.layout.width).map(move |col| Cell::new(row, col)));
        let [one, two] = [0, 1].map(|at| [status.speed[at].into(), status.armor[at].into()]);
        let rest = [one[0], one[1], two[0], two[1], status.to_move as u16, player as u16, status.heads[0].0];
        let key = (cells.map(|cell| grid.glyph(cell) as u8).collect(), rest);
        if let Some(&known) = self.0.get(&key) {
            return known;
        }
        let mut results = Direction::ALL.into_iter().map(|direction| self.wins_after(grid, direction, player));
        let wins = if status.to_move == player { results.any(|wins| wins) } else { results.all(|wins| wins) };
        self.0.insert(key, wins);
        wins
    }

    fn wins_after<S: Size>(&mut self, grid: &GridState<S>, direction: Direction, player: Player) -> bool {
        let (mut next, victim) = (grid.clone(), grid.status.heads[grid.status.to_move.other()]);
        if Tron::make(&mut next, direction).trap_barriers().is_none() {
            return self.wins(&next, player);
        }
        let sites = trap_sites(&next, victim);
        let count = sites.len().min(TRAP_BARRIERS) as u32;
        (0..1_u32 << sites.len()).filter(|chosen| chosen.count_ones() == count).all(|chosen| {
            let mut next = next.clone();
            (0..sites.len())
                .filter(|site| chosen >> site & 1 != 0)
                .for_each(|site| next.set(sites[site], Tile::Barrier));
            self.wins(&next, player)
        })
    }

    fn solve(state: &AnyGridState) -> Solution {
        let (mut brute, mover) = (Self::default(), state.status().to_move);
        let moves = Direction::ALL.map(|direction| {
            match [mover, mover.other()].map(|player| sized!(state, grid => brute.wins_after(grid, direction, player)))
            {
                [true, _] => Prospect::Win,
                [_, true] => Prospect::Loss,
                _ => Prospect::Chance,
            }
        });
        let best = [Prospect::Win, Prospect::Chance].into_iter().find(|prospect| moves.contains(prospect));
        Solution { result: best.unwrap_or(Prospect::Loss), moves, cost: 0.0 }
    }
}

/// Compares `count` positions from `draw` with brute force, all on one solver with a crowded table,
/// and returns how many were won, lost and left to chance.
fn check(count: usize, mut draw: impl FnMut(&mut Rng) -> AnyGridState) -> [usize; 3] {
    let scale = std::env::var("LAB_SOLVER_TEST_SCALE").map_or(1, |scale| scale.parse().unwrap());
    let (mut rng, mut solver, mut counts) = (Rng::seeded(count as u64), Solver::new(1), [0; 3]);
    for _ in 0..count * scale {
        let mut state = draw(&mut rng);
        state.status_mut().to_move = Player::BOTH[rng.below(2)];
        let expected = BruteForce::solve(&state);
        let found = within(&mut solver, &state, Budget::UNLIMITED);
        assert_eq!(found, expected, "{:#?} {:?}", state.rows(), state.status());
        counts[expected.result as usize] += 1;
    }
    counts
}

/// A random map with between half of `most` and `most` cells that `counted` accepts.
fn map_with(rng: &mut Rng, side: usize, clutter: &[Tile], most: usize, counted: fn(Tile) -> bool) -> Map {
    loop {
        let share = 0.6 * rng.unit();
        let map = noise(rng, side, share, clutter);
        if (most / 2..=most).contains(&map.cells().filter(|&cell| counted(map.tile(cell))).count()) {
            return map;
        }
    }
}

fn rebuilt(map: &Map, mut tile: impl FnMut(Cell) -> Tile) -> Map {
    Map::new(map.width(), map.cells().map(&mut tile).collect(), map.starts())
}

fn with_powerups(rng: &mut Rng, side: usize, most: usize, kinds: &[Tile]) -> AnyGridState {
    let map = map_with(rng, side, &OBSTACLES, most, |tile| tile != Tile::Wall);
    let mut powerup = |tile| if rng.chance(0.15) { *rng.pick(kinds).unwrap() } else { tile };
    let mut state =
        start(rebuilt(&map, |cell| if map.tile(cell).is_open() { powerup(Tile::Empty) } else { map.tile(cell) }));
    state.status_mut().armor = [(); 2].map(|()| rng.chance(0.2));
    state.status_mut().speed = [(); 2].map(|()| if rng.chance(0.2) { rng.between(1, 4) as u8 } else { 0 });
    state
}

#[test]
fn it_equals_brute_force_without_powerups() {
    let [wins, losses, _] = check(400, |rng| start(map_with(rng, 7, &OBSTACLES, 28, Tile::is_open)));
    assert!(wins > 100 && losses > 100);
}

#[test]
fn it_equals_brute_force_on_symmetric_boards() {
    let [wins, losses, _] = check(300, |rng| {
        loop {
            let map = map_with(rng, 6, &OBSTACLES, 25, Tile::is_open);
            let (symmetry, width, height) =
                (*rng.pick(&crate::games::lightcycle::map::Symmetry::SWAPS).unwrap(), map.width(), map.height());
            if symmetry.fits(width, height) {
                let image = |cell| symmetry.image(cell, width, height);
                let tiles = map
                    .cells()
                    .map(|cell| if image(cell).index(width) < cell.index(width) { image(cell) } else { cell });
                let [one, two] = map.starts();
                let two = if image(one) == one { two } else { image(one) };
                return start(Map::new(width, tiles.map(|cell| map.tile(cell)).collect(), [one, two]));
            }
        }
    });
    assert!(wins > 30 && losses > 100);
}

#[test]
fn it_equals_brute_force_with_armor_speed_and_bombs() {
    let [wins, losses, chance] = check(500, |rng| with_powerups(rng, 7, 15, &Tile::POWERUPS[1..]));
    assert!(wins > 100 && losses > 100 && chance == 0);
}

#[test]
fn with_traps_it_claims_only_what_holds_for_every_outcome() {
    let kinds = [&Tile::POWERUPS[..], &[Tile::Trap; 3]].concat();
    let [wins, losses, chance] = check(600, |rng| with_powerups(rng, 6, 16, &kinds));
    assert!(wins > 100 && losses > 100 && chance > 5, "{wins} {losses} {chance}");
}

/// Long strips take the wider geometries, and outrun a bomb's blast.
#[test]
fn it_equals_brute_force_on_boards_that_fit_no_small_rectangle() {
    let [wins, losses, _] = check(200, |rng| {
        let (long, upright) = (rng.between(12, 20), rng.chance(0.5));
        let (width, height) = if upright { (2, long) } else { (long, 2) };
        let clutter = [Tile::Wall, Tile::Wall, Tile::Wall, Tile::Barrier, *rng.pick(&Tile::POWERUPS).unwrap()];
        let tile = |_| if rng.chance(0.2) { *rng.pick(&clutter).unwrap() } else { Tile::Empty };
        let tiles = (0..width * height).map(tile).collect();
        let starts = [rng.below(long), long + rng.below(long)].map(|index| Cell::new(index / width, index % width));
        start(Map::new(width, tiles, starts))
    });
    assert!(wins > 50 && losses > 50);
}

#[test]
fn no_path_is_longer_than_the_bounds_and_the_longest_is_found() {
    let (mut rng, geometry, table) = (Rng::seeded(3), Small::new(), table::Table::new(1 << 20));
    for _ in 0..500 {
        let mut state = start(map_with(&mut rng, 8, &OBSTACLES, 32, Tile::is_open));
        let position = Extract::new(&state).position(&geometry, (0, 0));
        let head = position.cycles[0].head;
        let region = paths::Region { cells: geometry::Geometry::reach(&geometry, position.open, head), head };
        let mut paths = paths::Paths { geometry: &geometry, table: &table, meter: &mut Meter::new(Budget::UNLIMITED) };
        let longest = longest_path(&mut state);
        assert!(paths.bound(region).min(chambers::quick_bound(&geometry, region.cells, head)) >= longest);
        assert_eq!([longest, longest + 1].map(|moves| paths.has_path(region, moves)), [Some(true), Some(false)]);
    }
}

fn room(side: usize, one: Cell, two: Cell) -> AnyGridState {
    start(Map::new(side, vec![Tile::Empty; side * side], [one, two]))
}

#[test]
fn threads_and_interrupted_searches_agree_with_one_whole_search() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap();
    let mut rng = Rng::seeded(4);
    for _ in 0..25 {
        let state = start(map_with(&mut rng, 9, &OBSTACLES, 70, Tile::is_open));
        let (whole, mut solver) = (solved(&state), Solver::new(1));
        let in_parallel = || {
            Solver::new(1).solve(&state, Goal::EveryMove, &mut Effort::Parallel { deadline: None, progress: &|_| {} })
        };
        assert_eq!(pool.install(in_parallel).unwrap(), whole);
        for nodes in [0, 1, 10, 100, 1000, 10_000] {
            let part = within(&mut solver, &state, Budget::Nodes(nodes));
            let agrees = |part, whole| part == whole || part == Prospect::Unknown;
            assert!(agrees(part.result, whole.result) && (0..4).all(|at| agrees(part.moves[at], whole.moves[at])));
        }
    }
}

#[test]
fn a_hard_position_is_unknown_at_a_budget_a_deadline_or_a_cancellation() {
    let state = room(16, Cell::new(0, 0), Cell::new(15, 14));
    assert_eq!(within(&mut Solver::new(16), &state, Budget::Nodes(1000)).result, Prospect::Unknown);
    let in_parallel = |deadline, progress: &(dyn Fn(u64) + Sync)| {
        Solver::new(16).solve(&state, Goal::OneWin, &mut Effort::Parallel { deadline, progress }).unwrap().result
    };
    let soon = std::time::Instant::now() + std::time::Duration::from_millis(20);
    assert_eq!(in_parallel(Some(soon), &|_| {}), Prospect::Unknown);
    let token = CancelToken::current();
    assert_eq!(in_parallel(None, &|_| token.cancel()), Prospect::Unknown);
}

#[test]
fn the_limit_is_on_the_cells_in_play_not_on_the_board() {
    let error = Solver::new(1).solve(
        &room(17, Cell::new(0, 0), Cell::new(5, 5)),
        Goal::OneWin,
        &mut Effort::Metered(&mut Meter::new(Budget::UNLIMITED)),
    );
    assert!(error.unwrap_err().message.contains("289 cells are in play"));

    // A corridor along two sides of the largest map, beside a sealed room.
    let tile = |cell: Cell| if cell.row.min(cell.col) == 1 { Tile::Wall } else { Tile::Empty };
    let blank = Map::new(128, vec![Tile::Empty; 128 * 128], [Cell::new(0, 3), Cell::new(120, 0)]);
    assert_eq!(winning(solved(&start(rebuilt(&blank, tile)))), "R");
}

#[test]
fn a_finished_game_is_won_by_the_survivor() {
    let mut state = drawn(&["1 2"]);
    Tron::replay(&mut state, "U").unwrap();
    assert_eq!(solved(&state), Solution { result: Prospect::Win, moves: [Prospect::Loss; 4], cost: 0.0 });
}

#[test]
#[ignore = "needs LAB_REFERENCE_DIR"]
fn the_reference_positions_get_exactly_their_winning_moves() {
    let text = reference_data::text("tron/solved.jsonl");
    for line in text.lines().map(|line| line.parse::<serde_json::Value>().unwrap()) {
        let rows: Vec<&str> = line["board"].as_array().unwrap().iter().map(|row| row.as_str().unwrap()).collect();
        let mut state = drawn(&rows);
        state.status_mut().to_move = Player::BOTH[usize::from(line["to_move"] == 2)];
        assert_eq!(winning(within(&mut Solver::new(256), &state, Budget::UNLIMITED)), line["winning"], "{rows:#?}");
    }
    assert_eq!(text.lines().count(), 350);
}
