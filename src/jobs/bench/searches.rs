//! The speed of alpha-beta under each evaluation, and the signature of the bots' play.

use super::positions::{bot, contested, play, room};
use super::{Speed, side_by_side};
use crate::engine::{Budget, BuiltInGame, Player, Turn};
use crate::games::lightcycle::lightbike::Lightbike;
use crate::games::lightcycle::map::{self, Map};
use crate::games::lightcycle::prepared_map::PreparedMap;
use crate::games::lightcycle::tron::Tron;
use crate::run::referee::Contestant;
use crate::{Digest, Params, Result, Rng};

pub fn measure() -> Result<Vec<Speed>> {
    let positions = &contested(&room(13, true))?;
    let evals = ["voronoi", "blend", "chambers", "learned"];
    let mut jobs: Vec<Box<dyn FnMut() -> u64>> = Vec::new();
    for eval in evals {
        let Contestant { mut bot, budget, .. } =
            bot(&Tron, "alphabeta", Params::default().with("eval", eval), Budget::Nodes(2000))?;
        let (mut positions, mut rng) = (positions.iter().cycle(), Rng::seeded(0));
        jobs.push(Box::new(move || {
            let position = positions.next().expect("the cycle has no end");
            bot.begin(position, Player::One, &mut rng);
            let mut turn = Turn::new(budget, &mut rng);
            bot.choose(position, &mut turn).map_or(0, |_| turn.meter.nodes())
        }));
    }
    let speeds = evals.into_iter().zip(side_by_side(&mut jobs));
    let mut speeds = speeds.map(|(eval, speed)| Speed::new(format!("alphabeta/{eval}"), "node", speed));
    let voronoi = speeds.next().expect("it comes first");
    Ok([voronoi.clone()].into_iter().chain(speeds.map(|speed| speed.against(&voronoi))).collect())
}

/// The nodes searched in a fixed set of games, and a hash of their moves. Both are the same on
/// every machine and instruction set, and change only when a bot does.
pub fn signature() -> Result<(u64, Digest)> {
    let vault = Map::read(&map::named("vault").expect("it is bundled"))?;
    let mut total = (0, Digest::of(""));
    add_games(&Tron, &[PreparedMap::new(vault), room(13, true)], &["blend", "learned"], &mut total)?;
    add_games(&Lightbike, &[room(19, true)], &["learned"], &mut total)?;
    Ok(total)
}

fn add_games<G: BuiltInGame>(game: &G, maps: &[G::Map], models: &[&str], total: &mut (u64, Digest)) -> Result<()> {
    let evals = ["space", "voronoi", "manhattan", "chambers", "edges"].iter().chain(models);
    let searches = evals.map(|&eval| ("alphabeta", Params::default().with("eval", eval)));
    let aided = Params::default().with("eval", "learned").with("endgame", true).with("mirror", true).with("outwit", 5);
    let others = [("best_first", aided), ("mcts", Params::default()), ("path", Params::default())];
    for (kind, params) in searches.chain(others) {
        let budget = Budget::Nodes(500);
        let mut bots = [bot(game, kind, params, budget)?, bot(game, "voronoi", Params::default(), budget)?];
        for (seed, map) in (0..).zip(maps) {
            let (nodes, moves) = play(game, map, &mut bots, seed, |_| ())?;
            *total = (total.0 + nodes, total.1.and(moves));
        }
    }
    Ok(())
}
