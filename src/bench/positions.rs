//! The games and positions that the benchmarks work on.

use crate::base::catalog::Kind;
use crate::base::error::{Error, Result};
use crate::base::params::Params;
use crate::base::random::Rng;
use crate::games::tron::Tron;
use crate::grid::eval::permanently_separated;
use crate::grid::kernel::Simd;
use crate::grid::map::{Cell, Map, Tile};
use crate::grid::prepared_map::PreparedMap;
use crate::grid::state::{AnyGridState, sized};
use crate::problem::bot::Bot;
use crate::problem::budget::Budget;
use crate::problem::game::{Game, StartText, Starts};
use crate::problem::registry::Registry;
use crate::run::referee::{self, Seat};

/// Too many for a branch predictor to learn by heart.
const POSITIONS: usize = 1000;

/// An empty square map. With a `border`, its outermost cells are walls.
pub fn room(side: usize, border: bool) -> PreparedMap {
    let inner = usize::from(border)..side - usize::from(border);
    let tile = |index| {
        if inner.contains(&(index / side)) && inner.contains(&(index % side)) { Tile::Empty } else { Tile::Wall }
    };
    let starts = [inner.start, inner.end - 1].map(|corner| Cell::new(corner, corner));
    PreparedMap::new(Map::new(side, (0..side * side).map(tile).collect(), starts))
}

pub fn bot<G: Game>(game: &G, kind: &str, params: Params) -> Result<Box<dyn Bot<G>>> {
    let declared = G::catalog(&Registry::EMPTY).bots;
    game.bot(kind, &params.checked(&Kind::find(&declared, "bot", kind)?.params)?, &Registry::EMPTY)?.factory.make()
}

/// Plays game number `seed` from a random start, and returns its nodes and its move text.
pub fn play<G: Game>(
    game: &G,
    map: &G::Map,
    [one, two]: &mut [Box<dyn Bot<G>>; 2],
    (budget, seed): (Budget, u64),
    observe: impl FnMut(&G::State),
) -> Result<(u64, String)> {
    let (mut chance, mut log) = (Rng::seeded(seed), String::new());
    let mut state = game.start(map, Starts::Random, &mut chance, &mut StartText::default());
    let seats =
        [one, two].map(|bot| Seat { bot: &mut **bot, budget, rng: Rng::seeded(chance.next_u64()), outside: false });
    let finished = referee::play(&mut state, seats, &mut chance, &mut log, observe).ok_or_else(Error::interrupted)?;
    Ok((finished.efforts.iter().map(|effort| effort.nodes).sum(), log))
}

/// Positions of games between two `ta2`, from the first move until the players are separated.
pub fn contested(arena: &PreparedMap) -> Result<Vec<AnyGridState>> {
    let mut bots = [bot(&Tron, "ta2", Params::default())?, bot(&Tron, "ta2", Params::default())?];
    let (mut positions, mut seed) = (Vec::new(), 0);
    while positions.len() < POSITIONS {
        seed += 1;
        play(&Tron, arena, &mut bots, (Budget::DEFAULT, seed), |state| {
            if !sized!(state, grid => permanently_separated(Simd::best(), grid)) && state.status().result.is_none() {
                positions.push(state.clone());
            }
        })?;
    }
    // A search meets positions in no order that a predictor could follow from move to move.
    Rng::seeded(0).shuffle(&mut positions);
    positions.truncate(POSITIONS);
    Ok(positions)
}
