//! The processor: its name and its clocks.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation::FILETIME;
use windows_sys::Win32::System::Threading::{GetCurrentProcess, GetCurrentThread, GetProcessTimes};
use windows_sys::Win32::System::WindowsProgramming::QueryThreadCycleTime;

/// The processor's model, or its architecture where the system names none.
pub fn name() -> String {
    std::env::var("PROCESSOR_IDENTIFIER").unwrap_or_else(|_| std::env::consts::ARCH.into())
}

/// The CPU time this thread has used, which a busy machine does not inflate.
///
/// Windows adds to a thread's time only every 16 ms, which is longer than many budgets, so this counts cycles. Where
/// it cannot, as under Wine, it is the time on the wall.
pub fn thread_time() -> Duration {
    static BEGUN: LazyLock<Instant> = LazyLock::new(Instant::now);
    static CYCLES_PER_SECOND: LazyLock<f64> = LazyLock::new(|| {
        let measure = |_| {
            let (before, begun) = (cycles(), Instant::now());
            while begun.elapsed() < Duration::from_micros(300) {}
            let seconds = begun.elapsed().as_secs_f64();
            (cycles() - before) as f64 / seconds
        };
        // An interruption can only lower a reading.
        (0..5).map(measure).fold(0.0, f64::max)
    });
    if *CYCLES_PER_SECOND > 0.0 {
        Duration::from_secs_f64(cycles() as f64 / *CYCLES_PER_SECOND)
    } else {
        BEGUN.elapsed()
    }
}

fn cycles() -> u64 {
    let mut cycles = 0;
    // SAFETY: the call fills the one value that it is pointed to.
    unsafe { QueryThreadCycleTime(GetCurrentThread(), &raw mut cycles) };
    cycles
}

/// The CPU time of all the lab's threads, without that of the programs it has started.
pub fn process_time() -> Duration {
    let [mut created, mut ended, mut kernel, mut user] = [FILETIME::default(); 4];
    // SAFETY: the call fills the four values that it is pointed to.
    unsafe { GetProcessTimes(GetCurrentProcess(), &raw mut created, &raw mut ended, &raw mut kernel, &raw mut user) };
    [kernel, user].map(|time| ticks(u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime))).iter().sum()
}

pub(super) fn ticks(count: u64) -> Duration {
    Duration::from_nanos(100 * count)
}
