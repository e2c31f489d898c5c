//! The library's entry: a [`Lab`], whose methods are the jobs. Each file has the steps of one.

mod autograder;
mod compare;
#[cfg(test)]
mod damaged_input;
mod export;
mod grade;
mod league;
mod live;
mod maps;
mod merge;
mod options;
mod outcome;
mod positions;
mod price;
mod redraw;
mod review;
mod run;
mod solve;
mod test;
mod train;

use std::num::NonZeroUsize;
use std::sync::Arc;

pub use self::compare::CompareOptions;
pub use self::grade::{GradeOptions, GradeRow, Gradebook};
pub use self::league::LeagueOptions;
pub use self::maps::{BalanceOptions, CheckOptions, GenerateOptions, HuntOptions, MapSetOptions, read_maps, stem};
pub use self::merge::MergeOptions;
pub use self::outcome::Outcome;
pub use self::positions::PositionCounts;
pub use self::review::{AdviceRow, ReviewOptions, ReviewOutcome, ReviewRow};
pub use self::run::RunOptions;
pub use self::test::{TestOptions, TestOutcome, TestRow};
pub use self::train::TrainOptions;
use crate::engine::Registry;
use crate::games::lightcycle::kernel::Simd;
use crate::games::own::native::{self, TwoPlayerGame};
pub use crate::run::live::{HUMAN, LiveStart, Spectator};
use crate::spec::{Experiment, Spec};
use crate::tron::{self, Direction, Player, Position, Turn};
use crate::{CancelToken, Error, Event, EventSink, Result};

/// A search along one corridor of the largest board is thousands of calls deep.
const STACK_SIZE: usize = 64 << 20;

/// Runs experiments and the other jobs. It holds the added bots, the number of threads, a way to cancel and a place
/// for events. Labs share nothing, so several can work in one process at once.
///
/// ```
/// use tron_lab::{CancelToken, Event, Lab, Spec};
///
/// let token = CancelToken::default();
/// let lab = Lab::new().with_threads(1).with_cancel_token(token.clone()).with_events(move |event| {
///     if matches!(event, Event::Progress(progress) if progress.done >= 100) {
///         token.cancel();
///     }
/// });
/// let spec = Spec::new("endless").set("players", ["wall", "random"]).set("games", 100_000_000);
/// let outcome = lab.run(&lab.experiment(spec)?)?;
/// assert!(outcome.is_partial() && outcome.games() >= 100);
/// # Ok::<(), tron_lab::Error>(())
/// ```
#[derive(Clone)]
pub struct Lab {
    pub(crate) registry: Registry,
    cancel: CancelToken,
    threads: usize,
    pub(crate) events: Arc<EventSink<'static>>,
}

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZeroUsize::get)
}

impl Default for Lab {
    fn default() -> Self {
        Self::new()
    }
}

impl Lab {
    /// A silent lab with a thread for each core. It knows the built-in bots, and what
    /// [`tron::add_bot`] and [`tron::add_eval`] have added so far.
    pub fn new() -> Self {
        Self {
            registry: tron::added().clone(),
            cancel: CancelToken::default(),
            threads: cores(),
            events: Arc::new(drop),
        }
    }

    /// Plays this many games at once; 0 means one for each core.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads: if threads == 0 { cores() } else { threads }, ..self }
    }

    /// Stops its work, now and later, once `token` is cancelled.
    #[must_use]
    pub fn with_cancel_token(self, token: CancelToken) -> Self {
        Self { cancel: token, ..self }
    }

    /// Hands progress, notes and warnings to `sink`.
    #[must_use]
    pub fn with_events(self, sink: impl Fn(Event) + Send + Sync + 'static) -> Self {
        Self { events: Arc::new(sink), ..self }
    }

    /// Adds a Tron bot to this lab alone. The arguments are those of [`tron::add_bot`].
    #[must_use]
    pub fn with_bot<B>(
        mut self,
        name: &'static str,
        version: &'static str,
        new_game: impl Fn() -> B + Send + Sync + 'static,
    ) -> Self
    where
        B: FnMut(&Position, &mut Turn<'_, '_>) -> Direction + Send + 'static,
    {
        self.registry.add(name, version, tron::bot_fn(new_game));
        self
    }

    /// Adds a Tron evaluation to this lab alone. The arguments are those of [`tron::add_eval`].
    #[must_use]
    pub fn with_eval(
        mut self,
        name: &'static str,
        version: &'static str,
        eval: impl Fn(&Position, Player) -> f64 + Send + Sync + 'static,
    ) -> Self {
        self.registry.add(name, version, tron::eval_fn(eval));
        self
    }

    /// Adds a game to this lab alone, which a spec names with `game = "name"`. Change `version` whenever it plays
    /// differently, since that keys its games in a journal.
    #[must_use]
    pub fn with_game(mut self, name: &str, version: &str, game: impl TwoPlayerGame) -> Self {
        native::add(&mut self.registry, name, version, game);
        self
    }

    /// Checks `spec`, which may name this lab's bots, and reads its maps.
    pub fn experiment(&self, spec: Spec) -> Result<Experiment> {
        Experiment::read(spec, &self.registry)
    }

    /// Runs `work` in a pool of this lab's threads, each of which holds its cancel token.
    pub(crate) fn install<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        let mut result = None;
        self.in_pool(Box::new(|| work().map(|done| result = Some(done))))?;
        Ok(result.expect("the work has succeeded"))
    }

    fn in_pool(&self, work: Box<dyn FnOnce() -> Result<()> + Send + '_>) -> Result<()> {
        Simd::check_setting()?;
        let (threads, token) = (self.threads, self.cancel.clone());
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_SIZE);
        let fail = |cause| Error::failed(format!("cannot start {threads} threads: {cause}")).remedy("lower --threads");
        let done = pool.start_handler(move |_| token.bind()).build().map_err(fail)?.install(work);
        (self.events)(Event::ProgressEnded);
        done
    }

    pub(crate) fn outputs(&self, folder: &std::path::Path) -> crate::Outputs<'_> {
        crate::Outputs::new(folder, &*self.events)
    }

    /// This lab, for games that only try something out.
    fn with_only_progress(&self) -> Self {
        let events = self.events.clone();
        self.clone().with_events(move |event| {
            if matches!(event, Event::Progress(_) | Event::ProgressEnded) {
                events(event);
            }
        })
    }

    fn note(&self, note: impl Into<String>) {
        (self.events)(Event::Note(note.into()));
    }

    fn warn(&self, warnings: impl IntoIterator<Item = impl Into<String>>) {
        warnings.into_iter().for_each(|warning| (self.events)(Event::Warning(warning.into())));
    }
}
