//! The seccomp filter: a table of system calls, and the classic BPF program made from it.

use libc::{
    BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JGT, BPF_JMP, BPF_JSET, BPF_K, BPF_LD, BPF_RET, BPF_W,
    SECCOMP_RET_ALLOW, SECCOMP_RET_ERRNO, SECCOMP_RET_KILL_PROCESS, SECCOMP_RET_USER_NOTIF, c_long,
    sock_filter,
};

#[cfg(target_arch = "x86_64")]
const AUDIT_ARCH: u32 = 0xC000_003E;
#[cfg(target_arch = "aarch64")]
const AUDIT_ARCH: u32 = 0xC000_00B7;

/// The newest call that this table has considered. Later ones, and x32's, look unimplemented.
const NEWEST_CALL: u32 = libc::SYS_mseal as u32;

/// Marks, in an unused argument, the `sendmsg` that hands the seccomp listener to the harness. That
/// call must be allowed at once, since nobody can answer it yet. An agent that copies the mark
/// gains nothing, since none of its sockets can send to an address.
pub(super) const HANDOFF_MARK: u32 = 0x7069_7421;

#[derive(Clone, Copy)]
enum Action {
    Allow,
    Ask,
    Fail(i32),
    /// Report success and do nothing.
    Pretend,
}

/// A test on the low half of an argument.
#[derive(Clone, Copy)]
enum When {
    Always,
    Is(u32, i32),
    MaskedIs(u32, i32, i32),
    HasAnyOf(u32, i32),
    /// All 64 bits are zero.
    IsNull(u32),
}

/// The first rule that matches decides, and a call that matches none is allowed.
fn rules(landlock_guards_truncate: bool) -> Vec<(c_long, When, Action)> {
    use Action::{Allow, Ask, Fail, Pretend};
    use When::{Always, HasAnyOf, Is, IsNull, MaskedIs};
    use libc::*;

    const SOCKET_TYPE: i32 = 0xf;
    const F_SETOWN_EX: i32 = 15;
    const FIOSETOWN: i32 = 0x8901;
    const SIOCSPGRP: i32 = 0x8902;
    const FS_IOC_FSSETXATTR: i32 = 0x401c_5820;
    const NAMESPACES: i32 = CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWNET | CLONE_NEWPID;
    // glibc and musl open POSIX semaphores and shared memory with one of these.
    const SHARED_MEMORY_FLAGS: i32 = O_NOFOLLOW | O_EXCL;

    let mut rules = vec![
        // The agent holds only Unix sockets of the kinds that cannot send to an address.
        (SYS_socketpair, MaskedIs(1, SOCKET_TYPE, SOCK_DGRAM), Fail(EPROTONOSUPPORT)),
        (SYS_socketpair, MaskedIs(1, SOCKET_TYPE, SOCK_RAW), Fail(EPROTONOSUPPORT)),
        (SYS_socketpair, Is(0, AF_UNIX), Allow),
        (SYS_socketpair, Always, Fail(EAFNOSUPPORT)),
        (SYS_sendto, IsNull(4), Allow),
        (SYS_sendmsg, Is(3, HANDOFF_MARK as i32), Allow),
        (SYS_setsockopt, Is(1, SOL_SOCKET), Allow),
        (SYS_openat, HasAnyOf(2, SHARED_MEMORY_FLAGS), Ask),
        (SYS_prlimit64, Is(0, 0), Allow),
        (SYS_sched_setaffinity, Is(0, 0), Allow),
        // These set the process that gets `SIGIO`, which an older Landlock does not restrict.
        (SYS_fcntl, Is(1, F_SETOWN), Fail(EPERM)),
        (SYS_fcntl, Is(1, F_SETOWN_EX), Fail(EPERM)),
        (SYS_ioctl, Is(1, FIOSETOWN), Fail(EPERM)),
        (SYS_ioctl, Is(1, SIOCSPGRP), Fail(EPERM)),
        (SYS_clone, HasAnyOf(0, NAMESPACES), Fail(EPERM)),
        (SYS_ioctl, Is(1, FS_IOC_SETFLAGS as i32), Fail(ENOTTY)),
        (SYS_ioctl, Is(1, FS_IOC_SETVERSION as i32), Fail(ENOTTY)),
        (SYS_ioctl, Is(1, FS_IOC_FSSETXATTR), Fail(ENOTTY)),
    ];
    let mut always = |action, calls: &[c_long]| {
        rules.extend(calls.iter().map(|&call| (call, Always, action)));
    };
    always(Ask, &[SYS_socket, SYS_connect, SYS_sendto, SYS_sendmsg, SYS_sendmmsg]);
    always(Ask, &[SYS_getsockname, SYS_getpeername]);
    always(Pretend, &[SYS_setsockopt]);
    // Other processes.
    always(Ask, &[SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo]);
    always(Ask, &[SYS_prlimit64, SYS_sched_setaffinity]);
    always(Pretend, &[SYS_setpriority, SYS_ioprio_set]);
    always(Pretend, &[SYS_sched_setattr, SYS_sched_setparam, SYS_sched_setscheduler]);
    always(Fail(EPERM), &[SYS_ptrace, SYS_process_vm_readv, SYS_process_vm_writev, SYS_kcmp]);
    always(Fail(EPERM), &[SYS_pidfd_getfd, SYS_process_madvise, SYS_perf_event_open]);
    always(Fail(ENOSYS), &[SYS_pidfd_send_signal]);
    // Every descendant stays in the group that we kill.
    always(Pretend, &[SYS_setsid, SYS_setpgid]);
    // Landlock cannot keep a folder from being listed beneath one that may be.
    always(Ask, &[SYS_getdents64]);
    // State that would outlive the cell. Landlock does not guard a file's metadata.
    always(Ask, &[SYS_linkat, SYS_unlinkat, SYS_fchmod, SYS_fchmodat, SYS_utimensat]);
    always(Fail(ENOSYS), &[SYS_fchmodat2]);
    always(Pretend, &[SYS_fchown, SYS_fchownat]);
    always(Fail(ENOTSUP), &[SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr]);
    always(Fail(ENOTSUP), &[SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr]);
    always(Fail(ENOSYS), &[SYS_shmget, SYS_shmat, SYS_shmctl, SYS_mq_open, SYS_mq_unlink]);
    always(Fail(ENOSYS), &[SYS_semget, SYS_semop, SYS_semtimedop, SYS_semctl]);
    always(Fail(ENOSYS), &[SYS_msgget, SYS_msgsnd, SYS_msgrcv, SYS_msgctl]);
    always(Fail(EACCES), &[SYS_inotify_add_watch]);
    always(Fail(ENOSYS), &[SYS_add_key, SYS_request_key, SYS_keyctl]);
    // Ways around this filter. The C library falls back from clone3 to clone.
    always(Fail(ENOSYS), &[SYS_io_uring_setup, SYS_io_uring_enter, SYS_io_uring_register]);
    always(Fail(ENOSYS), &[SYS_clone3]);
    always(Fail(EPERM), &[SYS_unshare, SYS_setns, SYS_bpf, SYS_userfaultfd, SYS_syslog]);
    always(Fail(EPERM), &[SYS_open_by_handle_at, SYS_fanotify_init]);
    if !landlock_guards_truncate {
        always(Fail(EPERM), &[SYS_truncate]);
    }
    #[cfg(target_arch = "x86_64")]
    {
        always(Ask, &[SYS_link, SYS_unlink, SYS_chmod, SYS_getdents]);
        always(Pretend, &[SYS_chown, SYS_lchown]);
        always(Fail(EPERM), &[SYS_utime, SYS_utimes, SYS_futimesat]);
        rules.push((SYS_open, HasAnyOf(1, SHARED_MEMORY_FLAGS), Ask));
    }
    rules
}

