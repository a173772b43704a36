"""The system calls that a confined process may make. Any other fails with PermissionError."""

import errno
import fcntl
import os
import termios
from typing import Any

import pyseccomp as seccomp
from pyseccomp import EQ, LT, MASKED_EQ, Arg

_HARMLESS = """
    read readv pread64 write writev lseek _llseek close close_range dup dup2 dup3 pipe pipe2
    stat lstat fstat stat64 lstat64 fstat64 newfstatat fstatat64 statx access faccessat faccessat2
    readlink readlinkat getdents getdents64 getcwd fadvise64
    brk mmap mmap2 munmap mremap mprotect mbind membarrier
    futex futex_time64 set_robust_list set_tid_address rseq sched_yield getcpu exit exit_group
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait sigreturn
    sigaltstack restart_syscall pause alarm getitimer setitimer
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait
    nanosleep clock_nanosleep clock_nanosleep_time64 clock_getres gettimeofday time times getrusage
    getpid getppid gettid getuid geteuid getgid getegid getrlimit ugetrlimit getrandom uname sysinfo
"""
_CLONE_THREAD = 0x10000
_FCNTL = ("F_DUPFD", "F_DUPFD_CLOEXEC", "F_GETFD", "F_SETFD", "F_GETFL", "F_SETFL")
_IOCTL = ("TCGETS", "TIOCGWINSZ", "FIONBIO", "FIONREAD", "FIOCLEX", "FIONCLEX")
_FIRST_PRIVILEGED_ADVICE = 100
_FIXED_CLOCKS = 16  # other ids name the CPU clocks of other processes


def build_filter(landlock_guards_files: bool) -> Any:
    """Return the filter to share. Each process completes its own copy with `enforce`."""
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(call: str, *conditions: Arg) -> None:
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, call) >= 0:  # else not on this machine
            rules.add_rule(seccomp.ALLOW, call, *conditions)

    for call in _HARMLESS.split():
        allow(call)
    for call, flags in ("open", 1), ("openat", 2):
        allow(call, Arg(flags, MASKED_EQ, os.O_ACCMODE | os.O_CREAT | os.O_TRUNC, os.O_RDONLY))
        if landlock_guards_files:  # which lets /dev/null alone be written
            allow(call, Arg(flags, MASKED_EQ, os.O_ACCMODE, os.O_WRONLY))
            allow(call, Arg(flags, MASKED_EQ, os.O_ACCMODE, os.O_RDWR))
    for command in _FCNTL:  # not F_SETOWN, which sends signals, nor locks
        allow("fcntl", Arg(1, EQ, getattr(fcntl, command)))
    for command in _IOCTL:
        allow("ioctl", Arg(1, EQ, getattr(termios, command)))
    allow("clone", Arg(0, MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD))
    # Its flags cannot be inspected. ENOSYS makes the C library fall back on clone.
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
    allow("prlimit64", Arg(0, EQ, 0), Arg(2, EQ, 0))
    allow("sched_getaffinity", Arg(0, EQ, 0))
    allow("madvise", Arg(2, LT, _FIRST_PRIVILEGED_ADVICE))
    allow("clock_gettime", Arg(0, LT, _FIXED_CLOCKS))
    allow("clock_gettime64", Arg(0, LT, _FIXED_CLOCKS))
    return rules


def enforce(rules: Any) -> None:
    for call in "kill", "tgkill", "sched_getaffinity":
        rules.add_rule(seccomp.ALLOW, call, Arg(0, EQ, os.getpid()))
    rules.load()
