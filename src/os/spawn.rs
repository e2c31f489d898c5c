//! Starting programs from several threads. A new process holds the lab's open files until its program runs, and
//! keeps those that were not yet marked to be closed then.

use std::io;
use std::process::{Child, Command};
use std::sync::{PoisonError, RwLock};

static STARTING: RwLock<()> = RwLock::new(());

/// macOS cannot make a pipe and mark it in one step, so a start on another thread could keep it open for ever.
pub fn spawn(command: &mut Command) -> io::Result<Child> {
    if cfg!(target_os = "macos") {
        return between_spawns(|| command.spawn());
    }
    let _shared = STARTING.read().unwrap_or_else(PoisonError::into_inner);
    command.spawn()
}

/// Does `work` while no program is being started.
pub fn between_spawns<T>(work: impl FnOnce() -> T) -> T {
    let _alone = STARTING.write().unwrap_or_else(PoisonError::into_inner);
    work()
}
