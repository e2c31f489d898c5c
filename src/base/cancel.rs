//! Cancelling work. Each thread that works for a lab holds that lab's token, and whatever can take
//! long polls it through [`requested`] or [`check`].

use std::cell::OnceCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::error::{Error, Result};

thread_local! {
    static OF_THIS_THREAD: OnceCell<CancelToken> = const { OnceCell::new() };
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
}

pub fn check() -> Result<()> {
    if requested() { Err(Error::interrupted()) } else { Ok(()) }
}

/// From now on Ctrl-C and SIGTERM cancel the work of this thread instead of ending the process.
pub fn on_interrupt() {
    let token = CancelToken::current();
    crate::os::signals::on_interrupt(move || token.cancel());
}
