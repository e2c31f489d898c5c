//! Points and the gradebook.

use super::{GOOD, GRADES, WEAK, cells, submit};
use crate::outside::course_bot;
use crate::sandbox::Sandbox;

const SPEC: &str = "games = 64\nplayers = ['submissions/*/bots.py']\nopponents = ['random']\nmaps = ['empty_room']\n\
                    move_timeout = '60s'\n[[expect]]\nat_least = 0.45\npoints = 10\n";

#[test]
fn every_submission_gets_a_row_and_the_right_points() {
    let lab = Sandbox::new();
    submit(&lab, "good", GOOD);
    submit(&lab, "weak", WEAK);
    submit(&lab, "crashes", "raise KeyError('oops')");
    submit(&lab, "nested/final/project", GOOD);
    submit(&lab, "snoop", &format!("open('../../a.toml')\n{GOOD}"));
    submit(&lab, "syntax", "(");
    submit(&lab, "two/a", GOOD);
    submit(&lab, "two/b", GOOD);
    lab.write("submissions/capitals/Bots.py", course_bot("", GOOD)).write("submissions/loose.py", course_bot("", GOOD));
    lab.write("submissions/empty/notes.txt", "").write("submissions/zipped.zip", "").write("submissions/.DS_Store", "");
    lab.write("a.toml", SPEC)
        .lab("grade a.toml")
        .ok()
        .prints("Of 11 submissions, 4 earned full points and 4 could not start");
    let expected = [
        "capitals 10 10 graded",
        "crashes 0 10 graded",
        "empty 0 10 set_aside",
        "good 10 10 graded",
        "loose 10 10 graded",
        "nested 10 10 graded",
        "snoop 0 10 graded",
        "syntax 0 10 set_aside",
        "two 0 10 set_aside",
        "weak 0 10 graded",
        "zipped 0 10 set_aside",
    ];
    assert_eq!(cells(&lab, GRADES, ["bot", "points", "max_points", "status"]), expected);
    for (student, text) in [
        ("crashes", "KeyError: 'oops'"),
        ("syntax", "SyntaxError"),
        ("two", "both a/bots.py and b/bots.py"),
        ("zipped", "cannot be unpacked"),
        ("weak", "loses to random"),
    ] {
        let results: serde_json::Value =
            lab.read(&format!("results/a/feedback/{student}/results.json")).parse().unwrap();
        assert!(results["output"].as_str().unwrap().contains(text), "{results}");
        assert_eq!([&results["score"], &results["tests"][0]["max_score"]], [0.0, 10.0]);
    }
    let games = lab.rows("results/a/games.csv");
    let starts = |bot: &str| {
        games.iter().filter(|game| game["bot"] == bot).map(|game| &game["starts"]).take(16).collect::<Vec<_>>()
    };
    assert_eq!(starts("good"), starts("weak"));
}

#[test]
fn a_clear_claim_stops_early_and_a_close_one_is_decided_by_its_estimate() {
    let lab = Sandbox::new();
    let spec = "games = 400\nplayers = ['ta2', 'random']\nopponents = ['random']\nmaps = ['empty_room']\n\
                expect = { at_least = 0.5, points = 3 }";
    lab.write("a.toml", spec)
        .lab("grade a.toml")
        .ok()
        .prints("Borderline, and so decided by the estimate: a claim of random");
    let summary = lab.rows("results/a/summary.csv");
    let of = |bot: &str| summary.iter().find(|row| row["bot"] == bot).unwrap();
    assert_eq!([&of("ta2")["games"], &of("random")["games"]], ["32", "400"]);
    let rate: f64 = of("random")["win_rate"].parse().unwrap();
    for (bound, expected) in [(rate, "random 3 1"), (rate + 0.001, "random 0 1")] {
        lab.lab(&format!("grade a.toml --set expect.at_least={bound}")).ok();
        assert_eq!(cells(&lab, GRADES, ["bot", "points", "borderline"]), [expected, "ta2 3 0"]);
    }
}

#[test]
fn opponents_share_a_tables_points_and_both_of_its_bounds_must_hold() {
    let lab = Sandbox::new();
    let spec = "games = 100\nplayers = ['ta1']\nopponents = ['random', 'ta2']\nmaps = ['empty_room']\nexpect = [\
                { at_least = 0.5, points = 10 }, { opponent = 'random', at_least = 0.1, at_most = 0.3, points = 1 }, { at_least = 0 }]";
    lab.write("a.toml", spec).lab("grade a.toml").refuses("this claim has no points");
    lab.write("a.toml", spec.replace("= 0 }", "= 0, points = 0 }")).lab("grade a.toml").ok();
    assert_eq!(cells(&lab, GRADES, ["points", "max_points"]), ["5 11"]);
}

