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
    lab.write("course/staff/easy.py", course_bot("from helper import PLACE", "return safe[PLACE]"))
        .write("course/staff/helper.py", "PLACE = 0");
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
        ("while True: time.sleep(1)", 0.0, "0 of 10 points"),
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
    lab.write("staff/broken.py", course_bot("", "open('../weights.json')")).write("weights.json", "");
    lab.lab("autograder a.toml --set 'players=class/*/bots.py' --set opponents=staff/broken.py").refuses("is broken");
    assert!(!lab.path("autograder.zip").exists());
}

/// Packs `a.toml` around a program that only looks like one, which is quicker than the real lab.
fn pack(lab: &Sandbox, more: &str) -> (Ran, zip::ZipArchive<fs::File>) {
    lab.write(".lab", b"\x7fELF..............\x3e\0");
    let ran = lab.lab(&format!("autograder a.toml --binary .lab {more}")).ok();
    (ran, zip::ZipArchive::new(fs::File::open(lab.path("autograder.zip")).unwrap()).unwrap())
}

#[test]
fn an_opponent_beside_the_rubric_takes_along_only_what_it_uses() {
    let lab = Sandbox::new();
    super::submit(&lab, "ann", super::WEAK);
    lab.write("staff.py", course_bot("open('weights.json').read()", "return safe[0]")).write("weights.json", "{}");
    lab.write("roster.xlsx", "").write("adjustments.csv", "bot,points\nann,1");
    let spec = "games = 2\nplayers = 'submissions/*/bots.py'\nopponents = 'staff.py'\nmove_timeout = '60s'\n\
                maps = { generate = 'secret', size = 7, withheld = true }\nexpect = { at_least = 0.5 }";
    lab.write("a.toml", spec).lab("grade a.toml").ok();
    pack(&lab, "").0.tells("left out: roster.xlsx.");
    let (_, mut zip) = pack(&lab, "");
    let mut packed: Vec<_> = zip.file_names().map(Result::unwrap).filter(|name| name.starts_with("bots/")).collect();
    packed.sort();
    assert_eq!(packed, ["bots/staff/staff.py", "bots/staff/weights.json"]);
    let run: serde_json::Value = lab.read("results/a/run.json").parse().unwrap();
    let rubric = std::io::read_to_string(zip.by_name("rubric.toml").unwrap()).unwrap();
    assert!(rubric.contains(&format!("seed = {}\n", run["spec"]["seed"])), "both grade on the same maps");
}

#[test]
fn the_time_limit_grows_with_what_a_slow_bot_needs() {
    let lab = Sandbox::new();
    lab.write("a.toml", "players = 'class/*/bots.py'\nopponents = 'wall'\nmaps = 'small_room'\nexpect.at_least = 0.5");
    for (more, limits, warning) in [
        ("", "480s --decide-after 480s", ""),
        ("--set move_timeout=40s", "960s --decide-after 480s", "timeout to 20 minutes"),
        ("--set move_timeout=40s --time-limit 5m", "240s --decide-after 240s", "would be incomplete"),
        ("--set student.memory_mb=1000", "480s --decide-after 480s", "at least 1128 MB"),
    ] {
        let (ran, mut zip) = pack(&lab, more);
        assert_eq!(ran.tells(warning).stderr.contains("warning"), !warning.is_empty());
        assert!(std::io::read_to_string(zip.by_name("run_autograder").unwrap()).unwrap().contains(limits), "{more}");
    }
}

#[test]
fn a_large_bot_is_not_kept_twice() {
    let lab = Sandbox::new();
    let preamble = "import fcntl\nTABLE = b'x' * (270 << 20)\n\
                    LOCK = open(__file__)\nfcntl.flock(LOCK, fcntl.LOCK_EX | fcntl.LOCK_NB)";
    let spec = "games = 2\nplayers = 'class/*/bots.py'\nopponents = 'wall'\nmove_timeout = '60s'\nsandbox = false\n\
                maps = ['small_room', { generate = 'secret', withheld = true }]\nexpect.at_least = 0.5";
    lab.write("class/ann/bots.py", course_bot(preamble, "return 'U'")).write("a.toml", spec);
    lab.lab("grade a.toml --threads 1").ok();
    assert_eq!(super::cells(&lab, super::GRADES, ["status", "crashes"]), ["graded 0"]);
}
