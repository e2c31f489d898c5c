//! Who wins each start of a map with perfect play.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::games::lightcycle::map::{Cell, Map, Symmetry, Tile};
use crate::games::lightcycle::prepared_map::PreparedMap;
use crate::games::lightcycle::tron::solver::{Effort, Goal, Prospect, Solver};
use crate::{Event, EventSink, Result, cancel};

/// Each round gives every open start twice the time of the last, so the easy ones are proven first.
const FIRST_ROUND: Duration = Duration::from_millis(2);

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
}

impl ProvenStarts {
    pub fn of(map: &Map, time: Duration, solver: &mut Solver, events: &EventSink<'_>) -> Result<Self> {
        let (begun, prepared) = (Instant::now(), PreparedMap::new(map.clone()));
        let (mut classes, mut round) = (classes(&prepared), FIRST_ROUND);
        let is_open = |class: &StartClass| class.result == Prospect::Unknown;
        while classes.iter().any(is_open) && begun.elapsed() < time {
            for class in classes.iter_mut().filter(|class| is_open(class) && begun.elapsed() < time) {
                let progress = |_| events(Event::progress(begun.elapsed().as_secs(), time.as_secs(), "seconds", ""));
                let deadline = begun.checked_add(time.min(begun.elapsed() + round));
                class.work(&prepared, solver, &mut Effort::Parallel { deadline, progress: &progress })?;
                cancel::check()?;
            }
            round *= 2;
        }
        Ok(Self(classes.iter().flat_map(|class| class.starts.iter().map(|start| (start[0], class.result))).collect()))
    }

    pub fn counts(&self) -> StartCounts {
        let [wins, losses] =
            [Prospect::Win, Prospect::Loss].map(|of| self.0.iter().filter(|start| start.1 == of).count());
        StartCounts { first_mover_wins: wins, second_mover_wins: losses, unproven: self.0.len() - wins - losses }
    }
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
    let class = |starts| StartClass { starts, deal: deal.clone(), so_far: None, result: Prospect::Unknown };
    by_first_image.into_values().map(class).collect()
}

impl StartClass {
    /// A start is won only if it is won however the `?` cells are filled.
    fn work(&mut self, map: &PreparedMap, solver: &mut Solver, effort: &mut Effort<'_>) -> Result<()> {
        while self.result == Prospect::Unknown {
            let state = map.place(self.starts[0], self.deal.iter().map(|&kind| Tile::POWERUPS[kind]));
            let result = solver.solve(&state, Goal::Winner, effort)?.result;
            if result == Prospect::Unknown {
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
