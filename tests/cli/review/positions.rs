//! One position of a game: its mark, `lab replay --ply`, and playing on from it.

use serde_json::json;

use super::{REVIEW, json_lines, run_scripted};
use crate::sandbox::Sandbox;

#[test]
fn a_replay_and_the_report_mark_the_losing_move() {
    const MARK: &str = "Blunder at ply 0: up moves up and loses, where right wins. Proven.";
    let lab = Sandbox::new();
    run_scripted(&lab, "['dead_end.txt']", &[("up", ["U", "U"])]);
    assert!(!lab.lab("replay out --game 0").ok().stdout.contains("Blunder"));
    lab.lab(REVIEW).ok().prints("lab replay out --game 0 --ply 0");
    lab.lab("replay out --game 0").ok().prints(&format!("up to move. {MARK}")).prints(&format!("wins.\n\n{MARK}"));
    lab.lab("replay out --game 1").ok().prints("Lost start: up never had a winning move. Proven.");
    let marks: Vec<_> =
        json_lines(lab.lab("replay out --game 0 --json")).iter().map(|position| position["review"].clone()).collect();
    let mark = json!({ "cause": "blunder", "ply": 0, "played": "U", "better": "R", "proven": true });
    assert_eq!(marks, [mark, json!(null), json!(null), json!(null)]);
    let page = lab.read("out/report.html");
    assert!(page.contains(&format!("<figcaption>{MARK}")) && page.contains("up lost 2 reviewed games"));
}

#[test]
fn a_ply_is_that_line_of_the_whole_replay() {
    let lab = Sandbox::new();
    lab.write("map.txt", "#######\n#1^@  #\n#     #\n#    2#\n#######\n");
    for game in ["--map map.txt --moves RLRRD", "--game four --moves 4453"] {
        let whole = json_lines(lab.lab(&format!("replay {game} --json")));
        for (ply, position) in whole.iter().enumerate() {
            assert_eq!(
                json_lines(lab.lab(&format!("replay {game} --json --ply {ply}"))),
                std::slice::from_ref(position)
            );
        }
        lab.lab(&format!("replay {game} --ply {}", whole.len())).refuses(&format!("to {}, the end", whole.len() - 1));
    }
    let shown = lab.lab("replay --map map.txt --moves RLRRD --ply 1").ok().stdout;
    assert!(shown.starts_with("#######\n#x1@  #\n") && shown.lines().count() == 6, "{shown}");
}

#[test]
fn play_goes_on_from_a_ply_with_armor_and_speed_and_either_player_to_move() {
    let lab = Sandbox::new();
    lab.write("items.txt", "#########\n#1@^    #\n#########\n#2      #\n#########\n");
    run_scripted(&lab, "['items.txt']", &[("right", ["R", "R"])]);
    let play = |flags: &str, typed| lab.lab_with_input(&format!("play out --game 0 {flags} --bots human wall"), typed);
    let held = "Player 1 has armor. Player 1 has 4 extra moves.";
    let resumed = play("--ply 3", "").ok().prints("#xx1    #").prints(&format!("Player 2 to move. {held}"));
    resumed.prints("Player 2, your move");
    play("--ply 3 --first 1", "R\nL\n").ok().prints(&format!("Player 1 to move. {held}")).prints("uses up its armor");
    play("--ply 500", "").refuses("no ply 500");
    play(&format!("--ply {}", lab.rows("out/games.csv")[0]["plies"]), "").refuses("the game is over");
    lab.lab("play out --game 0 --ply 2 --bots wall wall --games 4").ok().prints("Player 1 won 2 out of 4");
    lab.lab("play --map items.txt --starts map --first 2").ok().prints("#########\nPlayer 2 to move.");
    lab.lab("play --game four --first 2").refuses("the position decides who is to move");
}
