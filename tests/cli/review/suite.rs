//! `lab review --suite` and `lab test`.

use serde_json::Value;

use super::{REVIEW, json_lines, number};
use crate::outside::{PYTHON, course_bot};
use crate::sandbox::Sandbox;

/// Only `R` wins in the first, and only `U` in the second. The third is lost.
const SUITE: &str = r########"{"board":["#######","# ###2#","#1  # #","##  # #","#######"],"to_move":1,"winning":"R","theme":"room"}

{"board":["#######","#  ##1#","#  ## #","#2 ####","#######"],"to_move":2,"winning":"U"}
{"board":["#####","#1#2#","### #","#####"],"to_move":1,"winning":""}
"########;

fn test(lab: &Sandbox, flags: &str) -> crate::sandbox::Ran {
    lab.lab(&format!("test suite.jsonl --out t --python {} --time 60s {flags}", *PYTHON))
}

#[test]
fn proven_blunders_are_added_once_with_all_their_winning_moves_and_nothing_is_lost() {
    let (lab, own) = (Sandbox::new(), SUITE.replace('\n', "\r\n"));
    lab.write("map.txt", "#######\n#1 ^  #\n# @   #\n#     #\n#  ^ 2#\n#######\n").write("suite.jsonl", own.trim_end());
    lab.write("spec.toml", "players = ['random', 'ta1']\nmaps = 'map.txt'\ngames = 20")
        .lab("run spec.toml --out out")
        .ok();
    lab.lab(&format!("{REVIEW} --suite spec.toml")).refuses("spec.toml:1");
    lab.lab(&format!("{REVIEW} --suite suite.jsonl")).ok();
    let suite = lab.read("suite.jsonl");
    let added = suite.strip_prefix(own.trim_end()).unwrap().trim();
    let solved = json_lines(lab.lab_with_input("solve tron --json --threads 1", added));
    let lines: Vec<Value> = added.lines().map(|line| line.parse().unwrap()).collect();
    assert!(lines.len() > 5 && lines.iter().any(|line| line["armor"].is_array() || line["speed"].is_array()));
    assert!(lines.iter().zip(&solved).all(|(line, solved)| line["winning"] == solved["winning"]), "{added}");
    lab.lab(&format!("{REVIEW} --suite suite.jsonl")).ok().tells("added 0 positions");
    assert_eq!(lab.read("suite.jsonl"), suite);
}

#[test]
fn a_deterministic_bot_makes_the_move_that_it_made_in_the_game() {
    let lab = Sandbox::new();
    let by_all = "return safe[sum(map(ord, repr([state.board, state.ptm, state.player_powerups]))) % len(safe)]";
    lab.write("mine.py", course_bot("", by_all))
        .write("map.txt", "#######\n#1 ^  #\n# @   #\n#     #\n#  ^ 2#\n#######\n");
    let bot = format!("bots.mine = {{ kind = 'python', path = 'mine.py', interpreter = '{}' }}", *PYTHON);
    let spec = "players = 'mine'\nopponents = 'ta1'\nmaps = 'map.txt'\ngames = 16\nmove_timeout = '60s'";
    lab.write("spec.toml", format!("{spec}\n{bot}")).lab("run spec.toml --out out").ok();
    lab.lab(&format!("{REVIEW} --suite suite.jsonl")).ok();
    test(&lab, "--bots mine.py").ok().prints("finds a winning move in 0 of");
    lab.lab("test suite.jsonl --out searched --bots alphabeta:depth=3 random").ok();
    let (blunders, searched) = (lab.rows("out/review.csv"), lab.rows("searched/test.csv"));
    assert!(lab.rows("t/test.csv").len() > 3);
    for (index, (line, row)) in lab.read("suite.jsonl").lines().zip(lab.rows("t/test.csv")).enumerate() {
        let blunder = blunders.iter().find(|it| line.contains(&format!("game {}, ply {}\"", it["game"], it["ply"])));
        let blunder = blunder.unwrap();
        assert_eq!(row["move"], blunder["played"], "{line}");
        for row in searched.iter().filter(|row| number(row, "position") == index) {
            let (game, ply, bot) = (&blunder["game"], &blunder["ply"], &row["bot"]);
            let played = lab.lab(&format!("play out --game {game} --ply {ply} --bots {bot} wall")).ok().stdout;
            // The first position's caption tells of the move before it.
            assert_eq!(
                played.split(" moves ").nth(1 + usize::from(ply != "0")).unwrap()[..1].to_uppercase(),
                row["move"],
                "{bot} in {line}"
            );
        }
    }
}

