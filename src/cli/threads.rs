//! The lab that a command works with: `--threads`, and its events on the terminal.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use super::console;
use crate::numbers::count;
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
}

impl ProgressDisplay {
    fn new(Progress { total, unit, .. }: &Progress) -> Self {
        let template = match total {
            0 => format!("{{spinner}} {{human_pos}} {unit} in {{elapsed}} {{msg}}"),
            _ => format!("{{wide_bar}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left {{msg}}"),
        };
        let style = ProgressStyle::with_template(&template).expect("the template is valid");
        Self { bar: ProgressBar::new(0).with_style(style), last_line: Instant::now() }
    }

    fn around(display: &Option<Self>, print: impl FnOnce()) {
        match display {
            Some(display) => display.bar.suspend(print),
            None => print(),
        }
    }

    fn show(&mut self, Progress { done, total, unit, detail }: Progress) {
        let detail = if detail.is_empty() { detail } else { format!("({detail})") };
        if self.bar.length() != Some(total) {
            self.bar.set_length(total);
        }
        self.bar.set_position(done.max(self.bar.position()));
        if self.bar.is_hidden() && self.last_line.elapsed() >= LOG_INTERVAL {
            self.last_line = Instant::now();
            let left =
                HumanDuration(self.bar.elapsed().mul_f64(total.saturating_sub(done) as f64 / done.max(1) as f64));
            let line = match total {
                0 => format!("{} {unit} so far {detail}", count(done)),
                _ => format!("{done} of {total} {unit}, about {left} left {detail}"),
            };
            console::note(line.trim_end());
        }
        if self.bar.message() != detail {
            self.bar.set_message(detail);
        }
    }
}
