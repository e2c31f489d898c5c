//! Misbehaving bots: each fault is the bot's own, and nothing of it outlasts the lab.

use std::fs;
use std::process::{Command, Stdio};

use super::{CORNER, PLAY_SAFE, PYTHON, Running, course_bot, eventually, play, shell_bot};
use crate::sandbox::{Ran, Sandbox};

const SHELL: &str = r#"process:command=["sh","bot.sh"]"#;

/// The `U` of a fault is safe for player 1 at first. It then wins only by playing `R`.
const LEDGE: &str = "#######\n#  ## #\n#1###2#\n#######\n";
const ON_LEDGE: &str = "--map ledge.txt --starts map --no-image";

fn with_maps() -> Sandbox {
    let lab = Sandbox::new();
    lab.write("corner.txt", CORNER).write("ledge.txt", LEDGE);
    lab
}

/// One game on the ledge, which the bot must win after a fault in its first move.
fn recovers(lab: &Sandbox, bot: &str, deadline: &str) -> Ran {
    let args = format!("play --bots '{bot}' wall {ON_LEDGE} --python '{}' --max-wait {deadline}", *PYTHON);
    let ran = lab.lab(&args).ok().prints("Player 1 won!");
    assert_eq!(ran.stderr.matches("\n== ").count(), 1, "{}", ran.stderr);
    ran
}

fn shell_fault(first_move: &str, deadline: &str) -> Ran {
    let lab = with_maps();
    lab.write("bot.sh", shell_bot(&format!("if [ -e done ]; then {PLAY_SAFE}; else : > done; {first_move}; fi")));
    recovers(&lab, SHELL, deadline)
}

fn python_fault(first_move: &str, settings: &str, deadline: &str) -> Ran {
    let lab = with_maps();
    let decide = format!("if os.path.exists('done'): return safe[0]\nopen('done', 'w').close()\n{first_move}");
    lab.write("bots.py", course_bot("", &decide));
    recovers(&lab, &format!("student:{settings}"), deadline)
}

