//! Plays an outside program as a bot: deadlines, faults and restarts.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::Bridge;
use super::faults::{FaultDetail, excerpt};
use super::process::{ExitReport, LINE_LIMIT, Process, ReadError};
use super::program::Program;
use super::protocol::{self, Protocol, Reply, Request};
use crate::base::{Error, ErrorKind, Result, Rng, cancel};
use crate::problem::{Bot, Fault, Game, GameResult, Player, Turn};

/// How long a late bot has to finish before it counts as hung. The lab waits, so that the late
/// answer cannot pass for the next one, and the bot does not run in its opponent's time.
const HUNG_AFTER: Duration = Duration::from_millis(250);

pub struct OutsideBot {
    bridge: Bridge,
    program: Arc<Program>,
    /// It has been told of the current game, and has answered every request.
    process: Option<Process>,
    seat: Player,
    seed: u32,
    requests: u64,
}

impl OutsideBot {
    pub fn new(bridge: Bridge, program: Arc<Program>) -> Self {
        Self { bridge, program, process: None, seat: Player::One, seed: 0, requests: 0 }
    }

    fn ask<G: Game>(&mut self, state: &G::State, allowance: Duration) -> Result<G::Move, FaultDetail> {
        let program = self.program.clone();
        let protocol = protocol_of(&program);
        let mut time = allowance + program.margin;
        let mut process = match self.process.take() {
            Some(process) => process,
            None => {
                if !protocol.has_handshake() {
                    time += program.start_timeout;
                }
                open(&self.bridge, &program, self.seat, self.seed)
                    .map_err(|error| FaultDetail::of(Fault::Crash, error))?
            }
        };
        self.requests += 1;
        process.discard_output();
        process.send(&protocol.request(&Request::<G> { id: self.requests, state, allowance, margin: program.margin }));
        let answer = self.await_reply(&mut process, Instant::now() + time);
        let name = match answer {
            Ok(answer) => {
                self.process = Some(process);
                answer?
            }
            Err(ProtocolError::Read(ReadError::Late)) => return Err(self.overdue(process, allowance)),
            Err(lost) => return Err(self.lose(process, lost)),
        };
        let legal = G::legal_moves(state);
        legal.iter().copied().find(|&mv| G::move_name(mv) == name).ok_or_else(|| {
            let names: Vec<String> = legal.into_iter().map(G::move_name).collect();
            FaultDetail::new(Fault::Illegal, format!("{} is not one of {}", excerpt(&name), names.join(", ")))
        })
    }

    /// The inner result is the bot's own answer: a move's name, or a fault that it reports.
    fn await_reply(
        &self,
        process: &mut Process,
        deadline: Instant,
    ) -> Result<Result<String, FaultDetail>, ProtocolError> {
        loop {
            let line = process.line(deadline).map_err(ProtocolError::Read)?;
            match protocol_of(&self.program).reply(&line, self.requests) {
                Reply::Move(name) => return Ok(Ok(name)),
                Reply::Fault(incident) => return Ok(Err(incident)),
                Reply::Garbage => return Err(ProtocolError::Garbage(line)),
                Reply::Stale if Instant::now() > deadline + HUNG_AFTER => {
                    return Err(ProtocolError::Read(ReadError::Late));
                }
                Reply::Stale => {}
            }
        }
    }

    /// Keeps a late process if it finishes soon, and kills it otherwise.
    fn overdue(&mut self, mut process: Process, allowance: Duration) -> FaultDetail {
        let summary = format!("no move within {}", humantime::format_duration(allowance));
        match self.await_reply(&mut process, Instant::now() + HUNG_AFTER) {
            Ok(answer) => {
                self.process = Some(process);
                FaultDetail::new(Fault::Timeout, summary).with(answer.err().map(|late| late.detail).unwrap_or_default())
            }
            Err(_) => FaultDetail::new(Fault::Timeout, summary + "; it was killed")
                .with(self.record_exit(process.kill()).stderr),
        }
    }

