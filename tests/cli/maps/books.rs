//! `starts = "book"`, and the sharp sets that have books.

use std::collections::BTreeSet;

use super::{ROOM, column, contents, regenerate};
use crate::sandbox::Sandbox;

const SPEC: &str = "players = ['ta1']\nopponents = ['wall']\nmaps = ['set/*.txt']\nstarts = 'book'\ngames = 6";
const BOOK: &str = "map,starts\nroom,1:2;3:4\nroom,2:1;2:5\nroom,1:5;3:1\n";

fn with_book(book: impl AsRef<[u8]>) -> Sandbox {
    let lab = Sandbox::new();
    lab.write("set/room.txt", ROOM).write("set/starts.csv", book).write("s.toml", SPEC);
    lab
}

#[test]
fn a_book_is_played_through_before_a_start_repeats_and_the_report_says_what_that_means() {
    let lab = with_book(BOOK);
    let ran = lab.lab("run s.toml").ok().prints("is not the one on random starts");
    assert!(!ran.stderr.contains("starts repeat"), "{}", ran.stderr);
    let starts: BTreeSet<String> = column(&lab, "results/s/games.csv", "starts").into_iter().collect();
    assert_eq!(starts, ["1:2;3:4", "1:5;3:1", "2:1;2:5"].map(String::from).into());
    lab.lab("run s.toml --set games=8").ok().tells("6 of 8 games are in the journal").tells("starts repeat");

    let games = lab.read("results/s/games.csv");
    std::fs::remove_dir_all(lab.path("set")).unwrap();
    lab.lab("report results/s").ok().prints("is not the one on random starts");
    assert_eq!(lab.read("results/s/games.csv"), games);
    lab.lab("replay results/s --game 7").ok();
}

#[test]
fn another_book_or_none_never_reuses_the_games() {
    let lab = with_book(BOOK);
    lab.lab("run s.toml").ok();
    lab.write("set/starts.csv", "map,starts\nroom,1:3;3:3\n").lab("run s.toml").ok();
    assert_eq!(column(&lab, "results/s/games.csv", "starts"), ["1:3;3:3"; 6]);
    lab.lab("run s.toml --set starts=map").ok();
    assert_eq!(column(&lab, "results/s/games.csv", "starts"), ["1:1;3:5"; 6]);
}

#[test]
fn a_book_that_a_spreadsheet_saved_gives_the_same_games() {
    let saved =
        "\u{feff}Starts , Map,note\r\n\"1:2;3:4\",room.txt,good\r\n,,\r\n2:1;2:5, room\r\n1:5;3:1,room,\r\n\r\n";
    let with_semicolons = "map;starts\nroom;\"1:2;3:4\"\nroom;\"2:1;2:5\"\nroom;\"1:5;3:1\"\n";
    let games = [BOOK, saved, with_semicolons].map(|book| {
        let lab = with_book(book);
        lab.lab("run s.toml").ok();
        lab.read("results/s/games.csv")
    });
    assert_eq!([&games[1], &games[2]], [&games[0]; 2]);
}

#[test]
fn a_row_for_a_map_that_is_not_there_is_pointed_out() {
    let lab = with_book(format!("{BOOK}Room,1:2;3:4\nhall,1:2;3:4\n"));
    let ran = lab.write("set/hall.txt", ROOM).lab("run s.toml --set maps=set/room.txt").ok();
    assert!(!ran.tells("starts.csv:5: this row is left out: unknown map \"Room\"").stderr.contains("hall"));
}

#[test]
fn a_missing_stale_or_wrong_book_is_refused_before_any_game() {
    for (book, setting, reason) in [
        (BOOK, "maps=empty_room", "there is no starts.csv beside empty_room"),
        (BOOK, "'maps=[{generate=\"secret\"}]'", "have no book"),
        ("map,starts\nhall,1:2;3:4\n", "seed=1", "has no starts for set/room.txt"),
        ("map,hash,starts\nroom,0123,1:2;3:4\n", "seed=1", "the book is stale: set/room.txt has changed"),
        ("map,starts\nroom,1:2;3:4\nroom,0:0;4:6\n", "seed=1", "starts.csv:3:1"),
        ("map,starts\nroom,\n", "seed=1", "this row has no starts"),
        ("room,1:2;3:4\n", "seed=1", "the names of its columns"),
        ("", "seed=1", "the names of its columns"),
    ] {
        let lab = with_book(book);
        lab.lab(&format!("run s.toml --set {setting}")).refuses(reason);
        assert!(!lab.path("results").exists());
    }
}

#[test]
fn a_sharp_set_tells_other_bots_apart_better_than_its_family_and_can_be_made_again() {
    let lab = Sandbox::new();
    lab.lab("maps generate --sharp --size 9 --count 2 --out set").ok().prints("starts = \"book\"");
    let listed: usize =
        column(&lab, "set/manifest.csv", "book_starts").iter().map(|count| count.parse::<usize>().unwrap()).sum();
    assert_eq!(lab.rows("set/starts.csv").len(), listed);
    assert!(column(&lab, "set/manifest.csv", "worth").iter().all(|worth| worth.parse::<f64>().unwrap() > 1.0));

    lab.write(
        "s.toml",
        "players = ['a']\nopponents = ['voronoi']\ngames = 400\nbots.a = { kind = 'alphabeta', depth = 7 }",
    );
    let [sharp, fresh] = ["maps=set/*.txt --set starts=book", "'maps=[{generate=\"secret\",size=9}]'"].map(|setting| {
        lab.lab(&format!("run s.toml --set {setting}")).ok();
        column(&lab, "results/s/summary.csv", "win_rate")[0].parse::<f64>().unwrap()
    });
    assert!(sharp > fresh + 0.05, "{sharp} against {fresh}");

    regenerate(&lab, &lab.read("set/regenerate.sh").replace("--sharp", "--sharp --threads 1"), "again");
    assert_eq!(contents(&lab, "again"), contents(&lab, "set"));
    let edited = lab.read("set/secret_0000.txt").replacen(' ', "#", 1);
    lab.write("set/secret_0000.txt", edited).lab("run s.toml --set maps=set/*.txt --set starts=book").refuses("stale");
}

#[test]
fn the_bundled_sharp_set_plays_without_a_checkout_and_repeats_no_game() {
    let lab = Sandbox::new();
    lab.write("s.toml", "players = ['voronoi']\nopponents = ['ta1']\nmaps = ['maps/sharp/*.txt']\nstarts = 'book'");
    lab.lab("run s.toml").ok();
    assert_eq!(column(&lab, "results/s/summary.csv", "distinct_games")[0], "1000");
}
