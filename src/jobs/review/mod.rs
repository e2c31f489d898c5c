//! Examining the losses that the store lacks, a game to a thread. [`proof`] walks back through a game with the
//! solver, [`estimate`] goes on where that ends, and [`lesson`] finds what the loser could have done.

mod change;
mod decisions;
mod estimate;
mod lesson;
mod proof;
mod time;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use self::decisions::Decisions;
use self::estimate::Estimator;
use self::proof::Proof;
use self::time::SharedTime;
use crate::engine::{BuiltInGame, Game, Registry};
use crate::games::lightcycle::bots;
use crate::games::lightcycle::eval::Evaluator;
use crate::games::lightcycle::eval::model::{self, Model};
use crate::games::lightcycle::tron::Tron;
use crate::games::lightcycle::tron::solver::{DEFAULT_MEGABYTES, Solver};
use crate::report::analysis::review::finding::Finding;
use crate::report::analysis::review::store::{self, Entry, Store};
use crate::report::analysis::review::{Loss, losses};
use crate::run::replay::Recording;
use crate::run::{Plan, Results, batch};
use crate::store::LineFile;
use crate::{Digest, Error, Event, EventSink, Kind, Params, Result, cancel, numbers};

/// The different games that one call takes on, which bounds its memory.
const MOST_GAMES: usize = 1_000_000;
const LEAST_MEGABYTES: u32 = 32;
/// How often a hard game may borrow a share of time. Each ply further back costs several times as much.
const MOST_LOANS: u32 = 4;
/// Roughly what a game takes beside its proof.
const ESTIMATE_TIME: Duration = Duration::from_millis(30);

/// The options of [`Lab::review`](crate::Lab::review).
#[derive(Clone, Debug, clap::Args)]
pub struct ReviewOptions {
    /// Review this bot's losses; it may be repeated. By default, those of the spec's players
    #[arg(long = "bot", value_name = "B")]
    pub bots: Vec<String>,
    /// Processor time for proofs, on average for each game, such as 200ms; a bare number is seconds
    #[arg(long, value_name = "T", default_value = "1s", value_parser = crate::parse_time)]
    pub time: Duration,
    /// Add the proven blunders to this suite for `lab test`, which is made if need be
    #[arg(long, value_name = "FILE")]
    pub suite: Option<PathBuf>,
}

/// Adds to the store in `folder`. When it is cancelled, the games that are finished stay there.
pub fn examine(results: &Results, folder: &Path, options: &ReviewOptions, events: &EventSink<'_>) -> Result<()> {
    check(&results.plan, options)?;
    let store = Store::read(folder)?.unwrap_or_default();
    let writer = LineFile::open(&store::KIND, folder)?;
    if store.bots != options.bots {
        writer.add(&Entry::Bots(options.bots.clone()))?;
    }
    let pending = pending(results, &store, options, events)?;
    let megabytes = (DEFAULT_MEGABYTES / rayon::current_num_threads() as u32).max(LEAST_MEGABYTES);
    let (estimator, time, done) = (Estimator::new()?, SharedTime::new(options.time), AtomicU64::new(0));
    // The order of the keys is as good as random, so a review that is stopped has a fair sample.
    batch::play(pending.values(), |loss| {
        let recording = Recording::of_series(results, loss.series, loss.index)?.expect("a lost game is played");
        let mut decisions = Decisions::new(&recording, loss.seat, results.plan.opening_plies)?;
        let (solver, earlier) = (&mut Solver::new(megabytes), store.findings.get(&loss.key));
        let mut finding = match earlier.filter(|earlier| !earlier.is_worth_retrying(options.time)) {
            Some(earlier) => time.spend(time.share, |_| earlier.clone()),
            None => {
                let lost_from = earlier.map_or(loss.plies, |earlier| earlier.lost_from);
                find(&mut decisions, lost_from, &time, solver, estimator.clone())?
            }
        };
        finding.lesson = Some(lesson::teach(&mut decisions, &finding, solver, &time)?);
        // A search that was cancelled has not had its time.
        cancel::check()?;

        writer.add(&Entry::Game(loss.key, finding))?;
        events(Event::progress(done.fetch_add(1, Ordering::Relaxed) + 1, pending.len() as u64, "games", ""));
        Ok(())
    })
    .map(drop)
}

