//! What one answer takes. A look at all of a bot's processes costs as much as a quick answer does, so helpers are
//! counted from the first look that its deadline takes anyway.

use std::time::Duration;

use crate::engine::MoveTime;
use crate::os::process::Child;

#[derive(Default)]
pub struct Stopwatch {
    /// Each reading is of the start.
    wall: Duration,
    own_cpu: Duration,
    /// With that of the helpers.
    all_cpu: Option<Duration>,
}

impl Stopwatch {
    /// `wall` is the time that the bot has been waited for so far.
    pub fn start(child: &Child, wall: Duration) -> Self {
        Self { wall, own_cpu: child.own_cpu(), all_cpu: None }
    }

    /// A look has found that the bot and its helpers have used `all_cpu`.
    pub fn note_look(&mut self, child: &Child, all_cpu: Duration) {
        self.all_cpu.get_or_insert_with(|| all_cpu.saturating_sub(child.own_cpu().saturating_sub(self.own_cpu)));
    }

    pub fn read(&self, child: &Child, wall: Duration) -> MoveTime {
        let own = child.own_cpu().saturating_sub(self.own_cpu);
        let cpu = self.all_cpu.map_or(own, |before| child.activity().cpu.saturating_sub(before).max(own));
        MoveTime { wall: wall.saturating_sub(self.wall), cpu }
    }
}
