//! The exact solver: alpha-beta that remembers the bounds it has proven. It keeps its own stack,
//! since a long chase is deeper than a thread's.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use super::course::{Chase, Course, Ending, MISSILE, RUNNER, Ticks, Verdict};
use super::graph::{Link, Node};
use crate::problem::budget::Meter;

/// The most states that are kept at once: about 200 MB.
pub const MAX_STATES: usize = 3_000_000;

/// An ending's worth to the runner: the grains of fuel that are left, negated for a catch.
type Worth = i64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    TooManyStates,
    OutOfBudget,
}

#[derive(Clone, Copy)]
struct Bounds {
    low: Worth,
    high: Worth,
}

/// A chase whose children are being searched.
struct Frame {
    chase: Chase,
    known: Bounds,
    /// Only values strictly inside matter to the frames below.
    window: Bounds,
    best: Option<Worth>,
    /// Its untried children are those of [`Solver::untried`] from this index on.
    first_child: usize,
}

/// What it remembers holds for one course.
pub struct Solver {
    memo: HashMap<u128, Bounds, BuildHasherDefault<KeyHasher>>,
    frames: Vec<Frame>,
    untried: Vec<Chase>,
    state_limit: usize,
}

/// Hashes a key in one go, which is several times quicker than the standard hasher.
#[derive(Default)]
struct KeyHasher(u64);

