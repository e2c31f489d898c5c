//! Bots as they are in a git revision.

use std::process::Command;

use super::{PYTHON, course_bot};
use crate::sandbox::{Ran, Sandbox};

fn git(lab: &Sandbox, words: &str) -> String {
    let mut git = Command::new("git");
    git.args(["-c", "user.name=a", "-c", "user.email=a@example.org", "-c", "commit.gpgsign=false"])
        .current_dir(lab.path(""));
    Ran::of(git.args(shlex::split(words).unwrap())).ok().stdout
}

/// The tag v1 always goes up, the next commit takes the first safe move, and the working tree the last.
fn repository() -> Sandbox {
    let lab = Sandbox::new();
    git(&lab, "init -q");
    lab.write("bots.py", course_bot("from lib import choice", "return choice.of(safe)"))
        .write(".gitignore", "out*\nagain\n*.toml");
    for (choice, subject) in [("'U'", "Start"), ("(safe + ['U'])[0]", "Avoid walls")] {
        lab.write("lib/choice.py", format!("def of(safe): return {choice}"));
        git(&lab, "add .");
        git(&lab, &format!("commit -qm '{subject}'"));
    }
    git(&lab, "tag v1 HEAD~1");
    lab.write("lib/choice.py", "def of(safe): return (['U'] + safe)[-1]");
    lab
}

fn spec(more: &str) -> String {
    format!(
        "players = 'bots.py'\nopponents = 'random'\nmaps = 'small_room'\ngames = 20\nconfirm = false\nbots.'bots.py'.interpreter = '{}'\n{more}",
        *PYTHON
    )
}

#[test]
fn a_bot_plays_its_earlier_self_and_the_working_tree_stays_as_it_is() {
    let lab = repository();
    let before = git(&lab, "status --porcelain");
    lab.lab("play --bots bots.py bots.py@HEAD~1 --games 20 --map small_room")
        .ok()
        .prints("student@HEAD~1")
        .prints("100.0%");
    assert_eq!(git(&lab, "status --porcelain"), before);
}

#[test]
fn a_sweep_of_revisions_is_labelled_by_tag_or_subject_and_keyed_by_content() {
    let lab = repository();
    lab.write("a.toml", spec("sweep.student.revision = ['HEAD~1', 'HEAD', '.']")).lab("run a.toml --out out").ok();
    let (chart, games) = (lab.read("out/plots/sweep.svg"), lab.read("out/games.csv"));
    assert!(
        [">v1<", "Avoid walls", "working tree"].iter().all(|label| chart.replace('\n', "").contains(label)),
        "{chart}"
    );

    let labelled = spec("sweep.student.revision = ['HEAD~1', 'HEAD']\ncharts.width = 4.5");
    assert!(!lab.write("b.toml", labelled).lab("run b.toml").ok().stderr.contains("charts.labels"));

    git(&lab, "commit -qam Last");
    lab.lab("run out/spec.toml --out again").ok();
    assert_eq!(lab.read("again/games.csv"), games);
    // Of the names that have moved on, one now stands for files that have been played.
    lab.lab("run a.toml --out out").ok().tells("40 of 60 games are in the journal");
    assert_ne!(lab.read("out/games.csv"), games);
}

#[test]
fn a_program_and_a_declared_bot_come_from_a_revision_too() {
    let lab = Sandbox::new();
    git(&lab, "init -q");
    lab.write("solve.sh", "awk 'NF == 2 { print n++ }'");
    git(&lab, "add .");
    git(&lab, "commit -qm Works");
    let spec = "game = 'tsp'\nplayers = ['mine', 'mine@HEAD']\ngames = 2\ninstances = { generate = 'uniform', cities = 5 }\n\
                bots.mine = { kind = 'process', command = ['sh', 'solve.sh'] }";
    lab.write("solve.sh", "cat > /dev/null").write("a.toml", spec).lab("run a.toml --out out").ok();
    assert_eq!(lab.rows("out/faults.csv").iter().map(|fault| &*fault["bot"]).collect::<Vec<_>>(), ["mine"; 2]);
}

#[test]
fn no_repository_an_unknown_revision_and_a_missing_file_are_told_before_any_game() {
    let lab = repository();
    lab.write("new.py", course_bot("", "return 'U'"));
    lab.lab("play --bots wall bots.py@v9").refuses("has no revision \"v9\"");
    lab.lab("play --bots wall bots.py@--output=x").refuses("has no revision");
    lab.lab("play --bots wall new.py@v1").refuses("the revision v1 has no new.py");
    lab.write("a.toml", "players = 'bots.py@v1'\nopponents = 'wall'\nforbid = 'os'\nexpect.at_least = 0");
    lab.lab("grade a.toml").refuses("not at a revision");
    std::fs::remove_dir_all(lab.path(".git")).unwrap();
    lab.write("a.toml", "players = ['wall', 'bots.py@v1']")
        .lab("run a.toml --out out")
        .refuses("is in no git repository");
    assert!(!lab.path("out/journal.lab").exists());
}

#[test]
fn a_python_bot_may_lie_in_a_virtual_environment() {
    let lab = Sandbox::new();
    git(&lab, "init -q");
    lab.write("hw/pyvenv.cfg", "").write("hw/bots.py", course_bot("", "return 'U'"));
    git(&lab, "add .");
    git(&lab, "commit -qm Start");
    lab.lab("play --bots hw/bots.py@HEAD wall --games 2").ok().prints("scores 0.0%");
}
