//! A running outside program. No call waits past its deadline or past Ctrl-C, whatever the
//! program does with its pipes.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, ChildStdin, ChildStdout, ExitStatus};
use std::thread;
use std::time::{Duration, Instant};

use super::WATCH_INTERVAL;
use super::guard::Guard;
use super::launch::Launch;
use super::tail::{Echo, Tail};
use crate::base::cancel;
use crate::base::error::Result;

/// The longest reply line.
pub const LINE_LIMIT: usize = 64 << 10;
/// How often a wait looks for what cannot be polled.
const SHORT_INTERVAL: Duration = Duration::from_micros(500);
/// The time to exit in good order.
const EXIT_GRACE: Duration = Duration::from_millis(500);

/// Why there is nothing to read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Silence {
    Late,
    Ended,
    TooLong,
    Interrupted,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub cpu: Duration,
    /// The time that the lab spent waiting for it.
    pub wall: Duration,
}

/// What is known of a process once it has ended.
pub struct Remains {
    /// `None` if it had to be killed.
    pub status: Option<ExitStatus>,
    pub stderr: String,
    pub usage: Usage,
}

pub struct Process {
    child: Child,
    /// Gone once the child has been reaped.
    guard: Option<Guard>,
    stdin: Option<ChildStdin>,
    stdout: ChildStdout,
    unsent: VecDeque<u8>,
    sent: usize,
    /// Whether stdin closes once all is sent.
    last_input: bool,
    received: Vec<u8>,
    stderr: Tail,
    /// Since when the lab has been waiting, and for how long before that.
    asked: Instant,
    waited: Duration,
}

impl Process {
    pub fn start(launch: &Launch, echo: Option<Echo>) -> Result<Self> {
        Self::spawn(launch, echo).map_err(|cause| launch.refusal(&cause))
    }

    fn spawn(launch: &Launch, echo: Option<Echo>) -> io::Result<Self> {
        let asked = Instant::now();
        let mut guard = Guard::start()?;
        let mut child = launch.command().spawn()?;
        guard.watch(&child);
        let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let ((stdin, stdout), stderr) = pipes.expect("all three are piped");
        // SAFETY: the descriptor is open, and the call takes no pointer.
        unsafe { libc::fcntl(stdin.as_raw_fd(), libc::F_SETFL, libc::O_NONBLOCK) };
        Ok(Self {
            stderr: Tail::follow(stderr, echo)?,
            child,
            guard: Some(guard),
            stdin: Some(stdin),
            stdout,
            unsent: VecDeque::new(),
            sent: 0,
            last_input: false,
            received: Vec::new(),
            asked,
            waited: Duration::ZERO,
        })
    }

    /// Sends what the pipe takes now, and the rest during later waits.
    pub fn send(&mut self, text: &str) {
        if self.sent > 0 {
            self.asked = Instant::now();
        }
        self.unsent.extend(text.as_bytes());
        self.flush();
    }

    /// Ends the input once all of it is sent.
    pub fn hang_up(&mut self) {
        self.last_input = true;
        self.flush();
    }

    fn flush(&mut self) {
        while let Some(stdin) = self.stdin.as_mut().filter(|_| !self.unsent.is_empty()) {
            match stdin.write(self.unsent.as_slices().0) {
                Ok(count) => {
                    self.unsent.drain(..count);
                    self.sent += count;
                }
                Err(cause) if cause.kind() == ErrorKind::WouldBlock => return,
                // It has stopped reading; what it has written may still be an answer.
                Err(_) => self.stdin = None,
            }
        }
        if self.last_input {
            self.stdin = None;
        }
    }

    /// Drops what has been written unasked, so that it cannot pass for the next answer.
    pub fn discard_output(&mut self) {
        let now = Instant::now();
        while self.received.len() <= LINE_LIMIT && self.receive(now).is_ok() {}
        // A line that is not yet complete is still recognisable later.
        let complete = self.received.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        self.received.drain(..complete);
    }

    /// The next line that is not blank, trimmed.
    pub fn line(&mut self, deadline: Instant) -> Result<String, Silence> {
        let mut overdue = false;
        loop {
            while let Some(end) = self.received.iter().take(LINE_LIMIT + 1).position(|&byte| byte == b'\n') {
                let line = String::from_utf8_lossy(&self.received[..end]).trim().to_owned();
                self.received.drain(..=end);
                if !line.is_empty() {
                    return Ok(line);
                }
            }
            if self.received.len() > LINE_LIMIT {
                return Err(Silence::TooLong);
            } else if overdue {
                return Err(Silence::Late);
            }
            // One last read after the deadline: it may be the lab that was held up.
            overdue = Instant::now() >= deadline;
            self.await_output(deadline)?;
        }
    }

    /// All output up to its end.
    pub fn output(&mut self, limit: usize, deadline: Instant) -> Result<Vec<u8>, Silence> {
        loop {
            match self.await_output(deadline) {
                Ok(()) if self.received.len() > limit => return Err(Silence::TooLong),
                Ok(()) => {}
                Err(Silence::Ended) => return Ok(std::mem::take(&mut self.received)),
                Err(silence) => return Err(silence),
            }
        }
    }

