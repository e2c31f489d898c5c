//! A Python process that runs a module of the lab's on a user's file, and answers each line with a line. It is no bot,
//! so it has neither a clock nor a sandbox, and as little as possible lies between a question and its answer.

use std::fmt;
use std::io::{ErrorKind, Write};
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::json;

use super::{HOST, STARTER, python_json};
use crate::os::SpawnError;
use crate::os::process::Child;
use crate::outside::WATCH_INTERVAL;
use crate::outside::launch::{find_program, set_environment};
use crate::outside::stderr::StderrTail;
use crate::{Error, Result, Value, cancel};

/// For one answer.
const PATIENCE: Duration = Duration::from_secs(60);
const LONGEST_ANSWER: usize = 64 << 20;

pub struct Interpreter {
    child: Child,
    stderr: StderrTail,
    unsent: Vec<u8>,
    received: Vec<u8>,
}

impl Interpreter {
    /// Calls `main` of the first of `modules`, in the folder of the file at `path`.
    pub fn start(modules: &[(&str, &str)], path: &Path, rules: &Value) -> Result<Self> {
        let folder = path.parent().unwrap_or(path);
        let mut command = Command::new(find_program(folder, "python3".as_ref()).unwrap_or("python3".into()));
        set_environment(command.args(["-c", STARTER]).current_dir(folder), 0);
        let failed = |cause: &dyn fmt::Display| {
            Error::failed(format!("cannot run python3: {cause}")).remedy("install Python 3.7 or later")
        };
        let (child, stderr) = Child::spawn(command, None, None).map_err(|failure| match failure {
            SpawnError::Program(cause) | SpawnError::Machine(cause) => failed(&cause),
            SpawnError::MemoryCap(_) => unreachable!("it has none"),
        })?;
        let sources: serde_json::Map<_, _> =
            HOST.iter().chain(modules).map(|&(name, source)| (name.into(), source.into())).collect();
        let boot = json!({ "modules": sources, "main": modules[0].0, "path": path.to_string_lossy(), "rules": python_json(rules) });
        let stderr = StderrTail::follow(stderr, None).map_err(|cause| failed(&cause))?;
        Ok(Self { child, stderr, unsent: format!("{boot}\n").into_bytes(), received: Vec::new() })
    }

    /// An empty question only waits for a line. If the user's code ends the process or hangs, the error is bad input.
    pub fn ask(&mut self, question: fmt::Arguments<'_>) -> Result<&str> {
        if question.as_str() != Some("") {
            writeln!(self.unsent, "{question}").expect("memory takes every write");
        }
        self.received.clear();
        let (mut chunk, mut waiting_since) = ([0; 4096], None);
        while self.received.last() != Some(&b'\n') {
            if !self.unsent.is_empty() {
                match self.child.write(&self.unsent) {
                    Ok(count) => drop(self.unsent.drain(..count)),
                    Err(cause) if cause.kind() == ErrorKind::WouldBlock => {}
                    Err(_) => self.unsent.clear(),
                }
            }
            match self.child.read(&mut chunk, !self.unsent.is_empty(), WATCH_INTERVAL) {
                Some(count @ 1..) if self.received.len() < LONGEST_ANSWER => self.received.extend(&chunk[..count]),
                Some(1..) => {
                    return Err(Error::bad_input(format!("a position takes more than {} MB", LONGEST_ANSWER >> 20)));
                }
                Some(0) => {
                    cancel::check()?;
                    return Err(Error::bad_input(
                        format!("its process ended\n{}", self.stderr.text(WATCH_INTERVAL)).trim_end(),
                    ));
                }
                None if waiting_since.get_or_insert_with(Instant::now).elapsed() > PATIENCE => {
                    return Err(Error::bad_input(format!(
                        "one of its methods has not returned after {} s",
                        PATIENCE.as_secs()
                    )));
                }
                None => cancel::check()?,
            }
        }
        std::str::from_utf8(&self.received).map_err(|_| Error::bad_input("its process gave no usable answer"))
    }
}
