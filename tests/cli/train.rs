//! `lab train`: repeatable, resumable, and its models play.

use std::fs;

use crate::sandbox::Sandbox;

const Q: &str = "iterations = 2\ngames = 4\ntest_games = 4\nmaps = ['small_room']\n[network]\nsecond_board = 5\n[fit]\nupdates = 10";
const POLICY: &str = "method = 'policy_iteration'\niterations = 2\ngames = 60\nmatch_games = 20\ntest_games = 200\npromote = 0\n\
                      maps = [{ generate = 'blocks', size = 9 }]\n[learner]\ndepth = 2\neval = 'space'\n[network]\nsecond_hidden = 8\n[fit]\nbatch = 16";

fn model(sandbox: &Sandbox, folder: &str) -> Vec<u8> {
    fs::read(sandbox.path(&format!("{folder}/model.safetensors"))).unwrap()
}

#[test]
fn a_q_network_is_the_same_bytes_for_any_threads_and_plays_in_blend() {
    let sandbox = Sandbox::new();
    sandbox.write("q.toml", Q).lab("train q.toml --threads 1 --out a").ok().prints("After 2 iterations");
    sandbox.lab("train q.toml --threads 2 --out b").ok();
    sandbox.lab("train q.toml --set seed=1 --out c").ok();
    assert_eq!(
        (model(&sandbox, "a"), sandbox.read("a/curve.csv")),
        (model(&sandbox, "b"), sandbox.read("b/curve.csv"))
    );
    assert_ne!(model(&sandbox, "a"), model(&sandbox, "c"));
    assert!(sandbox.path("a/plots/learning_curve.png").exists());
    sandbox
        .lab("play --bots alphabeta:eval=blend,depth=2,model=a/model.safetensors ta2 --map small_room --games 2")
        .ok();
}

#[test]
fn policy_iteration_resumes_to_the_bytes_of_an_unbroken_training() {
    let sandbox = Sandbox::new();
    sandbox.write("p.toml", POLICY).lab("train p.toml --threads 2 --out whole").ok();
    sandbox.lab("train p.toml --set iterations=1 --threads 1 --out parts").ok();
    sandbox.lab("train p.toml --set games=10 --out parts").refuses("--fresh");
    sandbox.lab("train p.toml --threads 1 --out parts").ok();
    assert_eq!(model(&sandbox, "parts"), model(&sandbox, "whole"));
    assert_eq!(sandbox.read("parts/curve.csv"), sandbox.read("whole/curve.csv"));
}

#[test]
fn least_squares_learns_to_beat_the_evaluation_it_started_from() {
    let sandbox = Sandbox::new();
    let settings =
        "--set fit.by=least_squares --set fit.lambda=1 --set iterations=1 --set games=300 --set match_games=300";
    sandbox.write("p.toml", POLICY).lab(&format!("train p.toml {settings} --set export=true")).ok();
    let point = &sandbox.rows("results/p/curve.csv")[0];
    assert!(point["match_win_rate"].parse::<f64>().unwrap() > 0.6, "{point:?}");

    let positions = sandbox.rows("results/p/positions/iteration-1.csv");
    assert_eq!(positions.len().to_string(), point["samples"]);
    assert!(
        positions
            .iter()
            .all(|row| row["board"].split('/').count() == 9 && row["target"].parse::<f32>().unwrap().abs() <= 1.0)
    );
    sandbox.lab("play --bots alphabeta:eval=learned,depth=2,model=results/p/model.safetensors ta2 --map racetrack --games 2").ok();
}

#[test]
fn proofs_give_exact_targets_and_the_positions_beside_the_game() {
    let sandbox = Sandbox::new();
    let exact = |more: &str| {
        let settings = format!("--fresh --set iterations=1 --set export=true --set test_games=2 {more}");
        sandbox.write("p.toml", POLICY).lab(&format!("train p.toml {settings}")).ok();
        let rows = sandbox.rows("results/p/positions/iteration-1.csv");
        (
            rows.len(),
            rows.into_iter().filter(|row| row["target"].parse::<f32>().unwrap().abs() == 1.0).collect::<Vec<_>>(),
        )
    };
    let ((plain, _), (all, proven)) = (exact(""), exact("--set proof_nodes=300"));
    assert!(all > plain && 2 * proven.len() > all, "{plain}, {all}, {}", proven.len());
    for row in proven.iter().step_by(proven.len() / 12) {
        sandbox.write("board.txt", row["board"].replace('/', "\n"));
        let solved = sandbox.lab(&format!("solve tron board.txt --first {} --json", row["to_move"])).ok();
        let expected = if row["target"].starts_with('-') { "loss" } else { "win" };
        assert_eq!(solved.stdout.parse::<serde_json::Value>().unwrap()["result"], expected, "{row:?}");
    }
}

