//! A game of the user's in a Python file. It runs in processes of its own, one for each game under way, which hold the
//! positions and know them by number. `lab_game.py` has the other side of each question.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::{GameState, Own, broken, interned};
use crate::engine::{Adapters, GameResult, Player, ProblemInfo, Registry};
use crate::outside::{Interpreter, lock};
use crate::{Digest, Error, ErrorKind, Params, Result};

const MODULES: [(&str, &str); 2] = [
    ("lab_game", include_str!("lab_game.py")),
    ("adversarialsearchproblem", include_str!("../lightcycle/adapters/course/adversarialsearchproblem.py")),
];
/// No larger file of the game's reaches a bot in a sandbox.
const SENT_LIMIT: u64 = 4 << 20;
/// Up to so many positions are kept for a search to come back to.
const MOST_KEPT: usize = 50_000;

/// What a process says once it has loaded the game.
#[derive(Deserialize)]
struct Greeting {
    keywords: Vec<String>,
    /// The files of the game's own modules, by their names.
    modules: BTreeMap<String, PathBuf>,
    /// Those, and what they have read.
    files: Vec<PathBuf>,
}

pub fn open(name: &str, path: &Path, registry: &Registry) -> Result<ProblemInfo> {
    let path = std::path::absolute(path).map_err(|cause| Error::io("read", path, &cause))?;
    let (_, Greeting { keywords, modules, files }) = launch(&path, &Params::default())?;
    let code = digest(modules.values())?;
    // A Python bot needs the game's classes to make sense of a position, even in a sandbox that hides their files.
    let (folder, mut own) = (path.parent().unwrap_or(&path), serde_json::Map::new());
    let real = folder.canonicalize().unwrap_or_else(|_| folder.into());
    for file in files.iter().filter(|file| file.metadata().is_ok_and(|file| file.len() <= SENT_LIMIT)) {
        let content = std::fs::read(file).map_err(|cause| Error::io("read", file, &cause))?;
        let inside = file.strip_prefix(folder).or(file.strip_prefix(&real)).ok();
        own.extend(inside.map(|name| (name.to_string_lossy().into(), hex::encode(content).into())));
    }
    let game = json!({ "path": path.to_string_lossy(), "modules": Vec::from_iter(modules.keys()), "files": own });
    let sent = vec![
        ("lab_adapter", include_str!("own_adapter.py")),
        ("lab_own_game", interned(&format!("GAME = {game}"))),
        MODULES[1],
    ];
    let (adapters, pools) = (Adapters { python_modules: sent.leak(), ..Adapters::NONE }, Mutex::new(HashMap::new()));
    Ok(super::add(&mut registry.clone(), name, &keywords, adapters, move |name, rules| {
        let new = || Arc::new(Pool { path: path.clone(), rules: rules.clone(), code, ..Pool::default() });
        let pool: Arc<Pool> = lock(&pools).entry(rules.canonical()).or_insert_with(new).clone();
        let (for_files, verified) = (pool.clone(), pool.verified.clone());
        Ok(Own {
            name,
            start: Box::new(move |seed| pool.start(seed)),
            files: Box::new(move || for_files.files()),
            verified,
        })
    }))
}

fn launch(path: &Path, rules: &Params) -> Result<(Interpreter, Greeting)> {
    let mut python = Interpreter::start(&MODULES, path, &rules.to_value())?;
    let greeting = parse(ask(&mut python, format_args!(""))?)?;
    Ok((python, greeting))
}

/// A reply that starts with `!` is a traceback.
fn ask<'a>(python: &'a mut Interpreter, question: fmt::Arguments<'_>) -> Result<&'a str> {
    let at_fault = |error: Error| if error.kind == ErrorKind::BadInput { broken(error.message) } else { error };
    let reply = python.ask(question).map_err(at_fault)?;
    reply.strip_prefix('!').map_or(Ok(reply), |traceback| Err(broken(parse(traceback)?)))
}

fn parse<'a, T: Deserialize<'a>>(reply: &'a str) -> Result<T> {
    serde_json::from_str(reply).map_err(|cause| broken(format!("its process gave no usable answer: {cause}")))
}

/// Of what the files hold, wherever they lie.
fn digest<'a>(files: impl Iterator<Item = &'a PathBuf>) -> Result<Digest> {
    let hash = |path: &PathBuf| crate::files::checksum(path).map_err(|cause| Error::io("read", path, &cause));
    let mut hashes = files.map(hash).collect::<Result<Vec<_>>>()?;
    hashes.sort_unstable();
    Ok(Digest::of(hashes.into_iter().flat_map(u128::to_le_bytes).collect::<Vec<_>>()))
}

/// The processes of the game under one set of rules.
#[derive(Default)]
struct Pool {
    path: PathBuf,
    rules: Params,
    /// Of its modules, when the spec was read.
    code: Digest,
    idle: Mutex<Vec<Interpreter>>,
    verified: Arc<OnceLock<Digest>>,
}

impl Pool {
    fn take(&self) -> Result<Interpreter> {
        if let Some(idle) = lock(&self.idle).pop() {
            return Ok(idle);
        }
        let (python, greeting) = launch(&self.path, &self.rules)?;
        if digest(greeting.modules.values())? != self.code {
            return Err(
                Error::failed(format!("{} changed while it was played", self.path.display())).remedy("run it again")
            );
        }
        Ok(python)
    }

