//! `lab submit`: its scripts under a plain shell, and the whole of it on a real Slurm.

use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use crate::sandbox::{Ran, Sandbox};

const SPEC: &str = "games = 20\nplayers = ['ta1']\nopponents = ['wall']\nmaps = ['small_room']\n";
/// Each character that means something to a shell or to `sbatch`.
const AWKWARD: &str = "it's $(touch x) `b` %j \"c\" #d";

fn quoted(text: &str) -> String {
    shlex::try_quote(text).unwrap().into()
}

#[test]
fn the_printed_scripts_give_the_bytes_of_a_single_run_whatever_the_paths() {
    let lab = Sandbox::new();
    let arguments = format!("{} --set {}", quoted(&format!("{AWKWARD}.toml")), quoted(&format!("title={AWKWARD}")));
    lab.write(&format!("{AWKWARD}.toml"), format!("{SPEC}[sweep]\nta1.budget.nodes = [10, 20]"));
    let submit = format!("submit {arguments} --shards 2 --dry-run -- --time=5");
    let printed = lab.lab(&submit).ok().prints("#SBATCH --array=0-1\n").prints("--time=5").stdout;
    assert!(!lab.path("results").exists());

    let scripts: Vec<&str> = printed.split("#!/bin/sh").collect();
    let shell = |script, task| Ran::of(Command::new("sh").args(["-c", script]).env("SLURM_ARRAY_TASK_ID", task));
    shell(scripts[1], "0").ok();
    lab.lab(&submit).ok().prints("#SBATCH --array=1\n");
    shell(scripts[1], "1").ok();
    shell(scripts[2], "").ok();
    lab.lab(&format!("run {arguments} --out whole")).ok();
    assert_eq!(lab.read(&format!("results/{AWKWARD}/games.csv")), lab.read("whole/games.csv"));
    assert!(!lab.path("x").exists());
}

#[test]
fn what_cannot_run_on_a_cluster_is_refused_with_the_reason() {
    let lab = Sandbox::new();
    lab.write("a.toml", SPEC);
    lab.lab("submit a.toml --shards 2 --dry-run --set stop.width=0.1").refuses("cannot be split");
    lab.lab("submit a.toml --shards 2 --dry-run -- --array=0-9").refuses("sets sbatch's --array=0-9 itself");
    Ran::of(lab.command("submit a.toml --shards 2").env("PATH", lab.path("empty"))).exits(1).tells("login node");
    assert!(!lab.path("results").exists());
}

/// A sandbox whose `bin/` has stand-ins for Slurm's commands, and the `PATH` that finds them first.
fn with_sbatch(script: &str) -> (Sandbox, String) {
    let lab = Sandbox::new();
    lab.write("a.toml", SPEC).write("bin/squeue", "#!/bin/sh\n").write("bin/sbatch", format!("#!/bin/sh\n{script}"));
    Ran::of(Command::new("chmod").arg("+x").args(["bin/squeue", "bin/sbatch"].map(|name| lab.path(name)))).ok();
    let path = format!("{}:{}", lab.path("bin").display(), env::var("PATH").unwrap());
    (lab, path)
}

#[test]
fn variables_that_override_a_script_do_not_reach_sbatch() {
    let (lab, path) = with_sbatch("env > seen; echo 1");
    let variables = [("SBATCH_ARRAY_INX", "0"), ("SBATCH_WAIT", "1"), ("SBATCH_PARTITION", "short")];
    Ran::of(lab.command("submit a.toml --shards 2").env("PATH", path).envs(variables)).ok();
    assert_eq!(variables.map(|(name, _)| lab.read("seen").contains(name)), [false, false, true]);
}

#[test]
fn an_array_that_is_too_large_gets_its_remedy() {
    let (lab, path) = with_sbatch("echo 'sbatch: error: Invalid job array specification' >&2; exit 1");
    Ran::of(lab.command("submit a.toml --shards 1002").env("PATH", path)).exits(1).tells("MaxArraySize");
}

