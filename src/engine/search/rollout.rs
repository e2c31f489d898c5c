//! The playouts that value a new leaf of the Monte Carlo tree.

use super::deepening::whole_turns;
use super::{Eval, Position};
use crate::engine::{GameResult, Player, Turn};
use crate::{Param, Params};

#[derive(Clone, Copy)]
enum RolloutPolicy {
    Random,
    Wall,
    Greedy { epsilon: f64 },
}

#[derive(Clone)]
pub struct Rollouts {
    count: usize,
    depth: usize,
    policy: RolloutPolicy,
}

impl Rollouts {
    pub fn params() -> Vec<Param> {
        vec![
            Param::int("rollouts", 1..=10_000, "Rollouts from each new leaf").or(1),
            Param::int("rollout_depth", 0..=100_000, "Plies after which the evaluation scores a rollout").or(100_000),
            Param::choice("rollout", &["random", "wall", "epsilon_greedy"], "How rollouts choose moves").or("random"),
            Param::float("rollout_epsilon", 0.0..=1.0, "Share of random moves in epsilon_greedy rollouts")
                .or(0.2)
                .needs("rollout = \"epsilon_greedy\"", |bot| bot.text("rollout") == "epsilon_greedy"),
        ]
    }

    pub fn new(params: &Params) -> Self {
        let policy = match params.text("rollout") {
            "random" => RolloutPolicy::Random,
            "wall" => RolloutPolicy::Wall,
            _ => RolloutPolicy::Greedy { epsilon: params.float("rollout_epsilon") },
        };
        Self { count: params.count("rollouts"), depth: params.count("rollout_depth"), policy }
    }

    /// The mean result for `me`, from 0 to 1; `None` if the budget ends first.
    pub fn value<P: Position>(
        &self,
        leaf: &P,
        eval: &mut impl Eval<P>,
        me: Player,
        turn: &mut Turn<'_>,
    ) -> Option<f32> {
        let mut total = 0.0;
        for _ in 0..self.count {
            total += self.play(leaf.clone(), eval, me, turn)?;
        }
        Some(total / self.count as f32)
    }

    fn play<P: Position>(
        &self,
        mut position: P,
        eval: &mut impl Eval<P>,
        me: Player,
        turn: &mut Turn<'_>,
    ) -> Option<f32> {
        for ply in 0..self.depth.next_multiple_of(whole_turns::<P>(1).into()) {
            if position.result().is_some() {
                break;
            }
            let moves = position.moves();
            let mv = match (self.policy, &moves[..]) {
                (_, []) => return Some(f32::from(position.to_move() != me)),
                (_, &[only]) => only,
                (RolloutPolicy::Wall, moves) => position.wall_hugging_move(moves, turn.rng),
                (RolloutPolicy::Greedy { epsilon }, moves) if !turn.rng.chance(epsilon) => {
                    greedy_move(&mut position, moves, eval, me, P::SIMULTANEOUS && ply % 2 == 0, turn)?
                }
                (_, moves) => moves[turn.rng.below(moves.len())],
            };
            turn.meter.spend().then(|| position.make_sampled(mv, turn.rng))?;
        }
        Some(estimate(&position, eval, me))
    }
}

/// The move that looks best for the mover one turn on. If it `awaits_reply`, a random one is made.
fn greedy_move<P: Position>(
    position: &mut P,
    moves: &[P::Move],
    eval: &mut impl Eval<P>,
    me: Player,
    awaits_reply: bool,
    turn: &mut Turn<'_>,
) -> Option<P::Move> {
    let sign = if position.to_move() == me { 1.0 } else { -1.0 };
    let first = turn.rng.below(moves.len());
    let mut best = (f32::MIN, moves[first]);
    for &mv in moves[first..].iter().chain(&moves[..first]) {
        let undo = turn.meter.spend().then(|| position.make(mv))?;
        let reply = if awaits_reply { turn.rng.pick(&position.moves()).copied() } else { None };
        let undo_reply = match reply {
            Some(reply) => Some(turn.meter.spend().then(|| position.make(reply))?),
            None => None,
        };
        let value = sign * estimate(position, eval, me);
        undo_reply.into_iter().chain([undo]).for_each(|undo| position.unmake(undo));
        if value > best.0 {
            best = (value, mv);
        }
    }
    Some(best.1)
}

fn estimate<P: Position>(position: &P, eval: &mut impl Eval<P>, me: Player) -> f32 {
    let result = |result: GameResult| result.score(me) as f32;
    position.result().map_or_else(|| 1.0 / (1.0 + libm::expf(-eval.score(position, me) as f32 / eval.scale())), result)
}
