//! The guarantees, checked on the text of the maps by code that shares nothing with the generator.

use std::collections::HashSet;

use super::*;
use crate::{Digest, Source, Value};

type Rows = Vec<Vec<u8>>;
type Turn = fn(&Rows) -> Rows;

fn rows(map: &Map) -> Rows {
    map.text().lines().map(|line| line.bytes().collect()).collect()
}

fn up_down(rows: &Rows) -> Rows {
    rows.iter().rev().cloned().collect()
}

fn left_right(rows: &Rows) -> Rows {
    rows.iter().map(|row| row.iter().rev().copied().collect()).collect()
}

fn diagonal(rows: &Rows) -> Rows {
    (0..rows[0].len()).map(|col| rows.iter().map(|row| row[col]).collect()).collect()
}

fn half_turn(rows: &Rows) -> Rows {
    up_down(&left_right(rows))
}

fn quarter_turn(rows: &Rows) -> Rows {
    left_right(&diagonal(rows))
}

/// What each `symmetry` promises; the first swaps the players.
const PROMISES: [(&str, &[Turn]); 7] = [
    ("rotate180", &[half_turn]),
    ("left_right", &[left_right]),
    ("up_down", &[up_down]),
    ("four_fold", &[half_turn, left_right, up_down]),
    ("diagonal", &[diagonal]),
    ("anti_diagonal", &[|rows| half_turn(&diagonal(rows))]),
    ("rotate90", &[half_turn, quarter_turn]),
];
const PROMISES_FOR_OBLONGS: usize = 4;

fn with_players(rows: &Rows, [one, two]: [u8; 2]) -> Rows {
    let replace = |&glyph: &u8| match glyph {
        b'1' => one,
        b'2' => two,
        other => other,
    };
    rows.iter().map(|row| row.iter().map(replace).collect()).collect()
}

fn canonical(map: &Map) -> Rows {
    let turns = std::iter::successors(Some(with_players(&rows(map), *b"  ")), |rows| Some(quarter_turn(rows)));
    turns.take(4).flat_map(|rows| [up_down(&rows), rows]).min().unwrap()
}

fn count(rows: &Rows, glyphs: &str) -> usize {
    rows.iter().flatten().filter(|glyph| glyphs.as_bytes().contains(glyph)).count()
}

/// With `.` on the cells that safe moves take `player` to.
fn flooded(rows: &Rows, player: u8) -> Rows {
    let mut rows = rows.clone();
    let start = rows.iter().enumerate().find_map(|(row, text)| Some((row, text.iter().position(|&at| at == player)?)));
    let mut open = vec![start.unwrap()];
    while let Some((row, col)) = open.pop() {
        if !b"#x.".contains(&rows[row][col]) {
            rows[row][col] = b'.';
            open.extend([(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)]);
        }
    }
    rows
}

fn assert_guarantees(map: &Map, turns: &[Turn], separated: bool) {
    let rows = rows(map);
    assert_eq!(turns[0](&rows), with_players(&rows, *b"21"), "the starts are not swapped {map:?}");
    let tiles = with_players(&rows, *b"  ");
    assert!(turns.iter().all(|turn| turn(&tiles) == tiles), "not symmetric {map:?}");
    for side in [rows.clone(), up_down(&rows), diagonal(&rows), up_down(&diagonal(&rows))] {
        assert!(side[0].iter().all(|&glyph| glyph == b'#'), "the border is open {map:?}");
    }
    assert!(count(&flooded(&with_players(&rows, *b"1#"), b'1'), ".") > 1, "no safe move {map:?}");
    let reach = flooded(&rows, b'1');
    assert_eq!(count(&reach, "2"), usize::from(separated), "{map:?}");
    assert!(separated || count(&reach, " ?*@^!") == 0, "a room is sealed {map:?}");
    assert_eq!(&Map::read(&Source::new("map", &map.text())).unwrap(), map);
}

