//! A small shell process that kills a bot and its descendants when the lab lets go of it. It also
//! acts on the end of its pipe, and so when the lab is killed.

use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use crate::os::spawn::spawn;

/// The process group catches ordinary children, and the walk those that left the group. It asks `/proc`, or
/// on macOS `pgrep`. Stopping each parent first keeps it from making more.
const SCRIPT: &str = r#"
trap '' HUP INT TERM
end() {
    kill -s STOP "$1"
    for list in /proc/"$1"/task/*/children; do
        children=
        read -r children < "$list"
        for child in $children; do end "$child"; done
    done
    [ -d /proc/self ] || for child in $(/usr/bin/pgrep -P "$1"); do end "$child"; done
    kill -s KILL -- "-$1" "$1"
}
read -r bot && [ "$bot" ] || exit
read -r nothing
end "$bot"
"#;

pub struct Guard(Child);

impl Guard {
    /// Start it before the bot, so that the bot is never without one.
    pub fn start() -> io::Result<Self> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", SCRIPT, "lab-guard"]).env_clear().process_group(0);
        spawn(shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null())).map(Self)
    }

    /// `bot` leads its process group, and must not be reaped before this guard is dropped.
    pub fn watch(&mut self, bot: &Child) {
        self.tell(&bot.id().to_string());
    }

    fn tell(&mut self, line: &str) {
        if let Some(pipe) = &mut self.0.stdin {
            // Should the guard be gone, the lab still kills the group itself.
            let _ = pipe.write_all(format!("{line}\n").as_bytes());
        }
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        // Closing the pipe is not enough: a process that the lab's host has forked may hold it open too.
        self.tell("");
        let _ = self.0.wait();
    }
}

#[cfg(test)]
mod tests {
    use std::os::fd::AsFd;
    use std::os::unix::process::ExitStatusExt;

    use super::*;

    #[test]
    fn a_guard_ends_with_its_bot_although_its_pipe_has_leaked() {
        let leak = |guard: &Guard| guard.0.stdin.as_ref().unwrap().as_fd().try_clone_to_owned().unwrap();
        let (unused, mut guard) = (Guard::start().unwrap(), Guard::start().unwrap());
        let _leaked = [leak(&unused), leak(&guard)];
        let mut bot = Command::new("sleep").arg("60").process_group(0).spawn().unwrap();
        guard.watch(&bot);
        drop((unused, guard));
        assert_eq!(bot.wait().unwrap().signal(), Some(libc::SIGKILL));
    }
}
