//! Checks of a game's catalog, maps, moves and notation.

use std::collections::HashSet;

use super::{defaults, game, generated, maps};
use crate::engine::scene::{Picture, PlayerNames};
use crate::engine::{BuiltInGame, GameResult, Player, Registry, StartText, Starts};
use crate::{ErrorKind, Kind, Rng, Source, Value};

const GAMES: usize = 30;

/// A game of random moves.
pub struct RandomGame<G: BuiltInGame> {
    pub start: StartText,
    pub moves: String,
    pub states: Vec<G::State>,
}

/// Calls `check` with random games on every map, from both kinds of start.
pub fn for_each_game<G: BuiltInGame>(game: &G, mut check: impl FnMut(&G, &G::Map, RandomGame<G>)) {
    let (maps, mut rng) = (maps(game), Rng::seeded(2));
    let setups = maps.iter().flat_map(|map| [(map, Starts::Random), (map, Starts::Map)]);
    for (map, starts) in setups.cycle().take(GAMES.max(2 * maps.len())) {
        let (mut start, mut moves) = (StartText::default(), String::new());
        let mut state = game.start(map, starts, &mut rng, &mut start);
        let mut states = vec![state.clone()];
        while G::result(&state).is_none() {
            // Mostly safe moves, or no game would get far.
            let safe = rng.pick(&G::opening_moves(&state)).copied().filter(|_| rng.chance(0.97));
            let mv = safe.unwrap_or_else(|| *rng.pick(&G::legal_moves(&state)).expect("an open game has a move"));
            G::play(&mut state, mv, &mut rng, &mut moves);
            states.push(state.clone());
        }
        check(game, map, RandomGame { start, moves, states });
    }
}

fn after<G: BuiltInGame>(state: &G::State, mv: G::Move) -> G::State {
    let mut next = state.clone();
    G::play(&mut next, mv, &mut Rng::seeded(3), &mut String::new());
    next
}

fn assert_distinct(names: impl Iterator<Item = impl Into<String>>) {
    let mut seen = HashSet::new();
    for name in names.map(Into::into) {
        assert!(!name.is_empty() && seen.insert(name.clone()), "{name:?} is empty or there twice");
    }
}

pub fn the_catalog_is_consistent<G: BuiltInGame>() {
    let catalog = G::catalog(&Registry::EMPTY);
    for (kinds, reserved) in
        [(&catalog.bots, &["kind", "budget"][..]), (&catalog.families, &["generate", "count", "seed", "label"])]
    {
        assert_distinct(kinds.iter().map(|kind| kind.name));
        for kind in kinds {
            assert_distinct(kind.params.iter().map(|param| param.name).chain(reserved.iter().copied()));
            assert!(!kind.help.is_empty() && kind.params.iter().all(|param| !param.help.is_empty()), "{}", kind.name);
            defaults(&kind.params);
        }
    }
    assert!(!catalog.default_maps.is_empty());
    for entry in &catalog.default_maps {
        match entry {
            Value::Table(table) => {
                assert!(Kind::find(&catalog.families, "family", &table["generate"].to_string()).is_ok())
            }
            name => assert!(catalog.maps.contains(&name.to_string()), "{name}"),
        }
    }
}

pub fn maps_survive_their_text_and_generators_repeat<G: BuiltInGame>() {
    let game = game::<G>();
    let start = |map| G::observation(&game.start(map, Starts::Random, &mut Rng::seeded(4), &mut StartText::default()));
    let maps = maps(&game);
    let reread: Vec<_> =
        maps.iter().map(|map| game.read_map(&Source::new("map", &game.write_map(map))).unwrap()).collect();
    for (map, again) in maps.iter().zip(&reread) {
        assert_eq!(game.write_map(map), game.write_map(again));
        assert_eq!(start(map), start(again));
    }
    for family in super::own_styles(&G::catalog(&Registry::EMPTY)) {
        assert_eq!(game.write_map(&generated(&game, family)), game.write_map(&generated(&game, family)));
    }
}

/// `text` with a character changed, dropped or added, or with its end cut off.
fn damaged(text: &str, rng: &mut Rng) -> String {
    let mut characters: Vec<char> = text.chars().collect();
    let at = rng.below(characters.len() + 1);
    let strays: Vec<char> = text.chars().take(30).chain("0129-[]:; \né".chars()).collect();
    let end = *rng.pick(&[at, at + 1, usize::MAX]).unwrap();
    characters.splice(at..end.min(characters.len()), rng.pick(&strays).copied().filter(|_| rng.chance(0.8)));
    characters.into_iter().collect()
}

