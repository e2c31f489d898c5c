//! A result folder's `spec.toml`.

use crate::sandbox::Sandbox;

/// Runs the spec of `folder` again, which must give its CSV files and no new warning.
#[track_caller]
fn assert_repeats(lab: &Sandbox, folder: &str, warned: &str) {
    let ran = lab.lab(&format!("run {folder}/spec.toml --out {folder}_again"));
    let context = format!("{}\n{}", lab.read(&format!("{folder}/spec.toml")), ran.stderr);
    assert!(ran.stderr.lines().all(|line| !line.starts_with("warning") || warned.contains(line)), "{context}");
    let names = lab.path(folder).read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    for name in names.filter(|name| name.ends_with(".csv")) {
        let [own, again] =
            ["", "_again"].map(|suffix| std::fs::read(lab.path(&format!("{folder}{suffix}/{name}"))).ok());
        assert!(own == again, "{name} of {context}");
    }
}

#[test]
fn changes_of_every_kind_are_in_the_spec_that_repeats_a_run() {
    let lab = Sandbox::new();
    let spec = "players = ['mine', 'other']\nopponents = ['ta1', 'wall']\ngames = 8\nbudget.nodes = 50\n\
                maps = ['own/*.txt', { size = 9, generate = 'blocks', count = 2 }, { generate = 'blocks', size = 7 }]\n\
                baseline = { 'other.depth' = 2, 'mine.depth' = 2 }\nexpect = [{ opponent = ['ta1', 'wall'], at_least = 0.1 }, { bot = 'other', at_most = 1.0 }]\n\
                bots = { mine.kind = 'alphabeta', other.kind = 'minimax' }\ncharts.labels.mine = 'my \"bot\"'\n\
                [sweep]\n'other.depth' = [1, 2]\nmine.depth = { from = 1, to = 2, step = 1 }";
    lab.write("specs/a.toml", spec).write("specs/own/a.txt", "######\n#1   #\n#    #\n#   2#\n######\n");
    let changes = [
        "",
        "--set games=4 --set mine.eval=chambers --set budget.nodes=9",
        "--set players=mine --set opponents=wall",
        "--set mine.depth=3 --set maps.density=0.1",
        "--set maps={generate=blocks} --set sweep.maps.family=maze,rooms --set maps.size=9",
        "--set maps={generate=blocks} --set sweep.maps.blocks.size=9,11 --set maps.family=maze",
    ];
    for (number, change) in changes.into_iter().enumerate() {
        let ran = lab.lab(&format!("run specs/a.toml --out deep/{number} {change}"));
        assert_repeats(&lab, &format!("deep/{number}"), &ran.stderr);
    }
    assert!(
        lab.read("deep/1/spec.toml").contains("\ngames = 4\n")
            && lab.read("deep/1/report.md").contains("lab run spec.toml")
    );
}

#[test]
fn a_users_own_spec_is_never_replaced_and_a_grading_has_none() {
    let (lab, spec) = (Sandbox::new(), "players = 'ta1'\nopponents = 'wall'\ngames = 2 # mine\nexpect.at_least = 0");
    lab.write("spec.toml", spec).write("a.toml", spec);
    for command in ["run spec.toml --out .", "run a.toml --out .", "report ."] {
        lab.lab(command).ok();
        assert!(lab.read("spec.toml") == spec && !lab.read("report.md").contains("spec.toml"), "{command}");
    }
    lab.lab("grade a.toml --out graded").ok();
    assert!(!lab.path("graded/spec.toml").exists());
}

#[test]
#[ignore = "plays a little of every bundled experiment twice"]
fn every_bundled_spec_without_a_clock_repeats() {
    let lab = Sandbox::new();
    lab.lab("init").ok();
    let mut repeated = 0;
    for entry in lab.path("experiments").read_dir().unwrap() {
        let path = entry.unwrap().path();
        let (name, text) = (path.file_stem().unwrap().to_str().unwrap(), std::fs::read_to_string(&path).unwrap());
        if name.starts_with("train_") || text.contains("time = ") || text.contains("submissions/") {
            continue;
        }
        let tuning = if text.contains("[tune]") { "--set tune.games=200" } else { "" };
        let small = if text.contains("count = ") { "--set maps.count=12" } else { "" };
        let ran =
            lab.lab(&format!("run experiments/{name}.toml --set games=2 --set budget.nodes=100 {tuning} {small}"));
        assert_repeats(&lab, &format!("results/{name}"), &ran.stderr);
        repeated += 1;
    }
    assert!(repeated >= 15, "{repeated}");
}
