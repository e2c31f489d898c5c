//! Running a search on one thread under a meter, or on all threads until a deadline.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use super::estimate::Estimate;
use super::features::RecentBounds;
use super::geometry::Geometry;
use super::memory::Tables;
use super::position::Position;
use super::search::{Occupancy, Search};
use crate::CancelToken;
use crate::engine::{Budget, Meter};

/// Most positions take fewer nodes than this, which is not worth waking other threads for.
const NODES_ALONE: u64 = 2000;
/// Threads return to the root at intervals, to see what the others have proven. An interval is this
/// long, plus a share of the time so far, so that even a long endgame fits into one at last.
const FIRST_INTERVAL: Duration = Duration::from_millis(2);
const INTERVAL_DIVISOR: u32 = 128;

/// What a solver may spend. Every kind also ends when the work is cancelled.
pub enum Effort<'a> {
    /// The calling thread alone. At a node budget, the same calls always give the same results.
    Metered(&'a mut Meter),
    /// The same, but it does not begin a proof that is estimated at more than `max_nodes`.
    IfCheap { meter: &'a mut Meter, max_nodes: u64 },
    /// All threads of the current rayon pool. They pass the nodes they have made to `progress`.
    Parallel { deadline: Option<Instant>, progress: &'a (dyn Fn(u64) + Sync) },
}

impl Effort<'_> {
    /// Whether the player who chooses in `position` wins; `None` if the effort ends first.
    pub(super) fn prove<G: Geometry>(
        &mut self,
        geometry: &G,
        tables: &Tables<G::Word>,
        position: &Position<G::Word>,
    ) -> Option<bool> {
        let (deadline, progress) = match self {
            Self::Metered(meter) => return Search::new(geometry, tables, None, meter).prove(position),
            Self::IfCheap { meter, max_nodes } => {
                let log_nodes = || Estimate::of(geometry, &mut RecentBounds::default(), position).log_nodes;
                let is_cheap = tables.get(position).is_some_and(|known| known.proof.result().is_some())
                    || libm::expf(log_nodes()) <= *max_nodes as f32;
                return is_cheap.then(|| Search::new(geometry, tables, None, meter).prove(position))?;
            }
            Self::Parallel { deadline, progress } => (*deadline, *progress),
        };
        let (start, token) = (Instant::now(), CancelToken::current());
        let time_left = || {
            let left = deadline.map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now()));
            (!left.is_zero() && !token.is_cancelled()).then_some(left)
        };
        let result = OnceLock::new();
        let run = |occupancy, mut meter| {
            let mut search = Search::new(geometry, tables, occupancy, &mut meter);
            let found = search.prove(position);
            if found.is_some() || search.too_deep {
                result.get_or_init(|| found);
            }
            progress(meter.nodes());
        };
        time_left()?;
        run(None, Meter::new(Budget::Nodes(NODES_ALONE)));
        if result.get().is_none() {
            let (threads, occupancy) = (rayon::current_num_threads(), Occupancy::new());
            let work = || {
                while let Some(left) = time_left().filter(|_| result.get().is_none()) {
                    let interval = FIRST_INTERVAL + start.elapsed() / INTERVAL_DIVISOR;
                    run((threads > 1).then_some(&occupancy), Meter::wall(interval.min(left)));
                }
            };
            rayon::scope(|scope| (0..threads).for_each(|_| scope.spawn(|_| work())));
        }
        result.get().copied().flatten()
    }
}
