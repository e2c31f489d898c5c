//! What the runner needs from a single-player problem and from its solvers.

use crate::engine::scene::Scene;
use crate::engine::{Fault, Generator, Turn};
use crate::{Catalog, Params, Result, Source};

pub trait Puzzle: Sized + 'static {
    const NAME: &'static str;
    /// Raised whenever a generator or a built-in solver answers differently.
    const REVISION: u32;
    /// What the score counts, for headings: "lines", "length".
    const SCORE: &'static str;
    const HIGHER_IS_BETTER: bool;
    /// Whether scores are small whole numbers, so that equal ones are common.
    const IS_COUNT: bool = false;
    /// Figures recorded with each answer and averaged in summaries.
    const COUNTERS: &'static [&'static str];
    /// The counter whose lower mean decides between equal scores.
    const TIE_BREAKER: Option<&'static str> = None;
    /// The largest instance or answer file, in bytes.
    const FILE_LIMIT: u64;
    /// Of `lab solve`.
    const DEFAULT_SOLVER: &'static str;

    type Instance: Send + Sync;
    /// Always valid for its instance.
    type Answer;

    fn catalog() -> Catalog;
    /// `params` and `options` have been checked against the catalog.
    fn solver(kind: &str, params: &Params) -> Result<Box<dyn Solver<Self>>>;
    fn generator(family: &str, options: &Params) -> Result<Box<dyn Generator<Self::Instance>>>;

    fn read_instance(source: &Source) -> Result<Self::Instance>;
    /// Canonical text, which outside solvers read and whose hash is the instance's identity.
    fn write_instance(instance: &Self::Instance) -> String;
    /// The checker: an error names the first thing wrong with the answer.
    fn read_answer(instance: &Self::Instance, source: &Source) -> Result<Self::Answer>;
    /// In the contest's format.
    fn write_answer(answer: &Self::Answer) -> String;
    /// What is scored for a solver at fault: valid, and poor.
    fn fault_answer(instance: &Self::Instance) -> Self::Answer;

    fn score(instance: &Self::Instance, answer: &Self::Answer) -> f64;
    /// What `lab check` prints for a valid answer.
    fn checker_line(instance: &Self::Instance, answer: &Self::Answer) -> String;
    /// One value for each of [`Self::COUNTERS`].
    fn counters(instance: &Self::Instance, answer: &Self::Answer) -> Vec<f64>;
    /// At least one picture, and a bounded number; the last shows the whole answer's result.
    fn scenes(instance: &Self::Instance, answer: &Self::Answer) -> Vec<Scene>;
}

pub trait Solver<P: Puzzle>: Send + Sync {
    /// A built-in solver answers with its best so far when the meter runs out.
    fn solve(&self, instance: &P::Instance, turn: &mut Turn<'_>) -> Result<P::Answer, Fault>;
}