impl Hasher for KeyHasher {
    fn write(&mut self, key: &[u8]) {
        self.0 = xxhash_rust::xxh3::xxh3_64(key);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

impl Default for Solver {
    fn default() -> Self {
        Self { memo: HashMap::default(), frames: Vec::new(), untried: Vec::new(), state_limit: MAX_STATES }
    }
}

impl Solver {
    /// The best edge of an unfinished chase, to the lowest node among equals, and how perfect play ends.
    pub fn best(&mut self, course: &Course, chase: &Chase, meter: &mut Meter) -> Result<(Link, Ending), Stop> {
        // With a wide window, search would follow bad lines until the fuel ends. So it first asks for
        // a catch, or an escape, within a horizon that grows.
        let mut horizon = course.grains(course.ticks_per_step());
        loop {
            let fuel_left = course.deadline() - course.time(chase) - horizon;
            let windows = if fuel_left > 0 {
                &[Bounds { high: -fuel_left, ..Bounds::ALL }, Bounds { low: fuel_left, ..Bounds::ALL }][..]
            } else {
                &[Bounds::ALL]
            };
            for &window in windows {
                if let Some((link, worth)) = self.best_within(course, chase, window, meter)? {
                    return Ok((link, ending_of(course, worth)));
                }
            }
            horizon += 1 + horizon / 4;
        }
    }

    /// The best edge and its worth, if that is inside `window`.
    fn best_within(
        &mut self,
        course: &Course,
        chase: &Chase,
        mut window: Bounds,
        meter: &mut Meter,
    ) -> Result<Option<(Link, Worth)>, Stop> {
        let mut best = None;
        for &link in course.links(chase) {
            let worth = self.search(course, course.after(chase, link), window, meter)?;
            if window.low < worth && worth < window.high {
                best = Some((link, worth));
            }
            window = window.narrowed(chase, worth);
            if window.low >= window.high {
                return Ok(None);
            }
        }
        Ok(best)
    }

    /// The worth of `root` if it is inside `window`, else a bound on the side where it is.
    fn search(&mut self, course: &Course, root: Chase, window: Bounds, meter: &mut Meter) -> Result<Worth, Stop> {
        self.frames.clear();
        self.untried.clear();
        let mut next = (root, window);
        loop {
            if !meter.spend() {
                return Err(Stop::OutOfBudget);
            }
            if self.memo.len() + self.frames.len() + self.untried.len() > self.state_limit {
                return Err(Stop::TooManyStates);
            }
            let mut settled = self.enter(course, next.0, next.1);
            while let Some(worth) = settled {
                if self.frames.is_empty() {
                    return Ok(worth);
                }
                settled = self.back_up(worth);
            }
            let frame = self.frames.last().expect("an unsettled chase has a frame");
            let window = frame.best.map_or(frame.window, |best| frame.window.narrowed(&frame.chase, best));
            next = (self.untried.pop().expect("a frame has an untried child"), window);
        }
    }

    /// Settles `chase` from what is known, or else opens a frame for it.
    fn enter(&mut self, course: &Course, chase: Chase, window: Bounds) -> Option<Worth> {
        if let Some(ending) = chase.ending {
            return Some(worth_of(course, ending));
        }
        let known = self.memo.get(&chase.key()).copied().unwrap_or_else(|| estimate(course, &chase));
        if known.low >= window.high || known.low == known.high {
            return Some(known.low);
        }
        if known.high <= window.low {
            return Some(known.high);
        }
        let window = Bounds { low: window.low.max(known.low), high: window.high.min(known.high) };
        let first_child = self.untried.len();
        self.untried.extend(course.links(&chase).iter().map(|&link| course.after(&chase, link)));
        self.untried[first_child..].sort_by_key(|child| promise(course, &chase, child));
        self.frames.push(Frame { chase, known, window, best: None, first_child });
        None
    }

    /// Hands a child's worth to the top frame, and returns the frame's own if that settles it.
    fn back_up(&mut self, worth: Worth) -> Option<Worth> {
        let frame = self.frames.last_mut()?;
        let better = if frame.chase.to_move() == RUNNER { Worth::max } else { Worth::min };
        let best = *frame.best.insert(better(frame.best.unwrap_or(worth), worth));
        let open = frame.window.narrowed(&frame.chase, best);
        if open.low < open.high && self.untried.len() > frame.first_child {
            return None;
        }
        let Frame { chase, known, window, first_child, .. } = self.frames.pop()?;
        self.untried.truncate(first_child);
        let low = if best > window.low { best } else { known.low };
        let high = if best < window.high { best } else { known.high };
        self.memo.insert(chase.key(), Bounds { low, high });
        Some(best)
    }
}

impl Bounds {
    const ALL: Self = Self { low: Worth::MIN, high: Worth::MAX };

    /// The window once the player to move in `chase` can count on `worth`.
    fn narrowed(self, chase: &Chase, worth: Worth) -> Self {
        match chase.to_move() {
            RUNNER => Self { low: self.low.max(worth), ..self },
            MISSILE => Self { high: self.high.min(worth), ..self },
        }
    }
}

fn worth_of(course: &Course, ending: Ending) -> Worth {
    let left = course.deadline() - ending.time;
    if ending.verdict == Verdict::Caught { -left } else { left }
}

fn ending_of(course: &Course, worth: Worth) -> Ending {
    let verdict = match worth {
        ..0 => Verdict::Caught,
        0 => Verdict::Timeout,
        1.. => Verdict::Escaped,
    };
    Ending { time: course.deadline() - worth.abs(), verdict }
}

/// Bounds from distances alone. The runner does no better than to head straight for the refuge, and
/// no worse than to head for a node that the missile cannot reach first, since a missile that could
/// meet it on the way could also be there by then.
fn estimate(course: &Course, chase: &Chase) -> Bounds {
    /// How many of the nodes nearest to the runner are tried.
    const HAVENS: usize = 128;
    let runner = chase.legs[RUNNER];
    let (origin, since) = missile_origin(course, chase);
    let (from_runner, from_missile) = (course.graph.reach(runner.to), course.graph.reach(origin));
    // The argument needs a missile that is no slower than the runner, so a slow one is sped up.
    let runner_pace = i64::from(course.pace(RUNNER));
    let missile_pace = runner_pace.min(course.pace(MISSILE).into());
    let arrivals = |node: Node| {
        let [runner_way, missile_way] =
            [from_runner, from_missile].map(|from| i64::from(from.distances[usize::from(node)]));
        (i64::from(runner.arrival) + runner_way * runner_pace, i64::from(since) + missile_way * missile_pace)
    };
    let (at_refuge, missile_at_refuge) = arrivals(course.refuge);
    let escape = course.grains(at_refuge).min(course.deadline());
    let high = course.deadline() - escape;
    if high > 0 && at_refuge < missile_at_refuge {
        return Bounds { low: high, high };
    }
    // From a haven the runner may have to turn back, which closes the gap at both speeds.
    let havens = from_runner.nodes.iter().take(HAVENS).map(|&node| arrivals(node));
    let meetings =
        havens.map(|(first, second)| if first < second { first * missile_pace + second * runner_pace } else { 0 });
    let catch = course.grains(meetings.max().unwrap_or(0) / (missile_pace + runner_pace)).max(course.time(chase));
    Bounds { low: (catch - course.deadline()).min(0), high }
}

/// A node and a tick from which the missile's threat spreads: the end of its leg, or else the start,
/// if the runner could get onto that edge in time to meet it there.
fn missile_origin(course: &Course, chase: &Chase) -> (Node, Ticks) {
    let missile = chase.legs[MISSILE];
    let in_reach = |end| end == chase.legs[RUNNER].to || course.earliest(chase, RUNNER, end) < missile.arrival.into();
    if missile.arrival > chase.now() && (in_reach(missile.from) || in_reach(missile.to)) {
        (missile.from, missile.departure)
    } else {
        (missile.to, missile.arrival)
    }
}

/// Higher for the children of `chase` that are likelier to be best.
fn promise(course: &Course, chase: &Chase, child: &Chase) -> i64 {
    let interception = course.earliest(child, MISSILE, child.legs[RUNNER].to);
    let escape = course.earliest(child, RUNNER, course.refuge);
    match chase.to_move() {
        MISSILE => -interception,
        RUNNER if course.grains(escape) < course.deadline() => -escape,
        RUNNER => interception + Worth::MIN / 2,
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::base::random::Rng;
    use crate::games::pursuit::course::Settings;
    use crate::games::pursuit::graph::Graph;
    use crate::problem::budget::Budget;

    /// Plain minimax, ranking endings as the rules word it.
    fn twin(course: &Course, chase: &Chase) -> (Link, Ending) {
        let rank = |ending: &Ending| match ending.verdict {
            Verdict::Escaped => (2, -ending.time),
            Verdict::Timeout => (1, 0),
            Verdict::Caught => (0, ending.time),
        };
        let options = course.links(chase).iter().map(|&link| {
            let child = course.after(chase, link);
            (link, child.ending.unwrap_or_else(|| twin(course, &child).1))
        });
        match chase.to_move() {
            RUNNER => options.rev().max_by_key(|(_, ending)| rank(ending)).unwrap(),
            MISSILE => options.min_by_key(|(_, ending)| rank(ending)).unwrap(),
        }
    }

    fn random_chase(rng: &mut Rng) -> (Course, Chase) {
        let pairs = (0..8).flat_map(|a| (0..a).map(move |b| (a, b)));
        let mut edges = Vec::new();
        for (a, b) in pairs {
            if (a, b) == (1, 0) || rng.chance(0.3) {
                edges.push((a, b, rng.between(2, 5) as u32));
            }
        }
        let graph = Arc::new(Graph::new(&edges));
        let [missile, runner, refuge] = [(); 3].map(|()| rng.below(graph.nodes().len()) as Node);
        let settings = Settings { speeds: [(); 2].map(|()| rng.between(1, 3) as u32), fuel: rng.between(1, 5) as u32 };
        let course = Course { graph, refuge, settings };
        let chase = course.start([missile, runner]);
        (course, chase)
    }

    #[test]
    fn moves_and_endings_equal_an_unmemoised_twins_also_after_mistakes() {
        let mut rng = Rng::seeded(8);
        let mut verdicts = [0; 3];
        for _ in 0..1500 {
            let (course, mut chase) = random_chase(&mut rng);
            let mut solver = Solver::default();
            while chase.ending.is_none() {
                let best = solver.best(&course, &chase, &mut Meter::new(Budget::UNLIMITED)).unwrap();
                assert_eq!(best, twin(&course, &chase), "{chase:?} on {course:?}");
                verdicts[best.1.verdict as usize] += 1;
                chase = course.after(&chase, *rng.pick(course.links(&chase)).unwrap());
            }
        }
        assert!(verdicts.iter().all(|&count| count > 200), "{verdicts:?}");
    }

    /// A ring of six, and a refuge that nobody can reach.
    fn endless_chase() -> (Course, Chase) {
        let edges: Vec<_> = (0..6).map(|node| (node, (node + 1) % 6, 1)).chain([(6, 7, 1)]).collect();
        let settings = Settings { speeds: [1, 1], fuel: 10_000 };
        let course = Course { graph: Arc::new(Graph::new(&edges)), refuge: 7, settings };
        let chase = course.start([0, 3]);
        (course, chase)
    }

    #[test]
    fn a_chase_of_twenty_thousand_plies_needs_no_deep_stack() {
        let (course, chase) = endless_chase();
        let (_, ending) = Solver::default().best(&course, &chase, &mut Meter::new(Budget::UNLIMITED)).unwrap();
        assert_eq!(ending.verdict, Verdict::Timeout);
    }

    #[test]
    fn it_stops_at_the_state_limit_and_at_the_end_of_its_budget() {
        let (course, chase) = endless_chase();
        let mut solver = Solver { state_limit: 1000, ..Solver::default() };
        assert_eq!(solver.best(&course, &chase, &mut Meter::new(Budget::UNLIMITED)), Err(Stop::TooManyStates));
        assert_eq!(solver.best(&course, &chase, &mut Meter::new(Budget::Nodes(50))), Err(Stop::OutOfBudget));
    }
}
