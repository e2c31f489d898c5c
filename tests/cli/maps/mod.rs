//! `lab maps`, and runs over sets of maps.

mod books;
mod choosing;
mod examples;

use std::collections::BTreeMap;
use std::fs;

use crate::sandbox::Sandbox;

const ROOM: &str = "#######\n#1    #\n#  #  #\n#    2#\n#######\n";

fn contents(sandbox: &Sandbox, folder: &str) -> BTreeMap<String, Vec<u8>> {
    let entries = fs::read_dir(sandbox.path(folder)).unwrap().map(Result::unwrap);
    let entries = entries.filter(|entry| entry.path().is_file());
    entries.map(|entry| (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap())).collect()
}

fn column(sandbox: &Sandbox, file: &str, name: &str) -> Vec<String> {
    sandbox.rows(file).iter().map(|row| row[name].clone()).collect()
}

/// Runs the command that a set records, into another folder.
fn regenerate(sandbox: &Sandbox, script: &str, out: &str) {
    let (command, _) = script.split_once("\nlab ").unwrap().1.split_once(" --out ").unwrap();
    sandbox.lab(&format!("{command} --out {out}")).ok();
}

#[test]
fn a_set_holds_maps_a_manifest_sheets_and_the_command_that_makes_it_again() {
    let sandbox = Sandbox::new();
    sandbox.write("it's mine.txt", ROOM);
    let options = "--size 11-15x9 --parity odd --symmetry up_down --density 0.2 --powerups 2 --kinds bomb,trap";
    let more = "--separated --no-mirror-wins --exclude \"it's mine.txt\" empty_room";
    sandbox
        .lab(&format!("maps generate --family rooms --count 2 --seed 3 {options} {more} --out a"))
        .ok()
        .prints("2 maps in a");
    let files = contents(&sandbox, "a");
    let names =
        ".lab-outputs contact_sheet.png contact_sheet.svg manifest.csv regenerate.sh rooms_0000.txt rooms_0001.txt";
    assert_eq!(files.keys().cloned().collect::<Vec<_>>().join(" "), names);
    assert!(files["contact_sheet.png"].starts_with(b"\x89PNG"));
    assert!(sandbox.read("a/contact_sheet.svg").contains("rooms_0001"));
    let header =
        "name,hash,family,size,symmetry,free_cells,start_distance,chokepoints,powerups,mirror_win,first_mover_rate,";
    assert!(sandbox.read("a/manifest.csv").starts_with(header));
    for row in sandbox.rows("a/manifest.csv") {
        let text = sandbox.read(&format!("a/{}.txt", row["name"]));
        assert_eq!(row["free_cells"], text.matches([' ', '1', '2', '!', '*']).count().to_string());
        assert_eq!(row["size"], format!("{}x9", text.find('\n').unwrap()));
        let cells = ["symmetry", "powerups", "start_distance", "mirror_win"].map(|name| row[name].as_str());
        assert_eq!(cells, ["up_down", "2", "", "false"]);
    }
    regenerate(&sandbox, &sandbox.read("a/regenerate.sh"), "b");
    assert_eq!(contents(&sandbox, "b"), files);
}

#[test]
fn a_set_grows_in_place_but_nothing_else_is_overwritten_unasked() {
    let sandbox = Sandbox::new();
    sandbox.lab("maps generate --count 2 --out a").ok();
    let small = contents(&sandbox, "a");
    sandbox.lab("maps generate --count 2 --out a").ok();
    sandbox.lab("maps generate --count 3 --seed 1 --out a").refuses("a/secret_0000.txt already exists");
    sandbox.lab("maps generate --count 3 --family maze --out a").refuses("already exists");
    sandbox.lab("maps generate --count 1 --out a").refuses("already exists");
    assert_eq!(contents(&sandbox, "a"), small);
    sandbox.lab("maps generate --count 3 --out a").ok().tells("extended the set of 2");
    assert_eq!(contents(&sandbox, "a")["secret_0001.txt"], small["secret_0001.txt"]);
    sandbox.write("a/secret_0001.txt", ROOM).lab("maps generate --count 4 --out a").refuses("secret_0001.txt already");
    sandbox.lab("maps generate --count 2 --out a --force").ok().tells("1 other .txt file");
    assert_eq!(contents(&sandbox, "a")["secret_0001.txt"], small["secret_0001.txt"]);
}

