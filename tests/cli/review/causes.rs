//! The causes that a review gives.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{REVIEW, json_lines, number, run_scripted};
use crate::sandbox::{Row, Sandbox};

fn reviewed(spec: &str, map: &str) -> Sandbox {
    let lab = Sandbox::new();
    lab.write("spec.toml", format!("maps = ['map.txt']\n{spec}")).write("map.txt", map);
    lab.lab("run spec.toml --out out").ok();
    lab.lab(REVIEW).ok();
    lab
}

/// The winning moves on a board without powerups, by trying every line.
fn brute_force(board: &mut [u8], width: usize, [mover, other]: [usize; 2]) -> String {
    let steps = [('U', mover - width), ('D', mover + width), ('L', mover - 1), ('R', mover + 1)];
    let mut winning = String::new();
    for (letter, to) in steps {
        if board[to] == b' ' {
            board[to] = b'x';
            winning.extend(brute_force(board, width, [other, to]).is_empty().then_some(letter));
            board[to] = b' ';
        }
    }
    winning
}

/// For each position: the moves that win, and those that leave the game to chance.
type Oracle = fn(&Sandbox, &[Value]) -> Vec<[String; 2]>;

fn by_brute_force(_: &Sandbox, positions: &[Value]) -> Vec<[String; 2]> {
    let solve = |position: &Value| {
        let rows: Vec<String> = serde_json::from_value(position["board"].clone()).unwrap();
        let heads = if position["to_move"] == 1 { ['1', '2'] } else { ['2', '1'] };
        let heads = heads.map(|head| rows.concat().find(head).unwrap());
        [brute_force(&mut rows.concat().into_bytes(), rows[0].len(), heads), String::new()]
    };
    positions.iter().map(solve).collect()
}

fn by_solver(lab: &Sandbox, positions: &[Value]) -> Vec<[String; 2]> {
    let lines: String = positions.iter().map(|position| format!("{position}\n")).collect();
    let answers = json_lines(lab.lab_with_input("solve tron --json --threads 1", &lines));
    answers.iter().map(|answer| ["winning", "chance"].map(|key| answer[key].as_str().unwrap_or("").into())).collect()
}

/// Compares every row with what `oracle` says of each position of the loser, and returns the kinds of rows.
fn check(lab: &Sandbox, opening: usize, oracle: Oracle) -> BTreeSet<String> {
    let (games, mut kinds) = (lab.rows("out/games.csv"), BTreeSet::new());
    for row in lab.rows("out/review.csv") {
        let positions = json_lines(lab.lab(&format!("replay out --game {} --json", row["game"])));
        let moves: Vec<char> = games[number(&row, "game")]["moves"].chars().filter(char::is_ascii_uppercase).collect();
        let loser = &positions[moves.len() - 1]["to_move"];
        let plies: Vec<usize> = (opening..moves.len()).filter(|&ply| positions[ply]["to_move"] == *loser).collect();
        let answers = oracle(lab, &plies.iter().map(|&ply| positions[ply].clone()).collect::<Vec<_>>());
        let last_hope = plies.iter().zip(&answers).rfind(|(_, answer)| !answer.concat().is_empty());
        let cells = ["cause", "ply", "played", "proven"].map(|column| &*row[column]);
        match last_hope {
            None => assert_eq!(cells[..3], ["lost_start", "", ""], "{row:?}"),
            Some((&ply, [_, chance])) if chance.contains(moves[ply]) => assert_eq!(cells, ["unknown", "", "", "false"]),
            Some((&ply, [winning, chance])) => {
                let proven = (!winning.is_empty()).to_string();
                assert_eq!(cells, ["blunder", &ply.to_string(), &moves[ply].to_string(), &proven], "{row:?}");
                let best = if winning.is_empty() { chance } else { winning };
                assert!(row["better"].len() == 1 && best.contains(&row["better"]), "{row:?}");
            }
        }
        kinds.insert(format!("{} {}", row["cause"], row["proven"]));
    }
    kinds
}

#[test]
fn a_round_robin_has_every_game_explained_as_by_brute_force_and_no_opening_move_blamed() {
    let map = "#######\n#1    #\n#     #\n#     #\n#    2#\n#######\n";
    let lab = reviewed("players = ['random', 'voronoi']\ngames = 40\nopening_plies = 3", map);
    assert_eq!(lab.rows("out/review.csv").len(), 40);
    assert_eq!(check(&lab, 3, by_brute_force), ["blunder true", "lost_start true"].map(String::from).into());
}

#[test]
fn with_speed_armor_and_bombs_every_cause_is_the_solvers() {
    let map = "#######\n#1 ^  #\n# @   #\n#   ! #\n#  ^ 2#\n#######\n";
    let lab = reviewed("players = ['random', 'ta1']\ngames = 24\nstarts = 'map'", map);
    let kinds = check(&lab, 0, by_solver);
    assert!(kinds.contains("blunder true") && kinds.iter().all(|kind| kind.ends_with("true")), "{kinds:?}");
}

#[test]
fn a_game_that_a_trap_decided_is_no_proven_blunder() {
    let map = "#######\n#1 *  #\n#     #\n#  * 2#\n#######\n";
    let lab = reviewed("players = ['random', 'voronoi']\ngames = 60\nstarts = 'map'", map);
    let kinds = check(&lab, 0, by_solver);
    assert!(kinds.contains("blunder true") && kinds.contains("unknown false"), "{kinds:?}");
    assert!(lab.read("out/report.md").contains("to the luck of a trap"));
}

