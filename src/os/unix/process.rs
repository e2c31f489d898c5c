//! Starting, talking to and ending another program. No call blocks for longer than it is told to.

mod guard;

use std::io::{self, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions};

use self::guard::Guard;
use super::SpawnError;
use super::activity::Activity;
use super::limits::{self, INHERITED_FILE_LIMIT};
use super::trace::Observer;
#[cfg(target_os = "linux")]
use super::trace::seccomp;

/// What to run for `python3`.
pub const PYTHON_NAMES: &[&str] = &["python3"];

/// A program that is killed with all its descendants when this is dropped, or when the lab dies.
pub struct Child {
    child: std::process::Child,
    /// Gone once the child has been reaped.
    guard: Option<Guard>,
    stdin: Option<ChildStdin>,
    stdout: ChildStdout,
    written: u64,
    #[cfg(target_os = "linux")]
    tracer: Option<seccomp::Tracer>,
    #[cfg(not(target_os = "linux"))]
    memory_mb: Option<u64>,
    resident: Option<u64>,
}

impl Child {
    /// Starts `command` away from the terminal and from Ctrl-C, with a cap on each process's memory.
    /// `observer` is told of the files that they use.
    pub fn spawn(
        mut command: Command,
        memory_mb: Option<u64>,
        observer: Option<Observer>,
    ) -> Result<(Self, ChildStderr), SpawnError> {
        let open_files = *INHERITED_FILE_LIMIT;
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        // SAFETY: `confine` makes only async-signal-safe system calls, and allocates nothing.
        unsafe { command.pre_exec(move || confine(memory_mb, open_files)) };
        let mut guard = Guard::start().map_err(SpawnError::Machine)?;
        #[cfg(target_os = "linux")]
        let (child, tracer) = seccomp::spawn_if_observed(&mut command, observer).map_err(SpawnError::Machine)?;
        #[cfg(not(target_os = "linux"))]
        let (child, _) = (super::spawn::spawn(&mut command), observer);
        let mut child =
            child.map_err(|cause| match limits::memory_cap_mb().filter(|&most| memory_mb > Some(most)) {
                Some(most) if cause.raw_os_error() == Some(libc::EPERM) => SpawnError::MemoryCap(most),
                _ if limits::shortage(&cause).is_some() => SpawnError::Machine(cause),
                _ => SpawnError::Program(cause),
            })?;
        guard.watch(&child);
        let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let ((stdin, stdout), stderr) = pipes.expect("all three are piped");
        rustix::io::ioctl_fionbio(&stdin, true).map_err(|cause| SpawnError::Machine(cause.into()))?;
        let child = Self {
            child,
            guard: Some(guard),
            stdin: Some(stdin),
            stdout,
            written: 0,
            #[cfg(target_os = "linux")]
            tracer,
            #[cfg(not(target_os = "linux"))]
            memory_mb,
            resident: None,
        };
        Ok((child, stderr))
    }

    /// Writes what the pipe takes now, or fails with `WouldBlock`.
    pub fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stdin
            .as_mut()
            .ok_or(io::ErrorKind::BrokenPipe)?
            .write(bytes)
            .inspect(|&count| self.written += count as u64)
    }

    pub fn close_input(&mut self) {
        self.stdin = None;
    }

    /// Whether it has begun to read its input.
    pub fn has_read(&self) -> bool {
        let unread = |stdin| {
            cfg_select! {
                target_os = "linux" => rustix::io::ioctl_fionread(stdin).ok(),
                _ => rustix::fs::fstat(stdin).ok().map(|pipe| pipe.st_size as u64),
            }
        };
        self.stdin.as_ref().and_then(unread).unwrap_or(0) < self.written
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

    #[cfg(target_os = "linux")]
    pub fn activity(&self) -> Activity {
        let mut activity = Activity::default();
        // The tracer is looked at before and after, as it and the program take turns.
        let tracer = self.tracer.as_ref().and_then(seccomp::Tracer::thread);
        tracer.inspect(|thread| activity.add_thread(thread));
        activity.queued = Duration::ZERO;
        activity.add_process(self.child.id());
        tracer.inspect(|thread| activity.add_thread(thread));
        activity
    }

    /// macOS has no cap on memory, so a program that is found above its own is aborted.
    #[cfg(not(target_os = "linux"))]
    pub fn activity(&self) -> Activity {
        let mut activity = Activity::default();
        activity.add_process(self.child.id());
        if self.guard.is_some() && self.memory_mb.is_some_and(|most| activity.resident >> 20 > most) {
            let _ = process::kill_process_group(Pid::from_child(&self.child), Signal::ABORT);
        }
        activity
    }

    /// Its CPU time, at little cost. That of its descendants may be left out.
    pub fn own_cpu(&self) -> Duration {
        cfg_select! {
            target_os = "linux" => super::activity::cpu_clock(self.child.id()).unwrap_or_default(),
            _ => self.activity().cpu,
        }
    }

    /// The bytes of memory that it and its descendants held when this was first asked.
    pub fn resident(&mut self) -> u64 {
        let resident = self.resident.unwrap_or_else(|| self.activity().resident);
        *self.resident.insert(resident)
    }

    /// Sends SIGURG to it and its descendants. Only a program that asks for this signal notices it.
    pub fn interrupt(&self) {
        for id in self.activity().processes.into_iter().filter_map(|id| Pid::from_raw(id as i32)) {
            let _ = process::kill_process(id, Signal::URG);
        }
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
fn confine(memory_mb: Option<u64>, open_files: Rlimit) -> io::Result<()> {
    let limit = |resource, bytes| process::setrlimit(resource, Rlimit { current: Some(bytes), maximum: Some(bytes) });
    process::setsid()?;
    // Orphans among its descendants then become its children, where the guard finds them.
    #[cfg(target_os = "linux")]
    let _ = process::set_child_subreaper(Some(Pid::INIT));
    process::setrlimit(Resource::Nofile, open_files)?;
    // A crashing bot would otherwise leave a core file for every move.
    limit(Resource::Core, 0)?;
    // Unlike a cap on address space, this spares runtimes that reserve far more than they use.
    Ok(memory_mb
        .filter(|_| cfg!(target_os = "linux"))
        .map_or(Ok(()), |megabytes| limit(Resource::Data, megabytes << 20))?)
}

/// Whether a program ended by a signal that asks for that, unlike those of a crash. A shell adds 128 to its child's.
pub fn was_killed(status: ExitStatus) -> bool {
    let signal = status.signal().or(status.code().map(|code| code - 128));
    signal.is_some_and(|signal| [libc::SIGKILL, libc::SIGTERM, libc::SIGHUP, libc::SIGINT].contains(&signal))
}

/// The program that `path` stands for.
pub fn executable(path: &Path) -> Option<PathBuf> {
    path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0).then(|| path.into())
}

/// Whether `program` may only be an offer to install it.
pub fn may_be_a_stub(_program: &Path) -> bool {
    false
}

/// Runs `line` as a user's shell would.
pub fn shell(line: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", line]);
    command
}

/// The number by which Slurm knows the user, on a system that can have Slurm.
pub fn user_id() -> Option<u32> {
    Some(process::getuid().as_raw())
}
