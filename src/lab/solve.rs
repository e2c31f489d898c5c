//! Solving a Tron position on the lab's threads.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use super::Lab;
use crate::games::lightcycle::AnyGridState;
use crate::games::lightcycle::tron::solver::{Effort, Goal, Solution, Solver};
use crate::{Event, Result};

impl Lab {
    /// It is called inside [`Self::install`], so that many positions share one pool. Only a long search shows progress.
    pub(crate) fn solve(
        &self,
        solver: &mut Solver,
        state: &AnyGridState,
        goal: Goal,
        time: Option<Duration>,
    ) -> Result<Solution> {
        let (start, nodes) = (Instant::now(), AtomicU64::new(0));
        let progress = |more| {
            let nodes = nodes.fetch_add(more, Ordering::Relaxed) + more;
            if start.elapsed().as_secs() > 0 {
                (self.events)(Event::progress(nodes, 0, "nodes", "solving"));
            }
        };
        let deadline = time.map(|time| start + time);
        let solution = solver.solve(state, goal, &mut Effort::Parallel { deadline, progress: &progress });
        (self.events)(Event::ProgressEnded);
        solution
    }
}
