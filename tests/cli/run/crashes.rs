//! Runs that are killed, interrupted or out of disk lose nothing.

use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};
use std::time::Duration;

use super::{QUICK, assert_same_tables, with_spec};
use crate::sandbox::{Ran, Sandbox};

/// Its first move takes an hour.
const ENDLESS: &str =
    r#"--set 'players=["minimax"]' --set 'maps=["empty_room"]' --set budget.time=1h --set minimax.depth=60"#;

fn size(sandbox: &Sandbox, file: &str) -> u64 {
    sandbox.path(file).metadata().map_or(0, |file| file.len())
}

/// Starts `lab`, and waits until `file` has more than `bytes`, or the run is over.
fn start_until(sandbox: &Sandbox, args: &str, file: &str, bytes: u64) -> Child {
    let mut child = sandbox.command(args).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while size(sandbox, file) <= bytes && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_micros(200));
    }
    child
}

fn end(mut child: Child, signal: i32) -> Option<i32> {
    if child.try_wait().unwrap().is_none() {
        // SAFETY: the child has not been reaped, so the id is still its own.
        unsafe { libc::kill(child.id() as i32, signal) };
    }
    child.wait().unwrap().code()
}

#[test]
fn runs_killed_at_random_moments_end_with_the_bytes_of_an_undisturbed_one() {
    let sandbox = with_spec(QUICK);
    let run = "run s.toml --set games=30000 --threads 2 --out";
    sandbox.lab(&format!("{run} calm")).ok();
    let whole = size(&sandbox, "calm/journal.lab");
    for round in 0..8 {
        // The scheduler makes the exact moment random. The last kills hit the writing of the outputs.
        let child = start_until(&sandbox, &format!("{run} hit"), "hit/journal.lab", whole * round * round / 50);
        end(child, if round % 3 == 2 { libc::SIGTERM } else { libc::SIGKILL });
    }
    end(start_until(&sandbox, &format!("{run} hit"), "hit/.games.csv.lab-draft", 0), libc::SIGKILL);
    sandbox.lab(&format!("{run} hit")).ok().tells("in the journal already");
    assert_same_tables(&sandbox, "calm", "hit");
    let files = |folder| std::fs::read_dir(sandbox.path(folder)).unwrap().count();
    assert_eq!(files("hit"), files("calm"), "no draft is left behind");
}

#[test]
fn a_signal_ends_a_long_move_and_leaves_partial_outputs_while_a_second_run_is_refused() {
    for signal in [libc::SIGINT, libc::SIGTERM] {
        let sandbox = with_spec(QUICK);
        let child = start_until(&sandbox, &format!("run s.toml --out a --threads 1 {ENDLESS}"), "a/journal.lab", 100);
        let second = sandbox.lab("run s.toml --out a --fresh");
        assert_eq!(end(child, signal), Some(130));
        second.exits(1).tells("another run is using a");
        assert!(sandbox.rows("a/games.csv").is_empty(), "a game that was cut short is not recorded");
        assert!(sandbox.read("a/report.md").to_lowercase().contains("partial"));
    }
}

#[test]
fn a_full_disk_fails_the_run_and_the_next_one_goes_on_from_there() {
    let sandbox = with_spec(QUICK);
    let run = "run s.toml --set games=4000 --out";
    sandbox.lab(&format!("{run} calm")).ok();
    let room = size(&sandbox, "calm/journal.lab") / 2;
    let mut command = sandbox.command(&format!("{run} full"));
    let limit = move || {
        // SAFETY: the limit is a valid struct.
        unsafe { libc::setrlimit(libc::RLIMIT_FSIZE, &libc::rlimit { rlim_cur: room, rlim_max: room }) };
        Ok(())
    };
    // SAFETY: the closure allocates nothing and takes no lock.
    Ran::of(unsafe { command.pre_exec(limit) }).exits(1).tells("cannot write full/journal.lab").tells("are kept");
    sandbox.lab(&format!("{run} full")).ok().tells("in the journal already");
    assert_same_tables(&sandbox, "calm", "full");
}
