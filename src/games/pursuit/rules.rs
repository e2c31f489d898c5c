//! The rules, in exact time.
//!
//! A *tick* is 1 / (missile speed × runner speed) of a step, so that everyone reaches every node on
//! a whole tick. Meetings inside an edge fall between ticks, on whole *subticks*.

use std::fmt;
use std::sync::Arc;

use super::graph::{Graph, Link, Node};
use crate::engine::{GameResult, Player};

pub const MISSILE: Player = Player::One;
pub const RUNNER: Player = Player::Two;
pub const ROLES: [&str; 2] = ["missile", "runner"];

/// With these limits and that on lengths, a time in ticks fits 32 bits.
pub const MAX_SPEED: u32 = 100;
pub const MAX_FUEL: u32 = 10_000;

pub type Ticks = u32;
pub type Subticks = i64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    pub speeds: [u32; 2],
    /// In steps.
    pub fuel: u32,
}

/// In order of precedence within one instant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum EndReason {
    Timeout,
    Escaped,
    Caught,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ending {
    pub time: Subticks,
    pub reason: EndReason,
}

/// A journey along one edge. Whoever has yet to leave the start has `from` equal to `to`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Leg {
    pub from: Node,
    pub to: Node,
    pub departure: Ticks,
    pub arrival: Ticks,
}

/// A moment at which someone chooses an edge, or the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chase {
    pub legs: [Leg; 2],
    pub ending: Option<Ending>,
}

/// All that stays the same during a chase.
#[derive(Clone, Debug)]
pub struct Rules {
    pub graph: Arc<Graph>,
    pub refuge: Node,
    pub settings: Settings,
}

impl Chase {
    /// When the next choice is made.
    #[inline]
    pub fn now(&self) -> Ticks {
        self.legs[MISSILE].arrival.min(self.legs[RUNNER].arrival)
    }

    #[inline]
    pub fn to_move(self) -> Player {
        if self.legs[MISSILE].arrival <= self.legs[RUNNER].arrival { MISSILE } else { RUNNER }
    }

    #[inline]
    pub fn result(&self) -> Option<GameResult> {
        self.ending.map(|ending| GameResult::Win(if ending.reason == EndReason::Caught { MISSILE } else { RUNNER }))
    }

    /// Equal for two unfinished chases under the same rules only if their futures are. The way someone came
    /// to the node they stand on plays no part.
    #[inline]
    pub fn key(&self) -> u128 {
        self.legs.iter().fold(0, |key, leg| {
            let from = if leg.arrival == self.now() { leg.to } else { leg.from };
            key << 64 | u128::from(leg.arrival) << 32 | u128::from(from) << 16 | u128::from(leg.to)
        })
    }
}

impl Rules {
    /// The missile and the runner on `starts`, at time 0.
    pub fn start(&self, starts: [Node; 2]) -> Chase {
        self.chase(starts.map(|node| Leg { from: node, to: node, departure: 0, arrival: 0 }))
    }

    /// The edges that the player to move can take.
    #[inline]
    pub fn links(&self, chase: &Chase) -> &[Link] {
        self.graph.links(chase.legs[chase.to_move()].to)
    }

    /// Sends the player to move along `link`, and lets time run to the next choice.
    #[inline]
    pub fn after(&self, chase: &Chase, link: Link) -> Chase {
        let (mover, mut legs) = (chase.to_move(), chase.legs);
        let Leg { to: from, arrival: departure, .. } = legs[mover];
        legs[mover] = Leg { from, to: link.to, departure, arrival: departure + link.length * self.pace(mover) };
        self.chase(legs)
    }

    /// The ticks that `player` takes for one unit of length.
    #[inline]
    pub fn pace(&self, player: Player) -> Ticks {
        self.settings.speeds[player.other()]
    }

    #[inline]
    pub fn ticks_per_step(&self) -> Ticks {
        self.pace(MISSILE) * self.pace(RUNNER)
    }

    /// The subticks in `ticks`.
    #[inline]
    pub fn subticks(&self, ticks: impl Into<i64>) -> Subticks {
        let [missile, runner] = self.settings.speeds;
        ticks.into() * i64::from((missile + runner) * missile.abs_diff(runner).max(1))
    }

    /// When the fuel runs out.
    #[inline]
    pub fn deadline(&self) -> Subticks {
        self.subticks(self.settings.fuel * self.ticks_per_step())
    }

    /// The time of the ending, else of the next choice.
    pub fn time(&self, chase: &Chase) -> Subticks {
        chase.ending.map_or_else(|| self.subticks(chase.now()), |ending| ending.time)
    }

    /// `time` in steps, as a whole number or a fraction in lowest terms.
    pub fn steps(&self, time: Subticks) -> String {
        let step = self.subticks(self.ticks_per_step());
        let (mut divisor, mut rest) = (step, time);
        while rest != 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        if step == divisor { (time / step).to_string() } else { format!("{}/{}", time / divisor, step / divisor) }
    }

