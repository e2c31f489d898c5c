//! Starting, talking to and ending another program. No call blocks for longer than it is told to.

use std::io::{self, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions};

use super::activity;
use super::guard::Guard;

/// A program that is killed with all its descendants when this is dropped, or when the lab dies.
pub struct Child {
    child: std::process::Child,
    /// Gone once the child has been reaped.
    guard: Option<Guard>,
    stdin: Option<ChildStdin>,
    stdout: ChildStdout,
}

impl Child {
    /// Starts `command` away from the terminal and from Ctrl-C, with a cap on each process's memory.
    pub fn spawn(mut command: Command, memory_mb: Option<u64>) -> io::Result<(Self, ChildStderr)> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        // SAFETY: `confine` makes only async-signal-safe system calls, and allocates nothing.
        unsafe { command.pre_exec(move || confine(memory_mb)) };
        let mut guard = Guard::start()?;
        let mut child = command.spawn()?;
        guard.watch(&child);
        let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let ((stdin, stdout), stderr) = pipes.expect("all three are piped");
        let blocking = rustix::io::ioctl_fionbio(&stdin, true);
        let child = Self { child, guard: Some(guard), stdin: Some(stdin), stdout };
        blocking?;
        Ok((child, stderr))
    }

    /// Writes what the pipe takes now, or fails with `WouldBlock`.
    pub fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?.write(bytes)
    }

    pub fn close_input(&mut self) {
        self.stdin = None;
    }

    /// How many of the written bytes it has yet to read.
    pub fn unread_input(&self) -> usize {
        self.stdin.as_ref().and_then(|stdin| rustix::io::ioctl_fionread(stdin).ok()).unwrap_or(0) as usize
    }

    /// Waits up to `timeout` for output, or with `writing` until there is room for more input.
    /// Returns how many bytes it read, which is 0 at the end of the output.
    pub fn read(&mut self, bytes: &mut [u8], writing: bool, timeout: Duration) -> Option<usize> {
        let mut watched = arrayvec::ArrayVec::<_, 2>::new();
        watched.push(PollFd::new(&self.stdout, PollFlags::IN));
        watched.extend(self.stdin.as_ref().filter(|_| writing).map(|stdin| PollFd::new(stdin, PollFlags::OUT)));
        poll(&mut watched, timeout.try_into().ok().as_ref()).ok()?;
        let readable = !watched[0].revents().is_empty();
        drop(watched);
        readable.then(|| self.stdout.read(bytes).unwrap_or(0))
    }

    /// It is left unreaped, so that its id stays its own until its group has been killed.
    pub fn has_exited(&self) -> bool {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        !matches!(process::waitid(WaitId::Pid(Pid::from_child(&self.child)), options), Ok(None))
    }

    /// Of the program and its descendants.
    pub fn cpu_time(&self) -> Duration {
        activity::cpu_time(self.child.id())
    }

    pub fn kill(&mut self) -> Option<ExitStatus> {
        if self.guard.take().is_some() {
            let _ = process::kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        }
        self.child.wait().ok()
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Runs in the child, before its program does.
fn confine(memory_mb: Option<u64>) -> io::Result<()> {
    let limit = |resource, bytes| process::setrlimit(resource, Rlimit { current: Some(bytes), maximum: Some(bytes) });
    process::setsid()?;
    // Orphans among its descendants then become its children, where the guard finds them.
    #[cfg(target_os = "linux")]
    let _ = process::set_child_subreaper(Some(Pid::INIT));
    // A crashing bot would otherwise leave a core file for every move.
    limit(Resource::Core, 0)?;
    // Unlike a cap on address space, this spares runtimes that reserve far more than they use.
    Ok(memory_mb.map_or(Ok(()), |megabytes| limit(Resource::Data, megabytes << 20))?)
}

pub fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}
