//! Runs an outside program as a solver: the instance on its stdin, its stdout through the checker.

use std::sync::Arc;

use super::deadline::Clock;
use super::faults::FaultDetail;
use super::process::ReadError;
use super::program::Program;
use super::supervision::Group;
use super::{Bridge, startup};
use crate::Source;
use crate::engine::{Fault, Puzzle, Solver, Turn};

pub struct OutsideSolver {
    pub bridge: Bridge,
    pub program: Arc<Program>,
}

impl OutsideSolver {
    fn run<P: Puzzle>(&self, instance: &P::Instance, turn: &mut Turn<'_>) -> Result<P::Answer, FaultDetail> {
        let Self { bridge, program } = self;
        let (allowance, group) = (bridge.allowance(turn.budget), Group::public(turn.rng.next_u32()));
        let mut process = startup::spawn(bridge, program, group).map_err(FaultDetail::failed_start)?;
        process.send(&P::write_instance(instance));
        // Its clock starts when it first reads, so that a runtime's start-up is not charged.
        let _ = process.await_reading(program.start_timeout);
        let deadline = process.start_clock(program.clock, allowance + program.margin);
        let asked = std::time::Instant::now();
        process.hang_up();
        let output = process.output(P::FILE_LIMIT as usize, deadline);
        let took = *turn.took.insert(process.move_time());
        bridge.note_thinking(program, asked, turn.took, allowance);
        program.count_answer(took.wall);
        let is_late = program.clock == Clock::Cpu && took.cpu > allowance + program.margin;
        let output = if is_late { Err(ReadError::Late) } else { output };
        let report = if output.is_ok() { process.end() } else { process.kill() };
        let report = bridge.note_exit(program, report);
        let answer = match output {
            Ok(_) if report.status.is_some_and(|status| !status.success()) => {
                Err(FaultDetail::new(Fault::Crash, report.ending()))
            }
            Ok(output) => Source::read("its answer", &output[..], P::FILE_LIMIT)
                .and_then(|source| P::read_answer(instance, &source))
                .map_err(|error| FaultDetail::new(Fault::Illegal, error.to_string())),
            Err(ReadError::TooLong) => Err(FaultDetail::new(Fault::Illegal, "its answer is longer than any valid one")),
            Err(ReadError::Excess(excess)) => Err(FaultDetail::new(Fault::Crash, excess.to_string())),
            Err(_) => Err(FaultDetail::new(
                Fault::Timeout,
                format!("no answer within {}", humantime::format_duration(allowance)),
            )),
        };
        answer.map_err(|detail| detail.with(report.stderr))
    }
}

impl<P: Puzzle> Solver<P> for OutsideSolver {
    fn solve(&self, instance: &P::Instance, turn: &mut Turn<'_>) -> Result<P::Answer, Fault> {
        self.run::<P>(instance, turn).map_err(|detail| {
            self.bridge.note_fault(&self.program, &detail, "");
            detail.fault
        })
    }
}
