//! Whole runs, timed from outside: start-up, games, journal and every output file.

use std::process::{Command, Stdio};

use super::{Speed, median, once};
use crate::os::program;
use crate::{Error, Result, files};

const REPEATS: usize = 5;

struct Run {
    name: &'static str,
    spec: &'static str,
    games: u64,
    points: u64,
}

const TA1_WALL: Run =
    Run { name: "ta1-wall", spec: "players = ['ta1']\nopponents = ['wall']", games: 200_000, points: 1 };
const WALL_RANDOM: Run =
    Run { name: "wall-random", spec: "players = ['wall']\nopponents = ['random']", games: 1_000_000, points: 1 };
const UNEVEN_SWEEP: Run = Run {
    name: "uneven-sweep",
    spec: "players = ['alphabeta']\nopponents = ['wall']\nconfirm = false\nsweep.budget.nodes = [200, 20000]",
    games: 400,
    points: 2,
};

impl Run {
    fn speed(&self, threads: usize) -> Result<f64> {
        let fail = |cause| Error::failed(format!("cannot time {}: {cause}", self.name));
        let folder = tempfile::tempdir().map_err(fail)?;
        let spec = format!("maps = ['empty_room']\ngames = {}\n{}", self.games, self.spec);
        files::write_new(&folder.path().join("bench.toml"), spec)?;
        let mut lab = Command::new(program::path().map_err(fail)?);
        lab.args(["run", "bench.toml", "--threads", &threads.to_string()]).current_dir(&folder).stdin(Stdio::null());
        once(|| match lab.output().map_err(fail)? {
            ran if ran.status.success() => Ok(self.games * self.points),
            ran => Err(Error::failed(format!("{} failed: {}", self.name, String::from_utf8_lossy(&ran.stderr)))),
        })
    }

    /// The median speed with each number of `threads`, taken in turns.
    fn speeds<const N: usize>(&self, threads: [usize; N]) -> Result<[f64; N]> {
        let mut speeds = threads.map(|_| Vec::new());
        for index in (0..N).cycle().take(N * REPEATS) {
            speeds[index].push(self.speed(threads[index])?);
        }
        Ok(speeds.map(median))
    }
}

pub fn games() -> Result<Vec<Speed>> {
    let speed = |run: &Run| Ok(Speed::new(format!("run/{}", run.name), "game", run.speeds([1])?[0]));
    [TA1_WALL, WALL_RANDOM].iter().map(speed).collect()
}

pub fn threads() -> Result<Vec<Speed>> {
    let mut speeds = Vec::new();
    for run in [TA1_WALL, UNEVEN_SWEEP] {
        let [one, two] = run.speeds([1, 2])?;
        let one = Speed::new(format!("threads/{}/1", run.name), "game", one);
        let two = Speed::new(format!("threads/{}/2", run.name), "game", two).against(&one);
        speeds.extend([one, two]);
    }
    // Cores that share their execution units, or their memory, fall short of twice on any work.
    let one = Speed::new("threads/separate-runs/1", "game", TA1_WALL.speeds([1])?[0]);
    let both = std::thread::scope(|scope| {
        let other = scope.spawn(|| TA1_WALL.speeds([1]));
        Ok::<_, Error>(TA1_WALL.speeds([1])?[0] + other.join().expect("timing does not panic")?[0])
    })?;
    let two = Speed::new("threads/separate-runs/2", "game", both).against(&one);
    speeds.extend([one, two]);
    Ok(speeds)
}
