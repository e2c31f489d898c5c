use super::*;
use crate::Rng;
use crate::engine::BuiltInGame;
use crate::engine::search::DepthSet;
use crate::engine::{Bot, Budget, Game, GameResult, Player, Turn};
use crate::games::conformance::bots::play;
use crate::games::lightcycle::direction::Direction;
use crate::games::lightcycle::lightbike::Lightbike;
use crate::games::lightcycle::map::Tile;
use crate::games::lightcycle::samples::{drawn, longest_path, noise, start};
use crate::games::lightcycle::state::{AnyGridState, sized};
use crate::games::lightcycle::tron::Tron;

fn bot<G: GridGame>(kind: &str, params: Params) -> Box<dyn Bot<G>> {
    let params = params.checked(&Kind::find(&kinds(&Registry::EMPTY), "bot", kind).unwrap().params).unwrap();
    configure::<G>(kind, &params, &Registry::EMPTY).unwrap().factory.make().unwrap()
}

fn ask<G: GridGame>(bot: &mut dyn Bot<G>, state: &AnyGridState, budget: Budget, seed: u64) -> Direction {
    let mut rng = Rng::seeded(seed);
    bot.begin(state, state.status().to_move, &mut rng);
    bot.choose(state, &mut Turn::new(budget, &mut rng)).unwrap()
}

/// The letters of the moves that a bot makes in a position, over many seeds.
fn choices(kind: &str, rows: &[&str]) -> String {
    let (mut bot, state) = (bot::<Tron>(kind, Params::default()), drawn(rows));
    let made: Vec<Direction> = (0..60).map(|seed| ask(&mut *bot, &state, Budget::Nodes(500), seed)).collect();
    Direction::ALL.into_iter().filter(|direction| made.contains(direction)).map(Direction::letter).collect()
}

#[test]
fn wall_takes_a_target_with_fewer_than_three_safe_neighbours_or_else_any() {
    assert_eq!(choices("wall", &["#####", "     ", "  1  ", "     ", "    2"]), "U");
    assert_eq!(choices("wall", &["     ", "     ", "  1# ", "     ", "    2"]), "UDL");
}

#[test]
fn equal_moves_are_all_played_and_with_no_safe_move_every_bot_goes_up() {
    assert_eq!(choices("ta1", &["     ", "     ", "  1  ", "     ", "    2"]), "UDLR");
    for kind in kinds(&Registry::EMPTY) {
        assert_eq!(choices(kind.name, &["1#2 ", "x#  "]), "U", "{}", kind.name);
    }
}

#[test]
fn alphabeta_with_any_tables_plays_as_minimax_among_powerups_and_at_lightbike() {
    fn check<G: GridGame>(clutter: &[Tile]) {
        let (mut rng, depth) = (Rng::seeded(8), Params::default().with("depth", 7));
        let with_tables = depth.clone().with("table", true).with("ordering", true).with("pvs", true);
        let mut bots = [bot::<G>("minimax", depth.clone()), bot("alphabeta", depth), bot("alphabeta", with_tables)];
        for seed in 0..120 {
            let map = noise(&mut rng, 8, 0.25, clutter);
            let moves = bots.each_mut().map(|bot| ask(&mut **bot, &start(map.clone()), Budget::UNLIMITED, seed));
            assert_eq!(moves, [moves[0]; 3], "{map:?}");
        }
    }
    check::<Tron>(&[&Tile::POWERUPS[..], &[Tile::Wall, Tile::Barrier]].concat());
    check::<Lightbike>(&[Tile::Wall]);
}

#[test]
fn the_endgame_solver_equals_brute_force() {
    let mut rng = Rng::seeded(9);
    for _ in 0..500 {
        let map = noise(&mut rng, 6, 0.25, &[Tile::Wall]);
        let mut state = start(map.clone());
        let solved =
            sized!(&state, grid => PathPlanner::default().improve(grid, &mut Turn::new(Budget::UNLIMITED, &mut rng)));
        assert_eq!(solved, (longest_path(&mut state) as usize, true), "{map:?}");
    }
}

#[test]
fn the_endgame_waits_while_a_bomb_or_armor_can_undo_the_separation() {
    // Alone, the longer way is to the left; the powerup on the right opens far more.
    for row in ["   1!x       #2     ", "   1@x       #2     "] {
        let mut champion = bot::<Tron>("champion", Params::default());
        assert_eq!(ask(&mut *champion, &drawn(&[row]), Budget::DEFAULT, 0), Direction::Right, "{row}");
    }
    assert_eq!(choices("champion", &["   1 x       #2     "]), "L");
}

