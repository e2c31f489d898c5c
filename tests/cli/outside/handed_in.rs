//! The submissions of other courses, as they are handed in: zips, functions, folders of programs and TCP clients.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

use super::PYTHON;
use crate::sandbox::Sandbox;

const FUNCTIONS: &str = "\
import tkinter as tk
from tkinter import *
from game_gui import GUI, Board
class Window(tk.Frame): pass
def value(player, board, depth):
    if board.who_wins(): return -1 - depth
    if depth == 0 or board.terminal(): return 0
    return max(score(player, board, col, depth) for col in range(board.cols) if board.placeable(col))
def score(player, board, col, depth):
    child = board.clone()
    child.place(player, col)
    return -value(board.PLAYER1 + board.PLAYER2 - player, child, depth - 1)
def alphabeta(player, board, depth_limit):
    assert board[5, 0] == board.get((5, 0)) == board.get(5, 0) == board.row(5)[0] == board.col(0)[5]
    columns = [col for col in (3, 2, 4, 1, 5, 0, 6) if board.placeable(col)]
    return max(columns, key=lambda col: score(player, board, col, depth_limit))
def minimax(player, board, depth_limit):
    return None
";

fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        archive.start_file(name, SimpleFileOptions::default()).unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn bundled(name: &str) -> String {
    std::fs::read_to_string(format!("{}/experiments/{name}.toml", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[test]
fn a_class_of_four_in_a_row_zips_is_graded_function_by_function() {
    let (lab, code) = (Sandbox::new(), FUNCTIONS.as_bytes());
    lab.write("submissions/ann.zip", zip(&[("a1/four_in_a_row.py", code), ("__MACOSX/four_in_a_row.py", b"\0")]))
        .write("submissions/bob.zip", zip(&[("four_in_a_row.py", code), ("../../../escaped.py", code)]))
        .write("submissions/cy.zip", "no archive")
        .write("submissions/di.zip", zip(&[("notes.txt", b"")]))
        .write("four.toml", bundled("four_rubric"));
    let grade = |function: &str| {
        let set = format!(
            "--set '\"submissions/*.zip\".function={function}' --set '\"submissions/*.zip\".interpreter={}'",
            *PYTHON
        );
        let ran = lab.lab(&format!("grade four.toml --out {function} --set games=40 {set}")).ok();
        (
            lab.rows(&format!("{function}/grades.csv"))
                .iter()
                .map(|row| row["points"].parse::<f64>().unwrap())
                .collect::<Vec<_>>(),
            ran,
        )
    };
    let (points, ran) = grade("alphabeta");
    assert!(points[0] >= 6.0 && points[1..] == [0.0; 3], "{points:?}");
    ran.tells("leads out of its folder").tells("cy.zip cannot be unpacked").tells("di.zip holds no four_in_a_row.py");
    assert!(!lab.path("escaped.py").exists() && !lab.path("submissions/escaped.py").exists());
    assert_eq!(grade("minimax").0, [0.0; 4]);
    grade("expectimax").1.tells("no function called");
}

#[test]
fn a_zip_of_too_many_files_is_refused() {
    let names: Vec<String> = (0..5001).map(|number| format!("{number}/bots.py")).collect();
    let lab = Sandbox::new();
    lab.write("big.zip", zip(&names.iter().map(|name| (&**name, &b""[..])).collect::<Vec<_>>()));
    lab.write("a.toml", "players = ['big.zip', 'wall']").lab("run a.toml").refuses("more than 5000 files");
}

#[test]
fn programs_in_two_languages_are_one_table_and_one_that_cannot_start_is_set_aside() {
    let lab = Sandbox::new();
    let sweep = "import sys\ncities = [line.split() for line in sys.stdin if len(line.split()) == 2]\n\
                 print(*sorted(range(len(cities)), key=lambda at: float(cities[at][0])), sep='\\n')\n";
    lab.write("submissions/ann/run.sh", format!("exec {} sweep.py", *PYTHON)).write("submissions/ann/sweep.py", sweep);
    lab.write("submissions/bob.zip", zip(&[("hw/run.sh", b"awk 'NF == 2 { print n++ }'")]))
        .write("submissions/cy/readme.txt", "");
    lab.write("tsp.toml", bundled("tsp_contest"));
    lab.lab("run tsp.toml --out out").ok().tells("cy is set aside").prints("The best solver is ann.");
    assert!(lab.read("out/summary.csv").contains("\nbob,") && lab.rows("out/faults.csv").is_empty());
    lab.lab("run out/spec.toml --out again").ok();
    assert_eq!(lab.read("again/summary.csv"), lab.read("out/summary.csv"));
}

#[test]
fn the_lab_starts_tcp_clients_itself_and_ranks_them() {
    let client = |choose: &str, end: &str| {
        format!(
            "\
import socket, sys
STEPS = dict(NORTH=(0, 1), EAST=(1, 0), SOUTH=(0, -1), WEST=(-1, 0))
server, seen = socket.create_connection((sys.argv[1], int(sys.argv[2]))), set()
server.sendall(b'team{end}')
for line in server.makefile():
    print('chatter' * 1000)
    if not line[0].isdigit():
        open('results.txt', 'a').write(line)
        break
    x, y, *other = map(int, line.split())
    seen |= {{(x, y), tuple(other)}}
    safe = [word for word, (dx, dy) in STEPS.items() if (x + dx, y + dy) not in seen and 0 < x + dx < 6 > y + dy > 0]
    server.sendall(({choose} + '{end}').encode())
"
        )
    };
    let lab = Sandbox::new();
    let teams = [
        ("ann", client("(safe + ['EAST'])[0]", "\\r\\n")),
        ("bob", client("'NORTH'", "")),
        ("cy", client("'UP'", "\\n")),
        ("di", "1 / 0".into()),
    ];
    for (team, code) in teams {
        lab.write(&format!("submissions/{team}/client.py"), code)
            .write(&format!("submissions/{team}/run.sh"), format!("exec {} client.py \"$@\"", *PYTHON));
    }
    lab.write("bikes.toml", bundled("lightbike_contest"));
    lab.lab("run bikes.toml --out out --set maps=small_room --set games=6").ok().tells("di is set aside");
    let ranked = lab.rows("out/ratings.csv");
    assert_eq!(ranked.iter().map(|row| &*row["bot"]).take(3).collect::<Vec<_>>(), ["ann", "bob", "cy"]);
    assert!(lab.rows("out/faults.csv").iter().all(|fault| fault["bot"] == "cy"));
    assert!(lab.read("submissions/ann/results.txt").matches("WIN\n").count() >= 10);
    lab.lab("run bikes.toml --set sandbox=true").exits(1).tells("a sandbox has no network");
}
