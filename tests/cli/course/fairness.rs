//! A grade depends on the student's bot, and on nothing else.

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{GOOD, GRADES, SEED, WEAK, cells, feedback, submit};
use crate::outside::course_bot;
use crate::sandbox::{Row, Sandbox};

const HANGS: &str = "time.sleep(600)";

fn rubric(rest: &str) -> String {
    format!("seed = {SEED}\ngames = 4\nplayers = 'submissions/*/bots.py'\nmove_timeout = '600s'\n{rest}")
}

/// Grades a Python bot and a built-in one among classmates of random names, order and speed. Returns all that the
/// gradebook says of each of the two.
fn among_classmates(seed: u64) -> [Vec<Row>; 2] {
    let (lab, rng) = (Sandbox::new(), &mut ChaCha8Rng::seed_from_u64(seed));
    let (mut players, has_limit) = (vec!["submissions/mia/bots.py".to_owned(), "wall".into()], seed % 2 == 1);
    submit(&lab, "mia", "return random.choice(safe)");
    for number in 0..seed.min(3) {
        let name = format!("{}{number}", rng.random_range('a'..='z'));
        let speeds = [WEAK, "(", "time.sleep(0.005)\nreturn safe[0]", "raise KeyError"];
        submit(&lab, &name, if has_limit { HANGS } else { speeds.choose(rng).unwrap() });
        players.push(format!("submissions/{name}/bots.py"));
    }
    players.shuffle(rng);
    let spec = format!(
        "seed = {SEED}\ngames = 4\nplayers = {players:?}\nopponents = 'random'\nmove_timeout = '600s'\n\
         maps = ['small_room', {{ generate = 'secret', size = 7, powerups = 0, withheld = true }}]\n\
         expect = [{{ at_least = 0.3, points = 2 }}, {{ at_least = 0.6, on = 'every_map', points = 3 }}]"
    );
    let limit = if has_limit { "--time-limit 2s" } else { "" };
    lab.write("a.toml", spec).lab(&format!("grade a.toml --threads {} {limit}", rng.random_range(1..=2))).ok();
    let rows = [GRADES, "results/a/claims.csv"].map(|file| lab.rows(file)).concat();
    ["mia", "wall"].map(|bot| rows.iter().filter(|row| row["bot"] == bot).cloned().collect())
}

#[test]
fn a_grade_does_not_depend_on_the_names_the_order_or_the_speed_of_classmates() {
    let classes: Vec<_> = std::thread::scope(|scope| {
        let gradings: Vec<_> = (0..6).map(|seed| scope.spawn(move || among_classmates(seed))).collect();
        gradings.into_iter().map(|grading| grading.join().unwrap()).collect()
    });
    let [alone, built_in_alone] = &classes[0];
    assert_eq!((alone.len(), &*alone[0]["status"]), (3, "graded"));
    for (seed, [python, built_in]) in classes.iter().enumerate() {
        // On a busy machine, a share of the time may be too short to start Python.
        let has_no_grade = seed % 2 == 1 && python[0]["status"] == "incomplete" && python[0]["points"].is_empty();
        assert!(python == alone || has_no_grade, "class {seed}: {python:?}");
        assert_eq!(built_in, built_in_alone, "class {seed}");
    }
}

#[test]
fn a_claim_without_its_games_is_incomplete_until_a_later_call_has_played_them() {
    let lab = Sandbox::new();
    submit(&lab, "ann", &format!("if len(state.board) > 7: time.sleep(1); return 'U'\n{GOOD}"));
    let claims = "expect = [{ at_least = 0, on = 'every_map', points = 1 }, { at_least = 0.9, points = 2 }]";
    lab.write("a.toml", rubric(&format!("opponents = 'wall'\nmaps = ['small_room', 'empty_room']\n{claims}")));
    for more in ["", "--decide-after 1ms"] {
        lab.lab(&format!("grade a.toml --set games=2 --time-limit 900ms {more}")).ok().prints("Incomplete");
        assert_eq!(cells(&lab, GRADES, ["points", "status", "borderline"]), [" incomplete 0"]);
        assert_eq!(cells(&lab, "results/a/claims.csv", ["points", "verdict"]), [" incomplete"; 2]);
        let results = feedback(&lab, "ann");
        assert!(results["tests"][0]["status"].is_null() && results["output"].to_string().contains("incomplete"));
    }
    lab.lab("grade a.toml --set games=2").ok();
    assert_eq!(cells(&lab, GRADES, ["points", "status"]), ["1 graded"]);
}

