//! Maps that are chosen by measuring them: hunts, balance, the mirror rate and distances.

use super::{column, contents, regenerate};
use crate::sandbox::Sandbox;

fn figures(lab: &Sandbox, file: &str, name: &str) -> Vec<f64> {
    column(lab, file, name).iter().map(|cell| cell.parse().unwrap()).collect()
}

/// The column `name` of each map, in a run of `bot` against `opponent` on the folder `set`.
fn by_map(lab: &Sandbox, bot: &str, opponent: &str, name: &str) -> Vec<f64> {
    let bots = format!("players = ['a']\nopponents = ['b']\nbots = {{ a = {{ {bot} }}, b = {{ {opponent} }} }}");
    lab.write("s.toml", format!("{bots}\nseed = 77\ngames = 1200\nmaps = ['set/*.txt']")).lab("run s.toml").ok();
    figures(lab, "results/s/by_map.csv", name)
}

/// The fewest cells in which two square maps differ, however they are turned.
fn distance(one: &str, two: &str) -> usize {
    let [one, two] =
        [one, two].map(|map| -> Vec<Vec<u8>> { map.lines().map(|row| row.replace(['1', '2'], " ").into()).collect() });
    let (last, cells) = (one.len() - 1, (0..one.len()).flat_map(|row| (0..one.len()).map(move |col| (row, col))));
    let differing = |turn: u8| {
        let differs = |&(row, col): &(usize, usize)| {
            let [down, across] = [(row, 1), (col, 2)].map(|(at, bit)| if turn & bit == 0 { at } else { last - at });
            one[row][col] != if turn & 4 == 0 { two[down][across] } else { two[across][down] }
        };
        cells.clone().filter(differs).count()
    };
    (0..8).map(differing).min().unwrap()
}

fn least_distance(lab: &Sandbox, more: &[String]) -> usize {
    let names = column(lab, "set/manifest.csv", "name");
    let maps: Vec<String> =
        names.iter().map(|name| lab.read(&format!("set/{name}.txt"))).chain(more.to_vec()).collect();
    (0..names.len())
        .flat_map(|one| (one + 1..maps.len()).map(move |two| (one, two)))
        .map(|(one, two)| distance(&maps[one], &maps[two]))
        .min()
        .unwrap()
}

#[test]
fn a_hunt_finds_varied_maps_on_which_a_run_confirms_the_weakness() {
    let lab = Sandbox::new();
    let bots = "--bot alphabeta:depth=4 --against alphabeta:depth=2";
    lab.lab(&format!("maps hunt {bots} --size 11 --count 3 --rounds 60 --games 400 --out set"))
        .ok()
        .prints("on fresh secret maps");
    let (listed, family) =
        (figures(&lab, "set/manifest.csv", "win_rate"), figures(&lab, "set/manifest.csv", "family_win_rate")[0]);
    let found = by_map(&lab, "kind = 'alphabeta', depth = 4", "kind = 'alphabeta', depth = 2", "win_rate");
    for (listed, found) in listed.into_iter().zip(found) {
        assert!(found < family - 0.1 && (listed - found).abs() < 0.1, "{listed} and {found} against {family}");
    }
    assert!(least_distance(&lab, &[]) >= 8);
}

#[test]
fn a_timed_hunt_records_the_command_that_repeats_it() {
    let lab = Sandbox::new();
    lab.lab("maps hunt --bot ta1 --against wall --size 9 --count 2 --time 2s --out set").ok();
    regenerate(&lab, &lab.read("set/regenerate.sh"), "again");
    assert_eq!(contents(&lab, "again"), contents(&lab, "set"));
}

