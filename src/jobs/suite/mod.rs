//! Asking bots for one move in each position of a suite. `test.jsonl` keeps their answers.

pub mod file;
pub mod summary;

use std::collections::HashMap;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use self::file::Case;
use crate::engine::{BuiltInGame, Fault, Game, GameResult};
use crate::games::lightcycle::tron::{Tron, positions};
use crate::games::lightcycle::{Direction, PreparedMap};
use crate::outside::{self, Bridge, FaultEntry, FileRecord, Group};
use crate::run::referee::{self, GameLog, Streams};
use crate::run::{Entrant, PlannedBot, batch};
use crate::spec::{BotSpec, Experiment};
use crate::store::{LineFile, StoreKind};
use crate::{Digest, Event, EventSink, Result, numbers};

const KIND: StoreKind = StoreKind {
    file: "test.jsonl",
    noun: "a test",
    busy: "another test is using",
    format: 1,
    remedy: "move it away, and `lab test` starts over",
};

/// The names of the fields are the store's format.
#[derive(Clone, Serialize, Deserialize)]
pub struct Reply {
    /// The move's letter, or the name of the fault.
    answer: String,
    /// Of an outside bot's fault.
    pub entry: Option<FaultEntry>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Entry {
    Files(FileRecord),
    /// Under a key for the bot and the position.
    Reply(Digest, Reply),
}

impl Reply {
    /// The move, or the name of the fault.
    pub fn played(&self) -> Result<Direction, &str> {
        Direction::ALL.into_iter().find(|&mv| Tron::move_name(mv) == self.answer).ok_or(&self.answer)
    }

    pub fn is_right(&self, case: &Case) -> bool {
        self.played().is_ok_and(|mv| case.winning.contains(&mv))
    }
}

/// Each bot's reply to each case. The `experiment` has what the bots share: the seed and the time limit.
pub fn ask_all(
    cases: &[Case],
    (experiment, bots): (&Experiment, &[BotSpec]),
    (folder, fresh): (&Path, bool),
    bridge: &Bridge,
    events: &EventSink<'_>,
) -> Result<Vec<Vec<Reply>>> {
    let Experiment { problem, seed, move_timeout, .. } = experiment;
    let entrants = bots.iter().map(|bot| Entrant::checked(&Tron, bot, problem, bridge)).collect::<Result<Vec<_>>>()?;
    let (mut records, mut replies) = (Vec::new(), HashMap::new());
    KIND.read_lines(folder, |entry| match entry {
        Entry::Files(record) => records.push(record),
        Entry::Reply(key, reply) => drop(replies.insert(key, reply)),
    })?;
    let store = LineFile::open(&KIND, folder)?;
    let ask_bot = |(bot, entrant): (&BotSpec, Entrant<Tron>)| {
        let program = bot.outside.then(|| bridge.program(problem, &bot.name, &bot.kind, &bot.params)).transpose()?;
        let files = Entrant::configure(&Tron, bot, problem, bridge)?.1;
        let mut key = PlannedBot::new(bot.clone(), files, *move_timeout).key.and_number(*seed);
        if let Some(program) = &program {
            let own: Vec<_> = records.iter().filter(|record| record.bot == program.id).cloned().collect();
            let (version, change) = program.files.resume(&own)?;
            change.inspect(|change| events(Event::Note(format!("{} is asked again, as {change}", bot.name))));
            key = key.and(version);
        }
        let key = |case: &Case| key.and_number(Tron::REVISION.into()).and(case.key);
        let save_files = |is_last| {
            program.iter().try_for_each(|it| it.files.save(is_last, |record| store.add(&Entry::Files(record))))
        };
        let all = cases.iter().map(|case| (key(case), case));
        let pending: IndexMap<_, _> = all.filter(|(key, _)| fresh || !replies.contains_key(key)).collect();
        let kept = cases.iter().filter(|case| !pending.contains_key(&key(case))).count() as u64;
        if kept > 0 {
            let kept = numbers::counted(kept, "answer");
            events(Event::Note(format!("{} has {kept} from before (--fresh asks again)", bot.name)));
        }
        let done = AtomicU64::new(0);
        let asked = batch::play(&pending, |(&key, case)| {
            let reply = ask(&entrant, case, *seed).map_err(|error| error.context(format!("line {}", case.line + 1)))?;
            save_files(false)?;
            store.add(&Entry::Reply(key, reply.clone()))?;
            events(Event::progress(
                done.fetch_add(1, Ordering::Relaxed) + 1,
                pending.len() as u64,
                "moves",
                &*bot.name,
            ));
            Ok((key, reply))
        });
        events(Event::ProgressEnded);
        bridge.finish().into_iter().for_each(|(_, warning)| bridge.warn(warning));
        replies.extend(asked?);
        save_files(true)?;
        Ok(cases.iter().map(|case| replies[&key(case)].clone()).collect())
    };
    bots.iter().zip(entrants).map(ask_bot).collect()
}

/// The first move of a game from the position, with the random numbers that `lab play` gives to its first game.
fn ask(entrant: &Entrant<Tron>, case: &Case, seed: u64) -> Result<Reply> {
    let (map, seat) = (PreparedMap::new(positions::map_of(&case.position.rows())?), Tron::to_move(&case.position));
    let (answer, faults) = outside::supervise(Group::public(outside::hash_seed(seed, 0, false)), || {
        let streams = &mut Streams::named(|name| Digest::of(name).and_number(seed), ["first", "second"], 0, 0);
        let (mut contestant, mut seats, mut log) = (entrant.contestant_on(&map)?, [None, None], GameLog::default());
        contestant.bot.begin(&case.position, seat, &mut streams.bots[seat]);
        seats[seat] = Some(&mut contestant);
        let one_move = |_: &_, plies| (plies > 0).then_some(GameResult::Draw);
        let end = referee::play_on(&mut case.position.clone(), seats, streams, &mut log, one_move)?;
        let counts = end.expect("the game ends before the other seat is asked").counts[seat];
        let faults =
            [(counts.timeouts, Fault::Timeout), (counts.crashes, Fault::Crash), (counts.illegal, Fault::Illegal)];
        Ok(faults
            .into_iter()
            .find(|(count, _)| *count > 0)
            .map_or(&log.moves[..1], |(_, fault)| fault.name())
            .to_owned())
    })?;
    let entry = faults.into_iter().find_map(|mut entry| entry.place.take().map(|_| entry));
    Ok(Reply { answer, entry })
}
