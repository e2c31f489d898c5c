//! A setting reaches an outside bot as it was meant, or the lab says that it does not.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use super::{CORNER, PLAY_SAFE, PYTHON, course_bot, play, shell_bot};
use crate::sandbox::{Ran, Sandbox};

const ON_CORNER: &str = "--map corner.txt --starts map --show-output --no-image";

#[test]
fn workers_of_every_kind_see_the_constants_and_the_supplied_modules() {
    let lab = Sandbox::new();
    let bot = "import multiprocessing, subprocess, sys\nimport helper, tronproblem\nDEPTH = 1\n\
               def seen(): return DEPTH, helper.DEPTH, helper.WIDTH, StudentBot.GAMMA, tronproblem.U\n\
               class StudentBot:\n    GAMMA = 1\n    def decide(self, asp):\n        \
               for method in ('fork', 'spawn', 'forkserver'):\n            \
               with multiprocessing.get_context(method).Pool(1) as pool: print(method, pool.apply(seen))\n        \
               subprocess.run([sys.executable, '-c', 'import helper, trontypes; print(\"child\", helper.DEPTH, helper.WIDTH)'])\n        \
               return 'R'\n";
    lab.write("my-bot.py", bot).write("helper.py", "DEPTH = WIDTH = 1").write("corner.txt", CORNER);
    let settings = "constants.DEPTH=3,constants.WIDTH=4,constants.StudentBot.GAMMA=5";
    let ran = play(&lab, &format!("--bots my-bot.py:{settings} wall {ON_CORNER}")).ok().tells("child 1 4");
    assert_eq!(ran.stderr.matches(" (3, 1, 4, 5, 'U')").count(), 3, "{}", ran.stderr);
}

#[test]
fn a_value_takes_the_type_of_the_one_that_it_replaces() {
    let lab = Sandbox::new();
    let preamble = "import enum\nclass Mode(enum.Enum): A, B = 1, 2\nPRUNE, CAP, PAIR, NAME, MODE, FAST = True, 1, (1, 2), '', Mode.A, True";
    let bot = course_bot(
        preamble,
        "print(repr([PRUNE, CAP, PAIR, NAME, MODE.name, self.quiet, self.limit, self.by_depth]))\nreturn 'R'",
    );
    let init = "    def __init__(self, quiet): self.quiet, self.limit, self.by_depth = quiet, 1.0, {1: 1}\n";
    lab.write("bots.py", bot + init).write("corner.txt", CORNER);
    let settings = "constants.PRUNE=False,constants.CAP=None,constants.PAIR=[3,4],constants.NAME=True,constants.MODE=B,\
                    constants.FAST=flase,args.quiet=False,attributes.limit=-inf,attributes.by_depth.1=2";
    play(&lab, &format!("--bots student:{settings} wall {ON_CORNER}"))
        .ok()
        .tells("[False, None, (3, 4), 'True', 'B', False, -inf, {1: 2}]")
        .tells("constants.FAST is set to the text 'flase', where the bot has True: write true or false");
}

fn write_program(lab: &Sandbox, file: &str, first: &str) {
    lab.write(file, format!("#!/bin/sh\n{first}\n{}", shell_bot(PLAY_SAFE)));
    fs::set_permissions(lab.path(file), fs::Permissions::from_mode(0o755)).unwrap();
}

#[test]
fn a_program_in_the_bots_folder_comes_before_its_namesake_on_the_path() {
    let lab = Sandbox::new();
    ["new", "installed"]
        .iter()
        .for_each(|build| write_program(&lab, &format!("{build}/mybot"), &format!("echo '<{build}>' >&2")));
    let mut command = lab
        .command(r#"play --bots 'process:command=["mybot"],folder=new' wall --show-output --max-wait 60 --no-image"#);
    let path = format!("{}:{}", lab.path("installed").display(), std::env::var("PATH").unwrap());
    Ran::of(command.env("PATH", path)).ok().tells("<new>").tells("installed/mybot on the PATH");
}

#[test]
fn a_placeholder_without_a_value_is_pointed_out_and_cannot_be_tuned() {
    let lab = Sandbox::new();
    write_program(&lab, "bot", "");
    let spec = "games = 2\nmaps = 'small_room'\nplayers = 'mine'\nopponents = 'wall'\nmove_timeout = '60s'\n\
                [bots.mine]\nkind = 'process'\ncommand = ['./bot', '--depth={depth}']\nparams.prune = 'False'\n";
    lab.write("s.toml", spec).lab("run s.toml").ok().tells("params.depth has no value").tells("for a flag write false");
    lab.write("s.toml", format!("{spec}[tune]\ngames = 40\n'mine.params.depth' = {{ from = 1, to = 5 }}"));
    lab.lab("run s.toml").refuses("mine has no depth").tells("params.depth = ");
}

#[test]
fn tuning_starts_from_the_values_in_a_python_bots_code() {
    let lab = Sandbox::new();
    let init = "    def __init__(self, depth=7): self.weights = {'space': 0.125}\n";
    lab.write("b.py", course_bot("WEIGHT = 0.3 * 3", "return safe[0]") + init);
    let keys = [
        "constants.WEIGHT' = { from = 0.0, to = 1.0 }",
        "args.depth' = { from = 1, to = 9 }",
        "attributes.weights.space' = { from = 0.0, to = 1.0 }",
    ];
    let spec = format!(
        "games = 2\nmaps = 'small_room'\nplayers = 'mine'\nopponents = 'wall'\nmove_timeout = '60s'\n[bots.mine]\n\
         kind = 'python'\npath = 'b.py'\ninterpreter = '{}'\n[tune]\nmethod = 'halving'\ngames = 16\n'mine.{}",
        *PYTHON,
        keys.join("\n'mine.")
    );
    lab.write("s.toml", spec).lab("run s.toml --out r").ok();
    assert!(lab.read("r/tuning.csv").contains(",0.9,7,0.125,"), "{}", lab.read("r/tuning.csv"));
}
