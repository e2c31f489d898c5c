//! The trial of a puzzle: one solver's answer to one instance.

use std::marker::PhantomData;

use super::{Contest, Files, Job};
use crate::base::cancel;
use crate::base::error::Result;
use crate::base::params::Params;
use crate::base::random::Rng;
use crate::base::source::Source;
use crate::bridge::Bridge;
use crate::problem::bot::Turn;
use crate::problem::game::{Generator, Player};
use crate::problem::puzzle::{Puzzle, Solver};
use crate::run::journal::Block;
use crate::run::record::Counters;
use crate::run::{Effort, Plan, Record, Scoring, Setup, Trial};

pub struct Solving<P>(PhantomData<fn() -> P>);

impl<P: Puzzle> Contest for Solving<P> {
    const SAMPLES: u32 = 1;

    type Map = P::Instance;
    type ConfiguredBot = Box<dyn Solver<P>>;
    type Kept = ();

    fn describe(plan: &mut Plan) {
        plan.revision = P::REVISION;
        plan.counters = P::COUNTERS.iter().map(|&name| name.into()).collect();
        plan.puzzle = Some(Scoring { score: P::SCORE.into(), higher_is_better: P::HIGHER_IS_BETTER });
    }

    fn new(_rules: &Params) -> Result<Self> {
        Ok(Self(PhantomData))
    }

    fn read_map(&self, source: &Source) -> Result<P::Instance> {
        P::read_instance(source)
    }

    fn write_map(&self, instance: &P::Instance) -> String {
        P::write_instance(instance)
    }

    fn generator(&self, family: &str, options: &Params) -> Result<Box<dyn Generator<P::Instance>>> {
        P::generator(family, options)
    }

    fn entrant(&self, setup: &Setup, bridge: &Bridge) -> Result<(Self::ConfiguredBot, Files)> {
        if setup.outside {
            bridge.solver::<P>(&setup.name, &setup.params.0)
        } else {
            Ok((P::solver(&setup.kind, &setup.params.0)?, Vec::new()))
        }
    }

    fn play(&self, job: &Job<'_, Self>, (): &mut (), block: &mut Block) -> Result<()> {
        let (solver, seat) = (&job.sides[0], Player::One);
        job.each_trial(self, |number, instance, map, _| {
            let mut rng = Rng::new(job.streams.bots[0][seat], number.into());
            let mut turn = Turn::new(solver.setup.budget, &mut rng);
            let answer = solver.entrant.solve(instance, &mut turn);
            let mut effort = Effort::default();
            let answer = effort.settle(answer, turn.meter.nodes(), !solver.setup.outside && turn.meter.late());
            let ending = answer.as_ref().err().copied();
            let answer = answer.unwrap_or_else(|_| P::fault_answer(instance));
            let counters: Vec<_> = P::counters(instance, &answer).into_iter().map(f64::to_le_bytes).collect();
            // Ctrl-C cuts the work on counters short, as well as that on the answer.
            cancel::check()?;
            let first = Record {
                seat,
                score: P::score(instance, &answer),
                plies: 0,
                ending,
                moves: &P::write_answer(&answer),
                bot: effort,
                opponent: Effort::default(),
                counters: Counters(&counters),
            };
            block.push(&Trial { number, map, starts: "", dealt: "", first, second: None });
            Ok(())
        })
    }
}
