//! The lab that a command works with: `--threads`, and its events on the terminal.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::console;
use crate::numbers::{count, rough_time};
use crate::{CancelToken, Event, Lab, Progress, cancel};

const LOG_INTERVAL: Duration = Duration::from_secs(60);

#[derive(clap::Args, Default)]
pub struct Threads {
    /// How many games to play, or threads to run, at once [default: one for each core]
    #[arg(id = "threads", long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    count: Option<u16>,
}

impl Threads {
    /// From now on Ctrl-C cancels the lab's work, and no longer ends the process.
    pub fn interruptible_lab(&self) -> Lab {
        cancel::on_interrupt();
        self.lab()
    }

    pub fn lab(&self) -> Lab {
        let display = Mutex::new(None);
        let show = move |event| {
            let mut display = display.lock().expect("no holder panics");
            match event {
                Event::Progress(progress) => {
                    display.get_or_insert_with(|| ProgressDisplay::new(&progress)).show(progress)
                }
                Event::ProgressEnded => *display = None,
                Event::Note(note) => ProgressDisplay::around(&display, || console::note(note)),
                Event::Warning(warning) => ProgressDisplay::around(&display, || console::warn(warning)),
            }
        };
        Lab::new()
            .with_threads(self.count.map_or(0, usize::from))
            .with_cancel_token(CancelToken::current())
            .with_events(show)
    }
}

/// A bar on a terminal, which is gone when this is dropped, and a line a minute in a log.
struct ProgressDisplay {
    bar: ProgressBar,
    last_line: Instant,
    /// The latest that the task has told.
    time_left: Option<Duration>,
}

impl ProgressDisplay {
    fn new(Progress { total, unit, .. }: &Progress) -> Self {
        let template = match total {
            0 => format!("{{spinner}} {{human_pos}} {unit} in {{elapsed}} {{msg}}"),
            _ => format!("{{wide_bar}} {{human_pos}}/{{human_len}} {unit}, {{prefix}} left {{msg}}"),
        };
        let style = ProgressStyle::with_template(&template).expect("the template is valid");
        Self { bar: ProgressBar::new(0).with_style(style), last_line: Instant::now(), time_left: None }
    }

    fn around(display: &Option<Self>, print: impl FnOnce()) {
        match display {
            Some(display) => display.bar.suspend(print),
            None => print(),
        }
    }

    fn show(&mut self, Progress { done, total, unit, detail, time_left }: Progress) {
        let detail = if detail.is_empty() { detail } else { format!("({detail})") };
        if self.bar.length() != Some(total) {
            self.bar.set_length(total);
        }
        self.bar.set_position(done.max(self.bar.position()));
        self.time_left = time_left.or(self.time_left);
        let is_line_due = self.bar.is_hidden() && self.last_line.elapsed() >= LOG_INTERVAL;
        if is_line_due || !self.bar.is_hidden() {
            self.bar.set_prefix(rough_time(self.time_left.unwrap_or_else(|| self.bar.eta())));
        }
        if is_line_due {
            self.last_line = Instant::now();
            let line = match total {
                0 => format!("{} {unit} so far {detail}", count(done)),
                _ => format!("{done} of {total} {unit}, about {} left {detail}", self.bar.prefix()),
            };
            console::note(line.trim_end());
        }
        if self.bar.message() != detail {
            self.bar.set_message(detail);
        }
    }
}
