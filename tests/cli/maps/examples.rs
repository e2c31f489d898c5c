//! Maps from the user's own: `--like`, `--template`, and measuring them.

use std::collections::BTreeMap;

use super::{column, contents, regenerate};
use crate::sandbox::Sandbox;

type Rows = Vec<Vec<u8>>;

/// Blocks, mirrored from left to right, with a bomb on each side.
const BLOCKS: &str = "\
#############
#1         2#
# ##     ## #
# ##     ## #
#           #
#   ## ##   #
# ! ## ## ! #
#           #
#############
";

/// A pen with two gates and an open floor, drawn once and completed by a half turn.
const PEN: &str = "\
###########
#1........#
#.........#
#..## ##..#
#..#   ...#
#... ? ...#
#.........#
#.........#
#.........#
#.........#
###########
";

fn rows(text: &str) -> Rows {
    text.lines().map(|line| line.replace(['1', '2'], " ").into_bytes()).collect()
}

fn maps(sandbox: &Sandbox, folder: &str) -> Vec<Rows> {
    let files = contents(sandbox, folder).into_iter().filter(|(name, _)| name.contains(".txt"));
    files.map(|(_, text)| rows(str::from_utf8(&text).unwrap())).collect()
}

fn turns(map: &Rows) -> Vec<Rows> {
    let quarter =
        |map: &Rows| Some((0..map[0].len()).map(|col| map.iter().rev().map(|row| row[col]).collect()).collect());
    let turned = std::iter::successors(Some(map.clone()), quarter).take(4);
    turned.flat_map(|map: Rows| [map.iter().rev().cloned().collect(), map]).collect()
}

fn distance(one: &Rows, two: &Rows) -> usize {
    let alike = turns(two).into_iter().filter(|two| (two.len(), two[0].len()) == (one.len(), one[0].len()));
    let differing = |two: Rows| one.concat().iter().zip(two.concat()).filter(|(own, other)| *own != other).count();
    alike.map(differing).min().unwrap_or(usize::MAX)
}

/// The share of each 3×3 pattern of walls and barriers.
fn patterns(map: &Rows) -> Vec<f64> {
    let mut shares = vec![0.0; 512];
    for turned in turns(map) {
        for (band, col) in turned.windows(3).flat_map(|band| (2..band[0].len()).map(move |col| (band, col))) {
            let cells = band.iter().flat_map(|row| &row[col - 2..=col]);
            let code = cells.fold(0, |code, cell| 2 * code + usize::from(b"#x".contains(cell)));
            shares[code] += 1.0 / (8 * (map.len() - 2) * (map[0].len() - 2)) as f64;
        }
    }
    shares
}

/// Draws `count` maps like each folder of `styles`, and checks that they are valid, new, and nearest to their own.
fn assert_styles_are_kept(sandbox: &Sandbox, styles: &[&str], count: usize) {
    let examples: Vec<_> = styles
        .iter()
        .flat_map(|&style| maps(sandbox, style).into_iter().map(move |map| (style, patterns(&map), map)))
        .collect();
    for &style in styles {
        sandbox.lab(&format!("maps generate --like {style} --count {count} --mirror-games 0 --out like_{style}")).ok();
        let report = sandbox.lab(&format!("maps check --mirror-games 0 like_{style}")).ok().stdout;
        for fault in ["separated", "no symmetry", "sealed", "no safe move", "border"] {
            assert!(!report.contains(fault), "{report}");
        }
        let (drawn, mut returned) = (maps(sandbox, &format!("like_{style}")), 0);
        for (index, map) in drawn.iter().enumerate() {
            let (cells, inside) = (map.len() * map[0].len(), (map.len() - 2) * (map[0].len() - 2));
            assert!(examples.iter().all(|(own, _, example)| *own != style || distance(map, example) > cells / 10));
            assert!(drawn[..index].iter().all(|earlier| distance(map, earlier) >= inside / 15));
            let own = patterns(map);
            let away = |other: &[f64]| own.iter().zip(other).map(|(one, two)| (one - two).abs()).sum::<f64>();
            let nearest = examples.iter().min_by(|one, two| away(&one.1).total_cmp(&away(&two.1))).unwrap();
            returned += usize::from(nearest.0 == style);
        }
        assert!(drawn.len() == count && 5 * returned >= 4 * count, "{returned} of {} like {style}", drawn.len());
    }
}

#[test]
fn maps_like_some_examples_are_new_and_nearest_to_those() {
    let (sandbox, styles) = (Sandbox::new(), ["blocks", "maze", "scatter"]);
    for family in styles {
        sandbox
            .lab(&format!("maps generate --family {family} --count 3 --size 11 --mirror-games 0 --out {family}"))
            .ok();
    }
    assert_styles_are_kept(&sandbox, &styles, 5);
}

