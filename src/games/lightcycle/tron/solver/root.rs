//! From proofs about positions to a verdict on each move.

use super::effort::Effort;
use super::geometry::{Geometry, STEPS};
use super::memory::Tables;
use super::powered::Powered;
use super::search::Proof;
use super::{Goal, Prospect, Solution};

pub fn solve<G: Geometry>(
    geometry: &G,
    tables: &Tables<G::Word>,
    start: Powered<G::Word>,
    goal: Goal,
    effort: &mut Effort<'_>,
) -> Solution {
    // The two are the same position unless a trap is within reach.
    let [unlucky, lucky] =
        [1 - start.mover, start.mover].map(|placer| Powered { placer, ..start }.simplified(geometry));
    let mut judge = |[(unlucky, same), (lucky, same_if_lucky)]: [_; 2]| match effort.prove(geometry, tables, &unlucky) {
        None => Prospect::Unknown,
        Some(won) if won == same => Prospect::Win,
        Some(_) if lucky == unlucky => Prospect::Loss,
        Some(_) => match effort.prove(geometry, tables, &lucky) {
            None => Prospect::Unknown,
            Some(won) if won == same_if_lucky => Prospect::Chance,
            Some(_) => Prospect::Loss,
        },
    };

    let (row, col) = geometry.coord(start.cycles_in_turn()[0].head);
    let choices = unlucky.choices(geometry);
    let targets =
        STEPS.map(|(down, right)| geometry.vertex((row + down, col + right)).filter(|&to| choices.contains(to)));
    let result = if choices.is_empty() { Prospect::Loss } else { judge([(unlucky, true), (lucky, true)]) };
    let mut moves =
        targets.map(|to| if to.is_none() || result == Prospect::Loss { Prospect::Loss } else { Prospect::Unknown });
    let wants_moves = match goal {
        Goal::Winner => false,
        Goal::OneWin => result == Prospect::Win,
        Goal::EveryMove => matches!(result, Prospect::Win | Prospect::Chance),
    };
    if !wants_moves {
        let open = (result == Prospect::Unknown).then(|| Proof::of(geometry, tables, &unlucky));
        return Solution { result, moves, cost: open.map_or(0.0, |proof| proof.win.min(proof.loss)) };
    }

    // The move that proved the win comes first, and then the quickest to settle.
    let mut order: Vec<_> = (0..4).filter_map(|direction| Some((direction, targets[direction]?))).collect();
    order.sort_by_cached_key(|&(_, to)| {
        let (next, same_player) = unlucky.after(geometry, to);
        let proof = Proof::of(geometry, tables, &next).for_parent(same_player);
        (proof.win > 0.0, if goal == Goal::OneWin { proof.win } else { proof.win.min(proof.loss) }.to_bits())
    });
    for (done, &(direction, to)) in order.iter().enumerate() {
        moves[direction] = match order[..done].iter().find(|&&(_, earlier)| unlucky.are_twins(geometry, earlier, to)) {
            Some(&(twin, _)) => moves[twin],
            None => judge([unlucky.after(geometry, to), lucky.after(geometry, to)]),
        };
        if goal == Goal::OneWin && moves[direction] == Prospect::Win {
            break;
        }
    }
    Solution { result, moves, cost: 0.0 }
}
