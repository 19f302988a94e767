"""The system calls that a worker keeps, as a classic BPF program for the Linux kernel."""

import struct

# Each machine's AUDIT_ARCH value, and its column in ALLOWED_CALLS.
MACHINES = {"x86_64": (0xC000003E, 0), "aarch64": (0xC00000B7, 1)}

# Enough to compute, manage memory, use the pipes it already has, and end. None of these takes a path, makes a
# descriptor or names another process.
ALLOWED_CALLS = {
    "write": (1, 64),
    "mmap": (9, 222),
    "munmap": (11, 215),
    "brk": (12, 214),
    "mremap": (25, 216),
    "mprotect": (10, 226),
    "madvise": (28, 233),
    "read": (0, 63),
    "futex": (202, 98),
    "sched_yield": (24, 124),
    "clock_gettime": (228, 113),
    "getrandom": (318, 278),
    "rt_sigprocmask": (14, 135),
    "rt_sigreturn": (15, 139),
    "restart_syscall": (219, 128),
    "exit": (60, 93),
    "exit_group": (231, 94),
}

ALLOW = 0x7FFF0000
DENY = 0x00050001  # fail with EPERM
_KILL_PROCESS = 0x80000000

INSTRUCTION = struct.Struct("=HBBI")
_LOAD, _JUMP_IF_EQUAL, _RETURN = 0x20, 0x15, 0x06
_NUMBER_OFFSET, _ARCHITECTURE_OFFSET = 0, 4


def assemble(machine: str, numbers: list[int], listed: int, otherwise: int) -> bytes:
    """A filter that answers `listed` to the given call numbers and `otherwise` to the rest."""
    program = [
        # The same number is another call under a 32-bit convention, so those must never reach the list.
        (_LOAD, 0, 0, _ARCHITECTURE_OFFSET),
        (_JUMP_IF_EQUAL, 1, 0, MACHINES[machine][0]),
        (_RETURN, 0, 0, _KILL_PROCESS),
        (_LOAD, 0, 0, _NUMBER_OFFSET),
        *((_JUMP_IF_EQUAL, len(numbers) - index, 0, number) for index, number in enumerate(numbers)),
        (_RETURN, 0, 0, otherwise),
        (_RETURN, 0, 0, listed),
    ]
    return b"".join(INSTRUCTION.pack(*instruction) for instruction in program)


def allow_list(machine: str) -> bytes:
    column = MACHINES[machine][1]
    return assemble(machine, [numbers[column] for numbers in ALLOWED_CALLS.values()], ALLOW, DENY)
