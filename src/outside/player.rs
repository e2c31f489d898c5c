//! Plays an outside program as a bot: deadlines, faults and restarts.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::deadline::{Clock, Deadline};
use super::faults::{FaultDetail, excerpt};
use super::process::{Process, ReadError};
use super::program::Program;
use super::protocol::{self, Protocol, ProtocolError, Reply, Request};
use super::{Bridge, startup};
use crate::Rng;
use crate::engine::{Bot, Fault, Game, GameResult, MoveTime, Player, Turn};

/// How long a late bot has to finish before it counts as hung. The lab waits, so that the late
/// answer cannot pass for the next one, and the bot does not run in its opponent's time.
const HUNG_AFTER: Duration = Duration::from_millis(250);

/// A move's name, or a fault that the bot reports itself.
type Answer = Result<String, FaultDetail>;

pub struct OutsideBot {
    bridge: Bridge,
    program: Arc<Program>,
    /// It has been told of the current game, and has answered every request.
    process: Option<Process>,
    seat: Player,
    seed: u32,
    requests: u64,
    /// Of the latest request.
    took: Option<MoveTime>,
    /// Whether the bot's own clock stops while the machine holds it up.
    leaves_out_waits: bool,
}

impl OutsideBot {
    pub fn new(bridge: Bridge, program: Arc<Program>) -> Self {
        Self {
            bridge,
            program,
            process: None,
            seat: Player::One,
            seed: 0,
            requests: 0,
            took: None,
            leaves_out_waits: false,
        }
    }

    fn open(&mut self) -> Result<Process, FaultDetail> {
        let opened = startup::open(&self.bridge, &self.program, self.seat, self.seed);
        let (process, reply) = opened.map_err(FaultDetail::failed_start)?;
        self.leaves_out_waits = reply["leaves_out_waits"] == true;
        Ok(process)
    }

    fn ask<G: Game>(&mut self, state: &G::State, allowance: Duration) -> Result<G::Move, FaultDetail> {
        let program = self.program.clone();
        let protocol = program.protocol();
        let is_starting = self.process.is_none() && !protocol.greets();
        // The system's count of CPU time is too coarse for a scaled margin, so the host's reading is held to that.
        let (own_time, scaled) =
            (allowance.div_f64(program.time_scale), (allowance + program.margin).div_f64(program.time_scale));
        let time = own_time + program.margin + if is_starting { program.start_timeout } else { Duration::ZERO };
        let mut process = self.process.take().map_or_else(|| self.open(), Ok)?;
        self.requests += 1;
        process.discard_output(|text| protocol.is_whole(text));
        let (deadline, asked) = (process.start_clock(program.clock, time), Instant::now());
        process.send(&protocol.request(&Request::<G> { id: self.requests, state, allowance }));
        let name = match self.await_answer(&mut process, deadline) {
            Ok(answer) => {
                self.process = Some(process);
                if !self.leaves_out_waits {
                    self.bridge.note_thinking(&program, asked, self.took, allowance);
                }
                let MoveTime { wall, cpu } = self.took.unwrap_or_default();
                if (program.clock == Clock::Cpu && cpu > time) || (program.time_scale > 1.0 && wall > scaled) {
                    return Err(FaultDetail::late(own_time));
                }
                answer?
            }
            Err(ProtocolError::Read(ReadError::Late)) => return Err(self.overdue(process, own_time)),
            Err(error) => return Err(self.abandon(process, &error)),
        };
        let legal = G::legal_moves(state);
        legal.iter().copied().find(|&mv| G::move_name(mv) == name).ok_or_else(|| {
            let names: Vec<String> = legal.into_iter().map(G::move_name).collect();
            FaultDetail::new(Fault::Illegal, format!("{} is not one of {}", excerpt(&name), names.join(", ")))
        })
    }

    fn await_answer(&mut self, process: &mut Process, deadline: Deadline) -> Result<Answer, ProtocolError> {
        let mut reported = None;
        let answer = self.read_answer(process, deadline, &mut reported);
        let took = process.move_time();
        self.took = Some(MoveTime { wall: reported.unwrap_or(took.wall), ..took });
        answer
    }