#[test]
fn a_hunt_takes_python_bots_and_says_why_it_cannot_go_on() {
    let lab = Sandbox::new();
    let bot = "class StudentBot:\n    def decide(self, asp):\n        state = asp.get_start_state()\n        \
               safe = asp.get_safe_actions(state.board, state.player_locs[state.ptm])\n        return min(safe or 'U')\n";
    lab.write("bots.py", bot).write("broken.py", "import no_such_module");
    lab.lab("maps hunt --bot bots.py --against wall --size 7 --count 2 --rounds 2 --games 4 --out set").ok();
    assert_eq!(figures(&lab, "set/manifest.csv", "win_rate").len(), 2);
    for (options, reason) in [
        ("--bot broken.py", "No module named 'no_such_module'"),
        ("--bot ta1 --time 1ns", "give more --time"),
        ("--bot ta1 --count 201", "at most 200 maps"),
        ("--bot ta1 --rounds 5 --size 7 --min-distance 26", "lower --count or --min-distance"),
        ("--bot ta1:deep=1", "deep"),
    ] {
        lab.lab(&format!("maps hunt {options} --out none")).refuses(reason);
        assert!(!lab.path("none").exists());
    }
}

#[test]
fn a_bot_with_keys_balances_maps_for_itself() {
    let lab = Sandbox::new();
    lab.lab("maps generate --size 11 --count 3 --balance --balance-bot alphabeta:depth=5 --out set").ok();
    let bot = "kind = 'alphabeta', depth = 5";
    let found = by_map(&lab, bot, bot, "first_win_rate");
    assert!(found.iter().all(|rate| (0.3..0.7).contains(rate)), "{found:?}");
    let [low, rate, high] =
        ["low", "rate", "high"].map(|end| figures(&lab, "set/manifest.csv", &format!("first_mover_{end}")));
    assert!((0..3).all(|map| low[map] < rate[map] && rate[map] < high[map]), "{low:?} {rate:?} {high:?}");
    assert!(lab.read("set/contact_sheet.svg").contains("first mover"));
    regenerate(&lab, &lab.read("set/regenerate.sh"), "again");
    assert_eq!(contents(&lab, "again"), contents(&lab, "set"));
}

#[test]
fn the_mirror_rate_is_what_a_run_finds_and_can_be_capped() {
    let lab = Sandbox::new();
    lab.lab("maps generate --count 8 --seed 141 --balance --out plain").ok();
    assert!(figures(&lab, "plain/manifest.csv", "mirror_rate").iter().any(|&rate| rate > 0.8));
    lab.lab("maps generate --count 3 --max-mirror-rate 0.6 --out set").ok();
    let listed = figures(&lab, "set/manifest.csv", "mirror_rate");
    for (listed, found) in listed.iter().zip(by_map(&lab, "kind = 'mirror'", "kind = 'voronoi'", "second_win_rate")) {
        assert!(*listed <= 0.6 && (listed - found).abs() < 0.12, "{listed} against {found}");
    }
    lab.write("checked.csv", lab.lab("maps check --csv set").ok().stdout);
    assert_eq!(figures(&lab, "checked.csv", "mirror_rate"), listed);
    lab.lab("maps check center_block").ok().prints("mirror_rate:    100%");
    lab.lab("maps check center_block --mirror-games 0").ok().prints("not measured");
    lab.lab("maps generate --max-mirror-rate 65 --out none").refuses("from 0 to 1");
}

#[test]
fn maps_keep_their_distance_from_each_other_and_from_the_public_ones() {
    let lab = Sandbox::new();
    lab.lab("init").ok();
    let public = ["empty_room", "center_block", "diagonal_blocks"].map(|name| lab.read(&format!("maps/{name}.txt")));
    lab.lab("maps generate --count 40 --mirror-games 0 --out set").ok();
    assert!(least_distance(&lab, &public) < 16);
    lab.lab("maps generate --count 40 --mirror-games 0 --min-distance 16 --out set --force").ok();
    assert!(least_distance(&lab, &public) >= 16);
    lab.lab("maps generate --size 7 --min-distance 26 --out none").refuses("lower --min-distance");
}
