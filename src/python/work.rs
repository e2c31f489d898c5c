//! Long work on a lab while Python goes on. The calling thread alone talks to Python: it hands on
//! the lab's events, and runs the signal handlers that raise `KeyboardInterrupt`.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use pyo3::prelude::*;

use crate::text::for_terminal;
use crate::{CancelToken, Error, Event, Lab, Result};

const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// That of a main thread, on which the command line does the same work.
const STACK_SIZE: usize = 8 << 20;

/// Runs `work` without the GIL. An exception from a signal handler or from `listener` cancels it, and is
/// raised once it has stopped. `listener` is a `Listener` of `_progress.py`.
pub fn with_lab<T: Send>(
    py: Python<'_>,
    threads: usize,
    listener: Option<&Bound<'_, PyAny>>,
    work: impl FnOnce(&Lab) -> Result<T> + Send,
) -> PyResult<T> {
    let (token, queue) = (CancelToken::default(), Arc::new(Mutex::new(Vec::new())));
    let sink = Arc::clone(&queue);
    let lab = Lab::new().with_threads(threads).with_cancel_token(token.clone()).with_events(move |event| {
        let mut queue = sink.lock().expect("no holder panics");
        if matches!((queue.last(), &event), (Some(Event::Progress(_)), Event::Progress(_))) {
            queue.pop();
        }
        queue.push(event);
    });
    std::thread::scope(|scope| {
        let (working, ended) = mpsc::channel::<()>();
        let ended = Mutex::new(ended);
        let worker = std::thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, move || {
            let _working = working;
            work(&lab)
        });
        let worker = worker.map_err(|cause| Error::failed(format!("cannot start a thread: {cause}")))?;
        let (mut raised, mut goes_on) = (None, true);
        while goes_on {
            let waited = py.detach(|| ended.lock().expect("no holder panics").recv_timeout(POLL_INTERVAL));
            goes_on = waited == Err(RecvTimeoutError::Timeout);
            let events = std::mem::take(&mut *queue.lock().expect("no holder panics"));
            let tell_all = |listener| events.into_iter().try_for_each(|event| tell(listener, event));
            if let Err(exception) = py.check_signals().and_then(|()| listener.map_or(Ok(()), tell_all)) {
                token.cancel();
                raised.get_or_insert(exception);
            }
        }
        let done = worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        raised.map_or_else(|| Ok(done?), Err)
    })
}

fn tell(listener: &Bound<'_, PyAny>, event: Event) -> PyResult<()> {
    let told = match event {
        Event::Note(note) => listener.call_method1("note", (for_terminal(&note),)),
        Event::Warning(warning) => listener.call_method1("warning", (for_terminal(&warning),)),
        Event::Progress(news) => listener.call_method1("progress", (news.done, news.total, news.unit, news.detail)),
        Event::ProgressEnded => listener.call_method0("progress_ended"),
    };
    told.map(drop)
}
