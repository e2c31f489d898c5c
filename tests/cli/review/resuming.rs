//! What a review keeps, and when it no longer applies.

use std::collections::BTreeSet;
use std::process::Stdio;
use std::time::Duration;

use super::{REVIEW, number, run_scripted};
use crate::sandbox::Sandbox;

const SMALL: &str = "players = ['random']\nopponents = ['ta2']\nmaps = ['small_room']\ngames = 20";

fn small_review() -> Sandbox {
    let lab = Sandbox::new();
    lab.write("spec.toml", SMALL).lab("run spec.toml --out out").ok();
    lab.lab(REVIEW).ok();
    lab
}

/// The scripted bot crashes at once on a board that no solver finishes, and also loses two easy games.
fn run_with_hopeless_games(lab: &Sandbox) {
    let (wall, floor) = (format!("{}\n", "#".repeat(18)), format!("#{}#\n", " ".repeat(16)));
    // Far apart, and each below a wall.
    let (top, bottom) = ("#   1            #\n#  #             #\n", "#            #   #\n#            2   #\n");
    lab.write("open.txt", format!("{wall}{top}{}{bottom}{wall}", floor.repeat(11)));
    run_scripted(lab, "['dead_end.txt', 'open.txt']", &[("up", ["U", "U"])]);
}

#[test]
fn more_time_retries_only_what_ran_out_of_it() {
    let lab = Sandbox::new();
    run_with_hopeless_games(&lab);
    lab.lab("review out --time 100ms").ok().tells("reviewing 4 different").prints("With --time 1s");
    assert!(lab.rows("out/review.csv")[2..].iter().all(|row| row["cause"] == "blunder" && row["proven"] == "false"));
    let again = lab.lab("review out --time 100ms").ok().tells("of 4 lost games is kept");
    assert!(!again.stderr.contains("reviewing"));
    lab.lab("review out --time 101ms").ok().tells("of 2 lost games is kept").tells("reviewing 2 different");
}

#[test]
fn an_interrupted_review_keeps_its_finished_games_and_no_other() {
    let lab = Sandbox::new();
    run_with_hopeless_games(&lab);
    let mut command = lab.command("review out --time 1h --threads 4");
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let stored = || std::fs::read_to_string(lab.path("out/review.jsonl")).unwrap_or_default().lines().count();
    while stored() < 3 {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(5));
    }
    // SAFETY: the child has not been reaped, so the id is still its own.
    unsafe { libc::kill(child.id() as i32, libc::SIGINT) };
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(lab.rows("out/review.csv").len(), 2);
    lab.lab("review out --time 1ms").ok().tells("of 2 lost games is kept").tells("reviewing 2 different");
}

#[test]
fn a_review_follows_its_games_when_they_are_renumbered_and_goes_when_they_are_replaced() {
    let lab = small_review();
    let verdicts = || -> BTreeSet<_> {
        let games = lab.rows("out/games.csv");
        let rows = lab.rows("out/review.csv").into_iter();
        rows.map(|row| (games[number(&row, "game")]["moves"].clone(), row["ply"].clone(), row["cause"].clone()))
            .collect()
    };
    let before = verdicts();
    lab.lab(r#"run spec.toml --out out --set 'maps=["empty_room", "small_room"]'"#).ok();
    assert!(number(&lab.rows("out/review.csv")[0], "game") >= 20 && verdicts() == before);
    assert!(lab.read("out/report.html").contains("has yet to examine"));

    lab.lab(r#"run spec.toml --out out --fresh --set 'maps=["empty_room"]'"#).ok();
    assert!(verdicts().is_empty() && !lab.read("out/report.html").contains("id=\"review\""));
    assert!(!lab.lab("replay out --game 0 --json").ok().stdout.contains("review"));
}

#[test]
fn a_damaged_line_is_reviewed_again_and_a_newer_format_is_left_alone() {
    let lab = small_review();
    let (store, table) = (lab.read("out/review.jsonl"), lab.read("out/review.csv"));
    let damaged = store.replacen("\"ply\":", "\"ply\":1", 1);
    lab.write("out/review.jsonl", format!("{damaged}\n[{{\"game\":[\"12"));
    lab.lab(REVIEW).ok().tells("reviewing 1 different lost game ");
    assert_eq!(lab.read("out/review.csv"), table);

    lab.write("out/review.jsonl", "{\"review_format\":3}");
    lab.lab(REVIEW).refuses("has format 3");
    lab.lab("report out").ok().tells("The review is left out");
    assert_eq!(lab.read("out/review.jsonl"), "{\"review_format\":3}");
}

#[test]
fn a_review_of_format_1_still_opens() {
    let lab = Sandbox::new();
    lab.write("out/journal.lab", include_bytes!("../../fixtures/review-1/journal.lab"))
        .write("out/review.jsonl", include_bytes!("../../fixtures/review-1/review.jsonl"));
    lab.lab("report out").ok();
    assert_eq!(lab.read("out/review.csv"), include_str!("../../fixtures/review-1/review.csv"));

    // A new review adds the advice, and keeps every cause however little time it has.
    lab.lab("review out --time 1us").ok().prints("Advice 1 for ");
    assert_eq!(lab.read("out/review.csv"), include_str!("../../fixtures/review-1/review.csv"));
    assert!(lab.read("out/review.jsonl").starts_with("{\"review_format\":2}\n"));
}

/// Its journal is of format 4.
#[test]
fn a_review_of_format_2_still_opens_with_its_lessons_and_the_errors_of_its_faults() {
    let lab = Sandbox::new();
    lab.write("out/journal.lab", include_bytes!("../../fixtures/review-2/journal.lab"))
        .write("out/review.jsonl", include_bytes!("../../fixtures/review-2/review.jsonl"));
    lab.lab("report out").ok();
    assert_eq!(lab.read("out/review.csv"), include_str!("../../fixtures/review-2/review.csv"));
    assert_eq!(lab.read("out/changes.csv"), include_str!("../../fixtures/review-2/changes.csv"));
    assert_eq!(lab.read("out/faults.log"), include_str!("../../fixtures/review-2/faults.log"));
    let page = lab.read("out/report.html");
    assert!(page.contains("\"better\":") && page.contains("The error: \\\"nowhere\\\" is not one of"));
}
