//! A running outside program. No call waits past its deadline or past Ctrl-C, whatever the
//! program does with its pipes.

use std::collections::VecDeque;
use std::io::{self, ErrorKind};
use std::process::ExitStatus;
use std::thread;
use std::time::{Duration, Instant};

use super::WATCH_INTERVAL;
use super::launch::Launch;
use super::stderr::{Echo, StderrTail};
use crate::base::{Result, cancel};
use crate::os::process::Child;

/// The longest reply line.
pub const LINE_LIMIT: usize = 64 << 10;
/// How often a wait looks for what cannot be polled.
const SHORT_INTERVAL: Duration = Duration::from_micros(500);
/// The time to exit in good order.
const EXIT_GRACE: Duration = Duration::from_millis(500);

/// Why there is nothing to read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReadError {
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
pub struct ExitReport {
    /// `None` if it had to be killed.
    pub status: Option<ExitStatus>,
    pub stderr: String,
    pub usage: Usage,
}

pub struct Process {
    child: Child,
    unsent: VecDeque<u8>,
    sent: usize,
    /// Whether stdin closes once all is sent.
    last_input: bool,
    received: Vec<u8>,
    stderr: StderrTail,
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
        let (child, stderr) = Child::spawn(launch.command(), launch.memory_mb)?;
        Ok(Self {
            stderr: StderrTail::follow(stderr, echo)?,
            child,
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
        while !self.unsent.is_empty() {
            match self.child.write(self.unsent.as_slices().0) {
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

    /// Drops what has been written unasked, so that it cannot pass for the next answer.
    pub fn discard_output(&mut self) {
        let now = Instant::now();
        while self.received.len() <= LINE_LIMIT && self.receive(now).is_ok() {}
        // A line that is not yet complete is still recognisable later.
        let complete = self.received.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        self.received.drain(..complete);
    }

    /// The next line that is not blank, trimmed.
    pub fn line(&mut self, deadline: Instant) -> Result<String, ReadError> {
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
                return Err(ReadError::TooLong);
            } else if overdue {
                return Err(ReadError::Late);
            }
            // One last read after the deadline: it may be the lab that was held up.
            overdue = Instant::now() >= deadline;
            self.await_output(deadline)?;
        }
    }

    /// All output up to its end.
    pub fn output(&mut self, limit: usize, deadline: Instant) -> Result<Vec<u8>, ReadError> {
        loop {
            match self.await_output(deadline) {
                Ok(()) if self.received.len() > limit => return Err(ReadError::TooLong),
                Ok(()) => {}
                Err(ReadError::Ended) => return Ok(std::mem::take(&mut self.received)),
                Err(error) => return Err(error),
            }
        }
    }

    /// Waits until the program has read some of its input, which shows that it has started.
    pub fn await_reading(&mut self, deadline: Instant) -> Result<(), ReadError> {
        self.await_condition(deadline, |process| {
            process.child.unread_input() < process.sent || process.child.has_exited()
        })?;
        if self.child.unread_input() < self.sent { Ok(()) } else { Err(ReadError::Ended) }
    }

    fn await_condition(&mut self, deadline: Instant, met: impl Fn(&Self) -> bool) -> Result<(), ReadError> {
        loop {
            self.charge_wait();
            if met(self) {
                return Ok(());
            } else if cancel::requested() {
                return Err(ReadError::Interrupted);
            } else if Instant::now() >= deadline {
                return Err(ReadError::Late);
            }
            thread::sleep(SHORT_INTERVAL);
        }
    }

    fn charge_wait(&mut self) {
        let now = Instant::now();
        self.waited += now - std::mem::replace(&mut self.asked, now);
    }

    fn await_output(&mut self, deadline: Instant) -> Result<(), ReadError> {
        let result = self.receive(deadline);
        self.charge_wait();
        result
    }

    /// Adds to `received`, and sends on meanwhile.
    fn receive(&mut self, deadline: Instant) -> Result<(), ReadError> {
        let mut exited = false;
        loop {
            let left = if exited { Duration::ZERO } else { deadline.saturating_duration_since(Instant::now()) };
            let mut chunk = [0; 8192];
            let read = self.child.read(&mut chunk, !self.unsent.is_empty(), left.min(WATCH_INTERVAL));
            self.flush();
            if cancel::requested() {
                return Err(ReadError::Interrupted);
            } else if let Some(count) = read {
                self.received.extend(&chunk[..count]);
                return if count == 0 { Err(ReadError::Ended) } else { Ok(()) };
            } else if left.is_zero() {
                return Err(if exited { ReadError::Ended } else { ReadError::Late });
            }
            exited = self.child.has_exited();
        }
    }

    /// Ends its input, and gives it a moment to exit before it is killed.
    pub fn end(mut self) -> ExitReport {
        self.asked = Instant::now();
        self.child.close_input();
        let _ = self.await_condition(self.asked + EXIT_GRACE, |process| process.child.has_exited());
        self.kill()
    }

    pub fn kill(mut self) -> ExitReport {
        let (exited, cpu) = (self.child.has_exited(), self.child.cpu_time());
        let status = self.child.kill().filter(|_| exited);
        self.charge_wait();
        ExitReport { status, stderr: self.stderr.text(EXIT_GRACE), usage: Usage { cpu, wall: self.waited } }
    }
}

impl ExitReport {
    /// How it ended, as the rest of a sentence about it.
    pub fn ending(&self) -> String {
        match self.status {
            Some(status) => format!("ended ({status})"),
            None => "closed its output".into(),
        }
    }
}
