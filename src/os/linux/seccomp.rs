//! Tracing by seccomp. A filter pauses each system call that names a file until a thread of the lab has noted
//! it. The filter refuses nothing, so it is no sandbox. Under it, set-user-id programs gain no rights.

use std::ffi::OsStr;
use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, OnceLock, mpsc};
use std::{fs, thread};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::{Access, Observer};
use crate::os;

/// How to tell a call's access.
#[derive(Clone, Copy)]
enum Mode {
    Always(Access),
    /// By the flags in the argument after the path.
    Flags,
    /// By the flags that this argument points to.
    FlagsBehindPointer,
}

const PROBE: Mode = Mode::Always(Access::Probe);
const READ: Mode = Mode::Always(Access::Read);
const WRITE: Mode = Mode::Always(Access::Write);

/// Each call's number, whether a folder's descriptor comes before each path, and how many paths it has.
const CALLS: &[(libc::c_long, bool, usize, Mode)] = &[
    (libc::SYS_openat, true, 1, Mode::Flags),
    (libc::SYS_openat2, true, 1, Mode::FlagsBehindPointer),
    (libc::SYS_execve, false, 1, READ),
    (libc::SYS_execveat, true, 1, READ),
    (libc::SYS_newfstatat, true, 1, PROBE),
    (libc::SYS_statx, true, 1, PROBE),
    (libc::SYS_faccessat, true, 1, PROBE),
    (libc::SYS_faccessat2, true, 1, PROBE),
    (libc::SYS_mkdirat, true, 1, WRITE),
    (libc::SYS_unlinkat, true, 1, WRITE),
    (RENAMEAT, true, 2, WRITE),
    (libc::SYS_renameat2, true, 2, WRITE),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_open, false, 1, Mode::Flags),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_creat, false, 1, WRITE),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_stat, false, 1, PROBE),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_access, false, 1, PROBE),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_mkdir, false, 1, WRITE),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_unlink, false, 1, WRITE),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_rename, false, 2, WRITE),
];

/// The kernel's name for x86-64 or for AArch64, whose calls alone have the numbers above.
const ARCHITECTURE: u32 = if cfg!(target_arch = "x86_64") { 0xc000_003e } else { 0xc000_00b7 };
const RENAMEAT: libc::c_long = if cfg!(target_arch = "x86_64") { 264 } else { 38 };
/// `SECCOMP_IOCTL_NOTIF_SET_FLAGS`, and the flag by which a program and its tracer take turns on one processor.
const SET_FLAGS: u32 = 0x4008_2104;
const WAKE_ON_SAME_CPU: libc::c_ulong = 1;
const PAGE: usize = 4096;

/// Whether it works here. Kernels before 5.5, and some containers, do not allow it.
pub fn works() -> bool {
    static WORKS: LazyLock<bool> = LazyLock::new(|| {
        let seen = Arc::new(AtomicBool::new(false));
        let flag = seen.clone();
        let observer = Arc::new(move |_: &Path, _| flag.store(true, Ordering::Relaxed));
        let started = spawn(Command::new("/bin/sh").args(["-c", ":"]), observer);
        let ran = started.and_then(|(child, _tracer)| child?.wait());
        ran.is_ok_and(|status| status.success()) && seen.load(Ordering::Relaxed)
    });
    *WORKS
}

/// Keeps the thread that notes a program's calls alive.
pub struct Tracer(Arc<OnceLock<PathBuf>>);

impl Tracer {
    /// The thread's folder in `/proc`. The program waits for it, so its delays are the program's.
    pub fn thread(&self) -> Option<&Path> {
        self.0.get().map(PathBuf::as_path)
    }
}

pub fn spawn_if_observed(
    command: &mut Command,
    observer: Option<Observer>,
) -> io::Result<(io::Result<Child>, Option<Tracer>)> {
    let Some(observer) = observer else { return Ok((os::spawn::spawn(command), None)) };
    spawn(command, observer).map(|(child, tracer)| (child, Some(tracer)))
}

/// The outer error is the lab's own, and the inner one is that of starting `command`.
fn spawn(command: &mut Command, observer: Observer) -> io::Result<(io::Result<Child>, Tracer)> {
    let (tracer, (sender, receiver)) = (Tracer(Arc::default()), mpsc::channel());
    let handle = tracer.0.clone();
    thread::Builder::new().spawn(move || {
        handle.get_or_init(|| Path::new("/proc").join(fs::read_link("/proc/thread-self").unwrap_or_default()));
        let Ok(listener): Result<OwnedFd, _> = receiver.recv() else { return };
        // SAFETY: the request takes a number. Before Linux 6.6 it fails, and calls only take longer.
        unsafe { libc::ioctl(listener.as_raw_fd(), SET_FLAGS as _, WAKE_ON_SAME_CPU) };
        while Arc::strong_count(&handle) > 1 && answer_next(&listener, &observer) {}
    })?;
    // A filter stays with its thread and that thread's children, so it gets a thread of its own.
    let filtered = move || {
        sender.send(install_filter()?).map_err(io::Error::other)?;
        io::Result::Ok(os::spawn::spawn(command))
    };
    let child = thread::scope(|scope| {
        thread::Builder::new().spawn_scoped(scope, filtered)?.join().expect("starting a program does not panic")
    })?;
    Ok((child, tracer))
}