#[test]
fn a_merge_job_that_is_killed_leaves_no_exit_code_under_bash() {
    let lab = Sandbox::new();
    let printed = lab.write("a.toml", SPEC).lab("submit a.toml --shards 1 --dry-run").ok().stdout;
    let script = printed.rsplit("#!/bin/sh").next().unwrap().replace(env!("CARGO_BIN_EXE_lab"), "kill $$; sleep 1; :");
    lab.write("results/a/slurm/merge.exit", "0\n");
    assert_eq!(Ran::of(Command::new("bash").args(["-c", &script])).code, None);
    assert!(!lab.path("results/a/slurm/merge.exit").exists());
}

/// Plays its first safe move. In task 1 it stops answering after ten games, while the file
/// `$GATE` exists, so that the task is sure to be cancelled midway.
const GATED_BOT: &str = r#"
import os, time
GATE = os.environ.get("GATE") if os.environ.get("SLURM_ARRAY_TASK_ID") == "1" else None
def count_games(more):
    with open(GATE + ".games", "a") as file:
        file.write("." * more)
        return file.tell()
class StudentBot:
    def decide(self, asp):
        while GATE and count_games(0) >= 10 and os.path.exists(GATE):
            open(GATE + ".reached", "w").close()
            time.sleep(0.1)
        state = asp.get_start_state()
        return min(asp.get_safe_actions(state.board, state.player_locs[state.ptm]), default="U")
    def cleanup(self):
        if GATE:
            count_games(1)
"#;

fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(120), "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(200));
    }
}

#[test]
#[ignore = "needs the one-node Slurm of .ci/slurm, named by LAB_SLURM_CONF"]
fn a_cancelled_task_is_resubmitted_alone_and_the_merge_equals_a_single_run() {
    let conf = env::var("LAB_SLURM_CONF").expect("LAB_SLURM_CONF is what `.ci/slurm start` prints");
    let lab = Sandbox::new();
    lab.write("bot/gated.py", GATED_BOT).write("gate", "");
    lab.write(
        "a.toml",
        "games = 60\nplayers = ['bot/gated.py']\nopponents = ['ta1']\nmaps = ['small_room']\n\
                         move_timeout = '5m'\nbots.'bot/gated.py'.files = ['gated.py']\n[[expect]]\nat_least = 0.9",
    );
    let on_cluster = |command: &mut Command| Ran::of(command.env("SLURM_CONF", &conf).env("GATE", lab.path("gate")));
    let submit =
        |more| on_cluster(&mut lab.command(&format!("submit a.toml --shards 3 --out {} {more}", quoted(AWKWARD))));
    let result = |file: &str| format!("{AWKWARD}/{file}");

    let first = submit("").ok().prints("Submitted shards 0-2 as job ").stdout;
    let job = first.lines().next().unwrap().rsplit(' ').next().unwrap().trim_end_matches('.');
    wait_until("task 1 is midway", || lab.path("gate.reached").exists());
    assert!(!submit("").ok().prints("in the queue already").stdout.contains("Submitted"));
    on_cluster(Command::new("scancel").arg(format!("{job}_1"))).ok();
    wait_until("the merge has given up", || lab.path(&result("slurm/merge.exit")).exists());
    assert!(lab.read(&result("slurm/merge.log")).contains("shard-1-of-3 has only"));
    assert!(!lab.path(&result("games.csv")).exists());

    fs::remove_file(lab.path("gate")).unwrap();
    submit("--wait").exits(3).prints("Submitted shards 1 as job ").prints("gated");
    assert!(lab.read(&result("slurm/shard-1.log")).contains("in the journal already"));
    submit("").ok().prints("Nothing to submit");
    lab.lab("run a.toml --out whole").exits(3);
    for file in ["games.csv", "summary.csv"] {
        assert_eq!(lab.read(&result(file)), lab.read(&format!("whole/{file}")));
    }
}
