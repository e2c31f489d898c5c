//! The zip file, unpacked as Gradescope does it.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use super::GOOD;
use crate::outside::course_bot;
use crate::sandbox::{Ran, Sandbox};

/// It has a Python opponent, a withheld file, a generator, and no submission yet.
const SPEC: &str = "games = 16\nplayers = ['submissions/*/bots.py']\nopponents = ['staff/easy.py']\nmove_timeout = '5s'\n\
                    maps = ['empty_room', { maps = 'vault/*.txt', withheld = true }, { generate = 'blocks', count = 2 }]\n\
                    expect = [{ at_least = 0.5, points = 7 }, { at_least = 0.5, maps = 'vault/*.txt', points = 3 }]\n";

/// Unpacks a new autograder into `root`, and grades three submissions by `run`, which is given a script's path from there.
fn grades_good_broken_and_hanging(root: &Path, time_limit: &str, run: impl Fn(&str) -> Ran) {
    let lab = Sandbox::new();
    lab.write("course/staff/easy.py", course_bot("from helper import MOVE", "return MOVE"))
        .write("course/staff/helper.py", "MOVE = 'U'");
    lab.write("course/vault/a.txt", "#######\n#1    #\n#     #\n#     #\n#    2#\n#######\n")
        .write("course/a.toml", SPEC);
    lab.lab(&format!("autograder course/a.toml --out a.zip --time-limit {time_limit}")).ok();
    let (folder, archive) = (root.join("autograder"), fs::File::open(lab.path("a.zip")).unwrap());
    zip::ZipArchive::new(archive).unwrap().extract(folder.join("source")).unwrap();
    drop(lab);
    fs::copy(folder.join("source/run_autograder"), folder.join("run_autograder")).unwrap();
    run("autograder/source/setup.sh").ok();
    fs::create_dir_all(folder.join("submission/project")).unwrap();
    let snoop = "try: open('/autograder/source/maps/2/a.txt'); return 'U'\nexcept PermissionError: pass";
    for (decide, score, text) in [
        (&*format!("{snoop}\n{GOOD}"), 10.0, "earns 10 of 10 points"),
        ("(", 0.0, "SyntaxError"),
        ("while True: time.sleep(1)", 0.0, "left room for fewer games"),
    ] {
        fs::write(folder.join("submission/project/bots.py"), course_bot("", decide)).unwrap();
        let ran = run("autograder/run_autograder").ok();
        let results: serde_json::Value =
            fs::read_to_string(folder.join("results/results.json")).unwrap().parse().unwrap();
        assert!(results["score"] == score && results["output"].as_str().unwrap().contains(text), "{results}\n{ran:?}");
    }
}

#[test]
#[ignore = "waits for a time limit, and needs a clean system as root: .ci/clean-root makes one, named by LAB_CLEAN_ROOT"]
fn in_a_clean_system_it_grades_a_good_a_broken_and_a_hanging_submission() {
    let root = env::var("LAB_CLEAN_ROOT").expect("LAB_CLEAN_ROOT is what `.ci/clean-root` prints");
    let _ = fs::remove_dir_all(Path::new(&root).join("autograder"));
    // Mounts that are made in a namespace of its own end with the command.
    let enter = r#"mount -t proc proc "$0/proc" && exec chroot "$0" "/$1""#;
    grades_good_broken_and_hanging(root.as_ref(), "40s", |script| {
        let mut command = Command::new("unshare");
        command.env_clear().env("PATH", "/usr/sbin:/usr/bin:/sbin:/bin");
        Ran::of(command.args(["--mount", "sh", "-c", enter, &root, script]))
    });
}

#[test]
fn what_cannot_be_packed_is_refused() {
    let lab = Sandbox::new();
    lab.write("a.toml", "players = ['ta1']\nopponents = ['wall']\nexpect = { at_least = 0.5 }");
    lab.lab("autograder a.toml").refuses("grades a Python bot");
    lab.lab("autograder a.toml --set 'players=class/*/bots.py' --binary a.toml").refuses("Linux on x86-64");
    lab.write("staff/broken.py", "(")
        .lab("autograder a.toml --set 'players=class/*/bots.py' --set opponents=staff/broken.py")
        .refuses("SyntaxError");
    assert!(!lab.path("autograder.zip").exists());
}
