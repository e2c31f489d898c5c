//! What bots see of the time: under `time_scale`, and on a busy machine.

use std::process::Command;

use super::{CORNER, PYTHON, Running, course_bot, play};
use crate::sandbox::{Ran, Sandbox};

/// `cpu()` and `wall()` are the true times, which the lab cannot touch. `spin` computes until `is_over()`.
const TRUE_CLOCKS: &str = "\
def cpu(): return int(open('/proc/thread-self/schedstat').read().split()[0]) / 1e9
def wall(): return float(open('/proc/uptime').read().split()[0])
def spin(is_over):
    while not is_over(): sum(range(100))
";

/// Plays one pair in which `check` runs in the bot's one move as player 1, and fails if that raises.
fn check_in_a_move(preamble: &str, check: &str, args: &str) {
    let (lab, decide) = (Sandbox::new(), format!("if state.ptm: return 'U'\n{check}\nreturn 'R'"));
    lab.write("bots.py", course_bot(&format!("{TRUE_CLOCKS}{preamble}"), &decide)).write("corner.txt", CORNER);
    let ran = play(&lab, &format!("--bots bots.py random --map corner.txt --starts map --games 2 {args}")).ok();
    assert!(ran.stdout.contains("Player 1 won 1 out of 2") && !ran.stderr.contains("fault"), "{}", ran.stderr);
}

#[test]
fn every_clock_that_a_bot_reads_runs_so_many_times_as_fast_as_its_cpu_time() {
    let preamble = "import pickle, resource, timeit\nfrom datetime import datetime\nfrom time import monotonic\n\
                    class Holder: clock = time.time";
    let check = "\
assert pickle.loads(pickle.dumps((time.sleep, datetime.now())))[0] is time.sleep
readers = [Holder().clock, monotonic, time.perf_counter, timeit.default_timer, time.process_time, time.thread_time,
           lambda: time.time_ns() / 1e9, lambda: time.clock_gettime(time.CLOCK_MONOTONIC), lambda: os.times().elapsed,
           lambda: datetime.now().timestamp(), lambda: datetime.today().timestamp(),
           lambda: sum(resource.getrusage(resource.RUSAGE_SELF)[:2])]
for number, read in enumerate(readers):
    before, end = cpu(), read() + 2
    spin(lambda: read() >= end)
    assert 0.025 < cpu() - before < 0.07, (number, cpu() - before)";
    check_in_a_move(preamble, check, "--time-scale 50");
}

#[test]
fn every_wait_of_a_bot_ends_by_its_scaled_clock() {
    let preamble = "\
import asyncio, contextlib, multiprocessing, queue, select, signal, threading
def timer():
    rang = threading.Event()
    threading.Timer(20, rang.set).start()
    spin(rang.is_set)
def alarm():
    rang = []
    signal.signal(signal.SIGALRM, lambda *_: rang.append(1))
    signal.alarm(20)
    spin(lambda: rang)
def join():
    ended = threading.Event()
    thread = threading.Thread(target=spin, args=[ended.is_set])
    thread.start(), thread.join(20), ended.set(), thread.join()
def get():
    with contextlib.suppress(queue.Empty): queue.Queue().get(timeout=20)
def until(end): spin(lambda: time.time() >= end)
def worker():
    with multiprocessing.Pool(1) as pool: pool.apply(until, [time.time() + 20])";
    let check = "\
waits = [lambda: time.sleep(20), timer, alarm, join, get, lambda: select.select([], [], [], 20),
         lambda: asyncio.run(asyncio.sleep(20))]
for number, wait in enumerate(waits + [worker]):
    before, begun = wall(), time.time()
    wait()
    assert wall() - before < 15, number
    assert wait is worker or 19.9 < time.time() - begun < 30, (number, time.time() - begun)";
    check_in_a_move(preamble, check, "--time-scale 200 --time 100000s");
}

fn scaled_run(decide: &str, keys: &str) -> (Sandbox, Ran) {
    let lab = Sandbox::new();
    let spec = format!(
        "games = 2\nplayers = 'mine'\nopponents = 'random'\nmaps = 'corner.txt'\nstarts = 'map'\nmove_timeout = '10s'\n{keys}\n\
         [bots.mine]\nkind = 'python'\npath = 'bots.py'\ninterpreter = '{}'",
        *PYTHON
    );
    lab.write("s.toml", spec).write("corner.txt", CORNER).write("bots.py", course_bot(TRUE_CLOCKS, decide));
    let ran = lab.lab("run s.toml --out r --threads 1");
    (lab, ran)
}