pub fn damaged_text_is_bad_input_and_never_a_panic<G: BuiltInGame>() {
    let mut rng = Rng::seeded(5);
    let mut refusals = [0; 3];
    for_each_game(&game::<G>(), |game, map, record| {
        for _ in 0..10 {
            let read = game.read_map(&Source::new("map", &damaged(&game.write_map(map), &mut rng)));
            let start = StartText { starts: damaged(&record.start.starts, &mut rng), ..record.start.clone() };
            let moves = damaged(&record.moves, &mut rng);
            let (mut state, mut rest) = (record.states[0].clone(), Ok(moves.as_str()));
            while let Ok(text) = rest
                && !text.is_empty()
            {
                rest = G::replay(&mut state, text);
            }
            let errors = [read.err(), game.restart(map, &start, Player::One).err(), rest.err()];
            for (count, error) in refusals.iter_mut().zip(errors) {
                *count += error.inspect(|error| assert_eq!(error.kind, ErrorKind::BadInput, "{error}")).iter().count();
            }
        }
    });
    assert!(refusals.iter().all(|&count| count > 0), "{refusals:?}");
}

pub fn moves_and_reports_agree_in_every_position<G: BuiltInGame>() {
    for_each_game(&game::<G>(), |_, _, record| {
        let mut previous = None;
        for state in &record.states {
            let json = G::json(state);
            let winner = Player::BOTH.into_iter().find(|&player| G::result(state) == Some(GameResult::Win(player)));
            assert_eq!(json["to_move"].as_u64(), G::result(state).is_none().then(|| G::to_move(state).number().into()));
            assert_eq!(
                json["winner"].as_u64().filter(|&number| number > 0),
                winner.map(|winner| winner.number().into())
            );
            let scene = previous.insert(G::scene(state, previous.as_ref(), &PlayerNames::new(["Ann", "Bob"])));
            assert!(!scene.caption.is_empty() && !scene.caption.contains("Player"), "{}", scene.caption);
            assert_eq!(scene.caption.contains(" wins"), winner.is_some(), "{}", scene.caption);
            assert!(scene.key[0].1.starts_with("Ann") && scene.key[1].1.starts_with("Bob"));
            match &scene.picture {
                Picture::Grid(grid) => assert!(!grid.squares.is_empty() && grid.squares.len() % grid.width == 0),
                Picture::Graph(graph) => assert!(graph.dots.iter().flat_map(|dot| dot.at).all(f64::is_finite)),
            }
        }
        let (end, open) = record.states.split_last().unwrap();
        assert_eq!(G::counters(end).len(), G::COUNTERS.len());
        for state in open {
            let legal = G::legal_moves(state);
            assert_distinct(legal.iter().map(|&mv| G::move_name(mv)));
            assert!(G::fault_move().is_none_or(|mv| legal.contains(&mv)));
            let (safe, mover) = (G::safe_moves(&G::view(state)), G::to_move(state));
            let wins = |&&mv: &&G::Move| G::result(&after::<G>(state, mv)) == Some(GameResult::Win(mover));
            assert!(legal.iter().filter(wins).all(|mv| safe.contains(mv)), "a win is not safe in {}", G::json(state));
            for mv in G::opening_moves(state) {
                assert!(
                    legal.contains(&mv) && G::result(&after::<G>(state, mv)).is_none(),
                    "{mv:?} in {}",
                    G::json(state)
                );
            }
        }
    });
}

pub fn a_game_replays_from_its_text<G: BuiltInGame>() {
    for_each_game(&game::<G>(), |game, map, record| {
        let mut state = game.restart(map, &record.start, Player::One).unwrap();
        assert_eq!(G::observation(&state), G::observation(&record.states[0]));
        let mut rest = record.moves.as_str();
        for played in &record.states[1..] {
            rest = G::replay(&mut state, rest).unwrap();
            assert_eq!(G::json(&state), G::json(played));
        }
        assert_eq!(rest, "");
    });
}

/// The next player sees either which move was made, or nothing of it.
pub fn a_hidden_move_leaves_no_trace<G: BuiltInGame>() {
    for_each_game(&game::<G>(), |_, _, record| {
        for state in record.states.iter().step_by(5).filter(|state| G::result(state).is_none()) {
            let seen = |&mv| G::observation(&G::view(&after::<G>(state, mv))).to_string();
            let moves = G::opening_moves(state);
            let views = moves.iter().map(seen).collect::<HashSet<_>>().len();
            assert!(views == 1 || views == moves.len(), "{views} views of {moves:?} in {}", G::json(state));
        }
    });
}
