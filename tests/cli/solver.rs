//! `lab solve tron` and `lab maps check --prove`.

use crate::sandbox::Sandbox;

const CORRIDOR: &str = "########\n#  1 2 #\n########\n";

fn solve(flags: &str, input: &str) -> crate::sandbox::Ran {
    Sandbox::new().lab_with_input(&format!("solve tron {flags}"), input)
}

#[test]
fn a_board_is_solved_for_either_player() {
    assert_eq!(solve("--json", CORRIDOR).ok().stdout, "{\"result\":\"win\",\"winning\":\"L\"}\n");
    assert_eq!(solve("--json --first 2", CORRIDOR).ok().stdout, "{\"result\":\"loss\",\"winning\":\"\"}\n");
    solve("", &format!("\u{feff}{}", CORRIDOR.replace('\n', "\r\n"))).ok().prints("player 1 to move: win; winning: L");
}

#[test]
fn a_replay_is_solved_line_by_line_with_its_speed() {
    let sandbox = Sandbox::new();
    sandbox.write("map.txt", "############\n#1^    #2  #\n############\n");
    let replay = sandbox.lab("replay --map map.txt --moves RRRRRR --json").ok().stdout;
    let answers = solve("--json", &replay).ok().stdout;
    let results: Vec<&str> = answers.lines().map(|line| line.split('"').nth(3).unwrap()).collect();
    // Player 1 has the longer corridor, but speed uses it up in one turn.
    assert_eq!(results, ["loss", "win", "loss", "loss", "loss", "loss", "loss"]);
}

#[test]
fn out_of_time_is_unknown() {
    let room = format!("16 16\n1\n{}{}2\n", "\n".repeat(14), " ".repeat(14));
    assert_eq!(solve("--json --time 20ms", &room).ok().stdout, "{\"result\":\"unknown\",\"winning\":\"\"}\n");
}

#[test]
fn bad_boards_are_refused_and_other_lines_still_solved() {
    solve("", "#1 #\n").refuses("no player 2");
    solve("", "1 ? 2\n").refuses("write *, @, ^ or !");
    solve("", &format!("20 20\n1 2{}", "\n".repeat(20))).refuses("400 cells are in play");
    for game in ["four --moves 44", "lightbike --map small_room --moves RL"] {
        let replay = Sandbox::new().lab(&format!("replay --game {game} --json")).ok().stdout;
        solve("", replay.lines().next().unwrap()).refuses("no Tron position");
    }
    let lines = "{\"board\":[\"1 2\"],\"to_move\":3}\n{\"board\":[\"1 2\"],\"to_move\":2}\n";
    solve("", lines).exits(2).tells("<stdin>:1: this is no Tron position: to_move is 3").prints("winning: L");
}

#[test]
fn a_map_check_counts_the_winners_of_its_starts() {
    let sandbox = Sandbox::new();
    sandbox
        .write("corridor.txt", "#######\n#1   2#\n#######\n")
        .write("dealt.txt", "#########\n#1? #2  #\n#########\n");
    let table = sandbox.lab("maps check corridor.txt center_block dealt.txt --prove 5m --csv").ok().stdout;
    let ends = [",first_mover_wins,second_mover_wins,unproven", ",2,2,0", ",0,96,0", ",0,0,1"];
    assert_eq!(table.lines().zip(ends).filter(|(line, end)| line.ends_with(end)).count(), 4, "{table}");
    sandbox.lab("maps check corridor.txt --prove 5m").ok().prints("#WL LW#");
    sandbox.lab("maps check dealt.txt --prove 5m").ok().prints("1 up to chance (C), 0 unproven");
    sandbox.lab("solve tron small_room --any").ok().prints("player 1 to move: ");
}

/// A room of 9×9 cells, which takes about a million nodes.
fn room(powerup: char) -> String {
    let cell = |at| [(21, '1'), (59, '2'), (0, powerup)].iter().find(|mark| mark.0 == at).map_or(' ', |mark| mark.1);
    (0..9).map(|row| format!("#{}#\n", String::from_iter((0..9).map(|col| cell(9 * row + col))))).collect()
}

#[test]
fn a_saved_proof_is_resumed_and_a_damaged_line_of_it_is_not_believed() {
    let lab = Sandbox::new();
    let solve = |flags: &str| lab.lab(&format!("solve tron room.txt --any --json --threads 1 --save p {flags}"));
    lab.write("room.txt", room(' '));
    let answer = solve("").ok().prints("\"win\"").stdout;
    let saved = lab.read("p/proofs.jsonl");
    assert_eq!(solve("").ok().stdout, answer);
    assert_eq!(lab.read("p/proofs.jsonl"), saved, "nothing costly was searched again");

    // As after a kill: the root is unproven, and the last line is torn.
    let lines: Vec<_> = saved.lines().collect();
    let half = lines[..lines.len() / 2].join("\n");
    lab.write("p/proofs.jsonl", &half[..half.len() - 9]);
    solve("").ok().prints("\"win\"");

    let (won, lost) = ("\"costs\":[0.0,3.4028235e+38]", "\"costs\":[3.4028235e+38,0.0]");
    assert!(saved.contains(won), "{saved}");
    lab.write("p/proofs.jsonl", saved.replace(won, lost));
    solve("").ok().prints("\"win\"");
}

#[test]
fn proofs_of_format_1_are_read_with_and_without_powerups() {
    let lab = Sandbox::new();
    let saved = include_str!("../fixtures/proofs-1.jsonl");
    lab.write("p/proofs.jsonl", saved);
    for powerup in [' ', '^'] {
        lab.write("room.txt", room(powerup)).lab("solve tron room.txt --any --threads 1 --save p").ok().prints(": win");
    }
    assert_eq!(lab.read("p/proofs.jsonl"), saved, "nothing costly was searched again");
}

#[test]
fn proofs_are_not_saved_over_another_file_or_without_proving() {
    let lab = Sandbox::new();
    lab.write("p/proofs.jsonl", "mine\n")
        .lab("maps check small_room --prove 1 --save p")
        .refuses("is not a file of proofs");
    assert_eq!(lab.read("p/proofs.jsonl"), "mine\n");
    lab.lab("solve tron small_room --save p/proofs.jsonl").refuses("is not a folder");
    lab.lab("maps check small_room --save q").refuses("--prove");
}