#[test]
fn with_proofs_a_misled_search_still_finds_the_winning_moves() {
    use crate::games::lightcycle::tron::solver::{Effort, Goal, Prospect, Solver};
    let blunders = |prove: f64| {
        let mut bot = bot::<Tron>("best_first", Params::default().with("eval", "manhattan").with("prove", prove));
        let (mut rng, mut solver) = (Rng::seeded(3), Solver::new(16));
        let is_blunder = |&seed: &u64| {
            let state = start(noise(&mut rng, 7, 0.2, &[Tile::Wall]));
            let effort = &mut Effort::Metered(&mut crate::engine::Meter::new(Budget::UNLIMITED));
            let solution = solver.solve(&state, Goal::EveryMove, effort).unwrap();
            let played = ask(&mut *bot, &state, Budget::Nodes(3000), seed);
            solution.result == Prospect::Win && solution.moves_with(Prospect::Loss).any(|lost| lost == played)
        };
        (0..300).filter(is_blunder).count()
    };
    let (plain, proving) = (blunders(0.0), blunders(0.5));
    assert!(3 * proving < plain, "{proving} blunders with proofs, and {plain} without");
}

#[test]
fn a_wide_board_is_searched_on_voronoi() {
    let moves = |params: Params| {
        let (mut bot, mut rng) = (bot::<Tron>("best_first", params), Rng::seeded(4));
        let chosen = |seed| ask(&mut *bot, &start(noise(&mut rng, 12, 0.1, &[Tile::Wall])), Budget::Nodes(50), seed);
        (0..40).map(chosen).collect::<Vec<_>>()
    };
    let learned = Params::default().with("eval", "learned");
    assert_eq!(moves(learned.clone().with("voronoi_above", 0)), moves(Params::default()));
    assert_eq!(moves(learned.clone().with("voronoi_above", 144)), moves(learned.clone()));
    assert_ne!(moves(learned), moves(Params::default()));
}

#[test]
fn a_second_player_who_can_mirror_always_wins() {
    for (map, kind) in [("center_block", "mirror"), ("diagonal_blocks", "champion")] {
        let prepared = Tron.read_map(&Tron::named_map(map).unwrap()).unwrap();
        for seed in 0..20 {
            let mut bots = [bot::<Tron>("voronoi", Params::default()), bot(kind, Params::default())];
            let played = play(&Tron, &prepared, &mut bots, 1, seed, |_| ());
            assert_eq!(played.result, GameResult::Win(Player::Two), "{kind} on {map}: {}", played.moves);
        }
    }
}

#[test]
fn mirroring_is_no_sure_win_past_a_centre_or_a_powerup() {
    let wins = |rows: &[&str]| sized!(&drawn(rows), grid => mirror::find(grid).map(|mirror| mirror.wins));
    assert_eq!(wins(&["1   2"]), Some(true));
    assert_eq!(wins(&["1    2"]), Some(false));
    assert_eq!(wins(&["1 ^^2"]), Some(false));
    assert_eq!(wins(&["1   2 "]), None);
}

#[test]
fn best_first_sees_what_a_trap_may_do_only_by_sampling_it() {
    // Player 2's corridor is the longest, but the trap is sure to cut it after one move.
    let state = drawn(&["      1*  #2        "]);
    let chosen = |samples| {
        let mut bot = bot::<Tron>("best_first", Params::default().with("samples", samples));
        ask(&mut *bot, &state, Budget::DEFAULT, 0)
    };
    assert_eq!([chosen(0), chosen(3)], [Direction::Left, Direction::Right]);
}

fn in_the_small_room(bots: &mut [Box<dyn Bot<Tron>>; 2], seed: u64, observe: impl FnMut(&AnyGridState)) -> GameResult {
    let prepared = Tron.read_map(&Tron::named_map("small_room").unwrap()).unwrap();
    play(&Tron, &prepared, bots, 3000, seed, observe).result
}

