//! Checks of every built-in bot of a game.

use super::{defaults, game, maps};
use crate::engine::BuiltInGame;
use crate::engine::{Bot, Budget, ConfiguredBot, Player, Registry, StartText, Starts, Turn};
use crate::{Digest, Kind, Params, Rng, ValueType};

const NODES: u64 = 200;
/// Bots that are defined by a depth or by an exact solution, and so take the nodes they need.
const UNBUDGETED: [&str; 5] = ["ta1", "ta2", "ta2_manhattan", "mirror", "perfect"];

/// What one game showed of a bot.
#[derive(Debug, PartialEq)]
struct BotTrace {
    moves: String,
    nodes: Vec<u64>,
}

/// A game of `bot` against random safe moves. `seed` also decides its seat.
fn play<G: BuiltInGame>(game: &G, map: &G::Map, bot: &mut dyn Bot<G>, nodes: u64, seed: u64) -> BotTrace {
    let seat = Player::BOTH[seed as usize % 2];
    let (mut chance, mut own) = (Rng::seeded(seed), Rng::seeded(!seed));
    let mut state = game.start(map, Starts::Random, &mut chance, &mut StartText::default());
    let mut showing = BotTrace { moves: String::new(), nodes: Vec::new() };
    bot.begin(&G::view(&state), seat, &mut own);
    loop {
        if let Some(result) = G::result(&state) {
            bot.end(result);
            return showing;
        }
        let legal = G::legal_moves(&state);
        let mv = if G::to_move(&state) == seat {
            let mut turn = Turn::new(Budget::Nodes(nodes), &mut own);
            let chosen = bot.choose(&G::view(&state), &mut turn);
            showing.nodes.push(turn.meter.nodes());
            chosen.ok().filter(|mv| legal.contains(mv)).unwrap_or_else(|| panic!("{chosen:?} in {}", G::json(&state)))
        } else {
            *chance.pick(&G::safe_moves(&state)).unwrap_or(&legal[0])
        };
        G::play(&mut state, mv, &mut chance, &mut showing.moves);
    }
}

/// A kind's defaults, then each other value of its choices and flags in turn.
fn variants(kind: &Kind) -> Vec<Params> {
    let base = defaults(&kind.params);
    let changed = kind.params.iter().flat_map(|param| match &param.value_type {
        ValueType::Choice(choices) => choices.iter().map(|&choice| base.clone().with(param.name, choice)).collect(),
        ValueType::Flag => [false, true].map(|flag| base.clone().with(param.name, flag)).into(),
        _ => Vec::new(),
    });
    let changed: Vec<Params> = changed.filter(|params| params.canonical() != base.canonical()).collect();
    [vec![base], changed].concat()
}

/// Calls `check` with every variant of every bot, taking turns among the maps that it accepts.
fn for_each_bot<G: BuiltInGame>(mut check: impl FnMut(&G, &G::Map, &Kind, ConfiguredBot<G>)) {
    let game = game::<G>();
    let maps = maps(&game);
    let mut next_maps = maps.iter().cycle();
    for kind in &G::catalog(&Registry::EMPTY).bots {
        for params in variants(kind) {
            // A failed test shows what it printed, and so which bot it was.
            println!("{} {}", kind.name, params.canonical());
            let entrant = game.bot(kind.name, &params, &Registry::EMPTY).unwrap();
            let map = next_maps.by_ref().take(maps.len()).find(|map| entrant.factory.accepts(map).is_ok());
            check(&game, map.expect("it accepts some map"), kind, entrant);
        }
    }
}

pub fn every_bot_plays_legally_within_any_node_budget<G: BuiltInGame>() {
    for_each_bot::<G>(|game, map, kind, entrant| {
        for (seed, nodes) in (0..).zip([1, 1, 9, NODES]) {
            let used = play(game, map, &mut *entrant.factory.make().unwrap(), nodes, seed).nodes;
            assert!(UNBUDGETED.contains(&kind.name) || used.iter().all(|&used| used <= nodes), "{used:?} of {nodes}");
        }
    });
}

pub fn every_bot_repeats_itself_whatever_it_played_before<G: BuiltInGame>() {
    for_each_bot::<G>(|game, map, _, entrant| {
        let mut bot = entrant.factory.make().unwrap();
        let [first, _, again] = [6, 7, 6].map(|seed| play(game, map, &mut *bot, NODES, seed));
        assert_eq!(first, again);
    });
}

/// Fails unless the maps, the starts and every bot's moves and node counts are those `pinned` with
/// the game's revision.
#[track_caller]
pub fn assert_signature<G: BuiltInGame>(pinned: (u32, &str)) {
    let mut digest = Digest::of(G::NAME);
    for_each_bot::<G>(|game, map, _, entrant| {
        digest = digest.and(game.write_map(map));
        for seed in 0..4 {
            let BotTrace { moves, nodes } = play(game, map, &mut *entrant.factory.make().unwrap(), NODES << seed, seed);
            digest = digest.and(moves).and_number(nodes.iter().sum());
        }
    });
    assert_eq!(
        (G::REVISION, format!("{digest:.16}").as_str()),
        pinned,
        "{} plays differently. If that is meant, raise its REVISION so that no stale game is reused, and pin both anew",
        G::NAME
    );
}
