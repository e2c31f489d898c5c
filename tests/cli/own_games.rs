//! Games of the user's, in Python files.

use crate::outside::PYTHON;
use crate::sandbox::{Row, Sandbox};

const TIC_TAC_TOE: &str = include_str!("../games/tic_tac_toe.py");
const ISOLATION: &str = include_str!("../../examples/games/isolation.py");

fn run(lab: &Sandbox, game: &str, spec: &str) -> Vec<Row> {
    lab.write("mine.py", game).write("a.toml", format!("game = 'mine.py'\n{spec}")).lab("run a.toml --out out").ok();
    lab.rows("out/summary.csv").into_iter().filter(|row| row["map"] == "all").collect()
}

fn figure(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

#[test]
fn alphabeta_never_loses_at_tic_tac_toe_and_draws_with_itself() {
    let spec = "players = 'alphabeta'\nopponents = ['random', 'mcts', 'alphabeta']\ngames = 6\nbudget.nodes = 200000\n\
                bots.mcts.budget.nodes = 100\nbots.alphabeta.ordering = true";
    let rows = run(&Sandbox::new(), TIC_TAC_TOE, spec);
    assert!(rows.iter().all(|row| row["losses"] == "0") && figure(&rows[0], "wins") > 2.0 && rows[2]["draws"] == "6");
}

#[test]
fn tron_as_a_file_has_the_first_mover_rate_and_the_length_of_the_built_in_game() {
    let (lab, spec) = (Sandbox::new(), "players = 'random'\nopponents = 'random'\ngames = 1500\n");
    run(&lab, include_str!("../games/tron.py"), &format!("{spec}rules = {{ size = 7, starts = [[1, 1], [5, 5]] }}"));
    lab.write("room.txt", "#######\n#1    #\n#     #\n#     #\n#     #\n#    2#\n#######\n");
    lab.write("b.toml", format!("{spec}maps = 'room.txt'\nstarts = 'map'")).lab("run b.toml --out built_in").ok();
    // The built-in game counts the move that crashes.
    let first_wins = |game: &Row| f64::from((game["seat"] == "1") == (game["score"] == "1"));
    for (measure, crash) in [(&first_wins as &dyn Fn(&Row) -> f64, 0.0), (&|game: &Row| figure(game, "plies"), 1.0)] {
        let [own, built_in] = ["out", "built_in"].map(|folder| {
            let values: Vec<f64> = lab.rows(&format!("{folder}/games.csv")).iter().map(measure).collect();
            let mean = values.iter().sum::<f64>() / 1500.0;
            (mean, values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / 1500.0 / 1500.0)
        });
        assert!((own.0 + crash - built_in.0).abs() < 2.6 * (own.1 + built_in.1).sqrt(), "{own:?} {built_in:?}");
    }
}

#[test]
fn searches_play_well_with_chance_and_moves_in_a_row_and_see_no_real_outcome() {
    let spec = "players = ['mcts', 'expectimax']\nopponents = 'random'\ngames = 60\nbudget.nodes = 400";
    for row in run(&Sandbox::new(), include_str!("../games/pig.py"), spec) {
        assert!(figure(&row, "ci_low") > 0.5 && figure(&row, "win_rate") < 0.97, "{row:?}");
    }
}

#[test]
fn games_repeat_for_any_threads_and_shards_are_keyed_by_the_files_and_replay_without_them() {
    let (lab, game) = (Sandbox::new(), format!("{ISOLATION}\nimport helper\n"));
    let spec = "players = 'mcts'\nopponents = 'alphabeta'\ngames = 8\nbudget.nodes = 60\nconfirm = false\nsweep.rules.size = [4, 5]";
    run(lab.write("helper.py", "open('data.txt').read()").write("data.txt", "1"), &game, spec);
    (0..2).for_each(|shard| drop(lab.lab(&format!("run a.toml --threads 1 --shard {shard}/2 --out parts")).ok()));
    lab.lab("merge parts --out parts").ok();
    assert_eq!(lab.read("parts/games.csv"), lab.read("out/games.csv"));
    assert!(lab.rows("out/games.csv")[0]["moves"].starts_with('(') && !lab.read("out/games.csv").contains('\x1f'));

    lab.lab("run a.toml --out out").ok().tells("16 of 16 games are in the journal");
    for (file, text) in [("data.txt", "2"), ("helper.py", "")] {
        assert!(!lab.write(file, text).lab("run a.toml --out out").ok().stderr.contains("in the journal"), "{file}");
    }
    let (page, replay) = (lab.read("out/report.html"), lab.lab("replay out --game 3").ok().prints(" wins.").stdout);
    std::fs::remove_file(lab.path("mine.py")).unwrap();
    lab.lab("report out").ok();
    assert!(lab.read("out/report.html") == page && lab.lab("replay out --game 3").ok().stdout == replay);
    lab.lab("play out --game 3 --ply 2 --bots random random").refuses("keeps only the pictures");
}

#[test]
fn a_broken_game_is_told_before_any_game_and_is_no_bots_fault() {
    let step = "    def transition(self, state, action):\n";
    let cases = [
        (
            TIC_TAC_TOE.replace(step, &format!("{step}        assert state.count('.') > 6, 'too full'\n")),
            "AssertionError: too full",
        ),
        (TIC_TAC_TOE.replace(step, &format!("{step}        return state\n")), "has not ended after 10000 moves"),
        (
            TIC_TAC_TOE.replace(
                step,
                &format!(
                    "{step}        action = __import__('secrets').choice(list(self.get_available_actions(state)))\n"
                ),
            ),
            "does not repeat under one seed",
        ),
        (TIC_TAC_TOE.replace(step, &format!("{step}        __import__('os')._exit(3)\n")), "its process ended"),
        (TIC_TAC_TOE.replace("state.winner() is not None or \".\" not in state", "False"), "has no move"),
        (TIC_TAC_TOE.replace("def evaluate_state", "def evaluate"), "has no evaluate_state"),
        (
            include_str!("../games/tron.py").replace("[row[:] for row in state.board]", "state.board"),
            "changes the position",
        ),
        ("def f(:".into(), "SyntaxError"),
    ];
    for (game, cause) in cases {
        let lab = Sandbox::new();
        lab.write("mine.py", game).write("a.toml", "game = 'mine.py'\nplayers = ['random', 'mcts']");
        lab.lab("run a.toml --out out").refuses(cause).tells("the game is at fault");
        assert!(!lab.path("out/journal.lab").exists());
    }
}

#[test]
fn an_error_that_only_a_search_meets_ends_the_run_with_its_traceback() {
    let game = format!("{TIC_TAC_TOE}\n    def heuristic(self, state):\n        return 1 / (state != 'XO.......')\n");
    let lab = Sandbox::new();
    lab.write("mine.py", game)
        .write("a.toml", "game = 'mine.py'\nplayers = ['random', 'minimax']\nbots.minimax.depth = 2");
    lab.lab("run a.toml --out out").refuses("ZeroDivisionError").tells("in heuristic");
}

#[test]
fn a_class_of_python_bots_is_graded_and_ranked_at_a_game_of_the_staffs() {
    let lab = Sandbox::new();
    let greedy = "class StudentBot:\n    def decide(self, asp):\n        state = asp.get_start_state()\n        \
                  sign = 1 - 2 * state.player_to_move()\n        \
                  return max(asp.get_available_actions(state), key=lambda a: sign * asp.heuristic(asp.transition(state, a)))\n";
    lab.write("staff/isolation.py", ISOLATION).write("subs/ann/bots.py", greedy);
    lab.write("subs/bob/bots.py", "class StudentBot:\n    def decide(self, asp):\n        return (9, 9)\n");
    let spec = format!(
        "game = 'isolation.py'\nplayers = 'subs/*/bots.py'\ngames = 60\nbots.'subs/*/bots.py'.interpreter = '{}'\n",
        *PYTHON
    );
    lab.write("staff/rubric.toml", format!("{spec}opponents = 'random'\nexpect = {{ at_least = 0.5, points = 10 }}"));
    lab.lab("grade staff/rubric.toml --out graded").ok();
    let points: Vec<_> = lab.rows("graded/grades.csv").iter().map(|row| figure(row, "points")).collect();
    assert_eq!(points, [10.0, 0.0]);
    lab.write("staff/league.toml", spec).lab("league staff/league.toml --out league").ok().prints("ann");
    lab.lab("play --game staff/isolation.py --bots subs/ann/bots.py random").ok().prints("The move was (");
}

#[test]
fn a_bots_files_do_not_replace_the_games_and_a_game_that_it_cannot_import_is_not_its_fault() {
    let game =
        TIC_TAC_TOE.replace("class TicTacToe:\n", "from rules import utils\nclass TicTacToe:\n    __slots__ = ()\n");
    let bot = "import rules\nclass StudentBot:\n    def decide(self, asp):\n        \
               return rules.pick(asp.get_available_actions(asp.get_start_state()))\n";
    let lab = Sandbox::new();
    lab.write("staff/game.py", &game)
        .write("staff/rules/utils.py", "open('data.txt').read()")
        .write("staff/rules/__init__.py", "")
        .write("staff/data.txt", "");
    lab.write("ann/bots.py", bot).write("ann/rules.py", "pick = min").write("ann/game.py", "1 / 0");
    let spec = format!(
        "game = 'staff/game.py'\nplayers = 'a*/bots.py'\nopponents = 'random'\ngames = 4\nbots.'a*/bots.py'.interpreter = '{}'",
        *PYTHON
    );
    for sandbox in [false, true] {
        lab.write("a.toml", &spec).lab(&format!("run a.toml --out {sandbox} --set sandbox={sandbox}")).ok();
        assert!(lab.rows(&format!("{sandbox}/faults.csv")).is_empty());
    }
    lab.write("staff/game.py", format!("import sys\nassert 'lab_game' in sys.modules, 'not here'\n{game}"));
    lab.lab("run a.toml --out out").exits(1).tells("the game is at fault").tells("not here");
}

#[test]
fn whoever_moves_first_has_the_first_seat_and_any_keyword_may_be_a_rule() {
    let game = "class State(int):\n    def player_to_move(self): return 1\nclass Game:\n    def __init__(self, **rules): self.seed = rules['seed']\n    \
                def get_start_state(self): return State(0)\n    def get_available_actions(self, state): return [1]\n    \
                def transition(self, state, action): return State(1)\n    def is_terminal_state(self, state): return state == 1\n    \
                def evaluate_state(self, state): return {0: 0, 1: 1}\n";
    let rows = run(&Sandbox::new(), game, "players = 'random'\nopponents = 'mcts'\ngames = 4\nrules.seed = 3");
    assert_eq!([&rows[0]["first_win_rate"], &rows[0]["second_win_rate"]], ["1", "0"]);
}

#[test]
#[ignore = "needs the Python package open_spiel"]
fn mcts_rises_with_its_budget_at_two_games_of_open_spiel() {
    for name in ["breakthrough(rows=6,columns=6)", "othello"] {
        let (lab, game) = (Sandbox::new(), include_str!("../../examples/games/open_spiel_game.py"));
        let spec = format!(
            "players = 'mcts'\nopponents = 'rival'\ngames = 12\nconfirm = false\nrules.name = '{name}'\n\
                            bots.rival = {{ kind = 'mcts', budget.nodes = 100 }}\nsweep.mcts.budget.nodes = [1, 1500]"
        );
        let rows = run(&lab, game, &spec);
        assert!(figure(&rows[0], "win_rate") + 0.2 < figure(&rows[1], "win_rate"), "{rows:?}");
    }
}
