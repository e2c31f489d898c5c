//! Who wins each start of a map with perfect play.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::games::lightcycle::map::{Cell, Map, Symmetry, Tile};
use crate::games::lightcycle::prepared_map::PreparedMap;
use crate::games::lightcycle::tron::solver::{Effort, Goal, Prospect, Solution, Solver};
use crate::{Event, EventSink, Result, cancel};

/// A start's turn with the solver is this long, plus a share of the time that it has had.
const FIRST_TURN: Duration = Duration::from_millis(2);
const TURN_DIVISOR: u32 = 4;

/// The prospect of player 1, who moves first, from each start that a game on the map can have.
pub struct ProvenStarts(pub Vec<(Cell, Prospect)>);

/// The fields are columns of `lab maps check --csv`.
#[derive(Serialize)]
pub struct StartCounts {
    pub first_mover_wins: usize,
    pub second_mover_wins: usize,
    pub unproven: usize,
}

/// Starts that a symmetry of the map makes equal.
struct StartClass {
    starts: Vec<[Cell; 2]>,
    /// The next way to fill the `?` cells, as indices into [`Tile::POWERUPS`].
    deal: Vec<usize>,
    /// The result of all earlier deals.
    so_far: Option<Prospect>,
    result: Prospect,
    spent: Duration,
    /// The solver's latest guess at the work that is left.
    cost: f32,
}

impl ProvenStarts {
    /// If the work is cancelled, it returns what is proven so far.
    pub fn of(map: &Map, time: Duration, solver: &mut Solver, events: &EventSink<'_>) -> Result<Self> {
        let (begun, prepared) = (Instant::now(), PreparedMap::new(map.clone()));
        let mut classes = classes(&prepared);
        let progress = |_| events(Event::progress(begun.elapsed().as_secs(), time.as_secs(), "seconds", ""));
        while let Some(class) = next_in_turn(&mut classes).filter(|_| begun.elapsed() < time && !cancel::requested()) {
            let before = begun.elapsed();
            let deadline = begun.checked_add(time.min(before + FIRST_TURN + class.spent / TURN_DIVISOR));
            class.work(&prepared, solver, &mut Effort::Parallel { deadline, progress: &progress })?;
            class.spent += begun.elapsed() - before;
        }
        Ok(Self(classes.iter().flat_map(|class| class.starts.iter().map(|start| (start[0], class.result))).collect()))
    }

    pub fn counts(&self) -> StartCounts {
        let [wins, losses] =
            [Prospect::Win, Prospect::Loss].map(|of| self.0.iter().filter(|start| start.1 == of).count());
        StartCounts { first_mover_wins: wins, second_mover_wins: losses, unproven: self.0.len() - wins - losses }
    }
}

/// Open starts share the time in inverse proportion to the nodes that they seem to need, of which a cost is about the
/// square. So those within reach are proven first, and a wrong guess only delays one.
fn next_in_turn(classes: &mut [StartClass]) -> Option<&mut StartClass> {
    let had = |class: &StartClass| class.spent.as_secs_f32() * class.cost.sqrt();
    classes.iter_mut().filter(|class| class.result == Prospect::Unknown).min_by(|a, b| had(a).total_cmp(&had(b)))
}

fn classes(prepared: &PreparedMap) -> Vec<StartClass> {
    let map = &prepared.map;
    let symmetries = Symmetry::SWAPS.into_iter().chain([Symmetry::QuarterTurn]);
    let symmetries: Vec<Symmetry> = symmetries.filter(|&symmetry| map.keeps(symmetry)).collect();
    let starts = Some(map.random_starts()).filter(|starts| !starts.is_empty()).unwrap_or(vec![map.starts()]);
    let mut by_first_image = BTreeMap::<_, Vec<_>>::new();
    for start in starts {
        let images =
            symmetries.iter().map(|symmetry| start.map(|cell| symmetry.image(cell, map.width(), map.height())));
        let first = images.chain([start]).map(|image| image.map(|cell| cell.index(map.width()))).min();
        by_first_image.entry(first).or_default().push(start);
    }
    let deal = vec![0; prepared.random_powerups.len()];
    let class = |starts| StartClass {
        starts,
        deal: deal.clone(),
        so_far: None,
        result: Prospect::Unknown,
        spent: Duration::ZERO,
        cost: 0.0,
    };
    by_first_image.into_values().map(class).collect()
}

impl StartClass {
    /// A start is won only if it is won however the `?` cells are filled.
    fn work(&mut self, map: &PreparedMap, solver: &mut Solver, effort: &mut Effort<'_>) -> Result<()> {
        while self.result == Prospect::Unknown {
            let state = map.place(self.starts[0], self.deal.iter().map(|&kind| Tile::POWERUPS[kind]));
            let Solution { result, cost, .. } = solver.solve(&state, Goal::Winner, effort)?;
            if result == Prospect::Unknown {
                self.cost = cost;
                break;
            } else if result == Prospect::Chance || *self.so_far.get_or_insert(result) != result {
                self.result = Prospect::Chance;
            } else if let Some(digit) = self.deal.iter().position(|&kind| kind + 1 < Tile::POWERUPS.len()) {
                self.deal[..digit].fill(0);
                self.deal[digit] += 1;
            } else {
                self.result = result;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_start_that_looks_ten_times_as_hard_gets_a_tenth_of_the_time_and_a_proven_one_none() {
        let room = Map::new(4, vec![Tile::Empty; 16], [Cell::new(0, 0), Cell::new(3, 3)]);
        let mut classes = classes(&PreparedMap::new(room));
        classes.iter_mut().skip(2).for_each(|class| class.result = Prospect::Win);
        (classes[0].cost, classes[1].cost) = (1e8, 1e6);
        for _ in 0..1100 {
            next_in_turn(&mut classes).unwrap().spent += Duration::from_secs(1);
        }
        assert_eq!(classes.iter().map(|class| class.spent.as_secs()).collect::<Vec<_>>(), [100, 1000, 0, 0]);
    }
}