pub(super) fn program(landlock_guards_truncate: bool) -> Vec<sock_filter> {
    // Offsets into `struct seccomp_data`, on a little-endian machine.
    const NUMBER: u32 = 0;
    const ARCHITECTURE: u32 = 4;
    let argument = |index: u32| 16 + 8 * index;

    let step = |code: u32, k| sock_filter { code: code as u16, jt: 0, jf: 0, k };
    let load = |offset| step(BPF_LD | BPF_W | BPF_ABS, offset);
    let unless = |test, k, skip| sock_filter { jf: skip, ..step(BPF_JMP | test | BPF_K, k) };
    let answer = |action| {
        let value = match action {
            Action::Allow => SECCOMP_RET_ALLOW,
            Action::Ask => SECCOMP_RET_USER_NOTIF,
            Action::Fail(errno) => SECCOMP_RET_ERRNO | errno as u32,
            Action::Pretend => SECCOMP_RET_ERRNO,
        };
        step(BPF_RET | BPF_K, value)
    };

    let mut program = vec![
        load(ARCHITECTURE),
        sock_filter { jt: 1, ..unless(BPF_JEQ, AUDIT_ARCH, 0) },
        step(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
        load(NUMBER),
        unless(BPF_JGT, NEWEST_CALL, 1),
        answer(Action::Fail(libc::ENOSYS)),
    ];
    for (call, when, action) in rules(landlock_guards_truncate) {
        let mut body = match when {
            When::Always => vec![],
            When::Is(index, value) => vec![load(argument(index)), unless(BPF_JEQ, value as u32, 1)],
            When::MaskedIs(index, mask, value) => vec![
                load(argument(index)),
                step(BPF_ALU | BPF_AND | BPF_K, mask as u32),
                unless(BPF_JEQ, value as u32, 1),
            ],
            When::HasAnyOf(index, bits) => {
                vec![load(argument(index)), unless(BPF_JSET, bits as u32, 1)]
            }
            When::IsNull(index) => vec![
                load(argument(index)),
                unless(BPF_JEQ, 0, 3),
                load(argument(index) + 4),
                unless(BPF_JEQ, 0, 1),
            ],
        };
        body.extend([answer(action), load(NUMBER)]);
        program.push(unless(BPF_JEQ, call as u32, body.len() as u8));
        program.extend(body);
    }
    program.push(answer(Action::Allow));
    program
}
