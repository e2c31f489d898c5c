//! Reading maps, and their symmetries.

use super::*;
use crate::Source;
use crate::reference_data;

const ROOM: &str = "######\n#1 x #\n# ? 2#\n######\n";

fn read(text: &str) -> crate::error::Result<Map> {
    Map::read(&Source::new("m", text))
}

fn bundled(name: &str) -> Map {
    Map::read(&named(name).unwrap()).unwrap()
}

#[test]
fn a_map_reads_the_same_however_it_was_saved() {
    for saved in [
        ROOM.into(),
        ROOM.trim_end().into(),
        format!("\u{feff}{}", ROOM.replace('\n', "\r\n")),
        format!("\n   \n{ROOM}\n\t\n"),
        ROOM.replace("#\n", "#  \t\n"),
        format!("6 4\n{ROOM}"),
        format!("\n 6\t4 \n\n{ROOM}\n\n"),
        ROOM.replace('x', "X"),
    ] {
        assert_eq!(read(&saved).unwrap().text(), ROOM, "{saved:?}");
    }
}

#[test]
fn leading_spaces_count_and_trimmed_ones_come_back_when_the_shape_is_clear() {
    let expected = ["####  ", "#1  ##", "##  2#", "  ####"];
    let trimmed = "####\n#1  ##\n##  2#\n  ####";
    assert_eq!(read(trimmed).unwrap().rows(), expected);
    assert_eq!(read(&format!("6 4\n{trimmed}")).unwrap().rows(), expected);
    assert_eq!(read("4 2\n#1\n 2").unwrap().rows(), ["#1  ", " 2  "]);
}

#[test]
fn open_rows_at_the_edge_survive_under_a_header() {
    for text in ["4 3\n    \n 12 \n    \n", "4 3\n\n 12\n\n", "4 3\n\n    \n 12 \n    \n\n"] {
        let map = read(text).unwrap();
        assert_eq!(map.rows(), ["    ", " 12 ", "    "]);
        assert_eq!(read(&map.text()).unwrap(), map);
    }
    assert_eq!(read("1 2").unwrap().rows(), ["1 2"]);
}

#[test]
fn a_broken_map_is_refused_with_line_and_column() {
    let cases = [
        (ROOM.replace("1 x", "1\tx"), "m:2:3: a tab"),
        (ROOM.replace('x', "é"), "m:2:4: unknown character 'é'"),
        (ROOM.replace('x', "\u{a0}"), "m:2:4: unknown character U+00A0"),
        (ROOM.replace('x', "3"), "m:2:4: unknown character '3': a map has two players"),
        (ROOM.replace("1 x", "1x"), "m:2:6: this row is short"),
        (ROOM.replace("1 x", "1  x"), "m:2:7: this row has 7 cells, but most have 6"),
        (ROOM.replace("x #\n", "x #\n\n"), "m:3:1: a blank line inside"),
        (ROOM.replace('2', " "), "m:1:1: the map has no player 2"),
        (ROOM.replace('?', "1"), "m:3:3: player 1 appears twice, first at line 2, column 2"),
        (format!("6 5\n{ROOM}"), "m:1:1: the first line says 5 rows, but the map has 4"),
        (format!("4 6\n{ROOM}"), "m:1:1: the first line says 6 rows"),
        (format!("5 4\n{ROOM}"), "m:2:6: this row has 6 cells, but the first line says 5"),
        (format!("6 99999999999999999999\n{ROOM}"), "m:1:3: a map cannot be"),
        ("4 2\n\n 12 \n\n".into(), "m:1:1: the first line says 2 rows"),
        (format!("12{}", "#".repeat(127)), "m:1:129: the map has more than 128 columns"),
        (format!("1\n2\n{}", "#\n".repeat(127)), "m:129:1: the map has more than 128 rows"),
        ("name,hash\n".into(), "m:1:1: unknown character 'n'"),
        (" \n".into(), "m:1:1: this file holds no map"),
    ];
    for (text, expected) in cases {
        let error = read(&text).unwrap_err();
        assert!(error.to_string().starts_with(expected) && error.remedy.is_some(), "{error}");
    }
}