    /// Waits until the program has read some of its input, which shows that it has started.
    pub fn await_reading(&mut self, deadline: Instant) -> Result<(), Silence> {
        self.await_condition(deadline, |process| process.unread() < process.sent || process.has_exited())?;
        if self.unread() < self.sent { Ok(()) } else { Err(Silence::Ended) }
    }

    fn unread(&self) -> usize {
        let mut count: libc::c_int = 0;
        if let Some(stdin) = &self.stdin {
            // SAFETY: FIONREAD writes one int.
            unsafe { libc::ioctl(stdin.as_raw_fd(), libc::FIONREAD, &raw mut count) };
        }
        count as usize
    }

    fn await_condition(&mut self, deadline: Instant, met: impl Fn(&Self) -> bool) -> Result<(), Silence> {
        loop {
            self.charge_wait();
            if met(self) {
                return Ok(());
            } else if cancel::requested() {
                return Err(Silence::Interrupted);
            } else if Instant::now() >= deadline {
                return Err(Silence::Late);
            }
            thread::sleep(SHORT_INTERVAL);
        }
    }

    fn charge_wait(&mut self) {
        let now = Instant::now();
        self.waited += now - std::mem::replace(&mut self.asked, now);
    }

    fn await_output(&mut self, deadline: Instant) -> Result<(), Silence> {
        let result = self.receive(deadline);
        self.charge_wait();
        result
    }

    /// Adds to `received`, and sends on meanwhile.
    fn receive(&mut self, deadline: Instant) -> Result<(), Silence> {
        let mut exited = false;
        loop {
            let left = if exited { Duration::ZERO } else { deadline.saturating_duration_since(Instant::now()) };
            let writing = self.stdin.as_ref().filter(|_| !self.unsent.is_empty()).map(AsRawFd::as_raw_fd);
            let readable = poll(self.stdout.as_raw_fd(), writing, left.min(WATCH_INTERVAL));
            self.flush();
            if cancel::requested() {
                return Err(Silence::Interrupted);
            } else if readable {
                let mut chunk = [0; 8192];
                let count = self.stdout.read(&mut chunk).unwrap_or(0);
                self.received.extend(&chunk[..count]);
                return if count == 0 { Err(Silence::Ended) } else { Ok(()) };
            } else if left.is_zero() {
                return Err(if exited { Silence::Ended } else { Silence::Late });
            }
            exited = self.has_exited();
        }
    }

    /// It is left unreaped, so that its id stays its own until its group has been killed.
    fn has_exited(&self) -> bool {
        // SAFETY: all zeroes is a valid siginfo_t, which the call fills.
        unsafe {
            let mut info: libc::siginfo_t = std::mem::zeroed();
            libc::waitid(libc::P_PID, self.child.id(), &raw mut info, libc::WEXITED | libc::WNOHANG | libc::WNOWAIT);
            info.si_signo != 0
        }
    }

    /// Ends its input, and gives it a moment to exit before it is killed.
    pub fn end(mut self) -> Remains {
        self.asked = Instant::now();
        self.stdin = None;
        let _ = self.await_condition(self.asked + EXIT_GRACE, Self::has_exited);
        self.kill()
    }

    pub fn kill(mut self) -> Remains {
        let exited = self.has_exited();
        let (status, cpu) = self.reap();
        self.charge_wait();
        let stderr = self.stderr.text(EXIT_GRACE);
        Remains { status: exited.then_some(status), stderr, usage: Usage { cpu, wall: self.waited } }
    }

    fn reap(&mut self) -> (ExitStatus, Duration) {
        self.guard = None;
        let id = self.child.id() as libc::pid_t;
        let mut status = 0;
        // SAFETY: `id` is an unreaped child that leads its group; all zeroes is a valid rusage.
        let usage = unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            libc::kill(-id, libc::SIGKILL);
            libc::wait4(id, &raw mut status, 0, &raw mut usage);
            usage
        };
        let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
        (ExitStatus::from_raw(status), time(usage.ru_utime) + time(usage.ru_stime))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if self.guard.is_some() {
            self.reap();
        }
    }
}

impl Remains {
    /// How it ended, as the rest of a sentence about it.
    pub fn ending(&self) -> String {
        match self.status {
            Some(status) => format!("ended ({status})"),
            None => "closed its output".into(),
        }
    }
}

/// Waits until `reading` can be read or `writing` written, and says whether it is the former.
fn poll(reading: RawFd, writing: Option<RawFd>, timeout: Duration) -> bool {
    let watch = |fd, events| libc::pollfd { fd, events, revents: 0 };
    let mut watched = [watch(reading, libc::POLLIN), watch(writing.unwrap_or(-1), libc::POLLOUT)];
    // SAFETY: `watched` holds two entries; a negative descriptor is skipped.
    unsafe { libc::poll(watched.as_mut_ptr(), 2, timeout.as_micros().div_ceil(1000) as libc::c_int) };
    watched[0].revents != 0
}