#[test]
fn a_training_goes_on_from_a_model_that_fits_its_network() {
    let sandbox = Sandbox::new();
    let wider = "--set network.model=tron --set network.chambers=true --set network.hidden=40 --set iterations=1";
    sandbox.write("p.toml", POLICY).lab(&format!("train p.toml {wider}")).refuses("does not fit this training");
    // No network is promoted, so the model is the given one with idle units.
    sandbox.lab(&format!("train p.toml {wider} --set network.second_hidden=24 --set promote=1")).ok();
    let game = |model: &str| {
        let bots = format!("alphabeta:eval=learned,depth=2,model={model} ta2");
        sandbox.lab(&format!("play --bots {bots} --games 200")).ok().stdout.replace(model, "")
    };
    assert_eq!(game("results/p/model.safetensors"), game("tron"));
}

#[test]
fn a_bad_training_spec_is_refused_and_nothing_is_written() {
    let sandbox = Sandbox::new();
    for (spec, message) in [
        ("epsilom = 0.1", "did you mean \"epsilon\""),
        ("method = 'policy'", "did you mean \"policy_iteration\""),
        ("game = 'four'", "choose tron or lightbike"),
        ("players = ['ta2']", "lab run"),
        ("opponent = 'ta3'", "t.toml:1:"),
        ("maps = ['small_room', 'empty_room']", "one map size"),
        ("[learner]\nkind = 'wall'", "wall cannot learn"),
        ("[network]\nboard = 0", "t.toml:2:"),
    ] {
        sandbox.write("t.toml", spec).lab("train t.toml").refuses(message);
    }
    assert!(!sandbox.path("results").exists());
}

#[test]
fn models_of_format_1_still_play_as_they_did() {
    let sandbox = Sandbox::new();
    sandbox.write("q.safetensors", include_bytes!("../fixtures/model-1/q.safetensors"));
    sandbox.write("value.safetensors", include_bytes!("../fixtures/model-1/value.safetensors"));
    let spec = "players = ['q']\nopponents = ['value']\nmaps = ['small_room']\ngames = 2\n\
                bots.q = { kind = 'minimax', depth = 2, eval = 'blend', alpha = 1, model = 'q.safetensors' }\n\
                bots.value = { kind = 'minimax', depth = 2, eval = 'learned', model = 'value.safetensors' }";
    sandbox.write("spec.toml", spec).lab("run spec.toml").ok();
    let moves: Vec<String> =
        sandbox.rows("results/spec/games.csv").into_iter().map(|row| row["moves"].clone()).collect();
    assert_eq!(moves, ["LRLRLULRURRDRLRDRRU", "LRDRLRUDLRDULUUU"]);
}

#[test]
fn a_checkpoint_of_each_format_resumes_to_the_bytes_of_an_unbroken_training() {
    let sandbox = Sandbox::new();
    sandbox.write("p.toml", POLICY).lab("train p.toml --out new").ok();
    for checkpoint in [include_str!("../fixtures/checkpoint-1.json"), include_str!("../fixtures/checkpoint-2.json")] {
        sandbox.write("old/checkpoint.json", checkpoint).lab("train p.toml --out old").ok();
        assert_eq!(model(&sandbox, "old"), model(&sandbox, "new"));
    }
}

#[test]
fn a_released_training_goes_on_against_an_opponent_that_has_changed_since() {
    let spec = "method = 'policy_iteration'\niterations = 2\ngames = 4\nmatch_games = 2\ntest_games = 2\npromote = 0.0\n\
                maps = 'small_room'\nbudget = { nodes = 20 }\nnetwork = { hidden = 0 }";
    let lightbike = "'champion', caution = 0.2, model = 'lightbike' }\ngame = 'lightbike'";
    for (name, opponent) in [
        ("champion_v1", "'best_first', eval = 'learned', endgame = true, mirror = true, outwit = 5 }"),
        ("champion", "'champion', caution = 0.2, outwit = 5 }"),
        ("lightbike", lightbike),
        ("prove", "'alphabeta', prove = 0.5 }"),
    ] {
        let (lab, fixtures) = (Sandbox::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/opponents-2"));
        lab.write("o/checkpoint.json", std::fs::read(format!("{fixtures}/{name}.json")).unwrap());
        let ran = lab.write("t.toml", format!("{spec}\nopponent = {{ kind = {opponent}")).lab("train t.toml --out o");
        assert_eq!(lab.rows("o/curve.csv").len(), 2, "{name}: {}", ran.stderr);
    }
}

#[test]
fn a_damaged_checkpoint_is_refused_and_the_model_stays() {
    let (sandbox, whole) = (Sandbox::new(), include_str!("../fixtures/checkpoint-2.json"));
    sandbox.write("p.toml", POLICY).write("o/model.safetensors", "before");
    for damaged in [&whole.replacen("0.0", "8.0", 1), &whole[..whole.len() / 2], &whole.replace("checksum", "checksun")]
    {
        sandbox.write("o/checkpoint.json", damaged).lab("train p.toml --out o").refuses("is damaged");
    }
    assert_eq!(model(&sandbox, "o"), b"before");
}
