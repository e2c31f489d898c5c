//! The exact solver: alpha-beta that remembers the bounds it has proven. It keeps its own stack,
//! since a long chase is deeper than a thread's.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use super::graph::{Link, Node};
use super::rules::{Chase, EndReason, Ending, MISSILE, RUNNER, Rules, Ticks};
use crate::engine::Meter;
use crate::{Error, Result, cancel};

/// The most states that are kept at once: about 200 MB.
const MAX_STATES: usize = 3_000_000;

/// An ending's payoff to the runner: the subticks of fuel that are left, negated for a catch.
type Payoff = i64;

#[derive(Clone, Copy)]
struct Bounds {
    low: Payoff,
    high: Payoff,
}

/// A chase whose children are being searched.
struct StackFrame {
    chase: Chase,
    known: Bounds,
    /// Only values strictly inside matter to the frames below.
    window: Bounds,
    best: Option<Payoff>,
    /// Its untried children are those of [`Solver::untried`] from this index on.
    first_child: usize,
}

/// What it remembers holds for one set of rules.
pub struct Solver {
    memo: HashMap<u128, Bounds, BuildHasherDefault<KeyHasher>>,
    frames: Vec<StackFrame>,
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
    pub fn best(&mut self, rules: &Rules, chase: &Chase, meter: &mut Meter) -> Result<(Link, Ending)> {
        // With a wide window, search would follow bad lines until the fuel ends. So it first asks for
        // a catch, or an escape, within a horizon that grows.
        let mut horizon = rules.subticks(rules.ticks_per_step());
        loop {
            let fuel_left = rules.deadline() - rules.time(chase) - horizon;
            let windows = if fuel_left > 0 {
                &[Bounds { high: -fuel_left, ..Bounds::ALL }, Bounds { low: fuel_left, ..Bounds::ALL }][..]
            } else {
                &[Bounds::ALL]
            };
            for &window in windows {
                if let Some((link, payoff)) = self.best_within(rules, chase, window, meter)? {
                    return Ok((link, ending_of(rules, payoff)));
                }
            }
            horizon += 1 + horizon / 4;
        }
    }

    /// The best edge and its payoff, if that is inside `window`.
    fn best_within(
        &mut self,
        rules: &Rules,
        chase: &Chase,
        mut window: Bounds,
        meter: &mut Meter,
    ) -> Result<Option<(Link, Payoff)>> {
        let mut best = None;
        for &link in rules.links(chase) {
            let payoff = self.search(rules, rules.after(chase, link), window, meter)?;
            if window.low < payoff && payoff < window.high {
                best = Some((link, payoff));
            }
            window = window.narrowed(chase, payoff);
            if window.low >= window.high {
                return Ok(None);
            }
        }
        Ok(best)
    }

    /// The payoff of `root` if it is inside `window`, else a bound on the side where it is.
    fn search(&mut self, rules: &Rules, root: Chase, window: Bounds, meter: &mut Meter) -> Result<Payoff> {
        self.frames.clear();
        self.untried.clear();
        let mut next = (root, window);
        loop {
            if !meter.spend() {
                cancel::check()?;
                return Err(Error::failed("the world was not solved in time").remedy("raise --time, or leave it out"));
            }
            if self.memo.len() + self.frames.len() + self.untried.len() > self.state_limit {
                let message = format!("solving this world takes more than the limit of {MAX_STATES} states");
                return Err(Error::bad_input(message).remedy("use less fuel, lower speeds or fewer nodes"));
            }
            let mut settled = self.enter(rules, next.0, next.1);
            while let Some(payoff) = settled {
                if self.frames.is_empty() {
                    return Ok(payoff);
                }
                settled = self.back_up(payoff);
            }
            let frame = self.frames.last().expect("an unsettled chase has a frame");
            let window = frame.best.map_or(frame.window, |best| frame.window.narrowed(&frame.chase, best));
            next = (self.untried.pop().expect("a frame has an untried child"), window);
        }
    }

