//! The price of a run, told within seconds, with what would lower it.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::Lab;
use crate::outside::{PYTHON, time_scale};
use crate::spec::{Experiment, Purpose};
use crate::{Event, Progress, numbers};

/// Before this, the bots have hardly started.
const FIRST_ESTIMATE: Duration = Duration::from_millis(2500);
const WORTH_TELLING: Duration = Duration::from_secs(10);
const WORTH_SHORTENING: Duration = Duration::from_secs(3600);
/// The price is told again if it turns out so many times as high.
const RISE: u32 = 2;

impl Lab {
    /// This lab, which also says how long `experiment` will take.
    pub(super) fn telling_price(&self, experiment: &Experiment) -> Self {
        let (events, advice, started) = (self.events.clone(), advice(experiment), Instant::now());
        let (about, told) = (if experiment.stop.is_some() { "up to" } else { "about" }, Mutex::new(Duration::ZERO));
        self.clone().with_events(move |event| {
            if let Event::Progress(Progress { done, total, unit, time_left: Some(left), .. }) = event {
                let (elapsed, mut told) = (started.elapsed(), told.lock().expect("no holder panics"));
                if elapsed >= FIRST_ESTIMATE && left >= WORTH_TELLING.max(told.saturating_mul(RISE)) {
                    let (games, time) = (numbers::count(total.saturating_sub(done)), numbers::rough_time(left));
                    let advice = if left >= WORTH_SHORTENING { &*advice } else { "" };
                    events(Event::Note(format!("{games} {unit} are left, and will take {about} {time}{advice}")));
                    *told = left.saturating_add(elapsed);
                }
            }
            events(event);
        })
    }
}

fn advice(experiment: &Experiment) -> String {
    let is_run = experiment.class.purpose == Purpose::Run;
    let (may_stop, has_sweep) = (is_run && experiment.stop.is_none(), experiment.points.len() > 1);
    let mut bots = experiment.points[0].bots.values();
    let may_scale = is_run && bots.any(|bot| bot.kind == PYTHON && time_scale(&bot.params) == 1.0);
    let ways = [
        (may_scale, "--set time_scale=50, if your bot watches the clock: its second then takes 20 ms"),
        (may_stop && !experiment.expectations.is_empty(), "--set stop.decided=true, to stop once the claims are clear"),
        (may_stop && has_sweep, "--set stop.race=true, to drop the settings that cannot be the best"),
        (experiment.tune.is_some(), "a lower --set tune.games"),
        (experiment.tune.is_none(), "--time-limit 10m, for what fits into that time"),
        (true, "a lower --set games, which you can raise later without losing any"),
    ];
    let ways = ways.iter().filter(|(applies, _)| *applies).map(|(_, way)| format!("\n  {way}"));
    format!(". Ctrl-C keeps the games so far. To be done sooner, try:{}", ways.collect::<String>())
}