#[test]
fn regrading_plays_one_student_and_keeps_the_others_rows() {
    let lab = Sandbox::new();
    ["ann", "bob"].into_iter().for_each(|student| submit(&lab, student, WEAK));
    lab.write("a.toml", SPEC).lab("grade a.toml").ok();
    let played = || {
        let run: serde_json::Value = lab.read("results/a/run.json").parse().unwrap();
        let sittings = run["timings"]["sittings"].as_array().unwrap();
        sittings.iter().map(|sitting| sitting["games"].as_u64().unwrap()).sum::<u64>()
    };
    let games_of = |bot: &str| lab.rows("results/a/games.csv").iter().filter(|game| game["bot"] == bot).count() as u64;
    for (changed, more) in [(true, ""), (false, "--regrade ann")] {
        let before = played();
        changed.then(|| submit(&lab, "ann", GOOD));
        lab.lab(&format!("grade a.toml {more}")).ok();
        assert_eq!(played() - before, games_of("ann"));
    }
    submit(&lab, "bob", GOOD);
    lab.lab("grade a.toml --set players=bob").ok();
    assert_eq!(cells(&lab, GRADES, ["bot", "points"]), ["ann 10", "bob 10"]);
    lab.lab("grade a.toml --regrade anne").refuses("did you mean \"ann\"?");
}

#[test]
fn the_bundled_rubric_grades_those_who_opt_in_on_powerups_and_nobody_else() {
    let lab = Sandbox::new();
    ["ann", "bob"].into_iter().for_each(|student| submit(&lab, student, WEAK));
    lab.write("submissions/bob/Powerups.txt.txt", "").write("submissions/ann/powerups.py", "").lab("init").ok();
    lab.lab("grade experiments/rubric.toml --set games=2 --set move_timeout=60s").ok().tells("a new secret");
    assert_eq!(cells(&lab, "results/rubric/grades.csv", ["bot", "max_points"]), ["ann 100", "bob 100"]);
    let mut secret = cells(&lab, "results/rubric/games.csv", ["bot", "map"]);
    secret.retain(|game| game.contains("secret"));
    secret.dedup();
    assert_eq!(secret, ["ann secret", "bob secret with powerups"]);
    let claims = cells(&lab, "results/rubric/claims.csv", ["bot", "claim"]);
    for opponent in ["random", "wall", "ta1", "ta2"] {
        assert!(claims.iter().any(|claim| claim.ends_with(&format!("secret) against {opponent}"))), "{claims:?}");
    }
}

#[test]
fn a_file_that_nobody_has_handed_in_is_pointed_out() {
    let lab = Sandbox::new();
    lab.write("submissions/ann/powerups.txt", "").write("a.toml", format!("{SPEC}with_file = 'powerup.txt'"));
    lab.lab("grade a.toml").ok().tells("holds \"powerup.txt\", and none does");
}

#[test]
fn a_class_in_which_nobody_can_start_is_graded_too() {
    let lab = Sandbox::new();
    lab.write("submissions/ann/notes.txt", "").write("a.toml", SPEC).lab("grade a.toml").ok();
    assert_eq!(cells(&lab, GRADES, ["bot", "points", "reason"]), ["ann 0 it holds no bots.py"]);
}

#[test]
fn a_spec_that_is_no_rubric_is_refused() {
    let lab = Sandbox::new();
    lab.write("a.toml", "players = ['ta1', 'ta2']").lab("grade a.toml").refuses("needs opponents");
    lab.lab("grade a.toml --set opponents=wall").refuses("nothing to grade");
    lab.lab("grade a.toml --set opponents=wall --set stop.width=0.1").refuses("cannot have a [stop]");
    assert!(!lab.path("results").exists());
}

/// A change that breaks this test needs a new format version.
#[test]
fn a_journal_of_format_3_keeps_its_numbers_and_remarks_and_its_folder_knows_its_outputs() {
    let lab = Sandbox::new();
    lab.write("r/journal.lab", include_bytes!("../../fixtures/grading-3/journal.lab"));
    lab.lab("report r").exits(3);
    assert_eq!(lab.read("r/games.csv"), include_str!("../../fixtures/grading-3/games.csv"));
    assert!(["Appeal", "bots.py:1 threading"].iter().all(|remark| lab.read("r/report.md").contains(remark)));

    lab.write("r/.lab-outputs", include_bytes!("../../fixtures/grading-3/lab-outputs")).write("r/games.csv", "edited");
    lab.lab("report r").tells("games.csv was changed after the lab wrote it");
}