fn check(plan: &Plan, options: &ReviewOptions) -> Result<()> {
    if plan.game != Tron::NAME {
        return Err(Error::bad_input(format!("this is a run of {}, and only Tron games can be reviewed", plan.game))
            .remedy("step through one of its games with `lab replay DIR --game N`"));
    }
    let unknown = options.bots.iter().find(|bot| !plan.bots.contains(bot));
    unknown.map_or(Ok(()), |bot| Err(Error::unknown("bot", bot, &plan.bots)))
}

/// One of each different game that is to be examined. It says how long they can take.
fn pending(
    results: &Results,
    store: &Store,
    options: &ReviewOptions,
    events: &EventSink<'_>,
) -> Result<BTreeMap<Digest, Loss>> {
    let (mut pending, mut known, mut is_cut) = (BTreeMap::new(), 0, false);
    losses::visit(results, &losses::chosen_bots(&results.plan, &options.bots), |loss| {
        if store.findings.get(&loss.key).is_some_and(|finding| finding.is_complete(options.time)) {
            known += 1;
        } else if pending.insert(loss.key, loss.clone()).is_none() && pending.len() > MOST_GAMES {
            is_cut |= pending.pop_last().is_some();
        }
        cancel::check()
    })?;
    if known > 0 {
        events(Event::Note(format!("the review of {} is kept from before", numbers::counted(known, "lost game"))));
    }
    if !pending.is_empty() {
        let threads = rayon::current_num_threads();
        let longest = (options.time + ESTIMATE_TIME).saturating_mul(pending.len().div_ceil(threads) as u32);
        events(Event::Note(format!(
            "reviewing {} with {} for each: at most about {:#} on {}. Ctrl-C keeps what is done{}",
            numbers::counted(pending.len() as u64, "different lost game"),
            humantime::format_duration(options.time),
            indicatif::HumanDuration(longest.max(Duration::from_secs(1))),
            numbers::counted(threads as u64, "thread"),
            if is_cut { ", and the same command then takes on the games beyond these" } else { "" },
        )));
    }
    Ok(pending)
}

/// Proves what `time` allows, and estimates the rest.
fn find(
    decisions: &mut Decisions<'_>,
    mut lost_from: u32,
    time: &SharedTime,
    solver: &mut Solver,
    mut estimator: Estimator,
) -> Result<Finding> {
    let mut prove = |allowed| time.spend(allowed, |meter| proof::prove(decisions, &mut lost_from, solver, meter));
    let mut proof = prove(time.share)?;
    for _ in 0..MOST_LOANS {
        if matches!(proof, Proof::OutOfTime) {
            proof = prove(time.borrow())?;
        }
    }
    let possible_faults = decisions.list.iter().filter(|decision| Some(decision.played) == Tron::fault_move()).count();
    Ok(Finding {
        reason: match proof {
            Proof::Complete(reason) | Proof::Doubtful(reason) => reason,
            Proof::OutOfTime | Proof::TooLarge => estimator.estimate(decisions, lost_from, solver)?,
        },
        proven: matches!(proof, Proof::Complete(_)),
        lost_from,
        ran_out_of: matches!(proof, Proof::OutOfTime).then_some(time.share),
        possible_faults: possible_faults as u32,
        lesson: None,
    })
}

/// The settings of a built-in search, with its defaults.
fn checked(search: &str, params: Params) -> Result<Params> {
    params.checked(&Kind::find(&bots::kinds(&Registry::EMPTY), "bot", search)?.params)
}

fn evaluator(params: Params) -> Result<Evaluator> {
    let params = checked("alphabeta", params)?;
    Evaluator::new::<Tron>(&params, &Registry::EMPTY, &mut |name| Model::decode(&model::read(&params, name)?.1))
}
