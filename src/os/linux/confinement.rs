//! The sandbox. Landlock limits the files, and seccomp refuses the calls that reach past it. Neither needs rights or
//! another program, so both also work in a container.

use std::collections::BTreeMap;
use std::ffi::{CStr, CString};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::ptr::null;
use std::sync::LazyLock;

use landlock::{ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, Scope, path_beneath_rules};
use rustix::process::{Resource, Rlimit, setrlimit};
use rustix::thread::{CapabilitySet, CapabilitySets};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
};

/// An older kernel enforces as much of it as it knows.
const LANDLOCK: ABI = ABI::V6;
/// On x86-64, some kernels know each call under a second number, with this bit.
const X32: i64 = 0x4000_0000;

/// The network, other ways to talk to the outside, and what Landlock does not see or not on every kernel.
const REFUSED: &[i64] = &[
    libc::SYS_socket,
    libc::SYS_io_uring_setup,
    libc::SYS_shmget,
    libc::SYS_shmat,
    libc::SYS_msgget,
    libc::SYS_semget,
    libc::SYS_mq_open,
    libc::SYS_add_key,
    libc::SYS_keyctl,
    libc::SYS_inotify_add_watch,
    libc::SYS_truncate,
    libc::SYS_fallocate,
];

/// Landlock would let these change any file's rights, owner, times or attributes. They seem to succeed, so that
/// copying a file still works.
const IGNORED: &[i64] = &[
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    libc::SYS_fchown,
    libc::SYS_fchownat,
    libc::SYS_utimensat,
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
    libc::SYS_fremovexattr,
    // fchmodat2, setxattrat and removexattrat.
    452,
    463,
    466,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chmod,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chown,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_lchown,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_utime,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_utimes,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_futimesat,
];

/// Calls that are refused unless these arguments are 0, which means the caller itself.
const ON_OTHERS: [(i64, &[u8]); 5] = [
    (libc::SYS_prlimit64, &[0]),
    (libc::SYS_sched_setaffinity, &[0]),
    (libc::SYS_sched_setscheduler, &[0]),
    (libc::SYS_sched_setattr, &[0]),
    (libc::SYS_setpriority, &[0, 1]),
];

/// Why there can be no sandbox here, if there cannot.
pub fn obstacle() -> Option<String> {
    static TRIED: LazyLock<io::Result<()>> = LazyLock::new(|| {
        let (mut command, scratch) = (Command::new("/bin/sh"), tempfile::tempdir()?);
        confine(command.args(["-c", ":"]), &["/".into()], scratch.path(), 0)?;
        command.status().map(drop)
    });
    TRIED.as_ref().err().map(io::Error::to_string)
}

/// Leaves `command` no network, and no files but those at or below `readable`. It can write only in `scratch`.
pub fn confine(command: &mut Command, readable: &[PathBuf], scratch: &Path, largest_file: u64) -> io::Result<()> {
    let missing = || io::Error::other("this kernel has no Landlock, which came with Linux 5.13");
    let ruleset = ruleset(readable, scratch).map_err(io::Error::other)?.ok_or_else(missing)?;
    let filters = filters().map_err(io::Error::other)?;
    let scratch = CString::new(scratch.as_os_str().as_bytes())?;
    let enter = move || {
        share_memory_in(&scratch);
        setrlimit(Resource::Fsize, Rlimit { current: Some(largest_file), maximum: Some(largest_file) })?;
        // Root still reads a submission that another account owns, and may do nothing else that is root's.
        let kept = rustix::thread::capabilities(None)?.permitted & CapabilitySet::DAC_OVERRIDE;
        let sets = CapabilitySets { effective: kept, permitted: kept, inheritable: CapabilitySet::empty() };
        rustix::thread::set_capabilities(None, sets)?;
        rustix::thread::set_no_new_privs(true)?;
        // SAFETY: the call takes no pointer.
        let is_restricted = unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) } == 0;
        let is_shut = is_restricted && filters.iter().all(|filter| seccompiler::apply_filter(filter).is_ok());
        if is_shut { Ok(()) } else { Err(io::Error::last_os_error()) }
    };
    // SAFETY: `enter` makes only system calls, and allocates nothing.
    unsafe { command.pre_exec(enter) };
    Ok(())
}

fn ruleset(readable: &[PathBuf], scratch: &Path) -> Result<Option<OwnedFd>, landlock::RulesetError> {
    let (all, reading) = (AccessFs::from_all(LANDLOCK), AccessFs::from_read(LANDLOCK));
    let ruleset = Ruleset::default().handle_access(all)?.scope(Scope::from_all(LANDLOCK))?.create()?;
    let ruleset = ruleset.add_rules(path_beneath_rules(readable, reading))?;
    Ok(ruleset.add_rules(path_beneath_rules([scratch, Path::new("/dev/null")], all))?.into())
}

fn filters() -> Result<[BpfProgram; 2], seccompiler::BackendError> {
    let when = |argument, test, value| {
        SeccompRule::new(vec![SeccompCondition::new(argument, SeccompCmpArgLen::Dword, test, value)?])
    };
    let always = |calls: &[i64]| calls.iter().map(|&call| (call, Vec::new())).collect::<BTreeMap<_, _>>();
    let mut refused = always(REFUSED);
    for (call, arguments) in ON_OTHERS {
        let rules = arguments.iter().map(|&argument| when(argument, SeccompCmpOp::Ne, 0));
        refused.insert(call, rules.collect::<Result<_, _>>()?);
    }
    // One of a pair of datagram or raw sockets can send to any other. Streams, which pipes between workers use, cannot.
    refused.insert(libc::SYS_socketpair, vec![when(1, SeccompCmpOp::MaskedEq(2), 2)?]);
    let filter = |rules: BTreeMap<i64, Vec<SeccompRule>>, error: i32| {
        let rules = rules.into_iter().flat_map(|(call, rules)| [(call | X32, rules.clone()), (call, rules)]).collect();
        let architecture = std::env::consts::ARCH.try_into()?;
        SeccompFilter::new(rules, SeccompAction::Allow, SeccompAction::Errno(error as u32), architecture)?.try_into()
    };
    Ok([filter(refused, libc::EACCES)?, filter(always(IGNORED), 0)?])
}

/// Locks between processes need `/dev/shm`, through which sandboxes could also pass notes to each other. So where the
/// system allows a view of the mounts of one's own, `scratch` stands in for it. Elsewhere it stays closed.
fn share_memory_in(scratch: &CStr) {
    let namespaces = libc::CLONE_NEWNS | if rustix::process::geteuid().is_root() { 0 } else { libc::CLONE_NEWUSER };
    // SAFETY: each pointer is null, or to text that ends in NUL.
    let _ = unsafe {
        libc::unshare(namespaces) == 0
            && libc::mount(null(), c"/".as_ptr(), null(), libc::MS_REC | libc::MS_PRIVATE, null()) == 0
            && libc::mount(scratch.as_ptr(), c"/dev/shm".as_ptr(), null(), libc::MS_BIND, null()) == 0
    };
}
