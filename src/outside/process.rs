//! A running outside program. No call waits past its deadline or past Ctrl-C, whatever the
//! program does with its pipes.

use std::collections::VecDeque;
use std::io::ErrorKind;
use std::process::ExitStatus;
use std::thread;
use std::time::{Duration, Instant};

use super::deadline::{Clock, Deadline};
use super::program::Program;
use super::protocol::Protocol;
use super::sandbox::{Excess, Scratch};
use super::socket::Socket;
use super::stderr::{Echo, StderrTail};
use super::stopwatch::Stopwatch;
use super::supervision::Group;
use crate::engine::MoveTime;
use crate::os::process::Child;
use crate::os::{SpawnError, limits};
use crate::{Result, cancel};

/// The longest reply line.
pub const LINE_LIMIT: usize = 64 << 10;
/// How often a wait looks for what cannot be polled.
const SHORT_INTERVAL: Duration = Duration::from_micros(500);
/// The time to exit in good order.
const EXIT_GRACE: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReadError {
    Late,
    Ended,
    TooLong,
    Interrupted,
    /// It has passed a limit of its sandbox.
    Excess(Excess),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    /// With that of its helpers.
    pub cpu: Duration,
    /// The time that the lab spent waiting for it, less that in which the machine held it up.
    pub wall: Duration,
}

pub struct ExitReport {
    /// `None` if the lab had to kill it.
    pub status: Option<ExitStatus>,
    /// Whether the system killed any process for lack of memory while this one ran.
    pub memory_ran_out: bool,
    pub stderr: String,
    pub usage: Usage,
}

pub struct Process {
    pub child: Child,
    pub group: Group,
    /// If it is talked to over one, in place of its input and output.
    socket: Option<Socket>,
    /// In a sandbox. It comes after the child, so that it is removed after that has ended.
    scratch: Option<Scratch>,
    /// What the latest look found.
    excess: Option<Excess>,
    stopwatch: Stopwatch,
    unsent: VecDeque<u8>,
    sent: usize,
    /// Whether stdin closes once all is sent.
    last_input: bool,
    received: Vec<u8>,
    stderr: StderrTail,
    waiting_since: Instant,
    usage: Usage,
    memory_kills: u64,
}

impl Process {
    pub fn start(program: &Program, group: Group, echo: Option<Echo>) -> Result<Self> {
        let launch = &program.launch;
        let (waiting_since, memory_kills) = (Instant::now(), limits::memory_kills());
        let socket = program.protocol.as_ref().and_then(Protocol::over_tcp).map(|_| Socket::listen()).transpose();
        let socket = socket.map_err(|cause| launch.error(SpawnError::Machine(cause)))?;
        let (command, scratch) = launch.command(group.hash_seed, socket.as_ref())?;
        let spawned = Child::spawn(command, launch.memory_mb, program.observer(scratch.as_ref()));
        let (child, stderr) = spawned.map_err(|cause| launch.error(cause))?;
        Ok(Self {
            stderr: StderrTail::follow(stderr, echo).map_err(|cause| launch.error(SpawnError::Machine(cause)))?,
            child,
            group,
            socket,
            scratch,
            excess: None,
            stopwatch: Stopwatch::default(),
            unsent: VecDeque::new(),
            sent: 0,
            last_input: false,
            received: Vec::new(),
            waiting_since,
            usage: Usage::default(),
            memory_kills,
        })
    }

    /// Sends what the pipe takes now, and the rest during later waits.
    pub fn send(&mut self, text: &str) {
        if self.sent > 0 || self.socket.is_some() {
            self.waiting_since = Instant::now();
        }
        self.unsent.extend(text.as_bytes());
        self.flush();
    }

    /// Starts the clock for an answer that may take `time`.
    pub fn start_clock(&mut self, clock: Clock, time: Duration) -> Deadline {
        self.stopwatch = Stopwatch::start(&self.child, self.usage.wall);
        if clock == Clock::Wall {
            return Deadline::after(time);
        }
        let used = self.child.activity().cpu;
        self.stopwatch.note_look(&self.child, used);
        Deadline::after_cpu(time, used)
    }

