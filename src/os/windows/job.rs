//! A job object: a program and all its descendants. The system kills them when the lab lets go of it, so also when the
//! lab is killed.

use std::io;
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::process::Child;
use std::ptr::{null, null_mut};

use windows_sys::Win32::Foundation::HANDLE;
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOB_OBJECT_LIMIT_PROCESS_MEMORY, JOBOBJECT_BASIC_ACCOUNTING_INFORMATION,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JOBOBJECTINFOCLASS, JobObjectBasicAccountingInformation,
    JobObjectExtendedLimitInformation, QueryInformationJobObject, SetInformationJobObject, TerminateJobObject,
};

use crate::os::activity::Activity;
use crate::os::cpu::ticks;

#[link(name = "ntdll")]
unsafe extern "system" {
    /// The standard library keeps the handle of the first thread, which `ResumeThread` would need, to itself.
    fn NtResumeProcess(process: HANDLE) -> i32;
}

pub struct Job(OwnedHandle);

impl Job {
    pub fn new(memory_mb: Option<u64>) -> io::Result<Self> {
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        // A crashing bot would otherwise open a window, and wait for a click.
        limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
            | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
            | memory_mb.map_or(0, |_| JOB_OBJECT_LIMIT_PROCESS_MEMORY);
        limits.ProcessMemoryLimit = (memory_mb.unwrap_or(0) << 20) as usize;
        // SAFETY: a handle that is not null is new, and `limits` is given with its own class and size.
        unsafe {
            let job = owned(CreateJobObjectW(null(), null()))?;
            let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
            checked(SetInformationJobObject(job.as_raw_handle(), class, (&raw const limits).cast(), size))?;
            Ok(Self(job))
        }
    }

    /// Takes in `child`, which was started suspended so that nothing of it escapes, and lets it run.
    pub fn adopt(&self, child: &Child) -> io::Result<()> {
        // SAFETY: both handles are open for as long as they are borrowed.
        unsafe {
            checked(AssignProcessToJobObject(self.0.as_raw_handle(), child.as_raw_handle()))?;
            match NtResumeProcess(child.as_raw_handle()) {
                0.. => Ok(()),
                status => Err(io::Error::other(format!("it could not be resumed (status {status:#x})"))),
            }
        }
    }

    /// A job does not tell whether its threads wait for a processor.
    pub fn activity(&self) -> Activity {
        let times: JOBOBJECT_BASIC_ACCOUNTING_INFORMATION = self.query(JobObjectBasicAccountingInformation);
        let memory: JOBOBJECT_EXTENDED_LIMIT_INFORMATION = self.query(JobObjectExtendedLimitInformation);
        let cpu = ticks((times.TotalUserTime + times.TotalKernelTime) as u64);
        Activity { cpu, resident: memory.PeakJobMemoryUsed as u64, ..Activity::default() }
    }

    fn query<T: Default>(&self, class: JOBOBJECTINFOCLASS) -> T {
        let (mut answer, size) = (T::default(), size_of::<T>() as u32);
        // SAFETY: the call writes at most `size` bytes, and both types above hold only numbers.
        unsafe { QueryInformationJobObject(self.0.as_raw_handle(), class, (&raw mut answer).cast(), size, null_mut()) };
        answer
    }

    pub fn kill(&self) {
        // SAFETY: the handle is open for as long as it is borrowed.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), 1) };
    }
}

fn checked(succeeded: i32) -> io::Result<()> {
    if succeeded != 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

/// # Safety
/// `handle` has just been returned by a call that gives a new handle or null.
pub unsafe fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    // SAFETY: as the caller promises.
    unsafe { HandleOrNull::from_raw_handle(handle) }.try_into().map_err(|_| io::Error::last_os_error())
}
