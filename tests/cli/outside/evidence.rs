//! What a run keeps for an appeal, and the CPU clock.

use super::{PYTHON, course_bot};
use crate::sandbox::{Row, Sandbox};

/// Each player has a corridor of its own, and player 1 has room for three moves to the right.
const LANES: &str = "######\n#1   #\n######\n#   2#\n######\n";

fn spec(more: &str) -> String {
    format!(
        "games = 2\nplayers = ['mine']\nopponents = ['random']\nmaps = ['lanes.txt']\nstarts = 'map'\n{more}\n\
         [bots.mine]\nkind = 'python'\npath = 'mine/bots.py'\ninterpreter = '{}'\n",
        *PYTHON
    )
}

/// Runs a bot that does `what` at its second move as player 1, and returns the faults.
fn faults_of(lab: &Sandbox, settings: &str, what: &str) -> Vec<Row> {
    let preamble = "import subprocess\nBURN = 'import time\\nwhile time.process_time() < 0.3: pass'";
    let bot = course_bot(preamble, &format!("if state.player_locs[state.ptm] == (1, 2): {what}\nreturn safe[0]"));
    lab.write("lanes.txt", LANES).write("mine/bots.py", bot).write("a.toml", spec(settings)).lab("run a.toml").ok();
    lab.rows("results/a/faults.csv")
}

fn figure(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

#[test]
fn a_late_move_is_found_from_its_row_and_replayed_with_its_times() {
    let lab = Sandbox::new();
    let [late] = &faults_of(&lab, "move_timeout = '1s'", "time.sleep(600)")[..] else { panic!("not one fault") };
    assert_eq!(
        ["game", "bot", "ply", "kind", "limit_ms"].map(|column| &late[column]),
        ["0", "mine", "2", "timeout", "1000"]
    );
    assert!(figure(late, "wall_ms") >= 1000.0 && figure(late, "cpu_ms") < 500.0, "{late:?}");

    let shown = lab.lab("replay results/a --game 0 --ply 2").ok().prints("Fault at ply 2: mine is late after 1,");
    shown.prints("ms of CPU time. The referee plays U in its place.");
    let position: serde_json::Value = lab.lab("replay results/a --game 0 --ply 2 --json").ok().stdout.parse().unwrap();
    assert_eq!(position["fault"]["wall_ms"], figure(late, "wall_ms"));

    let counts: Vec<_> = lab.rows("results/a/games.csv").iter().map(|game| game["bot_faults"].clone()).collect();
    assert_eq!(counts, ["1", "0"]);
    let timing = &lab.rows("results/a/timing.csv")[0];
    assert_eq!([&timing["bot"], &timing["moves"], &timing["max_ms"]], ["mine", "5", &late["wall_ms"]]);
    assert!(lab.read("results/a/report.md").contains("game 0, ply 2"));

    let files = || ["timing.csv", "faults.csv"].map(|file| lab.read(&format!("results/a/{file}")));
    let before = files();
    lab.lab("report results/a").ok();
    assert_eq!(files(), before);
}

#[test]
fn the_cpu_clock_charges_helpers_but_not_sleep() {
    let (lab, settings) = (Sandbox::new(), "move_timeout = '400ms'\nclock = 'cpu'");
    assert_eq!(faults_of(&lab, settings, "time.sleep(0.6)"), []);
    assert!(figure(&lab.rows("results/a/timing.csv")[0], "max_ms") > 500.0);
    let helpers = "[helper.wait() for helper in [subprocess.Popen([sys.executable, '-c', BURN]) for _ in range(2)]]";
    let faults = faults_of(&lab, settings, helpers);
    assert!(faults.len() == 1 && faults[0]["kind"] == "timeout" && figure(&faults[0], "cpu_ms") > 400.0, "{faults:?}");
}

#[test]
fn the_ply_of_a_fault_counts_the_opening_and_shards_keep_their_evidence() {
    let lab = Sandbox::new();
    let faults = faults_of(&lab, "move_timeout = '60s'\nopening_plies = 2", "return 'sideways'");
    assert_eq!([&faults[0]["ply"], &faults[0]["kind"]], ["2", "illegal"]);
    (0..2).for_each(|shard| drop(lab.lab(&format!("run a.toml --set games=4 --out split --shard {shard}/2")).ok()));
    lab.lab("merge split --out split").ok();
    assert_eq!(lab.rows("split/faults.csv").iter().map(|row| row["game"].clone()).collect::<Vec<_>>(), ["0", "2"]);
}

/// A change that breaks this test needs a new format version.
#[test]
fn a_journal_of_format_2_keeps_its_answers() {
    let lab = Sandbox::new();
    lab.write("r/journal.lab", include_bytes!("../../fixtures/answers-2/journal.lab")).lab("report r").ok();
    assert_eq!(lab.read("r/faults.csv"), include_str!("../../fixtures/answers-2/faults.csv"));
    assert_eq!(lab.read("r/timing.csv"), include_str!("../../fixtures/answers-2/timing.csv"));
}
