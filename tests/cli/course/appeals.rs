//! What explains a grade, and what stays whole when one is looked at again.

use super::{GOOD, GRADES, WEAK, cells, feedback, submit};
use crate::outside::course_bot;
use crate::sandbox::Sandbox;

const SPEC: &str = "games = 4\nplayers = 'submissions/*/bots.py'\nopponents = 'ta2'\nmaps = 'small_room'\n\
                    move_timeout = '60s'\nexpect = [{ at_least = 0, points = 7 }, { at_least = 0.2, points = 3 }]\n";
const CLAIMS: &str = "results/a/claims.csv";

#[test]
fn grading_one_student_leaves_all_that_is_known_of_the_others() {
    let lab = Sandbox::new();
    for (student, decide) in [("ann", "return 1 / 0"), ("bob", WEAK), ("cy", "(")] {
        submit(&lab, student, decide);
    }
    let own_claim = SPEC.replace("expect = [", "expect = [{ bot = 'ann', at_least = 0, points = 1 }, ");
    lab.write("a.toml", own_claim).lab("grade a.toml").ok();
    let files = ["grades.csv", "claims.csv", "games.csv", "faults.csv", "faults.log", "summary.csv", "verdicts.csv"];
    let outputs = || files.map(|file| lab.read(&format!("results/a/{file}")));
    let before = outputs();
    submit(&lab, "ann", GOOD);
    for student in ["bob", "cy"] {
        lab.lab(&format!("grade a.toml --set players={student}")).ok().prints("Of 3 submissions");
        assert_eq!(outputs(), before);
    }
    submit(&lab, "abe", WEAK);
    lab.lab("grade a.toml --set players=abe").ok();
    assert_eq!(cells(&lab, GRADES, ["bot", "points"]), ["abe 7", "ann 0", "bob 7", "cy 0"]);
    lab.lab("report results/a").prints("Of 4 submissions");
}

#[test]
fn a_games_number_is_never_that_of_another_game() {
    let lab = Sandbox::new();
    ["bob", "cy"].into_iter().for_each(|student| submit(&lab, student, WEAK));
    lab.write("a.toml", SPEC).lab("grade a.toml").ok();
    let [bobs, cys] = ["bob", "cy"].map(|student| {
        let output = feedback(&lab, student)["output"].to_string();
        format!("replay results/a --game {}", output.split_once("Game ").unwrap().1.split_once(':').unwrap().0)
    });
    let shown = lab.lab(&cys).ok().prints("cy").stdout;
    submit(&lab, "abe", WEAK);
    submit(&lab, "bob", "return 'D'");
    for more in ["", "--set games=8"] {
        lab.lab(&format!("grade a.toml {more}")).ok();
        assert_eq!(lab.lab(&cys).ok().stdout, shown);
        lab.lab(&bobs).refuses("has no game");
    }
}

#[test]
fn claims_and_adjustments_add_up_to_the_grade() {
    let lab = Sandbox::new();
    ["ann", "bob"].into_iter().for_each(|student| submit(&lab, student, WEAK));
    let sheet = "\u{feff}Bot;Points;Reason\r\nann;+2,5;=appeal\r\n\r\nann;-1;late\r\nbobb;3;\r\n";
    lab.write("adjustments.csv", sheet).write("a.toml", SPEC);
    lab.lab("grade a.toml").ok().tells("adjustments.csv:5: this row is left out").tells("did you mean \"bob\"?");
    assert_eq!(cells(&lab, GRADES, ["bot", "points", "adjustment"]), ["ann 8.5 1.5", "bob 7 0"]);
    let rows = cells(&lab, CLAIMS, ["bot", "points", "max_points", "verdict"]);
    assert_eq!(rows[..4], ["ann 7 7 pass", "ann 0 3 fail", "ann 2.5 0 adjusted", "ann -1 0 adjusted"]);
    assert_eq!(cells(&lab, CLAIMS, ["claim"])[1..3], ["At least 20% on average against ta2", "'=appeal"]);
    assert_eq!(cells(&lab, "results/a/verdicts.csv", ["verdict"]), ["fail", "fail"]);
    assert_eq!(feedback(&lab, "ann")["score"], 8.5);
    let report = lab.read("results/a/report.md");
    assert!(["0 of 3", "borderline, so the estimate decides", "bobb"].iter().all(|text| report.contains(text)));
    assert_eq!(lab.read("adjustments.csv"), sheet);
    lab.write("adjustments.csv", "bot,points,reason\nann,five,\n").lab("grade a.toml").refuses("adjustments.csv:2:1");
    lab.write("adjustments.csv", "bot,points,reason\nann,2,5,half\n").lab("grade a.toml").refuses("more cells");
}