#[test]
fn any_jumble_of_map_characters_is_refused_or_survives_its_canonical_text() {
    let mut rng = crate::random::Rng::seeded(1);
    let mut maps = 0;
    for _ in 0..20_000 {
        let mut pieces: Vec<&str> =
            (0..rng.below(9)).map(|_| *rng.pick(&["#", " ", " ", "\n", "\n", "\t", "é"]).unwrap()).collect();
        pieces.extend(["1", "2"]);
        rng.shuffle(&mut pieces);
        let header = if rng.chance(0.5) { format!("{} {}\n", rng.below(5), rng.below(5)) } else { String::new() };
        if let Ok(map) = read(&(header + &pieces.concat())) {
            assert_eq!(read(&map.text()).ok(), Some(map));
            maps += 1;
        }
    }
    assert!(maps > 1000, "{maps}");
}

#[test]
fn random_starts_avoid_sealed_rooms_powerups_and_cells_that_are_their_own_image() {
    assert_eq!(bundled("empty_room").random_starts().len(), 11 * 11 - 1);
    assert_eq!(bundled("center_block").random_starts().len(), 11 * 11 - 5 * 5);
    let mirrored = Map::of(&["#######", "#1? ?2#", "## # ##", "#######"]);
    assert_eq!(mirrored.swap(), Some(Symmetry::LeftRight));
    let starts: Vec<String> = mirrored.random_starts().iter().map(|[one, two]| format!("{one} {two}")).collect();
    assert_eq!(starts, ["1:1 1:5", "1:5 1:1", "2:2 2:4", "2:4 2:2"]);
    assert!(read(ROOM).unwrap().random_starts().is_empty());
}

#[test]
fn mirroring_wins_unless_a_powerup_or_a_cell_that_is_its_own_image_is_in_reach() {
    let standard = ["small_room", "empty_room", "center_block", "diagonal_blocks"];
    assert_eq!(standard.map(|name| bundled(name).mirror_win()), [false, false, true, true]);
    assert!(Map::of(&["1   ", "   2"]).mirror_win());
    assert!(!Map::of(&["1 ? ", " ? 2"]).mirror_win());
    assert!(!Map::of(&["1  #", "   2"]).mirror_win());
    // What lies out of reach need not even be symmetric.
    assert!(Map::of(&["?#1  2##"]).mirror_win());
}

#[test]
fn copying_wins_where_the_players_have_copies_of_one_region() {
    assert!(Map::of(&["1  #2  #", "# ### ##"]).mirror_win());
    assert!(Map::of(&["1  #2#", "#### #", "#### #"]).mirror_win());
    assert!(!Map::of(&["1  #2  #", "# #### #"]).mirror_win());
    assert!(!Map::of(&["1 ^#2 ^#"]).mirror_win());
}

#[test]
fn a_layout_is_the_same_turned_or_with_other_starts() {
    let key = |rows: &[&str]| Map::of(rows).canonical_key();
    assert_eq!(key(&["#1 ", "x 2"]), key(&["x#", "  ", "12"]));
    assert_ne!(key(&["#1 ", "x 2"]), key(&["#1 x 2"]));
    assert_ne!(key(&["#1 ", "x 2"]), key(&["#1 ", "# 2"]));
}

#[test]
#[ignore = "needs LAB_REFERENCE_DIR"]
fn every_course_and_contest_map_reads_as_drawn() {
    let files: Vec<_> =
        glob::glob(reference_data::path("tron/maps/*/*.txt").to_str().unwrap()).unwrap().flatten().collect();
    assert_eq!(files.len(), 18);
    for file in files {
        let map = Map::read(&Source::open(&file, MAX_FILE_BYTES).unwrap()).unwrap();
        let text = std::fs::read_to_string(&file).unwrap();
        let drawn: Vec<&str> = text.lines().filter(|line| line.contains('#')).map(str::trim_end).collect();
        assert_eq!(map.rows().iter().map(|row| row.trim_end()).collect::<Vec<_>>(), drawn, "{}", file.display());
    }
    for name in ["small_room", "empty_room", "center_block", "diagonal_blocks"] {
        assert_eq!(bundled(name), read(&reference_data::text(&format!("tron/maps/course/{name}.txt"))).unwrap());
    }
}