#[test]
fn the_same_moves_are_a_blunder_or_a_fault_by_who_chose_them_and_no_bot_is_started() {
    let lab = Sandbox::new();
    let bots =
        [("chose", ["U", "U"]), ("failed", ["?", "?"]), ("failed_last", ["U", "?"]), ("failed_once", ["?", "U"])];
    run_scripted(&lab, "['dead_end.txt']", &bots);
    bots.iter().for_each(|(name, _)| std::fs::remove_file(lab.path(&format!("{name}.sh"))).unwrap());
    lab.lab(REVIEW).ok().tells("reviewing 2 different lost games").prints("failed lost 2 reviewed games: 1 by a fault");
    let expected = "game,bot,cause,ply,played,better,proven
0,chose,blunder,0,U,R,true\n1,chose,lost_start,,,,true
2,failed,fault,0,U,R,true\n3,failed,lost_start,,,,true
4,failed_last,blunder,0,U,R,true\n5,failed_last,lost_start,,,,true
6,failed_once,fault,0,U,R,true\n7,failed_once,lost_start,,,,true\n";
    assert_eq!(lab.read("out/review.csv"), expected);
}

#[test]
fn a_board_too_large_to_solve_gets_an_estimate_that_says_so() {
    let lab = Sandbox::new();
    let (wall, floor) = (format!("{}\n", "#".repeat(26)), format!("#{}#\n", " ".repeat(24)));
    let middle = format!("#{0}1{1}2#\n", " ".repeat(11), " ".repeat(11));
    lab.write("large.txt", format!("{wall}{floor}{middle}{}{wall}", floor.repeat(20)));
    run_scripted(&lab, "['large.txt']", &[("up", ["U", "U"])]);
    lab.lab(REVIEW).ok().prints("proven for 0%").prints("never crash while there is a safe move");
    let first = &lab.rows("out/review.csv")[0];
    assert_eq!(["cause", "ply", "played", "proven"].map(|column| &*first[column]), ["blunder", "2", "U", "false"]);
    lab.lab("replay out --game 0").ok().prints("looks better. Not proven.");
}

#[test]
fn the_players_are_reviewed_unless_a_bot_is_named() {
    let lab = Sandbox::new();
    lab.write("spec.toml", "players = ['random']\nopponents = ['wall']\nmaps = ['small_room']\ngames = 40");
    lab.lab("run spec.toml --out out").ok();
    for (flag, bot, score) in [("", "random", "0"), ("--bot wall", "wall", "1")] {
        lab.lab(&format!("{REVIEW} {flag}")).ok().prints(&format!("{bot} lost "));
        lab.lab("report out").ok();
        let (games, rows) = (lab.rows("out/games.csv"), lab.rows("out/review.csv"));
        let game = |row: &Row| row["game"].clone();
        let lost: Vec<_> = games.iter().filter(|row| row["score"] == score).map(game).collect();
        assert!(!lost.is_empty() && rows.iter().all(|row| row["bot"] == bot));
        assert_eq!(rows.iter().map(game).collect::<Vec<_>>(), lost);
    }
    lab.lab("review out --bot wal").refuses("did you mean \"wall\"");
}

#[test]
fn a_run_of_another_game_is_refused_and_left_as_it_is() {
    let lab = Sandbox::new();
    lab.write("spec.toml", "game = 'lightbike'\nplayers = ['random', 'wall']\ngames = 2");
    lab.lab("run spec.toml --out out").ok();
    lab.lab("review out").refuses("a run of lightbike, and only Tron games can be reviewed");
    assert!(!lab.path("out/review.jsonl").exists());
    lab.lab("review nowhere").refuses("there is no journal.lab");
}

#[test]
fn a_move_up_is_no_fault_because_the_bot_failed_at_another_ply() {
    let lab = Sandbox::new();
    // Going up loses. The bot chooses that, then fails once, and then crashes by its own choice.
    lab.write("map.txt", "#########\n# #######\n# #######\n#1    #2#\n##### # #\n####### #\n####### #\n#########\n");
    let script = r#"while read -r line; do case $line in *'"start"'*) n=0; echo '{}';;
*'"move"'*) n=$((n + 1)); [ $n = 2 ] && echo '{"move":"?"}' || echo '{"move":"U"}';; esac; done"#;
    let spec = "players = 'm'\nopponents = 'wall'\nmaps = 'map.txt'\nstarts = 'map'\ngames = 2\nmove_timeout = '60s'\n\
                bots.m = { kind = 'process', command = ['sh', 'm.sh'] }";
    lab.write("m.sh", script).write("spec.toml", spec).lab("run spec.toml --out out").ok();
    lab.lab(REVIEW).ok();
    assert_eq!(lab.rows("out/faults.csv")[0]["ply"], "2");
    assert_eq!(lab.read("out/review.csv").lines().nth(1), Some("0,m,blunder,0,U,R,true"));
}

#[test]
fn a_start_that_mirroring_wins_is_not_lost_even_without_time_for_a_proof() {
    let lab = Sandbox::new();
    lab.write("spec.toml", "players = 'ta1'\nopponents = 'voronoi'\nmaps = 'center_block'\ngames = 8");
    lab.lab("run spec.toml --out out").ok();
    lab.lab("review out --time 1us").ok();
    let (games, mut rows) = (lab.rows("out/games.csv"), lab.rows("out/review.csv"));
    rows.retain(|row| games[number(row, "game")]["seat"] == "2");
    assert!(!rows.is_empty() && rows.iter().all(|row| row["cause"] == "blunder"), "{rows:?}");
}
