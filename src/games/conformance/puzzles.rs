//! Running a solver in a test, and what every puzzle's solvers and generators must hold to.

use super::signature::answers_are_as_they_were_at_this_revision;
use crate::engine::{Budget, Puzzle, Turn};
use crate::games::tetris::Tetris;
use crate::games::tsp::Tsp;
use crate::{Kind, Params, Rng, Source};

/// The answer of a solver with its defaults, after it has passed the checker.
pub fn solved<P: Puzzle>(kind: &str, instance: &P::Instance, budget: Budget) -> P::Answer {
    solved_with::<P>(kind, &Params::default(), instance, budget).0
}

/// With the nodes it took.
pub fn solved_with<P: Puzzle>(kind: &str, params: &Params, instance: &P::Instance, budget: Budget) -> (P::Answer, u64) {
    let params = params.checked(&Kind::find(&P::catalog().bots, "solver", kind).unwrap().params).unwrap();
    let mut rng = Rng::seeded(1);
    let mut turn = Turn::new(budget, &mut rng);
    let answer = P::solver(kind, &params).unwrap().solve(instance, &mut turn).unwrap();
    (P::read_answer(instance, &Source::new("answer", &P::write_answer(&answer))).unwrap(), turn.meter.nodes())
}

pub fn generated<P: Puzzle>(family: &str, options: &Params, seed: u64) -> P::Instance {
    let options = options.checked(&Kind::find(&P::catalog().families, "family", family).unwrap().params).unwrap();
    P::generator(family, &options).unwrap().draw(&mut Rng::seeded(seed)).unwrap()
}

fn conforms<P: Puzzle>(size: &Params) {
    const NODES: u64 = 10_000;
    for family in P::catalog().families {
        let instance = generated::<P>(family.name, size, 1);
        let reread = P::read_instance(&Source::new("instance", &P::write_instance(&instance))).unwrap();
        let fault = P::score(&instance, &P::fault_answer(&instance));
        for kind in P::catalog().bots {
            let (answer, nodes) = solved_with::<P>(kind.name, &Params::default(), &instance, Budget::Nodes(NODES));
            assert!(nodes <= NODES, "{} took {nodes} nodes", kind.name);
            assert_eq!(
                P::write_answer(&answer),
                P::write_answer(&solved::<P>(kind.name, &reread, Budget::Nodes(NODES)))
            );
            assert_eq!(P::score(&instance, &answer) > fault, P::HIGHER_IS_BETTER);
            assert_eq!(P::counters(&instance, &answer).len(), P::COUNTERS.len());
            assert!((1..100).contains(&P::scenes(&instance, &answer).len()));
        }
    }
}

#[test]
fn every_solver_keeps_its_budget_and_repeats_its_answer_from_the_written_instance() {
    conforms::<Tetris>(&Params::default().with("pieces", 200));
    conforms::<Tsp>(&Params::default().with("cities", 100));
}

#[test]
fn tetris_answers_are_as_they_were_at_this_revision() {
    answers_are_as_they_were_at_this_revision::<Tetris>(("pieces", 60));
}

#[test]
fn tsp_answers_are_as_they_were_at_this_revision() {
    answers_are_as_they_were_at_this_revision::<Tsp>(("cities", 40));
}
