//! A league, round by round.

use std::process::Stdio;

use super::{GOOD, WEAK, cells, submit};
use crate::outside::{Running, eventually};
use crate::sandbox::Sandbox;

const SPEC: &str =
    "games = 24\nplayers = ['submissions/*/bots.py', 'ta2']\nmaps = ['empty_room']\nmove_timeout = '60s'\n";
const HISTORY: &str = "results/a/league.csv";

#[test]
fn three_rounds_with_a_resubmission_breakages_and_a_late_joiner() {
    let lab = Sandbox::new();
    let round = || lab.write("a.toml", SPEC).lab("league a.toml").ok();
    submit(&lab, "ann", WEAK);
    submit(&lab, "bob", "return random.choice(safe)");
    submit(&lab, "cy", "(");
    round().tells("cy sits this round out");
    assert!(lab.read("results/a/round-001/refused.csv").contains("SyntaxError"));
    submit(&lab, "ann", GOOD);
    submit(&lab, "bob", "(");
    round().tells("bob plays on with the bot of round 1: bob cannot start: SyntaxError").prints("▲ 1").prints("▼ 1");
    submit(&lab, "ann", "raise KeyError");
    submit(&lab, "di", WEAK);
    round().tells("ann plays on with the bot of round 2: most of its answers are faults").prints("new");
    let expected = [
        "1 ta2 1 ",
        "1 bob 2 1",
        "1 ann 3 1",
        "2 ta2 1 ",
        "2 ann 2 2",
        "2 bob 3 1",
        "3 ta2 1 ",
        "3 ann 2 2",
        "3 bob 3 1",
        "3 di 4 3",
    ];
    assert_eq!(cells(&lab, HISTORY, ["round", "bot", "rank", "bot_since"]), expected);
    let starts = |round: u32| cells(&lab, &format!("results/a/round-00{round}/games.csv"), ["starts"])[..24].to_vec();
    assert_ne!(starts(1), starts(2));
    let page = lab.read("results/a/leaderboard.html");
    let texts = ["Ranks in rounds 1 to 3", "were refused", "the bot of round 2", "nothing"];
    assert!(texts.iter().all(|text| page.contains(text)) && !page.contains("SyntaxError"));
}

#[test]
fn twins_tie_and_once_there_are_aliases_the_page_never_has_a_name() {
    let lab = Sandbox::new();
    ["student_a", "student_b"].into_iter().for_each(|student| submit(&lab, student, WEAK));
    submit(&lab, "student_refused", "(");
    lab.write("a.toml", SPEC).lab("league a.toml --aliases --set games=4").ok().prints("2=");
    lab.write("results/a/aliases.csv", "\u{feff}Bot;Alias\r\nstudent_a;<Zorro>\r\nstudnet_b;Zed\r\n");
    for is_edited in [true, false] {
        let ran = lab.lab("league a.toml --set games=4").ok();
        assert_eq!(ran.stderr.contains("\"studnet_b\": did you mean \"student_b\"?"), is_edited);
        let page = lab.read("results/a/leaderboard.html");
        assert!(!page.contains("student_") && !page.contains("submissions/") && page.contains("ta2"));
        assert_eq!(page.contains("&lt;Zorro&gt;"), is_edited);
        std::fs::remove_file(lab.path("results/a/aliases.csv")).unwrap();
    }
    lab.write("results/a/aliases.csv", "student_a,Zorro\n").lab("league a.toml").refuses("must name the columns");
}

#[test]
fn a_killed_round_is_finished_by_the_next_call() {
    let lab = Sandbox::new();
    submit(&lab, "ann", &format!("time.sleep(0.002)\n{GOOD}"));
    let mut command = lab.write("a.toml", SPEC).command("league a.toml --threads 1");
    let running = Running(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    let journal = lab.path("results/a/round-001/journal.lab");
    eventually("the round has begun", || journal.metadata().is_ok_and(|file| file.len() > 100));
    running.signal(libc::SIGSTOP);
    lab.lab("league a.toml").exits(1).tells("a round is being played");
    drop(running);
    // A bot that was just being started holds the lock until it has seen that the lab is gone.
    eventually("the round is finished", || lab.lab("league a.toml").code == Some(0));
    assert_eq!(cells(&lab, HISTORY, ["round", "games"]), ["1 24", "1 24"]);
}

/// A change that breaks this test needs a new format version.
#[test]
fn a_league_of_format_1_goes_on() {
    let lab = Sandbox::new();
    lab.write("results/a/league.json", include_str!("league-format-1.json"))
        .write("a.toml", "games = 4\nplayers = ['ta2', 'wall']");
    lab.lab("league a.toml").ok();
    assert_eq!(
        cells(&lab, HISTORY, ["round", "bot", "rank", "bot_since"]),
        ["1 ta2 1 ", "1 ann 2 1", "2 ta2 1 ", "2 wall 2 "]
    );
    lab.write("results/a/league.json", "{\"format\": 2}").lab("league a.toml").refuses("newer than this lab");
}