#[test]
fn a_later_bot_is_told_what_it_fixed_and_broke_and_a_fault_is_wrong_even_where_up_wins() {
    let lab = Sandbox::new();
    lab.write("suite.jsonl", SUITE).write("old.py", course_bot("", "return 'U'"));
    lab.write("new.py", course_bot("", "return 'R' if state.ptm == 0 else 1 / 0"));
    let ran = test(&lab, "--bots old.py new.py").ok().prints("Compared with old.py, it has fixed 1 and broken 1.");
    let ran = ran.prints("Fixed by new.py: 1 position\n#######\n# ###2#\n").prints("No move wins in the 1 other");
    ran.prints("Position 2 (line 3), player 2 to move: new.py has a fault (crash, ZeroDivisionError");
    let expected = "position,bot,move,correct,fault\n0,old.py,U,false,\n0,new.py,R,true,\n\
                    2,old.py,U,true,\n2,new.py,,false,crash\n3,old.py,U,false,\n3,new.py,R,false,\n";
    assert_eq!(lab.read("t/test.csv"), expected);
    assert!(lab.read("t/report.html").contains("Broken by new.py") && lab.read("t/faults.log").contains("1 / 0"));
}

#[test]
fn only_new_positions_and_changed_bots_are_asked_again() {
    let lab = Sandbox::new();
    lab.write("suite.jsonl", SUITE.lines().next().unwrap()).write("side.py", "MOVE = 'U'");
    lab.write("mine.py", course_bot("import side", "return side.MOVE"));
    test(&lab, "--bots mine.py").ok();
    lab.write("suite.jsonl", SUITE);
    test(&lab, "--bots wall mine.py").ok().tells("mine.py has 1 answer from before");
    lab.write("side.py", "MOVE = 'R'  # mended");
    let again = test(&lab, "--bots wall mine.py").ok().tells("as side.py has changed").tells("wall has 3 answers");
    assert!(!again.stderr.contains("mine.py has") && lab.rows("t/test.csv")[1]["move"] == "R");
    assert!(!test(&lab, "--bots wall --fresh").ok().stderr.contains("from before"));
}

#[test]
fn a_damaged_suite_is_refused_with_its_line_before_any_bot_is_asked() {
    let lab = Sandbox::new();
    for (whole, damaged, cause) in [
        (r#""winning":"U"}"#, r#""winning":"U""#, "EOF"),
        (r#","winning":"U""#, "", "winning is missing"),
        (r#""winning":"U""#, r#""winning":"N""#, "'N' is not a move"),
        (r#""winning":"U""#, r#""winning":"UD""#, "D is given as winning, but it is a crash"),
        (r#""to_move":2,"#, "", "to_move is missing"),
        ("#2 ####", "#2 ###", "rows of one length"),
        ("#2 ####", "#  ####", "2"),
    ] {
        lab.write("suite.jsonl", SUITE.replace(whole, damaged));
        test(&lab, "--bots wall").refuses("suite.jsonl:3: ").tells(cause);
    }
    test(lab.write("suite.jsonl", "\n"), "--bots wall").refuses("has no positions");
    test(lab.write("suite.jsonl", SUITE), "").refuses("--bots");
    assert!(!lab.path("t").exists());
}

#[test]
fn the_bundled_suite_agrees_with_the_solver_and_shows_what_a_bot_lacks() {
    let (lab, suite) = (Sandbox::new(), include_str!("../../../suites/themes.jsonl"));
    let solved = json_lines(lab.lab_with_input("solve tron --json --threads 1", suite));
    let lines: Vec<Value> = suite.lines().map(|line| line.parse().unwrap()).collect();
    assert!(lines.iter().zip(&solved).all(|(line, solved)| line["winning"] == solved["winning"]));
    lab.lab("test themes --bots alphabeta:depth=2 alphabeta:depth=2,mirror=true,endgame=true").ok();
    let rows = lab.rows("results/test-themes/test.csv");
    for theme in ["mirror", "fill"] {
        let alike = rows.chunks(2).filter(|pair| lines[number(&pair[0], "position")]["theme"] == theme);
        let right = |bot: usize| alike.clone().filter(|pair| pair[bot]["correct"] == "true").count();
        assert!(right(0) < right(1) && right(1) == alike.clone().count(), "{theme}");
    }
}

#[test]
fn the_answers_of_format_1_still_open() {
    let (lab, store) = (Sandbox::new(), include_str!("../../fixtures/test-1.jsonl"));
    lab.write("suite.jsonl", SUITE).write("t/test.jsonl", store);
    lab.lab("test suite.jsonl --out t --bots wall").ok();
    assert!(lab.read("t/test.jsonl").starts_with(store) && lab.rows("t/test.csv").len() == 3);
}