    fn start(self: &Arc<Self>, seed: u64) -> FileState {
        let lease = Lease { pool: self.clone(), talk: Talk::new(self.take()).into() };
        FileState::asked(&Arc::new(lease), format_args!("start {seed}"))
    }

    fn files(&self) -> Result<Digest> {
        let mut files = std::collections::BTreeSet::new();
        for python in lock(&self.idle).iter_mut() {
            files.extend(parse::<Vec<PathBuf>>(ask(python, format_args!("files"))?)?);
        }
        digest(files.iter())
    }
}

/// A process that is lent to one game.
struct Lease {
    pool: Arc<Pool>,
    talk: Mutex<Talk>,
}

struct Talk {
    python: Result<Interpreter>,
    /// The numbers that have been given to positions, and those of them that are free again.
    numbers: usize,
    free: Vec<usize>,
}

impl Talk {
    fn new(python: Result<Interpreter>) -> Self {
        Self { python, numbers: 0, free: Vec::new() }
    }

    /// After an error, every question gets the default.
    fn ask<T: Default + DeserializeOwned>(&mut self, question: fmt::Arguments<'_>) -> T {
        let Ok(python) = &mut self.python else { return T::default() };
        ask(python, question).and_then(parse).unwrap_or_else(|error| {
            self.python = Err(error);
            T::default()
        })
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        lock(&self.pool.idle).extend(std::mem::replace(&mut lock(&self.talk).python, Err(Error::interrupted())));
    }
}

#[derive(Clone)]
pub struct FileState(Arc<Node>);

struct Node {
    lease: Arc<Lease>,
    number: usize,
    to_move: Player,
    result: Option<GameResult>,
    outcome: u64,
    /// One for each move, filled once a search has made that move without chance.
    children: Vec<OnceLock<FileState>>,
    heuristic: OnceLock<f64>,
}

impl Drop for Node {
    fn drop(&mut self) {
        lock(&self.lease.talk).free.push(self.number);
    }
}

impl FileState {
    pub fn failed(error: Error) -> Self {
        Self::asked(&Arc::new(Lease { pool: Arc::default(), talk: Talk::new(Err(error)).into() }), format_args!(""))
    }

    /// The position that `question` makes. The process is told the number to keep it under.
    fn asked(lease: &Arc<Lease>, question: fmt::Arguments<'_>) -> Self {
        let mut talk = lock(&lease.talk);
        let number = talk.free.pop().unwrap_or(talk.numbers);
        talk.numbers = talk.numbers.max(number + 1);
        let (status, moves, outcome): (u8, usize, u64) = talk.ask(format_args!("{question} {number}"));
        let (to_move, result) = match status {
            1 | 2 => (Player::BOTH[usize::from(status - 1)], None),
            3 | 4 => (Player::One, Some(GameResult::Win(Player::BOTH[usize::from(status - 3)]))),
            _ => (Player::One, Some(GameResult::Draw)),
        };
        let (lease, children) = (lease.clone(), vec![OnceLock::new(); moves]);
        Self(Arc::new(Node { lease, number, to_move, result, outcome, children, heuristic: OnceLock::new() }))
    }

    fn ask<T: Default + DeserializeOwned>(&self, question: fmt::Arguments<'_>) -> T {
        lock(&self.0.lease.talk).ask(format_args!("{question} {}", self.0.number))
    }
}

impl GameState for FileState {
    const IS_REMOTE: bool = true;

    fn check(&self) -> Result<()> {
        lock(&self.0.lease.talk).python.as_ref().map(drop).map_err(Error::clone)
    }

    fn to_move(&self) -> Player {
        self.0.to_move
    }

    fn result(&self) -> Option<GameResult> {
        self.0.result
    }

    fn move_count(&self) -> usize {
        self.0.children.len()
    }

    fn describe(&self) -> (String, Vec<String>) {
        self.ask(format_args!("describe"))
    }

    fn play(&self, index: usize, seed: u64) -> Self {
        Self::asked(&self.0.lease, format_args!("play {seed} {index} {}", self.0.number))
    }

    fn for_bots(&self) -> Option<String> {
        self.ask(format_args!("pickled"))
    }

    fn for_search(&self, seed: u64) -> Self {
        Self::asked(&self.0.lease, format_args!("search {seed} {}", self.0.number))
    }

    fn child(&self, index: usize, may_recur: bool) -> Self {
        let kept = &self.0.children[index];
        kept.get().cloned().unwrap_or_else(|| {
            let child = Self::asked(&self.0.lease, format_args!("child {index} {}", self.0.number));
            let has_room = may_recur && child.0.number < MOST_KEPT;
            if has_room && child.0.outcome == 0 { kept.get_or_init(|| child).clone() } else { child }
        })
    }

    fn outcome(&self) -> u64 {
        self.0.outcome
    }

    fn heuristic(&self) -> f64 {
        *self.0.heuristic.get_or_init(|| self.ask(format_args!("heuristic")))
    }

    fn child_heuristic(&self, index: usize) -> Option<f64> {
        self.0.children[index].get().is_none().then(|| self.ask(format_args!("child_heuristic {index}")))?
    }
}
