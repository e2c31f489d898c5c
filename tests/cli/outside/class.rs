//! A class tournament, over two days.

use super::{PYTHON, course_bot};
use crate::sandbox::Sandbox;

/// Notes each move in a log of its own, which must not count as a change.
fn submit(lab: &Sandbox, student: &str, choice: &str) {
    let decide = format!("open('moves.log', 'a').write('.')\nreturn {choice}");
    lab.write(&format!("submissions/{student}/bots.py"), course_bot("", &decide));
}

#[test]
fn broken_bots_are_set_aside_and_only_changed_ones_play_again() {
    let lab = Sandbox::new();
    let pattern = "'submissions/*/bots.py'";
    let spec = format!("games = 4\nplayers = [{pattern}]\nmaps = ['small_room']\nmove_timeout = '60s'\n");
    lab.write("class.toml", format!("{spec}[bots.{pattern}]\ninterpreter = '{}'\n", *PYTHON));
    submit(&lab, "ada", "safe[0]");
    submit(&lab, "bo b", "safe[int(open('index.txt').read())]");
    lab.write("submissions/bo b/index.txt", "0");
    submit(&lab, "cy", "safe[9]");
    submit(&lab, "di", "(");
    lab.write("submissions/ed/Bots.txt", "");
    lab.lab("run class.toml --threads 1").ok().tells("di is set aside");

    let verdicts = lab.rows("results/class/verdicts.csv");
    let of = |bot: &str| verdicts.iter().find(|row| row["bot"] == bot).unwrap();
    let expected = ["ok", "ok", "faults", "set_aside", "set_aside"];
    assert_eq!(["ada", "bo b", "cy", "di", "ed"].map(|bot| &of(bot)["verdict"]), expected);
    assert!(of("di")["reason"].contains("SyntaxError") && of("ed")["reason"].contains("cannot find"));
    assert_eq!(lab.rows("results/class/games.csv").len(), 12);

    lab.write("submissions/bo b/index.txt", "-1");
    lab.lab("run class.toml --threads 1").ok().tells("4 of 12 games are in the journal");
    assert!(lab.read("results/class/faults.log").contains("IndexError"));
    submit(&lab, "cy", "safe[-1]");
    lab.lab("run class.toml --threads 1").ok().tells("4 of 12 games are in the journal");
    assert!(!lab.path("results/class/faults.log").exists());
}

#[test]
fn submissions_play_under_names_that_are_not_utf_8() {
    use std::os::unix::ffi::OsStrExt;
    let lab = Sandbox::new();
    for (student, name) in [("a", &b"Jos\xe9"[..]), ("b", b"Jos\xe8")] {
        submit(&lab, student, "safe[0]");
        let folder = lab.path("submissions").join(std::ffi::OsStr::from_bytes(name));
        std::fs::rename(lab.path("submissions").join(student), folder).unwrap();
    }
    lab.write("class.toml", "games = 2\nplayers = 'submissions/*/bots.py'\nmaps = 'small_room'\nmove_timeout = '60s'");
    lab.lab("run class.toml").ok();
    lab.lab("run class.toml").ok().tells("2 of 2 games are in the journal");
    let mut verdicts: Vec<_> =
        lab.rows("results/class/verdicts.csv").iter().map(|row| [&*row["bot"], &row["verdict"]].join(" ")).collect();
    verdicts.sort();
    assert_eq!(verdicts, ["Jos%E8 ok", "Jos%E9 ok"]);
}