#[test]
fn an_excluded_map_stays_out_even_when_turned() {
    let sandbox = Sandbox::new();
    sandbox.lab("maps generate --family maze --count 3 --out a").ok();
    let upside_down: Vec<String> = sandbox.read("a/maze_0000.txt").lines().rev().map(String::from).collect();
    sandbox.write("seen/turned.txt", upside_down.join("\r\n"));
    sandbox.lab("maps generate --family maze --count 2 --exclude seen --out b").ok();
    assert_eq!(column(&sandbox, "b/manifest.csv", "hash"), column(&sandbox, "a/manifest.csv", "hash")[1..]);
    sandbox.lab("maps check a/maze_0000.txt seen").ok().prints("the same layout as a/maze_0000.txt");
}

#[test]
fn an_impossible_request_gives_the_reason_and_writes_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("file", "");
    for (options, reason) in [
        ("--family rings --count 500 --size 5 --out a", "distinct 5×5 rings map"),
        ("--family blocks --size 12 --balance --out a", "player 2 would win it by mirroring"),
        ("--size 7 --balance 0.31-0.32 --balance-games 2 --balance-bot wall --out a", "outside 0.31-0.32"),
        ("--balance 0.6-0.4 --out a", "the lower first"),
        ("--balance --balance-bot ta3 --out a", "unknown bot \"ta3\""),
        ("--density 0.9 --out a", "from 0 to 0.5"),
        ("--exclude gone.txt --out a", "cannot find the map \"gone.txt\""),
        ("--out file/a", "file is not a folder"),
    ] {
        sandbox.lab(&format!("maps generate {options}")).refuses(reason);
        assert!(!sandbox.path("a").exists());
    }
}

#[test]
fn balanced_maps_have_the_first_mover_rate_that_a_run_finds() {
    let sandbox = Sandbox::new();
    let balance = "--balance 0.7-1 --balance-games 200 --balance-starts map";
    sandbox.lab(&format!("maps generate --family scatter --size 9 --count 2 {balance} --out a")).ok();
    assert_eq!(column(&sandbox, "a/manifest.csv", "mirror_win"), ["false"; 2]);
    let spec = "players = ['voronoi']\nopponents = ['twin']\nmaps = ['a/*.txt']\nstarts = 'map'\ngames = 400\nbots.twin.kind = 'voronoi'";
    sandbox.write("s.toml", spec).lab("run s.toml").ok();
    let games = sandbox.rows("results/s/games.csv");
    for row in sandbox.rows("a/manifest.csv") {
        let on_map = games.iter().filter(|game| game["map"] == row["name"]);
        let found = on_map.filter(|game| (game["seat"] == "1") == (game["score"] == "1")).count() as f64 / 200.0;
        let listed: f64 = row["first_mover_rate"].parse().unwrap();
        assert!(listed >= 0.7 && (listed - found).abs() < 0.15, "{listed} against {found}");
    }
    regenerate(&sandbox, &sandbox.read("a/regenerate.sh"), "b");
    assert_eq!(contents(&sandbox, "b"), contents(&sandbox, "a"));
}

#[test]
fn a_spec_with_a_count_and_a_seed_plays_the_maps_that_generate_writes() {
    let sandbox = Sandbox::new();
    sandbox.lab("maps generate --family rings --size 11 --count 3 --seed 9 --out a").ok();
    let maps = "maps = [{ generate = 'rings', size = 11, count = 3, seed = 9 }]";
    sandbox.write("s.toml", format!("players = ['wall', 'random']\ngames = 12\n{maps}")).lab("run s.toml").ok();
    let record = sandbox.read("results/s/run.json");
    assert!(column(&sandbox, "a/manifest.csv", "hash").iter().all(|hash| record.contains(hash)), "{record}");
}

