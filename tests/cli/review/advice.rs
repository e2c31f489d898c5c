//! The change that a review advises, and the line that it gives for the better move.

use super::{REVIEW, number, run_scripted};
use crate::sandbox::Sandbox;

const SMALL_MAPS: &str = "[{ generate = 'secret', size = 9, powerups = 0 }]";

fn spec(maps: &str, games: u32, seed: u32, settings: &str) -> String {
    format!(
        "games = {games}\nseed = {seed}\nplayers = 'mine'\nopponents = 'rival'\nmaps = {maps}\nbudget.nodes = 500\n\
         bots.mine = {{ kind = 'alphabeta', {settings} }}\nbots.rival = {{ kind = 'alphabeta', depth = 4, endgame = true }}"
    )
}

/// The first advice for a bot with the settings `flawed`, and whether `mended` wins more on fresh seeds.
fn advice_and_gain(maps: &str, time: &str, [flawed, mended]: [&str; 2]) -> (String, bool) {
    let lab = Sandbox::new();
    lab.write("spec.toml", spec(maps, 80, 1, flawed)).lab("run spec.toml --out out").ok();
    let printed = lab.lab(&format!("review out --time {time}")).ok().stdout;
    let [before, after] = [flawed, mended].map(|settings| {
        lab.write("fresh.toml", spec(maps, 200, 2, settings)).lab("run fresh.toml --out fresh").ok();
        lab.rows("fresh/games.csv").iter().map(|game| number(game, "score")).sum::<usize>()
    });
    (printed.lines().find(|line| line.starts_with("Advice 1 for mine")).unwrap().into(), after > before)
}

#[test]
fn a_bot_of_two_plies_is_told_to_search_deeper() {
    let (advice, gains) = advice_and_gain(SMALL_MAPS, "1m", ["depth = 2", "depth = 4"]);
    assert!(advice.contains("search deeper") && gains, "{advice}");
}

#[test]
fn a_bot_without_an_endgame_is_told_to_fill_better() {
    let maps = "[{ generate = 'secret', powerups = 0 }]";
    let (advice, gains) = advice_and_gain(maps, "2ms", ["depth = 4", "depth = 4, endgame = true"]);
    assert!(advice.contains("endgame = true") && gains, "{advice}");
}

#[test]
fn a_bot_that_moves_second_on_center_block_is_told_to_mirror() {
    let settings = ["depth = 4, endgame = true", "depth = 4, endgame = true, mirror = true"];
    let (advice, gains) = advice_and_gain("'center_block'", "1ms", settings);
    assert!(advice.contains("mirror = true") && advice.contains("as player 2 on center_block") && gains, "{advice}");
}

#[test]
fn a_search_that_could_draw_the_losing_move_has_not_avoided_it() {
    let lab = Sandbox::new();
    // Both moves leave player 1 three cells, but going up it can fill only one. One ply of search cannot tell them apart.
    lab.write(
        "tie.txt",
        "#######\n## ####\n#   ###\n##1####\n## ####\n## ####\n## ####\n## ####\n#######\n#2   ##\n#######\n",
    );
    run_scripted(&lab, "['tie.txt', 'dead_end.txt']", &[("up", ["U", "U"])]);
    lab.lab(REVIEW).ok();
    let changes = lab.rows("out/changes.csv");
    let found: Vec<_> =
        changes.iter().filter(|row| row["seat"] == "1").map(|row| [&row["change"], &row["depth"]]).collect();
    assert_eq!(found, [["depth", "3"], ["fill", ""]]);
}

#[test]
fn a_bot_that_crashes_with_armor_in_hand_is_told_of_armor() {
    let lab = Sandbox::new();
    lab.write("armor.txt", "#########\n#1@x    #\n#########\n#2   ####\n#########\n");
    lab.write("spec.toml", "players = 'wall'\nopponents = 'random'\nmaps = 'armor.txt'\nstarts = 'map'\ngames = 2");
    lab.lab("run spec.toml --out out").ok();
    lab.lab(REVIEW).ok().prints("Advice 1 for wall: use and value armor");
    assert_eq!(lab.read("out/changes.csv"), "game,bot,map,seat,change,depth\n0,wall,armor,1,armor,\n");
}

#[test]
fn a_blunder_is_shown_with_both_territories_and_a_line_in_which_every_move_keeps_the_win() {
    let lab = Sandbox::new();
    run_scripted(&lab, "['dead_end.txt']", &[("up", ["U", "U"])]);
    lab.lab(REVIEW).ok();
    let page = lab.read("out/report.html");
    assert!(page.contains("After moving up: 0 cells for up, 2 for wall."));
    assert!(page.contains("After moving right: 3 cells for up, 2 for wall."));

    lab.write("spec.toml", "players = ['random', 'ta1']\nmaps = 'small_room'\ngames = 12\nopening_plies = 2");
    lab.lab("run spec.toml --out room").ok();
    lab.lab("review room --time 1m").ok();
    let entries = lab.read("room/review.jsonl");
    let findings = entries.lines().skip(1).map(|line| line.parse::<serde_json::Value>().unwrap()[0]["game"][1].clone());
    let findings: Vec<_> = findings.collect();
    let (games, mut blunders) = (lab.rows("room/games.csv"), lab.rows("room/review.csv"));
    blunders.retain(|row| row["cause"] == "blunder");
    assert!(blunders.len() > 3);
    for row in blunders {
        let (game, ply) = (&games[number(&row, "game")], number(&row, "ply"));
        // The store has no game numbers, so any line from this ply and move may be this game's.
        let lines = findings.iter().filter(|finding| finding["reason"]["mistake"]["ply"] == ply);
        let is_sound = |line: &str| {
            let (starts, moves) = (&game["starts"], [&game["moves"][..ply], line].concat());
            let replay = lab.lab(&format!("replay --map small_room --starts '{starts}' --moves {moves} --json"));
            let solved = lab.lab_with_input("solve tron --json --any --threads 1", &replay.stdout).stdout;
            let won = solved.lines().skip(ply).step_by(2).filter(|position| position.contains("\"win\""));
            replay.stdout.contains(&format!("\"winner\":{}", 1 + ply % 2)) && won.count() >= line.len() / 2
        };
        let mut lines = lines.map(|finding| finding["lesson"]["line"].as_str().unwrap());
        assert!(lines.any(|line| line.starts_with(&row["better"]) && is_sound(line)), "{row:?}");
    }
}
