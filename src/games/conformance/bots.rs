//! Checks of every built-in bot of a game.

use super::{defaults, game, maps, variants};
use crate::engine::{Bot, BotFactory, Budget, BuiltInGame, GameResult, Player, Registry, StartText, Starts, Turn};
use crate::{Kind, Rng, ValueType};

const NODES: u64 = 200;
/// Bots that are defined by a depth or by an exact solution, and so take the nodes they need.
const UNBUDGETED: [&str; 6] = ["ta1", "ta2", "voronoi", "ta2_manhattan", "mirror", "perfect"];

#[derive(Debug, PartialEq)]
pub struct Played {
    pub moves: String,
    /// Of each move, by player.
    pub nodes: [Vec<u64>; 2],
    pub result: GameResult,
}

/// A game from a random start, at `nodes` a move. `observe` sees each position in which someone moves.
pub fn play<G: BuiltInGame>(
    game: &G,
    map: &G::Map,
    bots: &mut [Box<dyn Bot<G>>; 2],
    nodes: u64,
    seed: u64,
    mut observe: impl FnMut(&G::State),
) -> Played {
    let (mut rng, mut moves, mut used) = (Rng::seeded(seed), String::new(), [Vec::new(), Vec::new()]);
    let mut state = game.start(map, Starts::Random, &mut rng, &mut StartText::default());
    Player::BOTH.into_iter().for_each(|seat| bots[seat].begin(&G::view(&state), seat, &mut rng));
    loop {
        if let Some(result) = G::result(&state) {
            bots.iter_mut().for_each(|bot| bot.end(result));
            return Played { moves, nodes: used, result };
        }
        observe(&state);
        let (mover, mut turn) = (G::to_move(&state), Turn::new(Budget::Nodes(nodes), &mut rng));
        let chosen = bots[mover].choose(&G::view(&state), &mut turn);
        used[mover].push(turn.meter.nodes());
        let legal = chosen.ok().filter(|mv| G::legal_moves(&state).contains(mv));
        let mv = legal.unwrap_or_else(|| panic!("{chosen:?} in {}", G::json(&state)));
        G::play(&mut state, mv, &mut rng, &mut moves);
    }
}

/// Calls `check` with every choice and flag of every bot, taking turns among the maps that it accepts.
/// The bot is the first of the two, and `random` the second.
fn for_each_bot<G: BuiltInGame>(mut check: impl FnMut(&G, &G::Map, &Kind, [&dyn BotFactory<G>; 2])) {
    let game = game::<G>();
    let maps = maps(&game);
    let mut next_maps = maps.iter().cycle();
    let random = game.bot("random", &defaults(&[]), &Registry::EMPTY).unwrap().factory;
    for kind in &G::catalog(&Registry::EMPTY).bots {
        let is_varied = |of: &ValueType| matches!(of, ValueType::Choice(_) | ValueType::Flag);
        for params in variants(&kind.params, is_varied) {
            // A failed test shows what it printed, and so which bot it was.
            println!("{} {}", kind.name, params.canonical());
            let bot = game.bot(kind.name, &params, &Registry::EMPTY).unwrap().factory;
            let map = next_maps.by_ref().take(maps.len()).find(|map| bot.accepts(map).is_ok());
            check(&game, map.expect("it accepts some map"), kind, [&*bot, &*random]);
        }
    }
}

pub fn every_bot_plays_legally_within_any_node_budget<G: BuiltInGame>() {
    for_each_bot::<G>(|game, map, kind, factories| {
        for (seed, nodes) in (0..).zip([1, 1, 9, NODES]) {
            let (mut bots, seat) = (factories.map(|factory| factory.make().unwrap()), seed as usize % 2);
            bots.swap(0, seat);
            let used = &play(game, map, &mut bots, nodes, seed, |_| ()).nodes[seat];
            assert!(UNBUDGETED.contains(&kind.name) || used.iter().all(|&used| used <= nodes), "{used:?} of {nodes}");
        }
    });
}

pub fn every_bot_repeats_itself_whatever_it_played_before<G: BuiltInGame>() {
    for_each_bot::<G>(|game, map, _, factories| {
        let mut bots = factories.map(|factory| factory.make().unwrap());
        let [first, _, again] = [6, 7, 6].map(|seed| {
            let played = play(game, map, &mut bots, NODES, seed, |_| ());
            bots.reverse();
            played
        });
        assert_eq!(first, again);
    });
}