    /// What it has taken since its clock was started.
    pub fn move_time(&self) -> MoveTime {
        self.stopwatch.read(&self.child, self.usage.wall)
    }

    /// Ends the input once all of it is sent.
    pub fn hang_up(&mut self) {
        self.last_input = true;
        self.flush();
    }

    fn flush(&mut self) {
        while !self.unsent.is_empty() {
            let bytes = self.unsent.as_slices().0;
            match self.socket.as_mut().map_or_else(|| self.child.write(bytes), |socket| socket.write(bytes)) {
                Ok(count) => {
                    self.unsent.drain(..count);
                    self.sent += count;
                }
                Err(cause) if cause.kind() == ErrorKind::WouldBlock => return,
                // It has stopped reading; what it has written may still be an answer.
                Err(_) => self.unsent.clear(),
            }
        }
        if self.last_input {
            self.child.close_input();
        }
    }

    /// Drops the replies that were written unasked, so that none can pass for the next answer.
    pub fn discard_output(&mut self, is_whole: impl Fn(&str) -> bool) {
        while self.received.len() <= LINE_LIMIT && self.read(Duration::ZERO).is_some_and(|count| count > 0) {}
        while take_reply(&mut self.received, &is_whole).is_some() {}
    }

    /// The next line that is not blank, trimmed. Text that `is_whole` needs no line break.
    pub fn reply(&mut self, deadline: &mut Deadline, is_whole: impl Fn(&str) -> bool) -> Result<String, ReadError> {
        let mut overdue = false;
        loop {
            if let Some(reply) = take_reply(&mut self.received, &is_whole) {
                return Ok(self.as_if_outside(reply));
            } else if self.received.len() > LINE_LIMIT {
                return Err(ReadError::TooLong);
            } else if overdue {
                return Err(ReadError::Late);
            }
            overdue = deadline.has_passed();
            self.receive(deadline)?;
        }
    }

    /// All output up to its end.
    pub fn output(&mut self, limit: usize, mut deadline: Deadline) -> Result<Vec<u8>, ReadError> {
        loop {
            match self.receive(&mut deadline) {
                Ok(()) if self.received.len() > limit => return Err(ReadError::TooLong),
                Ok(()) => {}
                Err(ReadError::Ended) => return Ok(std::mem::take(&mut self.received)),
                Err(error) => return Err(error),
            }
        }
    }

    /// Waits until the program has read some of its input, which shows that it has started.
    pub fn await_reading(&mut self, time: Duration) -> Result<(), ReadError> {
        self.await_condition(time, |child| child.has_read() || child.has_exited())?;
        if self.child.has_read() { Ok(()) } else { Err(ReadError::Ended) }
    }

    fn await_condition(&mut self, time: Duration, is_met: impl Fn(&Child) -> bool) -> Result<(), ReadError> {
        let mut deadline = Deadline::after(time);
        while !is_met(&self.child) {
            if cancel::requested() {
                return Err(ReadError::Interrupted);
            } else if deadline.has_passed() {
                return Err(ReadError::Late);
            }
            thread::sleep(SHORT_INTERVAL);
            self.watch(&mut deadline);
        }
        Ok(())
    }

    fn watch(&mut self, deadline: &mut Deadline) {
        let held_up = deadline.update(|| {
            let activity = self.child.activity();
            self.stopwatch.note_look(&self.child, activity.cpu);
            self.excess = self.scratch.as_mut().and_then(|scratch| scratch.excess(activity.resident));
            activity
        });
        self.count_wait();
        self.usage.wall = self.usage.wall.saturating_sub(held_up);
    }

    fn count_wait(&mut self) {
        let now = Instant::now();
        self.usage.wall += now - std::mem::replace(&mut self.waiting_since, now);
    }

