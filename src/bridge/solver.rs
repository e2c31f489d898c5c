//! Runs an outside program as a solver: the instance on its stdin, its stdout through the checker.

use std::sync::Arc;
use std::time::Duration;

use super::deadline::Deadline;
use super::faults::FaultDetail;
use super::process::ReadError;
use super::program::Program;
use super::{Bridge, startup};
use crate::base::Source;
use crate::problem::{Fault, Puzzle, Solver, Turn};

pub struct OutsideSolver {
    pub bridge: Bridge,
    pub program: Arc<Program>,
}

impl OutsideSolver {
    fn run<P: Puzzle>(
        &self,
        instance: &P::Instance,
        allowance: Duration,
        hash_seed: u32,
    ) -> Result<P::Answer, FaultDetail> {
        let Self { bridge, program } = self;
        let mut process = startup::spawn(bridge, program, hash_seed).map_err(FaultDetail::failed_start)?;
        process.send(&P::write_instance(instance));
        // Its clock starts when it first reads, so that a runtime's start-up is not charged.
        let _ = process.await_reading(program.start_timeout);
        process.hang_up();
        let output = process.output(P::FILE_LIMIT as usize, Deadline::after(allowance + program.margin));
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
        self.run::<P>(instance, self.bridge.allowance(turn.budget), turn.rng.next_u32()).map_err(|detail| {
            self.bridge.note_fault(&self.program, &detail, "");
            detail.fault
        })
    }
}
