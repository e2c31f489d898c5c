//! Map generation and the exact solvers.

use super::{Speed, once};
use crate::engine::{Budget, Game, Generator, Meter, Player, StartText};
use crate::games::lightcycle::generate::MapGenerator;
use crate::games::lightcycle::tron::Tron;
use crate::games::lightcycle::tron::solver::{DEFAULT_MEGABYTES, Effort, Goal, Solver};
use crate::games::{four, pursuit};
use crate::{Params, Result};

pub fn maps() -> Result<Vec<Speed>> {
    const SET: usize = 1000;
    let speed = |family| {
        let speed = once(|| Ok(MapGenerator::new(family, &Params::default())?.set(1, SET)?.len() as u64))?;
        Ok(Speed::new(format!("maps/{family}"), "map", speed))
    };
    ["blocks", "diagonals", "powerups", "secret"].into_iter().map(speed).collect()
}

pub fn solvers() -> Result<Vec<Speed>> {
    let (four, pursuit) = (once(|| Ok(four::solve_benchmark()))?, once(pursuit::solve_benchmark)?);
    Ok(vec![Speed::new("solve/four", "position", four), Speed::new("solve/pursuit", "world", pursuit), tron()?])
}

/// Every winning move from the starts of 11×11 maps, each on a new solver.
fn tron() -> Result<Speed> {
    const MAPS: usize = 30;
    let maps = Tron.generator("secret", &Params::default().with("size", 11).with("powerups", 0))?.set(1, MAPS)?;
    let speed = once(|| {
        for map in &maps {
            let (start, mut meter) = (map.restart(&StartText::default(), Player::One)?, Meter::new(Budget::UNLIMITED));
            Solver::new(DEFAULT_MEGABYTES).solve(&start, Goal::EveryMove, &mut Effort::Metered(&mut meter))?;
        }
        Ok(MAPS as u64)
    })?;
    Ok(Speed::new("solve/tron", "position", speed))
}
