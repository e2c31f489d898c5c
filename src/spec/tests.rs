//! Whole specs, read as a user would write them.

use std::fs;

use super::*;
use crate::engine::Budget;
use crate::{Result, Value};

const DUEL: &str = "players = ['mine']\nopponents = ['ta2']\n";
const MINE: &str = "[bots.mine]\nkind = 'alphabeta'\ndepth = 4\n";

fn read(text: &str, settings: &[&str]) -> Result<Experiment> {
    Experiment::read(Spec::parse("spec.toml", text)?.set_from_text(settings)?, crate::games::registry())
}

/// A duel with more top-level keys, and more lines after the bot's table.
fn duel(top: &str, rest: &str) -> String {
    format!("{DUEL}{top}\n{MINE}{rest}")
}

fn rows(experiment: &Experiment) -> Vec<String> {
    experiment.points.iter().map(|point| Value::List(point.values.clone()).to_toml()).collect()
}

/// Loads `spec.toml` from a folder with awkward characters in its name, beside these empty files.
fn load_beside(files: &[&str], text: &str) -> Result<Experiment> {
    let folder = tempfile::Builder::new().prefix("a [b] *").tempdir().unwrap();
    for file in files {
        crate::files::write_new(&folder.path().join(file), "").unwrap();
    }
    fs::write(folder.path().join("spec.toml"), text).unwrap();
    Experiment::read(Spec::open(folder.path().join("spec.toml"))?, crate::games::registry())
}

#[test]
fn only_players_are_required() {
    let experiment = read("players = ['ta1', 'ta2', 'wall']", &[]).unwrap();
    let entries: Vec<_> = experiment.maps.iter().map(|entry| (entry.label.as_str(), entry.trials)).collect();
    assert_eq!(entries, [("empty_room", 500), ("center_block", 500), ("diagonal_blocks", 500)]);
    assert_eq!((experiment.problem.name, experiment.seed, experiment.matchups(|_| true).len()), ("tron", 0, 3));
    assert_eq!(experiment.points[0].bots["wall"].budget, Budget::Nodes(20_000));
}

#[test]
fn a_sweep_is_a_grid_in_the_order_written_however_its_keys_are_spelt() {
    let sweep =
        "[sweep]\nmine.depth = [2, 1]\n'budget.nodes' = 9\nbots.mine.alpha = { from = 0, to = 0.1, step = 0.1 }";
    let experiment = read(&duel("baseline = { mine.depth = 1, 'mine.alpha' = 0 }", sweep), &[]).unwrap();
    assert_eq!(experiment.swept, ["mine.depth", "budget.nodes", "mine.alpha"]);
    assert_eq!(rows(&experiment), ["[2, 9, 0.0]", "[2, 9, 0.1]", "[1, 9, 0.0]", "[1, 9, 0.1]"]);
    assert_eq!(experiment.baseline, 2);
    let bots = &experiment.points[3].bots;
    assert_eq!((bots["mine"].params.int("depth"), bots["mine"].params.float("alpha")), (1, 0.1));
    assert_eq!(bots["ta2"].budget, Budget::Nodes(9));
}

#[test]
fn sweeps_reach_nested_keys_dotted_names_and_bots_without_a_table() {
    let text = "players = ['v1.2']\nopponents = ['ta2']\nbudget = { time = '1s' }\n\
                [bots.'v1.2']\nkind = 'python'\nargs = { width = 3 }\n\
                [sweep]\n'v1.2.args.depth' = [5]\nta2.budget.nodes = [7]";
    let bots = read(text, &[]).unwrap().points.remove(0).bots;
    assert_eq!(bots["v1.2"].params.get("args").unwrap().to_toml(), "{ depth = 5, width = 3 }");
    assert_eq!((bots["v1.2"].budget.to_string(), bots["ta2"].budget.to_string()), ("1s".into(), "7 nodes".into()));
}