    /// The same, rounded for people to read.
    pub fn decimal_steps(&self, time: Subticks) -> String {
        crate::numbers::brief(time as f64 / self.subticks(self.ticks_per_step()) as f64, 4)
    }

    /// The tick on which `player`, on a shortest path from the end of its leg, would reach `node`.
    #[inline]
    pub fn earliest(&self, chase: &Chase, player: Player, node: Node) -> i64 {
        let leg = chase.legs[player];
        i64::from(leg.arrival) + i64::from(self.graph.distance(node, leg.to)) * i64::from(self.pace(player))
    }

    #[inline]
    fn chase(&self, legs: [Leg; 2]) -> Chase {
        let chase = Chase { legs, ending: None };
        let events = [
            (Some(self.deadline()), EndReason::Timeout),
            ((legs[RUNNER].to == self.refuge).then(|| self.subticks(legs[RUNNER].arrival)), EndReason::Escaped),
            (self.meeting(legs), EndReason::Caught),
        ];
        let first = events.into_iter().filter_map(|(time, reason)| Some(Ending { time: time?, reason })).min();
        Chase { legs, ending: first.filter(|ending| ending.time <= self.subticks(chase.now())) }
    }

    /// When the two would meet if they stayed on the lines of these legs.
    #[inline]
    fn meeting(&self, [missile, runner]: [Leg; 2]) -> Option<Subticks> {
        let [missile_speed, runner_speed] = self.settings.speeds.map(i64::from);
        let missile_term = missile_speed * i64::from(missile.arrival);
        if missile.to == runner.to && missile.arrival == runner.arrival {
            Some(self.subticks(runner.arrival))
        } else if (missile.from, missile.to) == (runner.to, runner.from) {
            // Head-on: the missile has as far to go as the runner has come.
            let terms = missile_term + runner_speed * i64::from(runner.departure);
            Some(self.subticks(terms) / (missile_speed + runner_speed))
        } else if (missile.from, missile.to) == (runner.from, runner.to)
            && (missile.departure < runner.departure) != (missile.arrival < runner.arrival)
        {
            // The one that left later arrives sooner: they meet when both have as far to go.
            let terms = missile_term - runner_speed * i64::from(runner.arrival);
            Some(self.subticks(terms) / (missile_speed - runner_speed))
        } else {
            None
        }
    }
}

impl fmt::Display for EndReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Timeout => "TIMEOUT",
            Self::Escaped => "ESCAPED",
            Self::Caught => "CAUGHT",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Plays `moves` on `0 --3-- 1 --2-- 2 --4-- 3`, whose refuge is 3.
    fn ending(starts: [Node; 2], speeds: [u32; 2], fuel: u32, moves: &[Node]) -> String {
        let graph = Arc::new(Graph::new(&[(0, 1, 3), (1, 2, 2), (2, 3, 4)]));
        let rules = Rules { graph, refuge: 3, settings: Settings { speeds, fuel } };
        let end = moves.iter().fold(rules.start(starts), |chase, &to| {
            assert_eq!(chase.ending, None);
            rules.after(&chase, *rules.links(&chase).iter().find(|link| link.to == to).unwrap())
        });
        let Ending { reason, time } = end.ending.unwrap();
        format!("{reason} {}", rules.steps(time))
    }

    #[test]
    fn any_meeting_is_a_catch() {
        assert_eq!(ending([1, 2], [2, 1], 20, &[2, 1]), "CAUGHT 2/3", "head-on");
        assert_eq!(ending([0, 1], [3, 1], 20, &[1, 2, 2]), "CAUGHT 3/2", "overtaking");
        assert_eq!(ending([1, 0], [1, 4], 20, &[2, 1, 2]), "CAUGHT 1", "overtaken");
        assert_eq!(ending([0, 2], [3, 2], 20, &[1, 1]), "CAUGHT 1", "at a node");
        assert_eq!(ending([1, 1], [2, 1], 20, &[]), "CAUGHT 0", "at the start");
    }

    #[test]
    fn within_one_instant_timeout_comes_before_escape_and_escape_before_a_catch() {
        assert_eq!(ending([1, 2], [3, 2], 3, &[2, 3, 3]), "ESCAPED 2");
        assert_eq!(ending([1, 2], [3, 2], 2, &[2, 3, 3]), "TIMEOUT 2");
        assert_eq!(ending([0, 2], [3, 2], 1, &[1, 1]), "TIMEOUT 1");
    }

    #[test]
    fn a_follower_at_the_same_speed_never_closes_in() {
        assert_eq!(ending([1, 2], [1, 1], 20, &[2, 3, 3]), "ESCAPED 4");
    }
}