fn set(family: &str, options: &Params, seed: u64, count: usize) -> Vec<Map> {
    let maps = MapGenerator::new(family, options).and_then(|generator| generator.set(seed, count));
    maps.unwrap_or_else(|error| panic!("{family} {}: {error}", options.canonical()))
}

fn sized(size: impl Into<Value>) -> Params {
    Params::default().with("size", size)
}

fn refusal(family: &str, options: &Params, count: usize) -> String {
    MapGenerator::new(family, options).and_then(|generator| generator.set(0, count)).unwrap_err().message
}

#[test]
fn every_family_symmetry_and_parity_keeps_the_guarantees() {
    assert_eq!(PROMISES.len(), SymmetryGroup::OFFERED.len());
    let sizes = [(13, 13), (14, 14), (15, 11), (16, 12), (13, 10), (12, 17)];
    for (seed, family) in (0..).zip(&FAMILIES) {
        for (width, height) in sizes {
            for (symmetry, turns) in &PROMISES[..if width == height { PROMISES.len() } else { PROMISES_FOR_OBLONGS }] {
                for (separated, wanted) in [(false, 12), (true, 4)] {
                    let options = sized(format!("{width}x{height}")).with("symmetry", *symmetry);
                    let maps = set(family.name, &options.with("separated", separated), seed, wanted);
                    assert_eq!(maps.iter().map(canonical).collect::<HashSet<_>>().len(), wanted);
                    for map in &maps {
                        assert_eq!((map.width(), map.height()), (width, height));
                        assert_guarantees(map, turns, separated);
                        assert!(
                            family.name != "powerups" || count(&rows(map), "?").min(count(&rows(map), "x")) > 0,
                            "{map:?}"
                        );
                        assert!(family.name != "secret" || !map.mirror_win(), "{map:?}");
                    }
                }
            }
        }
    }
}

#[test]
fn any_options_give_what_they_ask_for_or_a_refusal() {
    const CASES: usize = 150;
    let mut rng = Rng::seeded(7);
    let mut met = 0;
    for _ in 0..CASES {
        let (symmetry, turns) = *rng.pick(&PROMISES).unwrap();
        let (side, separated) = (rng.between(8, 22), rng.chance(0.2));
        let (density, powerups) = (rng.below(40) as f64 / 100.0, 4 * rng.below(3));
        let options = sized(side as i64).with("symmetry", symmetry).with("separated", separated);
        let options = options.with("density", density).with("powerups", powerups as i64);
        let Ok(generator) = MapGenerator::new(rng.pick(&FAMILIES).unwrap().name, &options) else { continue };
        let Ok(map) = generator.draw(&mut rng) else { continue };
        assert_guarantees(&map, turns, separated);
        let inner_walls = count(&rows(&map), "#") - 4 * (side - 1);
        assert!((inner_walls as f64 - density * (side - 2).pow(2) as f64).abs() <= 4.5, "{density} {map:?}");
        assert_eq!(count(&rows(&map), "?"), powerups, "{map:?}");
        met += 1;
    }
    assert!(met > CASES * 4 / 5, "only {met} requests were met");
}

#[test]
fn mutations_keep_every_guarantee() {
    let (mut rng, mut changed) = (Rng::seeded(11), 0);
    for _ in 0..120 {
        let ((symmetry, turns), separated) = (*rng.pick(&PROMISES).unwrap(), rng.chance(0.3));
        let options = sized(rng.between(9, 14) as i64).with("symmetry", symmetry).with("separated", separated);
        let options = if rng.chance(0.5) { options.with("powerups", 4).with("density", 0.2) } else { options };
        let family = rng.pick(&FAMILIES).unwrap().name;
        let Ok(generator) = MapGenerator::new(family, &options) else { continue };
        let mut map = generator.draw(&mut rng).unwrap();
        for _ in 0..10 {
            let Some(child) = generator.mutate(&map, rng.between(1, 5), &mut rng) else { continue };
            assert_guarantees(&child, turns, separated);
            assert_eq!(count(&rows(&child), "?"), count(&rows(&map), "?"), "{child:?}");
            assert!(family != "secret" || !child.mirror_win(), "{child:?}");
            changed += usize::from(child.layout().distance(&map.layout()) > Some(0));
            map = child;
        }
    }
    assert!(changed > 600, "only {changed} mutations changed a map");
}

