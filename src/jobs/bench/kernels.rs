//! Voronoi against the queue, on five sizes and every instruction set.

use std::hint::black_box;

use super::positions::{contested, room};
use super::{Speed, side_by_side};
use crate::Result;
use crate::engine::Player;
use crate::engine::search::{Eval, Position};
use crate::games::lightcycle::eval::{Evaluator, Term};
use crate::games::lightcycle::kernel::Detail;
use crate::games::lightcycle::kernel::queue::QueueVoronoi;
use crate::games::lightcycle::tron::Tron;
use crate::games::lightcycle::{AnyGridState, GridState, SearchPosition, Simd, Size};

type Job<'a> = Box<dyn FnMut() -> u64 + 'a>;

pub fn measure() -> Result<Vec<Speed>> {
    let mut speeds = Vec::new();
    for (side, border) in [(13, true), (17, true), (30, false), (50, true), (100, true)] {
        let (mut small, mut medium, mut large, mut largest) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for position in contested(&room(side, border))? {
            match position {
                AnyGridState::S16(grid) => small.push(grid),
                AnyGridState::S32(grid) => medium.push(*grid),
                AnyGridState::S64(grid) => large.push(*grid),
                AnyGridState::S128(grid) => largest.push(*grid),
            }
        }
        speeds.extend(
            [compare(side, &small), compare(side, &medium), compare(side, &large), compare(side, &largest)].concat(),
        );
    }
    Ok(speeds)
}

fn compare<S: Size>(side: usize, grids: &[GridState<S>]) -> Vec<Speed> {
    if grids.is_empty() {
        return Vec::new();
    }
    let positions: Vec<SearchPosition<S, Tron>> = grids.iter().map(SearchPosition::new).collect();
    let mut queue = QueueVoronoi::default();
    let mut names = vec![format!("voronoi/{side}/queue")];
    let mut jobs = vec![each(&positions, move |position| queue.voronoi(&position.grid))];
    for simd in Simd::all() {
        names.extend(["single", "siblings"].map(|way| format!("voronoi/{side}/{}/{way}", simd.name())));
        jobs.push(each(&positions, move |position| simd.voronoi(&position.grid.free, position.grid.status.heads)));
        jobs.push(siblings(&positions, simd));
    }
    // Not through an evaluator, whose cache would soon know every position.
    let (simd, detail) = (Simd::best(), Detail { chambers: true, ..Detail::default() });
    names.push(format!("chambers/{side}"));
    jobs.push(each(&positions, move |position| {
        let [own, other] =
            simd.measure(None, &position.grid.free, None, position.grid.status.heads, detail).territories;
        own.fill.contested - other.fill.contested
    }));

    let speeds =
        names.into_iter().zip(side_by_side(&mut jobs)).map(|(name, speed)| Speed::new(name, "position", speed));
    let mut speeds: Vec<Speed> = speeds.collect();
    for kernel in 1..speeds.len() - 1 {
        speeds[kernel] = speeds[kernel].clone().against(&speeds[0]);
    }
    speeds
}

fn each<'a, T>(positions: &'a [T], mut score: impl FnMut(&T) -> i32 + 'a) -> Job<'a> {
    Box::new(move || {
        for position in positions {
            black_box(score(position));
        }
        positions.len() as u64
    })
}

/// The positions after each safe move, scored together as alpha-beta scores them.
fn siblings<S: Size>(positions: &[SearchPosition<S, Tron>], simd: Simd) -> Job<'_> {
    let mut eval = Evaluator::of(Term::Voronoi);
    eval.simd = simd;
    Box::new(move || {
        let (mut scored, mut scores) = (0, [0; 4]);
        for position in positions {
            let (moves, mut done) = (position.moves(), 0);
            while done < moves.len() {
                done += eval.score_children(position, &moves[done..], Player::One, &mut scores);
                black_box(&scores);
            }
            scored += done as u64;
        }
        scored
    })
}
