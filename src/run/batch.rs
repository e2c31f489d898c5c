//! The one way in which games are shared among a lab's threads, whether they are those of a run, a map set, a
//! training, a review or an environment. Each thread takes the next piece of work when it is free, and after an
//! error or Ctrl-C none takes another.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;

use crate::{Result, Sort, cancel};

/// What `work` makes of each of `items`, in their order. It may play a batch of its own.
pub fn play<I, T: Send>(
    items: impl IntoIterator<Item = I, IntoIter: Send>,
    work: impl Fn(I) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let (items, done) = (Mutex::new(items.into_iter().enumerate()), Mutex::new(Vec::new()));
    on_every_thread(&|_| {
        let Some((index, item)) = items.lock().expect("no holder panics").next() else { return Ok(false) };
        let value = work(item)?;
        done.lock().expect("no holder panics").push((index, value));
        Ok(true)
    })?;
    let mut done = done.into_inner().expect("no holder panics");
    done.order_by_key(|(index, _)| *index);
    Ok(done.into_iter().map(|(_, value)| value).collect())
}

/// Calls `step` on each thread until it returns false. No two calls that overlap get the same number.
pub(super) fn on_every_thread(step: &(dyn Fn(usize) -> Result<bool> + Sync)) -> Result<()> {
    let has_failed = AtomicBool::new(false);
    (0..rayon::current_num_threads()).into_par_iter().with_max_len(1).try_for_each(|thread| {
        let fail = |_: &_| has_failed.store(true, Ordering::Relaxed);
        while !has_failed.load(Ordering::Relaxed) && step(thread).inspect_err(fail)? {
            cancel::check()?;
        }
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Error;

    #[test]
    fn results_keep_their_order_also_in_nested_batches() {
        let sums = play(0..50, |end| Ok(play(0..end, Ok)?.into_iter().sum::<u32>())).unwrap();
        assert_eq!(sums, (0..50).map(|end| (0..end).sum()).collect::<Vec<u32>>());
    }

    #[test]
    fn an_error_ends_even_an_endless_batch() {
        let ended = play(0u64.., |number| if number == 100 { Err(Error::failed("broken")) } else { Ok(()) });
        assert_eq!(ended.unwrap_err().message, "broken");
    }
}
