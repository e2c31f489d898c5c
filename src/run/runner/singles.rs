//! The trial of a puzzle: one solver's answer to one instance.

use std::marker::PhantomData;

use super::{BlockJob, Rules};
use crate::engine::{Generator, Player, ProblemInfo, Puzzle, Solver, Turn};
use crate::outside::{Bridge, Files};
use crate::run::answers::{Answer, Answers};
use crate::run::journal::Block;
use crate::run::record::Counters;
use crate::run::{GameRecord, SideCounts, Trial};
use crate::spec::BotSpec;
use crate::{Params, Result, Rng, Source, cancel};

pub struct PuzzleRules<P>(pub PhantomData<fn() -> P>);

impl<P: Puzzle> Rules for PuzzleRules<P> {
    const SAMPLES: u32 = 1;

    type Map = P::Instance;
    type Bot = Box<dyn Solver<P>>;
    type Cache = ();

    fn read(&self, source: &Source) -> Result<P::Instance> {
        P::read_instance(source)
    }

    fn write(&self, instance: &P::Instance) -> String {
        P::write_instance(instance)
    }

    fn family(&self, family: &str, options: &Params) -> Result<Box<dyn Generator<P::Instance>>> {
        P::generator(family, options)
    }

    fn configure(&self, solver: &BotSpec, problem: &ProblemInfo, bridge: &Bridge) -> Result<(Self::Bot, Files)> {
        if solver.outside {
            Ok((bridge.solver(bridge.program(problem, &solver.name, &solver.kind, &solver.params)?), Vec::new()))
        } else {
            Ok((P::solver(&solver.kind, &solver.params)?, Vec::new()))
        }
    }

    fn play_block(&self, job: &BlockJob<'_, Self>, (): &mut (), block: &mut Block) -> Result<()> {
        let (solver, seat) = (&job.sides[0], Player::One);
        job.each_trial(self, |number, instance, map, _| {
            let (answer, counts, answers) = job.supervised(number, block, || {
                let (mut counts, mut answers) = (SideCounts::default(), Vec::new());
                let mut rng = Rng::new(job.keys.bots[0][seat], number.into());
                let mut turn = Turn::new(solver.spec.budget, &mut rng);
                let answer = solver.bot.solve(instance, &mut turn);
                let answer = counts.count_answer(answer, turn.meter.nodes(), !solver.spec.outside && turn.meter.late());
                Answer::keep(&turn, 0, seat, answer.as_ref().err().copied(), &mut answers);
                Ok((answer, counts, answers))
            })?;
            let ending = answer.as_ref().err().copied();
            let answer = answer.unwrap_or_else(|_| P::fault_answer(instance));
            let counters = Counters::encode(&P::counters(instance, &answer));
            // Ctrl-C cuts the work on counters short, as well as that on the answer.
            cancel::check()?;
            let first = GameRecord {
                seat,
                score: P::score(instance, &answer),
                plies: 0,
                ending,
                moves: &P::write_answer(&answer),
                bot: counts,
                opponent: SideCounts::default(),
                counters: Counters(&counters),
                answers: Answers(&answers),
            };
            block.push(&Trial { number, map, starts: "", dealt: "", first, second: None });
            Ok(())
        })
    }
}