#[test]
#[ignore = "needs LAB_REFERENCE_DIR"]
fn maps_like_the_courses_and_a_contests_are_new_and_nearest_to_those() {
    let sandbox = Sandbox::new();
    let reference = std::path::PathBuf::from(std::env::var_os("LAB_REFERENCE_DIR").expect("LAB_REFERENCE_DIR is set"));
    for set in ["course", "contest"] {
        for file in std::fs::read_dir(reference.join("tron/maps").join(set)).unwrap().map(Result::unwrap) {
            let text = std::fs::read_to_string(file.path()).unwrap();
            let drawn: Vec<_> = text.lines().filter(|line| line.contains('#')).collect();
            let width = drawn.iter().map(|line| line.trim_end().len()).max().unwrap();
            let text: String = drawn.iter().map(|line| format!("{line:width$.width$}\n")).collect();
            sandbox.write(&format!("{set}/{}", file.file_name().display()), text);
        }
    }
    for family in ["rooms", "maze", "scatter"] {
        sandbox.lab(&format!("maps generate --family {family} --count 3 --mirror-games 0 --out {family}")).ok();
    }
    assert_styles_are_kept(&sandbox, &["course", "contest", "rooms", "maze", "scatter"], 40);
}

#[test]
fn examples_give_the_size_symmetry_and_powerups_unless_those_are_asked_for() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.txt", BLOCKS).lab("maps generate --like mine.txt --count 2 --mirror-games 0 --out a").ok();
    assert_eq!(column(&sandbox, "a/manifest.csv", "size"), ["13x9"; 2]);
    for map in maps(&sandbox, "a") {
        assert!(map.iter().all(|row| row.iter().eq(row.iter().rev())) && !map.concat().contains(&b'?'));
    }
    assert!(maps(&sandbox, "a").concat().concat().contains(&b'!'));
    assert!(sandbox.read("a/contact_sheet.svg").contains("example: mine"));
    regenerate(&sandbox, &sandbox.read("a/regenerate.sh"), "b");
    assert_eq!(contents(&sandbox, "a"), contents(&sandbox, "b"));

    let asked = "--size 11 --symmetry diagonal --powerups 0 --count 1 --mirror-games 0";
    sandbox.lab(&format!("maps generate --like mine.txt {asked} --out c")).ok();
    let row = &sandbox.rows("c/manifest.csv")[0];
    assert_eq!(["size", "symmetry", "powerups"].map(|name| &*row[name]), ["11x11", "diagonal", "0"]);
}

#[test]
fn odd_examples_give_symmetric_maps_or_the_reason() {
    let sandbox = Sandbox::new();
    sandbox.write("lopsided.txt", BLOCKS.replace("## ## !", "       ").replace("##     ##", "####     "));
    sandbox.lab("maps generate --like lopsided.txt small_room --count 1 --mirror-games 0 --out a").ok();
    sandbox.lab("maps check --mirror-games 0 a").ok().prints("13x9").prints("swaps the starts)");
    sandbox.lab("maps generate --like empty_room small_room --out b").refuses("nothing inside their borders");
    sandbox
        .write("bad.txt", BLOCKS.replace('!', "%"))
        .lab("maps generate --like bad.txt --out b")
        .refuses("bad.txt:7:3");
    sandbox.lab("maps generate --like vault --family maze --out b").refuses("cannot be used with");
    sandbox.lab("maps generate --like vault --count 5001 --out b").refuses("at most 5000");
}

#[test]
fn a_spec_plays_the_same_maps_and_keys_its_games_by_the_examples_content() {
    let sandbox = Sandbox::new();
    sandbox.write("spec/mine/one.txt", BLOCKS);
    sandbox.lab("maps generate --like spec/mine --count 1 --seed 4 --mirror-games 0 --out a").ok();
    let maps = "[{ like = ['mine/*.txt'], count = 1, seed = 4 }, { like = 'mine', label = 'fresh' }]";
    sandbox.write("spec/s.toml", format!("players = ['wall']\nopponents = ['random']\ngames = 2\nmaps = {maps}"));
    let fresh_map = || {
        sandbox.lab("run spec/s.toml --out r").ok();
        sandbox.lab("replay r --game 2 --json").ok().stdout
    };
    let before = fresh_map();
    assert!(sandbox.read("r/run.json").contains(&column(&sandbox, "a/manifest.csv", "hash")[0]));
    sandbox.write("spec/mine/one.txt", BLOCKS.replace('!', "@"));
    assert!(!before.contains('@') && !fresh_map().contains('!') && fresh_map() != before);
}

