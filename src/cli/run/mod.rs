//! `lab run`: plays what a spec's folder lacks, and writes the outputs.

mod dry_run;
mod progress;
mod tuning;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::progress::Display;
use super::report::publish;
use super::{Exit, console};
use crate::base::cancel;
use crate::base::error::{ErrorKind, Result};
use crate::bridge::{Bridge, FAULT_LOG};
use crate::run::{self, Journal, Plan, Prepared, Results, Shard, Stopwatch};
use crate::spec::{self, Experiment};
use crate::tune::Search;

#[derive(clap::Args)]
pub struct Args {
    /// The experiment, a TOML file
    spec: PathBuf,
    /// The folder for the results [default: results/<spec name>]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    threads: Threads,
    /// Change a key of the spec, such as games=200 or mine.depth=6
    #[arg(long = "set", value_name = "KEY=VALUE")]
    settings: Vec<String>,
    /// Check the spec and show what would be played; write nothing
    #[arg(long)]
    dry_run: bool,
    /// Discard the games that earlier runs left in the folder
    #[arg(long)]
    fresh: bool,
    /// Play share I (from 0) of N, into shard-I-of-N below the folder
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

#[derive(clap::Args)]
pub struct Threads {
    /// How many games to play at once [default: one for each core]
    #[arg(id = "threads", long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    count: Option<u16>,
}

impl Threads {
    pub fn run(&self, work: impl FnOnce() -> Result<Exit> + Send) -> Result<Exit> {
        run::with_threads(self.count.map(usize::from), work)
    }
}

pub fn execute(args: Args) -> Result<Exit> {
    let experiment = spec::load(&args.spec, &args.settings)?;
    let mut folder = args.out.clone().unwrap_or_else(|| Path::new("results").join(&experiment.name));
    if let Some(shard) = args.shard {
        Shard::check(&experiment)?;
        folder.push(shard.folder());
    }
    cancel::on_interrupt();
    let bridge = Bridge::new(experiment.seed, experiment.move_timeout);
    args.threads.run(|| run(&args, &experiment, &bridge, &folder)).inspect_err(|_| drop(bridge.finish()))
}

fn run(args: &Args, experiment: &Experiment, bridge: &Bridge, folder: &Path) -> Result<Exit> {
    let search = Search::new(experiment)?;
    let mut prepared =
        if args.dry_run { Prepared::untried(experiment, bridge) } else { Prepared::new(experiment, bridge) }?;
    prepared.narrow(args.shard);
    experiment.notes.iter().for_each(console::note);
    experiment.warnings.iter().chain(&prepared.warnings).for_each(console::warn);
    warn_of_crowding(&prepared.plan);
    if args.dry_run {
        let journal = if args.fresh { Journal::scratch() } else { Journal::read_or_empty(folder) }?;
        dry_run::describe(&Results::new(prepared.plan, Arc::new(journal))?, folder);
        search
            .iter()
            .for_each(|search| say!("before that: {}; each of the two plays the total above", search.describe()));
        return Ok(Exit::Done);
    }

    let journal = Arc::new(Journal::create(folder, args.fresh)?);
    journal.warning().into_iter().for_each(console::warn);
    bridge.log_to(&folder.join(FAULT_LOG));
    if let Some(search) = search {
        return tuning::tune(&search, &journal, folder, bridge);
    }
    journal.adopt(&prepared.plan)?;
    note_reuse(&Results::new(prepared.plan.clone(), journal.clone())?);
    play_and_publish(&prepared, &journal, folder, bridge)
}

/// Plays, and writes the outputs even after Ctrl-C.
pub fn play_and_publish(prepared: &Prepared, journal: &Arc<Journal>, folder: &Path, bridge: &Bridge) -> Result<Exit> {
    let (stopwatch, display) = (Stopwatch::start(), Display::new(prepared.plan.unit()));
    let played = prepared.play(journal, &|progress| display.show(progress));
    let games = display.finish();
    let warnings = bridge.finish();
    let mut results = match played {
        Err(error) if error.kind == ErrorKind::Interrupted => Results::new(prepared.plan.clone(), journal.clone())?,
        played => played?,
    };
    if games > 0 {
        journal.add_sitting(&stopwatch.sitting(rayon::current_num_threads(), games, bridge.overworked()))?;
        results.sittings = journal.sittings();
    }
    let exit = publish(&results, folder)?;
    warnings.into_iter().for_each(console::warn);
    if cancel::requested() {
        console::note("interrupted: the games so far are saved, and the same command plays the rest (without --fresh)");
        return Ok(Exit::Interrupted);
    }
    // A shard's games decide no expectation.
    Ok(if results.plan.shard.is_some() { Exit::Done } else { exit })
}

fn note_reuse(before: &Results) {
    if before.played > 0 {
        let (played, planned, unit) = (before.played, before.planned, before.plan.unit());
        console::note(format_args!(
            "{played} of {planned} {unit} are in the journal already (--fresh plays them again)"
        ));
    }
}

pub fn warn_of_crowding(plan: &Plan) {
    let (threads, cores) = (rayon::current_num_threads(), run::cores());
    if threads > cores && plan.is_timed() {
        console::warn(format_args!(
            "{threads} threads share {cores} cores, so bots that play against a clock get less done or are late: \
             use --threads {cores}"
        ));
    }
}
