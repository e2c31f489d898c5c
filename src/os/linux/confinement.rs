//! The sandbox. Landlock limits the files, and seccomp refuses the calls that reach past it. Neither needs rights or
//! another program, so both also work in a container. Without Landlock, root gives each program a user of its own,
//! and the files' permissions take Landlock's place.

use std::collections::BTreeMap;
use std::ffi::{CStr, CString};
use std::io;
use std::ops::Range;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::ptr::null;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU32, Ordering};

use landlock::{ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, Scope, path_beneath_rules};
use rustix::fs::{Mode, OFlags};
use rustix::process::{Gid, Resource, Rlimit, Uid, geteuid, setrlimit};
use rustix::thread::{CapabilitySet, CapabilitySets};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
};

use super::scratch::{hand_over, scratch_folder};

/// An older kernel enforces as much of it as it knows.
const LANDLOCK: ABI = ABI::V9;
/// The versions from which Landlock guards the emptying of files, and sockets that are files.
const GUARDS_TRUNCATION: i64 = 3;
const GUARDS_LOCAL_SOCKETS: i64 = 9;
/// No account has these ids: systemd sets them aside for users that last as long as a process.
const SPARE_USERS: Range<u32> = 61_184..65_520;
/// On x86-64, some kernels know each call under a second number, with this bit.
const X32: i64 = 0x4000_0000;

/// The network, other ways to talk to the outside, and what Landlock does not see or not on every kernel.
const REFUSED: &[i64] = &[
    libc::SYS_io_uring_setup,
    libc::SYS_shmget,
    libc::SYS_shmat,
    libc::SYS_msgget,
    libc::SYS_semget,
    libc::SYS_mq_open,
    libc::SYS_add_key,
    libc::SYS_keyctl,
    libc::SYS_inotify_add_watch,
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

/// Calls that open a file, each with the argument that holds its flags.
const OPENING: &[(i64, u8)] = &[
    (libc::SYS_openat, 2),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_open, 1),
];

/// It is 0 without Landlock.
fn landlock_version() -> i64 {
    // SAFETY: with this flag, which asks for the version, the call reads no memory.
    static VERSION: LazyLock<i64> =
        LazyLock::new(|| unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, null::<u8>(), 0usize, 1) });
    (*VERSION).max(0)
}

/// Whether a program is kept from files only by their permissions.
pub fn uses_separate_users() -> bool {
    landlock_version() == 0 && geteuid().is_root()
}

/// Why there can be no sandbox here, if there cannot.
pub fn obstacle() -> Option<String> {
    static TRIED: LazyLock<io::Result<()>> = LazyLock::new(|| {
        let (mut command, scratch) = (Command::new("/bin/sh"), scratch_folder("")?);
        confine(command.args(["-c", ":"]), &["/".into()], scratch.path(), 0)?;
        command.status().map(drop)
    });
    TRIED.as_ref().err().map(io::Error::to_string)
}

/// What keeps a program from files.
enum Barrier {
    Landlock(OwnedFd),
    User(u32),
}

/// Leaves `command` no network, and no files but those at or below `readable`. It can write only in `scratch`.
/// As a [separate user](uses_separate_users), it also has what is open to every account.
pub fn confine(command: &mut Command, readable: &[PathBuf], scratch: &Path, largest_file: u64) -> io::Result<()> {
    static STARTED: AtomicU32 = AtomicU32::new(0);
    let barrier = if uses_separate_users() {
        let number = std::process::id().wrapping_add(STARTED.fetch_add(1, Ordering::Relaxed));
        let user = SPARE_USERS.start + number % SPARE_USERS.len() as u32;
        hand_over(scratch, user)?;
        Barrier::User(user)
    } else {
        let missing = "this kernel has no Landlock, which came with Linux 5.13, and only root can do without it";
        Barrier::Landlock(ruleset(readable, scratch).map_err(io::Error::other)?.ok_or(io::Error::other(missing))?)
    };
    let filters = filters(landlock_version()).map_err(io::Error::other)?;
    let scratch = CString::new(scratch.as_os_str().as_bytes())?;
    let enter = move || {
        share_memory_in(&scratch);
        setrlimit(Resource::Fsize, Rlimit { current: Some(largest_file), maximum: Some(largest_file) })?;
        rustix::thread::set_no_new_privs(true)?;
        match &barrier {
            Barrier::Landlock(ruleset) => restrict_self(ruleset)?,
            Barrier::User(user) => become_user(*user)?,
        }
        apply(&filters)
    };
    // SAFETY: `enter` makes only system calls, and allocates nothing.
    unsafe { command.pre_exec(enter) };
    Ok(())
}

fn restrict_self(ruleset: &OwnedFd) -> io::Result<()> {
    /// The kernel's `landlock_path_beneath_attr`: the rights, and the folder.
    #[repr(C, packed)]
    struct Rule(u64, i32);

    // Root still reads a submission that another account owns, and may do nothing else that is root's.
    let kept = rustix::thread::capabilities(None)?.permitted & CapabilitySet::DAC_OVERRIDE;
    let sets = CapabilitySets { effective: kept, permitted: kept, inheritable: CapabilitySet::empty() };
    rustix::thread::set_capabilities(None, sets)?;
    // Runtimes look up their own memory there. The folder exists only now that the process does.
    if let Ok(own) = rustix::fs::open(c"/proc/self", OFlags::PATH | OFlags::CLOEXEC, Mode::empty()) {
        let rule = Rule(AccessFs::from_read(LANDLOCK).bits(), own.as_raw_fd());
        // SAFETY: the pointer is to a rule of the type that 1 stands for.
        unsafe { libc::syscall(libc::SYS_landlock_add_rule, ruleset.as_raw_fd(), 1, &raw const rule, 0) };
    }
    // SAFETY: the call takes no pointer.
    let is_restricted = unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) } == 0;
    if is_restricted { Ok(()) } else { Err(io::Error::last_os_error()) }
}

