//! What a process and its descendants are doing, as libproc tells it.

use std::ptr::null_mut;
use std::sync::LazyLock;
use std::time::Duration;

use super::Activity;

const MOST_CHILDREN: usize = 1024;

impl Activity {
    pub(in crate::os) fn add_process(&mut self, id: u32) {
        let mut children = [0 as libc::pid_t; MOST_CHILDREN];
        // SAFETY: all zeroes is a valid value of each type, and each call fills the one value that it is given, with its size.
        let (task, usage, count) = unsafe {
            let (mut task, mut usage): (libc::proc_taskallinfo, libc::rusage_info_v2) = std::mem::zeroed();
            libc::proc_pidinfo(
                id as i32,
                libc::PROC_PIDTASKALLINFO,
                0,
                (&raw mut task).cast(),
                size_of_val(&task) as i32,
            );
            libc::proc_pid_rusage(id as i32, libc::RUSAGE_INFO_V2, (&raw mut usage).cast());
            (
                task,
                usage,
                libc::proc_listchildpids(id as i32, children.as_mut_ptr().cast(), size_of_val(&children) as i32),
            )
        };
        self.cpu +=
            ticks(usage.ri_user_time + usage.ri_system_time + usage.ri_child_user_time + usage.ri_child_system_time);
        self.runnable |= task.ptinfo.pti_numrunning > 0;
        self.stalled |= task.pbsd.pbi_status == libc::SSTOP;
        self.resident += usage.ri_phys_footprint;
        self.processes.push(id);
        for &child in children.iter().take(count.max(0) as usize).filter(|&&child| child > 0) {
            self.add_process(child as u32);
        }
    }
}

/// They are nanoseconds on Intel processors, and longer on Apple's. The kernel is asked for their rate, since under
/// Rosetta `mach_timebase_info` gives Intel's, while libproc still counts Apple's.
fn ticks(count: u64) -> Duration {
    static PER_SECOND: LazyLock<u64> = LazyLock::new(|| {
        let (mut rate, mut size) = (0u64, size_of::<u64>());
        // SAFETY: the name ends in NUL, and the call writes at most `size` bytes, to `rate`.
        unsafe { libc::sysctlbyname(c"hw.tbfrequency".as_ptr(), (&raw mut rate).cast(), &raw mut size, null_mut(), 0) };
        if rate == 0 { 1_000_000_000 } else { rate }
    });
    Duration::from_secs_f64(count as f64 / *PER_SECOND as f64)
}
