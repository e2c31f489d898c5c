//! A small shell process that kills a bot and its descendants when the lab lets go of it. It acts
//! on the end of a pipe, so it also acts when the lab is killed.

use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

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
read -r bot || exit
read -r nothing
end "$bot"
"#;

pub struct Guard(Child);

impl Guard {
    /// Start it before the bot, so that the bot is never without one.
    pub fn start() -> io::Result<Self> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", SCRIPT, "lab-guard"]).env_clear().process_group(0);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().map(Self)
    }

    /// `bot` leads its process group, and must not be reaped before this guard is dropped.
    pub fn watch(&mut self, bot: &Child) {
        if let Some(pipe) = &mut self.0.stdin {
            // Should the guard be gone, the lab still kills the group itself.
            let _ = pipe.write_all(format!("{}\n", bot.id()).as_bytes());
        }
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        // `wait` closes the pipe first.
        let _ = self.0.wait();
    }
}
