//! Runs an outside program as a solver: the instance on its stdin, its stdout through the checker.

use std::time::{Duration, Instant};

use super::Bridge;
use super::faults::FaultDetail;
use super::process::{Process, ReadError};
use super::program::Program;
use crate::base::Source;
use crate::problem::{Fault, Puzzle, Solver, Turn};

pub struct OutsideSolver {
    pub bridge: Bridge,
    pub program: Program,
}

impl OutsideSolver {
    fn run<P: Puzzle>(&self, instance: &P::Instance, allowance: Duration) -> Result<P::Answer, FaultDetail> {
        let Self { bridge, program } = self;
        let mut process =
            Process::start(&program.launch, bridge.0.echo).map_err(|error| FaultDetail::of(Fault::Crash, error))?;
        process.send(&P::write_instance(instance));
        // Its clock starts when it first reads, so that a runtime's start-up is not charged.
        let _ = process.await_reading(Instant::now() + program.start_timeout);
        process.hang_up();
        let output = process.output(P::FILE_LIMIT as usize, Instant::now() + allowance + program.margin);
        let report = if output.is_ok() { process.end() } else { process.kill() };
        let report = bridge.0.idle.account(&program.name, report);
        let answer = match output {
            Ok(_) if report.status.is_some_and(|status| !status.success()) => {
                Err(FaultDetail::new(Fault::Crash, format!("it {}", report.ending())))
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
        answer.map_err(|incident| incident.with(report.stderr))
    }
}

impl<P: Puzzle> Solver<P> for OutsideSolver {
    fn solve(&self, instance: &P::Instance, turn: &mut Turn<'_>) -> Result<P::Answer, Fault> {
        self.run::<P>(instance, self.bridge.allowance(turn.budget)).map_err(|incident| {
            self.bridge.0.log.record(&self.program, &incident, String::new);
            incident.fault
        })
    }
}
