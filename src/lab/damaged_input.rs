//! Seeded property tests of the parsers: whatever is done to a valid input, it is read or refused, never a panic.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::Lab;
use crate::engine::ProblemInfo;
use crate::games::lightcycle::eval::model::Model;
use crate::games::{four, pursuit};
use crate::jobs::maps::Band;
use crate::run::replay::Recording;
use crate::run::{Journal, Shard};
use crate::spec::Spec;
use crate::{Digest, Result, Rng, Source, bundle};

const PIECES: [&str; 24] = [
    "",
    "\n",
    "\r",
    " ",
    "\t",
    "0",
    "1",
    "-1",
    "99999999999999999999",
    "1e308",
    "nan",
    "inf",
    "[",
    "]",
    "{",
    "}",
    "\"",
    ",",
    ".",
    ":",
    "=",
    "#",
    "é",
    "\u{a0}",
];

/// `bytes` after a few small edits: a piece put in, a part cut out, repeated or replaced.
fn damage(bytes: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..rng.between(1, 3) {
        let start = rng.below(bytes.len() + 1);
        let part = start..bytes.len().min(start + [0, 1, 2, 9, usize::MAX / 2][rng.below(5)]);
        let new = match rng.below(4) {
            0 => bytes[part.clone()].repeat(2),
            1 => vec![rng.next_u32() as u8],
            _ => PIECES[rng.below(PIECES.len())].into(),
        };
        bytes.splice(part, new);
    }
    bytes
}

/// `read` must take `valid`, and refuse some of its damaged forms, each with a message that can be shown.
#[track_caller]
fn survives<T>(valid: impl AsRef<[u8]>, times: usize, read: impl Fn(&[u8]) -> Result<T>) {
    let (valid, mut refused) = (valid.as_ref(), 0);
    read(valid).map(drop).unwrap();
    let mut rng = Rng::new(Digest::of(valid), 0);
    for _ in 0..times {
        let bytes = damage(valid, &mut rng);
        let message = catch_unwind(AssertUnwindSafe(|| read(&bytes).err().map(|error| error.render(true))));
        refused +=
            message.unwrap_or_else(|_| panic!("a panic on {:?}", String::from_utf8_lossy(&bytes))).iter().count();
    }
    assert!(refused > 0, "nothing was refused of {:?}", String::from_utf8_lossy(valid));
}

fn text(bytes: &[u8]) -> Result<Source> {
    Source::read("input", bytes, 1 << 20)
}

#[test]
fn specs_and_settings() {
    let lab = Lab::new();
    for (path, spec) in
        bundle::files().into_iter().filter(|(path, _)| path.ends_with(".toml") && !path.contains("train"))
    {
        let spec = str::from_utf8(spec).unwrap().replace("submissions/*/bots.py", "mirror");
        if spec.contains("players = [\"submissions/") {
            continue;
        }
        let lines = spec.lines().filter(|line| !line.starts_with('#'));
        survives(lines.collect::<Vec<_>>().join("\n"), 60, |bytes| {
            lab.experiment(Spec::parse(&path, text(bytes)?.text())?)
        });
    }
    let spec = Spec::parse("spec", "players = 'alphabeta'\nopponents = 'wall'").unwrap();
    for setting in [
        "sweep.alphabeta.alpha={from=0,to=1,step=0.25}",
        "maps=[small_room,{generate=maze,size=11-15x9}]",
        "tune.alphabeta.depth={from=1,to=9,log=true}",
        "expect=[{at_least=95%,opponent=wall}]",
        "budget.time=1.5ms",
    ] {
        survives(setting, 200, |bytes| lab.experiment(spec.clone().set_from_text(&[text(bytes)?.text()])?));
    }
}

#[test]
fn the_maps_starts_and_moves_of_every_game_and_the_instances_and_answers_of_every_puzzle() {
    let lab = Lab::new().with_threads(1);
    for ProblemInfo { name, catalog, .. } in ProblemInfo::all(&lab.registry) {
        let maps = match name {
            "tron" => "{ generate = 'powerups', size = 9 }",
            "lightbike" => "'small_room'",
            "tetris" => "{ generate = 'uniform', pieces = 12 }",
            "tsp" => "[{ generate = 'uniform', cities = 6 }, { generate = 'uniform', cities = 6, closed = true }]",
            _ => &crate::Value::from(catalog.default_maps[..1].to_vec()).to_toml(),
        };
        let spec = format!("game = '{name}'\nmaps = {maps}\ngames = 1\nbudget.nodes = 50");
        let spec = Spec::parse(name, &spec).unwrap().set("players", [catalog.bots[0].name, catalog.bots[1].name]);
        let outcome = lab.run(&lab.experiment(spec).unwrap()).unwrap();
        for game in 0..2 {
            let recording = || Recording::numbered(&outcome.analysis.results, game).unwrap();
            let replay = |changed: Recording| changed.positions(drop);
            survives(recording().map.text(), 200, |bytes| replay(Recording { map: text(bytes)?, ..recording() }));
            survives(recording().moves.text(), 200, |bytes| replay(Recording { moves: text(bytes)?, ..recording() }));
            if !recording().start.starts.is_empty() {
                survives(recording().start.starts, 100, |bytes| {
                    let mut changed = recording();
                    changed.start.starts = text(bytes)?.text().into();
                    replay(changed)
                });
            }
        }
    }
}

#[test]
fn the_inputs_of_the_solvers() {
    let time = Some(std::time::Duration::from_millis(1));
    survives("121212\n# scored\n434343 18\n", 20, |bytes| {
        four::scores("input", bytes, time).collect::<Result<Vec<_>>>()
    });
    let world = "edges = [[0, 1, 2], [1, 2, 1], [2, 0, 3]]\nmissile = 0\nrunner = 1\nrefuge = 2\nfuel = 5";
    survives(world, 300, |bytes| pursuit::solve(&text(bytes)?, time.map(|time| 1000 * time)));
}

#[test]
fn arguments() {
    let refusal = |cause: String| crate::Error::bad_input(cause);
    survives("3/10", 300, |bytes| text(bytes)?.text().parse::<Shard>().map_err(refusal));
    survives("0.45-0.55", 300, |bytes| text(bytes)?.text().parse::<Band>().map_err(|cause| refusal(cause.into())));
}

#[test]
fn models_and_journals() {
    let model = bundle::file("models/tron.safetensors").unwrap();
    // Its header says how to read the rest.
    let (header, weights) = model.split_at(8 + usize::from(u16::from_le_bytes([model[0], model[1]])));
    survives(header, 300, |bytes| Model::decode(&[bytes, weights].concat()));
    let folder = tempfile::tempdir().unwrap();
    survives(include_bytes!("../../tests/fixtures/shards-1/0.lab"), 200, |bytes| {
        std::fs::write(folder.path().join(Journal::FILE), bytes).unwrap();
        Recording::numbered(&crate::run::Results::peek(folder.path(), crate::games::registry())?, 0)?.check()
    });
}
