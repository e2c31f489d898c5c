//! Starting, talking to and ending another program. No call blocks for longer than it is told to.

mod job;
mod pipes;

use std::io;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{ChildStderr, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use windows_sys::Win32::Foundation::WAIT_TIMEOUT;
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW, CREATE_SUSPENDED, CreateEventA, SetEvent, WaitForSingleObject,
};

use self::job::Job;
use self::pipes::{Input, Output};
use super::activity::Activity;
use super::trace::Observer;
use super::{SpawnError, limits};

/// What to run for `python3`, which few installations here have. A virtual environment has only the first.
pub const PYTHON_NAMES: &[&str] = &["python", "py", "python3"];
/// It names the event that [`Child::interrupt`] sets.
const INTERRUPT_VARIABLE: &str = "LAB_INTERRUPT_EVENT";
/// How long a pipe's thread may need to pass on the last thing that a program did.
const LAST_WORDS: Duration = Duration::from_millis(100);

/// A program that is killed with all its descendants when this is dropped, or when the lab dies.
pub struct Child {
    child: std::process::Child,
    job: Job,
    input: Input,
    output: Output,
    interrupt: OwnedHandle,
}

impl Child {
    /// Starts `command` away from the terminal and from Ctrl-C, with a cap on each process's memory.
    pub fn spawn(
        mut command: Command,
        memory_mb: Option<u64>,
        _observer: Option<Observer>,
    ) -> Result<(Self, ChildStderr), SpawnError> {
        static STARTED: AtomicU64 = AtomicU64::new(0);
        let event = format!("tron-lab-{}-{}\0", std::process::id(), STARTED.fetch_add(1, Ordering::Relaxed));
        // SAFETY: the name ends in NUL, and the call gives a new handle or null.
        let interrupt = unsafe { job::owned(CreateEventA(std::ptr::null(), 0, 0, event.as_ptr())) };
        let (interrupt, job) =
            (interrupt.map_err(SpawnError::Machine)?, Job::new(memory_mb).map_err(SpawnError::Machine)?);

        // Python would otherwise read and write its pipes in the code page.
        command.env(INTERRUPT_VARIABLE, event.trim_end_matches('\0')).env("PYTHONIOENCODING", "utf-8");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let spawned = command.creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP | CREATE_NO_WINDOW).spawn();
        let mut child = spawned.map_err(|cause| match limits::shortage(&cause) {
            Some(_) => SpawnError::Machine(cause),
            None => SpawnError::Program(cause),
        })?;
        job.adopt(&child).inspect_err(|_| drop(child.kill())).map_err(SpawnError::Machine)?;
        let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let ((stdin, stdout), stderr) = pipes.expect("all three are piped");
        let (input, output) =
            (Input::new(stdin).map_err(SpawnError::Machine)?, Output::new(stdout).map_err(SpawnError::Machine)?);
        Ok((Self { child, job, input, output, interrupt }, stderr))
    }

    /// Takes all of `bytes`, to be written when the pipe has room.
    pub fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.input.write(bytes)
    }

    pub fn close_input(&mut self) {
        self.input.close();
    }

    /// Whether it has begun to read its input.
    pub fn has_read(&self) -> bool {
        if self.input.first_was_read.get().is_none() && self.has_exited() {
            std::thread::sleep(LAST_WORDS);
        }
        self.input.first_was_read.get() == Some(&true)
    }

    /// Waits up to `timeout` for output. Returns how many bytes it read, which is 0 at the end of the output.
    pub fn read(&mut self, bytes: &mut [u8], _writing: bool, timeout: Duration) -> Option<usize> {
        self.output.read(bytes, if self.has_exited() { LAST_WORDS } else { timeout })
    }

    pub fn has_exited(&self) -> bool {
        // SAFETY: the handle is open for as long as it is borrowed.
        unsafe { WaitForSingleObject(self.child.as_raw_handle(), 0) != WAIT_TIMEOUT }
    }

    pub fn activity(&self) -> Activity {
        self.job.activity()
    }

    /// Its CPU time, at little cost. Here that of its descendants is included.
    pub fn own_cpu(&self) -> Duration {
        self.activity().cpu
    }

    /// The most bytes of memory that it and its descendants have held.
    pub fn resident(&mut self) -> u64 {
        self.activity().resident
    }

    /// Sets the event named in its environment. Only a program that waits for that notices it.
    pub fn interrupt(&self) {
        // SAFETY: the handle is open for as long as it is borrowed.
        unsafe { SetEvent(self.interrupt.as_raw_handle()) };
    }

    pub fn kill(&mut self) -> Option<ExitStatus> {
        self.job.kill();
        self.child.wait().ok()
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Whether a program ended because something else asked for that. An exit code does not tell.
pub fn was_killed(_status: ExitStatus) -> bool {
    false
}

/// The program that `path` stands for, which may leave out the extension.
pub fn executable(path: &Path) -> Option<PathBuf> {
    let has = |extension: &str| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension));
    let with = |extension| if has(extension) { path.to_owned() } else { path.with_added_extension(extension) };
    ["exe", "com", "bat", "cmd"]
        .map(with)
        .into_iter()
        .find(|path| path.symlink_metadata().is_ok_and(|file| !file.is_dir()))
}

/// Whether `program` may only be the Store's offer to install it.
pub fn may_be_a_stub(program: &Path) -> bool {
    program.parent().is_some_and(|folder| folder.ends_with("WindowsApps"))
}

/// Runs `line` as a user's shell would.
pub fn shell(line: &str) -> Command {
    let mut command = Command::new("cmd");
    command.arg("/c").raw_arg(line);
    command
}

/// The number by which Slurm knows the user, on a system that can have Slurm.
pub fn user_id() -> Option<u32> {
    None
}