#[test]
fn watching_keeps_the_opponents_true_depth_and_drops_others() {
    let declared = Kind::find(&kinds(&Registry::EMPTY), "bot", "champion").unwrap().params.clone();
    let settings = Params::default().with("outwit", 5).checked(&declared).unwrap();
    let left_by = |kind, params: Params| -> Vec<Vec<u8>> {
        let mut bots = [bot::<Tron>(kind, params), bot("voronoi", Params::default())];
        let left = |seed| {
            let mut is_start = true;
            let (mut outwit, mut left, mut rng) =
                (Outwit::new(&settings, &Evaluator::of(Term::Voronoi)).unwrap(), DepthSet::default(), Rng::seeded(0));
            in_the_small_room(&mut bots, seed, |state| {
                // The first position only starts the watch.
                if std::mem::take(&mut is_start) || state.status().to_move == Player::Two {
                    let mut turn = Turn::new(Budget::DEFAULT, &mut rng);
                    left = sized!(state, grid => outwit.observe::<_, Tron>(grid, &mut turn));
                }
            });
            left.depths().collect()
        };
        (0..30).map(left).collect()
    };
    for depth in [1, 2, 4] {
        let left = left_by("alphabeta", Params::default().with("depth", i64::from(depth)));
        assert!(left.iter().all(|left| left.contains(&depth)) && left.contains(&vec![depth]), "{depth}: {left:?}");
    }
    assert!(left_by("random", Params::default()).iter().filter(|left| left.is_empty()).count() > 20);
}

#[test]
fn outwitting_wins_games_that_sound_play_loses_to_a_shallow_search() {
    let wins = |outwit| {
        let champion = Params::default().with("outwit", outwit).with("eval", "voronoi");
        let mut bots = [bot::<Tron>("alphabeta", Params::default().with("depth", 2)), bot("champion", champion)];
        (0..200).filter(|&seed| in_the_small_room(&mut bots, seed, |_| ()) == GameResult::Win(Player::Two)).count()
    };
    let (sound, exploiting) = (wins(0), wins(5));
    assert!(exploiting > sound + 10, "{exploiting} against {sound}");
}

#[test]
fn in_the_race_a_head_in_a_corridor_gets_ahead_of_one_in_the_open() {
    let leads = |rows: &[&str]| {
        let lead =
            |seed| sized!(&drawn(rows), grid => queue_race::QueueRace::default().lead(grid, grid.status.heads, seed));
        (0..200u64).map(|seed| lead(Rng::seeded(seed).next_u64())).collect::<std::collections::BTreeSet<_>>()
    };
    assert_eq!(leads(&["1   2"]), [1].into());
    assert_eq!(leads(&["  1#2 ", "  ### "]), [2].into());
    // By distance player 1 has three cells. Here it takes one more, or two.
    let rows = ["######   ", "1      2 ", "######   "];
    assert_eq!(leads(&rows), [-5, -3].into());
}

/// Pearson's χ² over its degrees of freedom, between the moves of `kind` and those of the course's binary.
fn misfit_with_the_courses_ta2(kind: &str) -> f64 {
    const TRIES: usize = 400;
    let (mut bot, mut seeds) = (bot::<Tron>(kind, Params::default()), 0..);
    let (mut squares, mut freedom) = (0.0, 0.0);
    for line in crate::reference_data::text("tron/ta2_moves.jsonl").lines() {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let rows: Vec<&str> = case["board"].as_array().unwrap().iter().map(|row| row.as_str().unwrap()).collect();
        let (mut state, mut own) = (drawn(&rows), [0.0; 4]);
        state.status_mut().to_move = Player::BOTH[case["to_move"].as_u64().unwrap() as usize - 1];
        for seed in seeds.by_ref().take(TRIES) {
            own[ask(&mut *bot, &state, Budget::DEFAULT, seed) as usize] += 1.0;
        }
        let real = Direction::ALL.map(|to| case["moves"][to.letter().to_string()].as_f64().unwrap_or(0.0));
        let ratio = real.iter().sum::<f64>() / TRIES as f64;
        for (own, real) in own.into_iter().zip(real).filter(|(own, real)| own + real > 0.0) {
            (squares, freedom) = (squares + (real - ratio * own).powi(2) / (ratio * (own + real)), freedom + 1.0);
        }
        freedom -= 1.0;
    }
    squares / freedom
}

#[test]
#[ignore = "needs the reference data"]
fn ta2_differs_from_the_courses_bot_no_more_than_sampling_explains() {
    let misfits = ["ta2", "voronoi"].map(misfit_with_the_courses_ta2);
    println!("χ² for each degree of freedom, of ta2 and of voronoi: {misfits:.2?}");
    assert!(misfits[0] < 1.25 && misfits[1] > 5.0);
}