    /// Settles `chase` from what is known, or else opens a frame for it.
    fn enter(&mut self, rules: &Rules, chase: Chase, window: Bounds) -> Option<Payoff> {
        if let Some(ending) = chase.ending {
            return Some(payoff_of(rules, ending));
        }
        let known = self.memo.get(&chase.key()).copied().unwrap_or_else(|| estimate(rules, &chase));
        if known.low >= window.high || known.low == known.high {
            return Some(known.low);
        }
        if known.high <= window.low {
            return Some(known.high);
        }
        let window = Bounds { low: window.low.max(known.low), high: window.high.min(known.high) };
        let first_child = self.untried.len();
        self.untried.extend(rules.links(&chase).iter().map(|&link| rules.after(&chase, link)));
        self.untried[first_child..].sort_by_key(|child| priority(rules, &chase, child));
        self.frames.push(StackFrame { chase, known, window, best: None, first_child });
        None
    }

    /// Hands a child's payoff to the top frame, and returns the frame's own if that settles it.
    fn back_up(&mut self, payoff: Payoff) -> Option<Payoff> {
        let frame = self.frames.last_mut()?;
        let better = if frame.chase.to_move() == RUNNER { Payoff::max } else { Payoff::min };
        let best = *frame.best.insert(better(frame.best.unwrap_or(payoff), payoff));
        let open = frame.window.narrowed(&frame.chase, best);
        if open.low < open.high && self.untried.len() > frame.first_child {
            return None;
        }
        let StackFrame { chase, known, window, first_child, .. } = self.frames.pop()?;
        self.untried.truncate(first_child);
        let low = if best > window.low { best } else { known.low };
        let high = if best < window.high { best } else { known.high };
        self.memo.insert(chase.key(), Bounds { low, high });
        Some(best)
    }
}

impl Bounds {
    const ALL: Self = Self { low: Payoff::MIN, high: Payoff::MAX };

    /// The window once the player to move in `chase` can count on `payoff`.
    fn narrowed(self, chase: &Chase, payoff: Payoff) -> Self {
        match chase.to_move() {
            RUNNER => Self { low: self.low.max(payoff), ..self },
            MISSILE => Self { high: self.high.min(payoff), ..self },
        }
    }
}

fn payoff_of(rules: &Rules, ending: Ending) -> Payoff {
    let left = rules.deadline() - ending.time;
    if ending.reason == EndReason::Caught { -left } else { left }
}

fn ending_of(rules: &Rules, payoff: Payoff) -> Ending {
    let reason = match payoff {
        ..0 => EndReason::Caught,
        0 => EndReason::Timeout,
        1.. => EndReason::Escaped,
    };
    Ending { time: rules.deadline() - payoff.abs(), reason }
}

/// Bounds from distances alone. The runner does no better than to head straight for the refuge, and
/// no worse than to head for a node that the missile cannot reach first, since a missile that could
/// meet it on the way could also be there by then.
fn estimate(rules: &Rules, chase: &Chase) -> Bounds {
    /// How many of the nodes nearest to the runner are tried.
    const SAFE_NODES: usize = 128;
    let runner = chase.legs[RUNNER];
    let (origin, since) = missile_origin(rules, chase);
    let (from_runner, from_missile) = (rules.graph.reach(runner.to), rules.graph.reach(origin));
    // The argument needs a missile that is no slower than the runner, so a slow one is sped up.
    let runner_pace = i64::from(rules.pace(RUNNER));
    let missile_pace = runner_pace.min(rules.pace(MISSILE).into());
    let arrivals = |node: Node| {
        let [runner_way, missile_way] =
            [from_runner, from_missile].map(|from| i64::from(from.distances[usize::from(node)]));
        (i64::from(runner.arrival) + runner_way * runner_pace, i64::from(since) + missile_way * missile_pace)
    };
    let (at_refuge, missile_at_refuge) = arrivals(rules.refuge);
    let escape = rules.subticks(at_refuge).min(rules.deadline());
    let high = rules.deadline() - escape;
    if high > 0 && at_refuge < missile_at_refuge {
        return Bounds { low: high, high };
    }
    // From a safe node the runner may have to turn back, which closes the gap at both speeds.
    let nearby = from_runner.nodes.iter().take(SAFE_NODES).map(|&node| arrivals(node));
    let meetings =
        nearby.map(|(first, second)| if first < second { first * missile_pace + second * runner_pace } else { 0 });
    let catch = rules.subticks(meetings.max().unwrap_or(0) / (missile_pace + runner_pace)).max(rules.time(chase));
    Bounds { low: (catch - rules.deadline()).min(0), high }
}

