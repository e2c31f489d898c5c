//! A bot that watches the wall clock gets less done while it waits for a processor. The host of a Python bot leaves
//! those waits out of the bot's clock. Any other bot shows its plight only by how long it takes.

use std::time::Duration;

use crate::{Error, numbers};

/// A bot is starved if the machine held it up for more than this share of its time.
const MOST_HELD_UP: f64 = 0.25;
/// A bot goes by the wall if so many of its answers, and this share of its time, end in the last half of its allowance.
const FEWEST_ANSWERS: u32 = 3;
const SHARE_OF_TIME: f64 = 2.0 / 3.0;
/// On a crowded machine, such a bot sees the time late, and the lab its answer.
const LATENCY: Duration = Duration::from_millis(50);
/// A quicker bot cannot be told from the cost of asking it.
const SHORTEST_ANSWER: Duration = Duration::from_millis(10);

#[derive(Clone, Copy, Default)]
struct Answers {
    count: u32,
    /// On the wall.
    elapsed: Duration,
    /// Without the waits for the machine.
    own: Duration,
}

/// Some answers of one bot.
#[derive(Clone, Copy, Default)]
pub struct Thinking {
    all: Answers,
    by_the_wall: Answers,
}

impl Answers {
    fn held_up(self) -> Option<String> {
        let share = 1.0 - self.own.div_duration_f64(self.elapsed);
        (share > MOST_HELD_UP).then(|| format!("{}%", numbers::fixed(100.0 * share, 0)))
    }
}

impl Thinking {
    pub fn add(&mut self, elapsed: Duration, own: Duration, allowance: Duration) {
        let is_by_the_wall = (allowance / 2..allowance + LATENCY).contains(&elapsed);
        for answers in [&mut self.all].into_iter().chain(is_by_the_wall.then_some(&mut self.by_the_wall)) {
            *answers = Answers { count: answers.count + 1, elapsed: answers.elapsed + elapsed, own: answers.own + own };
        }
    }

    /// For the answers of one trial, if they cannot stand as those of `bot`.
    pub fn error(&self, bot: &str) -> Option<Error> {
        let Self { all, by_the_wall } = *self;
        let watches = by_the_wall.count >= FEWEST_ANSWERS.min(all.count)
            && by_the_wall.elapsed > all.elapsed.mul_f64(SHARE_OF_TIME);
        let share = by_the_wall.held_up().filter(|_| watches)?;
        let cause =
            format!("the machine is too busy: {bot} goes by the clock, and had no processor for {share} of its time");
        Some(Error::failed(cause).remedy(
            "end other work, or lower --threads; the games so far are kept. If it keeps to its CPU time, set clock = \"cpu\"",
        ))
    }

    /// For those of a whole run, in which it may have kept to a shorter time of its own.
    pub fn warning(&self, bot: &str) -> Option<String> {
        let share = self.all.held_up().filter(|_| self.all.elapsed > SHORTEST_ANSWER * self.all.count.max(100))?;
        Some(format!(
            "the machine was busy, and {bot} had no processor for {share} of its thinking time. If it watches the \
             clock, it played below its strength: play again on a quiet machine, with --fresh"
        ))
    }
}
