//! Programs as bots, in both protocols.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use super::{CORNER, PLAY_SAFE, play, shell_bot};
use crate::sandbox::Sandbox;

const SHELL: &str = r#"process:command=["sh","bot.sh"]"#;

#[test]
fn a_game_is_a_start_then_requests_then_an_end() {
    let lab = Sandbox::new();
    lab.write("corner.txt", CORNER);
    lab.write("bot.sh", format!("tee heard.log | {{ {} }}", shell_bot(PLAY_SAFE)));
    play(&lab, &format!("--bots '{SHELL},params.depth=3' wall --map corner.txt --starts map")).ok();
    let heard: Vec<Value> = lab.read("heard.log").lines().map(|line| line.parse().unwrap()).collect();
    let [.., start, request, end] = &heard[..] else { panic!("{heard:?}") };
    let (seed, params) = (start["seed"].as_u64().unwrap(), json!({ "depth": 3 }));
    assert_eq!(
        *start,
        json!({ "type": "start", "protocol": 1, "game": "tron", "seat": 1, "seed": seed, "params": params })
    );
    assert_eq!(request["state"]["board"], json!(["######", "#1 #2#", "######"]));
    assert_eq!([&request["id"], &request["safe"], &request["time_ms"]], [&json!(1), &json!(["R"]), &json!(60_000)]);
    assert_eq!(*end, json!({ "type": "end", "score": 1.0 }));
}

#[test]
fn one_program_plays_every_game() {
    let lab = Sandbox::new();
    lab.write("bot.sh", shell_bot(&PLAY_SAFE.replace("\"safe\"", "\"legal\"")));
    for game in ["tron", "lightbike", "four", "pursuit"] {
        let ran = play(&lab, &format!("--game {game} --bots '{SHELL}' random --games 2")).ok().prints("out of 2");
        assert!(!ran.stderr.contains("fault"), "{game}: {}", ran.stderr);
    }
}

#[test]
fn a_contest_bot_gets_a_process_for_each_game_and_is_always_player_1() {
    let lab = Sandbox::new();
    lab.write("map.txt", "#######\n#1 x 2#\n#######\n");
    lab.write(
        "my bot",
        "#!/bin/sh\nwhile read -r size && read -r top && read -r row && read -r bottom; do\n\
         echo \"$size/$row/$((turn += 1))\" >&2\ncase $row in *'1 '*) printf '2\\r\\n';; *) echo 4;; esac\ndone\n",
    );
    let args = "--game lightbike --bots './my bot:protocol=google2010' wall --map map.txt --starts map --games 2 --show-output";
    play(&lab, args).refuses("chmod +x");
    fs::set_permissions(lab.path("my bot"), fs::Permissions::from_mode(0o755)).unwrap();
    let ran = play(&lab, args).ok().prints("2 out of 2 games were drawn");
    assert_eq!(ran.stderr, "7 3/#1 # 2#/1\n7 3/##1#2##/2\n7 3/#2 # 1#/1\n7 3/##2#1##/2\n");
}

#[test]
fn parameters_reach_the_command_which_runs_under_the_wrapper() {
    let lab = Sandbox::new();
    lab.write("bot.sh", format!("echo \"<$1 $BOX>\" >&2\n{}", shell_bot(PLAY_SAFE)));
    let bot = r#"process:command=["sh","bot.sh","--alpha={alpha}"],params.alpha=0.25,wrapper=["env","BOX=boxed"]"#;
    play(&lab, &format!("--bots '{bot}' wall --show-output")).ok().tells("<--alpha=0.25 boxed>");
    play(&lab, &format!("--bots '{bot},protocol=google2010,params.beta=1' wall")).refuses("params.beta never reaches");
}

#[test]
fn a_program_that_cannot_start_is_an_error_before_any_game() {
    let lab = Sandbox::new();
    for (table, message) in [
        ("command = ['no-such-program']", "cannot run no-such-program"),
        ("command = ['sh bot.sh']", "each argument as an item of its own"),
        ("command = []", "a process needs a command"),
        ("command = ['sh', '-c', 'echo no licence >&2; exit 7']", "ended (exit status: 7): no licence"),
        ("command = ['sh', '-c', 'read x; echo Welcome; read x']", r#"it wrote "Welcome", which is not a reply"#),
        ("command = ['sleep', '600']\nstart_timeout = '50ms'", "not ready after 50ms"),
        ("command = ['sh', 'missing.sh']\nprotocol = 'google2010'\nstart_timeout = '60s'", "missing.sh"),
    ] {
        lab.write("spec.toml", format!("players = ['mine', 'wall']\n[bots.mine]\nkind = 'process'\n{table}\n"));
        lab.lab("run spec.toml").refuses(message).tells("spec.toml:");
        assert!(!lab.path("results").exists());
    }
}

#[test]
fn a_contest_bot_needs_no_line_break_after_its_digit() {
    let lab = Sandbox::new();
    lab.write("map.txt", "#######\n#1   2#\n#######\n");
    lab.write("bot.sh", "while read -r a && read -r b && read -r c && read -r d; do printf 2; done");
    let args =
        format!("--game lightbike --bots '{SHELL},protocol=google2010' wall --map map.txt --starts map --no-image");
    assert_eq!(play(&lab, &args).ok().stderr, "");
}
