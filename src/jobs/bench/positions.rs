//! The games and positions that the benchmarks work on.

use crate::engine::{Budget, BuiltInGame, Player, Registry, Starts};
use crate::games::lightcycle::eval::permanently_separated;
use crate::games::lightcycle::tron::Tron;
use crate::games::lightcycle::{AnyGridState, Cell, Map, PreparedMap, Simd, Tile, sized};
use crate::run::referee::{self, Contestant, GameLog, GameSetup, Seating, Streams};
use crate::{Kind, Params, Result, Rng};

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

pub fn bot<G: BuiltInGame>(game: &G, kind: &str, params: Params, budget: Budget) -> Result<Contestant<'static, G>> {
    let params = params.checked(&Kind::find(&G::catalog(&Registry::EMPTY).bots, "bot", kind)?.params)?;
    Ok(Contestant::built_in(game.bot(kind, &params, &Registry::EMPTY)?.factory.make()?, budget))
}

/// Plays game number `seed` from a random start, and returns its nodes and its move text.
pub fn play<G: BuiltInGame>(
    game: &G,
    map: &G::Map,
    sides: &mut [Contestant<'_, G>; 2],
    seed: u64,
    mut after_ply: impl FnMut(&G::State),
) -> Result<(u64, String)> {
    // The signature pins these streams: the others go on from where drawing the start leaves off.
    let (start, mut chance, mut log) = (Rng::seeded(seed), Rng::seeded(seed), GameLog::default());
    game.start(map, Starts::Random, &mut chance, &mut log.start);
    let mut streams = Streams { start, bots: [(); 2].map(|()| Rng::seeded(chance.next_u64())), chance };
    let setup = GameSetup { game, map, starts: Starts::Random, opening_plies: 0 };
    let end = referee::play_game(&setup, sides, Seating::at(Player::One), &mut streams, &mut log, |state, plies| {
        if plies > 0 {
            after_ply(state);
        }
        None
    })?;
    Ok((end.counts.iter().map(|counts| counts.nodes).sum(), log.moves))
}

/// Positions of games between two `voronoi`, from the first move until the players are separated.
pub fn contested(map: &PreparedMap) -> Result<Vec<AnyGridState>> {
    let voronoi = || bot(&Tron, "voronoi", Params::default(), Budget::DEFAULT);
    let mut bots = [voronoi()?, voronoi()?];
    let (mut positions, mut seed) = (Vec::new(), 0);
    while positions.len() < POSITIONS {
        seed += 1;
        play(&Tron, map, &mut bots, seed, |state| {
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