fn become_user(id: u32) -> io::Result<()> {
    let (user, group) = (Uid::from_raw(id), Gid::from_raw(id));
    rustix::thread::set_thread_groups(&[])?;
    rustix::thread::set_thread_res_gid(group, group, group)?;
    Ok(rustix::thread::set_thread_res_uid(user, user, user)?)
}

fn apply(filters: &[BpfProgram]) -> io::Result<()> {
    let are_applied = filters.iter().all(|filter| seccompiler::apply_filter(filter).is_ok());
    if are_applied { Ok(()) } else { Err(io::Error::last_os_error()) }
}

fn ruleset(readable: &[PathBuf], scratch: &Path) -> Result<Option<OwnedFd>, landlock::RulesetError> {
    let (all, reading) = (AccessFs::from_all(LANDLOCK), AccessFs::from_read(LANDLOCK));
    let ruleset = Ruleset::default().handle_access(all)?.scope(Scope::from_all(LANDLOCK))?.create()?;
    let ruleset = ruleset.add_rules(path_beneath_rules(readable, reading))?;
    Ok(ruleset.add_rules(path_beneath_rules([scratch, Path::new("/dev/null")], all))?.into())
}

/// For a kernel with this `version` of Landlock.
fn filters(version: i64) -> Result<[BpfProgram; 3], seccompiler::BackendError> {
    let when = |argument, test, value| {
        SeccompRule::new(vec![SeccompCondition::new(argument, SeccompCmpArgLen::Dword, test, value)?])
    };
    let always = |calls: &[i64]| calls.iter().map(|&call| (call, Vec::new())).collect::<BTreeMap<_, _>>();
    let mut refused = always(REFUSED);
    for (call, arguments) in ON_OTHERS {
        let rules = arguments.iter().map(|&argument| when(argument, SeccompCmpOp::Ne, 0));
        refused.insert(call, rules.collect::<Result<_, _>>()?);
    }
    if version >= GUARDS_LOCAL_SOCKETS {
        refused.insert(libc::SYS_socket, vec![when(0, SeccompCmpOp::Ne, libc::AF_UNIX as u64)?]);
    } else {
        refused.insert(libc::SYS_socket, Vec::new());
    }
    // One of a pair of datagram or raw sockets can send to any other. Streams, which pipes between workers use, cannot.
    refused.insert(libc::SYS_socketpair, vec![when(1, SeccompCmpOp::MaskedEq(2), 2)?]);
    if version < GUARDS_TRUNCATION {
        refused.insert(libc::SYS_truncate, Vec::new());
        // O_TRUNC empties a file in every mode, but Landlock takes only two of the four for writing.
        let mask = (libc::O_TRUNC | libc::O_ACCMODE) as u64;
        for &(call, flags) in OPENING {
            let rules = [libc::O_TRUNC as u64, mask].map(|mode| when(flags, SeccompCmpOp::MaskedEq(mask), mode));
            refused.insert(call, rules.into_iter().collect::<Result<_, _>>()?);
        }
    }
    let filter = |rules: BTreeMap<i64, Vec<SeccompRule>>, error: i32| {
        let rules = rules.into_iter().flat_map(|(call, rules)| [(call | X32, rules.clone()), (call, rules)]).collect();
        let architecture = std::env::consts::ARCH.try_into()?;
        SeccompFilter::new(rules, SeccompAction::Allow, SeccompAction::Errno(error as u32), architecture)?.try_into()
    };
    // A filter cannot see the flags of openat2. Where it seems to be missing, programs use openat.
    Ok([
        filter(refused, libc::EACCES)?,
        filter(always(IGNORED), 0)?,
        filter(always(&[libc::SYS_openat2]), libc::ENOSYS)?,
    ])
}

/// Locks between processes need `/dev/shm`, through which sandboxes could also pass notes to each other. So where the
/// system allows a view of the mounts of one's own, `scratch` stands in for it. Elsewhere it stays closed.
fn share_memory_in(scratch: &CStr) {
    let namespaces = libc::CLONE_NEWNS | if geteuid().is_root() { 0 } else { libc::CLONE_NEWUSER };
    // SAFETY: each pointer is null, or to text that ends in NUL.
    let _ = unsafe {
        libc::unshare(namespaces) == 0
            && libc::mount(null(), c"/".as_ptr(), null(), libc::MS_REC | libc::MS_PRIVATE, null()) == 0
            && libc::mount(scratch.as_ptr(), c"/dev/shm".as_ptr(), null(), libc::MS_BIND, null()) == 0
    };
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn under_an_early_landlock_a_file_is_emptied_only_by_opening_it_for_writing() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let is_emptied = |mode: OFlags| {
            std::fs::write(&file, "work").unwrap();
            // A filter stays with its thread.
            let open = || {
                apply(&filters(GUARDS_TRUNCATION - 1).unwrap()).unwrap();
                drop(rustix::fs::open(file.path(), mode | OFlags::TRUNC, Mode::empty()));
            };
            std::thread::scope(|scope| scope.spawn(open).join().unwrap());
            std::fs::read(&file).unwrap().is_empty()
        };
        let modes = [OFlags::RDONLY, OFlags::ACCMODE, OFlags::WRONLY, OFlags::RDWR];
        assert_eq!(modes.map(is_emptied), [false, false, true, true]);
    }
}