#[test]
fn the_deadline_follows_the_scale_and_a_bot_that_is_only_made_late_is_told_so() {
    let watching = "end = time.time() + 5\nspin(lambda: time.time() >= end)\nreturn 'R'";
    let (lab, ran) = scaled_run(watching, "time_scale = 100");
    let ran = ran.ok().prints("on a machine 100 times slower").prints("of its 100 ms");
    assert!(!ran.stderr.contains("late") && lab.rows("r/summary.csv")[0]["timeouts"] == "0", "{}", ran.stderr);

    // It is late by less than the margin that an unscaled bot has.
    let fixed = "end = cpu() + 0.11\nspin(lambda: cpu() >= end)\nreturn 'R'";
    let (lab, ran) = scaled_run(fixed, "confirm = false\nsweep.time_scale = [10, 100]");
    ran.ok().tells("A bot of fixed depth").prints("10 to 100 times slower");
    let rows = lab.rows("r/summary.csv").into_iter().filter(|row| row["map"] == "all");
    assert_eq!(rows.map(|row| row["timeouts"].clone()).collect::<Vec<_>>(), ["0", "2"]);
    assert_eq!(lab.rows("r/timing.csv").iter().map(|row| &row["limit_ms"]).collect::<Vec<_>>(), ["1000", "100"]);
    assert!(lab.read("r/plots/times.svg").contains("Limit: 100 ms"));
}

#[test]
fn only_python_bots_are_scaled() {
    let lab = Sandbox::new();
    lab.lab("play --bots wall random --games 2 --time-scale 50").ok().tells("time_scale has no effect");
    lab.lab("play --bots alphabeta:time_scale=50 random").refuses("only a Python bot's clocks");
    lab.lab("play --bots wall random --time-scale 0").refuses("time_scale");
}

/// Runs the lab on one core, beside two busy processes.
fn crowded(lab: &Sandbox, args: &str) -> Ran {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let cores = status.lines().find_map(|line| line.strip_prefix("Cpus_allowed_list:")).unwrap();
    let pinned = || {
        let mut command = Command::new("taskset");
        command.args(["-c", cores.trim().split(['-', ',']).next().unwrap()]).current_dir(lab.path(""));
        command
    };
    // In sessions of their own, as the bots are: the kernel shares a core between sessions first.
    let busy = ["setsid", "sh", "-c", "while :; do :; done"];
    let _busy = [(); 2].map(|()| Running(pinned().args(busy).spawn().unwrap()));
    Ran::of(pinned().arg(env!("CARGO_BIN_EXE_lab")).args(args.split(' ')))
}

#[test]
fn a_busy_machine_takes_no_time_from_a_python_bot_that_watches_the_wall_clock() {
    let lab = Sandbox::new();
    let decide = "before, end = cpu(), time.time() + 0.15\nspin(lambda: time.time() >= end)\n\
                  assert cpu() - before > 0.12, cpu() - before\nreturn 'R'";
    lab.write("bots.py", course_bot(TRUE_CLOCKS, decide)).write("corner.txt", CORNER);
    let args = "--bots bots.py random --map corner.txt --starts map --games 2 --max-wait 0.25 --threads 1";
    let ran = crowded(&lab, &format!("play --python {} {args}", *PYTHON)).ok();
    assert!(!ran.stderr.contains("warning"), "{}", ran.stderr);
}

#[test]
fn the_games_of_a_program_that_a_busy_machine_starves_are_not_counted() {
    let lab = Sandbox::new();
    let program = "import json, sys, time\nfor line in sys.stdin:\n    message = json.loads(line)\n    \
                   end = time.time() + 0.0007 * message.get('time_ms', 0)\n    while time.time() < end: pass\n    \
                   if message['type'] != 'end': print(json.dumps({'move': 'R'}), flush=True)\n";
    let spec = format!(
        "games = 2\nplayers = 'mine'\nopponents = 'random'\nmaps = 'corner.txt'\nstarts = 'map'\nmove_timeout = '200ms'\n\
         bots.mine = {{ kind = 'process', command = ['{}', 'bot.py'] }}",
        *PYTHON
    );
    lab.write("s.toml", spec).write("bot.py", program).write("corner.txt", CORNER);
    crowded(&lab, "run s.toml --threads 1 --out r").exits(1).tells("the machine is too busy");
    assert!(!lab.lab("run s.toml --out r --dry-run").ok().stdout.contains("in the journal already"));
}