#[test]
fn a_late_answer_is_not_taken_for_the_next_move() {
    shell_fault(r#"sleep 3.24; echo '{"move":"L"}'"#, "3").tells("timeout: no move within 3s");
}

#[test]
fn a_second_answer_is_not_taken_for_the_next_move() {
    shell_fault(r#"printf '{"move":"?"}\n{"move":"L"}\n'"#, "60").tells(r#"illegal: "?" is not one of U, "#);
}

#[test]
fn a_hung_program_is_killed_and_restarted() {
    shell_fault("echo thinking >&2; sleep 600", "3").tells("it was killed").tells("thinking");
}

#[test]
fn a_program_that_dies_is_restarted_even_if_its_child_holds_the_pipes() {
    shell_fault("sleep 600 & echo oops >&2; exit 3", "60").tells("crash: it ended (exit status: 3)").tells("oops");
}

#[test]
fn garbage_and_endless_lines_are_illegal() {
    shell_fault(r"printf 'up\033[2J\n'", "60").tells(r#"illegal: it wrote "up\u{1b}[2J""#);
    shell_fault("cat /dev/zero", "60").tells("illegal: its reply is longer than 64 KB");
}

#[test]
fn a_slow_python_bot_is_stopped_where_it_is() {
    python_fault("time.sleep(600)", "", "3").tells("timeout: ");
}

#[test]
fn a_python_bot_that_swallows_every_exception_is_late_all_the_same() {
    python_fault("while True:\n    try: time.sleep(600)\n    except BaseException: pass", "", "3")
        .tells("it was killed");
}

#[test]
fn an_exception_an_exit_and_a_wrong_value_each_cost_one_move() {
    python_fault("return 1 / 0", "", "60").tells("ZeroDivisionError").tells("bots.py\", line 10, in decide");
    python_fault("os._exit(9)", "", "60").tells("crash: it ended (exit status: 9)");
    python_fault("return", "", "60").tells(r#"illegal: "None" is not one of"#);
}

#[test]
fn the_memory_cap_stops_a_greedy_bot() {
    python_fault("bytearray(1 << 30)", "memory_mb=200", "60").tells("MemoryError");
}

#[test]
fn starting_and_cleaning_up_are_off_the_clock() {
    let lab = with_maps();
    let bot = course_bot("time.sleep(3.5)", "return safe[0]") + "    def cleanup(self): raise KeyError('untidy')\n";
    lab.write("bots.py", bot);
    let ran = recovers(&lab, "student", "3").tells("in cleanup(), which is not counted").tells("untidy");
    assert!(!ran.stderr.contains("timeout"));
}

#[test]
fn in_lightbike_a_fault_loses_at_once() {
    let lab = with_maps();
    lab.write("bot.sh", shell_bot("echo '{\"move\": 5}'"));
    let ran = play(&lab, &format!("--game lightbike --bots '{SHELL}' wall --games 4")).ok();
    ran.prints("Player 2 won 4 out of 4 times").tells("(4 illegal)");
}

#[test]
fn a_bot_that_thinks_off_the_clock_is_flagged() {
    let lab = with_maps();
    // The opponent takes as long as the thread needs, so that the machine's load does not matter.
    let ponder = "import threading\ndef ponder():\n    while not os.path.exists('go'): time.sleep(0.01)\n    \
                  while time.thread_time() < 0.3 + 1.5 * (float(open('waited').read())): pass\n    open('done', 'w').close()\n\
                  threading.Thread(target=ponder).start()";
    let decide = "open('waited', 'w').write(str(time.time() - os.path.getmtime('launched')))\nreturn 'R'";
    lab.write("bots.py", course_bot(ponder, decide) + "    def cleanup(self): os._exit(0)\n");
    let wait = ": > go; until [ -e done ]; do sleep 0.05; done; echo '{\"move\":\"U\"}'";
    lab.write("bot.sh", shell_bot(wait)).write("launched", "");
    let ran = play(&lab, &format!("--bots student '{SHELL}' --map corner.txt --starts map")).ok();
    assert!(ran.tells("student used ").stderr.matches("of CPU time").count() == 1);
}

#[test]
fn faults_are_counted_in_their_own_columns_and_logged_within_bounds() {
    let lab = with_maps();
    let spec = "games = 20\nplayers = ['late', 'crashing', 'wrong']\nopponents = ['wall']\nmaps = ['corner.txt']\n\
                starts = 'map'\nmove_timeout = '60s'\n";
    let table = |name: &str| format!("[bots.{name}]\nkind = 'process'\ncommand = ['sh', '{name}/bot.sh']\n");
    lab.write("spec.toml", [spec, &table("crashing"), &table("wrong"), &table("late"), "budget.time = '1ms'"].concat());
    lab.write("late/bot.sh", shell_bot("read -r never"));
    lab.write("crashing/bot.sh", shell_bot("yes noise $$ | head -n 50000 >&2; echo the cause >&2; exit 1"));
    lab.write("wrong/bot.sh", shell_bot("echo '{\"move\":\"north\"}'"));
    lab.lab("run spec.toml --out out").ok().tells("faults.log");
    for row in lab.rows("out/summary.csv") {
        let kind = ["late", "crashing", "wrong"].map(|bot| bot == row["bot"]);
        assert_eq!(["timeouts", "crashes", "illegal"].map(|column| row[column] != "0"), kind, "{row:?}");
    }
    let lost_as_player_1 =
        lab.rows("out/games.csv").into_iter().filter(|game| game["pair"] == "0" && game["seat"] == "1");
    let endings: Vec<_> = lost_as_player_1.map(|game| format!("{} {}", game["moves"], game["ending"])).collect();
    assert_eq!(endings, ["U timeout", "U crash", "U illegal"]);
    let log = lab.read("out/faults.log");
    assert!(log.matches("the cause").count() == 3 && log.len() < 20_000, "{log}");
}

fn is_running(id: &str) -> bool {
    let state = Ran::of(Command::new("ps").args(["-o", "stat=", "-p", id])).stdout;
    !state.trim().is_empty() && !state.trim().starts_with('Z')
}

#[test]
fn no_child_outlives_the_lab_however_it_ends() {
    for (signal, code) in [(Some(libc::SIGINT), Some(130)), (Some(libc::SIGKILL), None), (None, Some(0))] {
        let lab = with_maps();
        // On Linux, even a grandchild in a session of its own is found.
        let escape = if cfg!(target_os = "linux") && signal.is_some() { "setsid" } else { "" };
        let spawn =
            format!("trap '' INT TERM HUP; sleep 600 & a=$!; {escape} sleep 600 & echo $$ $a $! > new; mv new ids");
        let then = if signal.is_some() { "wait" } else { PLAY_SAFE };
        lab.write("bot.sh", shell_bot(&format!("{spawn}; {then}")));
        let mut command =
            lab.command(&format!("play --bots '{SHELL}' wall --map corner.txt --starts map --max-wait 600"));
        let mut running = Running(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
        eventually("the bot is asked for a move", || lab.path("ids").exists());
        signal.into_iter().for_each(|signal| running.signal(signal));
        assert_eq!(running.exit_code(), code);
        for id in fs::read_to_string(lab.path("ids")).unwrap().split_whitespace() {
            eventually("its processes are gone", || !is_running(id));
        }
    }
}