    /// Ends a process that can no longer be talked to.
    fn lose(&self, process: Process, lost: ProtocolError) -> FaultDetail {
        let (summary, report) = lost.explain(process);
        let fault = if matches!(lost, ProtocolError::Garbage(_) | ProtocolError::Read(ReadError::TooLong)) {
            Fault::Illegal
        } else {
            Fault::Crash
        };
        FaultDetail::new(fault, summary).with(self.record_exit(report).stderr)
    }

    fn record_exit(&self, report: ExitReport) -> ExitReport {
        self.bridge.0.idle.account(&self.program.name, report)
    }

    /// Waits for the host to run `cleanup()`, which is off the clock. An error in it decides nothing.
    fn await_cleanup(&self, mut process: Process) -> Option<Process> {
        let (incident, process) = match acknowledgement(&mut process, self.program.start_timeout) {
            Ok(reply) => {
                let incident = |error| FaultDetail::new(Fault::Crash, "it raised an error").with(error);
                (protocol::reported_error(&reply).map(incident), Some(process))
            }
            Err(lost) => (Some(self.lose(process, lost)), None),
        };
        if let Some(mut incident) = incident {
            incident.summary.insert_str(0, "in cleanup(), which is not counted: ");
            self.bridge.0.log.record(&self.program, &incident, String::new);
        }
        process
    }
}

impl<G: Game> Bot<G> for OutsideBot {
    fn begin(&mut self, _state: &G::State, seat: Player, rng: &mut Rng) {
        (self.process, self.seat, self.seed, self.requests) = (None, seat, rng.next_u32(), 0);
        if protocol_of(&self.program).has_handshake() {
            // A failure shows again at the first move, where it can be counted.
            self.process = open(&self.bridge, &self.program, seat, self.seed).ok();
        }
    }

    fn choose(&mut self, state: &G::State, turn: &mut Turn<'_>) -> Result<G::Move, Fault> {
        self.ask::<G>(state, self.bridge.allowance(turn.budget)).map_err(|incident| {
            self.bridge.0.log.record(&self.program, &incident, || format!("position: {}", G::json(state)));
            incident.fault
        })
    }

    fn end(&mut self, result: GameResult) {
        let Some(mut process) = self.process.take() else { return };
        let protocol = protocol_of(&self.program);
        if protocol.has_handshake() {
            process.send(&Protocol::end(result.score(self.seat)));
        }
        let kept =
            if matches!(protocol, Protocol::Python { .. }) { self.await_cleanup(process) } else { Some(process) };
        if let Some(process) = kept {
            self.bridge.0.idle.put(&self.program, process);
        }
    }
}

/// Why a conversation cannot go on.
enum ProtocolError {
    Read(ReadError),
    Garbage(String),
}

impl ProtocolError {
    /// Ends the process, and says what went wrong.
    fn explain(&self, process: Process) -> (String, ExitReport) {
        let summary = match self {
            Self::Read(ReadError::Ended) => {
                let report = process.end();
                return (format!("it {}", report.ending()), report);
            }
            Self::Read(ReadError::Late | ReadError::Interrupted) => "it did not answer in time".into(),
            Self::Read(ReadError::TooLong) => format!("its reply is longer than {} KB", LINE_LIMIT >> 10),
            Self::Garbage(line) => format!("it wrote {}, which is not a reply", excerpt(line)),
        };
        (summary, process.kill())
    }
}

fn protocol_of(program: &Program) -> &Protocol {
    program.protocol.as_ref().expect("only solvers have no protocol")
}

/// The next line, which must be a JSON object.
fn acknowledgement(process: &mut Process, time: Duration) -> Result<Value, ProtocolError> {
    let line = process.line(Instant::now() + time).map_err(ProtocolError::Read)?;
    serde_json::from_str(&line).ok().filter(Value::is_object).ok_or(ProtocolError::Garbage(line))
}