    /// Waits for more output, and sends on meanwhile. What has come is read even after the deadline.
    fn receive(&mut self, deadline: &mut Deadline) -> Result<(), ReadError> {
        let mut exited = false;
        loop {
            let was_overdue = deadline.has_passed();
            let read = self.read(if exited { Duration::ZERO } else { deadline.next_wait() });
            self.watch(deadline);
            self.excess.map_or(Ok(()), |excess| Err(ReadError::Excess(excess)))?;
            match read {
                _ if cancel::requested() => return Err(ReadError::Interrupted),
                Some(1..) => return Ok(()),
                Some(0) => return Err(ReadError::Ended),
                None if exited => return Err(ReadError::Ended),
                None if was_overdue => return Err(ReadError::Late),
                // A helper may hold the pipe open after the program has ended.
                None => exited = self.child.has_exited(),
            }
        }
    }

    fn read(&mut self, timeout: Duration) -> Option<usize> {
        let mut chunk = [0; 8192];
        let count = match &mut self.socket {
            Some(socket) => {
                // What it prints is not for the lab, and must not fill the pipe.
                self.child.read(&mut chunk, false, Duration::ZERO);
                socket.read(&mut chunk, timeout)
            }
            None => self.child.read(&mut chunk, !self.unsent.is_empty(), timeout),
        };
        self.received.extend(&chunk[..count.unwrap_or(0)]);
        self.flush();
        count
    }

    /// Ends its input, and gives it a moment to exit before it is killed.
    pub fn end(mut self) -> ExitReport {
        // Its helpers cannot be found once it has exited.
        self.usage.cpu = self.child.activity().cpu;
        self.waiting_since = Instant::now();
        self.child.close_input();
        self.socket = None;
        let _ = self.await_condition(EXIT_GRACE, Child::has_exited);
        self.kill()
    }

    pub fn kill(mut self) -> ExitReport {
        let exited = self.child.has_exited();
        self.usage.cpu = self.usage.cpu.max(self.child.activity().cpu);
        let status = self.child.kill().filter(|_| exited);
        self.count_wait();
        let memory_ran_out =
            status.is_some_and(|status| !status.success()) && limits::memory_kills() > self.memory_kills;
        let stderr = self.as_if_outside(self.stderr.text(EXIT_GRACE));
        ExitReport { status, memory_ran_out, stderr, usage: self.usage }
    }

    fn as_if_outside(&self, text: String) -> String {
        self.scratch.as_ref().map(|scratch| scratch.as_if_outside(&text)).unwrap_or(text)
    }
}

fn take_reply(received: &mut Vec<u8>, is_whole: impl Fn(&str) -> bool) -> Option<String> {
    while !received.is_empty() {
        let end = received.iter().take(LINE_LIMIT + 1).position(|&byte| byte == b'\n');
        let length = end.map_or(received.len(), |end| end + 1);
        let line = String::from_utf8_lossy(&received[..length]).trim().to_owned();
        if end.is_none() && !is_whole(&line) {
            break;
        }
        received.drain(..length);
        if !line.is_empty() {
            return Some(line);
        }
    }
    None
}

impl ExitReport {
    /// How it ended, as a sentence about it.
    pub fn ending(&self) -> String {
        self.status.map_or("it closed its output".into(), |status| format!("it ended ({status})"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;

    #[test]
    fn the_replies_do_not_depend_on_how_the_output_is_cut() {
        let mut rng = Rng::seeded(1);
        let pieces: [&[u8]; 7] = [b"\n", b"\r\n", b" ", b"{}", "é".as_bytes(), b"\xff", b"\0"];
        for _ in 0..2000 {
            let output: Vec<u8> = (0..20).flat_map(|_| *rng.pick(&pieces).unwrap()).chain(b"\n").copied().collect();
            let (mut received, mut replies) = (Vec::new(), Vec::new());
            for chunk in output.chunks(1 + rng.below(9)) {
                received.extend(chunk);
                replies.extend(std::iter::from_fn(|| take_reply(&mut received, |_| false)));
            }
            let text = String::from_utf8_lossy(&output);
            assert_eq!(replies, text.lines().map(str::trim).filter(|line| !line.is_empty()).collect::<Vec<_>>());
        }
    }
}