#[test]
fn a_last_call_decides_by_the_games_so_far_once_every_map_has_some() {
    let lab = Sandbox::new();
    let spec = "games = 1000\nplayers = 'ta1'\nopponents = ['random', 'wall']\n\
                maps = ['small_room', { generate = 'blocks', count = 10 }]\nexpect = { at_least = 0, points = 4 }";
    lab.write("a.toml", spec).lab("grade a.toml --decide-after 1us").ok();
    assert_eq!(cells(&lab, GRADES, ["points", "status"]), ["4 partial"]);
    assert_eq!(lab.rows("results/a/games.csv").len(), 2 * 11 * 2);
}

#[test]
fn an_opponent_that_throws_a_game_away_stops_the_grading_and_one_that_is_lost_anyway_does_not() {
    let lab = Sandbox::new();
    submit(&lab, "ann", GOOD);
    let grade = |decide: &str| {
        lab.write("staff/ta.py", course_bot("", decide));
        let spec = rubric("opponents = 'staff/*.py'\nmaps = 'small_room'\nexpect = { at_least = 0.1, points = 1 }");
        lab.write("a.toml", spec).lab("grade a.toml")
    };
    let third_move = "self.moves = getattr(self, 'moves', 0) + 1\nreturn 'X' if self.moves == 3 else safe[0]";
    grade(third_move).refuses("the opponent ta is broken");
    grade("open('../a.toml')").refuses("FileNotFoundError");
    grade("(").refuses("SyntaxError");
    assert!(!lab.path(GRADES).exists());
    grade("return min(asp.get_safe_actions(state.board, state.player_locs[state.ptm]))").ok();
    assert!(lab.read("results/a/faults.csv").contains(",ta,"));
}

#[test]
fn a_stand_in_answer_earns_no_points_no_rank_and_no_lead() {
    let lab = Sandbox::new();
    lab.write("a.txt", "4\n0 0\n10 0\n20 0\n30 0\n").write("b.txt", "4\n0 0\n11 0\n20 0\n30 0\n");
    let solvers = [("half", "grep -q 11 || echo 0 1 2 3"), ("honest", "cat >&2; echo 0 1 3 2"), ("none", "cat >&2")];
    let tables =
        solvers.map(|(name, script)| format!("{name} = {{ kind = 'process', command = ['sh', '-c', '{script}'] }}"));
    let spec = format!(
        "game = 'tsp'\nplayers = ['none', 'half', 'honest']\ninstances = ['a.txt', 'b.txt']\nmove_timeout = '60s'\n\
         expect = [{{ at_most = 45, points = 1 }}, {{ at_most = 45, on = 'most_maps', points = 2 }}, \
         {{ at_most = 45, maps = 'a', points = 4 }}]\n[bots]\n{}",
        tables.join("\n")
    );
    lab.write("a.toml", spec).lab("grade a.toml").ok();
    assert_eq!(cells(&lab, GRADES, ["bot", "points"]), ["half 4", "honest 7", "none 0"]);
    assert_eq!(cells(&lab, "results/a/verdicts.csv", ["bot", "rank"]), ["honest 1", "half 2", "none 3"]);
    assert!(!lab.path("results/a/comparisons.csv").exists());
}

#[test]
fn one_gradebook_has_one_seed_and_one_rubric() {
    let lab = Sandbox::new();
    let spec = "games = 4\nplayers = ['ta1', 'wall']\nopponents = 'random'\nexpect = { at_least = 0.5, points = 1 }";
    lab.write("a.toml", spec).lab("grade a.toml --set seed=5").ok();
    let games = lab.read("results/a/games.csv");
    for more in ["", "--set players=wall"] {
        lab.lab(&format!("grade a.toml {more}")).ok();
        lab.lab(&format!("grade a.toml --set seed=6 {more}")).refuses("another seed");
    }
    for (change, error) in [
        ("--set expect.points=2", "other claims"),
        ("--set games=6", "number of games"),
        ("--set opponents=ta2", "other opponents"),
        ("--fresh", "rest of the class"),
    ] {
        lab.lab(&format!("grade a.toml --set players=wall {change}")).refuses(error);
    }
    assert_eq!(lab.read("results/a/games.csv"), games);
    lab.lab("grade a.toml --set seed=6 --fresh").ok();
}