#[test]
fn a_template_keeps_its_cells_and_their_images_under_every_family() {
    let sandbox = Sandbox::new();
    sandbox.write("pen.txt", PEN);
    for family in ["blocks", "rings", "maze", "powerups", "secret"] {
        sandbox
            .lab(&format!(
                "maps generate --template pen.txt --family {family} --count 3 --mirror-games 0 --out {family}"
            ))
            .ok();
        for (name, text) in contents(&sandbox, family).into_iter().filter(|(name, _)| name.contains(".txt")) {
            assert!(PEN.bytes().zip(&text).all(|(drawn, &made)| drawn == b'.' || drawn == made), "{name}");
            let cells = rows(str::from_utf8(&text).unwrap()).concat();
            assert!(cells.iter().eq(cells.iter().rev()), "{name}");
        }
        assert!(!sandbox.lab(&format!("maps check --mirror-games 0 {family}")).ok().stdout.contains("sealed"));
    }
    sandbox.lab("maps generate --template pen.txt --powerups 3 --count 2 --mirror-games 0 --out three").ok();
    assert_eq!(column(&sandbox, "three/manifest.csv", "powerups"), ["3"; 2]);
    let spec =
        "players = ['wall', 'random']\ngames = 2\nmaps = [{ generate = 'maze', template = 'pen.txt', count = 1 }]";
    sandbox.write("s.toml", spec).lab("run s.toml").ok();
    assert!(sandbox.read("results/s/run.json").contains(&column(&sandbox, "maze/manifest.csv", "hash")[0]));
}

#[test]
fn half_a_map_is_completed_by_its_image() {
    let sandbox = Sandbox::new();
    sandbox.write("half.txt", "#######\r\n#1  # #\r\n# # ..#\r\n#.....#\r\n.......\r\n");
    sandbox.lab("maps generate --template half.txt --out a").ok().prints("1 map in a");
    assert_eq!(sandbox.read("a/secret_0000.txt"), "#######\n#1  # #\n# # # #\n# #  2#\n#######\n");
    sandbox.lab("maps generate --template half.txt --count 2 --out b").refuses("leave none to fill");
}

#[test]
fn an_impossible_template_gets_the_reason_and_the_place() {
    let sandbox = Sandbox::new();
    let cases = [
        (
            PEN.replace("#..#   ...#\n#... ? ...#", "#..#   #..#\n#..# ? #..#").replace("## ##", "#####"),
            "",
            "seal this cell off",
        ),
        (PEN.replace("#... ? ...#", "###########"), "", "could never meet"),
        (PEN.replace("#... ? ...#", "#x.. ? ..##"), "--symmetry rotate180", "at line 6, column 10"),
        (PEN.replace("#1........#", "#1.2......#"), "", "does not take this start to the other"),
        (PEN.replace("#1........#", " 1........#"), "", "t.txt:2:1"),
        (PEN.replace("#1........#", "#1...#"), "", "this row is short"),
        (PEN.into(), "--size 13", "the template has another size"),
        (PEN.into(), "--powerups 0", "the template has more powerups"),
        (PEN.into(), "--separated", "no room for a wall between the players"),
    ];
    for (template, options, reason) in cases {
        sandbox
            .write("t.txt", template)
            .lab(&format!("maps generate --template t.txt {options} --out a"))
            .refuses(reason);
        assert!(!sandbox.path("a").exists());
    }
}

#[test]
fn check_measures_the_first_mover_and_names_the_cells_that_break_a_symmetry() {
    let sandbox = Sandbox::new();
    // In a corridor of three free cells the first mover takes two, and in one of four each takes two.
    sandbox.write("odd.txt", "#######\n#1   2#\n#######\n").write("even.txt", "########\n#1    2#\n########\n");
    let check = "maps check --balance odd.txt even.txt --balance-bot wall --balance-starts map --balance-games 20";
    sandbox.write("found.csv", sandbox.lab(&format!("{check} --csv")).ok().stdout);
    assert_eq!(column(&sandbox, "found.csv", "first_mover_rate"), ["1.0", "0.0"]);
    sandbox.lab(check).ok().prints("first_mover:    100.0% (");
    sandbox.write("slip.txt", BLOCKS.replace("#   ## ##   #", "#   ## #    #"));
    let report = sandbox.lab("maps check --mirror-games 0 slip.txt").ok();
    report.prints("it would have left_right symmetry").prints("5:4 is '#' but 5:8 is ' '");
}

#[test]
fn an_entry_may_have_starts_of_its_own() {
    let sandbox = Sandbox::new();
    sandbox.write("set/room.txt", super::ROOM).write("set/starts.csv", "map,starts\nroom,1:2;3:4\n");
    let starts = |entry: &str| {
        let maps = format!("[{{ maps = 'set/room.txt', starts = 'book' }}, {entry}]");
        sandbox
            .write("s.toml", format!("players = ['wall', 'random']\ngames = 12\nmaps = {maps}"))
            .lab("run s.toml")
            .ok();
        let mut starts = BTreeMap::<String, Vec<String>>::new();
        for game in sandbox.rows("results/s/games.csv") {
            starts.entry(game["map"].clone()).or_default().push(game["starts"].clone());
        }
        starts
    };
    let mixed = starts("'small_room'");
    assert_eq!(mixed["room"], ["1:2;3:4"; 12]);
    assert!(mixed["small_room"].iter().any(|starts| starts != "1:1;5:5"));
    assert!(sandbox.read("results/s/report.md").contains("random starts (small_room)"));
    // The journal must not offer the games from random starts.
    assert_eq!(starts("{ maps = 'small_room', starts = 'map' }")["small_room"], ["1:1;5:5"; 12]);
}