#[test]
fn settings_fix_replace_and_add_swept_keys() {
    let text = duel("baseline = 0.5", "[sweep]\nmine.alpha = { from = 0, to = 1, step = 0.5 }");
    let with = |settings: &[&str]| read(&text, settings).unwrap();
    for setting in ["mine.alpha=0.3", "bots.mine.alpha=0.3"] {
        let fixed = with(&[setting]);
        assert_eq!((fixed.swept.len(), fixed.points[0].bots["mine"].params.float("alpha")), (0, 0.3));
    }
    assert_eq!(rows(&with(&["sweep.mine.alpha=0.5,1"])), ["[0.5]", "[1]"]);
    assert_eq!(rows(&with(&["sweep.'mine.alpha'.to=0.5"])), ["[0.0]", "[0.5]"]);
    assert_eq!(with(&["sweep.mine.depth=1,2", "baseline={mine.depth=2}"]).swept, ["mine.alpha", "mine.depth"]);
    assert_eq!(with(&["sweep={}"]).points.len(), 1);
    let timed = with(&["budget.nodes=5", "budget.time=5ms", "wall.budget.nodes=3", "opponents=ta1,wall"]);
    let budgets: Vec<String> = timed.points[0].bots.values().map(|bot| bot.budget.to_string()).collect();
    assert_eq!(budgets, ["5ms", "5ms", "3 nodes"]);
}

#[test]
fn games_are_rounded_up_to_whole_pairs_and_equal_shares() {
    let text = duel("games = 101\nmaps = ['empty_room', { generate = 'blocks', count = 20 }]", "");
    let experiment = read(&text, &[]).unwrap();
    assert_eq!(experiment.maps.iter().map(|entry| entry.trials).collect::<Vec<_>>(), [51, 60]);
    assert!(experiment.notes[0].contains("up to 102") && experiment.notes[1].contains("up to 120 for blocks"));
}

#[test]
fn a_puzzle_counts_instances_and_solves_given_ones_once() {
    let text = "game = 'tsp'\nplayers = ['mine']\ninstances = '*.tsp'\nbots.mine.kind = 'process'\n";
    let trials = |more: &str| load_beside(&["a.tsp", "b.tsp"], &format!("{text}{more}")).unwrap().maps[0].trials;
    assert_eq!((trials(""), trials("games = 5")), (2, 6));
}

#[test]
fn maps_with_one_name_stay_apart() {
    let maps = "maps = ['a/*.txt', 'b/x.txt', 'all.txt', 'empty_room', 'b/empty_room.txt', 'b/z.txt',\n\
                { generate = 'maze', size = 9 }, { generate = 'maze', size = 11 }, { generate = 'rings' }]";
    let files = ["a/x.txt", "a/y.txt", "a/._y.txt", "b/x.txt", "b/z.txt", "all.txt", "b/empty_room.txt"];
    let entries = load_beside(&files, &duel(maps, "")).unwrap().maps;
    let labels: Vec<&str> = entries.iter().map(|entry| entry.label.as_str()).collect();
    let expected = "a/*.txt|b/x.txt|all.txt|empty_room|b/empty_room.txt|z|maze size=9|maze size=11|rings";
    assert_eq!(labels.join("|"), expected);
    let Maps::Listed(maps) = &entries[0].maps else { panic!("a pattern lists its files") };
    assert_eq!(maps.iter().map(|map| map.name.as_str()).collect::<Vec<_>>(), ["a/x.txt", "y"]);
}

#[test]
fn a_class_is_named_by_folder_and_configured_by_one_table() {
    let files = ["class/Zoë 2.0/bots.py", "class/wall/bots.py", "class/late/notes.txt", "class/.git/x", "bots.py"];
    let text = "players = ['class/*/bots.py', 'wall', './bots.py']\n[bots.'class/*/bots.py']\nclass = 'UserBot'";
    let experiment = load_beside(&files, text).unwrap();
    assert_eq!(experiment.players, ["Zoë 2.0", "late", "class/wall/bots.py", "wall", "student"]);
    let describe = |name: &str| {
        let bot = &experiment.points[0].bots[name];
        (bot.params.text("path"), bot.params.text("class"), bot.submitted)
    };
    assert_eq!(describe("Zoë 2.0"), ("class/Zoë 2.0/bots.py", "UserBot", true));
    assert_eq!(describe("student"), ("./bots.py", "StudentBot", false));
}

