//! What a process and its descendants are doing, as `/proc` tells it.

use std::fs;
use std::path::Path;
use std::time::Duration;

use super::Activity;

impl Activity {
    pub(in crate::os) fn add_process(&mut self, id: u32) {
        let folder = Path::new("/proc").join(id.to_string());
        let stat = read(&folder, "stat");
        let number = |index| fields(&stat).nth(index).and_then(|field| field.parse().ok()).unwrap_or(0);
        // These count hundredths of a second: user and system time, then the same of ended children.
        let [own, children] = [11, 13].map(|first| Duration::from_millis(10 * (number(first) + number(first + 1))));
        self.cpu += cpu_clock(id).unwrap_or(own) + children;
        self.resident += number(21) * rustix::param::page_size() as u64;
        self.processes.push(id);
        for thread in fs::read_dir(folder.join("task")).into_iter().flatten().flatten() {
            self.add_thread(&thread.path());
            for child in read(&thread.path(), "children").split_whitespace().flat_map(str::parse) {
                self.add_process(child);
            }
        }
    }

    /// Adds its state and its waits, but not its CPU time.
    pub(in crate::os) fn add_thread(&mut self, folder: &Path) {
        let stat = read(folder, "stat");
        let state = fields(&stat).next();
        self.runnable |= state == Some("R");
        self.stalled |= matches!(state, Some("T" | "D"));
        let queued = read(folder, "schedstat").split_whitespace().nth(1).and_then(|field| field.parse().ok());
        self.queued += Duration::from_nanos(queued.unwrap_or(0));
    }
}

fn read(folder: &Path, name: &str) -> String {
    String::from_utf8_lossy(&fs::read(folder.join(name)).unwrap_or_default()).into_owned()
}

/// Those after the program's name, which may itself hold spaces and brackets.
fn fields(stat: &str) -> impl Iterator<Item = &str> {
    stat.rsplit(')').next().unwrap_or_default().split_whitespace()
}

pub fn cpu_clock(process: u32) -> Option<Duration> {
    let (mut clock, mut time) = (0, libc::timespec { tv_sec: 0, tv_nsec: 0 });
    // SAFETY: each call fills the one value that it is pointed to.
    let known = unsafe {
        libc::clock_getcpuclockid(process as libc::pid_t, &raw mut clock) == 0
            && libc::clock_gettime(clock, &raw mut time) == 0
    };
    known.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}