#[test]
fn an_adjustment_changes_one_rubrics_grade_and_a_student_who_has_left_keeps_no_feedback() {
    let lab = Sandbox::new();
    ["ann", "bob"].into_iter().for_each(|student| submit(&lab, student, WEAK));
    lab.write("a.toml", SPEC).write("b.toml", SPEC).write("adjustments.csv", "bot,points,note\nann,1,late\n");
    lab.lab("grade b.toml").ok().tells("no column called reason");
    lab.lab("grade a.toml").refuses("could be for a or for b");
    lab.write("adjustments.csv", "bot,points,rubric\nann,1,b\nbob,2,a.toml\nbob,4,c\n");
    lab.lab("grade a.toml").ok().tells("adjustments.csv:4: this row is left out");
    assert_eq!(cells(&lab, GRADES, ["bot", "adjustment"]), ["ann 0", "bob 2"]);

    std::fs::remove_dir_all(lab.path("submissions/ann")).unwrap();
    lab.lab("grade a.toml").ok();
    assert_eq!(["ann", "bob"].map(|bot| lab.path(&format!("results/a/feedback/{bot}")).exists()), [false, true]);
}

#[test]
fn forbidden_names_are_found_in_the_files_that_a_bot_uses() {
    let lab = Sandbox::new();
    lab.write("submissions/ann/bots.py", course_bot("import helper", WEAK));
    lab.write("submissions/ann/helper.py", "# no signal\nfrom threading import Thread");
    submit(&lab, "bob", WEAK);
    lab.write("submissions/bob/gamerunner.py", "import signal");
    lab.write("a.toml", format!("{SPEC}forbid = ['threading', 'signal']"))
        .lab("grade a.toml")
        .ok()
        .prints("forbids: ann.");
    assert_eq!(cells(&lab, GRADES, ["points", "breaches"]), ["7 helper.py:2 threading", "7 "]);
    assert!(feedback(&lab, "ann")["output"].to_string().contains("helper.py:2"));
    lab.lab("grade a.toml --set 'forbid=import os'").refuses("no Python name");
}

#[test]
fn a_warning_about_a_student_is_kept_in_the_staffs_files() {
    let lab = Sandbox::new();
    submit(&lab, "ann", WEAK);
    lab.write("a.toml", SPEC).lab("grade a.toml --set ann.restart=never").ok().tells("ann: restart");
    assert!(cells(&lab, GRADES, ["warnings"])[0].contains("one order of Python's sets"));
    assert!(lab.read("results/a/report.html").contains("one order of Python"));
}

#[test]
fn feedback_opens_with_the_error_has_it_once_and_has_no_advice_for_the_staff() {
    let lab = Sandbox::new();
    submit(&lab, "ann", "return {}[state.player_locs[state.ptm]]");
    lab.write("submissions/bob/bots.py", "import no_such_module").write("submissions/cy/bots.py", "1 / 0");
    lab.write("submissions/di/bots.py", "class Bot: pass").write("a.toml", SPEC).lab("grade a.toml").ok();
    for (student, error) in [("ann", "KeyError"), ("bob", "no_such"), ("cy", "ZeroDivision"), ("di", "no class")] {
        let output = feedback(&lab, student)["output"].as_str().unwrap().to_owned();
        let page = lab.read(&format!("results/a/feedback/{student}/report.html"));
        // The viewer's data have it once more for each fault that can be jumped to.
        let page = page.split("<script").next().unwrap();
        assert!(output.lines().next().unwrap().contains(error), "{output}");
        assert_eq!([output.matches(error).count(), page.matches(error).count()], [1, 1], "{output}");
        assert!(["interpreter", "pip", "choose from"].iter().all(|advice| !output.contains(advice)), "{output}");
        assert_eq!(output.contains("bots.py\", line"), ["ann", "cy"].contains(&student), "{output}");
    }
}