#[test]
fn every_family_reaches_from_small_boards_to_the_largest() {
    for family in &FAMILIES {
        for size in ["7", "8", "9x6", "128x7", "128"] {
            assert_guarantees(&set(family.name, &sized(size), 3, 1)[0], &[half_turn], false);
        }
    }
}

#[test]
fn every_family_takes_an_odd_number_of_powerups_of_given_kinds() {
    let options = sized(13).with("powerups", 5).with("kinds", ["bomb", "armor"]);
    for family in &FAMILIES {
        let maps = set(family.name, &options, 1, 10);
        assert!(maps.iter().all(|map| count(&rows(map), "!@") == 5 && map.topology().powerups == 5), "{maps:?}");
        assert!(["!", "@"].iter().all(|kind| maps.iter().any(|map| map.text().contains(kind))));
    }
}

#[test]
fn a_size_range_gives_every_side_of_the_parity() {
    let maps = set("blocks", &sized("10-15").with("parity", "odd"), 1, 40);
    let sizes: HashSet<_> = maps.iter().map(|map| (map.width(), map.height())).collect();
    assert_eq!(sizes, HashSet::from([(11, 11), (13, 13), (15, 15)]));
}

#[test]
fn a_larger_count_extends_a_set_even_once_the_family_repeats_itself() {
    let longer = set("rings", &sized(9), 5, 80);
    assert_eq!(set("rings", &sized(9), 5, 50), longer[..50]);
    assert_eq!(longer.iter().map(canonical).collect::<HashSet<_>>().len(), 80);
    assert_ne!(set("rings", &sized(9), 6, 50), longer[..50]);
}

#[test]
fn impossible_requests_are_refused_with_the_reason() {
    let cases = [
        ("rings", sized(5), "distinct 5×5 rings map"),
        ("secret", sized(12).with("powerups", 0), "player 2 would win it by mirroring"),
        ("blocks", sized(12).with("powerups", 3), "an odd number of powerups"),
        ("blocks", sized(7).with("powerups", 40), "no room for that many powerups"),
        ("blocks", sized("15x11").with("symmetry", "diagonal"), "needs a square board, not 15×11"),
        ("blocks", sized(13).with("parity", "even"), "size 13 is not even"),
        ("blocks", sized(129), "size cannot be \"129\""),
        ("blocks", sized("17-11"), "size cannot be"),
        ("blocks", sized(13).with("kinds", ["armour"]), "did you mean \"armor\"?"),
        ("mazes", sized(13), "did you mean \"maze\"?"),
    ];
    for (family, options, reason) in cases {
        let message = refusal(family, &options, 500);
        assert!(message.contains(reason), "{message}");
    }
}

#[test]
fn a_seed_names_the_same_maps_as_ever() {
    let options = [
        sized(13),
        sized("9-20x9-20").with("symmetry", "left_right").with("density", 0.2).with("powerups", 4),
        sized(16).with("symmetry", "diagonal").with("separated", true),
    ];
    let maps = FAMILIES.iter().flat_map(|family| options.iter().flat_map(|options| set(family.name, options, 141, 20)));
    let digest = Digest::of(maps.map(|map| map.text()).collect::<String>());
    assert_eq!(
        format!("{digest:.12}"),
        "457b15bda209",
        "a generator has changed: raise REVISION in games/lightcycle/mod.rs, so that no journal reuses games \
         on the old maps, and regenerate the bundled sets and the picture in docs/reference/maps.md"
    );
}
