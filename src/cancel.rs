//! Cancelling work. Each thread that works for a lab holds that lab's token, and whatever can take
//! long polls it through [`requested`] or [`check`].

use std::cell::{Cell, OnceCell};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use super::error::{Error, Result};

thread_local! {
    static OF_THIS_THREAD: OnceCell<CancelToken> = const { OnceCell::new() };
    static DEADLINE: Cell<Option<Instant>> = const { Cell::new(None) };
}

/// Stops a lab's work from another thread. Clones are handles to the same token.
#[derive(Clone, Debug, Default)]
pub struct CancelToken(Arc<AtomicBool>);

impl CancelToken {
    /// Asks the work to stop. The games that are finished stay in their journal.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`Self::cancel`] has been called.
    #[inline]
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// The token of the calling thread, to [bind](Self::bind) to a thread that it starts.
    pub(crate) fn current() -> Self {
        OF_THIS_THREAD.with(|token| token.get_or_init(Self::default).clone())
    }

    /// Makes this the token of the calling thread, which has just started.
    pub(crate) fn bind(&self) {
        OF_THIS_THREAD.with(|token| token.set(self.clone())).expect("a new thread has no token");
    }
}

#[inline]
pub fn requested() -> bool {
    OF_THIS_THREAD.with(|token| token.get().is_some_and(CancelToken::is_cancelled))
        || DEADLINE.get().is_some_and(|deadline| Instant::now() >= deadline)
}

/// Calls `work`, which is also cancelled at `deadline`. Other threads go on.
pub fn at<T>(deadline: Option<Instant>, work: impl FnOnce() -> T) -> T {
    let outer = DEADLINE.replace(deadline);
    let done = work();
    DEADLINE.set(outer);
    done
}

#[inline]
pub fn check() -> Result<()> {
    if requested() { Err(Error::interrupted()) } else { Ok(()) }
}

/// From now on Ctrl-C and SIGTERM cancel the work of this thread instead of ending the process.
pub fn on_interrupt() {
    let token = CancelToken::current();
    // An earlier command of this process may have been interrupted.
    token.0.store(false, Ordering::Relaxed);
    crate::os::signals::on_interrupt(move || token.cancel());
}

/// Gives the outputs of a cancelled run a moment, and no more.
#[derive(Default)]
pub struct InterruptDeadline {
    first_noticed: OnceLock<Instant>,
    passed: AtomicBool,
}

impl InterruptDeadline {
    const GRACE: Duration = Duration::from_millis(900);

    /// Whether to leave out what `lab report` can make later. The moment starts at the first call after cancelling.
    pub fn is_overdue(&self) -> bool {
        let overdue = requested() && self.first_noticed.get_or_init(Instant::now).elapsed() > Self::GRACE;
        self.passed.fetch_or(overdue, Ordering::Relaxed);
        overdue
    }

    pub fn was_overdue(&self) -> bool {
        self.passed.load(Ordering::Relaxed)
    }
}
