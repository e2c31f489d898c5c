//! The time and the memory that grading one submission may take, and the assignment's settings that give them.

use std::time::Duration;

use crate::engine::Budget;
use crate::outside::MEMORY_MB;
use crate::report::analysis::Analysis;
use crate::spec::{BotSpec, Experiment, MapsEntry};
use crate::{Error, Params, Result, Value};

const SHORTEST_LIMIT: Duration = Duration::from_secs(20);
/// Gradescope's timeouts are multiples of the usual one.
const USUAL_LIMIT: Duration = Duration::from_secs(10 * 60);
const LONGEST_LIMIT: Duration = Duration::from_secs(40 * 60);
const USUAL_MEMORY_MB: u64 = 768;
/// The shares of the time limit after which play stops, and after which the lab is killed.
const PLAYING: f64 = 0.8;
const RUNNING: f64 = 0.93;
/// For the lab itself, with its built-in bots.
const LAB_MB: u64 = 128;
/// The first of these kinds that the game has plays in the student's place: games with it last about as long.
const STAND_INS: [&str; 2] = ["voronoi", "alphabeta"];
/// On each entry of the maps, unless an opponent plays against a clock, and so may be slow.
const REHEARSED_PAIRS: u64 = 8;
/// The student's games may last longer than the rehearsed ones.
const MARGIN: f64 = 1.2;

pub struct Needs {
    /// For one pair of games on every map against every opponent, if the student uses all of the time for each move.
    time: Duration,
    memory_mb: u64,
}

/// A few games of the `packed` rubric, with a built-in bot in the place of the student.
pub fn rehearsal(packed: &Experiment) -> Result<Experiment> {
    let kinds = &packed.problem.catalog.bots;
    let kind = STAND_INS.iter().find_map(|name| kinds.iter().find(|kind| kind.name == *name)).unwrap_or(&kinds[0]);
    let (kind, params) = (kind.name.to_owned(), Params::default().checked(&kind.params)?);
    let name = packed.players[0].clone();
    let stand_in = BotSpec { name, kind, params, budget: Budget::DEFAULT, outside: false, submitted: false };
    let mut rehearsal = Experiment { expectations: Vec::new(), ..packed.clone() };
    rehearsal.class.unusable.clear();
    rehearsal.points[0].bots.insert(stand_in.name.clone(), stand_in.into());
    // This system may have no sandbox.
    rehearsal.change_bots(|bot| drop(bot.params.remove("sandbox")));
    let is_timed = rehearsal.points[0].bots.values().any(|bot| bot.outside || matches!(bot.budget, Budget::Time(_)));
    for MapsEntry { maps, trials, .. } in &mut rehearsal.maps {
        maps.keep_first();
        *trials = if is_timed { 1 } else { REHEARSED_PAIRS };
    }
    Ok(rehearsal)
}

impl Needs {
    /// `opponents_bytes` is the memory that the outside opponents hold once they have started.
    pub fn of(packed: &Experiment, rehearsed: &Analysis, opponents_bytes: u64) -> Self {
        let (plan, student) = (&*rehearsed.plan, &packed.points[0].bots[&packed.players[0]]);
        let allowance = student.time_limit(packed.move_timeout).unwrap_or(packed.move_timeout);
        let mut seconds = 0.0;
        for condition in plan.conditions() {
            let opponent = plan.matchups[condition.matchup].opponent.expect("only games are packed");
            let measured = rehearsed.timings.get(&(0, opponent)).map(|timing| timing.mean());
            let both = allowance + measured.or(plan.time_limit(0, opponent)).unwrap_or_default();
            for (entry, tally) in packed.maps.iter().zip(rehearsed.maps(condition)) {
                // In a pair, each side makes as many moves as one game has plies.
                let moves = tally.details.plies as f64 / tally.details.games as f64;
                seconds += MARGIN * moves * both.as_secs_f64() * entry.maps.count() as f64;
            }
        }
        let own = student.params.get("memory_mb").and_then(Value::as_int).map_or(MEMORY_MB, i64::unsigned_abs);
        let time = Duration::try_from_secs_f64(seconds / PLAYING).unwrap_or(Duration::MAX);
        Self { time, memory_mb: own + (opponents_bytes >> 20) + LAB_MB }
    }

    /// The shortest of Gradescope's timeouts that is long enough, or else its longest.
    fn time_limit(&self) -> Duration {
        USUAL_LIMIT * self.time.min(LONGEST_LIMIT).div_duration_f64(USUAL_LIMIT).ceil().max(1.0) as u32
    }

    pub fn check(time_limit: Option<Duration>) -> Result<()> {
        if time_limit.is_some_and(|limit| limit < SHORTEST_LIMIT) {
            return Err(Error::bad_input("the time limit leaves no time to grade").remedy("give at least 20s"));
        }
        Ok(())
    }

    /// `run_autograder`. Unless the timeout is `given`, it runs past the usual one only while a map has had no game.
    pub fn script(&self, given: Option<Duration>) -> String {
        let seconds = |limit: Duration, share: f64| limit.mul_f64(share).as_secs().to_string();
        let limit = given.unwrap_or(self.time_limit());
        include_str!("run_autograder")
            .replace("@ENOUGH@", &seconds(given.unwrap_or(USUAL_LIMIT), PLAYING))
            .replace("@PLAYING@", &seconds(limit, PLAYING))
            .replace("@RUNNING@", &seconds(limit, RUNNING))
    }

    /// What the staff have to do on Gradescope.
    pub fn warnings(&self, given: Option<Duration>) -> Vec<String> {
        let (limit, mut warnings) = (given.unwrap_or(self.time_limit()), Vec::new());
        let [needed, timeout] = [self.time, limit].map(|time| time.as_secs().div_ceil(60));
        let need = format!("a bot that uses all its time needs about {needed} minutes for a pair of games on each map");
        if limit > USUAL_LIMIT {
            warnings.push(format!("set the assignment's timeout to {timeout} minutes: {need}"));
        }
        if self.time > limit {
            warnings.push(format!(
                "{need}, so its grade would be incomplete: raise --time-limit, up to 40m; shorten move_timeout or the \
                 lists of maps and opponents; or finish such grades with `lab grade`"
            ));
        }
        if self.memory_mb > USUAL_MEMORY_MB {
            warnings.push(format!(
                "give the assignment a container of at least {} MB: the bots may use more than the usual {USUAL_MEMORY_MB}",
                self.memory_mb
            ));
        }
        warnings
    }
}