    fn read_answer(
        &self,
        process: &mut Process,
        mut deadline: Deadline,
        reported: &mut Option<Duration>,
    ) -> Result<Answer, ProtocolError> {
        let protocol = self.program.protocol();
        loop {
            let line = process.reply(&mut deadline, |text| protocol.is_whole(text)).map_err(ProtocolError::Read)?;
            if self.program.time_scale > 1.0 {
                *reported = protocol::reported_time(&line);
            }
            match protocol.reply(&line, self.requests) {
                Reply::Move(name) => return Ok(Ok(name)),
                Reply::Fault(detail) => return Ok(Err(detail)),
                Reply::MachineError(cause) => {
                    return Ok(Err(FaultDetail::failed_start(startup::machine_error(&self.program, &cause))));
                }
                Reply::Garbage => return Err(ProtocolError::Garbage(line)),
                Reply::Stale if deadline.has_passed() => return Err(ProtocolError::Read(ReadError::Late)),
                Reply::Stale => {}
            }
        }
    }

    /// Keeps a late process if it finishes soon, and kills it otherwise.
    fn overdue(&mut self, mut process: Process, allowance: Duration) -> FaultDetail {
        let mut late = FaultDetail::late(allowance);
        if matches!(self.program.protocol(), Protocol::Python { .. }) {
            process.child.interrupt();
        }
        if let Ok(answer) = self.await_answer(&mut process, Deadline::after(HUNG_AFTER)) {
            self.process = Some(process);
            return late.with(answer.err().map(|it| it.output).unwrap_or_default());
        }
        let exit = self.bridge.note_exit(&self.program, process.kill());
        late.summary += "; it was killed";
        late.with(exit.stderr)
    }

    /// Ends a process that can no longer be talked to.
    fn abandon(&self, process: Process, error: &ProtocolError) -> FaultDetail {
        let (summary, exit) = error.end(process);
        let is_illegal = matches!(error, ProtocolError::Garbage(_) | ProtocolError::Read(ReadError::TooLong));
        let stderr = self.bridge.note_exit(&self.program, exit).stderr;
        FaultDetail::new(if is_illegal { Fault::Illegal } else { Fault::Crash }, summary).with(stderr)
    }

    /// Waits for the host to run `cleanup()`, which is off the clock. An error in it decides nothing.
    fn await_cleanup(&self, mut process: Process) -> Option<Process> {
        let (detail, process) = match protocol::acknowledgement(&mut process, self.program.start_timeout) {
            Ok(reply) => {
                let raised = |error| FaultDetail::new(Fault::Crash, "it raised an error").with(error);
                (protocol::reported_error(&reply).map(raised), Some(process))
            }
            Err(error) => (Some(self.abandon(process, &error)), None),
        };
        if let Some(mut detail) = detail {
            detail.summary.insert_str(0, "in cleanup(), which is not counted: ");
            self.bridge.note_fault(&self.program, &detail, "");
            super::keep_fault(None);
        }
        process
    }
}

impl<G: Game> Bot<G> for OutsideBot {
    fn begin(&mut self, _state: &G::State, seat: Player, rng: &mut Rng) {
        (self.process, self.seat, self.seed, self.requests) = (None, seat, rng.next_u32(), 0);
        if self.program.protocol().greets() {
            // A failure shows again at the first move, where it can be counted.
            self.process = self.open().ok();
        }
    }

    fn choose(&mut self, state: &G::State, turn: &mut Turn<'_>) -> Result<G::Move, Fault> {
        let answer = self.ask::<G>(state, self.bridge.allowance(turn.budget));
        turn.took = self.took.take().inspect(|took| self.program.count_answer(took.wall));
        answer.map_err(|mut detail| {
            detail.had_safe_move = !G::safe_moves(state).is_empty();
            self.bridge.note_fault(&self.program, &detail, &format!("position: {}", G::json(state)));
            detail.fault
        })
    }

    fn end(&mut self, result: GameResult) {
        let Some(mut process) = self.process.take() else { return };
        let protocol = self.program.protocol();
        if protocol.has_handshake() {
            process.send(&Protocol::end(result.score(self.seat)));
        } else if let Some(words) = protocol.over_tcp() {
            process.send(&format!("{}\n", words[(2.0 * result.score(self.seat)) as usize]));
        }
        let is_python = matches!(protocol, Protocol::Python { .. });
        if let Some(process) = if is_python { self.await_cleanup(process) } else { Some(process) } {
            self.bridge.keep(&self.program, process);
        }
    }
}