/// A node and a tick from which the missile's threat spreads: the end of its leg, or else the start,
/// if the runner could get onto that edge in time to meet it there.
fn missile_origin(rules: &Rules, chase: &Chase) -> (Node, Ticks) {
    let missile = chase.legs[MISSILE];
    let in_reach = |end| end == chase.legs[RUNNER].to || rules.earliest(chase, RUNNER, end) < missile.arrival.into();
    if missile.arrival > chase.now() && (in_reach(missile.from) || in_reach(missile.to)) {
        (missile.from, missile.departure)
    } else {
        (missile.to, missile.arrival)
    }
}

/// Higher for the children of `chase` that are likelier to be best.
fn priority(rules: &Rules, chase: &Chase, child: &Chase) -> i64 {
    let interception = rules.earliest(child, MISSILE, child.legs[RUNNER].to);
    let escape = rules.earliest(child, RUNNER, rules.refuge);
    match chase.to_move() {
        MISSILE => -interception,
        RUNNER if rules.subticks(escape) < rules.deadline() => -escape,
        RUNNER => interception + Payoff::MIN / 2,
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::Rng;
    use crate::engine::Budget;
    use crate::games::pursuit::graph::Graph;
    use crate::games::pursuit::rules::Settings;

    /// Plain minimax, ranking endings as the rules word it.
    fn twin(rules: &Rules, chase: &Chase) -> (Link, Ending) {
        let rank = |ending: &Ending| match ending.reason {
            EndReason::Escaped => (2, -ending.time),
            EndReason::Timeout => (1, 0),
            EndReason::Caught => (0, ending.time),
        };
        let options = rules.links(chase).iter().map(|&link| {
            let child = rules.after(chase, link);
            (link, child.ending.unwrap_or_else(|| twin(rules, &child).1))
        });
        match chase.to_move() {
            RUNNER => options.rev().max_by_key(|(_, ending)| rank(ending)).unwrap(),
            MISSILE => options.min_by_key(|(_, ending)| rank(ending)).unwrap(),
        }
    }

    fn random_chase(rng: &mut Rng) -> (Rules, Chase) {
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
        let rules = Rules { graph, refuge, settings };
        let chase = rules.start([missile, runner]);
        (rules, chase)
    }

    #[test]
    fn moves_and_endings_equal_an_unmemoised_twins_also_after_mistakes() {
        let mut rng = Rng::seeded(8);
        let mut reasons = [0; 3];
        for _ in 0..1500 {
            let (rules, mut chase) = random_chase(&mut rng);
            let mut solver = Solver::default();
            while chase.ending.is_none() {
                let best = solver.best(&rules, &chase, &mut Meter::new(Budget::UNLIMITED)).unwrap();
                assert_eq!(best, twin(&rules, &chase), "{chase:?} on {rules:?}");
                reasons[best.1.reason as usize] += 1;
                chase = rules.after(&chase, *rng.pick(rules.links(&chase)).unwrap());
            }
        }
        assert!(reasons.iter().all(|&count| count > 200), "{reasons:?}");
    }

    /// A ring of six, and a refuge that nobody can reach.
    fn endless_chase() -> (Rules, Chase) {
        let edges: Vec<_> = (0..6).map(|node| (node, (node + 1) % 6, 1)).chain([(6, 7, 1)]).collect();
        let settings = Settings { speeds: [1, 1], fuel: 10_000 };
        let rules = Rules { graph: Arc::new(Graph::new(&edges)), refuge: 7, settings };
        let chase = rules.start([0, 3]);
        (rules, chase)
    }

    #[test]
    fn a_chase_of_twenty_thousand_plies_needs_no_deep_stack() {
        let (rules, chase) = endless_chase();
        let (_, ending) = Solver::default().best(&rules, &chase, &mut Meter::new(Budget::UNLIMITED)).unwrap();
        assert_eq!(ending.reason, EndReason::Timeout);
    }

    #[test]
    fn it_stops_at_the_state_limit_and_at_the_end_of_its_budget() {
        let (rules, chase) = endless_chase();
        let mut solver = Solver { state_limit: 1000, ..Solver::default() };
        let mut refusal = |budget| solver.best(&rules, &chase, &mut Meter::new(budget)).unwrap_err().message;
        assert!(refusal(Budget::UNLIMITED).contains("more than the limit"));
        assert!(refusal(Budget::Nodes(50)).contains("not solved in time"));
    }
}