#[test]
fn an_expectation_takes_percentages_and_both_bounds() {
    let text = duel("", "[[expect]]\nat_least = '57%'\nat_most = 0.9\non = 'most_maps'\n[stop]\nelo1 = 10");
    let experiment = read(&text, &[]).unwrap();
    let claims: Vec<_> = experiment.expectations.iter().map(|claim| (claim.bound, claim.on)).collect();
    assert_eq!(claims, [(Bound::AtLeast(0.57), Scope::MostMaps), (Bound::AtMost(0.9), Scope::MostMaps)]);
    assert_eq!(
        experiment.stop,
        Some(StopRule::Sprt(crate::stats::Sprt { elo0: 0.0, elo1: 10.0, alpha: 0.05, beta: 0.05 }))
    );
}

#[test]
fn each_mistake_is_named_with_its_line_and_a_remedy() {
    let top = [
        ("gmaes = 1", r#"3:1: unknown key "gmaes": did you mean "games"?"#),
        ("games = 0", "3:1: games cannot be 0"),
        ("games = 1e9", "3:1: the spec asks for 3000000000 games"),
        ("seed = 99999999999999999999", "3:8: this number is out of range"),
        ("game = 'torn'", r#"3:1: unknown game "torn": did you mean "tron"?"#),
        ("starts = “map”", "straight quotes"),
        ("budget = 500", "3:1: budget cannot be 500"),
        ("budget = { nodes = 5, time = '1s' }", "3:1: a budget is either"),
        ("maps = ['empty_rom']", r#"3:9: unknown map "empty_rom": did you mean "empty_room"?"#),
        ("maps = ['no/*.txt']", "3:9: no map matches"),
        ("maps = ['empty_room', 'empty_room']", r#"3:23: "empty_room" is listed twice"#),
        ("maps = [{ generate = 'maze', sise = 9 }]", r#"3:30: unknown key "sise": did you mean "size"?"#),
        ("baseline = 1", "3:1: baseline names a sweep point"),
        ("opponents_each = 4", "3:1: opponents_each thins a round robin"),
    ];
    let below = [
        ("alfa = 0.1", r#"7:1: unknown key "alfa": did you mean "alpha"?"#),
        ("alpha = 1.5\n[sweep]\nmine.alpha = [0]", "7:1: alpha cannot be 1.5"),
        ("games = 10", "move games above the first [table]"),
        ("[bots.'../x']", r#"7:7: a bot cannot be called "../x""#),
        ("[bots.rules]", r#"7:7: a bot cannot be called "rules""#),
        ("[bots.other]\ndepth = 1", r#"7:7: the bot "other" has no kind"#),
        ("[sweep]\n'mine.alpha' = [0, 2]", "8:20: alpha cannot be 2"),
        ("[sweep]\n'mine.alpha' = [1, 1.0]", "8:20: 1 is listed twice"),
        ("[sweep]\n'mien.alpha' = [0]", r#"8:1: unknown bot "mien": did you mean "mine"?"#),
        ("[sweep]\nalpha = [0]", r#"8:1: "alpha" does not say whose key it is"#),
        ("[sweep]\nseed = [0, 1]", "8:1: seed cannot be varied"),
        ("[sweep]\n'budget.nodes' = { from = 1, to = 10001 }", "8:1: the sweep has more points than the limit"),
        ("[sweep]\n'budget.nodes' = [1]\n'budget.time' = ['1s']", "9:1: budget.time overrides budget.nodes"),
        ("[stop]\nelo1 = 5\nwidth = 0.1", "8:1: [stop] takes one complete rule"),
        ("[stop]\nelo1 = -5", "8:1: elo1 is not above elo0"),
        ("[[expect]]\nat_least = 95", "8:1: at_least cannot be 95"),
        ("[[expect]]\nopponent = 'ta1'\nat_least = 0.5", r#"8:1: unknown opponent "ta1""#),
        ("[tune]\n'mine.alpha' = { from = 0, to = 2 }", "8:1: alpha cannot be 2"),
        ("[tune]\n'ta2.depth' = { from = 1, to = 2 }", "8:1: to tune ta2.depth, its bot must be the only player"),
    ];
    let cases = top.map(|(line, error)| (duel(line, ""), error)).into_iter();
    for (text, expected) in cases.chain(below.map(|(lines, error)| (duel("", lines), error))) {
        let error = read(&text, &[]).unwrap_err();
        assert!(error.to_string().contains(expected), "{error}\nlacks {expected}");
        assert!(error.place.is_some() && error.remedy.is_some(), "{error}");
    }
}

#[test]
fn no_value_at_any_key_causes_a_panic() {
    let keys = "title game seed games players opponents opponents_each maps instances starts budget budget.nodes \
                baseline baseline.mine.alpha rules rules.x bots bots.mine mine mine.kind mine.kind.x mine.budget sweep \
                sweep.mine sweep.mine.alpha sweep.mine.alpha.step sweep.budget sweep.rules sweep.mine.kind stop \
                stop.rule stop.width expect expect.bot tune tune.games tune.mine.depth tune.mine.kind tune.mine.depth.to";
    let values = "0 -1 nan inf 1e300 '' '[' '**x' '/' '.py' '*.py' true [] [[]] [{}] {} {''={}} {from=1} {from=1,to=2} \
                  {from=1,to=2,log=true} {generate=1} 1979-05-27 \"\\u0000\" \"é\\n\"";
    let specs = [duel("", ""), duel("", "[sweep]\nmine.alpha = { from = 0, to = 1, step = 1 }")];
    let mut refused = 0;
    for (key, value) in keys.split(' ').flat_map(|key| values.split(' ').map(move |value| (key, value))) {
        for spec in &specs {
            let result = read(spec, &[&format!("{key}={value}")]);
            refused += result.err().map_or(0, |error| usize::from(error.render(false).contains("help")));
        }
    }
    assert!(refused > 1000, "{refused}");
}

#[test]
fn a_key_that_cannot_matter_is_named_with_what_it_needs() {
    let warnings = |rest: &str| read(&duel("", rest), &[]).unwrap().warnings;
    for rest in ["alpha = 0.3", "[sweep]\nmine.alpha = [0, 1]", "[tune]\nmine.alpha = { from = 0, to = 1 }"] {
        assert_eq!(warnings(rest), ["mine.alpha has no effect: it needs eval = \"blend\""]);
    }
    assert_eq!(warnings("table_bits = 20"), ["mine.table_bits has no effect: it needs table = true"]);
    for rest in [
        "[sweep]\nmine.alpha = [0, 1]\nmine.eval = ['voronoi', 'blend']",
        "alpha = 0.3\n[tune]\nmine.eval = ['voronoi', 'blend']",
        "eval = 'weighted'\nw_chambers = 1\nbattlefront = false",
    ] {
        assert_eq!(warnings(rest), [""; 0], "{rest}");
    }
}

#[test]
fn a_spec_that_set_narrows_drops_what_is_about_the_others() {
    let spec = format!(
        "players = ['mine', 'wall']\nopponents = ['ta1', 'ta2']\nbaseline = {{ mine.depth = 2 }}\n{MINE}[sweep]\nmine.depth = [1, 2]\n\
         [[expect]]\nopponent = 'ta1'\nat_least = 0.5\n[[expect]]\nopponent = ['ta1', 'ta2']\nmaps = 'empty_room'\nat_least = 0.1"
    );
    let narrowed = read(&spec, &["opponents=ta2", "players=wall"]).unwrap();
    assert_eq!((narrowed.points.len(), narrowed.expectations.len()), (1, 1));
    assert_eq!(narrowed.expectations[0].opponents, ["ta2"]);
    assert_eq!(narrowed.notes.len(), 2, "{:?}", narrowed.notes);
    assert_eq!(read(&spec, &["maps=small_room"]).unwrap().expectations.len(), 1);
    assert!(read(&spec.replace("opponent = 'ta1'", "opponent = 'ta3'"), &["games=2"]).is_err());
}

#[test]
fn one_student_keeps_the_name_and_the_settings_of_the_class() {
    let folder = tempfile::tempdir().unwrap();
    let spec = "players = ['c/*/src/bots.py']\nopponents = ['wall']\nbots.'c/*/src/bots.py'.class = 'Own'\n\
                sweep.'c/*/src/bots.py.args.depth' = [1, 2]";
    for (file, text) in [("c/ann/src/bots.py", ""), ("c/bob/src/bots.py", ""), ("spec.toml", spec)] {
        crate::files::write_new(&folder.path().join(file), text).unwrap();
    }
    for student in ["ann", "c/ann/src/bots.py", "./c/ann/src/bots.py"] {
        let spec = Spec::open(folder.path().join("spec.toml")).unwrap().set("players", student);
        let experiment = Experiment::read(spec, crate::games::registry()).unwrap();
        assert_eq!((&experiment.players[..], experiment.points.len()), (&["ann".to_owned()][..], 2));
        assert_eq!(experiment.points[0].bots["ann"].params.text("class"), "Own");
    }
}

#[test]
fn files_that_a_pattern_just_misses_are_pointed_out() {
    let missed = |files: &[&str], spec: &str| -> Vec<String> {
        let warnings = load_beside(files, &format!("opponents = ['wall']\nsandbox = false\n{spec}")).unwrap().warnings;
        warnings.iter().map(|warning| warning.split(' ').next().unwrap().into()).collect()
    };
    let odd = ["s/c/upload/bots.py", "s/d/Bots.py", "s/e.zip", "s/f.py", "s/g/my_bot.py"];
    assert_eq!(
        missed(&[&odd[..], &["s/a/bots.py", "s/a/old/bots.py", "s/notes.md"]].concat(), "players = 's/*/bots.py'"),
        odd
    );
    assert_eq!(missed(&["s/a.py", "s/b.PY", "s/c/c.py"], "players = 's/*.py'"), ["s/b.PY", "s/c/c.py"]);
    assert_eq!(missed(&["m/a.txt", "m/B.TXT", "m/old/c.txt"], "players = 'ta1'\nmaps = 'm/*.txt'"), ["m/B.TXT"]);
}

#[test]
fn a_character_from_a_word_processor_is_named_as_the_cause() {
    for (top, cause) in [
        ("title = “A”", "spec.toml:3:9: this is a curly quote"),
        ("games\u{a0}= 10", "spec.toml:3:6: this is a no-break space"),
        ("maps = [\n  'small_room',\u{a0}'empty_room',\n]", "spec.toml:4:16: this is a no-break space"),
        ("maps = ['small_room\u{a0}']", "it holds a no-break space"),
        ("move_timeout = '1\u{200b}s'", "it holds an invisible character"),
    ] {
        let error = read(&duel(top, ""), &[]).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert!(!read(&duel("games = = 1 # “a”", ""), &[]).unwrap_err().message.contains("curly"));
    assert!(read(&duel("", ""), &["opponents=“ta1”"]).unwrap_err().message.contains("curly quote"));
    assert!(read(&duel("title = 'Zo\u{fffd}'", ""), &[]).unwrap().warnings[0].contains("not saved as UTF-8"));
}

#[test]
fn nesting_past_the_limit_is_refused() {
    let deep = format!("{}1{}", format!("{{{}a=", "a.".repeat(20)).repeat(10), "}".repeat(10));
    assert!(read(&duel(&format!("x = {deep}"), ""), &[]).unwrap_err().message.contains("nested more than 64"));
    assert!(read(&duel("", ""), &[&format!("mine.depth={deep}")]).is_err());
}
