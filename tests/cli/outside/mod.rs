//! Outside bots and solvers, `lab play`, and lightbike over TCP.

mod class;
mod clocks;
mod evidence;
mod faults;
mod handed_in;
mod identity;
mod machine;
mod play;
mod process;
mod python;
mod revisions;
mod sandboxed;
mod set_order;
mod settings;
mod solvers;
mod tcp;
mod tuning;

use std::process::{Child, Command};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use crate::sandbox::{Ran, Sandbox};

/// No working bot is late by this, however loaded the machine.
const PATIENCE: Duration = Duration::from_secs(60);

/// The interpreter itself: a version manager's shim would cost more than the tests.
pub static PYTHON: LazyLock<String> = LazyLock::new(|| {
    Ran::of(Command::new("python3").args(["-c", "import sys; print(sys.executable)"])).ok().stdout.trim().to_owned()
});

/// Player 2 has no move, so a game is over after two plies, and player 1 wins it by playing `R`.
const CORNER: &str = "######\n#1 #2#\n######\n";

/// A course bot whose `decide` has the body `decide`, with `state` and its `safe` moves at hand.
pub fn course_bot(preamble: &str, decide: &str) -> String {
    format!(
        "import os, random, sys, time\nfrom tronproblem import *\n{preamble}\nclass StudentBot:\n    \
         def decide(self, asp):\n        state = asp.get_start_state()\n        \
         safe = sorted(asp.get_safe_actions(state.board, state.player_locs[state.ptm])) or ['U']\n        {}\n",
        decide.replace('\n', "\n        ")
    )
}

/// A JSON-lines bot for `sh` that runs `on_move` for each request, which is in `$line`.
fn shell_bot(on_move: &str) -> String {
    format!(
        "while read -r line; do case $line in\n*'\"start\"'*) echo '{{}}';;\n*'\"move\"'*) {on_move};;\nesac; done\n"
    )
}

/// For [`shell_bot`]: answers with the first safe move.
const PLAY_SAFE: &str =
    r#"safe=${line#*'"safe":["'}; [ "$safe" = "$line" ] && safe=U; echo "{\"move\":\"${safe%%\"*}\"}""#;

/// `lab play` with `args`, under a generous deadline.
fn play(lab: &Sandbox, args: &str) -> Ran {
    lab.lab(&format!("play --threads 1 --python '{}' --max-wait {} {args}", *PYTHON, PATIENCE.as_secs()))
}

#[track_caller]
pub fn eventually(what: &str, mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !condition() {
        assert!(Instant::now() < deadline, "never happened: {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// A `lab` in the background, which a failing test does not leave behind.
pub struct Running(pub Child);

impl Running {
    pub fn signal(&self, signal: i32) {
        // SAFETY: the call takes no pointer, and the id is that of an unreaped child.
        assert_eq!(unsafe { libc::kill(self.0.id() as i32, signal) }, 0);
    }

    pub fn exit_code(&mut self) -> Option<i32> {
        self.0.wait().unwrap().code()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