#[test]
fn maps_with_one_name_in_two_folders_stay_apart_in_results() {
    let sandbox = Sandbox::new();
    sandbox.write("sets/a/room.txt", ROOM).write("sets/b/room.txt", ROOM.replace("#  #  #", "# # # #"));
    sandbox.write("s.toml", "players = ['wall']\nopponents = ['random']\ngames = 8\nmaps = ['sets/*/room.txt']");
    sandbox.lab("run s.toml").ok();
    assert_eq!(column(&sandbox, "results/s/by_map.csv", "map"), ["sets/a/room.txt", "sets/b/room.txt"]);
    assert!(!column(&sandbox, "results/s/summary.csv", "unseen_low")[0].is_empty());
}

#[test]
fn check_reports_what_is_odd_and_fails_only_on_what_is_no_map() {
    let sandbox = Sandbox::new();
    let report = sandbox.lab("maps check center_block").ok().stdout.split_whitespace().collect::<Vec<_>>().join(" ");
    for fact in ["size: 13x13", "rotate180 swaps", "connected, 12 moves", "mirror_win: true", "9 free cells sealed"] {
        assert!(report.contains(fact), "{fact:?} is not in {report:?}");
    }
    sandbox.write("odd.txt", "#####\n#1#2 \n#####\n").write("tab.txt", ROOM.replace("1 ", "1\t"));
    let odd = sandbox.lab("maps check odd.txt").ok().prints("separated").prints("player 1 has no safe move");
    odd.prints("no symmetry swaps").prints("the border is open at 1:4");
    sandbox.lab("maps check tab.txt odd.txt").refuses("tab.txt:2:3").prints("odd.txt");
    sandbox.lab("maps check empty_rom").refuses("did you mean \"empty_room\"?");
    sandbox
        .write("=1.txt", ROOM)
        .lab("maps check --csv =1.txt")
        .ok()
        .prints("\n'=1.txt,")
        .prints(",7x5,four_fold,14,6,0,0,true,");
}

#[test]
fn show_draws_in_the_terminal_or_to_an_image() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.write("room.txt", ROOM).lab("maps show room.txt").ok().stdout, format!("{ROOM}room.txt\n"));
    sandbox.lab("maps show room.txt empty_room --out both.svg").ok();
    assert!(sandbox.read("both.svg").contains("empty_room"));
    sandbox.lab("maps show room.txt --out both.svg").refuses("already exists");
    sandbox.lab("maps show room.txt --out both.svg --force").ok();
    assert!(!sandbox.read("both.svg").contains("empty_room"));
    sandbox.lab("maps show room.txt --out room.jpg").refuses(".svg, .png or .pdf");
}

#[test]
fn a_set_is_made_again_over_the_files_of_an_older_lab_and_the_bundled_manifest_is_true() {
    let sandbox = Sandbox::new();
    let bundled =
        |file: &str| fs::read_to_string(format!("{}/maps/secret/{file}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let command = "maps generate --count 2 --seed 141 --mirror-games 0 --out a";
    sandbox.lab(command).ok();
    // The manifest and sheet of an older lab give way, and one with a user's notes is kept.
    let first_columns = |line: &str| line.split(',').take(10).collect::<Vec<_>>().join(",") + "\n";
    let older: String = sandbox.read("a/manifest.csv").lines().map(first_columns).collect();
    sandbox.write("a/manifest.csv", &older).write("a/contact_sheet.svg", bundled("contact_sheet.svg"));

    sandbox.lab(command).ok();
    sandbox.write("a/manifest.csv", older.replace('\n', ",note\n")).lab(command).ok().tells("a/kept/manifest-2.csv");
    assert!(sandbox.read("a/kept/manifest-2.csv").contains(",note"));
    sandbox.write("listed.csv", bundled("manifest.csv"));
    sandbox.write("found.csv", sandbox.lab("maps check --csv --mirror-games 0 maps/secret").ok().stdout);
    let hashes = column(&sandbox, "listed.csv", "hash");
    assert_eq!((hashes.len(), column(&sandbox, "found.csv", "hash")), (20, hashes));
}