fn install_filter() -> io::Result<OwnedFd> {
    let step = |code: u32, k, jt, jf| libc::sock_filter { code: code as u16, jt, jf, k };
    let (load, equals) = (libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, libc::BPF_JMP | libc::BPF_JEQ | libc::BPF_K);
    let count = CALLS.len() as u8;
    let mut steps = vec![step(load, 4, 0, 0), step(equals, ARCHITECTURE, 0, count + 5), step(load, 0, 0, 0)];
    // The C library's `fstat` is this call with this flag as its fourth argument, and names no file.
    let (fstat, no_path) = (libc::SYS_newfstatat as u32, libc::AT_EMPTY_PATH as u32);
    steps.extend([
        step(equals, fstat, 0, 3),
        step(load, 40, 0, 0),
        step(equals, no_path, count + 1, 0),
        step(load, 0, 0, 0),
    ]);
    steps.extend(CALLS.iter().zip(0..).map(|(call, index)| step(equals, call.0 as u32, count - index, 0)));
    steps.extend([libc::SECCOMP_RET_ALLOW, libc::SECCOMP_RET_USER_NOTIF].map(|end| step(libc::BPF_RET, end, 0, 0)));
    let filter = libc::sock_fprog { len: steps.len() as u16, filter: steps.as_mut_ptr() };
    // Without the second flag, older kernels slow a filtered program down as a guard against Spectre.
    let flags = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    rustix::thread::set_no_new_privs(true)?;
    // SAFETY: `filter` describes `steps`, and a result that is not negative is a new descriptor.
    unsafe {
        match libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &raw const filter) {
            ..0 => Err(io::Error::last_os_error()),
            listener => Ok(OwnedFd::from_raw_fd(listener as i32)),
        }
    }
}

/// Notes one call, if one comes soon, and lets it go ahead. Returns whether more can come.
fn answer_next(listener: &OwnedFd, observer: &Observer) -> bool {
    let mut watched = [PollFd::new(listener, PollFlags::IN)];
    let _ = poll(&mut watched, Some(&Timespec { tv_sec: 1, tv_nsec: 0 }));
    if !watched[0].revents().contains(PollFlags::IN) {
        return watched[0].revents().is_empty();
    }
    // SAFETY: all zeroes is a valid notification, and each request gets the type that belongs to it.
    unsafe {
        let mut call: libc::seccomp_notif = std::mem::zeroed();
        if libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut call) != 0 {
            return true;
        }
        report(&call, observer);
        let flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32;
        let mut answer = libc::seccomp_notif_resp { id: call.id, val: 0, error: 0, flags };
        libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &raw mut answer) == 0
            || io::Error::last_os_error().kind() != io::ErrorKind::InvalidInput
    }
}

fn report(call: &libc::seccomp_notif, observer: &Observer) -> Option<()> {
    let &(_, has_folder, paths, mode) = CALLS.iter().find(|known| known.0 == libc::c_long::from(call.data.nr))?;
    let width = 1 + usize::from(has_folder);
    let flags = match mode {
        Mode::FlagsBehindPointer => i32::from_ne_bytes(*memory(call.pid, call.data.args[width]).first_chunk()?),
        _ => call.data.args[width] as i32,
    };
    let accesses: &[Access] = match mode {
        Mode::Always(access) => &[access],
        _ if flags & libc::O_PATH != 0 => &[Access::Probe],
        _ if flags & (libc::O_WRONLY | libc::O_APPEND | libc::O_TRUNC | libc::O_EXCL) != 0 => &[Access::Write],
        _ if flags & (libc::O_RDWR | libc::O_CREAT) != 0 => &[Access::Write, Access::Read],
        _ => &[Access::Read],
    };
    for arguments in call.data.args.chunks(width).take(paths) {
        let bytes = memory(call.pid, arguments[width - 1]);
        let name = bytes.split(|&byte| byte == 0).next().filter(|name| !name.is_empty())?;
        let name = Path::new(OsStr::from_bytes(name));
        let path = match arguments[0] as i32 {
            _ if name.is_absolute() => name.to_owned(),
            folder @ 0.. if has_folder => fs::read_link(format!("/proc/{}/fd/{folder}", call.pid)).ok()?.join(name),
            _ => fs::read_link(format!("/proc/{}/cwd", call.pid)).ok()?.join(name),
        };
        accesses.iter().for_each(|&access| observer(&path, access));
    }
    Some(())
}

/// As much of a page's worth of another process's memory as can be read, which holds any path.
fn memory(process: u32, address: u64) -> Vec<u8> {
    let mut bytes = vec![0u8; PAGE];
    let part = |start: usize, iov_len| libc::iovec { iov_base: start as *mut _, iov_len };
    // In two parts, as the next page may not be there.
    let (start, first) = (address as usize, PAGE - address as usize % PAGE);
    let remote = [part(start, first), part(start.wrapping_add(first), PAGE - first)];
    let local = libc::iovec { iov_base: bytes.as_mut_ptr().cast(), iov_len: PAGE };
    // SAFETY: the call writes at most `PAGE` bytes, to `bytes`. The kernel checks the other addresses.
    let count = unsafe { libc::process_vm_readv(process as libc::pid_t, &raw const local, 1, remote.as_ptr(), 2, 0) };
    bytes.truncate(count.max(0) as usize);
    bytes
}