/// A process that is ready for a game: an idle one if it still answers, else a new one.
fn open(bridge: &Bridge, program: &Program, seat: Player, seed: u32) -> Result<Process> {
    cancel::check()?;
    let protocol = protocol_of(program);
    let start = protocol.start(&program.game, seat, seed);
    if let Some(mut idle) = bridge.0.idle.take(program) {
        idle.discard_output();
        if let Ok(process) = handshake(idle, program, &start) {
            return Ok(process);
        }
    }
    let process = Process::start(&program.launch, bridge.0.echo)?;
    match protocol {
        Protocol::Python { boot } => handshake(handshake(process, program, boot)?, program, &start),
        Protocol::Jsonl { .. } => handshake(process, program, &start),
        Protocol::Text(_) => Ok(process),
    }
}

/// Sends `message`, and waits out the start-up allowance for the bot to say that it is ready.
fn handshake(mut process: Process, program: &Program, message: &str) -> Result<Process> {
    process.send(message);
    let lost = match acknowledgement(&mut process, program.start_timeout) {
        Ok(reply) => {
            let Some(error) = protocol::reported_error(&reply) else { return Ok(process) };
            let mut error = Error::bad_input(error);
            error.remedy = reply["help"].as_str().map(str::to_owned);
            return Err(error);
        }
        Err(lost) => lost,
    };
    cancel::check()?;
    let (summary, report) = lost.explain(process);
    let is_jsonl = matches!(program.protocol, Some(Protocol::Jsonl { .. }));
    let others = program.adapters.protocols.iter().map(|other| format!(", or needs protocol = {:?}", other.name));
    let advice = format!(
        "it must answer the start message with a flushed line such as {{\"ready\": true}} and print all else to stderr{}",
        others.collect::<String>()
    );
    Err(match lost {
        ProtocolError::Read(ReadError::Ended) => early_end(&report),
        ProtocolError::Read(ReadError::Late) => {
            let remedy = "raise start_timeout if it is only slow";
            Error::bad_input(format!("it was not ready after {}", humantime::format_duration(program.start_timeout)))
                .remedy(if is_jsonl { format!("{advice}; {remedy}") } else { remedy.into() })
        }
        _ if is_jsonl => Error::bad_input(summary).remedy(advice),
        _ => Error::bad_input(summary).remedy("check interpreter and wrapper"),
    })
}

fn early_end(report: &ExitReport) -> Error {
    let error = Error::bad_input(format!("it {}", report.ending()));
    match report.stderr.rsplit_once('\n') {
        Some((_, last)) => Error::bad_input(format!("{}: {}", error.message, last.trim()))
            .remedy(format!("its output ended with:\n{}", report.stderr)),
        None if report.stderr.is_empty() => error.remedy("run its command by hand to see why"),
        None => Error::bad_input(format!("{}: {}", error.message, report.stderr)),
    }
}

/// Starts `program` as for a game, to find out whether it can be.
pub fn check(bridge: &Bridge, program: &Program) -> Result<()> {
    let started = if program.protocol.as_ref().is_some_and(Protocol::has_handshake) {
        open(bridge, program, Player::One, 0).map(|process| bridge.0.idle.put(program, process))
    } else {
        check_reads(program)
    };
    started.map_err(|error| match error.kind {
        ErrorKind::Interrupted => error,
        _ => error.context(format_args!("{} cannot start", program.name)),
    })
}

/// A contest program has no handshake: it has started unless it fails before reading anything.
fn check_reads(program: &Program) -> Result<()> {
    let mut process = Process::start(&program.launch, None)?;
    process.send(" ");
    if process.await_reading(Instant::now() + program.start_timeout) == Err(ReadError::Ended) {
        let report = process.end();
        if !report.status.is_some_and(|status| status.success()) {
            return Err(early_end(&report));
        }
    }
    cancel::check()
}
